"""Playing attempts again from their journals, many at once, and without a model."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from npp_console.drills.attempt import Assignment, Attempt
from npp_console.plant.catalog import PlantFolder, load_plant
from npp_console.plant.files import Schema
from npp_console.plant.spans import Spans
from npp_console.runs.faults import FaultSource
from npp_console.runs.noise import Noise, NoiseSource
from npp_console.runs.run import Run
from npp_console.session.commands import Declare, Entry
from npp_console.session.simulated import inject, is_for_simulator
from npp_console.session.steps import Steps
from npp_console.simulator.scenario import Scenario
from npp_console.simulator.simulation import Simulation

_PLANTS_AT_ONCE = 48
_MODEL_ANSWER_SHARE = 0.4
"""Of the time allowed, when the model answer declares."""


@dataclass(frozen=True)
class Played:
    """What really happened in an attempt."""

    folder: PlantFolder
    steps: Steps
    hidden_names: tuple[str, ...] = ()
    fired: tuple[tuple[float, Schema], ...] = ()
    stop_reason: str = ""


def play(attempts: Sequence[Attempt]) -> list[Played]:
    """Each attempt to the end of its drill, wherever the trainee left it."""
    played: dict[int, Played] = {}
    simulated = []
    for index, attempt in enumerate(attempts):
        if attempt.drill.scenario is None:
            played[index] = play_recording(attempt.assignment)
        else:
            simulated.append(index)
    simulated.sort(key=lambda index: attempts[index].drill.end)
    for first in range(0, len(simulated), _PLANTS_AT_ONCE):
        batch = simulated[first : first + _PLANTS_AT_ONCE]
        played.update(zip(batch, _simulate([attempts[index] for index in batch]), strict=True))
    return [played[index] for index in range(len(attempts))]


def scenario_of(assignment: Assignment) -> Scenario:
    assert assignment.drill.scenario is not None
    return assignment.drill.scenario.model_copy(update={"seed": assignment.seed})


def play_recording(assignment: Assignment) -> Played:
    samples, recording = assignment.samples, assignment.drill.recording
    assert samples is not None and recording is not None
    folder = load_plant(samples.plant)
    values = np.frombuffer(samples.values, dtype="<f4").reshape(-1, len(samples.tags))
    time = np.arange(len(values)) * samples.step
    recorded = Run(time, samples.tags, values).columns(folder.plant.tags)
    faults = FaultSource(folder.plant.sensors)
    for fault in recording.sensor_fault:
        faults.add(fault)
    noise = NoiseSource(
        Noise(relative=recording.noise), Spans(folder.plant.sensors), assignment.seed
    )
    readings = noise.apply(faults.apply(recorded[np.newaxis], time))[0]
    fired = tuple((fault.at, fault) for fault in recording.sensor_fault)
    return Played(folder, Steps(time, readings, truth=recorded), fired=fired)


def model_actions(assignment: Assignment) -> Attempt:
    """The model answer before its declaration, whose time depends on how the drill plays out."""
    drill = assignment.drill
    entries = [Entry(int(drill.start) + 1, drill.start, action) for action in drill.answer.action]
    return Attempt.new("Model answer", assignment).with_entries(entries, drill.end)


def with_model_declaration(attempt: Attempt, clock_starts: float) -> Attempt:
    drill, answer = attempt.drill, attempt.drill.answer
    declared = Declare(
        event=answer.event,
        location=answer.location,
        procedure=next(iter(answer.procedures), None),
        distrusted=answer.all_sensors,
    )
    time = min(round(clock_starts + _MODEL_ANSWER_SHARE * answer.within), drill.end)
    samples = attempt.assignment.samples
    entry = Entry(int(time / samples.step if samples else time), time, declared)
    return attempt.with_entries([*attempt.entries, entry], drill.end)


def _simulate(attempts: Sequence[Attempt]) -> list[Played]:
    simulation = Simulation([scenario_of(attempt.assignment) for attempt in attempts])
    lengths = [int(attempt.drill.end) + 1 for attempt in attempts]
    due: dict[int, list[tuple[int, Entry]]] = defaultdict(list)
    for plant, attempt in enumerate(attempts):
        for entry in attempt.entries:
            if is_for_simulator(entry.command) and entry.step < lengths[plant]:
                due[entry.step].append((plant, entry))
    blocks, position = [], 0
    for step in sorted({*due, max(lengths)}):
        if step > position:
            blocks.append(simulation.advance(step - position))
            position = step
        for plant, entry in due[step]:
            inject(simulation, entry.command, entry.time, plant)
    folder = load_plant(attempts[0].assignment.plant)
    time = np.arange(position, dtype=np.float64)
    played = []
    for plant, length in enumerate(lengths):
        stop = simulation.stops[plant]
        stopped = stop is not None and stop.time < length
        length = max(int(stop.time), 1) if stop and stopped else length
        readings, truth, hidden = (
            np.concatenate([getattr(block, name)[plant] for block in blocks])
            for name in ("readings", "truth", "hidden")
        )
        played.append(
            Played(
                folder,
                Steps(time, readings, truth, hidden)[:length],
                tuple(simulation.hidden_names),
                tuple(fired for fired in simulation.fired(plant) if fired[0] < length),
                str(stop) if stop and stopped else "",
            )
        )
    return played
