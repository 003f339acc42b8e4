"""The core: point kinetics, decay heat, fuel temperature, and the control rods.

Kinetics take the prompt-jump form with six delayed groups, valid below prompt criticality.
Decay heat is five exponentials, good for about a day after shutdown. Xenon is constant.
"""

from collections.abc import Sequence

import numpy as np

from npp_console.plant.arrays import Floats
from npp_console.simulator.pwr3.orders import Orders
from npp_console.simulator.pwr3.rows import (
    ONE,
    Rows,
    constant,
    lagged,
    middle,
    per_plant,
    positive,
    share,
    total,
)

RATED_POWER = constant(2.775e6)  # kW

DELAYED_PCM = np.array([21.5, 142.4, 127.4, 256.8, 74.8, 27.3])[:, None]
DECAY_HEAT_SHARES = np.array([0.0162, 0.0216, 0.0117, 0.0095, 0.0066])[:, None]
# Per second: the six precursor groups, then the five decay heat groups.
DECAY_RATES = np.array([0.0124, 0.0305, 0.111, 0.301, 1.14, 3.01, 0.2, 0.015, 1e-3, 1e-4, 2e-6])
ALL_DELAYED_PCM = constant(DELAYED_PCM.sum())
PROMPT_HEAT_SHARE = constant(1.0 - float(DECAY_HEAT_SHARES.sum()))
NEUTRON_SOURCE = constant(1e-7)  # holds a tripped core just below the intermediate range
HIGHEST_REACTIVITY = 0.8 * ALL_DELAYED_PCM

FUEL_CONDUCTANCE = constant(8130.0)  # kW/K, for a mean fuel temperature of 650 °C
FUEL_HEAT_CAPACITY = 5.0 * FUEL_CONDUCTANCE  # kJ/K
DOPPLER = constant(-2.8)  # pcm/K
BORON_WORTH = -8.0  # pcm/ppm
DENSITY_PER_KELVIN = -2.1  # kg/m³ at power: turns a temperature coefficient into one of density
MODERATOR_COEFFICIENT = {"early": -15.0, "middle": -35.0, "late": -55.0}  # pcm/K
CRITICAL_BORON = {"early": 1400.0, "middle": 800.0, "late": 250.0}  # ppm

TOP_STEP = 228.0
STEP_WORTH = 10.0  # pcm
TRIP_WORTH = constant(-6000.0)  # pcm
DROP_WORTH = -400.0  # pcm, of the largest rod drop
FALL_SECONDS = 2.2
TOP_SPEED = 72 / 60  # steps/s
MANUAL_SPEED = 48 / 60
# Temperature error in K against steps/s: a dead band, 8 steps a minute, then up to the top speed.
SPEED_PROGRAM = ([0.6, 0.8, 1.1, 2.8], [0.0, 8 / 60, 8 / 60, TOP_SPEED])
MISMATCH_GAIN = 0.15  # K for each per cent that power has lately moved away from load
MISMATCH_SECONDS = 40.0

EXPOSED_COOLING_SECONDS = 20.0
LEAST_COOLING = 2e-4  # per second, by radiation to the vessel


class Core:
    def __init__(
        self, power: Floats, ages: Sequence[str], coolant: Floats, density: Floats, step: float
    ) -> None:
        plants = len(power)
        self.power = power
        """Fission power as a share of rated."""
        self.heat = power * RATED_POWER
        self.fuel_temperature = coolant + self.heat / FUEL_CONDUCTANCE
        self.superheat = per_plant(plants)
        """Of the steam that leaves uncovered fuel, in K."""
        self.reactivity = per_plant(plants)
        self.bank_position = 75.0 + 110.0 * power
        self.fallen = per_plant(plants)
        """How far the tripped rods have fallen, from 0 to 1."""
        self.initial_boron = np.array([CRITICAL_BORON[age] for age in ages])

        self._step = step
        self._warming_per_kw = step / FUEL_HEAT_CAPACITY
        self._groups = np.tile(power, (len(DECAY_RATES), 1))
        self._group_gain = -np.expm1(-DECAY_RATES * step)[:, None]
        self._density_worth: Floats = (
            np.array([MODERATOR_COEFFICIENT[age] for age in ages]) / DENSITY_PER_KELVIN
        )
        self._balance = -(
            self._feedback(density)
            + STEP_WORTH * self.bank_position
            + BORON_WORTH * self.initial_boron
        )
        self._held_reactivity = -self._feedback(density)
        self._fall_per_step = per_plant(plants)
        self._usual_mismatch = per_plant(plants)

    def step(self, coolant_temperature: Floats, density: Floats) -> Floats:
        """Returns the heat that the coolant takes up."""
        self.fallen = np.minimum(self.fallen + self._fall_per_step, ONE)
        rods = TRIP_WORTH * self.fallen * self.fallen
        self.reactivity = self._held_reactivity + self._feedback(density) + rods
        delayed = total(DELAYED_PCM * self._groups[:6]) + NEUTRON_SOURCE
        self.power = delayed / (ALL_DELAYED_PCM - np.minimum(self.reactivity, HIGHEST_REACTIVITY))
        self._groups += (self.power - self._groups) * self._group_gain
        decay = total(DECAY_HEAT_SHARES * self._groups[6:])
        self.heat = (PROMPT_HEAT_SHARE * self.power + decay) * RATED_POWER
        to_coolant = FUEL_CONDUCTANCE * (self.fuel_temperature - coolant_temperature)
        warming = (self.heat - to_coolant) * self._warming_per_kw
        self.fuel_temperature = self.fuel_temperature + warming
        return to_coolant

    def control(self, readings: Rows, orders: Orders, load: Floats, boron: Floats) -> None:
        panel, signals, defects = orders
        mismatch = middle(readings["POWER"]) - 100.0 * load
        self._usual_mismatch = lagged(self._usual_mismatch, mismatch, MISMATCH_SECONDS)
        error = readings["TREF"] - signals.average_temperature
        error = error - MISMATCH_GAIN * (mismatch - self._usual_mismatch)
        automatic = np.copysign(np.interp(abs(error), *SPEED_PROGRAM), error)
        runaway = TOP_SPEED * (defects["rods_out"] - defects["rods_in"])
        automatic = np.where(runaway == 0.0, automatic, runaway)
        # A trip signal takes the rods out of automatic control, even if it fails to drop them.
        speed = automatic * (panel.at("rods", "auto") & ~signals.trip_demanded)
        manual = MANUAL_SPEED * panel.at("rods", "out") - MANUAL_SPEED * panel.at("rods", "in")
        speed = speed + manual
        speed = np.where(signals.rod_stop, np.minimum(speed, 0.0), speed)
        speed = np.where(
            defects.absent("rod_drive_out"), speed, TOP_SPEED * defects["rod_drive_out"]
        )
        moved = self.bank_position + speed * ~signals.breakers_open
        self.bank_position = moved.clip(0.0, TOP_STEP)
        self._fall_per_step = signals.breakers_open * (self._step / FALL_SECONDS)
        self._held_reactivity = (
            self._balance
            + STEP_WORTH * self.bank_position
            + DROP_WORTH * defects["dropped_rods"]
            + BORON_WORTH * boron
        )

    def heat_exposed_fuel(self, uncovered: Floats) -> None:
        """Fuel above the water heats adiabatically, less what steam from below carries off."""
        exposure = share(2.0 * uncovered)
        cooling = positive(1.0 - 2.0 * exposure) / EXPOSED_COOLING_SECONDS + LEAST_COOLING
        heating = exposure * self.heat / FUEL_HEAT_CAPACITY
        self.superheat = self.superheat + heating - cooling * self.superheat

    def _feedback(self, density: Floats) -> Floats:
        return DOPPLER * self.fuel_temperature + self._density_worth * density
