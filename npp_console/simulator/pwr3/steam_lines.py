"""Steam lines: relief, safety and isolation valves, the header, and the steam dump.

The lines have no check valves, so until the isolation valves shut a break draws on all three.
"""

import numpy as np

from npp_console.plant.arrays import Bools, Floats
from npp_console.simulator.pwr3.breaks import STEAM_FLUX
from npp_console.simulator.pwr3.inputs import Defects, Panel
from npp_console.simulator.pwr3.orders import Orders
from npp_console.simulator.pwr3.programs import NO_LOAD_TEMPERATURE
from npp_console.simulator.pwr3.rows import (
    LOOP_COUNT,
    Rows,
    constant,
    lagged,
    latches,
    per_loop,
    per_plant,
    positive,
    share,
    stroked,
    total,
)
from npp_console.simulator.pwr3.water import ATMOSPHERE, vapour_pressure

LINE_CONDUCTANCE = 2064.0  # kg/s per MPa: 0.25 MPa at rated flow
MSIV_RESISTANCE_SHARE = 0.35  # of the line's, when the valve is open
MSIV_SECONDS = 5.0
HEADER_CAPACITY = 600.0  # kg/MPa

RELIEF_AREA = 50.0  # cm² each
RELIEF_BAND = 0.25  # MPa from shut to open
NORMAL_RELIEF_SETPOINT = 7.86
SAFETY_CONDUCTANCE = constant(63.0)  # kg/s per MPa, all open: 105 % of rated flow
SAFETIES_OPEN, SAFETIES_BAND = constant(8.27), constant(0.52)

DUMP_AREA = 640.0  # cm²: 40 % of rated flow
DUMP_SECONDS = 3.0
LOAD_LOSS_DEAD_BAND, LOAD_LOSS_BAND, TRIP_BAND = 2.8, 6.0, 14.0  # K
COOLDOWN_BAND = 5.0
ARMING_LOAD_LOSS = 0.12  # against the load of the last minute
LOW_TEMPERATURE_INTERLOCK = 289.4


class SteamLines:
    def __init__(self, pressure: Floats, flow: Floats, load: Floats, step: float) -> None:
        plants = len(pressure)
        self.header_pressure = pressure - flow / LINE_CONDUCTANCE
        self.msiv = per_loop(plants, 1.0)
        self.relief_valve = per_loop(plants)
        self.dump_valve = per_plant(plants)
        self.line_flow = per_loop(plants, flow)
        self.vented = per_loop(plants)
        """To the air, ahead of the isolation valves."""

        self._storage = constant(HEADER_CAPACITY / step)
        self._isolated = latches(LOOP_COUNT, plants)
        self._block_valves = per_loop(plants, 1.0)
        self._dump_armed = latches(plants)
        self._recent_load = load
        self._cooldown_setpoint = per_plant(plants, NO_LOAD_TEMPERATURE)
        self._conductance = per_loop(plants, LINE_CONDUCTANCE)
        self._vent_conductance = per_loop(plants)
        self._header_outlets = per_plant(plants)
        self._header_total = per_plant(plants)

    @property
    def dump_flow(self) -> Floats:
        return (DUMP_AREA * STEAM_FLUX) * self.dump_valve * self.header_drive

    @property
    def header_drive(self) -> Floats:
        return positive(self.header_pressure - ATMOSPHERE)

    def control(
        self, readings: Rows, orders: Orders, load: Floats, turbine_conductance: Floats
    ) -> None:
        panel, signals, defects = orders
        self._isolated = (self._isolated & ~panel.moved("msiv")) | signals.steam_isolation
        wanted = (panel.at("msiv", "open") & ~self._isolated) * (1.0 - defects["msiv_shut"])
        self.msiv = stroked(self.msiv, wanted, MSIV_SECONDS)
        opening = self.msiv * self.msiv
        self._conductance = (
            LINE_CONDUCTANCE * opening / (opening + MSIV_RESISTANCE_SHARE * (1.0 - opening))
        )

        # A cooldown's setpoint starts from the present temperature and moves at the chosen rate.
        temperature = signals.average_temperature
        start = np.minimum(temperature, NO_LOAD_TEMPERATURE)
        setpoint = np.where(panel.moved("cooldown_target"), start, self._cooldown_setpoint)
        setpoint = np.maximum(setpoint - panel["cooldown_rate"] / 3600, panel["cooldown_target"])
        self._cooldown_setpoint = setpoint

        condenser_ready = signals.offsite_power & ~signals.dump_block
        self._control_dump(readings, orders, load, condenser_ready)
        no_dump = ~condenser_ready | (total(self.msiv) == 0.0)
        self._control_reliefs(readings, panel, defects, signals.cooling_down & no_dump)

        vent_area = RELIEF_AREA * self.relief_valve * self._block_valves
        self._vent_conductance = STEAM_FLUX * (vent_area + defects["steam_break_outside"])
        header_area = DUMP_AREA * self.dump_valve + defects["header_break"]
        self._header_outlets = STEAM_FLUX * header_area + turbine_conductance
        self._header_total = total(self._conductance) + self._header_outlets + self._storage

    def step(self, pressure: Floats) -> Floats:
        """Returns the steam that leaves each generator. The header is solved implicitly."""
        supplied = total(self._conductance * pressure) + self._header_outlets * ATMOSPHERE
        stored = self.header_pressure * self._storage
        self.header_pressure = (supplied + stored) / self._header_total
        self.line_flow = self._conductance * (pressure - self.header_pressure)
        lifted = share((pressure - SAFETIES_OPEN) / SAFETIES_BAND)
        vents = self._vent_conductance + SAFETY_CONDUCTANCE * lifted
        self.vented = vents * positive(pressure - ATMOSPHERE)
        return self.line_flow + self.vented

    def _control_dump(
        self, readings: Rows, orders: Orders, load: Floats, condenser_ready: Bools
    ) -> None:
        panel, signals, defects = orders
        temperature = signals.average_temperature
        self._recent_load = lagged(self._recent_load, load, 60.0)
        self._dump_armed = self._dump_armed | (self._recent_load - load > ARMING_LOAD_LOSS)
        after_load_loss = (temperature - readings["TREF"] - LOAD_LOSS_DEAD_BAND) / LOAD_LOSS_BAND
        band = np.where(signals.cooling_down, COOLDOWN_BAND, TRIP_BAND)
        after_trip = (temperature - self._cooldown_setpoint) / band
        automatic = np.where(
            signals.turbine_tripped, after_trip, after_load_loss * self._dump_armed
        )
        warm = (temperature > LOW_TEMPERATURE_INTERLOCK) | signals.cooling_down
        demand = panel.output(
            "steam_dump", share(automatic) * (warm & defects.absent("steam_dump"))
        )
        demand = np.maximum(demand * condenser_ready, defects["dump_area"] / DUMP_AREA)
        self.dump_valve = stroked(self.dump_valve, demand, DUMP_SECONDS)

    def _control_reliefs(
        self, readings: Rows, panel: Panel, defects: Defects, cooling: Bools
    ) -> None:
        """Without the dump, a cooldown uses every relief valve whose setpoint was not raised."""
        setpoint = panel["sg_relief_setpoint"]
        for_cooldown = np.minimum(setpoint, vapour_pressure(self._cooldown_setpoint - 2.0))
        setpoint = np.where(cooling & (setpoint <= NORMAL_RELIEF_SETPOINT), for_cooldown, setpoint)
        demand = panel.output("sg_relief", share((readings["SG_P"] - setpoint) / RELIEF_BAND))
        demand = np.maximum(demand, defects["sg_relief_area"] / RELIEF_AREA)
        self.relief_valve = stroked(self.relief_valve, demand, 5)
        self._block_valves = stroked(self._block_valves, panel.at("sg_relief_block", "open"), 15)
