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
        self._per_bin = self._bins = 0
        self._times: Floats = np.empty(0)
        self._extremes: Floats = np.empty(0)

    def points(self, read: Read, time: Floats, steps: slice, at_most: int) -> tuple[Floats, Floats]:
        """About `at_most` points that cover `steps`. Nothing after them is read."""
        count = steps.stop - steps.start
        if count <= at_most:
            return time[steps], read(steps)
        per_bin = 1 << (2 * count // at_most).bit_length()
        first_bin, end_bin = steps.start // per_bin, steps.stop // per_bin
        self._extend(read, time, per_bin, end_bin)
        whole, rest = slice(2 * first_bin, 2 * end_bin), slice(end_bin * per_bin, steps.stop)
        return (
            np.concatenate([self._times[whole], time[rest]]),
            np.concatenate([self._extremes[whole], read(rest)]),
        )

    def _extend(self, read: Read, time: Floats, per_bin: int, bins: int) -> None:
        if per_bin != self._per_bin:
            self._per_bin, self._bins = per_bin, 0
        if bins <= self._bins:
            return
        if 2 * bins > len(self._times):
            self._times = np.resize(self._times, 4 * bins)
            self._extremes = np.resize(self._extremes, 4 * bins)
        new = slice(self._bins * per_bin, bins * per_bin)
        values, starts = read(new).reshape(-1, per_bin), time[new][::per_bin]
        for side, extreme in enumerate((np.fmin, np.fmax)):
            places = slice(2 * self._bins + side, 2 * bins, 2)
            self._times[places], self._extremes[places] = starts, extreme.reduce(values, 1)
        self._bins = bins
