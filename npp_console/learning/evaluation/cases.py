"""The ways in which a run is put to a model, and the trials that come of them."""

import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

import numpy as np

from npp_console.learning.evaluation.masked import with_masked_symptom
from npp_console.learning.examples import Example, are_visible
from npp_console.learning.trials import CONDITIONS, SECONDS_AFTER, Condition, Trials, make_trials
from npp_console.plant.definition import NORMAL, Plant
from npp_console.plant.spans import Spans

Section = Literal[
    "conditions",
    "whole",
    "cut",
    "masked",
    "untaught",
    "pairs",
    "sequels",
    "odd",
    "manoeuvres",
    "healthy",
    "long",
]

CLEAN, SLIGHT_NOISE, *_ = CONDITIONS
_LATE_START_SECONDS = 300.0
_LONG_LEAD_SECONDS = 3600.0
_MOST_RUNS_IN_A_BATCH = 64
_MOST_VALUES_IN_A_BATCH = 5_000_000

Reshape = Callable[[Example], Example | None]


@dataclass(frozen=True)
class Case:
    section: Section
    name: str
    condition: Condition
    reshape: Reshape | None = None
    """What is done to a run, or None for a run that does not suit. By default, a random start."""

    @property
    def is_random(self) -> bool:
        return self.reshape is None or self.condition != CLEAN


def cases_of(section: Section, conditions: Sequence[Condition], plant: Plant) -> list[Case]:
    if section == "whole":
        return [Case(section, "whole files, clean", CLEAN, _uncut)]
    if section == "masked":
        return [
            Case(section, name, SLIGHT_NOISE, partial(with_masked_symptom, name == "lost", plant))
            for name in ("stuck", "lost")
        ]
    if section != "cut":
        reshape = _uncut if section == "sequels" else None
        return [Case(section, condition.name, condition, reshape) for condition in conditions]
    leads = {
        "starts at the event": 0.0,
        f"starts {_LATE_START_SECONDS:g} s into it": -_LATE_START_SECONDS,
        "an hour's steady running first": _LONG_LEAD_SECONDS,
    }
    return [
        Case(section, f"{name}, {condition.name}", condition, partial(with_lead, lead, plant.step))
        for name, lead in leads.items()
        for condition in (CLEAN, SLIGHT_NOISE)
    ]


def _uncut(example: Example) -> Example:
    return example


def with_lead(seconds: float, step: float, example: Example) -> Example | None:
    """So much steady running before the event; below zero, the event is already under way."""
    first = round((example.label.start - seconds) / step)
    if example.label.event == NORMAL or first >= len(example.readings) - 1:
        return None
    rows = np.arange(first, len(example.readings)).clip(0)
    label = replace(example.label, start=max(seconds, 0))
    return replace(example, readings=example.readings[rows], label=label)


def as_true(example: Example) -> Example:
    """A run that knows its true values sheds its own noise and faults, to take the condition's."""
    return (
        example if example.truth is None else replace(example, readings=example.truth, truth=None)
    )


def is_visible(example: Example, plant: Plant) -> bool:
    """Whether an event moves enough instruments at once for `unknown` to be expected of it."""
    onset = round(example.label.start / plant.step)
    during = example.readings[onset : onset + round(SECONDS_AFTER / plant.step) + 1]
    shares = Spans(plant.inputs).to_share(during).clip(0, 1)
    return bool(are_visible(np.abs(shares - shares[:1])).any())


def draw_trial(example: Example, plant: Plant, case: Case, seed: str) -> Trials:
    """Each run has its own draws, so they do not depend on which other runs are scored."""
    own_seed = zlib.crc32(f"{seed}/{example.name}".encode(errors="replace"))
    random_start = case.reshape is None
    return make_trials([example], plant.inputs, plant.step, case.condition, own_seed, random_start)


def batches(examples: Iterable[Example]) -> Iterator[list[Example]]:
    """As many runs at a time as the pipeline takes well, within a bound on memory."""
    batch: list[Example] = []
    largest = 0
    for example in examples:
        largest = max(largest, example.readings.size)
        is_full = len(batch) == _MOST_RUNS_IN_A_BATCH
        if batch and (is_full or largest * (len(batch) + 1) > _MOST_VALUES_IN_A_BATCH):
            yield batch
            batch, largest = [], example.readings.size
        batch.append(example)
    if batch:
        yield batch
