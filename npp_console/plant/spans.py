"""Readings as shares of their instruments' spans."""

from collections.abc import Sequence

import numpy as np

from npp_console.plant.arrays import Floats
from npp_console.plant.definition import Sensor

# A log instrument can read zero or less; that counts as this many times its low end.
_BELOW_LOG_SPAN = 0.1


class Spans:
    """Converts the last axis of an array, on each instrument's own scale: decades for a log one."""

    def __init__(self, sensors: Sequence[Sensor]) -> None:
        self.is_log = np.array([sensor.scale == "log" for sensor in sensors], dtype=bool)
        self.is_state = np.array([bool(sensor.states) for sensor in sensors], dtype=bool)
        self.low = np.array([sensor.low for sensor in sensors], dtype=np.float32)
        self.high = np.array([sensor.high for sensor in sensors], dtype=np.float32)
        self._logs = np.flatnonzero(self.is_log)
        self._floor = self.low[self._logs] * np.float32(_BELOW_LOG_SPAN)
        self._origin = self._on_scale(self.low)
        self._width = self._on_scale(self.high) - self._origin

    def to_share(self, values: Floats) -> Floats:
        shares = self._on_scale(values)
        shares -= self._origin
        shares /= self._width
        return shares

    def from_share(self, shares: Floats) -> Floats:
        values: Floats = shares * self._width + self._origin
        values[..., self._logs] = 10 ** values.take(self._logs, axis=-1)
        return values

    def share_of_error(self, shares: Floats, relative: float) -> Floats:
        """An error of this fraction of each reading, as a share of its span."""
        error: Floats = np.abs(self.to_share(self.from_share(shares) * (1 + relative)) - shares)
        return error

    def _on_scale(self, values: Floats) -> Floats:
        scaled = np.array(values, dtype=np.float32)
        scaled[..., self._logs] = np.log10(
            np.maximum(scaled.take(self._logs, axis=-1), self._floor)
        )
        return scaled
