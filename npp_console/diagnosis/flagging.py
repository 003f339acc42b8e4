"""From consistency indices to flags. Arrays are time × sensors × runs."""

from typing import NamedTuple

import numpy as np

from npp_console.diagnosis.health import Health
from npp_console.diagnosis.running import streaks
from npp_console.plant.arrays import Bools, Floats, Ints

RAISE_BELOW = 0.03
RAISE_SECONDS = 20.0
RAISE_BEATS = 3
CLEAR_ABOVE = 0.7
CLEAR_SECONDS = 60.0
MOST_SUSPECTS = 4
"""More sensors than this disagreeing at once means that the plant has changed, not the sensors."""
MOST_UNKNOWN = 0.5
"""Above this probability of an untaught event, estimates are no ground to blame a sensor."""


class FlagState(NamedTuple):
    flagged: Bools
    streaks: Ints


class FlagStage:
    def __init__(self, beat: float, sensors: int) -> None:
        self._sensors = sensors
        holds = [max(RAISE_BEATS, RAISE_SECONDS / beat), max(RAISE_BEATS, CLEAR_SECONDS / beat)]
        self._holds = np.array(holds)[:, None, None]

    def start(self, runs: int) -> FlagState:
        shape = (self._sensors, runs)
        return FlagState(np.zeros(shape, dtype=bool), np.zeros((2, *shape), dtype=int))

    def advance(
        self, health: Health, unknown: Floats, blind: Bools, state: FlagState
    ) -> tuple[Bools, FlagState]:
        """`unknown` is the probability of an untaught event; it and `blind` are time × runs."""
        suspects = ((health.consistency < 0.5) & ~health.missing).sum(axis=1)
        understood = ((suspects <= MOST_SUSPECTS) & (unknown < MOST_UNKNOWN))[:, None]
        seeing = ~blind[:, None]
        failing = (health.consistency < RAISE_BELOW) & (understood | health.missing) & seeing
        recovering = (health.consistency > CLEAR_ABOVE) & seeing
        lengths = streaks(np.stack([failing, recovering], axis=1), state.streaks)
        held = lengths >= self._holds
        flags, flagged = np.empty_like(failing), state.flagged
        for step in range(len(flags)):
            flagged = flags[step] = held[step, 0] | (flagged & ~held[step, 1])
        return flags, FlagState(flagged, lengths[-1])
