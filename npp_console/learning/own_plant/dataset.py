"""A user's runs, on one step and with one set of columns."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from npp_console.plant.arrays import Bools, Floats, Ints
from npp_console.plant.definition import NORMAL
from npp_console.plant.errors import InputError
from npp_console.runs.run import Label


@dataclass(frozen=True)
class LabelledRun:
    name: str
    label: Label
    values: Floats
    start_is_known: bool


@dataclass(frozen=True)
class Dataset:
    tags: tuple[str, ...]
    units: dict[str, str]
    step: float
    runs: tuple[LabelledRun, ...]

    @cached_property
    def events(self) -> list[str]:
        """The labels that occur, normal among them."""
        return sorted({run.label.event for run in self.runs})

    @cached_property
    def event_of_run(self) -> Ints:
        return np.array([self.events.index(run.label.event) for run in self.runs])

    @cached_property
    def is_normal(self) -> Bools:
        return np.array([run.label.event == NORMAL for run in self.runs])

    def each_run(self, measure: Callable[[Floats], ArrayLike]) -> Floats:
        """A measure of every run's values, stacked."""
        return np.stack([measure(run.values) for run in self.runs])

    @cached_property
    def lows(self) -> Floats:
        """Runs × columns; NaN where a run lacks a column."""
        return self.each_run(np.fmin.reduce)

    @cached_property
    def highs(self) -> Floats:
        return self.each_run(np.fmax.reduce)

    @cached_property
    def lowest(self) -> Floats:
        """Each column's, over all runs."""
        lowest: Floats = np.fmin.reduce(self.lows)
        return lowest

    @cached_property
    def highest(self) -> Floats:
        highest: Floats = np.fmax.reduce(self.highs)
        return highest

    @cached_property
    def firsts(self) -> Floats:
        return self.each_run(first_values)

    @cached_property
    def usual(self) -> Floats:
        """Each column's value before anything happens."""
        usual: Floats = np.nanmedian(self.firsts, axis=0)
        return usual

    def onset(self, run: LabelledRun) -> int:
        """The last step before the run's event."""
        return min(int(run.label.start / self.step), len(run.values) - 1)

    def named(self, chosen: Bools) -> list[str]:
        return [self.tags[column] for column in np.flatnonzero(chosen)]

    def with_columns(self, columns: Ints | Sequence[int]) -> Dataset:
        runs = tuple(replace(run, values=run.values[:, columns]) for run in self.runs)
        return replace(self, tags=tuple(self.tags[column] for column in columns), runs=runs)

    def with_runs(self, runs: Sequence[LabelledRun]) -> Dataset:
        if all(run.label.event == NORMAL for run in runs):
            raise InputError(
                "No run is left in which an event shows, so there is nothing to learn."
            )
        return replace(self, runs=tuple(runs))


def first_values(values: Floats) -> Floats:
    """Each column's first that is not missing."""
    first: Floats = values[np.isnan(values).argmin(axis=0), np.arange(values.shape[1])]
    return first
