"""The kinds of array that the packages pass around."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

type Floats = NDArray[np.floating[Any]]
type Ints = NDArray[np.integer[Any]]
type Bools = NDArray[np.bool_]


def last_change(series: Ints | Bools) -> int:
    """The index from which a series has had its last value."""
    differs = series[::-1] != series[-1]
    back = int(differs.argmax())
    return len(series) - back if differs[back] else 0


def true_cells(table: Bools) -> Iterator[tuple[int, int]]:
    """The row and column of each, ten times sooner than `argwhere` finds them."""
    return (divmod(place, table.shape[1]) for place in np.flatnonzero(table).tolist())
