"""How many instruments have left the envelope of normal running.

The plant answers a leak, if only slightly, but not a failed sensor that steers nothing. The
networks can overlook that, and take either for the other.
Arrays are time × sensors × runs, in shares of span.
"""

from typing import NamedTuple

import numpy as np

from npp_console.diagnosis.health import (
    MOST_FAILED,
    SUSPECT_BELOW,
    Health,
    has_failed,
    repair,
    shares_of_quantity,
)
from npp_console.diagnosis.model import Design, Envelope, Scales
from npp_console.diagnosis.running import HALF, ONE, fading_sum, streaks, within_span
from npp_console.plant.arrays import Bools, Floats, Ints

_LAG_BEATS = np.array([3, 4, 12, 36, 108, 324, 1000])
"""The first only smooths the load. Its lead over each of the others is how it has lately moved."""
_STIR_BEATS = np.array([20, 100, 500])
_SLIGHT_MOVE = 0.05
"""In standard deviations of normal loads. After more, tanks and rods never quite come back."""
_RECENT_BEATS = _OPENING_BEATS = 6
_MARGIN, _NOISE_MARGIN = 0.006, 1.5
_HOLD_BEATS = 24
LONE_MOVE, _WITNESS_BEATS = 0.03, 3
_WITNESS_MARGIN, _WITNESS_NOISE_MARGIN, _BEYOND_DOUBT = 0.002, 2, 0.9
_STALE_SECONDS = 300.0
_ANSWER_SHARE, _ANSWER_BEATS, _LATEST_ANSWER_BEATS = 0.75, 12, 120
"""The share is of the tolerance. A witness that acquits a sensor must move further than most."""
_ASTRAY_AT_OPENING = 1.5
_SETTLING_SECONDS = 1800.0
"""After a disturbance: such an opening, a gap, or the failure of a sensor that steers the plant."""
_XENON_SECONDS = 3600.0
"""After this long at changing load, xenon can take the plant outside with every sensor sound."""
_HAS_MOVED = -1
"""Its place among the terms of the width."""


class Unrest(NamedTuple):
    """Time × runs, but for `far`."""

    restless: Bools
    """The plant cannot be running normally."""
    lone: Bools
    """One quantity has moved far, and no other bears it out."""
    doubtful: Bools
    """And it is suspect, or moved minutes ago, so that an event would have been plain by now."""
    far: Ints
    """Time × sensors × runs: the beats for which each reading has been far from what is normal."""


class LoadState(NamedTuple):
    lagged: Floats
    stirred: Floats
    largest_move: Floats


class UnrestState(NamedTuple):
    load: LoadState
    ageless: Bools
    """The readings that were far away on the first beat, and may have been so for hours."""
    recent: Floats
    """The fading mean of each reading's distance from what is expected."""
    opening: Floats
    """The mean of that distance over the run's first beats."""
    beats: Ints
    undisturbed: Ints
    """Beats on end, as are the rest."""
    restless: Ints
    witnessed: Ints
    answering: Ints
    unanswered: Ints
    far: Ints
    """For each sensor."""


def no_load_yet(runs: int) -> LoadState:
    lagged = np.full((len(_LAG_BEATS), runs), np.nan, dtype=np.float32)
    stirred = np.zeros((len(_STIR_BEATS), runs), dtype=np.float32)
    return LoadState(lagged, stirred, stirred[:1])


def describe_load(
    scales: Scales, readings: Floats, state: LoadState
) -> tuple[Floats, Floats, LoadState]:
    """Return the terms of the envelope's centre and of its width, each time × terms × runs.

    The load is the first factor of normal running.
    """
    now = scales.factor_weights[:1] @ (readings - scales.normal)
    lagged = _fading_mean(now, _LAG_BEATS, np.where(np.isnan(state.lagged), now[0], state.lagged))
    load = lagged[:, :1]
    moves = load - lagged[:, 1:]
    sizes, one = np.abs(moves), np.ones_like(load)
    stirred = _fading_mean(sizes[:, 1:2], _STIR_BEATS, state.stirred)
    centre = np.concatenate([one, load, load**2, load**3, moves, sizes, moves * load], axis=1)
    largest = np.maximum(np.maximum.accumulate(sizes[:, 2:3]), state.largest_move)
    has_moved = within_span(largest / _SLIGHT_MOVE - ONE)
    width = np.concatenate([one, sizes, stirred, has_moved], axis=1)
    return centre, width, LoadState(lagged[-1], stirred[-1], largest[-1])


def _fading_mean(values: Floats, beats: Ints | int, last: Floats) -> Floats:
    keep = np.exp(-1 / np.reshape(beats, (-1, 1)), dtype=np.float32)
    return fading_sum(values * (ONE - keep), keep, last)


def at_rest(sensors: int, runs: int) -> UnrestState:
    distances = np.zeros((2, sensors, runs), dtype=np.float32)
    counts = (np.zeros(shape, dtype=int) for shape in (*[runs] * 6, (sensors, runs)))
    return UnrestState(no_load_yet(runs), distances[0] > 0, *distances, *counts)


class UnrestStage:
    def __init__(self, design: Design, scales: Scales, envelope: Envelope) -> None:
        self._scales, self._envelope = scales, envelope
        self._shares = shares_of_quantity(design.sensors)
        self._steering = np.array(design.steering, dtype=int)
        self._settling_beats = int(_SETTLING_SECONDS / design.beat)
        self._xenon_beats = np.array(int(_XENON_SECONDS / design.beat))
        self._stale_beats = np.array(int(_STALE_SECONDS / design.beat))

    def advance(
        self, health: Health, blind: Bools, vouched: Bools | None, state: UnrestState
    ) -> tuple[Unrest, UnrestState]:
        """`vouched`, sensors × runs, marks those that the user calls sound."""
        envelope = self._envelope
        repaired = repair(health, ONE - health.trust)
        centre_terms, width_terms, load = describe_load(self._scales, repaired, state.load)
        away = (health.despiked - envelope.centre @ centre_terms) * ~health.missing
        recent = _fading_mean(away, _RECENT_BEATS, state.recent)
        beats = state.beats + np.arange(1, len(away) + 1)[:, None]
        is_opening = (beats <= _OPENING_BEATS)[:, None]
        opening = state.opening + np.add.accumulate(away * is_opening) / _OPENING_BEATS
        margin = _MARGIN + _NOISE_MARGIN * health.noise

        # A run may begin in the wake of a load change that it does not show.
        lasting = np.minimum(np.abs(opening), np.abs(away))
        astray = self._count(lasting > envelope.width[:, :1] + margin)
        is_undisturbed = (beats != _OPENING_BEATS) | (astray < _ASTRAY_AT_OPENING)
        failed = has_failed(health)
        is_undisturbed &= ~blind & ~failed[:, self._steering].any(axis=1)
        undisturbed = streaks(is_undisturbed, state.undisturbed)
        is_settled = undisturbed >= np.minimum(beats, self._settling_beats)
        width_terms[:, _HAS_MOVED] = np.maximum(width_terms[:, _HAS_MOVED], undisturbed < beats)

        width = envelope.width @ width_terms
        tolerance = width + margin
        outside = np.abs(recent) > tolerance + np.abs(opening)
        moved, sound = self._count(outside), self._count(outside & (health.consistency > HALF))
        is_unexplained = ((sound >= 1) & (moved > MOST_FAILED)) | ((sound >= 2) & (moved > 2))
        follows_load = (beats > self._xenon_beats) & (width_terms[:, _HAS_MOVED] == ONE)
        is_unexplained &= ~follows_load | (outside & failed).any(axis=1)
        restless = streaks(is_unexplained & is_settled, state.restless)

        # More than the tolerance at the opening is a symptom, and no instrument's error.
        moves = np.abs(recent - opening.clip(-tolerance, tolerance))
        clear_moves = moves - _WITNESS_NOISE_MARGIN * health.noise - _WITNESS_MARGIN
        stirred = clear_moves > HALF * width
        far = streaks(stirred & (moves > LONE_MOVE), state.far)
        ageless = np.where(state.beats, state.ageless, np.abs(away[0]) > tolerance[0] + LONE_MOVE)
        old = far > np.where(ageless, 0, self._stale_beats)
        # A symptom that goes missing fades slowly, as it does from the classifier's memory.
        new = (far > 0) & ~old & ~failed
        is_lone = is_settled & self._is_lone(old | new, stirred, health, vouched)
        witnessed = streaks(~is_lone, state.witnessed)
        lone = witnessed < np.minimum(beats, _WITNESS_BEATS)
        doubtful = lone & ~(new & (health.consistency > SUSPECT_BELOW)).any(axis=1)

        # A reading that the plant has answered is true, for as long as it stays away.
        awaits_answer = (failed & (far > 0) & (far <= _LATEST_ANSWER_BEATS)).any(axis=1)
        answers = self._count_witnesses(clear_moves > _ANSWER_SHARE * width, health) >= 2
        answering = streaks(awaits_answer & answers & is_settled & ~follows_load, state.answering)
        unanswered = streaks(answering < _ANSWER_BEATS, state.unanswered)
        is_answered = far.max(axis=1) > unanswered

        found = Unrest((restless >= _HOLD_BEATS) | is_answered, lone, doubtful, far)
        counts = (beats, undisturbed, restless, witnessed, answering, unanswered, far)
        following = (recent, opening, *counts)
        return found, UnrestState(load, ageless, *(part[-1] for part in following))

    def _is_lone(
        self, symptoms: Bools, stirred: Bools, health: Health, vouched: Bools | None
    ) -> Bools:
        lone: Bools = symptoms.any(axis=1) & (self._count_witnesses(stirred, health) < 2)
        if vouched is not None:
            lone &= ~(symptoms & vouched).any(axis=1)
        return lone

    def _count_witnesses(self, stirred: Bools, health: Health) -> Floats:
        """A slight move will do for a witness, but only from a sensor that is beyond doubt."""
        return self._count(stirred & (health.consistency > _BEYOND_DOUBT))

    def _count(self, chosen: Bools) -> Floats:
        """In quantities, of which a redundant channel is a part."""
        count: Floats = (self._shares @ chosen).round(3)
        return count
