"""Finds the training runs whose event a model, so far, would fail to confirm as too strange.

Among thousands of runs each comes up only a few times, too few for its loss to single it out.
"""

from itertools import batched

import numpy as np

from npp_console.diagnosis.classifier import ClassifierStage
from npp_console.diagnosis.health import HealthStage, shares_of_quantity
from npp_console.diagnosis.model import Model
from npp_console.diagnosis.signs import Signs
from npp_console.learning.corpus import Recording
from npp_console.learning.episodes import pooled_noise
from npp_console.plant.arrays import Floats
from npp_console.plant.spans import Spans
from npp_console.runs.noise import Noise, NoiseSource

_BEATS = np.arange(-20, 24)
"""From the onset: up to where a plain event has been confirmed."""
_NOISE = Noise(relative=0.02)
_RUNS_AT_ONCE = 64


def strangeness(model: Model, recordings: list[Recording]) -> Floats:
    """For each run: the probability of unknown plus the share of discord, early in its event."""
    design, spans = model.design, Spans(model.sensors)
    health_stage = HealthStage(design, model.scales, model.estimator, model.monitor)
    classifier, quantities = ClassifierStage(model), shares_of_quantity(model.sensors)
    found = np.zeros(len(recordings), dtype=np.float32)
    events = (row for row, run in enumerate(recordings) if run.label.event in design.events)
    for rows in batched(events, _RUNS_AT_ONCE, strict=False):
        runs = [recordings[row] for row in rows]
        onsets = np.stack([run.readings.take(run.onset + _BEATS, 0, mode="clip") for run in runs])
        noise = NoiseSource(pooled_noise(_NOISE, design.stride), spans, rows[0], len(runs))
        shares = spans.to_share(noise.apply(spans.from_share(onsets))).clip(0, 1)
        shares = np.ascontiguousarray(shares.transpose(1, 2, 0))
        health, _ = health_stage.advance(shares, health_stage.start(len(runs)))
        said, _ = classifier.advance(health, health.trust, classifier.start(len(runs)))
        discord = Signs(model, quantities, health, said.baseline, None).discord
        found[[*rows]] = (said.classes[:, -1] + discord)[_BEATS > 2].mean(axis=0)
    return found
