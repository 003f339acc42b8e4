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
        self._extremes: Floats = np.empty((0, 2), dtype=np.float32)

    def points(self, read: Read, time: Floats, steps: slice, at_most: int) -> tuple[Floats, Floats]:
        """About `at_most` points that cover `steps`. Nothing after them is read."""
        count = steps.stop - steps.start
        if count <= at_most:
            return time[steps], read(steps)
        per_bin = 1 << (2 * count // at_most).bit_length()
        first_bin, end_bin = steps.start // per_bin, steps.stop // per_bin
        self._extend(read, per_bin, end_bin)
        whole = slice(first_bin * per_bin, end_bin * per_bin, per_bin)
        rest = slice(whole.stop, steps.stop)
        return (
            np.concatenate([np.repeat(time[whole], 2), time[rest]]),
            np.concatenate([self._extremes[first_bin:end_bin].ravel(), read(rest)]),
        )

    def _extend(self, read: Read, per_bin: int, bins: int) -> None:
        if per_bin != self._per_bin:
            self._per_bin, self._extremes = per_bin, self._extremes[:0]
        if bins > (done := len(self._extremes)):
            values = read(slice(done * per_bin, bins * per_bin)).reshape(-1, per_bin)
            extremes = np.column_stack([np.fmin.reduce(values, 1), np.fmax.reduce(values, 1)])
            self._extremes = np.concatenate([self._extremes, extremes])
