"""Puts a model, so far, to its training runs, to find those that it still gets wrong.

Among thousands of runs each comes up only a few times, too few for its loss to single it out.
"""

from collections.abc import Iterator, Sequence
from itertools import batched

import numpy as np

from npp_console.diagnosis.classifier import ClassifierStage
from npp_console.diagnosis.health import Health, HealthStage, shares_of_quantity
from npp_console.diagnosis.model import Model
from npp_console.diagnosis.signs import Signs
from npp_console.learning.corpus import Recording
from npp_console.learning.episodes import pooled_noise
from npp_console.learning.examples import stretched
from npp_console.plant.arrays import Floats, Ints
from npp_console.plant.spans import Spans
from npp_console.runs.noise import Noise, NoiseSource

_EARLY_BEATS = np.arange(-20, 24)
"""From the onset: up to where a plain event has been confirmed."""
_UNDER_WAY_BEATS = np.arange(40, 76)
_SHOWN_AFTER = 2
_NOISE = Noise(relative=0.02)
_RUNS_AT_ONCE = 64


def weaknesses(model: Model, recordings: list[Recording]) -> Floats:
    """2 × runs: how badly each event fares after a calm start, and when it is already under way."""
    found = np.zeros((2, len(recordings)), dtype=np.float32)
    classifier, quantities = ClassifierStage(model), shares_of_quantity(model.sensors)
    events = [row for row, run in enumerate(recordings) if run.label.event in model.design.events]
    for rows, health in healths(model, recordings, events, _EARLY_BEATS):
        said, _ = classifier.advance(health, health.trust, classifier.start(len(rows)))
        discord = Signs(model, quantities, health, said.baseline, None).discord
        found[0, rows] = (said.classes[:, -1] + discord)[_EARLY_BEATS > _SHOWN_AFTER].mean(axis=0)
    plain = [row for row in events if not recordings[row].faint_until]
    for rows, health in healths(model, recordings, plain, _UNDER_WAY_BEATS):
        said, _ = classifier.advance(health, health.trust, classifier.start(len(rows)))
        runs, last = [recordings[row] for row in rows], said.classes[-1]
        right = last[[model.classes.index(run.label.event) for run in runs], range(len(runs))]
        blame = (1 - health.consistency[-1].min(axis=0)) * [run.is_sound for run in runs]
        # Without its beginning, an event may well be unknown.
        found[1, rows] = (np.maximum(1 - right - last[-1], 0) + blame) ** 2
    return found


def healths(
    model: Model, recordings: Sequence[Recording], chosen: Sequence[int], beats: Floats | Ints
) -> Iterator[tuple[list[int], Health]]:
    """Batches of the chosen runs, over these beats from their onsets, in slight noise."""
    design, spans = model.design, Spans(model.sensors)
    stage = HealthStage(design, model.scales, model.estimator, model.monitor)
    for rows in batched(chosen, _RUNS_AT_ONCE, strict=False):
        runs = [recordings[row] for row in rows]
        quiet = np.stack([stretched(run.readings, run.onset + beats) for run in runs])
        noise = NoiseSource(pooled_noise(_NOISE, design.stride), spans, rows[0], len(runs))
        shares = spans.to_share(noise.apply(spans.from_share(quiet))).clip(0, 1)
        shares = np.ascontiguousarray(shares.transpose(1, 2, 0))
        yield [*rows], stage.advance(shares, stage.start(len(runs)))[0]
