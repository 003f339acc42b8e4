"""Blocks of steps, and the growing store that they are appended to."""

from collections.abc import Callable
from dataclasses import dataclass, fields, is_dataclass, replace
from typing import TYPE_CHECKING, Any, Self, cast

import numpy as np
from numpy.typing import NDArray

from npp_console.diagnosis.results import Results
from npp_console.plant.arrays import Bools, Floats

if TYPE_CHECKING:
    from npp_console.guidance.results import GuidanceResults


def map_arrays[Tree](function: Callable[..., NDArray[Any]], tree: Tree, *others: Tree) -> Tree:
    """Apply `function` to each array of nested dataclasses, and to its match in `others`."""
    if isinstance(tree, np.ndarray):
        return cast(Tree, function(tree, *others))
    if not is_dataclass(tree) or isinstance(tree, type):
        return tree
    mapped = {
        field.name: map_arrays(function, *(getattr(one, field.name) for one in (tree, *others)))
        for field in fields(tree)
    }
    return replace(tree, **mapped)


def unrecognised(results: Results) -> Bools:
    """The steps of a run up to which no readings have yet looked like this plant's.

    Readings that leave the model's range later on are an accident's, and the rules still hold.
    """
    return np.logical_and.accumulate(results.foreign | results.blind)


@dataclass(frozen=True)
class Steps:
    """Successive steps of one session. Every array starts with time."""

    time: Floats
    readings: Floats
    truth: Floats | None = None
    hidden: Floats | None = None
    """The simulator's quantities that no instrument measures."""
    results: Results | None = None
    guidance: GuidanceResults | None = None

    def __len__(self) -> int:
        return len(self.time)

    def __getitem__(self, span: slice) -> Self:
        return map_arrays(lambda array: array[span], self)


class StepStore:
    """Doubles its arrays when they are full, so that an append costs the same at any length."""

    def __init__(self, first: Steps, expected: int) -> None:
        self._arrays = first[:0]
        self._expected = expected
        self.steps = self._arrays

    def write(self, start: int, block: Steps) -> None:
        """Put `block` at `start`, and drop all that followed."""
        stop = start + len(block)
        if stop > len(self._arrays):
            capacity = max(stop, self._expected, 2 * len(self._arrays))
            self._arrays = map_arrays(lambda old: _grown(old[:start], capacity), self._arrays)

        def put(stored: NDArray[Any], new: NDArray[Any]) -> NDArray[Any]:
            stored[start:stop] = new
            return stored[:stop]

        self.steps = map_arrays(put, self._arrays, block)


def _grown(array: NDArray[Any], capacity: int) -> NDArray[Any]:
    grown = np.empty((capacity, *array.shape[1:]), dtype=array.dtype)
    grown[: len(array)] = array
    return grown
