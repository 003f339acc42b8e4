"""How the plant is meant to run at each load. Load and flow are shares of rated."""

import numpy as np

from npp_console.plant.arrays import Floats

NO_LOAD_TEMPERATURE, FULL_LOAD_TEMPERATURE = 291.7, 308.5  # °C
NO_LOAD_LEVEL, FULL_LOAD_LEVEL = 25.0, 60.0  # % in the pressurizer
NORMAL_PRESSURE = 15.51  # MPa

RATED_FEED_ENTHALPY = 976.0  # kJ/kg: 226.7 °C
NO_LOAD_FEED_ENTHALPY = 580.0
# Colder feed at part load means that each kilogram of steam carries more of the reactor's heat.
_EXTRA_HEAT_AT_NO_LOAD = 0.22


def reference_temperature(load: Floats) -> Floats:
    return NO_LOAD_TEMPERATURE + (FULL_LOAD_TEMPERATURE - NO_LOAD_TEMPERATURE) * load


def pressurizer_level(temperature: Floats) -> Floats:
    return np.interp(
        temperature, (NO_LOAD_TEMPERATURE, FULL_LOAD_TEMPERATURE), (NO_LOAD_LEVEL, FULL_LOAD_LEVEL)
    )


def feed_enthalpy(steam_flow: Floats) -> Floats:
    return NO_LOAD_FEED_ENTHALPY + (RATED_FEED_ENTHALPY - NO_LOAD_FEED_ENTHALPY) * steam_flow


def load_at(steam_flow: Floats) -> Floats:
    return steam_flow * (1.0 + _EXTRA_HEAT_AT_NO_LOAD * (1.0 - steam_flow))


def steam_flow_for(load: Floats) -> Floats:
    """The inverse of `load_at`."""
    slope = 1.0 + _EXTRA_HEAT_AT_NO_LOAD
    root = np.sqrt(slope**2 - 4 * _EXTRA_HEAT_AT_NO_LOAD * load)
    return (slope - root) / (2 * _EXTRA_HEAT_AT_NO_LOAD)
