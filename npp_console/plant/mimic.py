"""The contents of a plant's `mimic.toml`: a drawing of the plant, with places for live values."""

from typing import Literal

from pydantic import Field

from npp_console.plant.catalog import PlantFolder
from npp_console.plant.errors import InputError
from npp_console.plant.files import Schema, not_one_of, read_toml

MIMIC_FILE = "mimic.toml"

Point = tuple[float, float]
Channels = str | tuple[str, ...]
"""One tag, or the redundant channels of one quantity."""


def tags_of(channels: Channels) -> tuple[str, ...]:
    return (channels,) if isinstance(channels, str) else channels


class Line(Schema):
    kind: Literal["coolant", "steam", "water", "shaft", "wall"]
    points: tuple[Point, ...] = Field(min_length=2)
    arrow: bool = False


class Equipment(Schema):
    shape: Literal["reactor", "steam_generator", "vessel", "tank", "turbine", "pump", "valve"]
    box: tuple[float, float, float, float]
    """Left, top, width and height. A valve lies along its longer side; a pump's is a circle."""
    label: str = ""
    caption: Literal["left", "right", "above", "below", "inside"] = "below"
    """Where the label and the state are written."""
    level: Channels = ()
    """Fills it to the reading's share of span."""
    state: tuple[str, ...] = ()
    """It is on if any of these reads above `on_above`."""
    on_above: float = 0.5
    words: tuple[str, str] | None = None
    """For off and on. Without them the reading itself is written."""


class Row(Schema):
    label: str
    cells: tuple[Channels, ...] = Field(min_length=1)


class Table(Schema):
    title: str
    at: Point
    width: float = Field(gt=0)
    column_width: float = Field(gt=0)
    headers: tuple[str, ...] = ()
    """With these, a row's unit is written once, beside its label."""
    rows: tuple[Row, ...]


class Mimic(Schema):
    type: Literal["mimic"] = "mimic"
    format: Literal[1] = 1
    width: float = Field(gt=0)
    height: float = Field(gt=0)
    lines: tuple[Line, ...] = ()
    equipment: tuple[Equipment, ...] = ()
    tables: tuple[Table, ...] = ()


def load_mimic(folder: PlantFolder) -> Mimic | None:
    path = folder.path / MIMIC_FILE
    if not path.is_file():
        return None
    mimic = read_toml(path, Mimic)
    shown = [cell for table in mimic.tables for row in table.rows for cell in row.cells]
    shown += [channels for each in mimic.equipment for channels in (each.level, each.state)]
    for tag in (tag for channels in shown for tag in tags_of(channels)):
        if tag not in folder.plant.sensor_by_tag:
            raise InputError(f"{MIMIC_FILE}: {not_one_of(tag, folder.plant.tags)}")
    return mimic
