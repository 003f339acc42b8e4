"""The consistency index: estimate what every sensor should read, then judge each one's residual.

Arrays are time × sensors × runs, in shares of span.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from npp_console.diagnosis.model import Design, Scales
from npp_console.diagnosis.network import Recurrent, sigmoid
from npp_console.diagnosis.running import fading_sum, median_of_three, signed_log, with_previous
from npp_console.plant.arrays import Bools, Floats, Ints
from npp_console.plant.definition import Sensor

BASELINE_SECONDS = 900.0
ESTIMATOR_FEATURES = 4
"""For each sensor, as are `ESTIMATOR_OUTPUTS`."""
HINTS = 3
"""What the estimator learns to tell the monitor about each sensor, such as that it cycles."""
ESTIMATOR_OUTPUTS = 3 + HINTS
MONITOR_FEATURES = HINTS + 16
MONITOR_OUTPUTS = 2
MISFIT_RANKS = (1, 2, 3, 4, 6)
"""Which of the worst residuals describe the plant's fit. Failures explain three at most."""
SMALLEST_SPREAD = 0.003
_SMALL_SHARE = 0.01


class HealthState(NamedTuple):
    recent: Floats
    """The last two readings and the last estimate."""
    sums: Floats
    """Fading sums of the count, the level and the log of the roughness of the readings."""
    estimator: Floats
    monitor: Floats


@dataclass(frozen=True)
class Health:
    reading: Floats
    """The reading, or the estimate where there is none."""
    missing: Bools
    estimate: Floats
    spread: Floats
    """The error to expect of the estimate."""
    noise: Floats
    consistency: Floats
    trust: Floats
    """The probability that this one sample is right. Unlike consistency, it dips for an outlier."""
    misfit: Floats
    """The worst residuals by `MISFIT_RANKS`: first in expected errors, then in shares of span."""
    peer: Floats
    has_peer: Bools


def read_estimator(outputs: Any, normal: Any, peer: Any, has_peer: Any) -> tuple[Any, Any, Any]:
    """Return estimates, the logs of their spreads, and hints, in numpy or torch alike."""
    count = len(normal)
    parts = outputs[:, : ESTIMATOR_OUTPUTS * count].reshape(
        len(outputs), ESTIMATOR_OUTPUTS, count, -1
    )
    level, lean_on_peer, log_spread, hints = parts[:, 0], parts[:, 1], parts[:, 2], parts[:, 3:]
    own = normal + 0.25 * level
    return own + has_peer * lean_on_peer * (peer - own), log_spread - 3.5, hints


def peers_of(sensors: Sequence[Sensor]) -> tuple[Ints, Bools]:
    """Three sensors whose median should agree with each: its other channels, else other loops."""
    peers = []
    for index, sensor in enumerate(sensors):
        alike = [
            other
            for other, twin in enumerate(sensors)
            if (twin.channel_of and twin.channel_of == sensor.channel_of)
            or (not sensor.channel_of and twin.family and twin.family == sensor.family)
        ]
        others = [other for other in alike if other != index] or [index]
        peers.append([*others, index] if len(others) == 2 else (others * 3)[:3])
    table = np.array(peers)
    return table, table[:, 0] != table[:, 1]


class HealthStage:
    def __init__(
        self, design: Design, scales: Scales, estimator: Recurrent, monitor: Recurrent
    ) -> None:
        self._scales, self._estimator, self._monitor = scales, estimator, monitor
        self._keep = float(np.exp(-design.beat / BASELINE_SECONDS))
        self._peers, has_peers = peers_of(design.sensors)
        self._has_peers = has_peers[:, None]
        self._kind = np.array(
            [[-1 if sensor.states else sensor.scale == "log"] for sensor in design.sensors],
            dtype=np.float32,
        )
        self._ranks = np.maximum(len(design.sensors) - np.array(MISFIT_RANKS), 0)

    def start(self, runs: int) -> HealthState:
        count = len(self._kind)
        return HealthState(
            recent=np.full((3, count, runs), np.nan, dtype=np.float32),
            sums=np.zeros((3, count, runs), dtype=np.float32),
            estimator=np.zeros((self._estimator.width, runs), dtype=np.float32),
            monitor=np.zeros((self._monitor.width, count, runs), dtype=np.float32),
        )

    def advance(self, shares: Floats, state: HealthState) -> tuple[Health, HealthState]:
        scales = self._scales
        steps, count, runs = shares.shape
        missing = np.isnan(shares)
        present = ~missing
        level = np.where(missing, scales.normal, shares)
        previous = with_previous(shares, state.recent[0])
        change = np.where(missing, 0, shares - previous)

        # The baseline follows a median, so that an outlier does not shift it for minutes.
        despiked = median_of_three(shares, previous, with_previous(previous, state.recent[1]))
        terms = np.empty((steps, 3, count, runs), dtype=np.float32)
        terms[:, 0] = present
        terms[:, 1] = np.where(missing, 0, despiked)
        terms[:, 2] = np.log(1 + np.abs(change) / scales.noise_floor)
        sums = fading_sum(terms, self._keep, state.sums)
        weight = sums[:, 0] + 1e-6
        roughness = sums[:, 2] / weight
        noise = scales.noise_floor * np.exp(roughness)
        departure = signed_log((level - sums[:, 1] / weight) / noise) * present
        background = roughness.mean(axis=1, keepdims=True)

        offset = level - scales.normal
        features = [
            4 * offset,
            0.5 * signed_log(offset / scales.normal_spread),
            0.5 * departure,
            missing,
            background,
        ]
        outputs, estimator = self._estimator(np.concatenate(features, axis=1), state.estimator)
        peer = median_of_three(*(shares[:, self._peers[:, place]] for place in range(3)))
        # One twin is no second opinion: it may be the one that failed.
        has_peer = self._has_peers & ~np.isnan(peer)
        peer = np.where(np.isnan(peer), level, peer)
        estimate, log_spread, hints = read_estimator(outputs, scales.normal, peer, has_peer)
        estimate = estimate.clip(0, 1)
        spread = np.exp(np.minimum(log_spread, 0)) + SMALLEST_SPREAD

        reading = np.where(missing, estimate, shares)
        residual = reading - estimate
        surprise = signed_log(residual / (spread + noise))
        distance = 0.5 * signed_log(residual / _SMALL_SHARE)
        ranked = np.sort(np.abs(np.stack([surprise, distance], axis=1)), axis=2)
        misfit = ranked[:, :, self._ranks].reshape(steps, -1, runs)
        columns = (
            surprise,
            distance,
            0.5 * np.log(spread / _SMALL_SHARE),
            5 * residual,
            0.5 * departure,
            0.5 * signed_log(change / scales.noise_floor),
            signed_log((estimate - with_previous(estimate, state.recent[2])) / _SMALL_SHARE),
            0.5 * signed_log((level - peer) / _SMALL_SHARE),
            change == 0,
            np.abs(level - 0.5) > 0.4999,
            missing,
            0.5 * np.log(noise / _SMALL_SHARE),
            self._kind,
            background,
            misfit[:, 3:4],
            misfit[:, -1:],
        )
        inputs = np.empty((steps, MONITOR_FEATURES, count, runs), dtype=np.float32)
        inputs[:, :HINTS] = hints
        for place, column in enumerate(columns, start=HINTS):
            inputs[:, place] = column
        logits, monitor = self._monitor(
            inputs.reshape(steps, MONITOR_FEATURES, -1), state.monitor.reshape(-1, count * runs)
        )
        sound = sigmoid(-logits).reshape(steps, MONITOR_OUTPUTS, count, runs) * present[:, None]
        health = Health(
            reading,
            missing,
            estimate,
            spread,
            noise,
            sound[:, 0],
            sound[:, 1],
            misfit,
            peer,
            has_peer,
        )
        recent = np.stack([shares[-1], previous[-1], estimate[-1]])
        return health, HealthState(recent, sums[-1], estimator, monitor.reshape(-1, count, runs))
