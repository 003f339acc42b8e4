"""The one pipeline: a block of readings and a state in, results and the next state out."""

from dataclasses import dataclass, fields, replace
from typing import NamedTuple

import numpy as np

from npp_console.diagnosis.classifier import ClassifierStage, ClassifierState
from npp_console.diagnosis.filters import smooth
from npp_console.diagnosis.flagging import FlagStage, FlagState
from npp_console.diagnosis.health import HealthStage, HealthState
from npp_console.diagnosis.model import Model
from npp_console.diagnosis.pooling import none_waiting, pool
from npp_console.diagnosis.results import Results
from npp_console.diagnosis.verdict import VerdictStage, VerdictState
from npp_console.plant.arrays import Floats, Ints
from npp_console.plant.spans import Spans

MOST_LOST = 0.3
"""With more than this share of its inputs missing, the model does not diagnose."""
_FOREIGN_MARGIN = 0.05
_FOREIGN_SHARE = 0.06
_FEWEST_FOREIGN = 5
# Long blocks are cut so that the working arrays stay in the processor's cache.
_VALUES_PER_PIECE = 60_000


class BeatState(NamedTuple):
    health: HealthState
    classifier: ClassifierState
    verdict: VerdictState
    flags: FlagState


@dataclass(frozen=True)
class State:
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
        self._verdict = VerdictStage(design)
        self._flags = FlagStage(design)
        self._weights = design.filter.weights(design.step)
        self._indications = np.flatnonzero(self._spans.is_state)

    def start(self, runs: int = 1) -> State:
        shape = (len(self.model.sensors), runs)
        beats = BeatState(
            self._health.start(runs),
            self._classifier.start(runs),
            self._verdict.start(runs),
            self._flags.start(runs),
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
        if overrules is None:
            overrules = np.zeros((runs, count), dtype=np.int8)
        length = max(1, _VALUES_PER_PIECE // (runs * count)) * self.model.design.stride
        pieces = []
        for first in range(0, steps, length):
            piece, state = self._advance_piece(
                readings[:, first : first + length], state, overrules
            )
            pieces.append(piece)
        return (pieces[0] if len(pieces) == 1 else Results.joined(pieces, axis=1)), state

    def _advance_piece(
        self, readings: Floats, state: State, overrules: Ints
    ) -> tuple[Results, State]:
        stride, steps = self.model.design.stride, readings.shape[1]
        readings = np.where(np.isfinite(readings), readings, np.nan)
        readings[..., self._indications] = readings[..., self._indications].round()
        shares = self._spans.to_share(readings)
        admitted = np.where(overrules[:, None] > 0, np.nan, shares.clip(0, 1))
        beats, waiting = pool(
            np.ascontiguousarray(admitted.transpose(1, 2, 0)), state.waiting, stride
        )

        parts, beat_state = [] if state.latest is None else [state.latest], state.beats
        if len(beats):
            fresh, beat_state = self._advance_beats(beats, beat_state, overrules.T)
            parts = [fresh] if stride == 1 else [*parts, fresh]
        results = parts[0] if len(parts) == 1 else Results.joined(parts, axis=1)
        latest = results[:, -1:] if stride > 1 else None
        if stride > 1:
            completed = (len(state.waiting) + np.arange(1, steps + 1)) // stride
            results = results[:, completed - (state.latest is None)]

        # Readings that are not flagged pass untouched: alarms must not depend on an estimate.
        missing = np.isnan(shares)
        flagged = np.where(overrules[:, None] == 0, results.flagged, overrules[:, None] > 0)
        repaired = np.where(missing | flagged, results.estimate, shares).swapaxes(0, 1)
        filtered, window = smooth(self._weights, repaired, state.window)
        filtered[..., self._indications] = repaired[..., self._indications]
        in_units = self._spans.from_share(np.stack([results.estimate, filtered.swapaxes(0, 1)]))
        in_units[..., self._indications] = in_units[..., self._indications].round()
        results = replace(
            results, flagged=flagged, missing=missing, estimate=in_units[0], filtered=in_units[1]
        )
        return results, State(beat_state, waiting, latest, window)

    def _advance_beats(
        self, shares: Floats, state: BeatState, overrules: Ints
    ) -> tuple[Results, BeatState]:
        model = self.model
        count = len(model.sensors)
        health, health_state = self._health.advance(shares, state.health)
        trust = np.where((overrules < 0) & ~health.missing, 1, health.trust)
        found, classifier_state = self._classifier.advance(health, trust, state.classifier)

        blind = health.missing.sum(axis=1) > MOST_LOST * count
        unseen = (shares < model.scales.lowest - _FOREIGN_MARGIN) | (
            shares > model.scales.highest + _FOREIGN_MARGIN
        )
        foreign = unseen.sum(axis=1) >= max(_FEWEST_FOREIGN, _FOREIGN_SHARE * count)
        # Whatever the network says of readings that it has never seen is a guess.
        probability = found.classes * ~foreign[:, None]
        probability[:, -1] += foreign

        verdicts, verdict_state = self._verdict.advance(
            probability, found.places, blind, state.verdict
        )
        consistency, flagged, flag_state = self._flags.advance(
            health, probability, blind, state.flags
        )
        by_time = Results(
            probability=probability,
            diagnosis=verdicts.diagnosis,
            location=verdicts.location,
            confidence=verdicts.confidence,
            blind=blind,
            foreign=foreign,
            consistency=consistency,
            flagged=flagged,
            missing=health.missing,
            estimate=health.estimate,
            filtered=health.reading,
            features=found.features,
        )
        arrays = (getattr(by_time, field.name) for field in fields(Results))
        by_run = Results(
            *(array.T if array.ndim == 2 else array.transpose(2, 0, 1) for array in arrays)
        )
        return by_run, BeatState(health_state, classifier_state, verdict_state, flag_state)
