"""The pressurizer: a water region under a steam region, with heaters, spray and relief valves.

The regions need not be in equilibrium, so an insurge compresses the steam and raises pressure
fast, while an outsurge flashes the water and lowers it slowly. It may empty or go solid.
"""

from typing import NamedTuple

import numpy as np

from npp_console.plant.arrays import Floats
from npp_console.simulator.pwr3.orders import Orders
from npp_console.simulator.pwr3.programs import NORMAL_PRESSURE
from npp_console.simulator.pwr3.rows import (
    ONE,
    Rows,
    constant,
    lagged,
    latches,
    middle,
    per_plant,
    positive,
    selected,
    share,
    stroked,
    total,
)
from npp_console.simulator.pwr3.water import Fluid, Saturation

WATER, STEAM = 0, 1
VOLUME = constant(39.6)  # m³

BUBBLE_RISE_SECONDS = constant(2.0)
RAIN_SECONDS = constant(1.0)
DRAIN_SECONDS = constant(15.0)  # into loops that hold steam
SURFACE_CONDUCTANCE = constant(15.0)  # kW/K between steam and subcooled water
WALL_CONDUCTANCE = 0.07  # kW/K for each kg of water that wets the wall
WALL_HEAT_CAPACITY = 35000.0  # kJ/K
HEAT_LOSS = 200.0  # kW
HEAT_LOSS_PER_MPA = constant(HEAT_LOSS / NORMAL_PRESSURE)
LARGEST_SURGE = constant(3.0)  # m³/s
VOID_BAND = constant(0.1)  # of the loops, over which an insurge turns from water to steam
HELD_UP_VOID = 0.4  # up to which an open valve keeps the water up
SMALLEST_MASS = constant(0.01)  # kg left in a region that has vanished
LARGEST_DRAW = 0.3  # of a region's mass, by one outlet in one step

PROPORTIONAL_HEATERS, BACKUP_HEATERS = 400.0, 1000.0  # kW
HEATER_BAND = 0.21  # MPa, centred on normal pressure
BACKUP_ON, BACKUP_OFF = 15.34, 15.41
BACKUP_LEVEL_EXCESS = 5.0  # % above program
HEATER_SECONDS = 5.0
SPRAY_OPENS, SPRAY_FULL = 15.68, 16.03
FULL_SPRAY, AUXILIARY_SPRAY = 44.0, 8.0  # kg/s

PORV_RESEATS = 16.06
PORV_CAPACITY = 26.0 / 16.2  # kg/s of steam per MPa
SAFETY_CAPACITY = 50.0 / 17.24
ALL_SAFETIES = constant(3 * SAFETY_CAPACITY)
SAFETIES_OPEN, SAFETIES_BAND = constant(17.24), constant(0.51)
WATER_RELIEF_RATIO = constant(1.8)  # a valve passes this much more water than steam
LAMP_TRAVEL = 0.1  # a valve that is less open than this shows shut


class Surge(NamedTuple):
    """From the loops to the pressurizer, in kg/s and kW."""

    water: Floats
    water_heat: Floats
    """Beyond the enthalpy of that water in the hot legs."""
    steam: Floats


class Pressurizer:
    def __init__(self, level: Floats, saturated: Saturation, step: float) -> None:
        plants = len(level)
        bubbles = HEAT_LOSS / saturated.latent_heat * BUBBLE_RISE_SECONDS
        rain = HEAT_LOSS / saturated.latent_heat * RAIN_SECONDS
        water = (level * VOLUME - bubbles * saturated.boiling_volume) / saturated.liquid_volume
        steam = ((1.0 - level) * VOLUME + rain * saturated.boiling_volume) / saturated.steam_volume
        self.mass = np.array([water, steam])
        qualities = np.array([bubbles / water, 1.0 - rain / steam])
        self.enthalpy = saturated.liquid_enthalpy + qualities * saturated.latent_heat
        self.volume = np.array([level, 1.0 - level]) * VOLUME

        self.wall_temperature = per_plant(plants)
        self.wall_heat = per_plant(plants)
        self.heater_power = per_plant(plants, HEAT_LOSS)
        self.spray_valve = per_plant(plants)
        self.spray_flow = per_plant(plants)
        self.porv_position = np.zeros((2, plants))
        self.porv_lamp = latches(2, plants)
        self.block_valves: Floats = np.ones((2, plants))
        self.relief_flow = per_plant(plants)
        self.relief_energy = per_plant(plants)
        self.heat_loss = per_plant(plants, HEAT_LOSS)

        self._step = constant(step)
        self._draw_rate = constant(LARGEST_DRAW / step)
        self._open_capacity = per_plant(plants)
        self._draining_fill = per_plant(plants)
        self._backup_on = latches(plants)
        self._relieving = latches(plants)

    @property
    def level(self) -> Floats:
        level: Floats = self.volume[WATER] * (100.0 / VOLUME)
        return level

    def exchange_with_wall(self, water_temperature: Floats) -> None:
        """One scan. The wall's stored heat slows a fall in pressure, and warms an insurge."""
        difference = self.wall_temperature - water_temperature
        self.wall_heat = WALL_CONDUCTANCE * self.mass[WATER] * difference
        self.wall_temperature = self.wall_temperature - self.wall_heat / WALL_HEAT_CAPACITY

    def control(
        self, readings: Rows, orders: Orders, level_excess: Floats, spray_loop_flow: Floats
    ) -> None:
        panel, signals, defects = orders
        pressure = selected(readings["PZR_P"], panel["pressure_channel"])
        self._backup_on = (pressure < BACKUP_ON) | (self._backup_on & (pressure < BACKUP_OFF))
        backup = self._backup_on | (level_excess > BACKUP_LEVEL_EXCESS)
        proportional = share(0.5 + (NORMAL_PRESSURE - pressure) / HEATER_BAND)
        demand = PROPORTIONAL_HEATERS * proportional
        demand = demand + BACKUP_HEATERS * (backup | panel.at("heaters", "on"))
        available = signals.emergency_power & ~(signals.level_low | panel.at("heaters", "off"))
        covered = share(self.volume[WATER] / (0.05 * VOLUME))
        self.heater_power = lagged(self.heater_power, demand * available, HEATER_SECONDS) * covered

        automatic = share((pressure - SPRAY_OPENS) / (SPRAY_FULL - SPRAY_OPENS))
        opening = panel.output("spray", np.maximum(automatic, defects["spray_demand"]))
        self.spray_valve = stroked(self.spray_valve, np.maximum(opening, defects["spray_stuck"]), 4)
        auxiliary = panel.at("auxiliary_spray", "on") & signals.emergency_power
        normal = FULL_SPRAY * self.spray_valve * positive(spray_loop_flow) ** 2
        self.spray_flow = normal + AUXILIARY_SPRAY * auxiliary

        still_high = middle(readings["PZR_P"]) > PORV_RESEATS
        self._relieving = signals.relief | (self._relieving & still_high)
        called = panel.at("porv", "open") | (panel.at("porv", "auto") & self._relieving)
        self.porv_position = called.astype(float)
        self.porv_position[0] = np.maximum(self.porv_position[0], defects["porv_open"])
        self.porv_lamp = called | (
            (self.porv_position >= LAMP_TRAVEL) & defects.absent("porv_lamp")
        )
        self.block_valves = stroked(self.block_valves, panel.at("block_valve", "open"), 10)
        self._open_capacity = PORV_CAPACITY * total(self.porv_position * self.block_valves)
        self._open_capacity = self._open_capacity + SAFETY_CAPACITY * defects["safety_valve_open"]
        venting = share(self._open_capacity / (0.2 * PORV_CAPACITY))
        self._draining_fill = 0.99 - HELD_UP_VOID * venting

    def step(
        self,
        pressure: Floats,
        saturated: Saturation,
        loop_state: Fluid,
        hot: Floats,
        cold: Floats,
        fill: Floats,
        back_pressure: Floats,
    ) -> Surge:
        """`hot` and `cold` are the legs' enthalpies. Conserves mass and enthalpy exactly."""
        water_enthalpy, steam_enthalpy = self.enthalpy[WATER], self.enthalpy[STEAM]
        spare = self.mass - SMALLEST_MASS
        limit = spare * self._draw_rate
        presence = share(self.volume)

        # Whatever does not fit leaves, water first; room is filled from the hot legs.
        excess = (self.volume[WATER] + self.volume[STEAM] - VOLUME) / self._step
        excess = np.minimum(np.maximum(excess, -LARGEST_SURGE), LARGEST_SURGE)
        leaving = positive(excess)
        entering = leaving - excess
        water_volume, steam_volume = loop_state.volume[-2], loop_state.volume[-1]
        water_out = np.minimum(leaving / water_volume, limit[WATER])
        steam_out = np.minimum((leaving - water_out * water_volume) / steam_volume, limit[STEAM])
        # Steam rises from voided loops and the water drains, unless an open valve holds it up.
        rising = share((self._draining_fill - fill) / VOID_BAND)
        water_out = water_out + rising * spare[WATER] / DRAIN_SECONDS
        steam_in = entering * rising / saturated.steam_volume
        water_in = entering * (ONE - rising) / loop_state.volume[1]

        lifted = share((pressure - SAFETIES_OPEN) / SAFETIES_BAND)
        capacity = self._open_capacity + ALL_SAFETIES * lifted
        as_steam = capacity * positive(pressure - back_pressure)
        steam_relief = np.minimum(as_steam * presence[STEAM], limit[STEAM])
        water_relief = np.minimum(WATER_RELIEF_RATIO * (as_steam - steam_relief), limit[WATER])
        self.relief_flow = steam_relief + water_relief
        self.relief_energy = steam_relief * steam_enthalpy + water_relief * water_enthalpy

        quality = share((self.enthalpy - saturated.liquid_enthalpy) / saturated.latent_heat)
        bubbles = quality[WATER] * spare[WATER] / BUBBLE_RISE_SECONDS
        rain = (ONE - quality[STEAM]) * spare[STEAM] / RAIN_SECONDS
        rain_enthalpy = np.minimum(steam_enthalpy, saturated.liquid_enthalpy)
        subcooling = loop_state.temperature[-1] - loop_state.temperature[-2]
        wetted = SURFACE_CONDUCTANCE * subcooling * presence[WATER] * presence[STEAM]
        downwards = rain * rain_enthalpy - bubbles * saturated.steam_enthalpy + wetted
        losses = HEAT_LOSS_PER_MPA * pressure * presence[STEAM]

        heating = self.heater_power + self.wall_heat
        fallen = rain - bubbles
        water_lost, steam_lost = water_out + water_relief, steam_out + steam_relief
        mass_change = np.array(
            [water_in - water_lost + fallen, steam_in + self.spray_flow - steam_lost - fallen]
        )
        sprayed = self.spray_flow * cold + steam_in * saturated.steam_enthalpy
        energy_change = np.array(
            [
                water_in * hot - water_lost * water_enthalpy + downwards + heating,
                sprayed - steam_lost * steam_enthalpy - downwards - losses,
            ]
        )
        surge = Surge(
            water_in - water_out - steam_out,
            water_out * (hot - water_enthalpy) + steam_out * (hot - steam_enthalpy),
            steam_in,
        )
        self.heat_loss = losses
        energy = self.mass * self.enthalpy + energy_change * self._step
        self.mass = self.mass + mass_change * self._step
        self.enthalpy = energy / self.mass
        return surge
