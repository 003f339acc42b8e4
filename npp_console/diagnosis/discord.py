"""Whether the readings contradict the model's picture of the plant.

An untaught event can pass for a taught one in all but a few instruments, which the classifier may
overlook. Arrays are time × sensors × runs.
"""

import numpy as np

from npp_console.diagnosis.flagging import MOST_SUSPECTS, RAISE_BELOW
from npp_console.diagnosis.health import Health, quantities_of
from npp_console.diagnosis.model import Design
from npp_console.diagnosis.running import constant, signed_log
from npp_console.plant.arrays import Bools, Ints

_SURPRISING = signed_log(np.array([4], dtype=np.float32))
"""Four expected errors."""
_FAR = constant(0.05)
_FEWEST_QUANTITIES, _SHARE_OF_QUANTITIES = 2, 0.02


class Discord:
    def __init__(self, design: Design) -> None:
        quantities, channels = quantities_of(design.sensors)
        self._share_of_quantity = 1 / channels[quantities]
        self._fewest = max(_FEWEST_QUANTITIES, round(_SHARE_OF_QUANTITIES * len(channels)))

    def __call__(self, health: Health, overrules: Ints | None) -> Bools:
        """Time × runs. A sensor that is about to be flagged explains its own reading."""
        surprising = np.abs(health.surprise) > _SURPRISING
        if np.count_nonzero(surprising) < self._fewest:
            return np.zeros_like(surprising[:, 0])
        far = np.abs([health.reading, health.despiked] - health.estimate).min(axis=0) > _FAR
        failed = (health.consistency < RAISE_BELOW) & ~health.missing
        failed &= failed.sum(axis=1, keepdims=True) <= MOST_SUSPECTS
        if overrules is not None:
            failed &= overrules.T >= 0
        contradicting = self._share_of_quantity @ (surprising & far & ~failed)
        discordant: Bools = contradicting.round(3) >= self._fewest
        return discordant
