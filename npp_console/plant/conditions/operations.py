"""What each operator and function does to arrays.

A number that is not known is NaN. A truth is 0, ½ or 1, which makes `and` a minimum, `or` a
maximum and `not` a reflection: Kleene's three-valued logic.

Every operation serves many nodes at once: its operands are operands × nodes × runs × time.
"""

from collections.abc import Callable
from typing import Literal

import numpy as np

from npp_console.plant.arrays import Bools, Floats, Ints

FALSE, UNKNOWN, TRUE = 0.0, 0.5, 1.0

Kind = Literal["number", "truth"]
_LONG_AGO = -(2**30)
_UNKNOWN = np.float32(UNKNOWN)


def _decide(answer: Bools, basis: Floats) -> Floats:
    truth = answer.astype(np.float32)
    truth[np.isnan(basis)] = UNKNOWN
    return truth


def _less(operands: Floats) -> Floats:
    margin = operands[1] - operands[0]
    return _decide(margin > 0, margin)


def _equal(operands: Floats) -> Floats:
    margin = operands[1] - operands[0]
    return _decide(margin == 0, margin)


def _finite(values: Floats) -> Floats:
    return np.where(np.isfinite(values), values, np.nan)


def _choose(operands: Floats) -> Floats:
    condition, if_true, if_false = operands
    otherwise = np.where(condition == FALSE, if_false, np.nan)
    chosen: Floats = np.where(condition == TRUE, if_true, otherwise)
    return chosen


def _first_known(operands: Floats) -> Floats:
    chosen: Floats = operands[-1]
    for preferred in operands[-2::-1]:
        chosen = np.where(np.isnan(preferred), chosen, preferred)
    return chosen


def _midrange(values: Floats) -> Floats:
    halfway: Floats = (np.fmin.reduce(values) + np.fmax.reduce(values)) / 2
    return halfway


def _middle(values: Floats) -> Floats:
    """The median along the first axis of what is known."""
    # Sorting is slow for so few.
    if len(values) < 3:
        return _midrange(values)
    if len(values) == 3:
        first, second, third = values
        middle: Floats = np.minimum(np.maximum(first, second), third)
        np.maximum(middle, np.minimum(first, second), out=middle)
        if (unknown := np.isnan(middle)).any():
            middle[unknown] = _midrange(np.array([first[unknown], second[unknown], third[unknown]]))
        return middle
    ordered = np.sort(values, axis=0)
    known = (values == values).sum(axis=0, keepdims=True)
    lower = np.take_along_axis(ordered, np.maximum(known - 1, 0) // 2, axis=0)
    upper = np.take_along_axis(ordered, known // 2, axis=0)
    median: Floats = (lower[0] + upper[0]) / 2
    return median


def _mean(values: Floats) -> Floats:
    if len(values) <= 2:
        return _midrange(values)
    known = values == values
    mean: Floats = np.add.reduce(values, dtype=np.float64, where=known) / np.add.reduce(known)
    return mean


INSTANT: dict[str, Callable[[Floats], Floats]] = {
    "add": lambda operands: operands[0] + operands[1],
    "subtract": lambda operands: operands[0] - operands[1],
    "multiply": lambda operands: operands[0] * operands[1],
    "divide": lambda operands: _finite(operands[0] / operands[1]),
    "power": lambda operands: _finite(operands[0] ** operands[1]),
    "abs": lambda operands: np.abs(operands[0]),
    "log10": lambda operands: _finite(np.log10(operands[0])),
    "min": np.minimum.reduce,
    "max": np.maximum.reduce,
    "middle": _middle,
    "first_known": _first_known,
    "choose": _choose,
    "less": _less,
    "equal": _equal,
    "not": lambda operands: 1 - operands[0],
    "count": lambda operands: np.add.reduce(operands == TRUE, dtype=np.float32),
    "known": lambda operands: operands[0] == operands[0],
    "surely": lambda operands: operands[0] == TRUE,
    "to_truth": lambda operands: _decide(operands[0] != 0, operands[0]),
    "to_number": lambda operands: np.where(operands[0] == UNKNOWN, np.nan, operands[0]),
}

OVER_WINDOW: dict[str, Callable[[Floats], Floats]] = {
    "ago": lambda window: window[0],
    "mean": _mean,
    "median": _middle,
    "highest": np.fmax.reduce,
    "lowest": np.fmin.reduce,
}


def _latest(happens: Bools, before: Floats | Ints, steps: Ints) -> Ints:
    """For every step, the number of the last one at which something happened."""
    latest: Ints = np.where(happens, steps, before)
    return latest if len(steps) == 1 else np.maximum.accumulate(latest, axis=-1)


def slide(name: str, values: Floats, history: Floats) -> tuple[Floats, Floats]:
    """Apply a function of OVER_WINDOW. `history` holds the steps before this block."""
    joined = np.concatenate((history, values), axis=-1)
    width = history.shape[-1]
    shape, strides = (width + 1, *values.shape), (joined.itemsize, *joined.strides)
    windows: Floats = np.ndarray(shape, joined.dtype, joined, strides=strides)
    return OVER_WINDOW[name](windows), joined[..., values.shape[-1] :].copy()


def held(truth: Floats, lengths: Ints, steps: Ints, before: Ints) -> tuple[Floats, Ints]:
    """The least truth of the last `lengths` + 1 steps. Before the run, nothing was true."""
    latest = _latest(np.array((truth != TRUE, truth == FALSE)), before, steps)
    surely, possibly = steps - latest > lengths
    return np.add(surely, possibly, dtype=np.float32) * _UNKNOWN, latest[..., -1:].copy()


def within(truth: Floats, lengths: Ints, steps: Ints, before: Ints) -> tuple[Floats, Ints]:
    latest = _latest(truth == TRUE, before, steps)
    return np.maximum(truth, steps - latest <= lengths), latest[..., -1:].copy()


def latched(operands: Floats, steps: Ints, before: Ints) -> tuple[Floats, Ints]:
    latest = _latest(operands == TRUE, before, steps)
    return np.maximum(operands[0], latest[0] > latest[1]), latest[..., -1:].copy()


def last(operands: Floats, before: Floats) -> tuple[Floats, Floats]:
    values, condition = operands
    places = np.arange(1, values.shape[-1] + 1)
    latest = _latest((condition == TRUE) & (values == values), np.zeros(1, dtype=int), places)
    kept = np.take_along_axis(np.concatenate((before, values), axis=-1), latest, axis=-1)
    return kept, kept[..., -1:].copy()


def empty_memory(name: str, nodes: int, runs: int, width: int) -> Floats | Ints:
    """What an operation remembers before the first step of a run."""
    if name in OVER_WINDOW or name == "last":
        return np.full((nodes, runs, 1 if name == "last" else width), np.nan, dtype=np.float32)
    if name == "held":
        return np.full((2, nodes, runs, 1), -1, dtype=np.int32)
    shape = (2, nodes, runs, 1) if name == "latched" else (nodes, runs, 1)
    return np.full(shape, _LONG_AGO, dtype=np.int32)
