"""Whether a confirmed event gives way once a second one, minutes later, has begun to show."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from npp_console.diagnosis.model import Model
from npp_console.diagnosis.results import Results
from npp_console.learning.examples import Example, are_visible
from npp_console.learning.trials import Trials
from npp_console.plant.definition import Plant
from npp_console.plant.spans import Spans

SECONDS_TO_GIVE_WAY = 180.0


def shows_in_time(example: Example, plant: Plant) -> bool:
    return _step_of_showing(example, Spans(plant.inputs), plant.step) is not None


def sequel_columns(
    model: Model, examples: Sequence[Example], trials: Trials, results: Results
) -> pl.DataFrame:
    """What the trials of this section have besides every trial's columns. They are not cut."""
    spans, rows = Spans(model.sensors), []
    for example, verdicts, length in zip(examples, results.diagnosis, trials.lengths, strict=True):
        is_first = verdicts[:length] == model.verdicts.index(example.parts[0])
        begins = (example.readings != example.first_alone).any(axis=1).argmax()
        shows = _step_of_showing(example, spans, trials.step)
        assert shows is not None
        in_time = not is_first[shows + round(SECONDS_TO_GIVE_WAY / trials.step) :].any()
        rows.append((example.parts[1], bool(is_first[begins]), in_time, bool(is_first[-1])))
    names = ["second_event", "stood_before", "gives_way_in_time", "stands_after"]
    return pl.DataFrame(rows, schema=names, orient="row")


def _step_of_showing(example: Example, spans: Spans, step: float) -> int | None:
    """None, unless the second event shows with time left to give way to it."""
    assert example.first_alone is not None
    both, alone = (spans.to_share(x).clip(0, 1) for x in (example.readings, example.first_alone))
    in_time = are_visible(np.abs(both - alone))[: -round(SECONDS_TO_GIVE_WAY / step)]
    return int(in_time.argmax()) if in_time.any() else None
