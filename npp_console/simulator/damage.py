"""The malfunctions, failed automatic actions and sensor faults that are in force."""

from typing import NamedTuple, Self

import numpy as np

from npp_console.plant.arrays import Floats
from npp_console.runs.faults import FaultSource
from npp_console.simulator.commands import (
    FailedSensor,
    Failure,
    Malfunction,
    Repair,
    simulated_plant,
)
from npp_console.simulator.pwr3.inputs import Defects


class _Effect(NamedTuple):
    cause: Malfunction | Failure
    defect: str
    amount: float
    start: int
    ramp: float

    def __deepcopy__(self, memo: object) -> Self:
        return self


class Damage:
    def __init__(self) -> None:
        self._effects: dict[int, list[_Effect]] = {}
        self._changing: set[int] = set()
        self._sensors: dict[tuple[int, int], FaultSource] = {}

    def begin(self, plant: int, command: Malfunction | Failure, now: int) -> None:
        if isinstance(command, Failure):
            effects = [_Effect(command, command.system, 1.0, now, 0.0)]
        else:
            mode, location = command.chosen_mode, command.chosen_location
            outright = {name.format(location) for name in mode.failures}
            effects = [
                _Effect(command, defect, amount, now, 0.0 if defect in outright else command.ramp)
                for defect, amount in mode.effects(command.chosen_size, location).items()
            ]
        self._effects.setdefault(plant, []).extend(effects)
        self._changing.add(plant)

    def fail_sensor(self, plant: int, fault: FailedSensor, now: int) -> None:
        described = simulated_plant().plant
        source = self._sensors.setdefault(
            (plant, described.tags.index(fault.tag)),
            FaultSource([described.sensor_by_tag[fault.tag]]),
        )
        source.add(fault.model_copy(update={"at": now}))

    def repair(self, plant: int, repair: Repair) -> None:
        def is_repaired(cause: Malfunction | Failure) -> bool:
            if isinstance(cause, Failure):
                return cause.system == repair.system
            return cause.event == repair.event

        effects = self._effects.get(plant, [])
        self._effects[plant] = [effect for effect in effects if not is_repaired(effect.cause)]
        self._changing.add(plant)
        if repair.tag:
            self._sensors.pop((plant, simulated_plant().plant.tags.index(repair.tag)), None)

    def write(self, defects: Defects, now: int) -> None:
        """Sets the defects for the second that starts now."""
        growing = set()
        for plant in self._changing:
            defects.values[:, plant] = 0.0
            for effect in self._effects[plant]:
                grown = (now + 1 - effect.start) / max(effect.ramp, 1.0)
                defects[effect.defect][plant] += effect.amount * min(grown, 1.0)
                if grown < 1.0:
                    growing.add(plant)
        if self._changing:
            defects.commit()
        self._changing = growing

    def distort(self, truth: Floats, now: int) -> Floats:
        """Readings, tags × plants. With no sensor failed, the same array."""
        if not self._sensors:
            return truth
        readings, time = truth.copy(), np.array([float(now)])
        for (plant, row), source in self._sensors.items():
            sample = truth[None, row : row + 1, plant : plant + 1]
            readings[row, plant] = source.apply(sample, time).item()
        return readings
