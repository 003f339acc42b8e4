"""From consistency indices to flags. Arrays are time × sensors × runs."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from npp_console.diagnosis.health import Health
from npp_console.diagnosis.model import Design
from npp_console.diagnosis.running import streaks
from npp_console.plant.arrays import Bools, Floats, Ints

RAISE_BELOW = 0.1
RAISE_SECONDS = 20.0
RAISE_BEATS = 3
CLEAR_ABOVE = 0.7
CLEAR_SECONDS = 60.0
MOST_SUSPECTS = 4
"""More sensors than this disagreeing at once means that the plant has changed, not the sensors."""
_UNKNOWN_ALLOWANCE = 1.4
"""Blame fades once the probability of unknown passes 1 − 1 / this."""
_OUTVOTED = 0.05
"""A channel this far from the median of its redundant channels, in span, is wrong in any event."""


class FlagState(NamedTuple):
    flagged: Bools
    streaks: Ints


class FlagStage:
    def __init__(self, design: Design) -> None:
        channels = Counter(sensor.channel_of for sensor in design.sensors)
        self._voted = np.array(
            [
                [bool(sensor.channel_of) and channels[sensor.channel_of] > 2]
                for sensor in design.sensors
            ]
        )
        holds = np.array([RAISE_SECONDS, CLEAR_SECONDS]) / design.beat
        self._holds = np.maximum(holds, RAISE_BEATS)[:, None, None]

    def start(self, runs: int) -> FlagState:
        shape = (len(self._voted), runs)
        return FlagState(np.zeros(shape, dtype=bool), np.zeros((2, *shape), dtype=int))

    def advance(
        self, health: Health, unknown: Floats, blind: Bools, state: FlagState
    ) -> tuple[Floats, Bools, FlagState]:
        """Return consistency and flags. `unknown`, a probability, and `blind` are time × runs.

        Estimates hold only for what the model was taught, so a sensor is blamed only as far as
        the plant is understood.
        """
        suspects = ((health.consistency < 0.5) & ~health.missing).sum(axis=1)
        understood = np.minimum(_UNKNOWN_ALLOWANCE * (1 - unknown), 1) * (suspects <= MOST_SUSPECTS)
        outvoted = self._voted & (np.abs(health.reading - health.peer) > _OUTVOTED)
        blame = np.maximum(understood[:, None], outvoted | health.missing, dtype=np.float32)
        consistency = 1 - (1 - health.consistency) * blame
        evidence = np.stack([consistency < RAISE_BELOW, consistency > CLEAR_ABOVE], axis=1)
        lengths = streaks(evidence & ~blind[:, None, None], state.streaks)
        held = lengths >= self._holds
        flags, flagged = np.empty_like(outvoted), state.flagged
        for step in range(len(flags)):
            flagged = flags[step] = held[step, 0] | (flagged & ~held[step, 1])
        return consistency, flags, FlagState(flagged, lengths[-1])
