"""Any classifier with `fit` and `predict_proba`, on the same runs and draws as the pipeline.

A classifier is told when the event starts, which the pipeline is not: a separate copy of it is
fitted for each horizon, on windows that begin a fixed time before the event.
"""

import copy
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
import polars as pl
from numpy.typing import ArrayLike, NDArray

from npp_console.learning.evaluation.scoring import describe_runs, guess_rows
from npp_console.learning.examples import Example
from npp_console.learning.trials import CONDITIONS, LEAD_SECONDS, Condition, Trials
from npp_console.plant.arrays import Floats
from npp_console.plant.errors import InputError
from npp_console.plant.spans import Spans

SECONDS_BEFORE = LEAD_SECONDS[0]
_MOST_POINTS = 64


class Classifier(Protocol):
    """Windows are samples × time × sensors, in shares of span; events are their ids."""

    def fit(self, windows: Floats, events: NDArray[Any], /) -> object: ...

    def predict_proba(self, windows: Floats, /) -> ArrayLike:
        """A column for each of `classes_` or, without that attribute, for the sorted events."""


@dataclass(frozen=True)
class Entrant:
    """A classifier that is to be trained under only some of the conditions."""

    classifier: Classifier
    conditions: Sequence[Condition] = CONDITIONS


@dataclass(frozen=True)
class Windows:
    """Labelled windows, a sample for each run and condition."""

    values: dict[int, Floats]
    """For each horizon, samples × time × sensors."""
    samples: pl.DataFrame
    """Each sample's run, event, size and condition."""

    @classmethod
    def joined(cls, parts: Sequence[Windows]) -> Windows:
        values = {
            horizon: np.concatenate([part.values[horizon] for part in parts])
            for horizon in parts[0].values
        }
        return cls(values, pl.concat([part.samples for part in parts]))


def cut_windows(
    examples: Sequence[Example],
    trials: Trials,
    spans: Spans,
    condition: Condition,
    horizons: Sequence[int],
) -> Windows:
    onsets = np.array([round(label.start / trials.step) for label in trials.labels])
    runs = np.arange(len(onsets))[:, None]
    values = {}
    for horizon in horizons:
        steps = max(1, round((SECONDS_BEFORE + horizon) / trials.step))
        group = -(-steps // _MOST_POINTS)
        ages = np.arange(steps // group * group)[::-1]
        rows = (onsets + round(horizon / trials.step))[:, None] - ages
        shares = spans.to_share(trials.readings[runs, rows.clip(0, trials.lengths[:, None] - 1)])
        values[horizon] = shares.reshape(len(runs), -1, group, shares.shape[2]).mean(axis=2)
    return Windows(values, describe_runs(examples).with_columns(condition=pl.lit(condition.name)))


class FittedEntrant:
    def __init__(self, name: str, entrant: Entrant, training: Windows) -> None:
        self.name = name
        names = [condition.name for condition in entrant.conditions]
        chosen = training.samples["condition"].is_in(names).to_numpy()
        events = training.samples["event"].to_numpy()[chosen].astype(str)
        self._events = np.unique(events)
        self._copies = {horizon: copy.deepcopy(entrant.classifier) for horizon in training.values}
        for horizon, classifier in self._copies.items():
            classifier.fit(training.values[horizon][chosen], events)

    def guesses(self, windows: Windows) -> pl.DataFrame:
        runs, rows = windows.samples.drop("condition"), []
        for horizon, classifier in self._copies.items():
            probability = np.asarray(classifier.predict_proba(windows.values[horizon].copy()))
            classes = [str(name) for name in getattr(classifier, "classes_", self._events)]
            if probability.shape != (len(runs), len(classes)) or np.isnan(probability).any():
                raise InputError(
                    f"{self.name}: predict_proba should give {len(runs)} × {len(classes)} "
                    f"probabilities, none of them NaN, and gave an array of {probability.shape}."
                )
            rows.append(guess_rows(runs, np.full(len(runs), horizon), classes, probability))
        return pl.concat(rows)
