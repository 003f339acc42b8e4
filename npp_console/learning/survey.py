"""Puts a model, so far, to its training runs, to find those that it still gets wrong.

Among thousands of runs each comes up only a few times, too few for its loss to single it out.
"""

from collections.abc import Iterator, Sequence
from itertools import batched

import numpy as np
from scipy.ndimage import minimum_filter1d

from npp_console.diagnosis.classifier import ClassifierStage
from npp_console.diagnosis.health import Health, HealthStage, shares_of_quantity
from npp_console.diagnosis.model import Model
from npp_console.diagnosis.signs import Signs
from npp_console.learning.corpus import Recording
from npp_console.learning.episodes import pooled_noise
from npp_console.learning.examples import stretched
from npp_console.learning.stories import Weakness
from npp_console.plant.arrays import Floats, Ints
from npp_console.plant.definition import NORMAL, UNKNOWN
from npp_console.plant.spans import Spans
from npp_console.runs.noise import Noise, NoiseSource

_WHOLE_BEATS, _UNDER_WAY_BEATS = np.arange(-20, 170), np.arange(40, 76)
"""From the onset."""
_IS_EARLY = (_WHOLE_BEATS > 2) & (_WHOLE_BEATS < 24)
"""From where a plain event shows to where it has been confirmed."""
_LASTING_BEATS = 4
"""A mistake that passes sooner names no event and raises no flag."""
_NOISE = Noise(relative=0.02)
_MOST_SURVEYED, _RUNS_AT_ONCE = 6000, 64


def weaknesses(model: Model, recordings: list[Recording], rng: np.random.Generator) -> Floats:
    """`Weakness` × runs: how badly each fares. Of many runs, only a random few are tried."""
    tried = rng.permutation(len(recordings))[:_MOST_SURVEYED].tolist()
    found = np.zeros((len(Weakness), len(recordings)), dtype=np.float32)
    classifier, quantities = ClassifierStage(model), shares_of_quantity(model.sensors)
    is_event = np.array([run.label.event in model.design.events for run in recordings])
    for rows, health in healths(model, recordings, tried, _WHOLE_BEATS):
        said, _ = classifier.advance(health, health.trust, classifier.start(len(rows)))
        discord = Signs(model, quantities, health, said.baseline, None).discord
        strangeness = (said.classes[:, -1] + discord)[_IS_EARLY].mean(axis=0)
        found[Weakness.STRANGE, rows] = strangeness * is_event[rows]
        found[Weakness.MISTAKEN, rows] = [
            _worst_mistake(model, recordings[row], said.classes[..., i], health.consistency[..., i])
            for i, row in enumerate(rows)
        ]
    plain = [row for row in tried if is_event[row] and not recordings[row].faint_until]
    for rows, health in healths(model, recordings, plain, _UNDER_WAY_BEATS):
        said, _ = classifier.advance(health, health.trust, classifier.start(len(rows)))
        runs, last = [recordings[row] for row in rows], said.classes[-1]
        right = last[[model.classes.index(run.label.event) for run in runs], range(len(runs))]
        blame = (1 - health.consistency[-1].min(axis=0)) * [run.is_sound for run in runs]
        # Without its beginning, an event may well be unknown.
        found[Weakness.UNDER_WAY, rows] = (np.maximum(1 - right - last[-1], 0) + blame) ** 2
    return found


def _worst_mistake(model: Model, run: Recording, classes: Floats, consistency: Floats) -> float:
    """Towards one, the more surely a wrong event leads or a true reading is blamed."""
    is_wrong = np.isin(model.classes, [NORMAL, UNKNOWN, run.label.event, *run.parts], invert=True)
    is_true = (run.readings == run.truth).all(axis=0)
    blame = (1 - consistency[:, is_true]) * (1 - classes[:, -1:])
    mistakes = np.hstack([classes[:, is_wrong], blame])[run.onset + _WHOLE_BEATS < len(run.truth)]
    return float(minimum_filter1d(mistakes, _LASTING_BEATS, axis=0).max(initial=0)) ** 2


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
