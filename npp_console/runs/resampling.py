"""The one resampler: it puts every source on a model's step without looking ahead."""

from dataclasses import replace

import numpy as np

from npp_console.plant.arrays import Floats, Ints
from npp_console.runs.run import Run

# A row stands for the plant until it is this old. After that there is a gap.
_HOLD_STEPS = 2.5
_HOLD_SECONDS = 12.0

# Times that were summed or stored in single precision miss their step by about this much.
_JITTER_STEPS = 1e-3
_JITTER_SHARE = 2e-7


def hold_time(step: float) -> float:
    """Seconds for which a sample is used while no newer one comes."""
    return max(_HOLD_STEPS * step, _HOLD_SECONDS)


class Resampler:
    """Each step takes the newest row at or before it, in blocks of any size.

    A value missing from that row is taken from an earlier row of the same step, if there is one.
    """

    def __init__(self, step: float) -> None:
        self._step = step
        self._next_step = 0
        self._kept: tuple[Floats, Ints, Floats] | None = None

    def advance(self, time: Floats, values: Floats) -> Floats:
        """The steps that these rows complete. Times are seconds from the run's first sample."""
        if len(time) == 0:
            return values
        position = np.asarray(time, dtype=np.float64) / self._step
        jitter = _JITTER_STEPS + _JITTER_SHARE * position
        completed = np.floor(position + jitter).astype(np.int64)
        # A step is closed by the first row that reaches it, even if another follows within jitter.
        first_open = np.concatenate([[self._next_step], completed[:-1] + 1])
        first_use = np.maximum(np.ceil(position - jitter).astype(np.int64), first_open)
        steps = np.arange(self._next_step, completed[-1] + 1)
        if self._kept is not None:
            position = np.concatenate([self._kept[0], position])
            first_use = np.concatenate([self._kept[1], first_use])
            values = np.concatenate([self._kept[2], values])

        newest = np.searchsorted(first_use, steps, side="right") - 1
        stepped = _filled_within_steps(values, first_use)[newest]
        age = (steps - position[newest]) * self._step
        stepped[(newest < 0) | (age > hold_time(self._step))] = np.nan

        self._next_step += len(steps)
        still_needed = first_use == first_use[-1]
        self._kept = position[still_needed], first_use[still_needed], values[still_needed]
        return stepped


def resample(run: Run, step: float) -> Run:
    if np.array_equal(run.time, np.arange(len(run.time)) * step):
        return run
    values = Resampler(step).advance(run.time, run.values)
    truth = None if run.truth is None else Resampler(step).advance(run.time, run.truth)
    return replace(run, time=np.arange(len(values)) * float(step), values=values, truth=truth)


def _filled_within_steps(values: Floats, step_of_row: Ints) -> Floats:
    missing = np.isnan(values)
    if not missing.any():
        return values
    missing[0] = False
    missing[1:][np.diff(step_of_row) > 0] = False
    rows = np.arange(len(values), dtype=np.int32)[:, np.newaxis]
    source = np.maximum.accumulate(np.where(missing, 0, rows), axis=0)
    return np.take_along_axis(values, source, axis=0)
