"""The contents of a plant's `plant.toml`."""

from collections import Counter
from functools import cached_property
from typing import Literal, Self

from pydantic import AliasChoices, Field, model_validator

from npp_console.plant.files import Schema
from npp_console.plant.layout import TableLayout

NORMAL = "normal"
DIAGNOSING = "diagnosing"
UNKNOWN = "unknown"


class Sensor(Schema):
    tag: str = Field(min_length=1)
    name: str
    unit: str = ""
    low: float
    high: float
    scale: Literal["linear", "log"] = "linear"
    normal: float | None = None
    """The usual reading at power. It shows up a file in other units that stays within the span."""
    group: str = "Other"
    family: str = ""
    """Like instruments of different loops share a family, and so a trend's scale."""
    channel_of: str = ""
    """Redundant channels name the one quantity that they all measure."""
    states: tuple[str, ...] = ()
    """For an indication rather than a measurement: the words for 0, 1, ..."""
    demands: bool = False
    """An indication that calls for an action, which may fail. It is not blamed for being on."""
    model_input: bool = True
    mimics: tuple[str, ...] = ()
    """Events that this sensor's failure can pass for. They wait for it to be found out."""
    needed_for: tuple[str, ...] = Field((), validation_alias=AliasChoices("needed_for", "causes"))
    """Events that only it tells from another, or from its own failure. Stored files say causes."""
    steers: bool = False
    """A controller acts on it, so its failure moves the plant."""
    moves: tuple[str, ...] = ()
    """The readings that then truly move, and that are therefore not blamed."""

    @model_validator(mode="after")
    def _check_settings(self) -> Self:
        if self.low >= self.high:
            raise ValueError(f"{self.tag}: low must be below high")
        if self.scale == "log" and self.low <= 0:
            raise ValueError(f"{self.tag}: a log scale needs a positive low")
        if self.moves and not self.steers:
            raise ValueError(f"{self.tag}: moves needs steers = true")
        return self


class Event(Schema):
    id: str = Field(min_length=1)
    name: str
    locations: tuple[str, ...] = ()
    at_power: tuple[str, ...] = ()
    """The procedures to be in before a trip."""
    after_trip: tuple[str, ...] = ()
    """The procedures to expect after E-0."""
    caveat: str = ""
    """Why this plant's recordings of the event are not what a real plant would show."""


class Plant(Schema):
    type: Literal["plant"] = "plant"
    format: Literal[1] = 1
    id: str
    name: str
    step: float = Field(gt=0)
    """Seconds between the samples that the model reads."""
    layout: TableLayout = Field(default_factory=TableLayout)
    sensors: tuple[Sensor, ...] = Field(min_length=1)
    events: tuple[Event, ...] = ()

    @model_validator(mode="after")
    def _check_names(self) -> Self:
        for names in (self.tags, [event.id for event in self.events]):
            if repeated := [name for name, count in Counter(names).items() if count > 1]:
                raise ValueError(f"{repeated[0]} is listed twice")
        for sensor in self.sensors:
            for tag in sensor.moves:
                if tag == sensor.tag or tag not in self.tags:
                    raise ValueError(f"{sensor.tag} moves {tag}, which is not another sensor")
        return self

    @cached_property
    def tags(self) -> tuple[str, ...]:
        return tuple(sensor.tag for sensor in self.sensors)

    @cached_property
    def inputs(self) -> tuple[Sensor, ...]:
        return tuple(sensor for sensor in self.sensors if sensor.model_input)

    @cached_property
    def sensor_by_tag(self) -> dict[str, Sensor]:
        return {sensor.tag: sensor for sensor in self.sensors}

    @cached_property
    def event_by_id(self) -> dict[str, Event]:
        return {event.id: event for event in self.events}
