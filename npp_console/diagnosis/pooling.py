"""Pools a fast plant's samples into beats, so that the networks need not run on every one."""

import numpy as np

from npp_console.plant.arrays import Floats

_FEWEST_TO_TRIM = 4


def pool(shares: Floats, waiting: Floats, stride: int) -> tuple[Floats, Floats]:
    """Return the beats that `shares` completes, and the samples that wait for the next one.

    Time is the first axis. A beat is the mean of its samples without the highest and the lowest,
    which removes lone outliers.
    """
    if stride == 1:
        return shares, waiting
    samples = np.concatenate([waiting, shares])
    complete = len(samples) // stride * stride
    groups = samples[:complete].reshape(-1, stride, *samples.shape[1:])
    present = ~np.isnan(groups)
    count = present.sum(axis=1, dtype=np.float32)
    lowest = np.fmin.reduce(groups, axis=1)
    # Summed above the lowest, so that a steady signal comes out exactly as it went in.
    total = np.where(present, groups - lowest[:, None], 0).sum(axis=1)
    trimmed = count >= _FEWEST_TO_TRIM
    total -= np.where(trimmed, np.fmax.reduce(groups, axis=1) - lowest, 0)
    return lowest + total / np.maximum(np.where(trimmed, count - 2, count), 1), samples[complete:]


def none_waiting(stride: int, shape: tuple[int, ...]) -> Floats:
    """The padding that makes a run's first sample complete a beat, so that it has a result."""
    return np.full((stride - 1, *shape), np.nan, dtype=np.float32)
