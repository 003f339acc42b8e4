"""Safety injection: high-head and low-head pumps, accumulators, and containment spray."""

import numpy as np

from npp_console.plant.arrays import Floats
from npp_console.simulator.pwr3.orders import Orders
from npp_console.simulator.pwr3.rows import ONE, constant, per_plant, positive, share, stroked

HIGH_HEAD_RUN_OUT, HIGH_HEAD_SHUT_OFF = 35.0, 18.5  # kg/s a pump, MPa
LOW_HEAD_RUN_OUT, LOW_HEAD_SHUT_OFF = 400.0, constant(1.27)  # both pumps
SPRAY_FLOW = 300.0
START_SECONDS = 8.0

ACCUMULATOR_PRESSURE = 4.5  # MPa
ACCUMULATOR_WATER, ACCUMULATOR_GAS = 84000.0, 39.0  # kg and m³, all three
GAS_EXPONENT = 1.2
ACCUMULATOR_CONDUCTANCE = 1200.0  # kg/s per MPa

TANK_MASS = 17900.0  # kg per % of level
TANK_ENTHALPY, SUMP_ENTHALPY = 125.0, 250.0  # kJ/kg; sump water comes through a cooler
LEAST_SUMP_MASS = 2e5  # kg


class Injection:
    def __init__(self, plants: int, step: float) -> None:
        self.high_head_flow = per_plant(plants)
        self.low_head_flow = per_plant(plants)
        self.spray_flow = per_plant(plants)
        self.accumulator_pressure = per_plant(plants, ACCUMULATOR_PRESSURE)
        self.tank_level = per_plant(plants, 95.0)
        self.drawn_from_sump = per_plant(plants)
        self.enthalpy = per_plant(plants, TANK_ENTHALPY)
        self.flow = per_plant(plants)
        """Into the cold legs, from all sources."""

        self._step = constant(step)
        self._high_head_pumps = per_plant(plants)
        self._low_head_run_out = per_plant(plants)
        self._low_head_speed = per_plant(plants)
        self._accumulator_water = per_plant(plants, ACCUMULATOR_WATER)
        self._accumulator_conductance = per_plant(plants)

    def advance(self, orders: Orders, pressure: Floats, sump: Floats) -> None:
        """Pumps that a signal has started run on after its reset, until they are stopped."""
        panel, signals, defects = orders
        on_sump = panel.at("injection_source", "sump")
        supplied = np.where(on_sump, sump > LEAST_SUMP_MASS, self.tank_level > 0.0)
        able = supplied & signals.emergency_power
        started = signals.injection_started
        both = (panel.at("high_head_pumps", "auto") & started) | panel.at("high_head_pumps", "two")
        pumps = (2.0 * both + panel.at("high_head_pumps", "one")) * able
        self._high_head_pumps = stroked(self._high_head_pumps, pumps, START_SECONDS / 2)
        curve = positive(1.0 - (pressure / HIGH_HEAD_SHUT_OFF) ** 2)
        self.high_head_flow = HIGH_HEAD_RUN_OUT * self._high_head_pumps * curve
        low_head = panel.runs("low_head_pumps", started & defects.absent("low_head_start")) & able
        self._low_head_speed = stroked(self._low_head_speed, low_head, START_SECONDS)
        self._low_head_run_out = LOW_HEAD_RUN_OUT * self._low_head_speed
        spraying = panel.runs("containment_spray", signals.containment_spray) & able
        self.spray_flow = SPRAY_FLOW * stroked(self.spray_flow / SPRAY_FLOW, spraying, 20)

        pumped = self.high_head_flow + self.low_head_flow + self.spray_flow
        self.drawn_from_sump = pumped * on_sump
        self.tank_level = self.tank_level - (pumped - self.drawn_from_sump) / TANK_MASS
        self.enthalpy = np.where(on_sump, SUMP_ENTHALPY, TANK_ENTHALPY)

        gas = ACCUMULATOR_GAS + (ACCUMULATOR_WATER - self._accumulator_water) / 1000.0
        self.accumulator_pressure = ACCUMULATOR_PRESSURE * (ACCUMULATOR_GAS / gas) ** GAS_EXPONENT
        left = share(self._accumulator_water / (0.1 * ACCUMULATOR_WATER))
        self._accumulator_conductance = (
            ACCUMULATOR_CONDUCTANCE * left * panel.at("accumulators", "open")
        )

    def step(self, pressure: Floats) -> Floats:
        """The flows that answer too strongly to pressure to wait for the next scan."""
        head = pressure / LOW_HEAD_SHUT_OFF
        curve = positive(ONE - head * head)
        self.low_head_flow = self._low_head_run_out * curve
        discharge = self._accumulator_conductance * positive(self.accumulator_pressure - pressure)
        self._accumulator_water = self._accumulator_water - discharge * self._step
        self.flow = self.high_head_flow + self.low_head_flow + discharge
        return self.flow
