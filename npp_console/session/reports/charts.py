"""The geometry of a report's trends; `templates/chart.html` draws it as SVG."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from npp_console.plant.arrays import Floats
from npp_console.plant.definition import Sensor
from npp_console.plant.units import UnitSystem, display_unit
from npp_console.session.ticks import multiples, round_step, time_ticks
from npp_console.session.wording import clock

WIDTH, HEIGHT = 400, 110
"""Of the area inside the axes."""
_MOST_GAPS_BETWEEN_TICKS = 5
_MARGIN = 0.06
_SMALLEST_SHARE_OF_SPAN = 0.01

Style = Literal["reading", "estimate", "truth", "second", "third", "fourth"]


@dataclass(frozen=True)
class Series:
    label: str
    values: Floats
    style: Style = "reading"


@dataclass(frozen=True)
class Line:
    label: str
    style: Style
    path: str


@dataclass(frozen=True)
class Chart:
    title: str
    lines: list[Line]
    x_ticks: list[tuple[float, str]]
    y_ticks: list[tuple[float, str]]
    marks: list[tuple[float, str]]
    width: int = WIDTH
    height: int = HEIGHT


def sensor_chart(
    sensor: Sensor,
    time: Floats,
    series: Sequence[Series],
    marks: Sequence[tuple[float, str]],
    units: UnitSystem,
) -> Chart:
    unit = display_unit(sensor.unit, units)
    name = sensor.tag if sensor.name == sensor.tag else f"{sensor.name} ({sensor.tag})"
    title = f"{name}, {unit.symbol}" if unit.symbol else name
    shown = [Series(one.label, one.values * unit.scale + unit.offset, one.style) for one in series]
    if sensor.scale == "log":
        floor = sensor.low * unit.scale
        shown = [Series(one.label, np.log10(one.values.clip(floor)), one.style) for one in shown]
        low, high = _extent(shown, smallest=1.0)
        decades = range(math.ceil(low), math.floor(high) + 1, max(1, round((high - low) / 4)))
        ticks = [(float(decade), f"{10.0**decade:g}") for decade in decades]
    elif sensor.states:
        low, high = _extent(shown, smallest=2.0)
        ticks = [(float(at), word) for at, word in enumerate(sensor.states) if low <= at <= high]
    else:
        smallest = _SMALLEST_SHARE_OF_SPAN * (sensor.high - sensor.low) * unit.scale
        low, high = _extent(shown, smallest)
        spacing = round_step((high - low) / _MOST_GAPS_BETWEEN_TICKS)
        ticks = [(at, f"{at:,.6g}") for at in multiples(low, high, spacing)]
    return _chart(title, time, shown, marks, (low, high), ticks)


def percent_chart(
    title: str, time: Floats, series: Sequence[Series], marks: Sequence[tuple[float, str]]
) -> Chart:
    ticks = [(share, f"{share * 100:g} %") for share in (0.0, 0.5, 1.0)]
    return _chart(title, time, series, marks, (-_MARGIN, 1 + _MARGIN), ticks)


def _chart(
    title: str,
    time: Floats,
    series: Sequence[Series],
    marks: Sequence[tuple[float, str]],
    extent: tuple[float, float],
    ticks: list[tuple[float, str]],
) -> Chart:
    low, high = extent
    duration = float(time[-1]) or 1.0
    across, down = WIDTH / duration, HEIGHT / (high - low)
    return Chart(
        title,
        lines=[
            Line(one.label, one.style, _path(time * across, (high - one.values) * down))
            for one in series
        ],
        x_ticks=[
            (round(at * across, 1), clock(at))
            for at in time_ticks(0, duration, _MOST_GAPS_BETWEEN_TICKS)
        ],
        y_ticks=[(round((high - at) * down, 1), text) for at, text in ticks],
        marks=[(round(at * across, 1), text) for at, text in marks],
    )


def _extent(series: Sequence[Series], smallest: float) -> tuple[float, float]:
    known = np.concatenate([one.values[np.isfinite(one.values)] for one in series])
    low, high = (float(known.min()), float(known.max())) if len(known) else (0.0, 0.0)
    half = max(high - low, smallest) * (0.5 + _MARGIN)
    return (low + high) / 2 - half, (low + high) / 2 + half


def _path(x: Floats, y: Floats) -> str:
    """A long trace keeps the extremes of each unit of width. A gap lifts the pen."""
    if len(x) > 2 * WIDTH:
        starts = np.flatnonzero(np.diff(x.astype(int), prepend=-1))
        extremes = [np.fmin.reduceat(y, starts), np.fmax.reduceat(y, starts)]
        y = np.array(extremes, dtype=float).T.ravel()
        x = np.repeat(x[starts], 2)
    known = np.isfinite(y)
    joined = np.append(False, known[:-1])
    return "".join(
        f"L{across:.1f} {down:.1f}" if is_joined else f"M{across:.1f} {down:.1f}h0"
        for across, down, is_joined in zip(x[known], y[known], joined[known], strict=True)
    )
