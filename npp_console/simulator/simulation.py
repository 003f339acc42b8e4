"""Running scenarios, a second at a time. One plant is a batch of one."""

import copy
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from npp_console.plant.arrays import Floats
from npp_console.plant.spans import Spans
from npp_console.runs.faults import SensorFault
from npp_console.runs.noise import Noise, NoiseSource
from npp_console.runs.run import Label
from npp_console.simulator.commands import (
    Action,
    Command,
    FailedSensor,
    LoadChange,
    Repair,
    simulated_plant,
)
from npp_console.simulator.damage import Damage
from npp_console.simulator.hidden import HIDDEN_NAMES
from npp_console.simulator.pwr3.instruments import Instruments
from npp_console.simulator.pwr3.rows import Rows
from npp_console.simulator.pwr3.unit import STEPS_PER_SECOND, Unit
from npp_console.simulator.pwr3.validity import breaches
from npp_console.simulator.scenario import Scenario, label_of
from npp_console.simulator.script import Script


@dataclass(frozen=True)
class Block:
    """Samples at 1 Hz, each array plants × time × tags."""

    time: Floats
    truth: Floats
    """What sound instruments would show."""
    faulted: Floats
    """With sensor faults: what controllers and protection see."""
    readings: Floats
    """With sensor faults and noise: what the control room sees."""
    hidden: Floats
    """Over the hidden quantities instead of the tags."""


@dataclass(frozen=True)
class Stop:
    """A plant has left the model's valid range. It has no samples from this time on."""

    time: float
    reason: str

    def __str__(self) -> str:
        return f"The simulation stopped at {self.time:g} s: {self.reason}."


@dataclass
class Snapshot:
    """Everything that changes as a simulation runs."""

    time: int
    unit: Unit
    instruments: Instruments
    readings: Rows
    script: Script
    damage: Damage
    noises: dict[int, NoiseSource]
    fired: list[list[tuple[float, Command]]]
    stops: list[Stop | None]


class Simulation:
    def __init__(self, scenarios: Sequence[Scenario], steps: int = STEPS_PER_SECOND) -> None:
        plant, count = simulated_plant().plant, len(scenarios)
        self.tags, self.hidden_names = plant.tags, HIDDEN_NAMES
        self._spans = Spans(plant.sensors)
        load = np.array([scenario.initial.power / 100 for scenario in scenarios])
        unit = Unit(load, [scenario.initial.core_age for scenario in scenarios], steps)
        script = Script(count)
        script.add(
            [(number, one) for number, each in enumerate(scenarios) for one in each.commands], 0
        )
        silent = Noise()
        self._now = Snapshot(
            time=0,
            unit=unit,
            instruments=Instruments(unit),
            readings=Rows(plant.tags, count),
            script=script,
            damage=Damage(),
            noises={
                number: NoiseSource(noise, self._spans, scenario.seed)
                for number, scenario in enumerate(scenarios)
                if (noise := scenario.instrument_noise) != silent
            },
            fired=[[] for _ in scenarios],
            stops=[None] * count,
        )

    @property
    def time(self) -> int:
        """The second of the next sample."""
        return self._now.time

    @property
    def stops(self) -> Sequence[Stop | None]:
        return self._now.stops

    @property
    def unit(self) -> Unit:
        """The physics' own state, for checking balances."""
        return self._now.unit

    def inject(self, command: Command | SensorFault, plant: int = 0) -> None:
        """A time that has passed, such as the default of 0, means now."""
        if not isinstance(command, Command):
            command = FailedSensor(**dict(command))
        self._now.script.add([(plant, command)], self.time)

    def fired(self, plant: int = 0) -> list[tuple[float, Command]]:
        return list(self._now.fired[plant])

    def label(self, plant: int = 0) -> Label:
        return label_of(self._now.fired[plant])

    def controls(self, plant: int = 0) -> dict[str, str | float]:
        return self._now.unit.panel.positions(plant)

    def snapshot(self) -> Snapshot:
        return self._copy(self._now)

    def restore(self, snapshot: Snapshot) -> None:
        self._now = self._copy(snapshot)

    def advance(self, seconds: int) -> Block:
        now, tag_count = self._now, len(self.tags)
        time = np.arange(now.time, now.time + seconds, dtype=float)
        plants = len(now.stops)
        true = np.empty((plants, seconds, tag_count + len(HIDDEN_NAMES) + 1), dtype=np.float32)
        faulted = np.empty((plants, seconds, tag_count), dtype=np.float32)
        # A stopped plant stays in the arrays, where its numbers may mean nothing.
        with np.errstate(all="ignore"):
            for second in range(seconds):
                self._advance_one_second(true[:, second : second + 1], faulted[:, second])
        for plant, stop in enumerate(now.stops):
            if stop is not None:
                true[plant, time >= stop.time] = faulted[plant, time >= stop.time] = np.nan
        readings = faulted.copy() if now.noises else faulted
        for plant, noise in now.noises.items():
            readings[plant] = noise.apply(faulted[plant : plant + 1])[0]
        return Block(time, true[..., :tag_count], faulted, readings, true[..., tag_count:-1])

    def _advance_one_second(self, true: Floats, faulted: Floats) -> None:
        """Samples the plant into the two arrays, carries out what is due, then moves on."""
        now, instruments = self._now, self._now.instruments
        instruments.read(now.unit)
        truth = instruments.truth
        true[:, 0, : len(self.tags)] = truth.values.T
        true[:, 0, len(self.tags) : -1] = instruments.hidden.values.T
        true[:, 0, -1] = now.time
        for plant, command in now.script.due(now.time, true):
            if now.stops[plant] is None:
                self._carry_out(plant, command)
        now.damage.write(now.unit.defects, now.time)

        readings = now.damage.distort(truth.values, now.time)
        faulted[:] = readings.T
        # A controller holds the last value of a channel that has dropped out.
        if readings is not truth.values:
            last = now.readings.values if now.time else truth.values
            readings = np.where(np.isnan(readings), last, readings)
        now.readings.values[:] = readings
        now.unit.advance(now.readings, truth)
        now.time += 1
        self._note_stops()

    def _carry_out(self, plant: int, command: Command) -> None:
        now = self._now
        now.fired[plant].append((float(now.time), command))
        if isinstance(command, Action):
            now.unit.panel.operate(command.control, command.value, plant)
        elif isinstance(command, LoadChange):
            now.unit.panel.operate("turbine_load", command.to, plant)
            now.unit.panel.operate("load_rate", command.rate, plant)
        elif isinstance(command, FailedSensor):
            now.damage.fail_sensor(plant, command, now.time)
        elif isinstance(command, Repair):
            now.damage.repair(plant, command)
        else:
            now.damage.begin(plant, command, now.time)

    def _note_stops(self) -> None:
        now = self._now
        for reason, breached in breaches(now.unit).items():
            for plant in breached.nonzero()[0]:
                now.stops[plant] = now.stops[plant] or Stop(float(now.time), reason)

    def _copy(self, snapshot: Snapshot) -> Snapshot:
        return copy.deepcopy(snapshot, {id(self._spans): self._spans})
