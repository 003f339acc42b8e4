"""Short ways to put a run before guidance."""

from functools import cache

import numpy as np

from npp_console.guidance.guide import Guide
from npp_console.guidance.results import Observations
from npp_console.plant.catalog import load_plant
from npp_console.plant.spans import Spans
from npp_console.runs.faults import FaultSource
from npp_console.runs.noise import NoiseSource


@cache
def guided(plant_id):
    folder = load_plant(plant_id)
    verdicts = ("normal", "diagnosing", "unknown", *folder.plant.event_by_id)
    return folder.plant, verdicts, Guide(folder, folder.plant.tags, verdicts)


class Watched:
    """A run, with a verdict that holds from 130 s on and a crew that can be given commands."""

    def __init__(self, plant_id, values, verdict, noise=None, faults=(), flagged=(), dropped=()):
        self.plant, verdicts, self.guide = guided(plant_id)
        self.time = np.arange(len(values)) * self.plant.step
        source = FaultSource(self.plant.sensors)
        for fault in faults:
            source.add(fault)
        readings = source.apply(values[None], self.time)
        if noise:
            readings = NoiseSource(noise, Spans(self.plant.sensors), seed=1).apply(readings)
        readings[..., np.isin(self.plant.tags, dropped)] = np.nan
        flags = np.broadcast_to(np.isin(self.plant.tags, flagged), values.shape)
        diagnosis = np.where(self.time >= 130, verdicts.index(verdict), 0)
        self.seen = Observations(readings[0], flags, diagnosis)

    @property
    def handbook(self):
        return self.guide.handbook

    def block(self, first, last):
        seen, steps = self.seen, slice(first, last)
        return Observations(seen.readings[steps], seen.flagged[steps], seen.diagnosis[steps])

    def results(self):
        return self.guide.advance(self.seen, self.guide.start())[0]

    def advice(self):
        """Each list of procedures that is named, with when it first is."""
        first_named = {}
        for time, row in zip(self.time, self.guide.advise([self.seen])[0], strict=True):
            first_named.setdefault(self.guide.named(row), time)
        return first_named

    def emergency_at(self):
        return min((at for named, at in self.advice().items() if "E-0" in named), default=None)


class Crew:
    """Steps through a watched run, one sample after each command."""

    def __init__(self, watched, at):
        self.watched, self.guide, self.handbook = watched, watched.guide, watched.handbook
        self.state, self.step = self.guide.start(), 0
        self.wait_until(at)

    def wait_until(self, step):
        block = self.watched.block(self.step, step + 1)
        self.results, self.state = self.guide.advance(block, self.state)
        self.last, self.step = step - self.step, step + 1

    def do(self, command):
        self.state = self.guide.apply(command, self.state)
        self.wait_until(self.step)

    @property
    def named(self):
        return self.guide.named(self.results.procedures[-1])
