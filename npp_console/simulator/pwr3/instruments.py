"""What sound instruments would show, and the true quantities that none shows."""

import numpy as np

from npp_console.plant.arrays import Floats
from npp_console.simulator.commands import simulated_plant
from npp_console.simulator.hidden import HIDDEN_NAMES
from npp_console.simulator.pwr3 import loops, programs, steam_generators
from npp_console.simulator.pwr3.breaks import STEAM_FLUX
from npp_console.simulator.pwr3.loops import COLD, CORE, HOT
from npp_console.simulator.pwr3.protection import first_out_code
from npp_console.simulator.pwr3.rows import LOOP_COUNT, Rows, lagged, per_plant, total
from npp_console.simulator.pwr3.unit import Unit

THERMOWELL_SECONDS = 2.0
STARTUP_RATE_SECONDS = 4.0
LOWEST_FLUX = 1e-10  # of rated: below the intermediate range there is no start-up rate
# Feedwater's enthalpy in kJ/kg against its temperature.
FEED_TEMPERATURE = ([135.0, 425.0, 637.0, 855.0, 976.0, 1086.0], [30, 100, 150, 200, 226.7, 250])


class Instruments:
    def __init__(self, unit: Unit) -> None:
        plant, plants = simulated_plant().plant, len(unit.core.power)
        self.truth = Rows(plant.tags, plants)
        self.hidden = Rows(HIDDEN_NAMES, plants)
        self._low = np.array([[sensor.low] for sensor in plant.sensors])
        self._high = np.array([[sensor.high] for sensor in plant.sensors])
        self._temperatures: Floats = unit.primary.state.temperature[: loops.NODE_COUNT]
        self._decades = np.log10(unit.core.power)
        self._startup_rate = per_plant(plants)

    def read(self, unit: Unit) -> None:
        """Once a second."""
        self._read_reactor(unit)
        self._read_coolant(unit)
        self._read_auxiliaries(unit)
        self._read_steam_plant(unit)
        self._read_buildings(unit)
        self._read_hidden(unit)
        values = self.truth.values
        np.minimum(np.maximum(values, self._low, out=values), self._high, out=values)

    def _read_reactor(self, unit: Unit) -> None:
        shown, core, signals = self.truth, unit.core, unit.signals
        shown["POWER"] = shown["FLUX_IR"] = 100.0 * core.power
        decades = np.log10(np.maximum(core.power, LOWEST_FLUX))
        rate = 60.0 * (decades - self._decades)
        self._decades = decades
        self._startup_rate = lagged(self._startup_rate, rate, STARTUP_RATE_SECONDS)
        shown["STARTUP_RATE"] = self._startup_rate
        shown["ROD_POS"] = np.rint(core.bank_position * (1.0 - core.fallen))
        all_in = core.fallen == 1.0
        shown["RODS_IN"] = all_in
        shown["ROD_BOTTOM"] = all_in | unit.defects.present("dropped_rods")
        shown["TRIP_DEMAND"] = signals.trip_demanded
        shown["TRIP_BREAKERS"] = signals.breakers_open
        shown["FIRST_OUT"] = signals.first_out
        shown["TRIP_BY_TURBINE"] = signals.first_out == first_out_code("turbine trip")
        shown["BORON"] = unit.charging.boron
        shown["OFFSITE_POWER"] = signals.offsite_power
        shown["BUS"] = signals.emergency_power

    def _read_coolant(self, unit: Unit) -> None:
        shown, primary, pressurizer = self.truth, unit.primary, unit.primary.pressurizer
        actual = primary.state.temperature[: loops.NODE_COUNT]
        temperatures = self._temperatures = lagged(self._temperatures, actual, THERMOWELL_SECONDS)
        average = total(temperatures[HOT] + temperatures[COLD]) / (2 * LOOP_COUNT)
        reference = programs.reference_temperature(unit.turbine.load)
        core_exit = temperatures[CORE] + unit.core.superheat
        shown["THOT"], shown["TCOLD"] = temperatures[HOT], temperatures[COLD]
        shown["TAVG"], shown["TREF"], shown["TAVG_ERROR"] = average, reference, average - reference
        shown["CET"] = core_exit
        shown["SUBCOOLING"] = primary.saturated.temperature - actual[CORE] - unit.core.superheat
        shown["RCS_P"] = shown["PZR_P"] = primary.pressure
        shown["FLOW"] = 100.0 * abs(primary.loops.flow) * np.minimum(primary.loops.fill + 0.01, 1.0)
        shown["RCP"] = unit.pumps_running
        shown["VESSEL_L"] = np.interp(primary.loops.fill + 0.005, *loops.VESSEL_LEVEL)
        shown["PZR_L"] = pressurizer.level
        shown["HEATERS"] = pressurizer.heater_power
        shown["SPRAY_VALVE"] = 100.0 * pressurizer.spray_valve
        shown["PORV"] = pressurizer.porv_lamp
        shown["BLOCK"] = pressurizer.block_valves > 0.0
        tank = unit.relief_tank
        shown["TAILPIPE_T"] = tank.tailpipe_temperature
        shown["PRT_P"], shown["PRT_T"], shown["PRT_L"] = tank.pressure, tank.temperature, tank.level

    def _read_auxiliaries(self, unit: Unit) -> None:
        shown, charging, injection = self.truth, unit.charging, unit.injection
        shown["CHARGING_FLOW"] = charging.flow
        shown["SEAL_FLOW"] = charging.seal_flow
        shown["LETDOWN_FLOW"] = charging.letdown_flow
        shown["LETDOWN_T"] = charging.letdown_temperature
        shown["LETDOWN_VALVE"] = charging.letdown_valve > 0.0
        shown["VCT_L"] = charging.tank_level
        shown["MAKEUP_FLOW"] = charging.water_flow
        shown["BORATION_FLOW"] = charging.acid_flow
        shown["SI_SIGNAL"] = unit.signals.injection
        shown["HIGH_HEAD_FLOW"] = injection.high_head_flow
        shown["LOW_HEAD_FLOW"] = injection.low_head_flow
        shown["ACCUMULATOR_P"] = injection.accumulator_pressure
        shown["RWST_L"] = injection.tank_level
        shown["CTMT_SPRAY_FLOW"] = injection.spray_flow

    def _read_steam_plant(self, unit: Unit) -> None:
        shown, generators, lines = self.truth, unit.generators, unit.steam_lines
        feed, condenser = unit.main_feed, unit.condenser
        shown["SG_L"] = generators.narrow_range.repeat(3, axis=0)
        shown["SG_WIDE"] = generators.wide_range
        shown["SG_P"] = generators.pressure
        # The meter is beyond a break inside the containment, and cannot tell the flow's direction.
        shown["STEAM_FLOW"] = abs(lines.line_flow + lines.vented)
        shown["MSIV"] = 100.0 * lines.msiv
        shown["SG_RELIEF"] = 100.0 * lines.relief_valve
        shown["HEADER_P"] = lines.header_pressure
        shown["STEAM_DUMP"] = 100.0 * lines.dump_valve
        shown["FEED_FLOW"] = feed.flow
        shown["FEED_VALVE"] = 100.0 * feed.valve
        shown["FEED_PUMPS"] = feed.pumps_running
        shown["FEED_ISOLATION"] = unit.signals.feed_isolation
        shown["FEED_T"] = np.interp(feed.enthalpy, *FEED_TEMPERATURE)
        shown["FEED_SUCTION_P"] = feed.suction_pressure
        shown["CONDENSATE_FLOW"] = feed.condensate_flow
        shown["HOTWELL_L"] = feed.hotwell_level
        shown["AFW_FLOW"] = unit.auxiliary_feed.flow
        shown["CST_L"] = unit.auxiliary_feed.storage_level
        vacuum = condenser.pressure
        shown["LOAD_DEMAND"] = 100.0 * unit.turbine.demand
        shown["TURBINE_LOAD"] = 100.0 * unit.turbine.load
        shown["GENERATOR_MW"] = unit.turbine.output(vacuum)
        shown["TURBINE_TRIP"] = unit.signals.turbine_tripped
        shown["CONDENSER_P"] = vacuum
        shown["AIR_FLOW"] = condenser.air_flow
        shown["CONDUCTIVITY"] = condenser.conductivity
        shown["CW_FLOW"] = 100.0 * condenser.water_flow
        shown["CW_RISE"] = condenser.water_rise

    def _read_buildings(self, unit: Unit) -> None:
        shown, containment, radiation = self.truth, unit.containment, unit.radiation
        shown["CTMT_P"] = containment.pressure
        shown["CTMT_T"] = containment.temperature
        shown["CTMT_HUMIDITY"] = containment.humidity
        shown["SUMP_L"] = containment.sump_level
        shown["AUX_SUMP_L"] = radiation.auxiliary_sump_level
        shown["CTMT_RAD"] = radiation.containment
        shown["STEAM_RAD"] = radiation.steam_lines
        shown["OFFGAS_RAD"] = radiation.off_gas
        shown["BLOWDOWN_RAD"] = radiation.blowdown
        shown["AUX_RAD"] = radiation.auxiliary_building

    def _read_hidden(self, unit: Unit) -> None:
        hidden, primary, generators = self.hidden, unit.primary, unit.generators
        hidden["BREAK_FLOW"] = primary.break_flow
        hidden["RELIEF_FLOW"] = primary.pressurizer.relief_flow
        hidden["PORV_POSITION"] = 100.0 * primary.pressurizer.porv_position[0]
        hidden["SPRAY_FLOW"] = primary.pressurizer.spray_flow
        hidden["AUX_LEAK"] = unit.charging.letdown_leak + unit.charging.charging_leak
        outside = total(unit.defects["steam_break_outside"] * generators.pressure)
        outside = outside + unit.defects["header_break"] * unit.steam_lines.header_drive
        hidden["STEAM_LEAK"] = generators.inside_flow + STEAM_FLUX * outside
        hidden["TUBE_LEAK"] = primary.tube_leak
        filled = generators.water_volume * (100.0 / steam_generators.VOLUME)
        hidden["SG_FILL"] = filled.clip(0.0, 100.0)
        hidden["COOLANT_MASS"] = primary.mass / 1000.0
        hidden["LOOP_VOID"] = (100.0 - 100.0 * primary.loops.fill).clip(0.0, 100.0)
        hidden["CORE_UNCOVERED"] = 100.0 * primary.loops.uncovered
        hidden["FUEL_T"] = unit.core.fuel_temperature
        hidden["CORE_HEAT"] = unit.core.heat / 1000.0
        hidden["REACTIVITY"] = unit.core.reactivity
        hidden["PRT_BURST"] = unit.relief_tank.burst
        hidden["RELEASED"] = unit.radiation.released
