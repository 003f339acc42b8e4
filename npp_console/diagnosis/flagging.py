"""From consistency indices to flags. Arrays are time × sensors × runs."""

from typing import NamedTuple

import numpy as np

from npp_console.diagnosis.acquittal import AcquittalStage, AcquittalState
from npp_console.diagnosis.controllers import Steering
from npp_console.diagnosis.corroboration import Corroboration
from npp_console.diagnosis.health import FAILED_BELOW, MOST_SUSPECTS, Health, count_suspects, upheld
from npp_console.diagnosis.model import Design
from npp_console.diagnosis.running import HALF, ONE, constant, side_by_side, streaks
from npp_console.diagnosis.signs import Signs
from npp_console.diagnosis.verdict import cautious_total
from npp_console.plant.arrays import Bools, Floats, Ints

RAISE_WARILY_BELOW = constant(0.01)
"""For a run with no calm start to go by, before `EARLY_SECONDS` and after `LATE_SECONDS`."""
EARLY_SECONDS = 120.0
"""Of calm. In a run that begins with a slight event, its symptom looks like a failure this long."""
OPENING_SECONDS = 30.0
"""An event that shows this soon may have been under way from the start."""
LATE_SECONDS = 1000.0
"""Over so long an event or calm, the plant strays from its training, and estimates with it."""
_FEWEST_CALM_BEATS = np.array(3)
RAISE_SECONDS = 20.0
RAISE_BEATS = 3
CLEAR_ABOVE, CLEAR_SECONDS = constant(0.7), 60.0
_UNKNOWN_ALLOWANCE = constant(1.4)
"""Blame fades once the probability of unknown, taken with caution, passes 1 − 1 / this."""
_WIDEST_STEADY_RANGE, _STEADY_STRICTNESS = 0.13, constant(3)
"""A reading that load hardly moves is often the one sign of a manoeuvre, or of a slow event."""
_OUTVOTED = constant(0.05)
"""A channel this far from the median of its redundant channels, in span, is wrong in any event."""


class FlagState(NamedTuple):
    flagged: Bools
    streaks: Ints
    abnormal: Ints
    """Beats since the plant last looked normal."""
    calm: Ints
    """Beats in all on which it did."""
    acquittal: AcquittalState


class FlagStage:
    def __init__(self, design: Design, normal_widths: Floats) -> None:
        self._corroboration = Corroboration(design)
        self._voted = self._corroboration.voted
        self._any_voted = self._voted.any()
        is_steady = (normal_widths < _WIDEST_STEADY_RANGE)[:, None] & ~self._voted
        # Until a sensor that steers is flagged, nobody is told to take it off its controller.
        is_steady[design.steering] = False
        self._strictness = np.where(is_steady, _STEADY_STRICTNESS, ONE)
        self._caution, self._unknown = design.caution, np.array(len(design.classes) - 1)
        self._acquittal = AcquittalStage(design)
        self._early_beats = np.array(int(EARLY_SECONDS / design.beat))
        self._opening_beats = np.maximum(int(OPENING_SECONDS / design.beat), _FEWEST_CALM_BEATS)
        self._late_beats = np.array(int(LATE_SECONDS / design.beat))
        holds = np.array([RAISE_SECONDS, CLEAR_SECONDS]) / design.beat
        self._holds = np.ceil(np.maximum(holds, RAISE_BEATS)).astype(int)[:, None, None]

    def start(self, runs: int) -> FlagState:
        shape = (len(self._voted), runs)
        lengths = np.zeros((2, *shape), dtype=int)
        flagged, (abnormal, calm) = np.zeros(shape, dtype=bool), np.zeros((2, runs), dtype=int)
        return FlagState(flagged, lengths, abnormal, calm, self._acquittal.start(runs))

    def advance(
        self,
        health: Health,
        steering: Steering,
        signs: Signs,
        classes: Floats,
        verdicts: Ints,
        blind: Bools,
        state: FlagState,
        overrules: Ints | None = None,
    ) -> tuple[Floats, Bools, FlagState]:
        """Return consistency and flags. `classes` are the probabilities, normal to unknown.

        Estimates hold only for what the model was taught, so a sensor is blamed only as far as
        the plant is understood. Only a plain failure is flagged while the verdict is unknown,
        or is still to come in a run that never looked normal.
        """
        unknown = classes[:, -1]
        taught = (ONE - unknown) / cautious_total(unknown, self._caution)
        understood = np.minimum(_UNKNOWN_ALLOWANCE * taught, ONE)
        understood[count_suspects(health) > MOST_SUSPECTS] = 0
        plain = health.missing
        if self._any_voted:
            plain = plain | (self._voted & (np.abs(health.reading - health.peer) > _OUTVOTED))
        consistency = ONE - (ONE - health.consistency) * np.where(plain, ONE, understood[:, None])
        acquitted, acquittal = self._acquittal.advance(health, state.acquittal)
        np.copyto(consistency, ONE, where=acquitted)
        is_abnormal = classes[:, 0] < HALF
        abnormal = streaks(is_abnormal, state.abnormal)
        calm = state.calm + np.add.accumulate((~is_abnormal).astype(int))
        is_late = np.where(is_abnormal, abnormal, calm) > self._late_beats
        never_calm = calm < _FEWEST_CALM_BEATS
        is_early = calm < np.where(is_abnormal, self._opening_beats, self._early_beats)
        level = np.where(is_early | is_late, RAISE_WARILY_BELOW, FAILED_BELOW)[:, None]
        suspect = consistency * self._strictness < level
        if np.count_nonzero(is_unnamed := verdicts >= self._unknown):
            is_unnamed &= never_calm | (verdicts == self._unknown)
            suspect &= plain | ~is_unnamed[:, None]
        evidence = side_by_side(suspect, consistency > CLEAR_ABOVE)
        lengths = streaks(evidence & ~blind[:, None, None], state.streaks)
        held = lengths >= self._holds
        flags, flagged = np.empty_like(health.missing), state.flagged
        for step in range(len(flags)):
            raised = held[step, 0] & ~flagged
            if np.count_nonzero(raised):
                raised &= ~self._corroboration.spares(health, steering, step, flagged, overrules)
                blamed = upheld(flagged, overrules)
                for column, run in np.argwhere(raised & ~plain[step]).tolist():
                    is_spared = signs.could_be_symptom(column, blamed[:, run], (step, run))
                    raised[column, run] = not is_spared
            flagged = flags[step] = raised | (flagged & ~held[step, 1])
        following = FlagState(flagged, lengths[-1], abnormal[-1], calm[-1], acquittal)
        return consistency, flags, following
