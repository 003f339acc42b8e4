"""Finding a table's time, and turning it into seconds."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import polars as pl

from npp_console.plant.arrays import Floats
from npp_console.plant.files import not_one_of
from npp_console.plant.layout import TableLayout
from npp_console.plant.units import seconds_per
from npp_console.runs.errors import LayoutError
from npp_console.runs.limits import MAX_COLUMNS, MAX_DAYS
from npp_console.runs.tables.numbers import DecimalMark, parse_numbers
from npp_console.runs.tables.stamps import SECONDS_PER_DAY, looks_like_stamps, parse_stamps
from npp_console.runs.tables.table import Column, folded

# Simulators' tick counters whose length is known, in seconds: KAERI's Compact Nuclear Simulator's.
_KNOWN_TICKS = {"kcntoms": 0.2}
_TICKS = ("tick", "ticks")
_DATES = ("date", "datum")
# Without spaces or punctuation, the likeliest first.
_TIME_NAMES = (
    *("time", "timestamp", "datetime", "simtime", "simulationtime", "elapsedtime", "elapsed"),
    *("seconds", "secs", "sec", "timeutc", "utc", "localtime", "zeit", "uhrzeit", "temps"),
    *("tiempo", "시간", "时间", *_KNOWN_TICKS, *_TICKS, *_DATES, "ts", "t"),
)
_SPREADSHEET_DAYS = (30_000, 80_000)
_FINEST_SECONDS = 0.005
_MOST_DECIMALS = 9
_HALF_AND_A_LITTLE = 0.51
# 20240314100000: far from any count of seconds or milliseconds since 1970.
_STAMPS_AS_NUMBERS = (1.9e13, 2.1e13)
# Counted from 1970, today is past 10^9 in seconds: the size of a count gives its unit.
_UNIX_UNITS = ((1e17, 1e-9), (1e14, 1e-6), (1e11, 1e-3))


@dataclass(frozen=True)
class Clock:
    """Where a table's time is. More than one position means that its name repeats."""

    positions: tuple[int, ...]
    date: int | None
    column: Column

    @property
    def all_positions(self) -> tuple[int, ...]:
        return self.positions if self.date is None else (*self.positions, self.date)


def names_time(column: Column, time_name: str | None) -> bool:
    if time_name is not None and folded(time_name) in (folded(column.heading), folded(column.name)):
        return True
    return _stem_and_unit(column.name)[0] in _TIME_NAMES


def find_clock(
    columns: Sequence[Column], first_row: Sequence[str], layout: TableLayout
) -> Clock | None:
    stems = [_stem_and_unit(column.name)[0] for column in columns]
    if layout.time is not None:
        name = folded(layout.time)
        positions = [
            index
            for index, column in enumerate(columns)
            if name in (folded(column.heading), folded(column.name))
        ]
        if not positions:
            names = [column.name for column in columns]
            raise LayoutError(f"the time column {not_one_of(layout.time, names)}")
    elif best := next((name for name in _TIME_NAMES if name in stems), None):
        positions = [index for index, stem in enumerate(stems) if stem == best]
        positions = [index for index in positions if columns[index] == columns[positions[0]]]
    else:
        positions = [index for index, cell in enumerate(first_row) if re.search(r"\d:\d\d", cell)]
        positions = [index for index in positions[:1] if index < len(columns)]
    if not positions:
        return None
    if layout.duplicates:
        positions = [positions[0 if layout.duplicates == "first" else -1]]
    dates = (index for index, stem in enumerate(stems) if stem in _DATES and index not in positions)
    return Clock(tuple(positions), next(dates, None), columns[positions[0]])


def read_seconds(
    clock: Clock,
    cells: pl.DataFrame,
    tags: pl.Series | None,
    layout: TableLayout,
    mark: DecimalMark,
) -> Floats:
    """Seconds from any origin; NaN where a row has no time. Only a long table's rows have tags."""
    times, *others = (cells.get_column(str(position)) for position in clock.positions)
    if not all(times.equals(other) for other in others):
        raise LayoutError(
            f"more than one column is named {clock.column.heading}, and they differ. "
            "Say which holds the time with --duplicates first or --duplicates last."
        )
    cast = times.cast(pl.Float64, strict=False)
    numbers, (earliest, latest) = cast.to_numpy(), _STAMPS_AS_NUMBERS
    may_be_stamps = cast.null_count() or ((numbers >= earliest) & (numbers <= latest)).all()
    if may_be_stamps and looks_like_stamps(times):
        dates = None if clock.date is None else cells.get_column(str(clock.date))
        return parse_stamps(times, dates, tags, layout)
    plain = mark == "point" and not cast.null_count()
    counts = numbers if plain else parse_numbers(times, mark)
    counts = np.where(np.isfinite(counts), counts, np.nan)
    known = counts[~np.isnan(counts)]
    if not len(known):
        return counts
    with np.errstate(over="ignore"):
        scale = layout.time_scale or _seconds_per_count(clock.column, known)
        if scale > 1 and (whole := _whole_seconds(counts, scale)) is not None:
            return whole - np.nanmin(whole)
        decimals = 2 if scale == SECONDS_PER_DAY else 6
        seconds: Floats = np.round((counts - known.min()) * scale, decimals)
    return seconds


def _whole_seconds(counts: Floats, scale: float) -> Floats | None:
    """Minutes, hours or days as whole seconds, if that is what they were rounded from.

    Taken as written, 0.17 min would miss the step at 10 s.
    """
    whole: Floats = np.round(counts * scale)
    for decimals in range(_MOST_DECIMALS):
        if np.array_equal(np.round(counts, decimals), counts, equal_nan=True):
            resolution = scale / 10**decimals
            error = np.nanmax(np.abs(whole - counts * scale))
            return whole if resolution < 1 and error < _HALF_AND_A_LITTLE * resolution else None
    return None


def _seconds_per_count(column: Column, counts: Floats) -> float:
    stem, unit = _stem_and_unit(column.name)
    unit = column.unit or unit
    if scale := seconds_per(unit) or _KNOWN_TICKS.get(stem):
        return scale
    if stem in _TICKS or folded(unit) in _TICKS:
        raise LayoutError(
            f"its time, {column.heading}, is in ticks. Give the seconds per tick with --time-scale."
        )
    first, last = counts.min(), counts.max()
    if _SPREADSHEET_DAYS[0] < first < _SPREADSHEET_DAYS[1] and last - first <= MAX_DAYS:
        gaps = np.diff(np.unique(counts))
        if len(gaps) and gaps.min() < _FINEST_SECONDS:
            return SECONDS_PER_DAY
    return next((seconds for least, seconds in _UNIX_UNITS if first > least), 1.0)


@lru_cache(maxsize=MAX_COLUMNS)
def _stem_and_unit(name: str) -> tuple[str, str]:
    """`Sim_Time_ms` is the stem simtime, in ms."""
    words = re.findall(r"[^\W_]+", name.casefold())
    if len(words) > 1 and seconds_per(words[-1]) and words[:-1] != ["t"]:
        return "".join(words[:-1]), words[-1]
    return "".join(words), ""
