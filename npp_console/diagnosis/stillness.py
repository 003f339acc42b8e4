"""Readings that stand still in normal running, as a sump's level does, or that follow the load.

If one has strayed and is not flagged, either it is true or it has yet to be found out. The networks
can settle between the two, and the plant must not then be called normal. A controller that a
flagged sensor misleads explains the readings that it moves.
Arrays are time × sensors × runs, in shares of span.
"""

from typing import NamedTuple

import numpy as np

from npp_console.diagnosis.controllers import Steering
from npp_console.diagnosis.health import Health, upheld
from npp_console.diagnosis.model import Model
from npp_console.diagnosis.running import streaks
from npp_console.diagnosis.verdict import Verdicts
from npp_console.plant.arrays import Bools, Floats, Ints

_NORMAL = 0
_WIDEST_RANGE, _MOVED = 0.02, 0.05
_SECONDS_TO_FIND_OUT = 180.0
_LULL_SECONDS, _FEWEST_LULL_BEATS = 30.0, 3
"""A shorter return, or a blank, does not end the matter."""


class StillnessState(NamedTuple):
    """Beats on end, for each run."""

    lull: Ints
    unexplained: Ints


class StillnessStage:
    """It follows the verdict and the flags, so it holds up neither an event nor a flag."""

    def __init__(self, model: Model) -> None:
        ranges, beat = model.ranges, model.design.beat
        self._unknown = len(model.classes) - 1
        self._is_still = (model.normal_widths < _WIDEST_RANGE)[:, None]
        self._ranges = ranges if self._is_still.any() or model.reach else None
        self._lull_beats = max(round(_LULL_SECONDS / beat), _FEWEST_LULL_BEATS)
        self._patience = max(round(_SECONDS_TO_FIND_OUT / beat), 2 * self._lull_beats)

    def start(self, runs: int) -> StillnessState:
        return StillnessState(*np.zeros((2, runs), dtype=int))

    def advance(
        self,
        health: Health,
        astray: Bools | None,
        steering: Steering,
        flagged: Bools,
        overrules: Ints | None,
        classes: Floats,
        verdicts: Verdicts,
        state: StillnessState,
    ) -> tuple[Verdicts, StillnessState]:
        """Turn `normal` into `unknown` while such a reading has long gone unexplained."""
        if self._ranges is None:
            return verdicts, state
        moved = self._ranges.excess(_NORMAL, health.despiked, health.noise) > _MOVED
        blamed = upheld(flagged, overrules)
        steered = steering.moved_by(blamed, slice(None))
        moved &= self._is_still
        if astray is not None:
            moved |= astray
        moved &= ~(blamed | health.missing | steered)
        lull = streaks(~moved.any(axis=1), state.lull)
        unexplained = streaks(lull < self._lull_beats, state.unexplained)
        is_in_doubt = (unexplained > self._patience).T & (verdicts.diagnosis == _NORMAL)
        doubted = verdicts._replace(
            diagnosis=np.where(is_in_doubt, self._unknown, verdicts.diagnosis),
            confidence=np.where(is_in_doubt, classes[:, -1].T, verdicts.confidence),
        )
        return doubted, StillnessState(lull[-1], unexplained[-1])
