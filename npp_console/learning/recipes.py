"""How a built-in plant's model is made: its `training.toml`."""

from pathlib import Path
from typing import Literal

from pydantic import Field

from npp_console.learning.settings import Settings
from npp_console.plant.files import Schema, read_toml
from npp_console.simulator.sampling import Mix

RECIPE_FILE = "training.toml"


class RecordingFolder(Schema):
    """A folder of runs named after their severities."""

    folder: str
    event: str
    location: str | None = None
    start: float = 0.0


class SimulatedSeries(Schema):
    runs: int = Field(ge=1)
    mix: Mix


class Recipe(Schema):
    """A built-in plant's `training.toml`."""

    type: Literal["training"] = "training"
    format: Literal[1] = 1
    settings: Settings
    recordings: tuple[RecordingFolder, ...] = ()
    simulated: tuple[SimulatedSeries, ...] = ()
    manoeuvres: int = Field(default=0, ge=0)
    """Simulated runs in which an operator does what the event does not call for."""
    sequels: int = Field(default=0, ge=0)
    """Simulated runs in which a second event comes minutes after the first."""
    oddities: int = Field(default=0, ge=0)
    """Simulated events that are slower, smaller or larger than the usual ones."""


def read_recipe(plant_folder: Path) -> Recipe:
    return read_toml(plant_folder / RECIPE_FILE, Recipe)
