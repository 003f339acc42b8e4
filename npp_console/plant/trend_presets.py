"""The contents of a plant's `trends.toml`: what is worth watching, at rest and in each event."""

from typing import Literal

from pydantic import Field

from npp_console.plant.catalog import PlantFolder
from npp_console.plant.errors import InputError
from npp_console.plant.files import Schema, not_one_of, read_toml

TRENDS_FILE = "trends.toml"

type Lanes = tuple[tuple[str, ...], ...]
"""Top to bottom, the tags that share each scale."""


class TrendPresets(Schema):
    type: Literal["trends"] = "trends"
    format: Literal[1] = 1
    overview: Lanes = ()
    events: dict[str, Lanes] = Field(default_factory=dict)


def load_trend_presets(folder: PlantFolder) -> TrendPresets:
    """A plant without the file has no presets."""
    path, plant = folder.path / TRENDS_FILE, folder.plant
    presets = read_toml(path, TrendPresets) if path.is_file() else TrendPresets()
    for event in presets.events:
        if event not in plant.event_by_id:
            raise InputError(f"{path.name}: events: {not_one_of(event, list(plant.event_by_id))}")
    for lanes in (presets.overview, *presets.events.values()):
        for tag in (tag for lane in lanes for tag in lane if tag not in plant.sensor_by_tag):
            raise InputError(f"{path.name}: {not_one_of(tag, plant.tags)}")
    return presets
