"""What a scenario, an instructor or an operator can tell the simulator to do."""

from collections.abc import Iterable
from functools import cache
from typing import Self

from pydantic import Field, field_validator, model_validator

from npp_console.plant.catalog import PlantFolder, load_plant
from npp_console.plant.conditions import ConditionText, names_in
from npp_console.plant.controls import Controls, ControlValue, load_controls
from npp_console.plant.files import Schema, not_one_of
from npp_console.plant.typed_input import folded
from npp_console.runs.faults import SensorFault
from npp_console.simulator.events import EVENTS, FAILURES, Mode
from npp_console.simulator.hidden import HIDDEN_NAMES

PLANT_ID = "pwr3"
TIME = "time"


@cache
def simulated_plant() -> PlantFolder:
    return load_plant(PLANT_ID)


@cache
def simulated_controls() -> Controls:
    return load_controls(simulated_plant())


def condition_inputs() -> tuple[str, ...]:
    """The names that a trigger may read. All are true values."""
    return (*simulated_plant().plant.tags, *HIDDEN_NAMES, TIME)


def _one_of(value: str, allowed: Iterable[str]) -> str:
    """The allowed name that `value` is, whatever its letter case, spaces and hyphens."""
    names = list(allowed)
    if value in names:
        return value
    for name in names:
        if folded(name) == folded(value):
            return name
    raise ValueError(not_one_of(value, names))


class Timed(Schema):
    at: float = Field(default=0.0, ge=0)
    when: ConditionText | None = None
    """Waits from `at` on for this to be true."""
    delay: float = Field(default=0.0, ge=0)
    """Seconds more to wait."""

    def __deepcopy__(self, memo: object = None) -> Self:
        """Commands never change, so snapshots share them."""
        return self

    @field_validator("at", "delay", "size", "ramp", "to", "rate", mode="before", check_fields=False)
    @classmethod
    def _refuse_truth_for_number(cls, value: object) -> object:
        if isinstance(value, bool):
            raise ValueError("should be a number, not true or false")
        return value

    @field_validator("when")
    @classmethod
    def _check_names(cls, text: str | None) -> str | None:
        known = condition_inputs()
        for name in names_in(text) if text else ():
            if name not in known:
                raise ValueError(not_one_of(name, known))
        return text


class Malfunction(Timed):
    event: str
    size: float | None = None
    location: str | None = None
    mode: str | None = None
    ramp: float = Field(default=0.0, ge=0)
    """Seconds that it takes to grow to its size."""

    @field_validator("event")
    @classmethod
    def _check_event(cls, event: str) -> str:
        return _one_of(event, EVENTS)

    @field_validator("location")
    @classmethod
    def _capitalise(cls, location: str | None) -> str | None:
        return location and location.strip().upper()

    @model_validator(mode="after")
    def _check_against_catalogue(self) -> Self:
        mode = self.chosen_mode
        if self.location is not None and self.location not in mode.locations:
            if mode.locations:
                raise ValueError(f"location: {not_one_of(self.location, mode.locations)}")
            raise ValueError(f"location: {self.event} has none in mode {mode.id}")
        if self.size is not None:
            if mode.size is None:
                raise ValueError(f"size: {self.event} has none")
            if not mode.size.low <= self.size <= mode.size.high:
                raise ValueError(
                    f"size: {self.size:g} is out of range; {self.event} takes "
                    f"{mode.size.low:g} to {mode.size.high:g} {mode.size.unit}"
                )
        return self

    @property
    def chosen_mode(self) -> Mode:
        """With a location and no mode, the first mode that has locations."""
        modes = {mode.id: mode for mode in EVENTS[self.event].modes}
        if self.mode is None:
            located = [mode for mode in modes.values() if self.location and mode.locations]
            return (located or list(modes.values()))[0]
        try:
            return modes[_one_of(self.mode, modes)]
        except ValueError as error:
            raise ValueError(f"mode: {error}") from error

    @property
    def chosen_size(self) -> float | None:
        size = self.chosen_mode.size
        return size.default if size and self.size is None else self.size

    @property
    def chosen_location(self) -> str | None:
        return self.location or next(iter(self.chosen_mode.locations), None)


class Action(Timed):
    """An operator works one control."""

    control: str
    value: ControlValue = None

    @field_validator("control")
    @classmethod
    def _check_control(cls, control: str) -> str:
        return _one_of(control, simulated_controls().by_id)

    @field_validator("value", mode="before")
    @classmethod
    def _refuse_true_and_false(cls, value: object) -> object:
        if isinstance(value, bool):
            raise ValueError("should be a position in quotes, or a number")
        return value

    @model_validator(mode="after")
    def _check_value(self) -> Self:
        simulated_controls().by_id[self.control].checked(self.value)
        return self


class LoadChange(Timed):
    """A planned change of turbine load."""

    to: float = Field(ge=0, le=100)
    rate: float = Field(default=3.0, ge=0.1, le=60)
    """Per cent a minute."""


class Failure(Timed):
    """An automatic action that will not happen when it is called for."""

    system: str

    @field_validator("system")
    @classmethod
    def _check_system(cls, system: str) -> str:
        return _one_of(system, FAILURES)


class FailedSensor(SensorFault, Timed):
    """A sensor fault that can also wait for a condition."""

    @field_validator("tag")
    @classmethod
    def _check_tag(cls, tag: str) -> str:
        return _one_of(tag, simulated_plant().plant.tags)

    @model_validator(mode="after")
    def _check_order(self) -> Self:
        if self.until is not None and self.until <= self.at:
            raise ValueError("until: should be later than at")
        return self


class Repair(Timed):
    """Ends an event's malfunctions, a failed automatic action, or a sensor's faults."""

    event: str | None = None
    system: str | None = None
    tag: str | None = None

    @field_validator("event")
    @classmethod
    def _check_event(cls, event: str | None) -> str | None:
        return event and _one_of(event, EVENTS)

    @field_validator("system")
    @classmethod
    def _check_system(cls, system: str | None) -> str | None:
        return system and _one_of(system, FAILURES)

    @field_validator("tag")
    @classmethod
    def _check_tag(cls, tag: str | None) -> str | None:
        return tag and _one_of(tag, simulated_plant().plant.tags)

    @model_validator(mode="after")
    def _check_not_empty(self) -> Self:
        if not (self.event or self.system or self.tag):
            raise ValueError("name what to repair: an event, a system or a tag")
        return self


Command = Malfunction | Action | LoadChange | Failure | FailedSensor | Repair
