"""The reactor coolant system: loops and pressurizer at one pressure, and its leaks.

Pressure is whatever makes the water and steam fill the fixed volume. Each step takes one Newton
step towards it, and what is left over is corrected in the next.
"""

from typing import NamedTuple

import numpy as np

from npp_console.plant.arrays import Floats
from npp_console.simulator.pwr3 import loops, pressurizer, water
from npp_console.simulator.pwr3.breaks import steam_flux, water_flux
from npp_console.simulator.pwr3.inputs import Defects
from npp_console.simulator.pwr3.loops import COLD, CORE, DOWNCOMER, HOT, LEGS, NODE_COUNT, TUBES
from npp_console.simulator.pwr3.programs import NORMAL_PRESSURE
from npp_console.simulator.pwr3.rows import (
    LOOP_COUNT,
    ZERO,
    constant,
    per_loop,
    per_plant,
    share,
    total,
)

VOLUME = constant(float(loops.VOLUME + pressurizer.VOLUME))
WORK_PER_MPA = VOLUME * water.KJ_PER_MPA_M3
HALF, THIRD = constant(1 / 2), constant(1 / LOOP_COUNT)
DAMPING = constant(0.4)  # m³/MPa added to the compliance, so that a solid plant does not ring
LARGEST_PRESSURE_STEP = 0.4  # of the pressure, in a second

# A break passes only steam once the water fills less of the loops than this: hot legs, then tubes
# (which have no such break), then cold legs.
UNCOVERING_FILL = np.repeat([0.40, 0.0, 0.29], LOOP_COUNT)[:, None]
UNCOVERING_BAND = constant(0.2)
WATER_HEAD = constant(0.03)  # MPa over a covered break
SEAL_LEAK_AREA = 0.2  # cm² a pump, when its seals lose all cooling
TUBE_FLOW = 36.0 / 8.9**0.5  # kg/s through one severed tube, per root of MPa
LARGEST_DRAW = 0.7  # of a node, in one step


class Makeup(NamedTuple):
    """Charging and injection less letdown, at the cold legs, in kg/s and kW."""

    inflow: Floats
    energy: Floats
    outflow: Floats


class Primary:
    def __init__(self, hot: Floats, cold: Floats, level: Floats, step: float) -> None:
        plants = len(hot)
        self.pressure = per_plant(plants, NORMAL_PRESSURE)
        self.saturated = water.saturation(self.pressure)
        self.loops = loops.Loops(hot, cold, step)
        self.pressurizer = pressurizer.Pressurizer(level, self.saturated, step)
        self.state = self._evaluate()
        """Of the loops' nodes, then of the pressurizer's water and steam."""
        self.loops.fill_up(self.state)
        self.pressurizer.wall_temperature = self.state.temperature[NODE_COUNT]
        self.break_flow = per_plant(plants)
        self.break_energy = per_plant(plants)
        self.tube_leak = per_loop(plants)
        self.tube_leak_energy = per_loop(plants)

        self._step = step
        self._no_flow = per_loop(plants)
        self._areas = np.zeros((3 * LOOP_COUNT, plants))
        self._tube_conductance = per_loop(plants)
        self._outside = per_plant(plants, water.ATMOSPHERE)

    @property
    def mass(self) -> Floats:
        return self.loops.mass + total(self.pressurizer.mass)

    @property
    def core_temperature(self) -> Floats:
        mean: Floats = HALF * (self.state.temperature[CORE] + self.state.temperature[DOWNCOMER])
        return mean

    @property
    def core_density(self) -> Floats:
        mean: Floats = HALF / self.state.volume[CORE] + HALF / self.state.volume[DOWNCOMER]
        return mean

    def open_breaks(self, defects: Defects, seals_uncooled: Floats, containment: Floats) -> None:
        self._areas[:LOOP_COUNT] = defects["hot_leg_break"]
        self._areas[-LOOP_COUNT:] = defects["cold_leg_break"] + SEAL_LEAK_AREA * seals_uncooled
        self._tube_conductance = defects["broken_tubes"] * (
            TUBE_FLOW * share(4.0 * self.loops.fill - 1.0)
        )
        self._outside = containment

    def step(
        self, core_heat: Floats, generator_heat: Floats, steam_pressure: Floats, makeup: Makeup
    ) -> None:
        enthalpy = self.loops.enthalpy
        hot, cold = total(enthalpy[HOT]) * THIRD, total(enthalpy[COLD]) * THIRD
        surge = self.pressurizer.step(
            self.pressure,
            self.saturated,
            self.state,
            hot,
            cold,
            self.loops.fill,
            self._outside,
        )
        mass, heat = np.zeros((2, *enthalpy.shape))
        steam_lost = self._leak_from_breaks(mass)
        self._leak_through_tubes(mass, steam_pressure)
        mass[HOT] -= surge.water * THIRD
        mass[COLD] += (makeup.inflow - makeup.outflow - self.pressurizer.spray_flow) * THIRD
        heat[CORE] = core_heat
        heat[HOT] = -surge.water_heat * THIRD
        heat[TUBES] = -generator_heat
        cooling = makeup.inflow * enthalpy[COLD] - makeup.energy
        heat[COLD] = self.loops.pump_heat - cooling * THIRD
        exchange = loops.Exchange(mass, heat, steam_lost + surge.steam)
        self.loops.step(exchange, self.state, self.saturated)
        self._find_pressure()

    def _leak_from_breaks(self, mass: Floats) -> Floats:
        """Takes the water that leaks out of `mass`, and returns the steam that does."""
        if not np.count_nonzero(self._areas):
            nothing: Floats = self._no_flow[0]
            self.break_flow = self.break_energy = nothing
            return nothing
        state, enthalpy = self.state, self.loops.enthalpy
        covered = share((self.loops.fill - UNCOVERING_FILL) / UNCOVERING_BAND)
        wet_area = self._areas * covered
        lost = wet_area * water_flux(
            self.pressure + WATER_HEAD,
            state.vapour_pressure[LEGS],
            state.liquid_volume[LEGS],
            self._outside,
        )
        steam = total(self._areas - wet_area) * steam_flux(self.pressure, self._outside)
        # The very largest breaks could otherwise take more in one step than there is.
        node_rates = loops.MASS_SHARES * (self.loops.mass * (LARGEST_DRAW / self._step))
        lost = np.minimum(lost, node_rates[LEGS])
        steam = np.minimum(steam, total(node_rates * state.quality[:NODE_COUNT]))
        self.break_flow = total(lost) + steam
        self.break_energy = total(lost * enthalpy[LEGS]) + steam * self.saturated.steam_enthalpy
        mass[LEGS] = -lost
        return steam

    def _leak_through_tubes(self, mass: Floats, steam_pressure: Floats) -> None:
        if not np.count_nonzero(self._tube_conductance):
            self.tube_leak = self.tube_leak_energy = self._no_flow
            return
        # The root of the difference, made straight near zero so that the flow can turn round.
        difference = self.pressure - steam_pressure
        self.tube_leak = self._tube_conductance * difference / np.sqrt(abs(difference) + 0.05)
        self.tube_leak_energy = self.tube_leak * self.loops.enthalpy[TUBES]
        mass[TUBES] = -self.tube_leak

    def _evaluate(self) -> water.Fluid:
        enthalpy = np.concatenate([self.loops.enthalpy, self.pressurizer.enthalpy])
        return water.fluid(enthalpy, self.pressure, self.saturated)

    def _find_pressure(self) -> None:
        state = self.state = self._evaluate()
        self.loops.measure_fill(state)
        mass = np.concatenate([loops.MASS_SHARES * self.loops.mass, self.pressurizer.mass])
        volume, compliance = mass * state.volume, mass * state.compliance
        contents = total(volume)
        largest = (LARGEST_PRESSURE_STEP * self._step) * self.pressure
        change = np.minimum((contents - VOLUME) / (total(compliance) + DAMPING), largest)
        # Air gets in rather than let the pressure fall below the containment's.
        change = np.maximum(change, np.maximum(-largest, self._outside - self.pressure))
        self.pressure = self.pressure + change
        self.saturated = water.saturation(self.pressure)
        work = state.volume * (change * WORK_PER_MPA / np.maximum(contents, VOLUME))
        self.loops.enthalpy += work[:NODE_COUNT]
        self.pressurizer.enthalpy += work[NODE_COUNT:]
        self.pressurizer.volume = np.maximum(
            volume[NODE_COUNT:] - compliance[NODE_COUNT:] * change, ZERO
        )
