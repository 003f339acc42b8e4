"""Whether a confirmed event outlasts an operator's action that training never showed."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from npp_console.diagnosis.model import Model
from npp_console.diagnosis.results import Results
from npp_console.learning.examples import Example
from npp_console.learning.outcomes import true_classes
from npp_console.learning.trials import Trials
from npp_console.simulator.manoeuvres import simulate_manoeuvres


@dataclass(frozen=True, kw_only=True)
class ManoeuvredExample(Example):
    manoeuvre: str
    seconds_into_event: float


def manoeuvred_examples(tags: Sequence[str], count: int, seed: int) -> Iterator[Example]:
    for number, found in enumerate(simulate_manoeuvres(count, seed)):
        label = found.run.label
        assert label is not None
        yield ManoeuvredExample(
            found.run.columns(tags),
            label,
            f"{label.event}, {found.manoeuvre} {number}",
            manoeuvre=found.manoeuvre,
            seconds_into_event=found.time - label.start,
        )


def manoeuvre_columns(
    model: Model, examples: Sequence[Example], trials: Trials, results: Results
) -> pl.DataFrame:
    """What the trials of this section have besides every trial's columns."""
    is_right = results.diagnosis == true_classes(trials, model.classes)[:, None]
    rows = []
    for run, example in enumerate(examples):
        assert isinstance(example, ManoeuvredExample)
        step = round((trials.labels[run].start + example.seconds_into_event) / trials.step)
        from_then_on = is_right[run, step : trials.lengths[run]]
        rows.append((example.manoeuvre, bool(from_then_on[0]), bool(np.all(from_then_on))))
    return pl.DataFrame(rows, schema=["manoeuvre", "stood_before", "stands_after"], orient="row")
