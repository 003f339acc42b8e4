"""Runs of unlike length through the pipeline together: each leaves the batch when it ends."""

from collections.abc import Iterator, Sequence
from dataclasses import fields, is_dataclass, replace
from functools import partial
from operator import attrgetter
from typing import Any

import numpy as np

from npp_console.diagnosis.pipeline import Pipeline, State
from npp_console.diagnosis.results import Results
from npp_console.plant.arrays import Floats
from npp_console.session.steps import map_arrays

_MOST_PADDING = 16
"""Runs that end within this many steps leave together, since each change of batch has a cost."""
_READINGS_AT_ONCE = 200_000
"""The results of a stretch are held twice, until they are put in their place."""


def run_together(pipeline: Pipeline, runs: Sequence[Floats]) -> list[Results]:
    """The results of each run, time × inputs. The runs must come longest first."""
    lengths = [len(run) for run in runs]
    inputs = np.full((len(runs), *runs[0].shape), np.nan, dtype=np.float32)
    for padded, run in zip(inputs, runs, strict=True):
        padded[: len(run)] = run
    (_, steps), *later = _stretches(lengths, inputs.shape[2])
    whole, state = pipeline.advance(inputs[:, steps], pipeline.start(len(runs)))
    if later:
        first, whole = whole, _with_room(whole, lengths[0])
        map_arrays(_put, whole[:, steps], first)
        samples = _sample_state(pipeline, 1), _sample_state(pipeline, 2)
        for count, steps in later:
            results, state = pipeline.advance(inputs[:count, steps], _first(count, state, *samples))
            map_arrays(_put, whole[:count, steps], results)
    return [whole[index, :length] for index, length in enumerate(lengths)]


def _stretches(lengths: list[int], inputs: int) -> Iterator[tuple[int, slice]]:
    """Each stretch of steps, with the number of runs that reach into it."""
    start = 0
    while left := [length for length in lengths if length > start]:
        stop = max(length for length in left if length <= left[-1] + _MOST_PADDING)
        stop = min(stop, start + _READINGS_AT_ONCE // (len(left) * inputs) + _MOST_PADDING)
        yield len(left), slice(start, stop)
        start = stop


def _with_room(results: Results, steps: int) -> Results:
    return map_arrays(
        lambda array: np.empty_like(array, shape=(len(array), steps, *array.shape[2:])), results
    )


def _put(room: Floats, values: Floats) -> Floats:
    room[...] = values
    return room


def _sample_state(pipeline: Pipeline, runs: int) -> State:
    nothing = np.full((runs, 1, len(pipeline.model.tags)), np.nan, dtype=np.float32)
    return pipeline.advance(nothing, pipeline.start(runs))[1]


def _first(count: int, part: Any, of_one: Any, of_two: Any) -> Any:
    """Of a state, the first `count` runs'. Runs lie along whatever grows from one run to two."""
    if isinstance(part, np.ndarray):
        by_run = np.not_equal(of_one.shape, of_two.shape)
        return part[tuple(slice(count if is_by_run else None) for is_by_run in by_run)].copy()
    if is_dataclass(part) and not isinstance(part, type):
        names = [field.name for field in fields(part)]
        members = (_first(count, *map(attrgetter(name), (part, of_one, of_two))) for name in names)
        return replace(part, **dict(zip(names, members, strict=True)))
    if hasattr(part, "_fields"):
        return type(part)(*map(partial(_first, count), part, of_one, of_two, strict=True))
    return part[:count] if isinstance(part, tuple) else part
