"""The heat balance from which a plant starts."""

from typing import NamedTuple

from npp_console.plant.arrays import Floats
from npp_console.simulator.pwr3 import programs, water
from npp_console.simulator.pwr3.charging import normal_heat_loss
from npp_console.simulator.pwr3.loops import PUMP_HEAT, RATED_LOOP_FLOW
from npp_console.simulator.pwr3.programs import NORMAL_PRESSURE
from npp_console.simulator.pwr3.reactor import RATED_POWER
from npp_console.simulator.pwr3.rows import LOOP_COUNT, per_plant
from npp_console.simulator.pwr3.steam_generators import (
    INLET_EFFECTIVENESS,
    RATED_STEAM_FLOW,
    TUBE_CONDUCTANCE,
)

_ITERATIONS = 12


class SteadyState(NamedTuple):
    power: Floats
    hot_enthalpy: Floats
    cold_enthalpy: Floats
    steam_pressure: Floats
    steam_flow: Floats
    """Of each generator."""


def steady_state(load: Floats) -> SteadyState:
    plants = len(load)
    pressure = per_plant(plants, NORMAL_PRESSURE)
    saturated = water.saturation(pressure)
    flow_share = programs.steam_flow_for(load)
    steam_flow = RATED_STEAM_FLOW * flow_share
    average = programs.reference_temperature(load)
    cold = water.liquid_enthalpy(average, NORMAL_PRESSURE)
    steam_pressure = per_plant(plants, 7.0)
    inlet_conductance = INLET_EFFECTIVENESS * RATED_LOOP_FLOW
    for _ in range(_ITERATIONS):
        steam = water.saturation(steam_pressure)
        boiling = steam.steam_enthalpy - programs.feed_enthalpy(flow_share)
        generator_heat = steam_flow * boiling
        core_heat = LOOP_COUNT * (generator_heat - PUMP_HEAT) + normal_heat_loss(cold)
        hot = cold + core_heat / (LOOP_COUNT * RATED_LOOP_FLOW)
        hot_leg, tubes, cold_leg = (
            water.fluid(enthalpy, pressure, saturated).temperature
            for enthalpy in (hot, hot - generator_heat / RATED_LOOP_FLOW, cold)
        )
        cold = cold + 5.5 * (average - 0.5 * (hot_leg + cold_leg))
        drive = inlet_conductance * hot_leg + TUBE_CONDUCTANCE * tubes - generator_heat
        steam_pressure = water.vapour_pressure(drive / (inlet_conductance + TUBE_CONDUCTANCE))
    return SteadyState(core_heat / RATED_POWER, hot, cold, steam_pressure, steam_flow)
