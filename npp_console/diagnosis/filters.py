"""The four smoothing filters of Shin, Kim and Lee (2020), in causal form."""

from typing import Literal, get_args

import numpy as np
from pydantic import Field

from npp_console.plant.arrays import Floats
from npp_console.plant.files import Schema

FilterKind = Literal["moving_average", "triangular", "gaussian", "savitzky_golay"]
FILTER_KINDS: tuple[FilterKind, ...] = get_args(FilterKind)


class Filter(Schema):
    kind: FilterKind = "gaussian"
    seconds: float = Field(gt=0)

    def weights(self, step: float) -> Floats:
        """The weight of each sample in the window, oldest first."""
        count = max(1, round(self.seconds / step))
        age = np.arange(count - 1, -1, -1, dtype=float)
        match self.kind:
            case "moving_average":
                weights = np.ones(count)
            case "triangular":
                weights = count - age
            case "gaussian":
                weights = np.exp(-0.5 * (3 * age / count) ** 2)
            case "savitzky_golay":
                # A least-squares parabola through the window, read at its newest sample.
                weights = np.linalg.pinv(np.vander(age, min(3, count), increasing=True))[0]
        return np.asarray(weights / weights.sum(), dtype=np.float32)


def smooth(weights: Floats, values: Floats, earlier: Floats) -> tuple[Floats, Floats]:
    """Filter along the first axis. `earlier` holds the samples before; NaN at a run's start."""
    window, steps = np.concatenate([earlier, values]), len(values)
    np.copyto(window[:-steps], values[:1], where=np.isnan(earlier))
    smoothed = weights[0, ...] * window[:steps]
    for lag in range(1, len(weights)):
        smoothed += weights[lag, ...] * window[lag : lag + steps]
    return smoothed, window[steps:]
