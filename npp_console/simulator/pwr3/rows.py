"""Small tools for arrays over plants."""

import re
from collections.abc import Callable, Sequence
from functools import cache

import numpy as np

from npp_console.plant.arrays import Bools, Floats

LOOP_COUNT = 3


@cache
def constant(value: float) -> Floats:
    """For the hottest code: on one plant, an operation with a Python float takes twice as long."""
    return np.array(value, dtype=float)


ZERO, ONE = constant(0.0), constant(1.0)

total: Callable[[Floats], Floats] = np.add.reduce
"""The sum over the first axis."""


class Rows:
    """Named rows over plants. Without its suffix, a name gives all its loops or channels."""

    def __init__(self, names: tuple[str, ...], plants: int) -> None:
        self.values: Floats = np.zeros((len(names), plants))
        self.index = _index_of(names)

    def __getitem__(self, name: str) -> Floats:
        return self.values[self.index[name]]

    def __setitem__(self, name: str, value: Floats | Bools | float) -> None:
        self.values[self.index[name]] = value


class _Index(dict[str, int | slice]):
    """Never changes, so snapshots share it."""

    def __deepcopy__(self, memo: object) -> _Index:
        return self


@cache
def _index_of(names: Sequence[str]) -> _Index:
    index = _Index()
    first_rows: dict[str, int] = {}
    for row, name in enumerate(names):
        stem = name
        while re.search("_[ABCabc123]$", stem):
            stem = stem[:-2]
            index[stem] = slice(first_rows.setdefault(stem, row), row + 1)
    index.update({name: row for row, name in enumerate(names)})
    return index


def share(value: Floats) -> Floats:
    """Limited to between 0 and 1."""
    limited: Floats = np.minimum(np.maximum(value, ZERO), ONE)
    return limited


def positive(value: Floats) -> Floats:
    limited: Floats = np.maximum(value, ZERO)
    return limited


def middle(three: Floats) -> Floats:
    """The median of three channels, which no single failure moves."""
    first, second, third = three[0], three[1], three[2]
    upper = np.minimum(np.maximum(first, second), third)
    median: Floats = np.maximum(np.minimum(first, second), upper)
    return median


def selected(three: Floats, choice: Floats) -> Floats:
    """The channel that a selector switch points at."""
    other = np.where(choice == ONE, three[1], three[2])
    chosen: Floats = np.where(choice == ZERO, three[0], other)
    return chosen


def lagged(value: Floats, target: Floats | float, seconds: float) -> Floats:
    """One scan of a first-order lag, taken implicitly."""
    moved: Floats = value + (target - value) / constant(1.0 + seconds)
    return moved


def stroked(position: Floats, demand: Floats | Bools, seconds: float) -> Floats:
    """One scan of a valve or pump that takes `seconds` from end to end."""
    travel = constant(1.0 / seconds)
    moved: Floats = np.minimum(np.maximum(demand, position - travel), position + travel)
    return moved


def per_plant(plants: int, value: float | Floats = 0.0) -> Floats:
    return np.full(plants, value, dtype=float)


def per_loop(plants: int, value: float | Floats = 0.0) -> Floats:
    return np.full((LOOP_COUNT, plants), value, dtype=float)


def latches(*shape: int) -> Bools:
    return np.zeros(shape, dtype=bool)
