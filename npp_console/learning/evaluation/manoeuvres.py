"""Whether a confirmed event outlasts an operator's action that training never showed."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from npp_console.diagnosis.model import Model
from npp_console.diagnosis.results import Results
from npp_console.learning.examples import Example
from npp_console.learning.outcomes import true_classes
from npp_console.learning.simulated import ManoeuvredExample
from npp_console.learning.trials import Trials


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
