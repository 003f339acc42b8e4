"""The pipeline's results on a batch of trials, boiled down to rows of two tables."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import polars as pl

from npp_console.diagnosis.model import Model
from npp_console.diagnosis.results import Results
from npp_console.learning.examples import Example
from npp_console.learning.outcomes import (
    SUSTAINED_SECONDS,
    never_sustained,
    outcomes,
    steps_after_start,
    true_classes,
)
from npp_console.learning.trials import LEAD_SECONDS, SECONDS_AFTER, Trials
from npp_console.plant.arrays import Floats, Ints
from npp_console.plant.definition import NORMAL, Plant
from npp_console.plant.errors import InputError

EARLY, LATE = HORIZONS = (60, 300)
"""The seconds after an event's start at which errors are reported."""
SPACING = 30
_EVEN_MOMENTS = range(-int(LEAD_SECONDS[0] // SPACING) * SPACING, int(SECONDS_AFTER) + 1, SPACING)
MOMENTS = np.array(sorted({*_EVEN_MOMENTS, 10, 20, 40}))

Progress = Callable[[str], None]
"""Told in words what is being done."""


@dataclass(frozen=True)
class Scores:
    """A table is None if no section that fills it was scored."""

    trials: pl.DataFrame | None
    guesses: pl.DataFrame | None
    runs: int
    """Those of events that the model was taught."""
    trained_on: int | None
    """How many of the runs the model was trained on; None if it keeps no record."""
    long_running: pl.DataFrame | None = None


def load_model(path: Path, plant: Plant) -> Model:
    model = Model.load(path)
    if model.tags != tuple(sensor.tag for sensor in plant.inputs) or model.step != plant.step:
        raise InputError(
            f"{path} was not made for {plant.id} as it stands: its sensors or its step differ."
        )
    return model


def describe_runs(examples: Sequence[Example]) -> pl.DataFrame:
    return pl.DataFrame(
        [(example.name, example.label.event, example.label.size) for example in examples],
        schema={"run": pl.String, "event": pl.String, "size": pl.Float64},
        orient="row",
    )


def trial_rows(
    model: Model, examples: Sequence[Example], trials: Trials, results: Results
) -> pl.DataFrame:
    """A row for each trial."""
    found, truth = outcomes(model, trials, results), true_classes(trials, model.classes)
    runs, count = np.arange(len(examples)), len(examples)
    final = [model.verdicts[verdict] for verdict in found.final]
    named_another = [
        bool(_events_named(model, verdicts[:length]) - {example.label.event, *example.parts})
        for example, verdicts, length in zip(
            examples, results.diagnosis, trials.lengths, strict=True
        )
    ]
    rows = describe_runs(examples).with_columns(
        wrong_advice=found.wrong_advice,
        confirmed_after=found.confirmed_after,
        stands_late=results.diagnosis[runs, steps_after_start(trials, LATE)] == truth,
        criterion_met=~never_sustained(trials, results.probability, truth),
        final=pl.Series(final),
        ends_as_part=np.array([end in e.parts for end, e in zip(final, examples, strict=True)]),
        named_another=np.array(named_another),
        healthy_flagged=found.healthy_flagged,
        left_flagged=found.healthy_left_flagged,
        large_faults=np.bincount(found.large_fault_runs, minlength=count),
        late_faults=np.bincount(found.large_fault_runs[found.flagged_late], minlength=count),
        faults=np.bincount(found.fault_runs, minlength=count),
        estimate_errors=np.bincount(found.fault_runs, found.estimate_error, count).astype(float),
    )
    # A run that ends sooner could not meet the criterion, whatever the model said.
    long_enough = pl.Series(_seconds_after_start(trials) > SUSTAINED_SECONDS)
    return rows.with_columns(criterion_met=pl.when(long_enough).then("criterion_met"))


def pipeline_guesses(
    model: Model, examples: Sequence[Example], trials: Trials, results: Results
) -> pl.DataFrame:
    """A row for each trial and moment. A run that is over by a horizon stands by its last word."""
    steps = np.stack([steps_after_start(trials, seconds) for seconds in MOMENTS], axis=1)
    is_due = (_seconds_after_start(trials)[:, None] >= MOMENTS) | np.isin(MOMENTS, HORIZONS)
    runs, moments = np.nonzero(is_due)
    probability = results.probability[runs, steps[runs, moments]]
    return guess_rows(describe_runs(examples)[runs], MOMENTS[moments], model.classes, probability)


def guess_rows(
    runs: pl.DataFrame, seconds: Ints, classes: Sequence[str], probability: Floats
) -> pl.DataFrame:
    rows = runs.with_columns(
        seconds=seconds.astype(np.int32),
        guess=pl.Series(classes).gather(probability.argmax(axis=1)),
        confidence=probability.max(axis=1).astype(np.float32),
    )
    truth = pl.when(pl.col("seconds") > 0).then("event").otherwise(pl.lit(NORMAL))
    return rows.with_columns(right=pl.col("guess") == truth)


def _events_named(model: Model, verdicts: Ints) -> set[str]:
    return {model.verdicts[verdict] for verdict in np.unique(verdicts)} & {*model.design.events}


def _seconds_after_start(trials: Trials) -> Floats:
    starts = np.array([label.start for label in trials.labels])
    seconds: Floats = (trials.lengths - 1) * trials.step - starts
    return seconds
