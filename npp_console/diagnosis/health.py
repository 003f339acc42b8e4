"""The consistency index: estimate what every sensor should read, then judge each one's residual.

Arrays are time × sensors × runs, in shares of span.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from npp_console.diagnosis.model import Design, Scales
from npp_console.diagnosis.network import Recurrent, sigmoid
from npp_console.diagnosis.running import (
    HALF,
    ONE,
    ZERO,
    constant,
    fading_sum,
    median_of_three,
    side_by_side,
    signed_log,
    within_span,
)
from npp_console.plant.arrays import Bools, Floats, Ints
from npp_console.plant.definition import Sensor

BASELINE_SECONDS = 900.0
ESTIMATOR_FEATURES = 4
"""For each sensor, as are `ESTIMATOR_OUTPUTS`."""
HINTS = 3
"""What the estimator learns to tell the monitor about each sensor, such as that it cycles."""
ESTIMATOR_OUTPUTS = 3 + HINTS
MONITOR_FEATURES = HINTS + 17
MONITOR_OUTPUTS = 2
FAILED_BELOW = constant(0.06)
"""The consistency at which a sensor has plainly failed, and is about to be flagged."""
SUSPECT_BELOW = 0.8
"""No event is confirmed on the word of one sensor with less."""
MOST_FAILED = 3
"""At once."""
MOST_SUSPECTS = 4
"""More sensors than this disagreeing at once means that the plant has changed, not the sensors."""
MISFIT_RANKS = (1, 2, 3, 4, 6)
"""Which of the worst residuals describe the plant's fit. Failures explain three at most."""
_FOURTH_SURPRISE, _LAST_DISTANCE = slice(3, 4), slice(-1, None)
SMALLEST_SPREAD = 0.003
_SMALLEST_SPREAD, _SMALL_SHARE = constant(SMALLEST_SPREAD), constant(0.01)
_TINY, _AT_LIMIT = constant(1e-6), constant(0.4999)
_OFFSET_GAIN, _RESIDUAL_GAIN = constant(4), constant(5)


class HealthState(NamedTuple):
    recent: Floats
    """The last two readings."""
    estimate: Floats
    sums: Floats
    """Fading sums of the count, the level and the log of the roughness of the readings."""
    estimator: Floats
    monitor: Floats


class Health(NamedTuple):
    reading: Floats
    """The reading, or the estimate where there is none."""
    despiked: Floats
    """The median of the last three readings."""
    missing: Bools
    estimate: Floats
    spread: Floats
    """The error to expect of the estimate."""
    noise: Floats
    background: Floats
    """How rough all the readings are: the mean log of their noise."""
    consistency: Floats
    trust: Floats
    """The probability that this one sample is right. Unlike consistency, it dips for an outlier."""
    surprise: Floats
    """The residual in expected errors, compressed."""
    misfit: Floats
    """The worst residuals by `MISFIT_RANKS`: first in expected errors, then in shares of span."""
    peer: Floats
    has_peer: Floats


def count_suspects(health: Health) -> Ints:
    """Time × runs: the sensors that give a reading, and have more likely failed than not."""
    count: Ints = np.add.reduce((health.consistency < HALF) & ~health.missing, axis=1)
    return count


def has_failed(health: Health) -> Bools:
    """Plainly so, and while giving a reading."""
    failed: Bools = (health.consistency < FAILED_BELOW) & ~health.missing
    return failed


def taken_as_sound(health: Health, vouched: Bools) -> Health:
    """`vouched`, sensors × runs, marks those that the user calls sound."""
    is_sound = vouched & ~health.missing
    return health._replace(
        consistency=np.where(is_sound, ONE, health.consistency),
        trust=np.where(is_sound, ONE, health.trust),
    )


def upheld(flagged: Bools, overrules: Ints | None) -> Bools:
    """The flags, less those of sensors that the user calls sound."""
    return flagged if overrules is None else flagged & (overrules >= 0)


def repair(health: Health, doubt: Floats) -> Floats:
    """Each reading, moved towards its estimate as far as it is doubted."""
    return health.reading + doubt * (health.estimate - health.reading)


def read_estimator(outputs: Any, normal: Any, peer: Any, has_peer: Any) -> tuple[Any, Any, Any]:
    """Return estimates, the logs of their spreads, and hints, in numpy or torch alike."""
    count = peer.shape[1]
    parts = outputs[:, : ESTIMATOR_OUTPUTS * count].reshape(
        len(outputs), ESTIMATOR_OUTPUTS, count, -1
    )
    level, lean_on_peer, log_spread, hints = parts[:, 0], parts[:, 1], parts[:, 2], parts[:, 3:]
    own = normal + 0.25 * level
    return own + has_peer * lean_on_peer * (peer - own), log_spread - 3.5, hints


def quantities_of(sensors: Sequence[Sensor]) -> tuple[Ints, Ints]:
    """The number of the quantity that each sensor measures, and each quantity's channels."""
    names = [sensor.channel_of or sensor.tag for sensor in sensors]
    _, quantities, channels = np.unique(names, return_inverse=True, return_counts=True)
    return quantities, channels


def families_of(sensors: Sequence[Sensor]) -> Ints:
    """A number for each sensor, which it shares with its other channels and with like loops."""
    names = [sensor.family or sensor.channel_of or sensor.tag for sensor in sensors]
    return np.unique(names, return_inverse=True)[1]


def shares_of_quantity(sensors: Sequence[Sensor]) -> Floats:
    """A sensor's share is a third if it is one of three channels."""
    quantities, channels = quantities_of(sensors)
    return 1 / channels[quantities]


def count_quantities(shares: Floats, chosen: Bools) -> Floats:
    """Of the chosen sensors, given `shares_of_quantity`. Three thirds must come to one."""
    count: Floats = (shares @ chosen).round(3)
    return count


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
        self._estimator, self._monitor = estimator, monitor
        # With a time axis, one sample of one run needs no broadcasting.
        self._normal, self._noise_floor = scales.normal[None], scales.noise_floor[None]
        self._normal_spread = scales.normal_spread[None]
        self._keep = constant(np.exp(-design.beat / BASELINE_SECONDS))
        peers, has_peers = peers_of(design.sensors)
        self._peers, self._has_peers = peers.T.copy(), has_peers[None, :, None]
        self._kind = np.array(
            [[-1 if sensor.states else sensor.scale == "log"] for sensor in design.sensors],
            dtype=np.float32,
        )
        self._rarity, levels = scales.rarity, scales.rarity.shape[1]
        self._top_level = constant(levels - 1)
        # Where each sensor's row starts in the flattened table, and a half to round to a level.
        self._rows = np.float32(levels * np.arange(len(design.sensors))[None, :, None] + 0.5)
        self._ranks = np.maximum(len(design.sensors) - np.array(MISFIT_RANKS), 0)

    def start(self, runs: int) -> HealthState:
        count = len(self._kind)
        return HealthState(
            recent=np.full((2, count, runs), np.nan, dtype=np.float32),
            estimate=self._normal.repeat(runs, axis=2),
            sums=np.zeros((3, count, runs), dtype=np.float32),
            estimator=np.zeros((self._estimator.width, runs), dtype=np.float32),
            monitor=np.zeros((self._monitor.width, count, runs), dtype=np.float32),
        )

    def advance(self, shares: Floats, state: HealthState) -> tuple[Health, HealthState]:
        normal, floor = self._normal, self._noise_floor
        steps, count, runs = shares.shape
        missing = np.isnan(shares)
        present = (~missing).astype(np.float32)
        level = np.where(missing, normal, shares)
        window = np.concatenate([state.recent, shares])
        previous = window[1:-1]
        jump = signed_log((shares - previous) / floor)
        jump[np.isnan(jump)] = ZERO

        # The baseline follows a median, so that an outlier does not shift it for minutes.
        despiked = median_of_three(level, previous, window[:-2]) * present
        sums = fading_sum(side_by_side(present, despiked, np.abs(jump)), self._keep, state.sums)
        weight = sums[:, 0] + _TINY
        roughness = sums[:, 2] / weight
        noise = floor * np.exp(roughness)
        baseline = sums[:, 1] / weight
        departure = HALF * signed_log((level - baseline) / noise) * present
        background = np.add.reduce(roughness, axis=1, keepdims=True) / count

        offset = level - normal
        unusual = HALF * signed_log(offset / self._normal_spread)
        features = [_OFFSET_GAIN * offset, unusual, departure, ONE - present, background]
        outputs, estimator = self._estimator(np.concatenate(features, axis=1), state.estimator)
        others = shares.take(self._peers, axis=1)
        peer = median_of_three(others[:, 0], others[:, 1], others[:, 2])
        alone = np.isnan(peer)
        np.copyto(peer, level, where=alone)
        # One twin is no second opinion: it may be the one that failed.
        has_peer = (self._has_peers & ~alone).astype(np.float32)
        estimate, log_spread, hints = read_estimator(outputs, normal, peer, has_peer)
        estimate = within_span(estimate)
        spread = np.exp(np.minimum(log_spread, ZERO)) + _SMALLEST_SPREAD

        reading = np.where(missing, estimate, shares)
        residual = reading - estimate
        estimates = np.concatenate([state.estimate, estimate])
        inputs = np.empty((steps, MONITOR_FEATURES, count, runs), dtype=np.float32)
        surprise = signed_log(residual / (spread + noise))
        distance = HALF * signed_log(residual / _SMALL_SHARE)
        ranked = np.abs(side_by_side(surprise, distance))
        ranked.sort(axis=2)
        misfit = ranked.take(self._ranks, axis=2).reshape(steps, -1, runs)
        columns = (
            surprise,
            distance,
            HALF * np.log(spread / _SMALL_SHARE),
            _RESIDUAL_GAIN * residual,
            departure,
            HALF * jump,
            signed_log((estimate - estimates[:-1]) / _SMALL_SHARE),
            HALF * signed_log((level - peer) / _SMALL_SHARE),
            jump == ZERO,
            np.abs(level - HALF) > _AT_LIMIT,
            missing,
            HALF * np.log(noise / _SMALL_SHARE),
            self._kind,
            self._rarity.take((level * self._top_level + self._rows).astype(int)),
            background,
            misfit[:, _FOURTH_SURPRISE],
            misfit[:, _LAST_DISTANCE],
        )
        inputs[:, :HINTS] = hints
        for place, column in enumerate(columns, start=HINTS):
            inputs[:, place] = column
        logits, monitor = self._monitor(
            inputs.reshape(steps, MONITOR_FEATURES, -1), state.monitor.reshape(-1, count * runs)
        )
        sound = sigmoid(-logits).reshape(steps, MONITOR_OUTPUTS, count, runs)
        health = Health(
            reading=reading,
            despiked=despiked,
            missing=missing,
            estimate=estimate,
            spread=spread,
            noise=noise,
            background=background,
            consistency=sound[:, 0] * present,
            trust=sound[:, 1] * present,
            surprise=surprise,
            misfit=misfit,
            peer=peer,
            has_peer=has_peer,
        )
        following = (window[-2:], estimate[-1:], sums[-1], estimator)
        return health, HealthState(*following, monitor.reshape(-1, count, runs))
