"""Telling gauge pressures from absolute ones.

High pressures hardly differ, but the air in a building seems to be a vacuum. One failed transmitter
can read the same, so the other pressures have a say.
"""

from collections.abc import Mapping

import numpy as np

from npp_console.plant.definition import Plant, Sensor
from npp_console.plant.units import gauge_unit
from npp_console.runs.errors import NoPlantError
from npp_console.runs.run import Run

# These four are in atmospheres.
_NEAR_ATMOSPHERIC = 0.25
_LOWEST_ON_A_GAUGE = -0.15
_HIGHEST_VACUUM = 0.45
_MOST_SWING = 0.1

_AT_OPERATING_POINT = 0.04
_CLEARLY_NEARER = 10
_MOST_FAILED = 3
_ROWS_JUDGED = 30
_ROWS_OF_SWING = 4
_SHARE_AT_ZERO = 0.2


def check_gauge(run: Run, readings: Mapping[str, float], plant: Plant) -> list[str]:
    """Refuse a run whose first `readings` are gauge pressures, or note that one may be."""
    pressures = [
        (sensor, value / -gauge.offset, sensor.normal / -gauge.offset, gauge)
        for tag, value in readings.items()
        if (sensor := plant.sensor_by_tag[tag]).normal and (gauge := gauge_unit(sensor.unit))
    ]
    vacuums = [
        (sensor, gauge)
        for sensor, value, normal, gauge in pressures
        if abs(normal - 1) < _NEAR_ATMOSPHERIC and _LOWEST_ON_A_GAUGE < value < _HIGHEST_VACUUM
    ]
    if not vacuums:
        return []
    suspect, gauge = vacuums[0]
    others = [
        (value, normal)
        for sensor, value, normal, _ in pressures
        if sensor is not suspect and normal > _HIGHEST_VACUUM
    ]
    are_gauge = len(vacuums) > _MOST_FAILED or _are_gauge(others)
    if are_gauge is None:
        are_gauge = _looks_alive(run, suspect, -gauge.offset)

    found = f"{suspect.tag} starts at {readings[suspect.tag]:g} {suspect.unit}, which is a vacuum"
    remedy = f"give each pressure's unit in the header, as in '{suspect.tag} [{gauge.symbol}]'"
    if are_gauge:
        raise NoPlantError(
            f"its pressures look like gauge ones, and the plant {plant.id} expects absolute ones: "
            f"{found}. If they are, {remedy}. If the instrument has failed, head its column "
            f"'{suspect.tag} [{suspect.unit}]'."
        )
    return [f"{found}. It has failed, or reads gauge pressure: if so, {remedy}."]


def _are_gauge(pressures: list[tuple[float, float]]) -> bool | None:
    """From each one's reading and usual value, in atmospheres. None if they do not show it."""
    if not pressures:
        return None
    values, normals = np.array(pressures).T
    as_read, as_gauge = values / normals - 1, (values + 1) / normals - 1
    is_at_usual = np.abs(as_read) < _AT_OPERATING_POINT
    if (is_at_usual & (np.abs(normals - 1) < _NEAR_ATMOSPHERIC)).any():
        return False
    if not is_at_usual.all():
        return None
    if _CLEARLY_NEARER * (as_gauge @ as_gauge) < as_read @ as_read:
        return True
    return False if as_read @ as_read < as_gauge @ as_gauge else None


def _looks_alive(run: Run, sensor: Sensor, atmosphere: float) -> bool:
    """A failed transmitter swings, or sits at zero or in the noise around it."""
    early = run.columns([sensor.tag])[:_ROWS_JUDGED, 0]
    swings = (np.abs(early[:_ROWS_OF_SWING] - early[0]) > _MOST_SWING * atmosphere).any()
    return not swings and bool((early <= max(sensor.low, 0)).mean() < _SHARE_AT_ZERO)
