"""Each instrument's fixed offset, measured as a run opens and taken off later.

Once load changes have blurred the baseline, the offsets of a few flows can pass for a small leak.
Arrays are time × sensors × runs, in shares of span.
"""

from typing import NamedTuple

import numpy as np

from npp_console.diagnosis.running import ONE, within_span
from npp_console.plant.arrays import Floats

_OPENING_SECONDS = 90.0
_USUAL_OFFSET, _LARGEST_OFFSET = 0.003, 0.005
_DELAY_SECONDS = _FADE_IN_SECONDS = 900.0
"""A run may open with a slight event under way, which must first have time to be named."""


class ZeroingState(NamedTuple):
    seconds: Floats
    weight: Floats
    total: Floats


def nothing_zeroed(sensors: int, runs: int) -> ZeroingState:
    sums = np.zeros((2, sensors, runs), dtype=np.float32)
    return ZeroingState(np.zeros((1, runs), dtype=np.float32), *sums)


def find_offsets(
    unexplained: Floats, noise: Floats, trust: Floats, beat: float, state: ZeroingState
) -> tuple[Floats, ZeroingState]:
    """`unexplained` is each reading's distance from what is normal at the operating point."""
    seconds = state.seconds + beat * np.arange(1, len(trust) + 1, dtype=np.float32)[:, None, None]
    weights, totals = state.weight[None], state.total[None]
    if np.count_nonzero(is_opening := seconds <= _OPENING_SECONDS):
        weight = is_opening * trust * (_USUAL_OFFSET / noise) ** 2
        weights = weights + np.add.accumulate(weight)
        totals = totals + np.add.accumulate(weight * unexplained)
    # The one keeps heavy noise from being taken for an offset.
    offsets = (totals / (ONE + weights)).clip(-_LARGEST_OFFSET, _LARGEST_OFFSET)
    share = within_span((seconds - _DELAY_SECONDS) / _FADE_IN_SECONDS)
    return offsets * share, ZeroingState(seconds[-1], weights[-1], totals[-1])
