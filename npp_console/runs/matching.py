"""Matching a table's columns to a plant's sensors."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from npp_console.plant.arrays import Floats
from npp_console.plant.definition import Plant, Sensor
from npp_console.plant.errors import InputError
from npp_console.plant.layout import TableLayout
from npp_console.plant.units import conversion, is_common_unit
from npp_console.runs.errors import LayoutError, NoPlantError
from npp_console.runs.limits import MAX_COLUMNS
from npp_console.runs.run import Run
from npp_console.runs.tables.table import Column, Table, folded

LEAST_SHARE = 2 / 3
"""Of a plant's model inputs, the share that a file must have to count as that plant's."""
_MOST_NAMED = 8
_BEFORE_UNIT = re.compile(r"[_,/ ]+")


@dataclass(frozen=True)
class Match:
    """For each of a plant's sensors that a table has, the positions of columns with its name."""

    plant: Plant
    columns: Sequence[Column]
    layout: TableLayout
    positions: dict[str, list[int]]

    @property
    def absent_inputs(self) -> list[str]:
        return [sensor.tag for sensor in self.plant.inputs if sensor.tag not in self.positions]

    @property
    def share(self) -> float:
        return 1 - len(self.absent_inputs) / max(len(self.plant.inputs), 1)

    @property
    def picked(self) -> list[int]:
        return [position for positions in self.positions.values() for position in positions]

    @property
    def declared_units(self) -> dict[str, str]:
        """By tag, the units that the file or its layout gives."""
        given = self.layout.units or {}
        return {
            tag: unit
            for tag, positions in self.positions.items()
            if (unit := given.get(tag) or self.columns[positions[0]].unit)
        }

    def in_plant_terms(self, values: Floats) -> tuple[Floats, list[str]]:
        """Given the `picked` columns, one for each matched sensor in its own unit, and notes."""
        values = self._without_repeats(values)
        declared = self.declared_units
        converted, unknown = [], []
        for index, tag in enumerate(self.positions):
            sensor, unit = self.plant.sensor_by_tag[tag], declared.get(tag)
            if not unit or not sensor.unit or unit == sensor.unit:
                continue
            if (factors := _conversion(unit, sensor)) is None:
                unknown.append(f"{tag} ({unit})")
            elif factors != (1.0, 0.0):
                with np.errstate(over="ignore"):
                    values[:, index] = values[:, index].astype(np.float64) * factors[0] + factors[1]
                values[np.isinf(values[:, index]), index] = np.nan
                converted.append(f"{tag} from {unit}")
        notes = []
        if converted:
            notes.append(f"Converted to the plant's units: {listed(converted)}.")
        if unknown:
            notes.append(f"Units not known, and taken to be the plant's own: {listed(unknown)}.")
        if absent := self.absent_inputs:
            notes.append(f"The file has no column for {listed(absent)}.")
        return values, notes

    def _without_repeats(self, values: Floats) -> Floats:
        if values.shape[1] == len(self.positions):
            return values
        firsts = np.cumsum([0, *map(len, self.positions.values())])
        for tag, first, end in zip(self.positions, firsts, firsts[1:], strict=False):
            for other in range(first + 1, end):
                if not np.array_equal(values[:, first], values[:, other], equal_nan=True):
                    raise LayoutError(
                        f"more than one column is named {tag}, and they differ. Rename one, or "
                        "say which to read with --duplicates first or --duplicates last."
                    )
        return values[:, firsts[:-1]]


def match_columns(columns: Sequence[Column], plant: Plant, layout: TableLayout) -> Match:
    columns = [_with_trailing_unit(column, plant) for column in columns]
    by_name: dict[str, list[int]] = {}
    for position, column in enumerate(columns):
        for name in {folded(column.heading), folded(column.name)}:
            by_name.setdefault(name, []).append(position)
    renamed = layout.columns or {}
    positions = {}
    for sensor in plant.sensors:
        name = renamed.get(sensor.tag, sensor.tag)
        found = by_name.get(folded(name), [])
        if not found and sensor.tag not in renamed:
            found = by_name.get(folded(sensor.name), [])
        if len(found) > 1:
            # Two sensors' tags may differ only in letter case.
            twins = {tag for tag in plant.tags if folded(tag) == folded(name)} - {name}
            found = [position for position in found if columns[position].name not in twins]
        if found and layout.duplicates:
            found = [found[0 if layout.duplicates == "first" else -1]]
        if found:
            positions[sensor.tag] = found
    return Match(plant, columns, layout, positions)


def read_matched(table: Table, match: Match, with_other_columns: bool) -> Run:
    picked = match.picked
    others = sorted(set(range(len(table.columns))) - set(picked)) if with_other_columns else []
    run = table.read([*picked, *others])
    count = len(picked)
    values, notes = match.in_plant_terms(run.values[:, :count])
    truth = None if run.truth is None else match.in_plant_terms(run.truth[:, :count])[0]
    tags = list(match.positions)
    sensors = match.plant.sensor_by_tag
    units = {tag: sensors[tag].unit for tag in tags if sensors[tag].unit}
    if others:
        kept = count + np.flatnonzero(~np.isnan(run.values[:, count:]).all(axis=0))
        columns = [table.columns[others[index - count]] for index in kept]
        names = distinct_names(columns, taken=match.plant.tags)
        tags += names
        units |= {
            name: column.unit for name, column in zip(names, columns, strict=True) if column.unit
        }
        values = np.hstack([values, run.values[:, kept]])
        if truth is not None and run.truth is not None:
            truth = np.hstack([truth, run.truth[:, kept]])
    return replace(
        run,
        tags=tuple(tags),
        values=values,
        truth=truth,
        units=units,
        plant=match.plant.id,
        notes=(*run.notes, *notes),
    )


def distinct_names(columns: Sequence[Column], taken: Sequence[str] = ()) -> list[str]:
    """A name for each column: its own where that is free, else its heading or a numbered one."""
    names: list[str] = []
    used = set(taken)
    for column in columns:
        name = column.heading if column.name in used else column.name
        number = 1
        while name in used:
            number += 1
            name = f"{column.name} ({number})"
        used.add(name)
        names.append(name)
    return names


def listed(names: Sequence[str], most: int = _MOST_NAMED) -> str:
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more


def _with_trailing_unit(column: Column, plant: Plant) -> Column:
    """`P_psig` and `P, psig` are the sensor P in psig, unless the plant has such a tag."""
    sensors = plant.sensor_by_tag
    for name, unit in () if column.unit else _names_and_units(column.name):
        sensor = sensors.get(name) or sensors.get(name.upper())
        if (
            sensor
            and sensor.unit
            and not (column.name in sensors or column.name.upper() in sensors)
        ):
            return Column(column.heading, name, unit)
    return column


@lru_cache(maxsize=MAX_COLUMNS)
def _names_and_units(text: str) -> tuple[tuple[str, str], ...]:
    """Each way to read `text` as a name and then a unit."""
    cuts = ((text[: gap.start()], text[gap.end() :]) for gap in _BEFORE_UNIT.finditer(text))
    # One letter is more often a loop or a channel than a unit.
    return tuple(
        (name, unit)
        for name, unit in cuts
        if is_common_unit(unit) and not (len(unit) == 1 and unit.isalpha())
    )


def _conversion(unit: str, sensor: Sensor) -> tuple[float, float] | None:
    """None where what stands in brackets is no unit that we know."""
    try:
        return conversion(unit, sensor.unit)
    except InputError as error:
        if is_common_unit(unit):
            raise NoPlantError(f"{sensor.tag} ({sensor.name}): {error}.") from error
        return None
