"""Historians' long format: a row for each reading, with its tag, time and value."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from npp_console.plant.arrays import Floats
from npp_console.plant.errors import InputError
from npp_console.runs import limits
from npp_console.runs.run import Run
from npp_console.runs.tables.table import Column, column_headed

_TAG_NAMES = (
    *("tag", "tagname", "point", "pointname", "sensor", "signal", "variable", "parameter"),
    *("channel", "item", "name", "id"),
)
_VALUE_NAMES = ("value", "val", "reading")
_UNIT_NAMES = ("unit", "units", "uom", "engunits")
_QUALITY_NAMES = ("quality", "status")
_BAD_QUALITY = r"(?i)bad|fail|timeout|no data|invalid|error|offline"
_MOST_COLUMNS = 12
# Tags are logged at their own times, so a reading stands for this many of its usual intervals.
_HELD_INTERVALS = 1.5
# A historian that logs on change still repeats a steady value now and then.
_MOST_REPEATED_SHARE = 0.05
_LEAST_SELDOM_TAGS = 3
_ON_CHANGE_NOTE = "Tags seem to be logged only on change, so each value stands until the next."


@dataclass(frozen=True)
class _Log:
    """One tag's readings, in order of time."""

    times: Floats
    values: Floats


@dataclass(frozen=True)
class LongColumns:
    tag: int
    value: int
    unit: int | None
    quality: int | None

    @property
    def described_by(self) -> list[int]:
        return [index for index in (self.tag, self.unit, self.quality) if index is not None]


def find_long_columns(columns: Sequence[Column]) -> LongColumns | None:
    if len(columns) > _MOST_COLUMNS:
        return None
    names = [re.sub(r"[\W_]", "", column.name.casefold()) for column in columns]

    def position(wanted: Sequence[str]) -> int | None:
        return next((names.index(name) for name in wanted if name in names), None)

    tag, value = position(_TAG_NAMES), position(_VALUE_NAMES)
    if tag is None or value is None:
        return None
    return LongColumns(tag, value, position(_UNIT_NAMES), position(_QUALITY_NAMES))


def pivot(time: Floats, values: Floats, cells: pl.DataFrame, long: LongColumns) -> Run:
    def words(position: int | None) -> pl.Expr:
        cell = pl.lit("") if position is None else pl.col(str(position))
        return cell.fill_null("").str.strip_chars()

    is_bad = words(long.quality).str.contains(_BAD_QUALITY)
    readings = (
        cells.with_columns(time=pl.Series(time), value=pl.Series(values))
        .select(
            "time", tag=words(long.tag), unit=words(long.unit), value=pl.when(~is_bad).then("value")
        )
        .filter(pl.col("tag") != "")
        .with_columns(key=pl.col("tag").str.to_lowercase())
    )
    if readings.is_empty():
        raise InputError("no row names a tag.")
    times = np.unique(readings.get_column("time").to_numpy())
    limits.check_shape(len(times), readings.get_column("key").n_unique())

    columns, logs = [], []
    for of_tag in readings.partition_by("key", maintain_order=True):
        column = column_headed(of_tag.item(0, "tag"))
        units = sorted(set(of_tag.get_column("unit").unique()) - {""})
        if len(units) > 1:
            raise InputError(f"{column.name} is given in more than one unit: {', '.join(units)}.")
        columns.append(Column(column.heading, column.name, units[0] if units else column.unit))
        own_times, first = np.unique(of_tag.get_column("time").to_numpy(), return_index=True)
        logs.append(_Log(own_times, of_tag.get_column("value").to_numpy()[first]))
    on_change = _is_logged_on_change(logs)
    return Run(
        time=times - times[0],
        tags=tuple(column.name for column in columns),
        values=np.stack([_held(log, times, on_change) for log in logs], axis=1),
        units={column.name: column.unit for column in columns if column.unit},
        notes=(_ON_CHANGE_NOTE,) if on_change else (),
    )


def _is_logged_on_change(logs: Sequence[_Log]) -> bool:
    """Hardly a reading repeats the one before it, and several tags are seldom logged."""
    counts = np.array([len(log.times) for log in logs])
    repeats = sum(np.count_nonzero(np.diff(log.values) == 0) for log in logs)
    seldom = np.count_nonzero(counts * 2 < counts.max())
    return bool(repeats < _MOST_REPEATED_SHARE * counts.sum() and seldom >= _LEAST_SELDOM_TAGS)


def _held(log: _Log, times: Floats, until_next: bool) -> Floats:
    newest = np.searchsorted(log.times, times, side="right") - 1
    is_current = newest >= 0
    if not until_next:
        hold = _HELD_INTERVALS * np.median(np.diff(log.times)) if len(log.times) > 1 else 0.0
        is_current &= times - log.times[newest] <= hold
    return np.where(is_current, log.values[newest], np.float32(np.nan))
