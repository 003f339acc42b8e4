"""The secondary side of the three steam generators, each a vessel of saturated water and steam.

Level counts the bubbles under the surface, so it shrinks when steaming falls and swells when it
rises, against the true inventory.
"""

from typing import NamedTuple

import numpy as np

from npp_console.plant.arrays import Floats
from npp_console.simulator.pwr3 import water
from npp_console.simulator.pwr3.breaks import steam_flux, water_flux
from npp_console.simulator.pwr3.inputs import Defects
from npp_console.simulator.pwr3.rows import (
    ONE,
    constant,
    lagged,
    per_loop,
    per_plant,
    positive,
    share,
    total,
)

VOLUME = constant(150.0)  # m³
RATED_STEAM_FLOW = 516.0  # kg/s each

# Heat passes in two parts: with the flow that enters the tubes, and from the water in them.
INLET_EFFECTIVENESS = constant(3.91)  # kW/K per kg/s
TUBE_CONDUCTANCE = constant(15000.0)  # kW/K
TUBES_COVERED = constant(22.0)  # m³ of water that wets the whole bundle
# A generator that is hotter than its tubes stratifies, and gives little heat back.
REVERSE_HEAT_SHARE = constant(0.001)

RATED_SWELL = 30.0  # m³ of bubbles under the surface
RATED_STEAM_VOLUME_FLOW = 15.1  # m³/s
SWELL_EXPONENT = 0.7
SWELL_SECONDS = 4.0
NARROW_RANGE_BOTTOM, NARROW_RANGE_SPAN = 60.0, 60.0  # m³ of water and bubbles
NORMAL_LEVEL = 50.0  # %
WIDE_RANGE_SPAN, WIDE_RANGE_SWELL_SHARE = 125.0, 0.7
FEED_RING_VOLUME = 25.0  # m³: with less water, a feed line break passes more and more steam
FEED_BREAK_FLUX = 5.0  # kg/s per cm² of feedwater at normal pressure
SPILL_SECONDS = 5.0
LOWEST_PRESSURE = constant(0.08)  # MPa


class Feed(NamedTuple):
    flow: Floats
    energy: Floats


class SteamGenerators:
    def __init__(self, pressure: Floats, steam_flow: Floats, step: float) -> None:
        plants = len(pressure)
        self.pressure = per_loop(plants, pressure)
        saturated = self.saturated = water.saturation(self.pressure)
        self.steaming = per_loop(plants, steam_flow)
        self._swell = self._settled_swell()
        normal_volume = NARROW_RANGE_BOTTOM + NARROW_RANGE_SPAN * NORMAL_LEVEL / 100
        self.water_volume = normal_volume - self._swell
        steam = (VOLUME - self.water_volume) / saturated.steam_volume
        self.mass = self.water_volume / saturated.liquid_volume + steam
        self.energy = self.mass * saturated.energy_per_mass + VOLUME * saturated.energy_per_volume
        self.heat = per_loop(plants)
        self.inside_flow = per_plant(plants)
        """Lost to the containment."""
        self.inside_energy = per_plant(plants)
        self.spill = per_loop(plants)
        """Water that an overfilled generator loses through its relief valves."""
        self.energy_gain = per_loop(plants)
        """From all flows of mass, in kW."""
        self.mass_gain = per_loop(plants)

        self._step = constant(step)
        self._inside_steam = per_loop(plants)
        self._water_gain = per_loop(plants)
        self._water_energy = per_loop(plants)

    @property
    def narrow_range(self) -> Floats:
        return (self.water_volume + self._swell - NARROW_RANGE_BOTTOM) * (100 / NARROW_RANGE_SPAN)

    @property
    def wide_range(self) -> Floats:
        return (self.water_volume + WIDE_RANGE_SWELL_SHARE * self._swell) * (100 / WIDE_RANGE_SPAN)

    def take_feed(self, feed: Feed, defects: Defects, containment: Floats) -> None:
        """One scan of the water side. A broken feed line spills the feed first, then the vessel."""
        saturated, area = self.saturated, defects["feed_line_break"]
        feed_fits = FEED_BREAK_FLUX * area
        spilt_share = np.minimum(feed_fits / (feed.flow + 1e-9), 1.0)
        spilt, spilt_energy = spilt_share * feed.flow, spilt_share * feed.energy
        open_area = area - spilt / FEED_BREAK_FLUX
        wet_area = open_area * share(self.water_volume / FEED_RING_VOLUME - 0.2)
        drained = wet_area * water_flux(
            self.pressure, self.pressure, saturated.liquid_volume, containment
        )
        steam_area = defects["steam_break_inside"] + open_area - wet_area
        self._inside_steam = steam_area * steam_flux(self.pressure, containment)
        self.inside_flow = total(spilt + drained + self._inside_steam)
        self.inside_energy = total(
            spilt_energy
            + drained * saturated.liquid_enthalpy
            + self._inside_steam * self.saturated.steam_enthalpy
        )
        self.spill = positive(self.water_volume - VOLUME) / (
            saturated.liquid_volume * SPILL_SECONDS
        )
        lost = drained + self.spill
        self._water_gain = feed.flow - spilt - lost
        self._water_energy = feed.energy - spilt_energy - lost * saturated.liquid_enthalpy
        held = share(self.water_volume / NARROW_RANGE_BOTTOM * 2.0)
        self._swell = lagged(self._swell, self._settled_swell() * held, SWELL_SECONDS)

    def draw_heat(self, flow: Floats, inlet: Floats, tubes: Floats, fill: Floats) -> Floats:
        """`flow` is the coolant's, in kg/s; `fill` is the share of the loops that holds water."""
        boiling = self.saturated.temperature
        heat = INLET_EFFECTIVENESS * flow * (inlet - boiling)
        heat += (tubes - boiling) * (TUBE_CONDUCTANCE * np.minimum(fill + 0.01, ONE))
        heat = np.maximum(heat, REVERSE_HEAT_SHARE * heat)
        self.heat = heat * share(self.water_volume / TUBES_COVERED)
        return self.heat

    def step(self, steam_out: Floats, tube_leak: Floats, tube_leak_energy: Floats) -> None:
        self.steaming = steam_out + self._inside_steam
        self.mass_gain = self._water_gain + tube_leak - self.steaming
        self.energy_gain = (
            self._water_energy + tube_leak_energy - self.steaming * self.saturated.steam_enthalpy
        )
        self.mass = self.mass + self.mass_gain * self._step
        self.energy = self.energy + (self.energy_gain + self.heat) * self._step

        # One Newton step to the pressure at which the vessel holds this mass and energy.
        old = self.saturated
        surplus = self.energy - self.mass * old.energy_per_mass - VOLUME * old.energy_per_volume
        slope = self.mass * old.energy_per_mass_slope + VOLUME * old.energy_per_volume_slope
        self.pressure = np.maximum(self.pressure + surplus / slope, LOWEST_PRESSURE)
        new = self.saturated = water.saturation(self.pressure)
        steam = (VOLUME - self.mass * new.liquid_volume) / new.boiling_volume
        self.water_volume = (self.mass - steam) * new.liquid_volume

    def _settled_swell(self) -> Floats:
        rising = self.steaming * self.saturated.steam_volume / RATED_STEAM_VOLUME_FLOW
        swell: Floats = RATED_SWELL * rising.clip(0.0, 2.5) ** SWELL_EXPONENT
        return swell
