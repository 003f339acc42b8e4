"""Repair and filter: turns readings and their health into what PCA and the GRU are given.

Arrays are time × sensors × runs, in shares of span.
"""

from typing import NamedTuple

import numpy as np

from npp_console.diagnosis.filters import smooth
from npp_console.diagnosis.health import BASELINE_SECONDS, MISFIT_RANKS, Health
from npp_console.diagnosis.model import Design, Scales
from npp_console.diagnosis.running import fading_sum, signed_log
from npp_console.plant.arrays import Floats

SENSOR_FEATURES = 3
"""Distance from normal, and departure from the run's own baseline now and over recent beats."""
CONTEXT_FEATURES = 2 * len(MISFIT_RANKS) + 3
"""These describe the plant as a whole, and pass by PCA."""
_RECENT_BEATS = 6


class FeatureState(NamedTuple):
    window: Floats
    sums: Floats
    """Fading sums of trust and of trusted readings, for the baseline and for recent beats."""


class FeatureStage:
    def __init__(self, design: Design, scales: Scales) -> None:
        self._scales, self._repairs = scales, design.repair == "estimate"
        self._weights = design.filter.weights(design.beat)
        slow, fast = np.exp(-design.beat / BASELINE_SECONDS), np.exp(-1 / _RECENT_BEATS)
        self._keep = np.array([slow, slow, fast, fast], dtype=np.float32)[:, None, None]

    def start(self, runs: int) -> FeatureState:
        count = len(self._scales.normal)
        return FeatureState(
            window=np.full((len(self._weights) - 1, count, runs), np.nan, dtype=np.float32),
            sums=np.zeros((4, count, runs), dtype=np.float32),
        )

    def advance(
        self, health: Health, trust: Floats, state: FeatureState
    ) -> tuple[Floats, FeatureState]:
        scales = self._scales
        doubt = 1 - trust
        repaired = health.reading + self._repairs * doubt * (health.estimate - health.reading)
        filtered, window = smooth(self._weights, repaired, state.window)

        weight = trust * trust + 1e-3
        weighted = weight * repaired
        terms = np.stack([weight, weighted, weight, weighted], axis=1)
        sums = fading_sum(terms, self._keep, state.sums)
        baseline = sums[:, 1] / sums[:, 0]
        # An estimate is coarser than a reading, so its movements must count for less.
        noise = health.noise + doubt * health.spread
        features = [
            0.5 * signed_log((filtered - scales.normal) / scales.normal_spread),
            0.5 * signed_log((filtered - baseline) / noise),
            0.5 * signed_log(3 * (sums[:, 3] / sums[:, 2] - baseline) / noise),
            health.misfit,
            np.log(1 + (doubt * ~health.missing).sum(axis=1, keepdims=True)),
            np.log(1 + health.missing.sum(axis=1, keepdims=True, dtype=np.float32)),
            np.log(health.noise / scales.noise_floor).mean(axis=1, keepdims=True),
        ]
        return np.concatenate(features, axis=1), FeatureState(window, sums[-1])
