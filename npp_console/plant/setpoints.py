"""The contents of a plant's `setpoints.toml`: where its protection acts."""

from functools import cached_property
from typing import Literal

from pydantic import Field

from npp_console.plant.catalog import PlantFolder
from npp_console.plant.files import Schema, read_toml

SETPOINTS_FILE = "setpoints.toml"


class Setpoint(Schema):
    id: str
    name: str
    tags: tuple[str, ...] = Field(min_length=1)
    direction: Literal["high", "low"]
    value: float
    """In the unit of its instruments."""
    votes: int = Field(default=1, ge=1)
    """How many of the instruments must be past the value."""
    lead: float = Field(default=0.0, ge=0)
    """It acts on the value that the present rate of change would bring in this many seconds."""
    actions: tuple[str, ...] = ()
    """What it sets off, such as "reactor_trip" or "safety_injection"."""


class Setpoints(Schema):
    type: Literal["setpoints"] = "setpoints"
    format: Literal[1] = 1
    setpoints: tuple[Setpoint, ...] = ()

    @cached_property
    def by_id(self) -> dict[str, Setpoint]:
        return {setpoint.id: setpoint for setpoint in self.setpoints}

    def on(self, tag: str) -> list[Setpoint]:
        return [setpoint for setpoint in self.setpoints if tag in setpoint.tags]


def load_setpoints(folder: PlantFolder) -> Setpoints:
    """A plant without the file has no setpoints."""
    path = folder.path / SETPOINTS_FILE
    return read_toml(path, Setpoints) if path.is_file() else Setpoints()
