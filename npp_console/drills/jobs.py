"""What a window asks a session's worker for in training. The work is imported only there."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from npp_console.drills.attempt import Attempt
from npp_console.plant.errors import InputError
from npp_console.plant.units import UnitSystem

if TYPE_CHECKING:
    from npp_console.drills.classroom import ClassResults
    from npp_console.drills.debrief import Debrief
    from npp_console.drills.judging import TaskState
    from npp_console.drills.running import DrillSession
    from npp_console.session.session import Session


@dataclass(frozen=True)
class PlayDrill:
    """Start an attempt, or resume it where it stopped."""

    attempt: Attempt

    def open(self) -> Session:
        from npp_console.drills.records import Records
        from npp_console.drills.running import DrillSession

        return DrillSession(self.attempt, Records())


@dataclass(frozen=True)
class OpenDebrief:
    attempt: Attempt

    def open(self) -> Session:
        from npp_console.drills.review import DebriefSession

        return DebriefSession(self.attempt)


@dataclass(frozen=True)
class WatchTasks:
    def prepare(self, session: Session | None) -> Callable[[], tuple[TaskState, ...]]:
        from npp_console.drills.judging import Judge

        drill = _playing(session)
        return Judge(drill.attempt().drill, drill.played()).tasks


@dataclass(frozen=True)
class Finished:
    attempt: Attempt
    unsaved: str = ""
    """Why the record could not be written. The attempt can still be handed in to another disk."""


@dataclass(frozen=True)
class FinishDrill:
    def prepare(self, session: Session | None) -> Callable[[], Finished]:
        drill = _playing(session)
        return partial(_score_and_keep, drill, drill.finish())


@dataclass(frozen=True)
class ReadDebrief:
    units: UnitSystem = "SI"

    def prepare(self, session: Session | None) -> Callable[[], Debrief]:
        from npp_console.drills.review import DebriefSession

        if not isinstance(session, DebriefSession):
            raise InputError("No debrief is open.")
        debrief = session.debrief(self.units)
        return lambda: debrief


@dataclass(frozen=True)
class SaveDebrief:
    path: Path
    units: UnitSystem = "SI"

    def prepare(self, session: Session | None) -> Callable[[], Path]:
        from npp_console.drills.debrief import save_debrief

        return partial(save_debrief, ReadDebrief(self.units).prepare(session)(), self.path)


@dataclass(frozen=True)
class ReadClass:
    folder: Path

    def prepare(self, session: Session | None) -> Callable[[], ClassResults]:
        from npp_console.drills.marking import read_class

        return partial(read_class, self.folder)


def _playing(session: Session | None) -> DrillSession:
    from npp_console.drills.running import DrillSession

    if not isinstance(session, DrillSession):
        raise InputError("No drill is being played.")
    return session


def _score_and_keep(session: DrillSession, attempt: Attempt) -> Finished:
    from npp_console.drills.review import replay

    scored = replay(attempt).attempt
    try:
        session.keep(scored)
    except InputError as error:
        return Finished(scored, str(error))
    return Finished(scored)
