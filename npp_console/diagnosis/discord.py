"""Whether the readings contradict the model's picture of the plant.

An untaught event can pass for a taught one in all but a few instruments, which the classifier may
overlook. Arrays are time × sensors × runs.
"""

import numpy as np

from npp_console.diagnosis.flagging import MOST_SUSPECTS, RAISE_BELOW
from npp_console.diagnosis.health import MISFIT_RANKS, Health, quantities_of
from npp_console.diagnosis.model import Design
from npp_console.diagnosis.running import constant
from npp_console.plant.arrays import Bools, Ints

_SURPRISING = constant(np.log1p(4))
"""Four expected errors, compressed as surprise is."""
_SECOND_WORST = MISFIT_RANKS.index(2)
_FAR = constant(0.05)
_FEWEST_QUANTITIES, _SHARE_OF_QUANTITIES = 2, 0.02


class Discord:
    def __init__(self, design: Design) -> None:
        quantities, channels = quantities_of(design.sensors)
        self._share_of_quantity = 1 / channels[quantities]
        self._fewest = max(_FEWEST_QUANTITIES, round(_SHARE_OF_QUANTITIES * len(channels)))

    def __call__(self, health: Health, overrules: Ints | None) -> Bools:
        """Time × runs. A sensor that is about to be flagged explains its own reading."""
        possible: Bools = health.misfit[:, _SECOND_WORST] > _SURPRISING
        if not np.count_nonzero(possible):
            return possible
        surprising = np.abs(health.surprise) > _SURPRISING
        far = np.abs([health.reading, health.despiked] - health.estimate).min(axis=0) > _FAR
        failed = (health.consistency < RAISE_BELOW) & ~health.missing
        failed &= failed.sum(axis=1, keepdims=True) <= MOST_SUSPECTS
        if overrules is not None:
            failed &= overrules.T >= 0
        contradicting = self._share_of_quantity @ (surprising & far & ~failed)
        discordant: Bools = contradicting.round(3) >= self._fewest
        return discordant
