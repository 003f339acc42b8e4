"""Readings that are far from normal running, and whether any others bear them out.

The plant answers a leak, if only slightly, but not a failed sensor that steers nothing. The
networks can overlook that, and take either for the other.
Arrays are time × sensors × runs, in shares of span.
"""

from typing import NamedTuple

import numpy as np

from npp_console.diagnosis.health import (
    SUSPECT_BELOW,
    Health,
    count_quantities,
    has_failed,
    shares_of_quantity,
)
from npp_console.diagnosis.model import NOISE_MARGIN, Design
from npp_console.diagnosis.running import HALF, streaks
from npp_console.plant.arrays import Bools, Floats, Ints

LONE_MOVE, _WITNESS_BEATS = 0.03, 3
_WITNESS_MARGIN, _WITNESS_NOISE_MARGIN, _BEYOND_DOUBT = 0.002, 2, 0.9
_STALE_SECONDS = 300.0
_ANSWER_SHARE, _ANSWER_BEATS, _LATEST_ANSWER_BEATS = 0.75, 12, 120
"""The share is of the envelope's width: to acquit a sensor, witnesses must move further."""


class Distances(NamedTuple):
    """From the centre of the envelope of normal running."""

    now: Floats
    lately: Floats
    """Less the error that the instrument showed as the run opened."""
    width: Floats
    is_telling: Bools
    """Time × runs: whether a slight move can be put down to nothing else."""


class Symptoms(NamedTuple):
    """Time × runs, but for `far`."""

    lone: Bools
    """One quantity has moved far, and no other bears it out."""
    doubtful: Bools
    """And it is suspect, or moved minutes ago, so that an event would have been plain by now."""
    answered: Bools
    """A reading that looked failed was borne out, and is still away."""
    far: Ints
    """The beats for which each reading has been far from what is normal."""


class SymptomState(NamedTuple):
    """Beats on end, for each sensor or for each run."""

    was_near: Bools
    """Otherwise a reading may have been far since hours before the run."""
    far: Ints
    unanswered: Ints
    witnessed: Ints
    answering: Ints


class SymptomStage:
    def __init__(self, design: Design) -> None:
        self._shares = shares_of_quantity(design.sensors)
        self._stale_beats = np.array(int(_STALE_SECONDS / design.beat))

    def advance(
        self, health: Health, distances: Distances, vouched: Bools | None, state: SymptomState
    ) -> tuple[Symptoms, SymptomState]:
        """`vouched`, sensors × runs, marks those that the user calls sound."""
        width, moves, failed = distances.width, np.abs(distances.lately), has_failed(health)
        clear_moves = moves - _WITNESS_NOISE_MARGIN * health.noise - _WITNESS_MARGIN
        stirred = clear_moves > HALF * width
        far = streaks(stirred & (moves > LONE_MOVE), state.far)

        near = width + LONE_MOVE
        is_near = (np.abs(distances.now) < near) & ~health.missing
        was_near = np.logical_or.accumulate(is_near) | state.was_near
        old = far > self._stale_beats * was_near
        # A symptom that goes missing fades slowly, as it does from the classifier's memory.
        new = (far > 0) & ~old & ~failed
        # The fading mean lags a step by longer than an event takes to confirm.
        leapt = (np.abs(distances.now) > near + NOISE_MARGIN * health.noise) & ~failed
        unvouched = old | new | leapt
        if vouched is not None:
            unvouched &= ~vouched
        is_lone = unvouched.any(axis=1) & ~self._bear_out(stirred, health)
        witnessed = streaks(~is_lone, state.witnessed)
        lone = witnessed < _WITNESS_BEATS
        doubtful = lone & ~(new & (health.consistency > SUSPECT_BELOW)).any(axis=1)

        awaiting = failed & (far > 0) & (far <= _LATEST_ANSWER_BEATS)
        answers = distances.is_telling & self._bear_out(clear_moves > _ANSWER_SHARE * width, health)
        answering = streaks(awaiting.any(axis=1) & answers, state.answering)
        unanswered = streaks(~awaiting | (answering < _ANSWER_BEATS)[:, None], state.unanswered)

        found = Symptoms(lone, doubtful, (far > unanswered).any(axis=1), far)
        following = (was_near, far, unanswered, witnessed, answering)
        return found, SymptomState(*(part[-1] for part in following))

    def _bear_out(self, stirred: Bools, health: Health) -> Bools:
        """A slight move will do for a witness, but only from a sensor that is beyond doubt."""
        return count_quantities(self._shares, stirred & (health.consistency > _BEYOND_DOUBT)) >= 2


def no_symptoms(sensors: int, runs: int) -> SymptomState:
    return SymptomState(
        was_near=np.zeros((sensors, runs), dtype=bool),
        far=np.zeros((sensors, runs), dtype=int),
        unanswered=np.zeros((sensors, runs), dtype=int),
        witnessed=np.full(runs, _WITNESS_BEATS),
        answering=np.zeros(runs, dtype=int),
    )
