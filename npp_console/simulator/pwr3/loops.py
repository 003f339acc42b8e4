"""The vessel and three coolant loops, as eleven mixed nodes at one pressure.

Each node holds a fixed share of the coolant. Steam stays mixed with the water of its node, and
the water level follows from the volume that the water alone would take.
"""

from typing import NamedTuple

import numpy as np

from npp_console.plant.arrays import Bools, Floats
from npp_console.simulator.pwr3.rows import (
    LOOP_COUNT,
    ONE,
    constant,
    per_loop,
    per_plant,
    positive,
    share,
    total,
)
from npp_console.simulator.pwr3.water import Fluid, Saturation

CORE, HOT, TUBES, COLD, DOWNCOMER = 0, slice(1, 4), slice(4, 7), slice(7, 10), 10
LEGS = slice(1, 10)
NODE_COUNT = 11
MASS_SHARES = np.array([0.25, *[0.05] * 3, *[0.09] * 3, *[0.06] * 3, 0.15])[:, None]
# The nodes in the order of flow, for each loop.
PATH = np.array([[0, 0, 0], [1, 2, 3], [4, 5, 6], [7, 8, 9], [10, 10, 10]])

VOLUME = constant(225.4)  # m³, without the pressurizer
RATED_LOOP_FLOW = 13790 / LOOP_COUNT  # kg/s
PUMP_HEAT = 4000.0  # kW each
COAST_DOWN_SECONDS = 10.0  # to half speed
START_SECONDS = 12.0
FLOW_INERTIA_SECONDS = 1.0
TRACE = constant(1e-9)  # keeps a share of nothing defined
# At rated flow the vessel, which the loops share, has a fifth of the resistance.
VESSEL_RESISTANCE, LOOP_RESISTANCE = constant(0.2 / LOOP_COUNT**2), constant(0.8)
BUOYANCY = constant(1.3e-5)  # head per kJ/kg between core and tubes, for 4 % flow at 22 K

# Water as a share of VOLUME against vessel level in per cent. The core is from 25 to 55 %.
VESSEL_LEVEL = ([0.0, 0.08, 0.26, 0.45, 1.0], [0.0, 25.0, 55.0, 70.0, 100.0])
CORE_BOTTOM, CORE_TOP = 0.08, 0.26


class Exchange(NamedTuple):
    """What crosses the loops' boundary in one step, in kg/s and kW."""

    mass: Floats
    """Into each node."""
    heat: Floats
    """Into each node, beyond the enthalpy of that mass at the node's own state."""
    steam: Floats
    """Drawn off as saturated steam, from wherever there is some."""


class Loops:
    def __init__(self, hot: Floats, cold: Floats, step: float) -> None:
        plants = len(hot)
        self.enthalpy = np.array(
            [*[hot] * 4, *[cold - PUMP_HEAT / RATED_LOOP_FLOW] * 3, *[cold] * 4]
        )
        self.mass = per_plant(plants)
        self.fill = per_plant(plants, 1.0)
        """The share of the volume that is water."""
        self.flow = per_loop(plants, 1.0)
        """As a share of rated; negative is backwards."""
        self.forward_flow = per_loop(plants, RATED_LOOP_FLOW)
        """In kg/s."""
        self.pump_speed = per_loop(plants, 1.0)
        self.pump_heat = per_loop(plants, PUMP_HEAT)
        self.rated_mass_ratio = per_plant(plants)

        self._step = constant(step)
        self._flow_gain = constant(step / FLOW_INERTIA_SECONDS)
        self._rated_buoyancy = BUOYANCY * (self.enthalpy[CORE] - self.enthalpy[TUBES])
        self._head = per_loop(plants)

    @property
    def uncovered(self) -> Floats:
        return share((CORE_TOP - self.fill) / (CORE_TOP - CORE_BOTTOM))

    def fill_up(self, state: Fluid) -> None:
        self.mass = VOLUME / total(MASS_SHARES * state.volume[:NODE_COUNT])
        self.rated_mass_ratio = RATED_LOOP_FLOW / self.mass

    def drive(self, running: Bools, locked: Bools) -> None:
        """One scan of the pumps. They lose their head as steam reaches them."""
        coasting = self.pump_speed / (1.0 + self.pump_speed / COAST_DOWN_SECONDS)
        starting = np.minimum(self.pump_speed + 1 / START_SECONDS, 1.0)
        self.pump_speed = np.where(running, starting, coasting) * ~locked
        pumping = self.pump_speed * self.pump_speed * share(2.0 * self.fill - 0.98)
        self.pump_heat = PUMP_HEAT * pumping * self.pump_speed
        self._head = pumping * (1.0 - self._rated_buoyancy)

    def step(self, exchange: Exchange, state: Fluid, saturated: Saturation) -> None:
        """Conserves mass and enthalpy exactly."""
        enthalpy, mass_in, heat = self.enthalpy, exchange.mass, exchange.heat
        self._circulate(heat)

        steam_held = MASS_SHARES * (state.quality[:NODE_COUNT] + TRACE)
        drawn = steam_held * (exchange.steam / total(steam_held))
        heat -= drawn * (saturated.steam_enthalpy - enthalpy)
        mass_in -= drawn

        # Nodes that gained more than their share of mass pass it on to those that gained less.
        gained = total(mass_in)
        surplus = mass_in - MASS_SHARES * gained
        given = positive(surplus)
        passed_on = total(given * enthalpy) / (total(given) + TRACE)
        heat += (given - surplus) * (passed_on - enthalpy)
        self.mass = self.mass + gained * self._step
        enthalpy += heat / MASS_SHARES * (self._step / self.mass)

    def measure_fill(self, state: Fluid) -> None:
        water = (ONE - state.quality[:NODE_COUNT]) * state.liquid_volume[:NODE_COUNT]
        self.fill = total(MASS_SHARES * water) * self.mass / VOLUME

    def _circulate(self, heat: Floats) -> None:
        along = self.enthalpy.take(PATH, axis=0)
        through_core = total(self.flow)
        head = self._head + BUOYANCY * (along[0] - along[2])
        head -= VESSEL_RESISTANCE * through_core * abs(through_core)
        friction = self._flow_gain * LOOP_RESISTANCE * abs(self.flow)
        self.flow = (self.flow + self._flow_gain * head) / (ONE + friction)

        mass_flow = self.flow * (self.mass * self.rated_mass_ratio)
        self.forward_flow = positive(mass_flow)
        drop = along[:-1] - along[1:]
        downstream, upstream = drop * self.forward_flow, drop * (mass_flow - self.forward_flow)
        heat[LEGS] += (downstream[:3] + upstream[1:]).reshape(3 * LOOP_COUNT, -1)
        returning = total(mass_flow) * (along[4, 0] - along[0, 0])
        heat[CORE] = heat[CORE] + total(upstream[0]) + returning
        heat[DOWNCOMER] = heat[DOWNCOMER] + total(downstream[3])
