"""Water and steam from IAPWS-IF97 (the seuif97 library), as piecewise-linear tables.

Valid from 0.05 to 21.5 MPa and from 10 °C to saturation. Superheated steam continues the
two-phase line beyond a quality of 1.
"""

from functools import cache
from typing import NamedTuple

import numpy as np
import seuif97

from npp_console.plant.arrays import Floats, Ints
from npp_console.simulator.pwr3.rows import ZERO, constant

ATMOSPHERE = constant(0.101)  # MPa
KJ_PER_MPA_M3 = 1000.0
COLD_HEAT_CAPACITY = 4.18  # kJ/kg/K
HIGHEST_PRESSURE = 21.5  # MPa

_PRESSURE_STEP = constant(0.0125)  # of the root of MPa: the points crowd where the curves bend
_ENTHALPY_STEP = constant(5.0)  # kJ/kg
_HIGHEST_LIQUID_ENTHALPY = 1950.0
_CRITICAL_TEMPERATURE = 373.9


class Saturation(NamedTuple):
    temperature: Floats
    liquid_enthalpy: Floats
    steam_enthalpy: Floats
    latent_heat: Floats
    liquid_volume: Floats
    steam_volume: Floats
    boiling_volume: Floats
    """Steam's specific volume less that of water."""
    flashing_compliance: Floats
    """m³/kg that saturated water gains for each MPa lost, at constant entropy."""
    steam_compliance: Floats
    energy_per_mass: Floats
    """A vessel of saturated water and steam holds mass × this + volume × energy_per_volume."""
    energy_per_volume: Floats
    energy_per_mass_slope: Floats
    energy_per_volume_slope: Floats


class Fluid(NamedTuple):
    temperature: Floats
    quality: Floats
    volume: Floats
    liquid_volume: Floats
    compliance: Floats
    vapour_pressure: Floats


def saturation(pressure: Floats) -> Saturation:
    cell = (np.sqrt(pressure) / _PRESSURE_STEP).astype(np.intp)
    return Saturation(*_look_up(_saturation_table(), cell, pressure))


def fluid(enthalpy: Floats, pressure: Floats, saturated: Saturation) -> Fluid:
    """Subcooled water, or a mixture in equilibrium."""
    liquid_enthalpy = np.minimum(enthalpy, saturated.liquid_enthalpy)
    cell = (liquid_enthalpy / _ENTHALPY_STEP).astype(np.intp)
    columns = _look_up(_liquid_table(), cell, liquid_enthalpy)
    vapour_pressure, volume_slope = columns[0], columns[4]
    temperature = columns[1] + columns[2] * pressure
    liquid_volume = columns[3] - volume_slope * pressure
    quality = (enthalpy - liquid_enthalpy) / saturated.latent_heat
    mixture_compliance = saturated.flashing_compliance + quality * (
        saturated.steam_compliance - saturated.flashing_compliance
    )
    return Fluid(
        temperature,
        quality,
        liquid_volume + quality * saturated.boiling_volume,
        liquid_volume,
        np.where(quality > ZERO, mixture_compliance, volume_slope),
        vapour_pressure,
    )


def liquid_enthalpy(temperature: Floats, pressure: float) -> Floats:
    """The inverse of `fluid`, for setting up a steady state."""
    enthalpies = np.arange(50.0, 1600.0, float(_ENTHALPY_STEP))
    pressures = np.array([pressure])
    temperatures = fluid(enthalpies, pressures, saturation(pressures)).temperature
    found: Floats = np.interp(temperature, temperatures, enthalpies)
    return found


def vapour_pressure(temperature: Floats) -> Floats:
    temperatures, pressures = _vapour_curve()
    return np.interp(temperature, temperatures, pressures)


def boiling_point(pressure: Floats) -> Floats:
    temperatures, pressures = _vapour_curve()
    return np.interp(pressure, pressures, temperatures)


def _look_up(table: tuple[Floats, Floats], cell: Ints, argument: Floats) -> Floats:
    intercepts, slopes = table
    values: Floats = slopes.take(cell, axis=1, mode="clip")
    values *= argument
    values += intercepts.take(cell, axis=1, mode="clip")
    return values


def _as_lines(grid: Floats, columns: list[Floats]) -> tuple[Floats, Floats]:
    values = np.array(columns)
    slopes = np.diff(values) / np.diff(grid)
    return values[:, :-1] - slopes * grid[:-1], slopes


@cache
def _vapour_curve() -> tuple[Floats, Floats]:
    temperatures = np.arange(1.0, _CRITICAL_TEMPERATURE, 0.5)
    return temperatures, np.array([seuif97.tx2p(value, 0.0) for value in temperatures])


@cache
def _saturation_table() -> tuple[Floats, Floats]:
    roots = np.arange(0.0, np.sqrt(HIGHEST_PRESSURE), float(_PRESSURE_STEP))
    grid = roots**2 + 1e-3 * (roots < 0.04)  # IF97 ends at the triple point
    temperature, liquid_enthalpy, steam_enthalpy, liquid_volume, steam_volume = np.array(
        [
            (
                seuif97.px2t(pressure, 0.0),
                *(seuif97.px2h(pressure, quality) for quality in (0.0, 1.0)),
                *(seuif97.px2v(pressure, quality) for quality in (0.0, 1.0)),
            )
            for pressure in grid
        ]
    ).T
    latent_heat, boiling_volume = steam_enthalpy - liquid_enthalpy, steam_volume - liquid_volume

    def compliance(volume: Floats, enthalpy: Floats) -> Floats:
        boiled = (np.gradient(enthalpy, grid) - KJ_PER_MPA_M3 * volume) / latent_heat
        gained: Floats = boiled * boiling_volume - np.gradient(volume, grid)
        return gained

    energy_per_mass = liquid_enthalpy - liquid_volume * latent_heat / boiling_volume
    energy_per_volume = latent_heat / boiling_volume - KJ_PER_MPA_M3 * grid
    return _as_lines(
        grid,
        [
            temperature,
            liquid_enthalpy,
            steam_enthalpy,
            latent_heat,
            liquid_volume,
            steam_volume,
            boiling_volume,
            compliance(liquid_volume, liquid_enthalpy),
            compliance(steam_volume, steam_enthalpy),
            energy_per_mass,
            energy_per_volume,
            np.gradient(energy_per_mass, grid),
            np.gradient(energy_per_volume, grid),
        ],
    )


@cache
def _liquid_table() -> tuple[Floats, Floats]:
    """At one enthalpy, temperature and volume are straight lines in pressure from saturation."""
    grid = np.arange(0.0, _HIGHEST_LIQUID_ENTHALPY, float(_ENTHALPY_STEP))
    pressures = np.geomspace(1e-3, 21.9, 1500)
    enthalpies = np.array([seuif97.px2h(pressure, 0.0) for pressure in pressures])
    boiling = np.interp(grid, enthalpies, pressures)
    squeezed = np.maximum(boiling + 2.0, 15.5)
    rows = []
    for low, high in zip(boiling, squeezed, strict=True):
        enthalpy, temperature = seuif97.px2h(low, 0.0), seuif97.px2t(low, 0.0)
        volume = seuif97.px2v(low, 0.0)
        warming = (seuif97.ph2t(high, enthalpy) - temperature) / (high - low)
        shrinking = (volume - seuif97.ph2v(high, enthalpy)) / (high - low)
        rows.append(
            (low, temperature - warming * low, warming, volume + shrinking * low, shrinking)
        )
    return _as_lines(grid, list(np.array(rows).T))
