"""A drill as it is handed to a trainee, and one trainee's go at it. Both stand alone."""

import hashlib
import secrets
from collections.abc import Iterable
from datetime import datetime
from pathlib import Path
from typing import Literal, Self

from pydantic import ConfigDict, Field, model_validator

from npp_console.drills.drill import AdviserMode, Drill, load_drill
from npp_console.drills.score import Score
from npp_console.drills.validity import check_answer
from npp_console.plant.catalog import PlantFolder, built_in_ids, load_plant
from npp_console.plant.errors import InputError, about
from npp_console.plant.files import Schema
from npp_console.session.commands import Declare, Entry
from npp_console.session.journal import StoredEntry

LONGEST_NAME = 100


class Samples(Schema):
    """A recording's readings, so that a lesson or a record does not depend on its file."""

    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")

    plant: str
    step: float = Field(gt=0)
    tags: tuple[str, ...] = Field(min_length=1)
    values: bytes
    """Little-endian float32, time × tags."""

    @model_validator(mode="after")
    def _check_size(self) -> Self:
        if not self.values or len(self.values) % (4 * len(self.tags)):
            raise ValueError("the samples do not fill whole rows")
        return self


class Assignment(Schema):
    drill: Drill
    seed: int = Field(ge=0)
    adviser: AdviserMode
    samples: Samples | None = None

    @model_validator(mode="after")
    def _check_samples(self) -> Self:
        if (self.samples is None) != (self.drill.recording is None):
            raise ValueError("samples go with a drill on a recording")
        return self

    @property
    def plant(self) -> str:
        source = self.samples or self.drill.scenario
        assert source is not None
        return source.plant

    @property
    def fingerprint(self) -> str:
        """The same for everybody who was set the same drill, whatever their seed."""
        return hashlib.sha256(self.drill.model_dump_json().encode()).hexdigest()[:6]


class Attempt(Schema):
    type: Literal["attempt"] = "attempt"
    format: Literal[1] = 1
    id: str = Field(pattern=r"^[0-9a-f-]+$")
    trainee: str = Field(min_length=1, max_length=LONGEST_NAME)
    lesson: str = ""
    started: datetime
    assignment: Assignment
    journal: tuple[StoredEntry, ...] = ()
    reached: float = Field(default=0.0, ge=0)
    """The second that the plant had come to."""
    finished: bool = False
    score: Score | None = None

    @classmethod
    def new(cls, trainee: str, assignment: Assignment, lesson: str = "") -> Self:
        if not 0 < len(trainee.strip()) <= LONGEST_NAME:
            raise InputError(f"A trainee's name needs from 1 to {LONGEST_NAME} characters.")
        now = datetime.now().astimezone()
        return cls(
            id=f"{now:%Y%m%d-%H%M%S}-{secrets.token_hex(4)}",
            trainee=trainee.strip(),
            lesson=lesson,
            started=now,
            assignment=assignment,
            reached=assignment.drill.start,
        )

    @property
    def drill(self) -> Drill:
        return self.assignment.drill

    @property
    def entries(self) -> list[Entry]:
        return [stored.entry() for stored in self.journal]

    def with_entries(self, entries: Iterable[Entry], reached: float) -> Self:
        journal = tuple(StoredEntry.of(entry) for entry in entries)
        return self.model_copy(update={"journal": journal, "reached": reached})

    def shows_adviser(self, journal: Iterable[Entry]) -> bool:
        if self.assignment.adviser != "after_commit":
            return self.assignment.adviser != "off"
        return any(commits(entry.command) for entry in journal)


def commits(command: Schema) -> bool:
    return isinstance(command, Declare) and command.event is not None


def assign(path: Path, adviser: AdviserMode | None = None, seed: int | None = None) -> Assignment:
    """Read a drill, and check it against its plant. By default it keeps its own mode and seed."""
    drill = load_drill(path)
    with about(path.name):
        samples, folder = _read_samples(drill, path.parent)
        check_answer(drill, folder)
    if seed is None:
        seed = drill.scenario.seed if drill.scenario else 0
    return Assignment(drill=drill, seed=seed, adviser=adviser or drill.adviser, samples=samples)


def _read_samples(drill: Drill, beside: Path) -> tuple[Samples | None, PlantFolder]:
    recording = drill.recording
    if recording is None:
        assert drill.scenario is not None
        return None, load_plant(drill.scenario.plant)

    from npp_console.runs.opening import open_run
    from npp_console.runs.resampling import resample

    named = recording.plant
    folder = (
        None if named is None else load_plant(named if named in built_in_ids() else beside / named)
    )
    # The file's other columns stay behind: break flows and the like would give the answer.
    opened = open_run(
        beside / recording.file, folder, plant_columns_only=True, layout=recording.layout
    )
    plant = opened.folder.plant
    run = resample(opened.run, plant.step)
    if run.time[-1] < recording.duration:
        raise InputError(f"recording: duration: {recording.file} ends at {run.time[-1]:g} s.")
    values = run.columns(plant.tags)[run.time <= recording.duration].astype("<f4")
    # With no plant named, a remembered mapping may still have chosen one of the user's own.
    is_built_in = plant.id in built_in_ids() and load_plant(plant.id).path == opened.folder.path
    where = plant.id if is_built_in else str(opened.folder.path.resolve())
    samples = Samples(plant=where, step=plant.step, tags=plant.tags, values=values.tobytes())
    return samples, opened.folder
