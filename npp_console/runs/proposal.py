"""A preview of a table that fits no plant, and a proposal of how its columns map to one."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from npp_console.plant.arrays import Floats
from npp_console.plant.definition import Plant, Sensor
from npp_console.plant.errors import InputError, about
from npp_console.plant.layout import TableLayout
from npp_console.plant.units import gauge_unit, is_common_unit, kindred_units
from npp_console.runs.matching import match_columns
from npp_console.runs.opening import open_table, require_time
from npp_console.runs.plausibility import fits_in_unit, is_usual
from npp_console.runs.tables.table import Column

_PREVIEWED_ROWS = 20
_LEAST_LIKENESS = 0.6
_TAG_WITHIN_NAME = 0.9
_SHORTEST_STEM = 3
_VALUE_WEIGHT = 0.1
_ABBREVIATIONS = {
    "rcs": "reactor coolant",
    "sg": "steam generator",
    "pzr": "pressurizer",
    "przr": "pressurizer",
    "pressuriser": "pressurizer",
    "ctmt": "containment",
    "fw": "feed",
    "feedwater": "feed",
    "avg": "average",
    "lvl": "level",
    "nr": "narrow range",
    "wr": "wide range",
    "hl": "hot leg",
    "cl": "cold leg",
    "rwst": "refuelling water tank",
}


@dataclass(frozen=True)
class Preview:
    columns: Sequence[Column]
    time_heading: str | None
    time: Floats
    values: Floats
    """The first rows; none if the table cannot be read yet."""
    problem: str

    def first_value(self, position: int) -> float:
        return next((float(v) for v in self.values[:, position] if not math.isnan(v)), math.nan)


@dataclass(frozen=True)
class Pairing:
    position: int
    unit: str


def preview_table(path: Path, layout: TableLayout) -> Preview:
    with about(path.name):
        table = open_table(path, layout)
    columns = list(table.columns)
    time: Floats = np.empty(0)
    values: Floats = np.empty((0, len(columns)))
    problem = ""
    try:
        run = table.read(range(len(columns)))
        time, values = run.time[:_PREVIEWED_ROWS].copy(), run.values[:_PREVIEWED_ROWS].copy()
        require_time(table)
    except InputError as error:
        problem = str(error)
    return Preview(columns, table.time_heading, time, values, problem)


def propose_mapping(preview: Preview, plant: Plant) -> dict[str, Pairing]:
    """By tag, the column whose name is most like the sensor's, and the unit that its values fit."""
    matched = match_columns(preview.columns, plant, plant.layout).positions
    chosen = {tag: positions[0] for tag, positions in matched.items()}
    free = {
        position: _words(column.name)
        for position, column in enumerate(preview.columns)
        if position not in chosen.values()
    }
    candidates = []
    for sensor in plant.sensors:
        if sensor.tag in chosen:
            continue
        tag_words, name_words = _words(sensor.tag), _words(sensor.name)
        for position, words in free.items():
            likeness = _likeness(words, tag_words, name_words)
            if likeness >= _LEAST_LIKENESS:
                fits = _fitting_unit(preview.first_value(position), sensor) is not None
                candidates.append((likeness + _VALUE_WEIGHT * fits, sensor.tag, position))
    for _, tag, position in sorted(candidates, key=lambda candidate: -candidate[0]):
        if tag not in chosen and position not in chosen.values():
            chosen[tag] = position
    sensors = plant.sensor_by_tag
    pairings = {
        tag: Pairing(position, likely_unit(preview, position, sensors[tag]))
        for tag, position in chosen.items()
    }
    return pairings | _as_gauge(pairings, preview, plant)


def _as_gauge(pairings: dict[str, Pairing], preview: Preview, plant: Plant) -> dict[str, Pairing]:
    """Nearly nothing is atmospheric in any gauge unit, so the higher pressures must say which."""
    by_unit: dict[str, list[Sensor]] = {}
    for tag, pairing in pairings.items():
        if not is_common_unit(preview.columns[pairing.position].unit):
            by_unit.setdefault(plant.sensor_by_tag[tag].unit, []).append(plant.sensor_by_tag[tag])
    gauged: dict[str, Pairing] = {}
    for unit, sensors in by_unit.items():
        odd = [sensor for sensor in sensors if pairings[sensor.tag].unit != unit]
        if (gauge := gauge_unit(unit)) is None or not 0 < len(odd) < len(sensors):
            continue
        positions = {sensor.tag: pairings[sensor.tag].position for sensor in sensors}
        if all(fits_in_unit(preview.first_value(positions[one.tag]), gauge, one) for one in odd):
            gauged |= {tag: Pairing(position, gauge.symbol) for tag, position in positions.items()}
    return gauged


def likely_unit(preview: Preview, position: int, sensor: Sensor) -> str:
    stated = preview.columns[position].unit
    if is_common_unit(stated):
        return stated
    return _fitting_unit(preview.first_value(position), sensor) or sensor.unit


def _fitting_unit(value: float, sensor: Sensor) -> str | None:
    if is_usual(value, sensor):
        return sensor.unit
    usual = (sensor.low + sensor.high) / 2 if sensor.normal is None else sensor.normal
    distances = {
        unit.symbol: abs((value - unit.offset) / unit.scale - usual)
        for unit in kindred_units(sensor.unit)
        if fits_in_unit(value, unit, sensor)
    }
    return min(distances, key=distances.__getitem__, default=None)


def _words(name: str) -> list[str]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold()
    words = re.findall(r"[^\W_]+", spaced)
    return " ".join(_ABBREVIATIONS.get(word, word) for word in words).split()


def _likeness(words: list[str], tag_words: list[str], name_words: list[str]) -> float:
    """1 for the same words. A historian's path around the tag, as in U1.TAVG.PV, comes close."""
    if set(tag_words) <= set(words):
        return _TAG_WITHIN_NAME if len("".join(tag_words)) > 1 else _LEAST_LIKENESS
    # Loop A is not loop B, however alike the rest.
    loops = [{word for word in side if len(word) == 1} for side in (words, name_words)]
    if all(loops) and not loops[0] & loops[1]:
        return 0.0
    shared = sum(
        any(
            word == other or (len(word) >= _SHORTEST_STEM and other.startswith(word))
            for word in words
        )
        for other in name_words
    )
    return 2 * shared / max(len(words) + len(name_words), 1)
