"""Shin, Kim and Lee's four filters over recorded windows, centred as they have them or causal."""

from dataclasses import dataclass

import numpy as np
from scipy.ndimage import correlate1d
from scipy.signal import savgol_coeffs

from npp_console.diagnosis.filters import Filter, FilterKind
from npp_console.plant.arrays import Floats

FILTER_NAMES: dict[FilterKind, str] = {
    "moving_average": "Moving average",
    "triangular": "Triangular",
    "gaussian": "Gaussian",
    "savitzky_golay": "Savitzky–Golay",
}


@dataclass(frozen=True)
class Smoother:
    kind: FilterKind
    width: int
    """An odd number of samples."""
    is_centred: bool

    def __str__(self) -> str:
        alignment = "centred" if self.is_centred else "causal"
        return f"{FILTER_NAMES[self.kind]}, {self.width} s, {alignment}"

    def __call__(self, runs: Floats) -> Floats:
        """Runs × time × sensors. Beyond either end, the end's sample stands."""
        origin = 0 if self.is_centred else self.width // 2
        smoothed: Floats = correlate1d(runs, self._weights(), axis=1, mode="nearest", origin=origin)
        return smoothed

    def _weights(self) -> Floats:
        if not self.is_centred:
            return Filter(kind=self.kind, seconds=self.width).weights(step=1)
        if self.kind == "savitzky_golay":
            return np.asarray(savgol_coeffs(self.width, polyorder=2))
        half = Filter(kind=self.kind, seconds=self.width // 2 + 1).weights(step=1)
        mirrored: Floats = np.concatenate([half, half[-2::-1]])
        return mirrored / float(mirrored.sum())
