"""A live check as it is shown: met or not, with the values that it rests on."""

import math
from dataclasses import dataclass
from typing import Literal

from npp_console.guidance.results import AS_READ, TRUSTING, GuidanceResults, Outcome

Finding = Literal["met", "not met", "unknown", "unavailable", "by hand"]

_MOST_VALUES = 3


@dataclass(frozen=True)
class Measure:
    name: str
    unit: str
    column: int
    """In `GuidanceResults.values`."""
    tags: tuple[str, ...]


@dataclass(frozen=True)
class Basis:
    """What one condition reads on one plant."""

    column: int
    """In `GuidanceResults.checks`."""
    tags: tuple[str, ...]
    measures: tuple[Measure, ...]
    lacks_signal: bool
    """It asks for something that this plant does not measure."""


@dataclass(frozen=True)
class Value:
    measure: Measure
    value: float
    suspect: bool
    """It comes from a flagged sensor."""


@dataclass(frozen=True)
class CheckStatus:
    text: str
    finding: Finding
    values: tuple[Value, ...] = ()
    tags: tuple[str, ...] = ()
    """The sensors to plot."""


def check_status(
    text: str, basis: Basis, results: GuidanceResults, step: int, use_flags: bool
) -> CheckStatus:
    view = TRUSTING if use_flags else AS_READ
    outcome = results.checks.item(step, view, basis.column)
    finding: Finding = "met" if outcome == Outcome.MET else "not met"
    if outcome == Outcome.UNKNOWN:
        finding = "unavailable" if basis.lacks_signal else "unknown"
    values = []
    for measure in basis.measures[:_MOST_VALUES]:
        value = results.values.item(step, view, measure.column)
        as_read = results.values.item(step, AS_READ, measure.column)
        suspect = math.isnan(value) and not math.isnan(as_read)
        values.append(Value(measure, as_read if suspect else value, suspect))
    tags = dict.fromkeys(tag for value in values for tag in value.measure.tags)
    return CheckStatus(text, finding, tuple(values), tuple(tags) or basis.tags)
