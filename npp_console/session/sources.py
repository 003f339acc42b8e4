"""Where a session's readings come from."""

from copy import deepcopy
from dataclasses import replace
from typing import Protocol

import numpy as np

from npp_console.plant.errors import InputError
from npp_console.plant.files import Schema
from npp_console.runs.faults import FaultSource, SensorFault
from npp_console.session.commands import RepairSensor
from npp_console.session.history import Present, SourceInfo
from npp_console.session.steps import Steps, StepStore


class Source[Snapshot](Protocol):
    info: SourceInfo

    def __len__(self) -> int:
        """The number of steps that exist, or that can be made."""

    def read(self, start: int, stop: int) -> Steps:
        """The next steps. There are fewer of them if the source ends early."""

    def apply(self, command: Schema, time: float) -> None:
        """Take a command from the next step on, which is at `time`, or raise InputError."""

    def present(self) -> Present: ...

    def snapshot(self) -> Snapshot: ...

    def restore(self, snapshot: Snapshot) -> None: ...


class RecordedSource:
    """Steps that already exist: a file's, or a live feed's so far."""

    def __init__(self, info: SourceInfo, steps: Steps) -> None:
        self.info = info
        self._store = StepStore(steps, expected=0)
        self._faults: list[tuple[str, FaultSource]] = []
        self.extend(steps)

    def __len__(self) -> int:
        return len(self._store.steps)

    def extend(self, steps: Steps) -> None:
        self._store.write(len(self), steps)

    def read(self, start: int, stop: int) -> Steps:
        block = self._store.steps[start:stop]
        readings = block.readings[np.newaxis]
        for _, fault in self._faults:
            readings = fault.apply(readings, block.time)
        return replace(block, readings=readings[0])

    def apply(self, command: Schema, time: float) -> None:
        if isinstance(command, SensorFault):
            source = FaultSource(self.info.sensors)
            source.add(command.model_copy(update={"at": max(command.at, time)}))
            self._faults.append((command.tag, source))
        elif isinstance(command, RepairSensor):
            self._faults = [fault for fault in self._faults if command.tag not in (None, fault[0])]
        else:
            raise InputError("That needs the simulator: a recorded plant cannot be changed.")

    def present(self) -> Present:
        return Present()

    def snapshot(self) -> list[tuple[str, FaultSource]]:
        return self._copied(self._faults)

    def restore(self, snapshot: list[tuple[str, FaultSource]]) -> None:
        self._faults = self._copied(snapshot)

    def _copied(self, faults: list[tuple[str, FaultSource]]) -> list[tuple[str, FaultSource]]:
        sensors = self.info.sensors
        shared: dict[int, object] = {id(sensors): sensors}
        return deepcopy(faults, shared)
