"""A drill file. docs/instructors.md describes it field by field."""

import tomllib
from pathlib import Path
from typing import Literal, Self

from pydantic import Field, model_validator

from npp_console.plant.catalog import PlantFolder
from npp_console.plant.conditions import ConditionText
from npp_console.plant.definition import Event
from npp_console.plant.errors import InputError
from npp_console.plant.files import Schema, read_text, read_toml
from npp_console.plant.layout import TableLayout
from npp_console.plant.procedures import load_advice_rules
from npp_console.plant.shipped import shipped_folder
from npp_console.runs.faults import SensorFault
from npp_console.simulator.scenario import Action, Scenario

type AdviserMode = Literal["on", "off", "after_commit", "wrong"]
ADVISER_MODES: dict[AdviserMode, str] = {
    "on": "On",
    "off": "Off",
    "after_commit": "Shown after the trainee declares",
    "wrong": "Deliberately wrong",
}
MOST_RULES = 100


class Task(Schema):
    """A critical task. Its conditions are judged on true values."""

    name: str = Field(min_length=1)
    cue: ConditionText = "true"
    done: ConditionText
    before: ConditionText | None = None
    within: float | None = Field(default=None, gt=0)
    """Seconds from the cue."""


class Forbidden(Schema):
    name: str = Field(min_length=1)
    when: ConditionText


class Outcome(Schema):
    name: str = Field(min_length=1)
    always: ConditionText = "true"
    at_end: ConditionText = "true"

    @model_validator(mode="after")
    def _check_it_asks_something(self) -> Self:
        if self.always == self.at_end == "true":
            raise ValueError("an outcome needs a condition, as always or at_end")
        return self


class Answer(Schema):
    """What a trainee should declare, and the model answer's actions."""

    event: str
    location: str | None = None
    procedures: tuple[str, ...] = ()
    """Any of these is right; the model answer declares the first."""
    sensors: tuple[str, ...] = ()
    """The failed sensors that must be distrusted."""
    extra_sensors: tuple[str, ...] = ()
    """Failed sensors that earn points, but need not be caught to pass."""
    onset: float | None = Field(default=None, ge=0)
    """When the trouble starts; by default, with the first malfunction or sensor fault."""
    within: float = Field(default=300.0, gt=0)
    """Seconds allowed for the diagnosis, from the onset or the drill's start if that is later."""
    decoy: str | None = None
    """The event that a deliberately wrong adviser names."""
    explanation: str = ""
    trends: tuple[str, ...] = ()
    """Sensors for the debrief to plot, before those that it picks itself."""
    action: tuple[Action, ...] = Field(default=(), max_length=MOST_RULES)

    @property
    def all_sensors(self) -> tuple[str, ...]:
        return (*self.sensors, *self.extra_sensors)


class Recording(Schema):
    """A run that is played in place of the simulator."""

    file: str
    """Relative to the drill's own folder."""
    plant: str | None = None
    layout: TableLayout | None = None
    duration: float = Field(gt=0)
    """The second of the recording at which the drill ends."""
    noise: float = Field(default=0.0, ge=0, le=1)
    sensor_fault: tuple[SensorFault, ...] = Field(default=(), max_length=MOST_RULES)


class Drill(Schema):
    type: Literal["drill"] = "drill"
    format: Literal[1] = 1
    title: str = Field(min_length=1)
    """The trainee sees it, like the briefing and objectives, so it must not give the answer."""
    topic: str = ""
    """What the drill is really about, for the instructor and the debrief."""
    level: Literal["first steps", "intermediate", "hard"] = "intermediate"
    briefing: str
    objectives: tuple[str, ...] = ()
    hints: tuple[str, ...] = ()
    adviser: AdviserMode = "after_commit"
    start: float = Field(default=0.0, ge=0)
    """The second at which the trainee takes over. What came before is there in the trends."""
    scenario: Scenario | None = None
    recording: Recording | None = None
    answer: Answer
    task: tuple[Task, ...] = Field(default=(), max_length=MOST_RULES)
    forbidden: tuple[Forbidden, ...] = Field(default=(), max_length=MOST_RULES)
    outcome: tuple[Outcome, ...] = Field(default=(), max_length=MOST_RULES)

    @model_validator(mode="after")
    def _check_source(self) -> Self:
        if (self.scenario is None) == (self.recording is None):
            raise ValueError("a drill needs either a [scenario] or a [recording]")
        if self.recording and (self.task or self.forbidden or self.outcome or self.answer.action):
            raise ValueError("a drill on a recording asks for diagnosis alone: it has no tasks")
        if self.length <= 0:
            raise ValueError("the drill must start before its duration is over")
        return self

    @property
    def source(self) -> Scenario | Recording:
        source = self.scenario or self.recording
        assert source is not None
        return source

    @property
    def end(self) -> float:
        return self.source.duration

    @property
    def length(self) -> float:
        return self.end - self.start


def procedures_for(event: Event, folder: PlantFolder) -> tuple[str, ...]:
    """Every procedure that is right at some stage of the event."""
    first = load_advice_rules(folder).first
    return tuple(dict.fromkeys([*event.at_power, first, *event.after_trip]))


def load_drill(path: Path) -> Drill:
    return read_toml(path, Drill)


def is_drill_file(path: Path) -> bool:
    if path.suffix.lower() != ".toml":
        return False
    try:
        keys = {key.lower() for key in tomllib.loads(read_text(path))}
    except InputError, tomllib.TOMLDecodeError:
        return False
    return bool(keys & {"briefing", "answer"})


def shipped_drills() -> list[Path]:
    return sorted((shipped_folder("sample_runs") / "drills").glob("*.toml"))
