"""The simulator as a session's source."""

from pathlib import Path

from npp_console.plant.catalog import PlantFolder
from npp_console.plant.errors import InputError
from npp_console.plant.files import Schema, not_one_of
from npp_console.runs.faults import SensorFault
from npp_console.session.commands import RepairSensor
from npp_console.session.history import Present, SourceInfo
from npp_console.session.packing import Packed
from npp_console.session.steps import Steps
from npp_console.simulator.commands import Command, FailedSensor, Repair, simulated_plant
from npp_console.simulator.scenario import Scenario
from npp_console.simulator.simulation import Simulation, Snapshot


def check_is_simulated(folder: PlantFolder) -> None:
    """A copy of the simulator's plant will do, with a site's own procedures or model."""
    own, plant = simulated_plant().plant, folder.plant
    if (plant.tags, plant.step) != (own.tags, own.step):
        raise InputError(f"A scenario runs on {own.id}, and {plant.id} has other instruments.")


def is_for_simulator(command: Schema) -> bool:
    return isinstance(command, Command | SensorFault | RepairSensor)


def inject(simulation: Simulation, command: Schema, time: float, plant: int = 0) -> None:
    """Give the simulator a journal's command, which was given at `time`."""
    if isinstance(command, Command):
        simulation.inject(command, plant)
    elif isinstance(command, SensorFault):
        if command.tag not in simulation.tags:
            raise InputError(not_one_of(command.tag, simulation.tags))
        if command.until is not None and command.until <= max(command.at, time):
            raise InputError("That fault would end before it begins.")
        simulation.inject(FailedSensor.model_validate(dict(command)), plant)
    elif isinstance(command, RepairSensor):
        failed = (one.tag for _, one in simulation.fired(plant) if isinstance(one, SensorFault))
        for tag in dict.fromkeys(failed):
            if command.tag in (None, tag):
                simulation.inject(Repair(tag=tag), plant)
    else:
        raise InputError("The simulator does not take that command.")


class SimulatedSource:
    def __init__(self, scenario: Scenario, folder: PlantFolder, path: Path | None = None) -> None:
        check_is_simulated(folder)
        self._simulation = Simulation([scenario])
        self._steps = int(scenario.duration) + 1
        self.info = SourceInfo(
            kind="simulation",
            title=scenario.title or (path.name if path else "Simulation"),
            sensors=folder.plant.sensors,
            step=folder.plant.step,
            folder=folder,
            duration=float(self._steps - 1),
            path=path,
            hidden_names=tuple(self._simulation.hidden_names),
        )

    def __len__(self) -> int:
        stop = self._simulation.stops[0]
        return self._steps if stop is None else min(self._steps, int(stop.time))

    def read(self, start: int, stop: int) -> Steps:
        block = self._simulation.advance(stop - start)
        steps = Steps(block.time.astype(float), block.readings[0], block.truth[0], block.hidden[0])
        return steps[: max(len(self) - start, 0)]

    def apply(self, command: Schema, time: float) -> None:
        inject(self._simulation, command, time)

    def present(self) -> Present:
        simulation, stop = self._simulation, self._simulation.stops[0]
        return Present(
            controls=simulation.controls(),
            fired=tuple(simulation.fired()),
            stop_reason="" if stop is None else str(stop),
        )

    def snapshot(self) -> Packed[Snapshot]:
        return Packed(self._simulation.snapshot())

    def restore(self, snapshot: Packed[Snapshot]) -> None:
        self._simulation.restore(snapshot.unpacked())
