"""Short ways to write scenarios, and to read what a batch of them did."""

import numpy as np

from npp_console.simulator.commands import simulated_plant
from npp_console.simulator.scenario import Action, Initial, Malfunction, Scenario
from npp_console.simulator.simulation import Simulation

START = 10


def scenario(*commands, power=100, core_age="middle"):
    return Scenario(initial=Initial(power=power, core_age=core_age)).with_commands(commands)


def event(name, size=None, **details):
    return Malfunction(event=name, size=size, at=START, **details)


def act(control, value=None, **timing):
    return Action(control=control, value=value, **timing)


class Trace:
    """One plant's true values. Times are seconds from the start of the event."""

    def __init__(self, names, values, stop):
        self._columns = dict(zip(names, values.T, strict=True))
        self.stop = stop

    def __getitem__(self, name):
        return self._columns[name][START:]

    def change(self, name, time):
        return self[name][time] - self[name][0]

    def first(self, name):
        """When a lamp first lights, or None."""
        return first(self[name] > 0)

    @property
    def trip(self):
        return self.first("TRIP_BREAKERS")

    @property
    def injection(self):
        return self.first("SI_SIGNAL")

    @property
    def first_out(self):
        states = simulated_plant().plant.sensor_by_tag["FIRST_OUT"].states
        return states[int(np.nanmax(self["FIRST_OUT"]))]

    def steady(self, *names):
        return all(np.ptp(self[name]) < 1e-3 * abs(self[name][0]) for name in names)


def first(condition):
    return int(condition.argmax()) if condition.any() else None


def traces(scenarios, seconds, **options):
    """Runs a dictionary of scenarios as one batch."""
    simulation = Simulation(list(scenarios.values()), **options)
    block = simulation.advance(START + seconds + 1)
    names = simulation.tags + simulation.hidden_names
    values = np.concatenate([block.truth, block.hidden], axis=2)
    return {
        name: Trace(names, plant, stop)
        for name, plant, stop in zip(scenarios, values, simulation.stops, strict=True)
    }
