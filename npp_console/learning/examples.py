"""Labelled runs, as training and scoring take them."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from npp_console.plant.arrays import Bools, Floats, Ints
from npp_console.plant.definition import NORMAL, UNKNOWN
from npp_console.runs.run import Label

_JUMP = 0.15
VISIBLE = 0.03
"""A share of span."""
FEWEST_VISIBLE = 4
"""Fewer sensors than this can fail together, so they alone make no new event."""
_FAINTLY_VISIBLE, _FEWEST_FAINT = 0.015, 3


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
    lined_up: bool = False
    """An operator changed the equipment in service, so some readings are not the usual ones."""
    first_alone: Floats | None = None
    """If the second of `parts` comes minutes after the first: the readings without it."""
    oddity: str = ""
    """How the event is unusual. If it is slow, small or cleared, it need not show."""
    already_failed: tuple[int, ...] = ()
    """The inputs whose failure is in `readings`, and stays there when the run is scored."""


def fingerprint(example: Example) -> int:
    return zlib.crc32(np.ascontiguousarray(example.readings, np.float32).data)


def events_of(labels: Sequence[Label]) -> dict[str, tuple[str, ...]]:
    """The events among some labels, each with the locations at which it was seen."""
    names = sorted({label.event for label in labels} - {NORMAL, UNKNOWN})
    return {
        name: tuple(
            sorted({label.location for label in labels if label.event == name and label.location})
        )
        for name in names
    }


def are_visible(gaps: Floats) -> Bools:
    """For each row: whether more sensors are far off than could have failed."""
    visible: Bools = (gaps > VISIBLE).sum(axis=1) >= FEWEST_VISIBLE
    return visible


def is_echoed(gaps: Floats, steady: Bools | bool = True) -> Bools:
    """For each row: whether a steady sensor is far off, and others a little. A failure is alone."""
    echoed: Bools = (gaps > _FAINTLY_VISIBLE).sum(axis=1) >= _FEWEST_FAINT
    echoed &= ((gaps > VISIBLE) & steady).any(axis=1)
    return echoed


def between(first: Floats, second: Floats, fraction: Floats | float) -> Floats:
    """Interpolate shares of span. A jump is not smoothed: no valve was ever half tripped."""
    gap = second - first
    weight = np.where(np.abs(gap) > _JUMP, np.round(fraction), fraction).astype(np.float32)
    blend: Floats = first + weight * gap
    return blend


def stretched(shares: Floats, positions: Floats | Ints) -> Floats:
    """Rows at fractional positions; beyond either end, that end's row."""
    positions = positions.clip(0, len(shares) - 1)
    before, after = positions.astype(int), np.ceil(positions).astype(int)
    return between(shares[before], shares[after], (positions - before)[:, None])
