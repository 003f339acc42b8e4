"""The status trees of the critical safety functions."""

from typing import Literal

from pydantic import Field

from npp_console.plant.catalog import PlantFolder
from npp_console.plant.conditions import ConditionText
from npp_console.plant.files import Schema, read_toml
from npp_console.plant.library import rules_file

SAFETY_FILE = "safety.toml"

PathColour = Literal["red", "orange", "yellow"]


class SafetyPath(Schema):
    colour: PathColour
    text: str
    when: ConditionText
    procedure: str | None = None


class SafetyFunction(Schema):
    name: str
    paths: tuple[SafetyPath, ...] = Field(min_length=1)


class SafetyFunctions(Schema):
    type: Literal["safety"] = "safety"
    format: Literal[1] = 1
    functions: tuple[SafetyFunction, ...] = ()
    """Highest priority first."""


def load_safety_functions(folder: PlantFolder) -> tuple[SafetyFunction, ...]:
    return read_toml(rules_file(folder, SAFETY_FILE), SafetyFunctions).functions
