"""Whole runs from scenarios."""

from collections.abc import Callable, Sequence

import numpy as np

from npp_console.runs.run import Run
from npp_console.simulator.commands import PLANT_ID, simulated_plant
from npp_console.simulator.scenario import Scenario, label_of
from npp_console.simulator.simulation import Simulation

_SECONDS_AT_ONCE = 60


def simulate(
    scenarios: Sequence[Scenario], progress: Callable[[int], object] | None = None
) -> list[Run]:
    """Runs them as one batch, which takes as long as the longest: give like durations together.

    A run that leaves the valid range ends there, with a note that says why. `progress` is told
    the seconds done so far.
    """
    simulation = Simulation(scenarios)
    lengths = [int(scenario.duration) + 1 for scenario in scenarios]
    shape = (len(scenarios), max(lengths), len(simulation.tags))
    truth, readings = np.empty(shape, dtype=np.float32), np.empty(shape, dtype=np.float32)
    while simulation.time < shape[1] and not all(simulation.stops):
        first = simulation.time
        block = simulation.advance(min(_SECONDS_AT_ONCE, shape[1] - first))
        truth[:, first : simulation.time] = block.truth
        readings[:, first : simulation.time] = block.readings
        if progress:
            progress(simulation.time)

    units = {sensor.tag: sensor.unit for sensor in simulated_plant().plant.sensors}
    runs = []
    for number, (scenario, length) in enumerate(zip(scenarios, lengths, strict=True)):
        stop = simulation.stops[number]
        notes = [
            f"The run ends before its {one.event} starts, at {one.at:g} s."
            for one in scenario.malfunction
            if one.at >= scenario.duration
        ]
        end = length
        if stop and stop.time < length:
            end = int(stop.time)
            notes.append(str(stop))
        runs.append(
            Run(
                time=np.arange(end, dtype=float),
                tags=simulation.tags,
                values=readings[number, :end],
                units=units,
                plant=PLANT_ID,
                label=label_of(one for one in simulation.fired(number) if one[0] < end),
                truth=truth[number, :end],
                scenario=scenario.as_text(),
                notes=tuple(notes),
            )
        )
    return runs
