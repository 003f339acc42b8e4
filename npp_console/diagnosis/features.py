"""Repair and filter: turns readings and their health into what PCA and the GRU are given.

Arrays are time × sensors × runs, in shares of span.
"""

from typing import NamedTuple

import numpy as np

from npp_console.diagnosis.filters import smooth
from npp_console.diagnosis.health import BASELINE_SECONDS, MISFIT_RANKS, Health, repair
from npp_console.diagnosis.model import Design, Scales
from npp_console.diagnosis.running import HALF, ONE, constant, fading_sum, side_by_side, signed_log
from npp_console.diagnosis.zeroing import ZeroingState, find_offsets, nothing_zeroed
from npp_console.plant.arrays import Floats

SENSOR_FEATURES = 4
"""Distance from normal; departure from the run's own baseline, now and over recent beats; and
distance from what is normal at the operating point that the readings as a whole suggest."""
_RECENT_BEATS = 6
_LEAST_WEIGHT = constant(1e-3)
_RECENT_GAIN = constant(3)
"""A mean over recent beats is this much less noisy than one reading."""


def context_features(design: Design) -> int:
    """These follow the sensors' features. They describe the plant as a whole, and pass by PCA."""
    return 2 * len(MISFIT_RANKS) + 3 + len(design.steering)


class FeatureState(NamedTuple):
    window: Floats
    sums: Floats
    """Fading sums of trust and of trusted readings, for the baseline and for recent beats."""
    zeroing: ZeroingState


class FeatureStage:
    def __init__(self, design: Design, scales: Scales) -> None:
        self._normal, self._normal_spread = scales.normal[None], scales.normal_spread[None]
        self._factors, self._factor_weights = scales.factors, scales.factor_weights
        self._factor_spread = scales.factor_spread[None]
        self._repairs = design.repair == "estimate"
        self._zeroes, self._beat = design.zeroing, design.beat
        self._steering = design.steering
        self._weights = design.filter.weights(design.beat)
        slow, fast = np.exp(-design.beat / BASELINE_SECONDS), np.exp(-1 / _RECENT_BEATS)
        keep = np.array([slow, slow, fast, fast], dtype=np.float32)
        self._keep = keep[:, None, None].repeat(len(design.sensors), axis=1)

    def start(self, runs: int) -> FeatureState:
        count = self._normal.shape[1]
        return FeatureState(
            window=np.full((len(self._weights) - 1, count, runs), np.nan, dtype=np.float32),
            sums=np.zeros((4, count, runs), dtype=np.float32),
            zeroing=nothing_zeroed(count, runs),
        )

    def advance(
        self, health: Health, trust: Floats, state: FeatureState
    ) -> tuple[Floats, Floats, FeatureState]:
        """Return the features, and each sensor's baseline, which no failure or gap has shifted."""
        doubt = ONE - trust
        repaired = repair(health, doubt) if self._repairs else health.reading
        filtered, window = smooth(self._weights, repaired, state.window)

        weight = trust * trust + _LEAST_WEIGHT
        weighted = weight * repaired
        sums = fading_sum(side_by_side(weight, weighted, weight, weighted), self._keep, state.sums)
        baseline = sums[:, 1] / sums[:, 0]
        # An estimate is coarser than a reading, so its movements must count for less.
        coarseness = doubt * health.spread
        noise, offset = health.noise + coarseness, filtered - self._normal
        # Left unrepaired, a failed sensor would shift what is expected of all the others.
        sound = offset if self._repairs else offset + doubt * (health.estimate - filtered)
        unexplained = offset - self._factors @ (self._factor_weights @ sound)
        zeroing = state.zeroing
        if self._zeroes:
            fixed, zeroing = find_offsets(unexplained, noise, trust, self._beat, zeroing)
            offset, unexplained = offset - fixed, unexplained - fixed
        departures = [
            offset / self._normal_spread,
            (filtered - baseline) / noise,
            _RECENT_GAIN * (sums[:, 3] / sums[:, 2] - baseline) / noise,
            unexplained / (self._factor_spread + coarseness),
        ]
        missing = health.missing.astype(np.float32)
        tallied = side_by_side(doubt - missing, missing)
        features = [
            HALF * signed_log(np.concatenate(departures, axis=1)),
            health.misfit,
            np.log(ONE + np.add.reduce(tallied, axis=2)),
            health.background,
            # Repair hides a failed sensor, but not what a controller that it misleads then does.
            health.surprise.take(self._steering, axis=1),
        ]
        return np.concatenate(features, axis=1), baseline, FeatureState(window, sums[-1], zeroing)
