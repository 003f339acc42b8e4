"""Runs of the severities that lie between two recorded ones, or just beyond the largest."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise
from pathlib import Path

import numpy as np
from scipy.ndimage import median_filter
from scipy.spatial.distance import cdist

from npp_console.learning.examples import Example, between, stretched
from npp_console.plant.arrays import Floats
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
_REACHES = ((0.3, 0.8), (0.47, 0.97), (0.63, 1.13))
"""For each of the largest runs, how much of its difference from a smaller one is added again."""
_FEWEST_TO_EXTEND, _SMALLER = 9, 0.87
_WIDEST_EXTENDED = 0.2
"""A wider difference, in span, is a valve or a trip, and does not grow with severity."""
_AT_LIMIT = 0.002


def with_blends(examples: Sequence[Example], spans: Spans, step: float) -> Iterator[Example]:
    """The examples, and blends for the severities that each folder of them lacks."""
    yield from examples
    events = (example for example in examples if example.label.event != NORMAL)
    for _, folder in groupby(events, key=lambda example: Path(example.name).parent):
        series = list(folder)
        onset = round(series[0].label.start / step)
        for lower, upper in pairwise(series):
            yield from _blends(lower, upper, spans, onset)
        if len(series) >= _FEWEST_TO_EXTEND:
            for upper, reaches in zip(reversed(series), _REACHES, strict=False):
                smaller = [run for run in series if _size(run) <= _SMALLER * _size(upper)]
                if smaller:
                    yield from _extensions(smaller[-1], upper, spans, onset, reaches)


def _size(example: Example) -> int:
    return int(example.label.size or 0)


def _blends(lower: Example, upper: Example, spans: Spans, onset: int) -> Iterator[Example]:
    first, last = _size(lower), _size(upper)
    severities = range(first + 1, last, 1 if last <= _SMALL_SEVERITY else 2)
    if not severities:
        return
    pair = _Pair(lower, upper, spans, onset)
    for severity in severities:
        weight = (severity - first) / (last - first)
        one, other = pair.on_one_clock(weight)
        length = _steps_together(other - one, _PARTED)
        if length >= _FEWEST_STEPS:
            readings = spans.from_share(between(one, other, weight)[:length])
            yield Example(readings, replace(lower.label, size=severity), f"{lower.name} blended")


def _extensions(
    lower: Example, upper: Example, spans: Spans, onset: int, reaches: Sequence[float]
) -> Iterator[Example]:
    """An estimate falls short at the edge of what was taught, so the edge is moved out."""
    one, other = _Pair(lower, upper, spans, onset).on_one_clock(1)
    gap = other - one
    length = _steps_together(gap, _WIDEST_EXTENDED)
    can_grow = (np.abs(gap) < _WIDEST_EXTENDED) & (np.abs(other - 0.5) < 0.5 - _AT_LIMIT)
    growth = median_filter(gap * can_grow, (5, 1))
    if length >= _FEWEST_STEPS:
        for reach in reaches:
            readings = spans.from_share((other + reach * growth)[:length])
            yield Example(readings, upper.label, f"{upper.name} extended")


class _Pair:
    def __init__(self, lower: Example, upper: Example, spans: Spans, onset: int) -> None:
        self._runs = [spans.to_share(example.readings) for example in (lower, upper)]
        self._matched = onset + _matching_steps(*(run[onset:].clip(0, 1) for run in self._runs))
        self._onset = onset

    def on_one_clock(self, weight: float) -> list[Floats]:
        """Both runs in shares of span, at a pace from the lower's, at 0, to the upper's, at 1."""
        clock = self._matched @ (1 - weight, weight)
        steps = np.arange(int(clock[-1]) + 1)
        before_onset = np.minimum(steps - self._onset, 0)
        return [
            stretched(run, before_onset + np.interp(steps, clock, own))
            for run, own in zip(self._runs, self._matched.T, strict=True)
        ]


def _steps_together(gap: Floats, widest: float) -> int:
    """A blend of a tripped plant and a running one is no plant at all."""
    parted = (np.abs(gap) > widest).sum(axis=1) >= _FEWEST_PARTED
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
