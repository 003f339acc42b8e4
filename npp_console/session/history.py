"""All that a session has computed so far. Seeking, drawing and reports only read this."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import numpy as np

from npp_console.diagnosis.results import NO_LOCATION, Results
from npp_console.plant.arrays import Floats
from npp_console.plant.catalog import PlantFolder
from npp_console.plant.definition import Sensor
from npp_console.plant.files import Schema
from npp_console.session.commands import Entry
from npp_console.session.steps import Steps, StepStore

if TYPE_CHECKING:
    from npp_console.guidance.handbook import Handbook
    from npp_console.guidance.results import GuidanceResults

# Playheads are sums of floats, and must not fall just short of a step.
TIME_TOLERANCE = 1e-6


@dataclass(frozen=True)
class ModelNames:
    """What the indices and columns of `Results` stand for."""

    tags: tuple[str, ...]
    classes: tuple[str, ...]
    verdicts: tuple[str, ...]
    locations: tuple[str, ...]

    def location(self, index: int) -> str | None:
        return None if index == NO_LOCATION else self.locations[index]


@dataclass(frozen=True)
class SourceInfo:
    """What stays the same for a whole session."""

    kind: Literal["recording", "simulation", "live"]
    title: str
    sensors: tuple[Sensor, ...]
    """One for each column of the readings: the plant's in its order, then the file's others."""
    step: float
    folder: PlantFolder | None = None
    """None for a table that is only shown as trends."""
    duration: float | None = None
    """The time of the last step there will be; None for a live feed."""
    start: float = 0.0
    """Where playing begins. A simulation may start part-way into an accident."""
    path: Path | None = None
    notes: tuple[str, ...] = ()
    hidden_names: tuple[str, ...] = ()
    concealed: bool = False
    """A drill: the truth and the instructor's commands are not for this window."""

    @cached_property
    def tags(self) -> tuple[str, ...]:
        return tuple(sensor.tag for sensor in self.sensors)

    @cached_property
    def column(self) -> dict[str, int]:
        return {tag: column for column, tag in enumerate(self.tags)}


@dataclass(frozen=True)
class Present:
    """What is known only of the newest step."""

    journal: tuple[Entry, ...] = ()
    controls: Mapping[str, str | float] = field(default_factory=dict)
    fired: tuple[tuple[float, Schema], ...] = ()
    """The simulator's commands that have acted, the scenario's own among them, and when."""
    complete: bool = False
    """No more steps will come."""
    stop_reason: str = ""
    """Why a simulation ended early."""


@dataclass(frozen=True)
class Chunk:
    """Replaces a history's steps from `start` on."""

    start: int
    steps: Steps
    present: Present


class History:
    """Arrays start with time and are views of the store: read them afresh after each change."""

    def __init__(
        self, info: SourceInfo, model: ModelNames | None, handbook: Handbook | None, first: Chunk
    ) -> None:
        self.info, self.model, self.handbook = info, model, handbook
        expected = int((info.duration or 0) / info.step) + 1 if info.folder else 0
        self._store = StepStore(first.steps, expected)
        self._rewrites: list[tuple[int, int]] = []
        self.revision = 0
        self.apply(first)

    def __len__(self) -> int:
        return len(self.steps)

    def apply(self, chunk: Chunk) -> None:
        self.revision += 1
        if chunk.start < len(self):
            self._rewrites.append((self.revision, chunk.start))
        self._store.write(chunk.start, chunk.steps)
        self.present = chunk.present

    def rewritten_since(self, revision: int) -> int | None:
        """The first step replaced or dropped after `revision`; None if steps were only added."""
        return min((start for made, start in self._rewrites if made > revision), default=None)

    def step_at(self, seconds: float) -> int:
        """The last stored step at or before `seconds`."""
        return max(int(np.searchsorted(self.time, seconds + TIME_TOLERANCE)) - 1, 0)

    @property
    def steps(self) -> Steps:
        return self._store.steps

    @property
    def time(self) -> Floats:
        return self.steps.time

    @property
    def readings(self) -> Floats:
        return self.steps.readings

    @property
    def results(self) -> Results | None:
        return self.steps.results

    @property
    def guidance(self) -> GuidanceResults | None:
        return self.steps.guidance

    @property
    def truth(self) -> Floats | None:
        """True values where they are known and may be shown."""
        return None if self.info.concealed else self.steps.truth

    @property
    def journal(self) -> tuple[Entry, ...]:
        """The commands that may be shown, in order of time."""
        if not self.info.concealed:
            return self.present.journal
        return tuple(entry for entry in self.present.journal if entry.by == "operator")
