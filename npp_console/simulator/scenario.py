"""Scenario files: a plant's initial conditions, and what happens to it. See docs/scenarios.md."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Literal, Self

import tomli_w
from pydantic import Field, field_validator

from npp_console.plant.definition import NORMAL
from npp_console.plant.errors import InputError
from npp_console.plant.files import Schema, read_toml
from npp_console.runs.faults import SensorFault
from npp_console.runs.noise import PLANT_LIKE, Noise
from npp_console.runs.run import Label
from npp_console.simulator.commands import Action as Action
from npp_console.simulator.commands import Command as Command
from npp_console.simulator.commands import FailedSensor as FailedSensor
from npp_console.simulator.commands import Failure as Failure
from npp_console.simulator.commands import LoadChange as LoadChange
from npp_console.simulator.commands import Malfunction as Malfunction
from npp_console.simulator.commands import Repair as Repair
from npp_console.simulator.commands import simulated_plant

LONGEST_DURATION = 24 * 3600
LARGEST_NOISE = 0.5

CoreAge = Literal["early", "middle", "late"]

_TABLES = {
    "malfunction": Malfunction,
    "load_change": LoadChange,
    "failure": Failure,
    "sensor_fault": FailedSensor,
    "action": Action,
    "repair": Repair,
}


class Initial(Schema):
    power: float = Field(default=100.0, ge=30, le=100)
    core_age: CoreAge = "middle"


class Scenario(Schema):
    type: Literal["scenario"] = "scenario"
    format: Literal[1] = 1
    plant: Literal["pwr3"] = "pwr3"
    title: str = ""
    description: str = ""
    duration: float = Field(default=900.0, ge=1, le=LONGEST_DURATION)
    seed: int = Field(default=0, ge=0)
    noise: float | Literal["plant-like"] | Noise = 0.0
    initial: Initial = Field(default_factory=Initial)
    malfunction: tuple[Malfunction, ...] = ()
    load_change: tuple[LoadChange, ...] = ()
    failure: tuple[Failure, ...] = ()
    sensor_fault: tuple[FailedSensor, ...] = ()
    action: tuple[Action, ...] = ()
    repair: tuple[Repair, ...] = ()

    @field_validator("noise", mode="before")
    @classmethod
    def _check_noise(cls, noise: object) -> object:
        if isinstance(noise, dict):
            return Noise.model_validate(noise)
        if isinstance(noise, str):
            noise = noise.strip().casefold()
            with suppress(ValueError):
                noise = float(noise)
        is_share = isinstance(noise, int | float) and 0 <= noise <= LARGEST_NOISE
        if isinstance(noise, bool) or not (
            is_share or noise == "plant-like" or isinstance(noise, Noise)
        ):
            raise ValueError(
                f'should be a share from 0 to {LARGEST_NOISE} (0.01 is 1 %), "plant-like" '
                "or a table"
            )
        return noise

    @field_validator("sensor_fault", mode="before")
    @classmethod
    def _take_plain_faults(cls, faults: object) -> object:
        if not isinstance(faults, tuple | list):
            return faults
        return [dict(fault) if type(fault) is SensorFault else fault for fault in faults]

    @property
    def commands(self) -> tuple[Command, ...]:
        return tuple(command for table in _TABLES for command in getattr(self, table))

    @property
    def instrument_noise(self) -> Noise:
        if isinstance(self.noise, Noise):
            return self.noise
        return PLANT_LIKE if self.noise == "plant-like" else Noise(relative=float(self.noise))

    def with_commands(self, commands: Iterable[Command]) -> Self:
        added = list(commands)
        return self.model_copy(
            update={
                table: (*getattr(self, table), *(one for one in added if isinstance(one, kind)))
                for table, kind in _TABLES.items()
            }
        )

    def as_text(self) -> str:
        header = self.model_dump(include={"type", "format", "plant", "duration", "seed"})
        return tomli_w.dumps(header | self.model_dump(mode="json", exclude_defaults=True))


def label_of(fired: Iterable[tuple[float, Command]]) -> Label:
    """A run is named after its first malfunction."""
    for time, command in fired:
        if isinstance(command, Malfunction):
            shown = simulated_plant().plant.event_by_id[command.event].locations
            location = command.chosen_location if shown else None
            return Label(command.event, location, time, command.chosen_size)
    return Label(NORMAL)


def load_scenario(path: Path) -> Scenario:
    scenario = read_toml(path, Scenario)
    if not scenario.model_fields_set:
        raise InputError(f"{path.name}: it is empty.")
    return scenario
