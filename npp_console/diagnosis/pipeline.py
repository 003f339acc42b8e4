"""The one pipeline: a block of readings and a state in, results and the next state out."""

import math
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from npp_console.diagnosis.classifier import ClassifierStage, ClassifierState
from npp_console.diagnosis.controllers import Controllers
from npp_console.diagnosis.filters import smooth
from npp_console.diagnosis.flagging import FlagStage, FlagState
from npp_console.diagnosis.health import (
    HealthStage,
    HealthState,
    shares_of_quantity,
    taken_as_sound,
)
from npp_console.diagnosis.model import Model
from npp_console.diagnosis.pooling import none_waiting, pool
from npp_console.diagnosis.results import Results
from npp_console.diagnosis.running import restarted, streaks, within_span
from npp_console.diagnosis.signs import Signs
from npp_console.diagnosis.stillness import StillnessStage, StillnessState
from npp_console.diagnosis.unrest import UnrestStage, UnrestState, at_rest
from npp_console.diagnosis.verdict import LONGEST_BLIND_BEATS, VerdictStage, VerdictState
from npp_console.plant.arrays import Bools, Floats, Ints
from npp_console.plant.spans import Spans

MOST_LOST = 0.3
"""With more than this share of its inputs missing, the model does not diagnose."""
_FOREIGN_MARGIN = 0.05
_FOREIGN_SHARE = 0.06
_FEWEST_FOREIGN = 5
# Long blocks are cut so that the working arrays stay in the processor's cache.
_VALUES_PER_PIECE = 60_000
_RUNS_FIRST = (2, 0, 1)


class BeatState(NamedTuple):
    health: HealthState
    classifier: ClassifierState
    unrest: UnrestState
    verdict: VerdictState
    flags: FlagState
    stillness: StillnessState
    was_logged: Bools
    blind: Ints
    """Beats on end with too many inputs lost."""


class State(NamedTuple):
    """Never changed in place, so any state can serve as a checkpoint."""

    beats: BeatState
    waiting: Floats
    latest: Results | None
    """The last beat's results, which stand until the next beat."""
    window: Floats


class Pipeline:
    """Inside, arrays are time × sensors × runs and in shares of span."""

    def __init__(self, model: Model) -> None:
        design = model.design
        self.model = model
        self._spans = Spans(design.sensors)
        self._health = HealthStage(design, model.scales, model.estimator, model.monitor)
        self._classifier = ClassifierStage(model)
        self._unrest = model.envelope and UnrestStage(model, model.envelope)
        self._shares_of_quantity = shares_of_quantity(design.sensors)
        self._controllers = Controllers(design)
        self._verdict = VerdictStage(design)
        self._flags = FlagStage(design, model.normal_widths)
        self._stillness = StillnessStage(model)
        self._weights = design.filter.weights(design.step)
        self._indications = design.indications
        self._lowest_seen = model.scales.lowest[None] - _FOREIGN_MARGIN
        self._highest_seen = model.scales.highest[None] + _FOREIGN_MARGIN
        count = len(design.sensors)
        self._most_lost = np.array(int(MOST_LOST * count))
        self._fewest_foreign = np.array(max(_FEWEST_FOREIGN, math.ceil(_FOREIGN_SHARE * count)))

    def start(self, runs: int = 1) -> State:
        shape = (len(self.model.sensors), runs)
        beats = BeatState(
            self._health.start(runs),
            self._classifier.start(runs),
            at_rest(*shape),
            self._verdict.start(runs),
            self._flags.start(runs),
            self._stillness.start(runs),
            self._controllers.start(runs),
            # A run that opens blind starts afresh, as after a long gap.
            np.full(runs, LONGEST_BLIND_BEATS),
        )
        window = np.full((len(self._weights) - 1, *shape[::-1]), np.nan, dtype=np.float32)
        return State(beats, none_waiting(self.model.design.stride, shape), None, window)

    def run(self, readings: Floats) -> Results:
        """Diagnose whole runs, runs × time × inputs, from their start."""
        return self.advance(readings, self.start(len(readings)))[0]

    def advance(
        self, readings: Floats, state: State, overrules: Ints | None = None
    ) -> tuple[Results, State]:
        """Take the next block, runs × time × inputs in their own units, with NaN where missing.

        `overrules`, runs × inputs, is +1 where the user calls a sensor failed and -1 for sound.
        """
        runs, steps, count = readings.shape
        if overrules is not None and not np.count_nonzero(overrules):
            overrules = None
        length = max(1, _VALUES_PER_PIECE // (runs * count)) * self.model.design.stride
        pieces = []
        for first in range(0, steps, length):
            piece, state = self._advance_piece(
                readings[:, first : first + length], state, overrules
            )
            pieces.append(piece)
        return (pieces[0] if len(pieces) == 1 else Results.joined(pieces, axis=1)), state

    def _advance_piece(
        self, readings: Floats, state: State, overrules: Ints | None
    ) -> tuple[Results, State]:
        missing = ~np.isfinite(readings)
        shares = self._spans.to_share(self._with_whole_indications(readings))
        shares[missing] = np.nan
        admitted = within_span(shares)
        if overrules is not None:
            admitted = np.where(overrules[:, None] > 0, np.nan, admitted)
        results, beats, waiting, latest = self._advance_steps(admitted, state, overrules)

        flagged = results.flagged
        if overrules is not None:
            flagged = np.where(overrules[:, None] == 0, flagged, overrules[:, None] > 0)
        # Readings that are not flagged pass untouched: alarms must not depend on an estimate.
        repaired = np.where(missing | flagged, results.estimate, shares)
        filtered, window = smooth(self._weights, repaired.swapaxes(0, 1), state.window)
        filtered = filtered.swapaxes(0, 1)
        if self._indications:
            filtered[..., self._indications] = repaired[..., self._indications]
        in_units = self._spans.from_share(np.array([results.estimate, filtered]))
        in_units = self._with_whole_indications(in_units)
        by_step: dict[str, Any] = vars(results) | {"flagged": flagged, "missing": missing}
        by_step["estimate"], by_step["filtered"] = in_units
        return Results(**by_step), State(beats, waiting, latest, window)

    def _with_whole_indications(self, values: Floats) -> Floats:
        if not self._indications:
            return values
        return np.where(self._spans.is_state, values.round(), values)

    def _advance_steps(
        self, shares: Floats, state: State, overrules: Ints | None
    ) -> tuple[Results, BeatState, Floats, Results | None]:
        """Each step takes the results of the last beat that it completes or follows."""
        stride, samples = self.model.design.stride, np.ascontiguousarray(shares.transpose(1, 2, 0))
        if stride == 1:
            return (*self._advance_beats(samples, state.beats, overrules), state.waiting, None)
        beats, waiting = pool(samples, state.waiting, stride)
        parts, beat_state = [] if state.latest is None else [state.latest], state.beats
        if len(beats):
            fresh, beat_state = self._advance_beats(beats, beat_state, overrules)
            parts.append(fresh)
        results = Results.joined(parts, axis=1)
        completed = (len(state.waiting) + np.arange(1, len(samples) + 1)) // stride
        return results[:, completed - (state.latest is None)], beat_state, waiting, results[:, -1:]

    def _advance_beats(
        self, shares: Floats, state: BeatState, overrules: Ints | None
    ) -> tuple[Results, BeatState]:
        """In a long gap the networks feed on their own estimates, so after it they start afresh."""
        blind = np.add.reduce(np.isnan(shares), axis=1) > self._most_lost
        if not np.count_nonzero(blind) and not np.count_nonzero(state.blind):
            return self._run_stages(shares, blind, state, overrules)
        lengths = np.vstack([state.blind, streaks(blind, state.blind)])
        fresh = ~blind & (lengths[:-1] > LONGEST_BLIND_BEATS)
        parts, start = [], self.start().beats
        for first, last in pairwise(sorted({0, *np.flatnonzero(fresh.any(axis=1)), len(shares)})):
            state = state._replace(
                health=restarted(state.health, start.health, fresh[first]),
                classifier=restarted(state.classifier, start.classifier, fresh[first]),
                unrest=restarted(state.unrest, start.unrest, fresh[first]),
            )
            part, state = self._run_stages(shares[first:last], blind[first:last], state, overrules)
            parts.append(part)
        return Results.joined(parts, axis=1), state._replace(blind=lengths[-1])

    def _run_stages(
        self, shares: Floats, blind: Bools, state: BeatState, overrules: Ints | None
    ) -> tuple[Results, BeatState]:
        health, health_state = self._health.advance(shares, state.health)
        overrules = None if overrules is None else overrules.T
        vouched = None if overrules is None else overrules < 0
        believed = health if vouched is None else taken_as_sound(health, vouched)
        found, classifier_state = self._classifier.advance(health, believed.trust, state.classifier)

        probability, astray, symptoms, unrest_state = found.classes, None, None, state.unrest
        if self._unrest:
            unrest, unrest_state = self._unrest.advance(believed, blind, vouched, unrest_state)
            restless, astray, symptoms = unrest
            probability = probability.copy()
            probability[:, -1] += probability[:, 0] * restless
            probability[:, 0] *= ~restless
        unseen = (shares < self._lowest_seen) | (shares > self._highest_seen)
        foreign = np.add.reduce(unseen, axis=1) >= self._fewest_foreign
        if np.count_nonzero(foreign):
            # Whatever the network says of readings that it has never seen is a guess.
            probability = probability * ~foreign[:, None]
            probability[:, -1] += foreign

        signs = Signs(self.model, self._shares_of_quantity, believed, found.baseline, symptoms)
        steering, logged = self._controllers.advance(health.missing, overrules, state.was_logged)
        soundness = steering.soundness(believed.consistency)
        verdicts, verdict_state = self._verdict.advance(
            probability, found.places, soundness, signs, blind, state.verdict
        )
        consistency, flagged, flag_state = self._flags.advance(
            health,
            steering,
            signs,
            probability,
            verdicts.diagnosis.T,
            blind,
            state.flags,
            overrules,
        )
        verdicts, stillness_state = self._stillness.advance(
            health, astray, steering, flagged, overrules, probability, verdicts, state.stillness
        )
        results = Results(
            probability=probability.transpose(_RUNS_FIRST),
            diagnosis=verdicts.diagnosis,
            location=verdicts.location,
            confidence=verdicts.confidence,
            blind=blind.T,
            foreign=foreign.T,
            consistency=consistency.transpose(_RUNS_FIRST),
            flagged=flagged.transpose(_RUNS_FIRST),
            missing=health.missing.transpose(_RUNS_FIRST),
            estimate=health.estimate.transpose(_RUNS_FIRST),
            filtered=health.reading.transpose(_RUNS_FIRST),
            features=found.features.transpose(_RUNS_FIRST),
        )
        following = (health_state, classifier_state, unrest_state, verdict_state, flag_state)
        return results, BeatState(*following, stillness_state, logged, state.blind)
