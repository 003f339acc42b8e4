"""Which readings speak for a diagnosis, found by asking the classifier again without each."""

from dataclasses import dataclass

import numpy as np

from npp_console.diagnosis.features import SENSOR_FEATURES
from npp_console.diagnosis.model import Model
from npp_console.diagnosis.phrases import describe
from npp_console.diagnosis.results import Results
from npp_console.plant.arrays import Floats, Ints
from npp_console.plant.definition import DIAGNOSING
from npp_console.plant.units import UnitSystem

_CALM = 0.5
"""The probability of normal above which a step counts as before the event."""
_CANDIDATES = 14
_REASONS = 5
_BEATS_BEFORE = 2
_BEATS_REPLAYED = 8
_BEATS_AFTER_CONFIRMATION = 3
_LOOK_BACK_BEATS = 3
_SMALLEST_DEPARTURE = 0.3
_SMALLEST_SHARE_OF_BEST = 0.03


@dataclass(frozen=True)
class Reason:
    tag: str
    weight: float
    """How far the log-odds fall when this reading is held at its level before the event."""
    text: str


@dataclass(frozen=True)
class Explanation:
    leading: str
    runner_up: str
    reasons: tuple[Reason, ...] = ()
    contrast: tuple[Reason, ...] = ()
    """What favours the leading class over the runner-up."""


def explain(model: Model, results: Results, step: int, system: UnitSystem = "SI") -> Explanation:
    """Explain one step of one run, from its stored results up to that step."""
    ranked = [int(index) for index in np.argsort(-results.probability[step])]
    verdict = int(results.diagnosis[step])
    leading = verdict if verdict < len(model.classes) else ranked[0]
    runner_up = next(index for index in ranked if index != leading)
    names = model.classes[leading], model.classes[runner_up]
    if leading == 0:
        return Explanation(*names)

    rows = _rows_to_replay(model, results, _deciding_step(model, results, step))
    features = results.features[rows]
    count = len(model.sensors)
    by_sensor = features[:, : SENSOR_FEATURES * count].reshape(-1, SENSOR_FEATURES, count)
    departure = np.abs(by_sensor[_BEATS_BEFORE:, 1:3]).max(axis=(0, 1))
    if results.probability[rows[0], 0] < _CALM:
        # The run began inside the event, so it has no baseline of its own.
        departure = np.max([departure, *np.abs(by_sensor[-1, [0, 3]])], axis=0)
        features[:_BEATS_BEFORE, : SENSOR_FEATURES * count] = 0
    departure[results.flagged[step] | results.missing[step]] = 0
    groups = _candidates(model, departure)
    if not groups:
        return Explanation(*names)

    logits = _replay_without_each(model, features, groups)
    rivals = np.delete(logits, leading, axis=0)
    odds = logits[leading] - np.logaddexp.reduce(rivals, axis=0)
    margin = logits[leading] - logits[runner_up]
    before, recent = rows[0], max(0, step - _LOOK_BACK_BEATS * model.design.stride)

    def reasons(scores: Floats) -> tuple[Reason, ...]:
        drops = scores[0] - scores[1:]
        strongest = [
            i
            for i in np.argsort(-drops)[:_REASONS]
            if drops[i] > _SMALLEST_SHARE_OF_BEST * abs(drops.max())
        ]
        found = []
        for index in strongest:
            column = groups[index][0]
            sensor, trace = model.sensors[column], results.filtered[:, column]
            text = describe(sensor, trace[before : step + 1], float(trace[recent]), system)
            found.append(Reason(sensor.tag, float(drops[index]), text))
        return tuple(found)

    return Explanation(*names, reasons(odds), reasons(margin))


def _deciding_step(model: Model, results: Results, step: int) -> int:
    """A verdict rests on the time of its confirmation; later, every event looks like a trip."""
    verdicts = results.diagnosis[: step + 1]
    if model.verdicts[verdicts[-1]] == DIAGNOSING:
        return step
    others = np.flatnonzero(verdicts != verdicts[-1])
    confirmed = int(others[-1]) + 1 if len(others) else 0
    return min(step, confirmed + _BEATS_AFTER_CONFIRMATION * model.design.stride)


def _rows_to_replay(model: Model, results: Results, step: int) -> Ints:
    """A few beats before the plant left normal, then the time since, thinning as it goes."""
    stride = model.design.stride
    calm = np.flatnonzero(results.probability[: step + 1, 0] > _CALM)
    last_calm = int(calm[-1]) if len(calm) else 0
    before = last_calm - stride * np.arange(_BEATS_BEFORE + 2, 2, -1)
    beats = max(1, (step - last_calm) // stride)
    offsets = np.unique(np.geomspace(1, beats, _BEATS_REPLAYED).round().astype(int))
    after = last_calm + stride * offsets
    return np.concatenate([before, after]).clip(0, step)


def _candidates(model: Model, departure: Floats) -> list[list[int]]:
    """The sensors that moved most, each with its redundant channels, which say the same."""
    groups: dict[str, list[int]] = {}
    for column in np.argsort(-departure):
        sensor = model.sensors[column]
        quantity = sensor.channel_of or sensor.tag
        if quantity in groups:
            groups[quantity].append(int(column))
        elif len(groups) < _CANDIDATES and departure[column] > _SMALLEST_DEPARTURE:
            groups[quantity] = [int(column)]
    return list(groups.values())


def _replay_without_each(model: Model, features: Floats, groups: list[list[int]]) -> Floats:
    """Class logits, classes × lanes: the first lane has everything, each other lacks one group."""
    lanes = np.repeat(features[:, :, None], 1 + len(groups), axis=2)
    offsets = len(model.sensors) * np.arange(SENSOR_FEATURES)[:, None]
    for lane, group in enumerate(groups, start=1):
        columns = (offsets + group).ravel()
        lanes[:, columns, lane] = features[0, columns]
    hidden = np.zeros((model.classifier.width, lanes.shape[2]), dtype=np.float32)
    logits, _ = model.projecting_classifier(lanes, hidden)
    mean: Floats = logits[_BEATS_BEFORE:, : len(model.classes)].mean(axis=0)
    return mean
