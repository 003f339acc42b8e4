"""Thins a trace to what the screen can show."""

from collections.abc import Callable

import numpy as np

from npp_console.plant.arrays import Floats

Read = Callable[[slice], Floats]


class Envelope:
    """The lowest and highest sample of each bin of a growing trace, each bin computed once.

    Bins are counted from the run's start, so that a scrolling trace does not shimmer. pyqtgraph's
    own thinning drops the newest samples and blanks a bin for one missing value; here a bin is a
    gap only if all of it is missing.
    """

    def __init__(self) -> None:
        self._per_bin = 0
        self._bins = range(0)
        """The bins that are worked out. The arrays have two places for each, and room to grow."""
        self._times: Floats = np.empty(0)
        self._extremes: Floats = np.empty(0)

    def points(self, read: Read, time: Floats, steps: slice, at_most: int) -> tuple[Floats, Floats]:
        """About `at_most` points that cover `steps`. Nothing after them is read."""
        count = steps.stop - steps.start
        if count <= at_most:
            return time[steps], read(steps)
        per_bin = 1 << (2 * count // at_most).bit_length()
        first_bin, end_bin = steps.start // per_bin, steps.stop // per_bin
        if per_bin != self._per_bin or not self._bins.start <= first_bin <= self._bins.stop:
            self._per_bin, self._bins = per_bin, range(first_bin, first_bin)
        if end_bin > self._bins.stop:
            self._extend(read, time, end_bin)
        whole = slice(self._place(first_bin), self._place(end_bin))
        rest = slice(end_bin * per_bin, steps.stop)
        return (
            np.concatenate([self._times[whole], time[rest]]),
            np.concatenate([self._extremes[whole], read(rest)]),
        )

    def _place(self, index: int) -> int:
        return 2 * (index - self._bins.start)

    def _extend(self, read: Read, time: Floats, end_bin: int) -> None:
        per_bin, start, stop = self._per_bin, self._place(self._bins.stop), self._place(end_bin)
        if stop > len(self._times):
            self._times = np.resize(self._times, 2 * stop)
            self._extremes = np.resize(self._extremes, 2 * stop)
        new = slice(self._bins.stop * per_bin, end_bin * per_bin)
        # A column lies scattered over the whole history, so it is gathered only once.
        values = np.ascontiguousarray(read(new)).reshape(-1, per_bin)
        self._times[start:stop] = time[new][::per_bin].repeat(2)
        self._extremes[start:stop:2] = np.fmin.reduce(values, 1)
        self._extremes[start + 1 : stop : 2] = np.fmax.reduce(values, 1)
        self._bins = range(self._bins.start, end_bin)
