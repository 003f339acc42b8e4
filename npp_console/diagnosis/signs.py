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
    count_quantities,
    count_suspects,
    has_failed,
)
from npp_console.diagnosis.model import NOISE_MARGIN, Model
from npp_console.diagnosis.running import HALF, constant
from npp_console.diagnosis.symptoms import Symptoms
from npp_console.plant.arrays import Bools, Floats

_SURPRISING = constant(np.log1p(4))
"""Four expected errors, compressed as surprise is."""
_SECOND_WORST = MISFIT_RANKS.index(2)
_FAR = constant(0.05)
_FEWEST_QUANTITIES, _SHARE_OF_QUANTITIES = 2, 0.02
MOVED = 0.03
SLIGHT_SHARE, _UPHEAVAL_SHARE = 0.2, 1 / 3
"""Of the quantities: how many have moved in a slight event, and once the plant has tripped."""
LEAST_MOVE = 0.005
_UNEXPLAINED_SHARE = 0.55
_GAP_OF_ONE = 3.2
"""Moves are compressed, so this is the gap between a symptom of twelve units and none."""
_GAP_OF_NOISE, _FEWEST_FOR_NOISE = 0.35, 100
"""Noise adds up over a wide plant, so each quantity is allowed this gap from a precedent."""
_ABOUT_AS_WELL = 1.3
"""A rival fits so if its gap is at most this many times the event's."""
_STIRRED, _BORNE_OUT = 1.0, 2.0
"""Compressed moves of a little over one unit, and of nearly four."""
_OUT_OF_RANGE, _MISFIT = 0.1, 0.01
_OPENING_MISFIT = 0.005
_FIRST_BEATS = 4
_PEGGED = 0.47
"""From mid-span. Noise keeps a reading a little off the end."""
_SELDOM = 0.2

type Beat = tuple[int, int]
"""A step and a run."""


class Signs:
    def __init__(
        self,
        model: Model,
        shares_of_quantity: Floats,
        health: Health,
        baseline: Floats,
        symptoms: Symptoms | None,
    ) -> None:
        self._model, self._shares = model, shares_of_quantity
        self._health, self._baseline, self._symptoms = health, baseline, symptoms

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
        contradicting = count_quantities(self._shares, surprising & far & ~self._failed)
        fewest = max(_FEWEST_QUANTITIES, round(_SHARE_OF_QUANTITIES * self._total))
        discordant: Bools = contradicting >= fewest
        return discordant

    @cached_property
    def few_failed(self) -> Bools:
        """Time × runs: whether a sensor has plainly failed, and few others are in doubt."""
        few: Bools = self._failed.any(axis=1) & (count_suspects(self._health) <= MOST_FAILED)
        return few

    def rule_out(self, event: int, beat: Beat) -> bool:
        """Whether a sound sensor reads what it never did in that event."""
        return bool((self._out_of_range(event, beat) & self._sound(beat)).any())

    def show_misfit(self, event: int, beat: Beat) -> bool:
        """Whether a sound sensor is further from its estimate than it gets in that event.

        A twin can keep within the event's range, but not with the other readings as they are.
        """
        if (residuals := self._model.residuals) is None:
            return False
        health, at = self._health, (beat[0], slice(None), beat[1], None)
        residual = health.despiked[at] - health.estimate[at]
        is_beyond = residuals.excess(event, residual, health.noise[at]) > _MISFIT
        return bool((is_beyond[:, 0] & self._sound(beat)).any())

    def opening_misfits(self, beat: Beat) -> tuple[int, ...]:
        """The classes in whose opening two trusted readings were never this far from estimates."""
        health, at = self._health, (beat[0], slice(None), beat[1], None)
        if (openings := self._model.openings) is None:
            return ()
        excess = openings.excess(
            slice(None), health.reading[at] - health.estimate[at], health.noise[at]
        )
        is_beyond = (excess > _OPENING_MISFIT) & (health.trust[at] > HALF)
        misfits = count_quantities(self._shares, is_beyond) >= _FEWEST_QUANTITIES
        return tuple(np.flatnonzero(misfits).tolist())

    def leave_unexplained(self, event: int, symptoms: tuple[int, ...], beat: Beat) -> bool:
        """Whether one of these, sound or not, is outside the event's range.

        A reading at an end of its span does not count: a loss of power can put it there.
        """
        is_pegged = np.abs(self._health.despiked[beat[0], :, beat[1]] - 0.5) > _PEGGED
        return bool((self._out_of_range(event, beat) & ~is_pegged)[[*symptoms]].any())

    def first_symptoms(self, beat: Beat) -> tuple[int, ...]:
        """The sensors that have only just moved far, and have no other channel to outvote them."""
        if self._symptoms is None:
            return ()
        far = self._symptoms.far[beat[0], :, beat[1]]
        is_first = (far > 0) & (far <= _FIRST_BEATS) & (self._shares == 1)
        return tuple(np.flatnonzero(is_first).tolist())

    def are_slight(self, baseline: tuple[float, ...], beat: Beat) -> bool:
        """Whether so little has moved that precedents cover it. Ranges then tell little."""
        return self._count_moved(baseline, beat) <= SLIGHT_SHARE * self._total

    def lack_precedent(
        self, event: int, baseline: tuple[float, ...], symptoms: tuple[int, ...], beat: Beat
    ) -> bool:
        """Whether the sound sensors, or just one, have moved as in that event they never did.

        One of the first `symptoms` counts however failed it looks, if its group has moved with it.
        """
        if (precedents := self._model.precedents) is None:
            return False
        moves, unit = self._moves_from(baseline, beat)
        gaps = np.arcsinh(precedents.moves[event] / unit) - moves
        counts = self._sound(beat)
        stirred = counts & (np.abs(moves) > _STIRRED)
        for column in symptoms:
            groups = self._model.design.groups
            beside = stirred & (groups == groups[column])
            counts[column] |= count_quantities(self._shares, beside) >= _FEWEST_QUANTITIES
        weights = np.sqrt(self._shares) * counts * ~np.isnan(gaps[0])
        gaps = np.abs(np.nan_to_num(gaps)) * weights
        allowed = max(self._gap_of_noise, _UNEXPLAINED_SHARE * np.linalg.norm(moves * weights))
        fits = (np.linalg.norm(gaps, axis=1) <= allowed) & (gaps.max(axis=1) <= _GAP_OF_ONE)
        return not fits.any()

    def lack_distinction(self, event: int, baseline: tuple[float, ...], beat: Beat) -> bool:
        """Whether another event fits about as well, and only lost or failed sensors would tell.

        The classifier is given their estimates, and can take those for evidence.
        """
        sound, precedents = self._sound(beat), self._model.precedents
        if precedents is None or sound.all() or np.isnan(precedents.moves[event]).all():
            return False
        moves, unit = self._moves_from(baseline, beat)
        typical = np.arcsinh(precedents.moves / unit)
        gaps = self._lengths(typical - moves, sound)
        nearest = gaps[event].argmin()
        is_hidden = self._lengths(typical - typical[event, nearest], ~sound) > _GAP_OF_ONE
        is_hidden[event] = False
        fits = gaps <= min(self._gap_of_noise, _ABOUT_AS_WELL * gaps[event, nearest])
        return bool((is_hidden & fits).any())

    def could_be_symptom(self, column: int, flagged: Bools, beat: Beat) -> bool:
        """Whether an event would explain this suspect, and `flagged` sensors would bear it out."""
        precedents = self._model.precedents
        if precedents is None or not flagged.any():
            return False
        moves, unit = self._moves_from(self.baseline(beat), beat)
        own = np.arcsinh(precedents.moves[..., column] / unit[column])
        is_shown = np.minimum(np.abs(own), abs(moves[column])) > _STIRRED
        is_shown &= np.abs(own - moves[column]) <= _STIRRED
        typical = np.arcsinh(precedents.moves[is_shown] / unit)
        fits = self._lengths(typical - moves, self._sound(beat)) <= self._gap_of_noise
        return bool((fits & (self._lengths(typical, flagged) > _BORNE_OUT)).any())

    def lack_witness(self, event: int, beat: Beat) -> bool:
        """Whether one failed sensor would explain it all, and the event should show in more.

        If it need not, it should show soon: given hours, noise will lend any failure some support.
        """
        envelope, symptoms = self._model.envelope, self._symptoms
        if envelope is None or symptoms is None:
            return False
        lacks = symptoms.lone if envelope.lone_shares[event] < _SELDOM else symptoms.doubtful
        return bool(lacks[beat])

    def baseline(self, beat: Beat) -> tuple[float, ...]:
        """Where each reading has lately been."""
        step, run = beat
        return tuple(self._baseline[step, :, run].tolist())

    def has_left(self, baseline: tuple[float, ...], beat: Beat) -> bool:
        """Whether more sound sensors are away from `baseline` than failures could explain."""
        if self._failed[beat[0], self._model.design.steering, beat[1]].any():
            return False
        return self._count_moved(baseline, beat) > MOST_FAILED + 0.5

    def shows_upheaval(self, baseline: tuple[float, ...], beat: Beat) -> bool:
        """Whether as much of the plant is away from `baseline` as after a trip.

        Never with no envelope: taught on so few runs, a model is slow even over what it knows.
        """
        if self._model.envelope is None:
            return False
        return self._count_moved(baseline, beat) > max(MOST_SUSPECTS, _UPHEAVAL_SHARE * self._total)

    def _moves_from(self, baseline: tuple[float, ...], beat: Beat) -> tuple[Floats, Floats]:
        """The readings' compressed moves, and their unit: the least move that counts."""
        health, at = self._health, (beat[0], slice(None), beat[1])
        unit = LEAST_MOVE + NOISE_MARGIN * health.noise[at]
        return np.arcsinh((health.despiked[at] - baseline) / unit), unit

    def _lengths(self, gaps: Floats, counted: Bools) -> Floats:
        lengths: Floats = np.sqrt(np.nan_to_num(gaps) ** 2 @ (self._shares * counted))
        return lengths

    def _sound(self, beat: Beat) -> Bools:
        is_sound: Bools = self._health.consistency[beat[0], :, beat[1]] > HALF
        return is_sound

    def _out_of_range(self, event: int, beat: Beat) -> Bools:
        if (ranges := self._model.ranges) is None:
            return np.zeros(len(self._shares), dtype=bool)
        health, at = self._health, (beat[0], slice(None), beat[1], None)
        excess = ranges.excess(event, health.despiked[at], health.noise[at])
        beyond: Bools = ((excess > _OUT_OF_RANGE) & ~health.missing[at])[:, 0]
        return beyond

    def _count_moved(self, baseline: tuple[float, ...], beat: Beat) -> float:
        """Of the sound sensors, in quantities."""
        health, at = self._health, (beat[0], slice(None), beat[1])
        away = np.abs(health.despiked[at] - baseline) > MOVED + NOISE_MARGIN * health.noise[at]
        return float(self._shares @ (away & self._sound(beat)))

    @cached_property
    def _total(self) -> float:
        return float(self._shares.sum())

    @property
    def _gap_of_noise(self) -> float:
        return _GAP_OF_NOISE * float(np.sqrt(max(self._total, _FEWEST_FOR_NOISE)))

    @cached_property
    def _failed(self) -> Bools:
        failed = has_failed(self._health)
        failed &= failed.sum(axis=1, keepdims=True) <= MOST_SUSPECTS
        return failed
