"""How many instruments have left the envelope of normal running.

Arrays are time × sensors × runs, in shares of span.
"""

from typing import NamedTuple

import numpy as np

from npp_console.diagnosis.health import (
    MOST_FAILED,
    SUSPECT_BELOW,
    Health,
    count_quantities,
    has_failed,
    repair,
    shares_of_quantity,
)
from npp_console.diagnosis.model import Envelope, Model, Scales
from npp_console.diagnosis.running import HALF, ONE, fading_sum, streaks, within_span
from npp_console.diagnosis.symptoms import (
    Distances,
    Symptoms,
    SymptomStage,
    SymptomState,
    no_symptoms,
)
from npp_console.plant.arrays import Bools, Floats, Ints

_LAG_BEATS = np.array([3, 4, 12, 36, 108, 324, 1000])
"""The first only smooths the load. Its lead over each of the others is how it has lately moved."""
_STIR_BEATS = np.array([20, 100, 500])
_SLIGHT_MOVE = 0.05
"""In standard deviations of normal loads. After more, tanks and rods never quite come back."""
_RECENT_BEATS = _OPENING_BEATS = 6
_MARGIN, _NOISE_MARGIN = 0.006, 1.5
_HOLD_BEATS = 24
_OUTSIDE_AT_OPENING = 1.5
_PLAINLY_ASTRAY = 0.05
"""Short of this, a suspect may be a slow drift that is about to be flagged."""
_SETTLING_SECONDS = 1800.0
"""After a disturbance: such an opening, a gap, or the failure of a sensor that steers the plant."""
_FOLLOWING_SECONDS = 1800.0
"""This late in a run whose load has moved, the rods can be at the top, and the coolant too cold."""
_HAS_MOVED = -1
"""Its place among the terms of the width."""


class LoadState(NamedTuple):
    lagged: Floats
    stirred: Floats
    largest_move: Floats


class Unrest(NamedTuple):
    restless: Bools
    """Time × runs: the plant cannot be running normally."""
    astray: Bools
    """Each reading that has gone further than in any healthy plant."""
    symptoms: Symptoms


class UnrestState(NamedTuple):
    load: LoadState
    symptoms: SymptomState
    recent: Floats
    """The fading mean of each reading's distance from what is expected."""
    opening: Floats
    """The mean of that distance over the run's first beats."""
    beats: Ints
    undisturbed: Ints
    """Beats on end, as is the next."""
    restless: Ints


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


def tolerance(width: Floats) -> Floats:
    """The envelope's width, with room for an instrument's error."""
    return width + _MARGIN


def _fading_mean(values: Floats, beats: Ints | int, last: Floats) -> Floats:
    keep = np.exp(-1 / np.reshape(beats, (-1, 1)), dtype=np.float32)
    return fading_sum(values * (ONE - keep), keep, last)


def at_rest(sensors: int, runs: int) -> UnrestState:
    distances = np.zeros((2, sensors, runs), dtype=np.float32)
    counts = np.zeros((3, runs), dtype=int)
    return UnrestState(no_load_yet(runs), no_symptoms(sensors, runs), *distances, *counts)


class UnrestStage:
    def __init__(self, model: Model, envelope: Envelope) -> None:
        design = model.design
        self._scales, self._envelope, self._reach = model.scales, envelope, model.reach
        self._shares = shares_of_quantity(design.sensors)
        self._steering = design.steering
        self._settling_beats = int(_SETTLING_SECONDS / design.beat)
        self._following_beats = np.array(int(_FOLLOWING_SECONDS / design.beat))
        self._symptoms = SymptomStage(design)

    def advance(
        self, health: Health, blind: Bools, vouched: Bools | None, state: UnrestState
    ) -> tuple[Unrest, UnrestState]:
        envelope = self._envelope
        repaired = repair(health, ONE - health.trust)
        centre_terms, width_terms, load = describe_load(self._scales, repaired, state.load)
        away = (health.despiked - envelope.centre @ centre_terms) * ~health.missing
        recent = _fading_mean(away, _RECENT_BEATS, state.recent)
        beats = state.beats + np.arange(1, len(away) + 1)[:, None]
        is_opening = (beats <= _OPENING_BEATS)[:, None]
        opening = state.opening + np.add.accumulate(away * is_opening) / _OPENING_BEATS
        noise, off_now = _NOISE_MARGIN * health.noise, np.abs(away)

        # A run may begin in the wake of a load change that it does not show.
        opens_outside = np.abs(opening) > (at_first := tolerance(envelope.width[:, :1]) + noise)
        unsettled = count_quantities(self._shares, opens_outside & (off_now > at_first))
        is_undisturbed = (beats != _OPENING_BEATS) | (unsettled < _OUTSIDE_AT_OPENING)
        failed = has_failed(health)
        is_undisturbed &= ~blind & ~failed[:, self._steering].any(axis=1)
        undisturbed = streaks(is_undisturbed, state.undisturbed)
        is_settled = undisturbed >= np.minimum(beats, self._settling_beats)
        follows_load = (beats > self._following_beats) & (width_terms[:, _HAS_MOVED] == ONE)
        width_terms[:, _HAS_MOVED] = np.maximum(width_terms[:, _HAS_MOVED], undisturbed < beats)

        width = envelope.width @ width_terms
        distance, tolerated = np.abs(recent) - np.abs(opening) - noise, tolerance(width)
        outside = distance > tolerated
        moved = count_quantities(self._shares, outside)
        sound = count_quantities(self._shares, outside & (health.consistency > HALF))
        is_unexplained = ((sound >= 1) & (moved > MOST_FAILED)) | ((sound >= 2) & (moved > 2))
        is_unexplained &= ~follows_load | (outside & failed).any(axis=1)
        restless = streaks(is_unexplained & is_settled, state.restless)

        # A suspect is either true or yet to be flagged, however the run began.
        is_suspect = health.consistency < SUSPECT_BELOW
        counts = np.where(is_suspect, off_now > _PLAINLY_ASTRAY + noise, is_settled[:, None])
        # The fading mean lags a reading's return.
        counts &= off_now > tolerated
        gone = np.where(is_suspect, np.abs(recent) - noise, distance)
        astray = counts & self._is_beyond_reach(np.sign(recent) * gone.clip(0) / tolerated)

        # More than the tolerance at the opening is no instrument's error.
        lately = recent - opening * ~opens_outside
        distances = Distances(away, lately, width, (undisturbed == beats) & ~follows_load)
        symptoms, symptom_state = self._symptoms.advance(health, distances, vouched, state.symptoms)
        following = (part[-1] for part in (recent, opening, beats, undisturbed, restless))
        is_restless = (restless >= _HOLD_BEATS) | symptoms.answered
        return Unrest(is_restless, astray, symptoms), UnrestState(load, symptom_state, *following)

    def _is_beyond_reach(self, tolerances: Floats) -> Bools:
        if (reach := self._reach) is None:
            return np.zeros(tolerances.shape, dtype=bool)
        is_beyond: Bools = (tolerances < reach.lowest.T) | (tolerances > reach.highest.T)
        return is_beyond & (np.abs(tolerances) > ONE)
