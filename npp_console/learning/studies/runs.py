"""A study's runs: all at full power and of one length, each starting with its event."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from npp_console.learning.evaluation.standards import EventRange
from npp_console.learning.trials import LEAD_SECONDS
from npp_console.plant.arrays import Floats, Ints
from npp_console.plant.definition import Plant
from npp_console.runs.run import Label
from npp_console.simulator.batch import simulate
from npp_console.simulator.sampling import draw_malfunction
from npp_console.simulator.scenario import Malfunction, Scenario, label_of

LEAD_STEPS = int(LEAD_SECONDS[0])
"""The steady running that the pipeline is given before an event. The simulator's step is 1 s."""
_SIMULATED_AT_ONCE = 400
_DIAGNOSED_AT_ONCE = 48


@dataclass(frozen=True)
class RunGroup:
    """One of a paper's classes. Its events are taken in turn."""

    name: str
    events: Sequence[EventRange]
    count: int


@dataclass(frozen=True)
class StudyRuns:
    readings: Floats
    """Runs × time × inputs. The first row is the last that the event has not touched."""
    labels: tuple[Label, ...]
    classes: Ints
    names: tuple[str, ...]


def simulate_runs(plant: Plant, groups: Sequence[RunGroup], seconds: int, seed: int) -> StudyRuns:
    rng, tags = np.random.default_rng(seed), [sensor.tag for sensor in plant.inputs]
    malfunctions = [
        _draw(group.events[number % len(group.events)], rng)
        for group in groups
        for number in range(group.count)
    ]
    scenarios = [Scenario(duration=seconds, malfunction=(one,)) for one in malfunctions]
    # A run that leaves the simulator's valid range holds its last readings.
    readings = [
        run.columns(tags).take(np.arange(seconds + 1), axis=0, mode="clip")
        for first in range(0, len(scenarios), _SIMULATED_AT_ONCE)
        for run in simulate(scenarios[first : first + _SIMULATED_AT_ONCE])
    ]
    return StudyRuns(
        readings=np.stack(readings),
        labels=tuple(label_of([(0.0, one)]) for one in malfunctions),
        classes=np.repeat(np.arange(len(groups)), [group.count for group in groups]),
        names=tuple(group.name for group in groups),
    )


def with_steady_lead(readings: Floats) -> Floats:
    return np.pad(readings, ((0, 0), (LEAD_STEPS, 0), (0, 0)), mode="edge")


def in_batches(readings: Floats) -> Iterator[Floats]:
    for first in range(0, len(readings), _DIAGNOSED_AT_ONCE):
        yield readings[first : first + _DIAGNOSED_AT_ONCE]


def _draw(wanted: EventRange, rng: np.random.Generator) -> Malfunction:
    while True:
        malfunction = draw_malfunction(wanted.event, rng, at=0)
        if not wanted.sizes or wanted.sizes[0] <= (malfunction.size or 0) <= wanted.sizes[1]:
            return malfunction
