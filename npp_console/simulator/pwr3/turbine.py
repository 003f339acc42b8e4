"""The turbine and its governor, the condenser, and the circulating water."""

import numpy as np

from npp_console.plant.arrays import Floats
from npp_console.simulator.pwr3 import programs
from npp_console.simulator.pwr3.orders import Orders
from npp_console.simulator.pwr3.rows import LOOP_COUNT, lagged, per_plant, stroked
from npp_console.simulator.pwr3.steam_generators import RATED_STEAM_FLOW
from npp_console.simulator.pwr3.water import vapour_pressure

RATED_FLOW = LOOP_COUNT * RATED_STEAM_FLOW
RATED_OUTPUT = 950.0  # MW
WIDEST_CONDUCTANCE = 260.0  # kg/s per MPa with the valves wide open: 105 % at rated pressure
GOVERNOR_SECONDS = 1.0

NORMAL_VACUUM = 7.0  # kPa
OUTPUT_LOST_PER_KPA = 0.008
COOLING_WATER_TEMPERATURE = 22.0
RATED_WATER_RISE, RATED_APPROACH = 11.0, 6.0  # K
DUMPED_HEAT_RATIO = 1.5  # dumped steam has done no work
CONDENSER_SECONDS = 15.0
STANDBY_PUMP_FLOW = 0.33
FOULED_FLOW_LOSS, FOULED_CONDUCTANCE_LOSS = 0.25, 0.8
NORMAL_AIR_FLOW, LARGEST_AIR_LEAK = 30.0, 250.0  # kg/h
AIR_PRESSURE = 0.1  # kPa for each kg/h that one ejector has to remove
AIR_SECONDS = 90.0
NORMAL_CONDUCTIVITY, LEAK_CONDUCTIVITY = 0.1, 50.0  # µS/cm
HIGHEST_CONDENSER_TEMPERATURE = 100.0


class Turbine:
    def __init__(self, load: Floats, header_drive: Floats) -> None:
        self.demand = load
        self.flow = programs.steam_flow_for(load)
        """As a share of rated."""
        self.load = load
        self.conductance = RATED_FLOW * self.flow / header_drive

    def output(self, condenser_pressure: Floats) -> Floats:
        efficiency = 1.0 - OUTPUT_LOST_PER_KPA * (condenser_pressure - NORMAL_VACUUM)
        return RATED_OUTPUT * self.load * efficiency

    def govern(self, orders: Orders, header_drive: Floats) -> None:
        """The governor holds the steam flow that the load asks for, until its valves are wide."""
        panel, signals, defects = orders
        # A trip ends a change of load.
        rate = panel["load_rate"] / 6000.0 * ~signals.turbine_tripped
        self.demand = self.demand + (panel["turbine_load"] / 100.0 - self.demand).clip(-rate, rate)
        wanted = RATED_FLOW * programs.steam_flow_for(self.demand * (1.0 - defects["load_lost"]))
        opening = np.minimum(wanted / (header_drive + 1e-6), WIDEST_CONDUCTANCE)
        self.conductance = lagged(self.conductance, opening, GOVERNOR_SECONDS)
        self.conductance = self.conductance * ~signals.turbine_tripped

    def measure_flow(self, header_drive: Floats) -> None:
        self.flow = self.conductance * header_drive / RATED_FLOW
        self.load = programs.load_at(self.flow)


class Condenser:
    def __init__(self, load: Floats) -> None:
        plants = len(load)
        self.water_flow = per_plant(plants, 1.0)
        self.water_rise = RATED_WATER_RISE * load
        self.air_flow = per_plant(plants, NORMAL_AIR_FLOW)
        self.conductivity = per_plant(plants, NORMAL_CONDUCTIVITY)
        self._pumps = per_plant(plants, 1.0)
        self._approach = RATED_APPROACH * load
        self._air_pressure = per_plant(plants)

    @property
    def pressure(self) -> Floats:
        """In kPa."""
        temperature = COOLING_WATER_TEMPERATURE + self.water_rise + self._approach
        steam = vapour_pressure(np.minimum(temperature, HIGHEST_CONDENSER_TEMPERATURE))
        return 1000.0 * steam + self._air_pressure

    def advance(self, orders: Orders, load: Floats, dumped: Floats) -> None:
        panel, signals, defects = orders
        standby = STANDBY_PUMP_FLOW * panel.at("standby_circulating_pump", "run")
        pumps = np.minimum(1.0 - defects["circulating_pump_loss"] + standby, 1.15)
        self._pumps = stroked(self._pumps, pumps * signals.offsite_power, 15)
        self.water_flow = self._pumps * (1.0 - FOULED_FLOW_LOSS * defects["fouling"])
        heat = load + dumped * (DUMPED_HEAT_RATIO / RATED_FLOW)
        rise = RATED_WATER_RISE * heat / np.maximum(self.water_flow, 0.03)
        self.water_rise = lagged(self.water_rise, np.minimum(rise, 80.0), CONDENSER_SECONDS)
        approach = RATED_APPROACH * heat / (1.0 - FOULED_CONDUCTANCE_LOSS * defects["fouling"])
        self._approach = lagged(self._approach, approach, CONDENSER_SECONDS)

        leak = LARGEST_AIR_LEAK * defects["air_leak"]
        self.air_flow = lagged(self.air_flow, NORMAL_AIR_FLOW + leak, CONDENSER_SECONDS)
        air = AIR_PRESSURE * leak / (1.0 + panel.at("standby_air_ejector", "run"))
        self._air_pressure = lagged(self._air_pressure, air, AIR_SECONDS)
        salt = NORMAL_CONDUCTIVITY + LEAK_CONDUCTIVITY * defects["condenser_leak"]
        self.conductivity = lagged(self.conductivity, salt, AIR_SECONDS)
