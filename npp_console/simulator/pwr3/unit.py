"""A batch of whole plants: the systems, and what flows between them."""

from collections.abc import Sequence

import numpy as np

from npp_console.plant.arrays import Floats
from npp_console.simulator.pwr3 import feedwater, programs
from npp_console.simulator.pwr3.charging import Charging
from npp_console.simulator.pwr3.containment import Containment, ReliefTank
from npp_console.simulator.pwr3.injection import Injection
from npp_console.simulator.pwr3.inputs import Defects, Panel
from npp_console.simulator.pwr3.loops import COLD, DOWNCOMER, HOT, NODE_COUNT, TUBES
from npp_console.simulator.pwr3.orders import Orders
from npp_console.simulator.pwr3.primary import Makeup, Primary
from npp_console.simulator.pwr3.protection import Protection
from npp_console.simulator.pwr3.radiation import Radiation
from npp_console.simulator.pwr3.reactor import Core
from npp_console.simulator.pwr3.rows import LOOP_COUNT, Rows, latches, selected, total
from npp_console.simulator.pwr3.steady_state import steady_state
from npp_console.simulator.pwr3.steam_generators import SteamGenerators
from npp_console.simulator.pwr3.steam_lines import SteamLines
from npp_console.simulator.pwr3.turbine import Condenser, Turbine

STEPS_PER_SECOND = 4


class Unit:
    def __init__(self, load: Floats, core_ages: Sequence[str], steps: int) -> None:
        """`load` is a share of rated; `steps` is how many the fast physics take in a second."""
        plants, step = len(load), 1.0 / steps
        start = steady_state(load)
        level = programs.pressurizer_level(programs.reference_temperature(load)) / 100.0
        self.panel = Panel(100.0 * load)
        self.defects = Defects(plants)
        self.signals = Protection(plants)
        self.primary = Primary(start.hot_enthalpy, start.cold_enthalpy, level, step)
        self.core = Core(
            start.power, core_ages, self.primary.core_temperature, self.primary.core_density, step
        )
        self.generators = SteamGenerators(start.steam_pressure, start.steam_flow, step)
        self.steam_lines = SteamLines(start.steam_pressure, start.steam_flow, load, step)
        self.turbine = Turbine(load, self.steam_lines.header_drive)
        self.condenser = Condenser(load)
        self.main_feed = feedwater.MainFeed(start.steam_flow, start.steam_pressure)
        self.auxiliary_feed = feedwater.AuxiliaryFeed(plants)
        self.charging = Charging(self.primary.state.temperature[DOWNCOMER], self.core.initial_boron)
        self.injection = Injection(plants, step)
        self.containment = Containment(plants)
        self.relief_tank = ReliefTank(plants)
        self.radiation = Radiation(plants)
        self.pumps_running = ~latches(LOOP_COUNT, plants)
        self._orders = Orders(self.panel, self.signals, self.defects)
        self._steps = steps

    def advance(self, readings: Rows, truth: Rows) -> None:
        """One second. Controllers and protection see only `readings`."""
        self.scan(readings, truth)
        for _ in range(self._steps):
            self.step()
        self.settle(readings)

    def scan(self, readings: Rows, truth: Rows) -> None:
        """Protection and controllers set the valves and pumps for the coming second."""
        signals, primary, orders = self.signals, self.primary, self._orders
        signals.scan(readings, truth, self.panel, self.defects, self.main_feed.pumps_running)
        load = self.turbine.load
        self.core.control(readings, orders, load, self.charging.boron)
        self._run_coolant_pumps()

        level = selected(readings["PZR_L"], self.panel["level_channel"])
        level_excess = level - programs.pressurizer_level(signals.average_temperature)
        primary.pressurizer.control(readings, orders, level_excess, primary.loops.flow[0])
        primary.pressurizer.exchange_with_wall(primary.state.temperature[NODE_COUNT])
        cold = (
            total(primary.state.temperature[COLD]) / LOOP_COUNT,
            total(primary.loops.enthalpy[COLD]) / LOOP_COUNT,
        )
        self.charging.advance(orders, level_excess, primary.pressure, cold)
        self.injection.advance(orders, primary.pressure, self.containment.sump_mass)
        seals_uncooled = 1.0 * (self.defects.present("diesels_lost") & ~signals.emergency_power)
        primary.open_breaks(self.defects, seals_uncooled, self.containment.pressure)

        self.turbine.govern(orders, self.steam_lines.header_drive)
        self.steam_lines.control(readings, orders, load, self.turbine.conductance)
        level_error = feedwater.level_error(readings, self.panel)
        steam_pressure = self.generators.pressure
        self.main_feed.advance(readings, orders, level_error, steam_pressure)
        self.auxiliary_feed.advance(
            orders, level_error, steam_pressure, self.main_feed.drawn_from_storage
        )
        feed = feedwater.combined(self.main_feed, self.auxiliary_feed)
        self.generators.take_feed(feed, self.defects, self.containment.pressure)
        self.panel.release()

    def step(self) -> None:
        """The core, the coolant and the steam."""
        primary, generators, charging = self.primary, self.generators, self.charging
        temperature = primary.state.temperature
        core_heat = self.core.step(primary.core_temperature, primary.core_density)
        generator_heat = generators.draw_heat(
            primary.loops.forward_flow, temperature[HOT], temperature[TUBES], primary.loops.fill
        )
        injected = self.injection.step(primary.pressure)
        makeup = Makeup(
            charging.inflow + injected,
            charging.inflow_energy + injected * self.injection.enthalpy,
            charging.outflow,
        )
        primary.step(core_heat, generator_heat, generators.pressure, makeup)
        steam = self.steam_lines.step(generators.pressure)
        generators.step(steam, primary.tube_leak, primary.tube_leak_energy)

    def settle(self, readings: Rows) -> None:
        """The slow systems take up what the last second brought them."""
        primary, generators, lines = self.primary, self.generators, self.steam_lines
        pressurizer, injection = primary.pressurizer, self.injection
        self.core.heat_exposed_fuel(primary.loops.uncovered)
        self.turbine.measure_flow(lines.header_drive)
        dumped = lines.dump_flow
        self.condenser.advance(self._orders, self.turbine.load, dumped)
        self.main_feed.return_condensate(self.defects, self.turbine.flow, dumped)
        self.charging.make_up(readings, self.panel, self.defects, injection.flow, primary.mass)

        tank = self.relief_tank
        tank.advance(pressurizer.relief_flow, pressurizer.relief_energy, self.containment.pressure)
        coolant = primary.break_flow + pressurizer.relief_flow * tank.burst
        energy = primary.break_energy + pressurizer.relief_energy * tank.burst
        self.containment.advance(
            coolant + generators.inside_flow,
            energy + generators.inside_energy,
            injection.spray_flow,
            injection.drawn_from_sump,
        )
        self.radiation.leak_to_buildings(
            coolant, self.core.superheat, self.charging.letdown_leak, self.charging.charging_leak
        )
        self.radiation.leak_to_steam(
            primary.tube_leak,
            self.core.power,
            np.maximum(generators.mass, 1000.0),
            lines.line_flow,
            lines.vented,
            generators.spill,
        )

    def _run_coolant_pumps(self) -> None:
        """A pump that has lost its power stays stopped until the operator starts it."""
        able = self.defects.absent("rcp_fault") & self.signals.offsite_power
        switched_on = self.pumps_running | self.panel.moved("rcp")
        self.pumps_running = switched_on & self.panel.at("rcp", "run") & able
        self.primary.loops.drive(self.pumps_running, self.defects.present("locked_rotor"))
