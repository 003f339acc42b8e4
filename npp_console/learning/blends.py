"""Runs of the severities that lie between two recorded ones."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise
from pathlib import Path

import numpy as np
from scipy.spatial.distance import cdist

from npp_console.learning.examples import Example, between, stretched
from npp_console.plant.arrays import Bools, Floats
from npp_console.plant.definition import NORMAL
from npp_console.plant.spans import Spans

_FEWEST_STEPS = 20
_PARTED = 0.12
"""Two runs have parted once several instruments differ by this share of span."""
_FEWEST_PARTED = 4
_SMALL_SEVERITY = 10
"""Up to this, every missing severity is blended; above it, every other one."""
_WAITING_COST = 0.3
"""Of letting one run wait a step for the other, in shares of span over all instruments."""


def with_blends(examples: Sequence[Example], spans: Spans, step: float) -> Iterator[Example]:
    """The examples, and blends for the severities that are missing in each folder of them."""
    yield from examples
    for _, series in groupby(examples, key=lambda example: Path(example.name).parent):
        for lower, upper in pairwise(series):
            if lower.label.event != NORMAL:
                yield from _blends(lower, upper, spans, round(lower.label.start / step))


def _blends(lower: Example, upper: Example, spans: Spans, onset: int) -> Iterator[Example]:
    first, last = int(lower.label.size or 0), int(upper.label.size or 0)
    severities = range(first + 1, last, 1 if last <= _SMALL_SEVERITY else 2)
    if not severities:
        return
    low, high = (spans.to_share(example.readings) for example in (lower, upper))
    matched = onset + _matching_steps(low[onset:].clip(0, 1), high[onset:].clip(0, 1))
    for severity in severities:
        weight = (severity - first) / (last - first)
        clock = matched @ (1 - weight, weight)
        steps = np.arange(int(clock[-1]) + 1)
        one, other = (
            stretched(run, np.minimum(steps, onset) - onset + np.interp(steps, clock, own))
            for run, own in zip((low, high), matched.T, strict=True)
        )
        # A blend of a tripped plant and a running one is no plant at all.
        parted = (np.abs(other - one) > _PARTED).sum(axis=1) >= _FEWEST_PARTED
        length = _first_lasting(parted)
        if length >= _FEWEST_STEPS:
            readings = spans.from_share(between(one, other, weight)[:length])
            yield Example(readings, replace(lower.label, size=severity), f"{lower.name} blended")


def _first_lasting(parted: Bools) -> int:
    lasting = parted[:-2] & parted[1:-1] & parted[2:]
    return int(lasting.argmax()) if lasting.any() else len(parted)


def _matching_steps(one: Floats, other: Floats) -> Floats:
    """Dynamic time warping, so that a blend trips once, between the times at which its two do."""
    costs = cdist(one, other, "cityblock")
    totals = np.full((len(one) + 1, len(other) + 1), np.inf)
    totals[0, 0] = 0
    for row, cost in enumerate(costs):
        arriving = cost + np.minimum(totals[row, :-1], totals[row, 1:] + _WAITING_COST)
        along = np.cumsum(cost + _WAITING_COST)
        totals[row + 1, 1:] = along + np.minimum.accumulate(arriving - along)
    # Either run may end first.
    ends = [(len(one), j + 1) for j in range(len(other))]
    ends += [(i + 1, len(other)) for i in range(len(one))]
    i, j = min(ends, key=lambda end: totals[end] / sum(end))
    path = []
    while i and j:
        path.append((i - 1, j - 1))
        choices = {(i - 1, j - 1): 0.0, (i - 1, j): _WAITING_COST, (i, j - 1): _WAITING_COST}
        i, j = min(choices, key=lambda cell: totals[cell] + choices[cell])
    return np.array(path[::-1], dtype=float)
