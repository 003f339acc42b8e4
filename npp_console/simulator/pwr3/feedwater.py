"""Condensate, main feed and auxiliary feed, with the steam generators' level control."""

import numpy as np

from npp_console.plant.arrays import Floats
from npp_console.simulator.pwr3 import programs
from npp_console.simulator.pwr3.inputs import Defects, Panel
from npp_console.simulator.pwr3.orders import Orders
from npp_console.simulator.pwr3.rows import (
    LOOP_COUNT,
    Rows,
    lagged,
    latches,
    per_loop,
    per_plant,
    selected,
    share,
    stroked,
    total,
)
from npp_console.simulator.pwr3.steam_generators import NORMAL_LEVEL, Feed
from npp_console.simulator.pwr3.turbine import RATED_FLOW

FEED_PRESSURE = 9.0  # MPa, held by the pumps' speed control
VALVE_FLOW = 510.0  # kg/s per root of MPa, wide open
LARGEST_VALVE_DROP = 3.5  # MPa
FEED_PUMP_CAPACITY, CONDENSATE_CAPACITY = 1.25 * RATED_FLOW, 1.5 * RATED_FLOW
STANDBY_CAPACITY = 0.5 * RATED_FLOW
PUMP_SECONDS = 2.0
SHUT_OFF_SUCTION = 3.6  # MPa
LEVEL_GAIN = 7.0  # kg/s per % of level
LEVEL_RESET_SECONDS = 250.0
LARGEST_TRIM = 250.0  # kg/s
VALVE_GAIN = 0.25 / 800  # of travel a second, per kg/s of error
HEATER_SECONDS = 40.0
BYPASSED_ENTHALPY = 250.0  # kJ/kg

HOTWELL_MASS = 2500.0  # kg per % of level
HOTWELL_SECONDS = 300.0
LARGEST_MAKEUP, LARGEST_REJECT, LARGEST_TUBE_LEAK = 120.0, 300.0, 40.0  # kg/s
CAVITATION_LEVEL = 10.0  # %
STORAGE_MASS = 15000.0  # kg per % of level

MOTOR_PUMPS_FLOW, TURBINE_PUMP_FLOW = 56.0, 55.0  # kg/s
AUXILIARY_VALVE_FLOW = 37.0  # kg/s each, wide open
AUTOMATIC_OPENING = 20.0 / AUXILIARY_VALVE_FLOW
THROTTLING_BAND = 15.0  # % of level below normal
AUXILIARY_START_SECONDS = 30.0
DRIVING_STEAM_PRESSURE = 0.8  # MPa
AUXILIARY_ENTHALPY = 135.0  # kJ/kg


class MainFeed:
    def __init__(self, flow: Floats, steam_pressure: Floats) -> None:
        plants = len(flow)
        self.flow = per_loop(plants, flow)
        self.valve: Floats = self.flow / _wide_open_flow(steam_pressure)
        self.enthalpy = programs.feed_enthalpy(total(self.flow) / RATED_FLOW)
        self.pumps_running = ~latches(plants)
        self.condensate_flow = total(self.flow)
        self.suction_pressure = _suction(self.condensate_flow / CONDENSATE_CAPACITY, 0.0)
        self.hotwell_level = per_plant(plants, 50.0)
        self.drawn_from_storage = per_plant(plants)

        self._trim = per_loop(plants)
        self._isolation_valves = per_loop(plants, 1.0)
        self._flow_when_sound = total(self.flow)
        self._capacity = per_plant(plants, FEED_PUMP_CAPACITY)

    def advance(
        self, readings: Rows, orders: Orders, level_error: Floats, steam_pressure: Floats
    ) -> None:
        """Three-element control: level error, and steam flow against feed flow."""
        panel, signals, defects = orders
        open_path = panel.at("main_feed", "open") & ~signals.feed_isolation
        self._isolation_valves = stroked(self._isolation_valves, open_path, 5)
        correction = LEVEL_GAIN * level_error
        trim = self._trim + correction * (self.valve < 1.0) / LEVEL_RESET_SECONDS
        self._trim = trim.clip(-LARGEST_TRIM, LARGEST_TRIM) * open_path
        shortfall = readings["STEAM_FLOW"] - readings["FEED_FLOW"] + correction + self._trim
        demand = panel.output("feed_valve", share(self.valve + VALVE_GAIN * shortfall))
        self.valve = stroked(self.valve, demand * ~signals.feed_isolation, 8)

        wanted = self.valve * self._isolation_valves * _wide_open_flow(steam_pressure)
        condensate_capacity = self._run_pumps(orders)
        self.flow = wanted * np.minimum(self._capacity / (total(wanted) + 1e-9), 1.0)
        delivered = total(self.flow)
        self.condensate_flow = delivered + LARGEST_REJECT * defects["hotwell_reject"]
        worked = np.minimum(self.condensate_flow / (condensate_capacity + 1e-9), 1.0)
        lost = defects["condensate_pump_loss"] * panel.at("standby_condensate_pump", "stop")
        suction = _suction(worked, lost) * signals.offsite_power
        self.suction_pressure = lagged(self.suction_pressure, suction, PUMP_SECONDS)

    def return_condensate(self, defects: Defects, turbine_flow: Floats, dumped: Floats) -> None:
        heated = programs.feed_enthalpy(turbine_flow) - BYPASSED_ENTHALPY * defects["heater_bypass"]
        self.enthalpy = lagged(self.enthalpy, heated, HEATER_SECONDS)
        makeup = (50.0 - self.hotwell_level) * (HOTWELL_MASS / HOTWELL_SECONDS)
        makeup = makeup.clip(-LARGEST_MAKEUP, LARGEST_MAKEUP) * defects.absent("hotwell_reject")
        self.drawn_from_storage = makeup - LARGEST_REJECT * defects["hotwell_reject"]
        gained = RATED_FLOW * turbine_flow + dumped + makeup - self.condensate_flow
        gained = gained + LARGEST_TUBE_LEAK * defects["condenser_leak"]
        self.hotwell_level = (self.hotwell_level + gained / HOTWELL_MASS).clip(0.0, 100.0)

    def _run_pumps(self, orders: Orders) -> Floats:
        """Failed pumps lose a share of the flow that they were giving. Returns the condensate's."""
        panel, signals, defects = orders
        feed_loss, condensate_loss = defects["feed_pump_loss"], defects["condensate_pump_loss"]
        sound = feed_loss + condensate_loss == 0.0
        self._flow_when_sound = np.where(sound, total(self.flow), self._flow_when_sound)
        feed = np.where(
            feed_loss > 0.0, self._flow_when_sound * (1.0 - feed_loss), FEED_PUMP_CAPACITY
        )
        standby = panel.at("standby_feed_pump", "run") & defects.absent("auxiliary_feed_lost")
        feed = feed * panel.at("main_feed_pumps", "run") + STANDBY_CAPACITY * standby
        main = np.where(
            condensate_loss > 0.0,
            self._flow_when_sound * (1.0 - condensate_loss),
            CONDENSATE_CAPACITY,
        )
        pumped = main + STANDBY_CAPACITY * panel.at("standby_condensate_pump", "run")
        condensate: Floats = pumped * share(self.hotwell_level / CAVITATION_LEVEL)
        capacity = np.minimum(feed, condensate) * signals.offsite_power
        self.pumps_running = capacity > 0.0
        # A failing pump falls off from the flow that it gives, not from its spare capacity.
        start = np.where(sound, self._capacity, np.minimum(self._capacity, self._flow_when_sound))
        self._capacity = np.maximum(lagged(start, capacity, PUMP_SECONDS), capacity)
        return condensate


class AuxiliaryFeed:
    def __init__(self, plants: int) -> None:
        self.flow = per_loop(plants)
        self.storage_level = per_plant(plants, 80.0)
        self._motor_speed = per_plant(plants)
        self._turbine_speed = per_plant(plants)

    def advance(
        self, orders: Orders, level_error: Floats, steam_pressure: Floats, other_draw: Floats
    ) -> None:
        panel, signals, defects = orders
        sound = defects.absent("auxiliary_feed_lost") & (self.storage_level > 0.0)
        motors = panel.runs("afw_motor_pumps", signals.auxiliary_feed) & signals.emergency_power
        has_steam = total(steam_pressure) > LOOP_COUNT * DRIVING_STEAM_PRESSURE
        turbine = panel.runs("afw_turbine_pump", signals.auxiliary_feed) & has_steam
        self._motor_speed = stroked(self._motor_speed, motors, AUXILIARY_START_SECONDS) * motors
        self._turbine_speed = (
            stroked(self._turbine_speed, turbine, AUXILIARY_START_SECONDS) * turbine
        )
        capacity = MOTOR_PUMPS_FLOW * self._motor_speed + TURBINE_PUMP_FLOW * self._turbine_speed
        automatic = AUTOMATIC_OPENING * share(level_error / THROTTLING_BAND)
        wanted = AUXILIARY_VALVE_FLOW * panel.output("afw_valve", automatic)
        self.flow = wanted * np.minimum(capacity * sound / (total(wanted) + 1e-9), 1.0)
        drawn = total(self.flow) + other_draw
        self.storage_level = (self.storage_level - drawn / STORAGE_MASS).clip(0.0, 100.0)


def level_error(readings: Rows, panel: Panel) -> Floats:
    channels = readings["SG_L_A"], readings["SG_L_B"], readings["SG_L_C"]
    return NORMAL_LEVEL - selected(np.array(channels).swapaxes(0, 1), panel["sg_level_channel"])


def combined(main: MainFeed, auxiliary: AuxiliaryFeed) -> Feed:
    energy = main.flow * main.enthalpy + auxiliary.flow * AUXILIARY_ENTHALPY
    return Feed(main.flow + auxiliary.flow, energy)


def _wide_open_flow(steam_pressure: Floats) -> Floats:
    flow: Floats = VALVE_FLOW * np.sqrt(
        (FEED_PRESSURE - steam_pressure).clip(0.0, LARGEST_VALVE_DROP)
    )
    return flow


def _suction(worked: Floats, lost: Floats | float) -> Floats:
    """The condensate pumps' curve; `worked` is their flow as a share of their capacity."""
    return SHUT_OFF_SUCTION * (1.0 - 0.5 * lost) * (1.0 - 0.5 * worked * worked)
