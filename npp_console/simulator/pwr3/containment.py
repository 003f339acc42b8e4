"""The containment, and the pressurizer relief tank inside it.

The containment is one volume of air and steam. What enters flashes at atmospheric pressure; the
steam condenses on walls, coolers and spray, and the water collects in the sump.
"""

import numpy as np

from npp_console.plant.arrays import Floats
from npp_console.simulator.pwr3 import water
from npp_console.simulator.pwr3.rows import lagged, latches, per_plant, positive, share
from npp_console.simulator.pwr3.water import ATMOSPHERE, COLD_HEAT_CAPACITY

KELVIN = 273.15
VOLUME = 60000.0  # m³
NORMAL_TEMPERATURE = 40.0
STEAM_GAS_CONSTANT = 461.5e-6  # MPa m³/kg/K
NORMAL_STEAM = 920.0  # kg: 30 % humidity
NORMAL_DEW_POINT_GAP = 20.8  # K; it closes as steam is added
BOILING_ENTHALPY, LATENT_HEAT = 419.0, 2257.0  # kJ/kg at atmospheric pressure
CONDENSING_SECONDS = 400.0
SPRAY_TEMPERATURE = 35.0
# Water in kg against level in m: a small pit fills before the floor floods.
SUMP_LEVEL = ([0.0, 1e4, 2.2e6], [0.1, 0.6, 5.8])

TANK_WATER, TANK_CAPACITY = 35000.0, 50000.0  # kg
TANK_GAS_PRESSURE = 0.1126  # MPa
DISC_BURSTS = 0.7  # MPa
TANK_COOLING_SECONDS = 7200.0
COLD_TAILPIPE = 45.0
TAILPIPE_DROP = 0.008  # MPa per kg/s
TAILPIPE_WARMING_FLOW = 0.1  # kg/s that brings it to saturation
TAILPIPE_HEATING_SECONDS, TAILPIPE_COOLING_SECONDS = 8.0, 300.0


class Containment:
    def __init__(self, plants: int) -> None:
        self.temperature = per_plant(plants, NORMAL_TEMPERATURE)
        self.pressure = per_plant(plants, ATMOSPHERE)
        self.sump_mass = per_plant(plants)
        self._steam = per_plant(plants, NORMAL_STEAM)
        self._air = (ATMOSPHERE - self._steam_pressure) / (NORMAL_TEMPERATURE + KELVIN)

    @property
    def humidity(self) -> Floats:
        return 100.0 * self._steam_pressure / water.vapour_pressure(self.temperature)

    @property
    def sump_level(self) -> Floats:
        return np.interp(self.sump_mass, *SUMP_LEVEL)

    @property
    def _steam_pressure(self) -> Floats:
        return self._steam * (self.temperature + KELVIN) * (STEAM_GAS_CONSTANT / VOLUME)

    def advance(self, flow: Floats, energy: Floats, spray: Floats, pumped_out: Floats) -> None:
        flashed = positive(energy - flow * BOILING_ENTHALPY) / LATENT_HEAT
        flashed = np.minimum(flashed, flow)
        excess = self._steam - NORMAL_STEAM
        by_spray = spray * (self.temperature - SPRAY_TEMPERATURE) * COLD_HEAT_CAPACITY / LATENT_HEAT
        condensed = np.minimum(excess / CONDENSING_SECONDS + by_spray, excess)
        self._steam = self._steam + flashed - condensed
        self.sump_mass = self.sump_mass + flow - flashed + condensed + spray - pumped_out
        steam_pressure = self._steam_pressure
        gap = NORMAL_DEW_POINT_GAP * NORMAL_STEAM / self._steam
        self.temperature = np.maximum(water.boiling_point(steam_pressure) + gap, NORMAL_TEMPERATURE)
        self.pressure = self._air * (self.temperature + KELVIN) + steam_pressure


class ReliefTank:
    """Quenches what the pressurizer's valves pass, until its disc bursts."""

    def __init__(self, plants: int) -> None:
        self.temperature = per_plant(plants, NORMAL_TEMPERATURE)
        self.pressure = TANK_GAS_PRESSURE + water.vapour_pressure(self.temperature)
        self.tailpipe_temperature = per_plant(plants, COLD_TAILPIPE)
        self.burst = latches(plants)
        self._mass = per_plant(plants, TANK_WATER)

    @property
    def level(self) -> Floats:
        return self._mass * (100.0 / TANK_CAPACITY)

    def advance(self, flow: Floats, energy: Floats, containment_pressure: Floats) -> None:
        holding = ~self.burst
        self._mass = self._mass + flow * holding
        heat = (energy - flow * COLD_HEAT_CAPACITY * self.temperature) * holding
        warmed = self.temperature + heat / (COLD_HEAT_CAPACITY * self._mass)
        self.temperature = lagged(warmed, NORMAL_TEMPERATURE, TANK_COOLING_SECONDS)
        squeeze = (TANK_CAPACITY - TANK_WATER) / np.maximum(TANK_CAPACITY - self._mass, 1.0)
        closed = TANK_GAS_PRESSURE * squeeze + water.vapour_pressure(self.temperature)
        self.burst = self.burst | (closed > DISC_BURSTS)
        self.pressure = np.where(self.burst, containment_pressure, closed)

        # Throttled steam is no hotter than saturation at the pressure in the pipe.
        saturation = water.boiling_point(self.pressure + TAILPIPE_DROP * flow)
        target = COLD_TAILPIPE + (saturation - COLD_TAILPIPE) * share(flow / TAILPIPE_WARMING_FLOW)
        heated = lagged(self.tailpipe_temperature, target, TAILPIPE_HEATING_SECONDS)
        cooled = lagged(self.tailpipe_temperature, target, TAILPIPE_COOLING_SECONDS)
        self.tailpipe_temperature = np.maximum(heated, cooled)
