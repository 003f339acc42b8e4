"""Labelled runs, as training and scoring take them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from npp_console.plant.arrays import Floats
from npp_console.plant.definition import NORMAL, UNKNOWN
from npp_console.runs.run import Label


@dataclass(frozen=True)
class Example:
    readings: Floats
    """Time × inputs on the model's step, in the sensors' own units."""
    label: Label
    name: str = ""
    truth: Floats | None = None
    """What sound sensors would have read, if any in `readings` had failed."""
    parts: tuple[str, ...] = ()
    """For a run labelled unknown because it holds several events: those events."""


def events_of(labels: Sequence[Label]) -> dict[str, tuple[str, ...]]:
    """The events among some labels, each with the locations at which it was seen."""
    names = sorted({label.event for label in labels} - {NORMAL, UNKNOWN})
    return {
        name: tuple(
            sorted({label.location for label in labels if label.event == name and label.location})
        )
        for name in names
    }


def stretched(values: Floats, positions: Floats) -> Floats:
    """Rows at fractional positions, interpolated; beyond either end, that end's row."""
    positions = positions.clip(0, len(values) - 1)
    before = positions.astype(int)
    after = np.ceil(positions).astype(int)
    fraction = (positions - before).astype(np.float32)[:, None]
    rows: Floats = values[before] + fraction * (values[after] - values[before])
    return rows
