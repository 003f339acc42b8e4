"""Small tools for arrays over plants."""

import re
from collections.abc import Sequence
from functools import cache

import numpy as np

from npp_console.plant.arrays import Bools, Floats

LOOP_COUNT = 3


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

    def __deepcopy__(self, memo: object) -> "_Index":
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
    return value.clip(0.0, 1.0)


def positive(value: Floats) -> Floats:
    return np.maximum(value, 0.0)


def total(rows: Floats) -> Floats:
    """The sum over the first axis."""
    summed: Floats = np.add.reduce(rows)
    return summed


def middle(three: Floats) -> Floats:
    """The median of three channels, which no single failure moves."""
    first, second, third = three[0], three[1], three[2]
    return np.maximum(np.minimum(first, second), np.minimum(np.maximum(first, second), third))


def selected(three: Floats, choice: Floats) -> Floats:
    """The channel that a selector switch points at."""
    return np.where(choice == 0, three[0], np.where(choice == 1, three[1], three[2]))


def lagged(value: Floats, target: Floats | float, seconds: float | Floats) -> Floats:
    """One scan of a first-order lag, taken implicitly."""
    return value + (target - value) / (1.0 + seconds)


def stroked(position: Floats, demand: Floats | Bools, seconds: float) -> Floats:
    """One scan of a valve or pump that takes `seconds` from end to end."""
    return position + (demand - position).clip(-1 / seconds, 1 / seconds)


def per_plant(plants: int, value: float = 0.0) -> Floats:
    return np.full(plants, value, dtype=float)


def per_loop(plants: int, value: float | Floats = 0.0) -> Floats:
    return np.full((LOOP_COUNT, plants), value, dtype=float)


def latches(*shape: int) -> Bools:
    return np.zeros(shape, dtype=bool)
