"""Sensors that are sound, whatever the monitor says. Arrays are time × sensors × runs."""

from typing import NamedTuple

import numpy as np

from npp_console.diagnosis.health import MOST_FAILED, Health
from npp_console.diagnosis.model import Design
from npp_console.diagnosis.running import HALF, constant, streaks
from npp_console.plant.arrays import Bools, Ints

_IN_DOUBT_BELOW = constant(0.9)
"""Well above what clears a flag, or a sensor that hovers there would be cleared neither way."""
_AGREEING_SECONDS, _FEWEST_AGREEING_BEATS = 120.0, 6
"""A reading that meets its estimate this long is sound. The monitor would await another swing."""
_AGREES_WITHIN, _NOISE_MARGIN = constant(0.02), constant(2)


class AcquittalState(NamedTuple):
    agreeing: Ints
    """Beats on end for which each sensor in doubt has read what it should."""
    together: Bools
    """For each indication: it last changed along with more others than can fail, as at a trip."""


class AcquittalStage:
    def __init__(self, design: Design) -> None:
        self._sensors, self._indications = len(design.sensors), design.indications
        self._beats = np.array(max(int(_AGREEING_SECONDS / design.beat), _FEWEST_AGREEING_BEATS))

    def start(self, runs: int) -> AcquittalState:
        together = np.zeros((len(self._indications), runs), dtype=bool)
        return AcquittalState(np.zeros((self._sensors, runs), dtype=int), together)

    def advance(self, health: Health, state: AcquittalState) -> tuple[Bools, AcquittalState]:
        present, together = ~health.missing, state.together
        gap = np.abs(health.despiked - health.estimate)
        agrees = present & (gap < _AGREES_WITHIN + _NOISE_MARGIN * health.noise)
        agreeing = streaks(agrees & (health.consistency < _IN_DOUBT_BELOW), state.agreeing)
        acquitted = agreeing >= self._beats
        if columns := self._indications:
            # The median of three follows a change a beat later.
            differs = present & ((health.reading > HALF) != (health.despiked > HALF))
            switched = _switched_together(differs.take(columns, axis=1), together)
            acquitted[:, columns] |= switched & present[:, columns]
            together = switched[-1]
        return acquitted, AcquittalState(agreeing[-1], together)


def _switched_together(changed: Bools, before: Bools) -> Bools:
    is_joint = np.add.reduce(changed, axis=1, keepdims=True) > MOST_FAILED
    together = np.empty_like(changed)
    for step in range(len(changed)):
        before = together[step] = np.where(changed[step], is_joint[step], before)
    return together
