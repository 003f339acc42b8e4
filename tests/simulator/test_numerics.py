"""Balances, convergence, and random abuse."""

import numpy as np
import pytest
import seuif97

from npp_console.plant.controls import AUTO
from npp_console.runs.faults import FAULT_KINDS
from npp_console.simulator.commands import simulated_controls, simulated_plant
from npp_console.simulator.events import EVENTS, FAILURES
from npp_console.simulator.pwr3 import loops, primary, steam_generators, water
from npp_console.simulator.pwr3.reactor import FUEL_HEAT_CAPACITY
from npp_console.simulator.pwr3.unit import STEPS_PER_SECOND
from npp_console.simulator.pwr3.validity import NUMERICAL_FAILURE
from npp_console.simulator.sampling import draw_malfunction
from npp_console.simulator.scenario import FailedSensor, Failure
from npp_console.simulator.simulation import Simulation
from tests.simulator.plants import act, event, scenario, traces


def test_tables_agree_with_the_steam_library():
    for pressure, temperature in [(15.5, 326), (15.5, 291), (15.5, 50), (7, 280), (0.5, 120)]:
        at = np.array([float(pressure)])
        enthalpy = np.array([seuif97.pt2h(pressure, temperature)])
        state = water.fluid(enthalpy, at, water.saturation(at))
        assert state.temperature[0] == pytest.approx(temperature, abs=0.1)
        assert state.volume[0] == pytest.approx(seuif97.pt2v(pressure, temperature), rel=0.001)
    for pressure in (0.1, 1.0, 7.0, 15.5, 20.0):
        at = np.array([pressure])
        state = water.fluid(np.array([seuif97.px2h(pressure, 0.3)]), at, water.saturation(at))
        assert state.temperature[0] == pytest.approx(seuif97.px2t(pressure, 0), abs=0.1)
        assert state.volume[0] == pytest.approx(seuif97.px2v(pressure, 0.3), rel=0.005)


def held(unit):
    """Mass and energy of the fuel, the coolant and the generators."""
    coolant, generators = unit.primary, unit.generators
    enthalpy = coolant.loops.mass * (loops.MASS_SHARES * coolant.loops.enthalpy).sum(axis=0)
    enthalpy += (coolant.pressurizer.mass * coolant.pressurizer.enthalpy).sum(axis=0)
    energy = enthalpy - 1000 * coolant.pressure * primary.VOLUME
    energy += FUEL_HEAT_CAPACITY * unit.core.fuel_temperature
    # The generators' energy is taken from their pressure and the library, not from their own sum.
    volume = float(steam_generators.VOLUME)
    for (loop, plant), pressure in np.ndenumerate(generators.pressure):
        mass = generators.mass[loop, plant]
        liquid, steam = seuif97.px2v(pressure, 0), seuif97.px2v(pressure, 1)
        quality = (volume / mass - liquid) / (steam - liquid)
        low, high = seuif97.px2h(pressure, 0), seuif97.px2h(pressure, 1)
        energy[plant] += mass * (low + quality * (high - low)) - 1000 * pressure * volume
    return np.array([coolant.mass + generators.mass.sum(axis=0), energy])


def crossing(unit, cold_enthalpy):
    """What entered them from outside in the last step, per second."""
    coolant, vessel, charging = unit.primary, unit.primary.pressurizer, unit.charging
    mass = charging.inflow - charging.outflow + unit.injection.flow
    mass -= coolant.break_flow + vessel.relief_flow
    mass += (unit.generators.mass_gain - coolant.tube_leak).sum(axis=0)
    energy = unit.core.heat + coolant.loops.pump_heat.sum(axis=0)
    energy += vessel.heater_power + vessel.wall_heat - vessel.heat_loss
    energy += charging.inflow_energy - charging.outflow * cold_enthalpy
    energy += unit.injection.flow * unit.injection.enthalpy
    energy -= coolant.break_energy + vessel.relief_energy
    energy += (unit.generators.energy_gain - coolant.tube_leak_energy).sum(axis=0)
    return np.array([mass, energy])


def test_mass_and_energy_balance_in_every_event():
    events = [event(name, mode=mode.id) for name, spec in EVENTS.items() for mode in spec.modes]
    events += [event("loca", 1100), event("steam_break_inside", 1400), event("sgtr", 3)]
    simulation = Simulation([scenario(one) for one in events])
    unit = simulation.unit
    before, take_step = held(unit), unit.step
    entered = np.zeros_like(before)

    def step_and_count():
        cold_enthalpy = unit.primary.loops.enthalpy[loops.COLD].mean(axis=0)
        take_step()
        entered[:] += crossing(unit, cold_enthalpy) / STEPS_PER_SECOND

    unit.step = step_and_count
    simulation.advance(300)
    mass_error, energy_error = abs(held(unit) - before - entered) / before
    assert mass_error.max() < 1e-9
    assert energy_error.max() < 1e-3


def test_results_converge_as_the_step_shrinks():
    cases = {
        "trip": scenario(event("reactor_trip")),
        "load": scenario(event("load_rejection")),
        "loca": scenario(event("loca", 100)),
        "steam": scenario(event("steam_break_inside", 1000)),
    }
    usual, finer, finest = (traces(cases, 60, steps=steps) for steps in (4, 8, 32))
    for name in cases:
        for tag in ("RCS_P", "TAVG", "PZR_L_1", "SG_P_A", "POWER_1"):
            span = simulated_plant().plant.sensor_by_tag[tag].high
            errors = [
                abs(runs[name][tag] - finest[name][tag]).mean() / span for runs in (usual, finer)
            ]
            assert errors[0] < 0.005, (name, tag)
            assert errors[1] < max(0.7 * errors[0], 1e-4), (name, tag)


def random_action(random):
    control = random.choice(simulated_controls().controls)
    value = {
        "button": None,
        "switch": str(random.choice(control.positions or [""])),
        "setpoint": random.uniform(control.low, control.high),
        "controller": [AUTO, 0, 100, random.uniform(0, 100)][random.integers(4)],
    }[control.kind]
    return act(control.id, value, at=random.uniform(0, 400))


def random_scenario(seed):
    random = np.random.default_rng(seed)
    commands = [random_action(random) for _ in range(random.integers(25))]
    for name in random.choice(list(EVENTS), random.integers(1, 5)):
        malfunction = draw_malfunction(str(name), random, random.uniform(0, 200))
        if (size := malfunction.chosen_mode.size) and random.random() < 0.2:
            malfunction = malfunction.model_copy(update={"size": size.high})
        commands.append(malfunction)
    commands += [Failure(system=str(name)) for name in random.choice(list(FAILURES), seed % 3)]
    if seed % 4 == 0:
        tag, kind = random.choice(simulated_plant().plant.tags), random.choice(FAULT_KINDS)
        commands.append(FailedSensor(tag=str(tag), kind=str(kind), at=random.uniform(0, 200)))
    age = str(random.choice(["early", "middle", "late"]))
    return scenario(*commands, power=random.uniform(30, 100), core_age=age)


def test_random_malfunctions_and_actions_give_no_nonsense():
    runs = traces({seed: random_scenario(seed) for seed in range(100)}, 500)
    assert sum(run.stop is not None for run in runs.values()) < 25
    for seed, run in runs.items():
        assert run.stop is None or run.stop.reason != NUMERICAL_FAILURE, seed
        valid = ~np.isnan(run["RCS_P"])
        assert valid.all() or run.stop, seed
        assert all(np.isfinite(run[tag][valid]).all() for tag in simulated_plant().plant.tags), seed
        assert (run["TCOLD_A"][valid] > 25).all(), seed
        assert (run["THOT_A"][valid] > 25).all(), seed
        assert ((run["COOLANT_MASS"][valid] > 1) & (run["COOLANT_MASS"][valid] < 275)).all(), seed
        assert (run["SUBCOOLING"] + run["CET"])[valid].min(initial=100) > 95, seed
