"""The errors of sound instruments: noise, offset, outliers and quantisation."""

import numpy as np
from pydantic import Field

from npp_console.plant.arrays import Floats
from npp_console.plant.files import Schema
from npp_console.plant.spans import Spans

_OUTLIER_SHARES = (0.1, 0.3)


class Noise(Schema):
    relative: float = Field(default=0.0, ge=0, le=1)
    """Each sample is multiplied by 1 + this times a standard normal."""
    white: float = Field(default=0.0, ge=0, le=1)
    """Standard deviation of added noise, as a share of span."""
    offset: float = Field(default=0.0, ge=0, le=1)
    """Each sensor is off by a fixed share of span, at most this."""
    outliers: float = Field(default=0.0, ge=0, le=1)
    """Share of samples thrown by 10 to 30 % of span."""
    quantum: float = Field(default=0.0, ge=0, le=1)
    """Resolution, as a share of span."""


PLANT_LIKE = Noise(relative=0.01, white=0.001, offset=0.005, outliers=0.002)


class NoiseSource:
    """Adds noise to successive blocks (runs × time × sensors); how they are cut changes nothing.

    Indications such as "running" or "shut" stay exact. A deep copy is a snapshot.
    """

    def __init__(self, noise: Noise, spans: Spans, seed: int, runs: int = 1) -> None:
        self.noise = noise
        self._spans = spans
        self._relative, self._white, self._outliers, offsets = np.random.default_rng(seed).spawn(4)
        self._offsets = offsets.uniform(-1, 1, (runs, 1, len(spans.low))).astype(np.float32)

    def apply(self, values: Floats) -> Floats:
        noise, noisy = self.noise, values
        runs, steps, sensors = values.shape
        # Drawn time first, so that the next block continues the same stream.
        shape = (steps, runs, sensors)
        if noise.relative:
            draws = self._relative.standard_normal(shape, dtype=np.float32).swapaxes(0, 1)
            noisy = noisy * (1 + noise.relative * draws)
        if noise.white or noise.offset or noise.outliers or noise.quantum:
            shares = self._spans.to_share(noisy) + noise.offset * self._offsets
            if noise.white:
                draws = self._white.standard_normal(shape, dtype=np.float32).swapaxes(0, 1)
                shares += noise.white * draws
            if noise.outliers:
                chances = self._outliers.random(shape, dtype=np.float32).swapaxes(0, 1)
                thrown = chances < noise.outliers
                # A chance below the threshold is uniform again, so it also gives size and sign.
                throw = 2 * chances[thrown] / noise.outliers - 1
                shares[thrown] += np.copysign(np.interp(abs(throw), (0, 1), _OUTLIER_SHARES), throw)
            if noise.quantum:
                shares = np.round(shares / noise.quantum) * noise.quantum
            noisy = self._spans.from_share(shares)
        return np.where(self._spans.is_state, values, noisy)
