"""Causal running statistics along the first axis, which is time."""

import numpy as np

from npp_console.plant.arrays import Bools, Floats, Ints


def fading_sum(values: Floats, keep: float | Floats, total: Floats) -> Floats:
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


def with_previous(values: Floats, previous: Floats) -> Floats:
    """The values one step earlier; a run's first value stands for the one before it."""
    earlier = np.concatenate([previous[None], values[:-1]])
    return np.where(np.isnan(earlier), values, earlier)


def median_of_three(first: Floats, second: Floats, third: Floats) -> Floats:
    """Missing values are passed over; the result is missing only where all three are."""
    median: Floats = np.fmax(np.fmin(first, second), np.fmin(np.fmax(first, second), third))
    return median


def signed_log(values: Floats) -> Floats:
    """Linear near zero and logarithmic far out, like asinh at a tenth of its cost."""
    compressed: Floats = np.abs(values)
    compressed += 1
    np.log(compressed, out=compressed)
    return np.copysign(compressed, values, out=compressed)
