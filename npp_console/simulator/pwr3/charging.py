"""Charging, letdown, the volume control tank, make-up, and the coolant's boron."""

import numpy as np

from npp_console.plant.arrays import Floats
from npp_console.simulator.pwr3.inputs import Defects, Panel
from npp_console.simulator.pwr3.orders import Orders
from npp_console.simulator.pwr3.programs import NORMAL_PRESSURE
from npp_console.simulator.pwr3.rows import (
    Rows,
    lagged,
    latches,
    per_plant,
    positive,
    share,
    stroked,
)

NORMAL_CHARGING, LARGEST_CHARGING = 3.75, 9.5  # kg/s
NORMAL_OPENING = NORMAL_CHARGING / LARGEST_CHARGING
SEAL_INJECTION, SEAL_SHARE_ENTERING = 1.5, 0.95 / 1.5
NORMAL_LETDOWN, EXCESS_LETDOWN = 4.7, 1.2
SHUT_OFF_PRESSURE = 18.5  # MPa
LEVEL_GAIN = 0.08  # of valve travel per % of level
LEVEL_RESET_SECONDS = 300.0
BREAK_STARVES_METER = 0.7  # of a letdown leak would otherwise have passed the flow meter

TANK_TEMPERATURE, TANK_ENTHALPY = 45.0, 200.0
TANK_MASS = 85.0  # kg per % of level
MAKEUP_STARTS, MAKEUP_STOPS, DIVERSION_STARTS, DIVERSION_FULL = 30.0, 50.0, 74.0, 86.0
SUCTION_SWITCHES = 5.0  # %: below this the pumps draw on the refuelling water tank
BLENDED_FLOW, FULL_WATER_FLOW = 5.0, 7.5  # kg/s
BORATION, EMERGENCY_BORATION, DILUTION = 0.8, 4.5, 3.0
ACID_BORON, REFUELLING_BORON = 7000.0, 2400.0  # ppm
MIXING_SECONDS = 15.0
EXCHANGER_SECONDS = 12.0


def regenerated_share(charging: Floats | float, letdown: Floats | float) -> Floats:
    """How far the charging flow cools the letdown towards the tank's temperature."""
    return np.asarray(0.95 * np.tanh(0.97 * charging / (letdown + 1e-6)))


def normal_heat_loss(cold_enthalpy: Floats) -> Floats:
    kept = regenerated_share(NORMAL_CHARGING, NORMAL_LETDOWN)
    loss: Floats = NORMAL_LETDOWN * (cold_enthalpy - TANK_ENTHALPY) * (1.0 - kept)
    return loss


class Charging:
    def __init__(self, cold_temperature: Floats, boron: Floats) -> None:
        plants = len(boron)
        self.flow = per_plant(plants, NORMAL_CHARGING)
        self.seal_flow = per_plant(plants, SEAL_INJECTION)
        self.letdown_flow = per_plant(plants, NORMAL_LETDOWN)
        """As the meter has it."""
        cooled = regenerated_share(NORMAL_CHARGING, NORMAL_LETDOWN)
        self.letdown_temperature = cold_temperature - cooled * (cold_temperature - TANK_TEMPERATURE)
        self.letdown_valve = per_plant(plants, 1.0)
        self.tank_level = per_plant(plants, MAKEUP_STOPS)
        self.water_flow = per_plant(plants)
        self.acid_flow = per_plant(plants)
        self.letdown_leak = per_plant(plants)
        self.charging_leak = per_plant(plants)
        self.boron = boron
        """In the core, in ppm."""
        self.inflow = per_plant(plants)
        """What reaches the loops."""
        self.inflow_energy = per_plant(plants)
        self.outflow = per_plant(plants)

        self._valve = per_plant(plants, NORMAL_OPENING)
        self._trim = per_plant(plants, NORMAL_OPENING)
        self._letdown_isolated = latches(plants)
        self._making_up = latches(plants)
        self._mean_boron = boron

    def advance(
        self, orders: Orders, level_excess: Floats, pressure: Floats, cold: tuple[Floats, Floats]
    ) -> None:
        """`cold` is the cold legs' temperature and enthalpy."""
        panel, signals, defects = orders
        self._charge(orders, level_excess, pressure)
        # Letdown stays isolated until the operator opens it again.
        isolating = signals.level_low | signals.injection | ~signals.emergency_power
        self._letdown_isolated = (self._letdown_isolated & ~panel.moved("letdown")) | isolating
        is_open = panel.at("letdown", "open") & ~self._letdown_isolated
        self.letdown_valve = stroked(self.letdown_valve, is_open, 5)
        drive = np.sqrt(pressure / NORMAL_PRESSURE)
        normal = NORMAL_LETDOWN * drive * self.letdown_valve
        self.letdown_leak = normal * defects["letdown_break"]
        passed = normal * (1.0 - defects["letdown_shut"]) * (1.0 + defects["letdown_open"])
        self.letdown_flow = positive(passed - BREAK_STARVES_METER * self.letdown_leak)
        letdown = self.letdown_flow + self.letdown_leak
        self.outflow = letdown + EXCESS_LETDOWN * drive * panel.at("excess_letdown", "open")

        temperature, enthalpy = cold
        arriving = self.flow - self.charging_leak
        cooled = regenerated_share(arriving, letdown)
        # A line without flow cools to the tank's temperature.
        warmth = (1.0 - cooled) * share(letdown) * (temperature - TANK_TEMPERATURE)
        self.letdown_temperature = lagged(
            self.letdown_temperature, TANK_TEMPERATURE + warmth, EXCHANGER_SECONDS
        )
        self.inflow = arriving + SEAL_SHARE_ENTERING * self.seal_flow
        regained = cooled * letdown * (enthalpy - TANK_ENTHALPY)
        self.inflow_energy = self.inflow * TANK_ENTHALPY + regained

    def make_up(
        self, readings: Rows, panel: Panel, defects: Defects, injected: Floats, coolant_mass: Floats
    ) -> None:
        """One scan of the tank and of boron. `injected` is safety injection, in kg/s."""
        level = readings["VCT_L"]
        self._making_up = (level < MAKEUP_STARTS) | (self._making_up & (level < MAKEUP_STOPS))
        blended = BLENDED_FLOW * (self._making_up & panel.at("makeup", "auto"))
        acid_in_blend = blended * (self._mean_boron / ACID_BORON)
        acid = BORATION * panel.at("makeup", "borate")
        acid = acid + EMERGENCY_BORATION * panel.at("makeup", "emergency_borate")
        water = DILUTION * panel.at("makeup", "dilute") + FULL_WATER_FLOW * defects["dilution"]
        self.acid_flow = acid + acid_in_blend
        self.water_flow = (water + blended - acid_in_blend) * panel.at("makeup_water", "open")

        added = self.acid_flow + self.water_flow
        pumped = self.inflow + self.charging_leak
        returned = self.outflow - self.letdown_leak
        opening = share((self.tank_level - DIVERSION_STARTS) / (DIVERSION_FULL - DIVERSION_STARTS))
        diverted = (returned + added) * opening
        change = (returned + added - diverted - pumped) / TANK_MASS
        from_refuelling = positive(SUCTION_SWITCHES - self.tank_level - change) * TANK_MASS
        self.tank_level = np.maximum(self.tank_level + change, SUCTION_SWITCHES)

        reaching = self.inflow / np.maximum(np.maximum(pumped, added), 1e-6)
        gained = reaching * (self.acid_flow * ACID_BORON - added * self._mean_boron)
        gained = gained + (injected + from_refuelling) * (REFUELLING_BORON - self._mean_boron)
        self._mean_boron = self._mean_boron + gained / coolant_mass
        self.boron = lagged(self.boron, self._mean_boron, MIXING_SECONDS)

    def _charge(self, orders: Orders, level_excess: Floats, pressure: Floats) -> None:
        panel, signals, defects = orders
        correction = -LEVEL_GAIN * level_excess
        self._trim = (self._trim + correction / LEVEL_RESET_SECONDS).clip(0.1, 0.9)
        demand = panel.output("charging", (self._trim + correction).clip(0.1, 1.0))
        shut, stuck_open = defects["charging_shut"], defects["charging_open"]
        demand = np.where(shut > 0.0, NORMAL_OPENING * (1.0 - shut), demand)
        demand = np.where(
            stuck_open > 0.0, NORMAL_OPENING + (1 - NORMAL_OPENING) * stuck_open, demand
        )
        in_line = panel.at("charging_line", "open") & ~signals.injection
        self._valve = stroked(self._valve, demand * in_line, 10)

        head = (SHUT_OFF_PRESSURE - pressure) / (SHUT_OFF_PRESSURE - NORMAL_PRESSURE)
        pumping = np.sqrt(head.clip(0.0, 1.5)) * signals.emergency_power
        loss = defects["charging_pump_loss"] * panel.at("standby_charging_pump", "stop")
        opening = np.where(loss > 0.0, np.minimum(self._valve, NORMAL_OPENING), self._valve)
        self.flow = LARGEST_CHARGING * opening * pumping * (1.0 - loss)
        self.seal_flow = SEAL_INJECTION * pumping * (1.0 - loss)
        self.charging_leak = self.flow * defects["charging_leak"]
