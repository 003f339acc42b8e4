"""What the readings and their estimates show, which the verdict weighs beside the classifier.

Arrays are time × sensors × runs. A calm plant asks for none of this, so it is found on first use.
"""

from functools import cached_property

import numpy as np

from npp_console.diagnosis.health import (
    MISFIT_RANKS,
    MOST_FAILED,
    MOST_SUSPECTS,
    Health,
    count_suspects,
    has_failed,
)
from npp_console.diagnosis.model import Model
from npp_console.diagnosis.running import HALF, constant
from npp_console.plant.arrays import Bools, Floats

_SURPRISING = constant(np.log1p(4))
"""Four expected errors, compressed as surprise is."""
_SECOND_WORST = MISFIT_RANKS.index(2)
_FAR = constant(0.05)
_FEWEST_QUANTITIES, _SHARE_OF_QUANTITIES = 2, 0.02
_MOVED, _NOISE_MARGIN = 0.03, 3
_OUT_OF_RANGE = 0.1
_SELDOM = 0.05

type Beat = tuple[int, int]
"""A step and a run."""


class Signs:
    def __init__(
        self,
        model: Model,
        shares_of_quantity: Floats,
        health: Health,
        lone: Bools | None,
        vouched: Bools | None,
    ) -> None:
        self._model, self._shares = model, shares_of_quantity
        self._health, self._lone, self._vouched = health, lone, vouched

    @cached_property
    def discord(self) -> Bools:
        """Time × runs: whether readings that no failure explains contradict their estimates.

        An untaught event can pass for a taught one in all but a few instruments, which the
        classifier may overlook.
        """
        health = self._health
        possible: Bools = health.misfit[:, _SECOND_WORST] > _SURPRISING
        if not np.count_nonzero(possible):
            return possible
        surprising = np.abs(health.surprise) > _SURPRISING
        far = np.abs([health.reading, health.despiked] - health.estimate).min(axis=0) > _FAR
        contradicting = self._shares @ (surprising & far & ~self._failed)
        fewest = max(_FEWEST_QUANTITIES, round(_SHARE_OF_QUANTITIES * self._shares.sum()))
        discordant: Bools = contradicting.round(3) >= fewest
        return discordant

    @cached_property
    def few_failed(self) -> Bools:
        """Time × runs: whether a sensor has plainly failed, and few others are in doubt."""
        few: Bools = self._failed.any(axis=1) & (count_suspects(self._health) <= MOST_FAILED)
        return few

    def rule_out(self, event: int, beat: Beat) -> bool:
        """Whether a sound sensor reads what it never did in that event."""
        if (ranges := self._model.ranges) is None:
            return False
        health, at = self._health, (beat[0], slice(None), beat[1])
        level, margin = health.despiked[at], _OUT_OF_RANGE + _NOISE_MARGIN * health.noise[at]
        beyond = np.maximum(ranges.lowest[event] - level, level - ranges.highest[event])
        return bool(((beyond > margin) & (health.consistency[at] > HALF)).any())

    def lack_witness(self, event: int, beat: Beat) -> bool:
        """Whether one failed sensor would explain it all, and the event should show in more."""
        envelope = self._model.envelope
        if envelope is None or self._lone is None:
            return False
        return bool(self._lone[beat] and envelope.lone_shares[event] < _SELDOM)

    def baseline(self, beat: Beat) -> tuple[float, ...]:
        """Where each reading has lately been."""
        step, run = beat
        return tuple(self._health.baseline[step, :, run].tolist())

    def has_left(self, baseline: tuple[float, ...], beat: Beat) -> bool:
        """Whether more sound sensors are away from `baseline` than failures could explain."""
        health, at = self._health, (beat[0], slice(None), beat[1])
        if self._failed[at][[*self._model.design.steering]].any():
            return False
        away = np.abs(health.despiked[at] - baseline) > _MOVED + _NOISE_MARGIN * health.noise[at]
        return bool(self._shares @ (away & (health.consistency[at] > HALF)) > MOST_FAILED + 0.5)

    @cached_property
    def _failed(self) -> Bools:
        failed = has_failed(self._health)
        failed &= failed.sum(axis=1, keepdims=True) <= MOST_SUSPECTS
        if self._vouched is not None:
            failed &= ~self._vouched
        return failed
