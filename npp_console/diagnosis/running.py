"""Arithmetic that the stages share, quick on one sample and on a block. Time is the first axis."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from npp_console.plant.arrays import Bools, Floats, Ints


def constant(value: float) -> Floats:
    """A live sample is hundreds of tiny operations, and a Python number doubles the cost of one."""
    return np.array(value, dtype=np.float32)


ZERO, HALF, ONE = constant(0), constant(0.5), constant(1)


def side_by_side(*arrays: NDArray[Any]) -> NDArray[Any]:
    """`np.stack` along the second axis, at a third of its cost."""
    steps, *rest = arrays[0].shape
    return np.concatenate(arrays, axis=1).reshape(steps, len(arrays), *rest)


def within_span(shares: Floats) -> Floats:
    bounded: Floats = np.minimum(np.maximum(shares, ZERO), ONE)
    return bounded


def fading_sum(values: Floats, keep: Floats, total: Floats) -> Floats:
    """Each step's sum of all values so far, older ones faded by `keep` a step."""
    sums = np.empty_like(values)
    for step in range(len(values)):
        total = np.multiply(total, keep, out=sums[step])
        total += values[step]
    return sums


def streaks(met: Bools, length: Ints) -> Ints:
    """For how many steps on end each condition has been met."""
    lengths = np.empty(met.shape, dtype=int)
    for step in range(len(met)):
        length = np.multiply(length + 1, met[step], out=lengths[step])
    return lengths


def restarted(state: Any, start: Any, fresh: Bools) -> Any:
    """Of arrays with runs last, or named tuples of them: `fresh` runs take their `start`."""
    if isinstance(state, np.ndarray):
        return np.where(fresh, start, state)
    return type(state)(*(restarted(old, new, fresh) for old, new in zip(state, start, strict=True)))


def median_of_three(first: Floats, second: Floats, third: Floats) -> Floats:
    """Missing values are passed over; the result is missing only where all three are."""
    median: Floats = np.fmax(np.fmin(first, second), np.fmin(np.fmax(first, second), third))
    return median


def signed_log(values: Floats) -> Floats:
    """Linear near zero and logarithmic far out, like asinh at a tenth of its cost."""
    compressed: Floats = np.abs(values)
    compressed += ONE
    np.log(compressed, out=compressed)
    return np.copysign(compressed, values, out=compressed)
