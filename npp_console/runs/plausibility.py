"""Telling, from its first readings, a file in other units or from another plant.

Only the start of a run is judged, since an accident may take true values anywhere, and only
agreement among several instruments counts, since any few of them may have failed.
"""

import math
from collections.abc import Collection, Mapping, Sequence

import numpy as np

from npp_console.plant.definition import Plant, Sensor
from npp_console.plant.units import DisplayUnit, kindred_units
from npp_console.runs.errors import NoPlantError
from npp_console.runs.gauge import check_gauge
from npp_console.runs.matching import listed
from npp_console.runs.run import Run

_FIRST_ROWS = 100
_BEYOND_SPAN = 0.25
_NEAR_NORMAL = 0.15
_LEAST_IN_ONE_UNIT = 3
_SHARE_OF_ONE_UNIT = 0.75
_SHARE_IMPROVED = 0.25
_TENFOLD = 0.1
_LEAST_BEYOND_SPAN = 5
_SHARE_BEYOND_SPAN = 0.25
_ROWS_TO_CONFIRM = 5
_LEAST_TO_WEIGH = 5
_LEAST_WITNESSES = 2
_LEAST_WEIGHT = 2
_PAST_SPAN = 0.03
_ABOUT_NORMAL = 0.35


def check_plausible(run: Run, plant: Plant, declared: Collection[str]) -> list[str]:
    """Refuse the run, or return notes on single instruments that look wrong from the start.

    The `declared` tags have a unit in the file, which stands against all but strong evidence.
    """
    readings = first_readings(run, plant)
    if not readings:
        raise NoPlantError(f"it has no numbers for any instrument of the plant {plant.id}.")
    sensors = plant.sensor_by_tag
    undeclared = {tag: value for tag, value in readings.items() if tag not in declared}
    suspected = suspected_units(readings, plant) or _borne_out_units(run, undeclared, plant)
    if suspected:
        tag, unit = next(iter(suspected.items()))
        raise NoPlantError(
            f"{listed(list(suspected))} look as if in other units than the plant {plant.id} "
            f"expects: {tag} starts at {readings[tag]:g}, which fits {unit} and not "
            f"{sensors[tag].unit}. Give units in the header, as in '{tag} [{unit}]'. "
            "If the units are right, it is from another plant."
        )
    return [*_check_spans(readings, plant), *check_gauge(run, undeclared, plant)]


def _check_spans(readings: Mapping[str, float], plant: Plant) -> list[str]:
    sensors = plant.sensor_by_tag
    beyond = [tag for tag, value in readings.items() if _is_beyond_span(value, sensors[tag])]
    if not beyond:
        return []
    sensor = sensors[beyond[0]]
    span = f"{sensor.low:g} to {sensor.high:g} {sensor.unit}".strip()
    example = f"{sensor.tag} starts at {readings[sensor.tag]:g}, and its span is {span}"
    if len(beyond) >= max(_LEAST_BEYOND_SPAN, _SHARE_BEYOND_SPAN * len(readings)):
        raise NoPlantError(
            f"it is from another plant than {plant.id}, or in other units: {len(beyond)} "
            f"instruments start far outside their spans. {example}."
        )
    return [f"Far outside the span, so failed or in another unit: {listed(beyond)}. {example}."]


def first_readings(run: Run, plant: Plant) -> dict[str, float]:
    """The first number of each model input that has one early in the run."""
    early = run.values[:_FIRST_ROWS]
    first = early[np.isnan(early).argmin(axis=0), np.arange(len(run.tags))]
    if np.isnan(first).all():
        first = run.values[np.isnan(run.values).argmin(axis=0), np.arange(len(run.tags))]
    sensors = plant.sensor_by_tag
    return {
        tag: value
        for tag, value in zip(run.tags, first.tolist(), strict=True)
        if tag in sensors and sensors[tag].model_input and not math.isnan(value)
    }


def suspected_units(readings: Mapping[str, float], plant: Plant) -> dict[str, str]:
    """By tag, another unit in which nearly all instruments of one unit would make sense."""
    by_unit: dict[str, list[Sensor]] = {}
    for tag, value in readings.items():
        sensor = plant.sensor_by_tag[tag]
        if value != 0 and sensor.normal != 0:
            by_unit.setdefault(sensor.unit, []).append(sensor)
    suspected: dict[str, str] = {}
    for unit, sensors in by_unit.items():
        needed = max(_LEAST_IN_ONE_UNIT, _SHARE_OF_ONE_UNIT * len(sensors))
        odd = [sensor for sensor in sensors if not is_usual(readings[sensor.tag], sensor)]
        if len(odd) < needed:
            continue
        fitting = {
            other: sum(fits_in_unit(readings[sensor.tag], other, sensor) for sensor in odd)
            for other in kindred_units(unit)
        }
        for other in sorted(fitting, key=fitting.__getitem__, reverse=True):
            if fitting[other] >= needed or _explains_better(other, sensors, readings):
                suspected |= {sensor.tag: other.symbol for sensor in sensors}
                break
    return suspected


def _explains_better(
    unit: DisplayUnit, sensors: Sequence[Sensor], readings: Mapping[str, float]
) -> bool:
    """For a run that starts in an accident, where few readings are usual in any unit."""
    gains = []
    for sensor in sensors:
        value = readings[sensor.tag]
        converted = (value - unit.offset) / unit.scale
        if _is_beyond_span(converted, sensor):
            return False
        gain = _likeliness(converted, sensor) - _likeliness(value, sensor)
        # Read as a gauge pressure, any small number is near atmospheric, which shows nothing.
        is_trivial = fits_in_unit(0, unit, sensor) and not _is_beyond_span(value, sensor)
        gains.append(min(gain, 0) if is_trivial else gain)
    if unit.scale <= _TENFOLD:
        # No accident takes every pressure, or every level, to the bottom tenth of its span.
        return True
    improved = sum(gain > 0 for gain in gains)
    return min(gains) >= 0 and improved >= max(_LEAST_IN_ONE_UNIT, _SHARE_IMPROVED * len(sensors))


def _borne_out_units(run: Run, readings: Mapping[str, float], plant: Plant) -> dict[str, str]:
    """After a trip most flows are nil in any unit, and the few that go on must decide."""
    by_unit: dict[str, list[Sensor]] = {}
    for tag in readings:
        sensor = plant.sensor_by_tag[tag]
        by_unit.setdefault(sensor.unit, []).append(sensor)
    for unit, sensors in by_unit.items():
        usual = (is_usual(readings[sensor.tag], sensor) for sensor in sensors if sensor.normal)
        if len(sensors) < _LEAST_TO_WEIGH or all(usual):
            continue
        tags = [sensor.tag for sensor in sensors]
        # A pump that runs down passes through any value, but does not stay there.
        later = dict(zip(run.tags, run.values[:_ROWS_TO_CONFIRM][-1].tolist(), strict=True))
        rows = [[row[tag] for tag in tags] for row in (readings, later)]
        support = {
            other.symbol: min(_support(other, sensors, row) for row in rows)
            for other in kindred_units(unit)
            # With an offset, any small number becomes the same reading, which shows nothing.
            if not other.offset
        }
        best = max(support, key=support.__getitem__, default="")
        if best and support[best] >= _LEAST_WEIGHT:
            return dict.fromkeys(tags, best)
    return {}


def _support(unit: DisplayUnit, sensors: Sequence[Sensor], values: Sequence[float]) -> int:
    gains = []
    for sensor, value in zip(sensors, values, strict=True):
        converted = value / unit.scale
        if _weight(converted, sensor) < 0:
            return 0
        has_failed_high = abs(value - sensor.high) < _PAST_SPAN * (sensor.high - sensor.low)
        gains.append(0 if has_failed_high else _weight(converted, sensor) - _weight(value, sensor))
    return sum(gains) if sum(gain > 0 for gain in gains) >= _LEAST_WITNESSES else 0


def _weight(value: float, sensor: Sensor) -> int:
    """How well a value suits a sensor. Even a failed one seldom reads past its span."""
    margin = _PAST_SPAN * (sensor.high - sensor.low)
    if value < sensor.low - margin or value > sensor.high + margin:
        return -3
    return bool(sensor.normal and abs(value / sensor.normal - 1) <= _ABOUT_NORMAL)


def _likeliness(value: float, sensor: Sensor) -> int:
    """0 far outside the span, 1 within it, 2 near the usual reading."""
    return (not _is_beyond_span(value, sensor)) + is_usual(value, sensor)


def fits_in_unit(value: float, unit: DisplayUnit, sensor: Sensor) -> bool:
    converted = (value - unit.offset) / unit.scale
    if sensor.normal is None:
        return sensor.low <= converted <= sensor.high
    return is_usual(converted, sensor)


def is_usual(value: float, sensor: Sensor) -> bool:
    if sensor.normal is None:
        return not _is_beyond_span(value, sensor)
    return abs(value - sensor.normal) <= _NEAR_NORMAL * abs(sensor.normal)


def _is_beyond_span(value: float, sensor: Sensor) -> bool:
    if sensor.scale == "log":
        return value > sensor.high * math.pow(sensor.high / sensor.low, _BEYOND_SPAN)
    margin = _BEYOND_SPAN * (sensor.high - sensor.low)
    return not sensor.low - margin <= value <= sensor.high + margin
