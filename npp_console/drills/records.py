"""Trainees' records, in the user's data folder.

Each attempt is an SQLite file of its own, locked while it is played. So consoles never wait for
each other, a failed write cannot harm another record, and a crash shows as an unlocked file.
"""

import sqlite3
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from npp_console.drills.attempt import Attempt
from npp_console.drills.sealed import seal, unseal
from npp_console.plant.catalog import load_plant
from npp_console.plant.errors import InputError
from npp_console.plant.user_folders import data_folder
from npp_console.session.wording import event_name

_TABLE = """
    CREATE TABLE IF NOT EXISTS record (
        id INTEGER PRIMARY KEY, state TEXT NOT NULL, trainee TEXT NOT NULL, attempt BLOB NOT NULL
    )
"""
_SAVE = """
    INSERT INTO record VALUES (1, :state, :trainee, :attempt)
    ON CONFLICT (id) DO UPDATE SET state = :state, attempt = :attempt WHERE state != 'finished'
"""
# Long enough to outwait another console that is only listing the records.
_SECONDS_TO_WAIT_FOR_LOCK = 1.0


@dataclass(frozen=True)
class WeakEvent:
    event: str
    name: str
    attempts: int
    failures: int


class RecordFile:
    """An attempt's record, locked from the first save until it is closed. Finished is final."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._database: sqlite3.Connection | None = None

    def save(self, attempt: Attempt, state: str) -> None:
        try:
            if self._database is None:
                self.path.parent.mkdir(parents=True, exist_ok=True)
                self._database = sqlite3.connect(
                    self.path, timeout=_SECONDS_TO_WAIT_FOR_LOCK, check_same_thread=False
                )
            self._database.execute("PRAGMA locking_mode = EXCLUSIVE")
            with self._database:
                self._database.execute(_TABLE)
                self._database.execute(
                    _SAVE, {"state": state, "trainee": attempt.trainee, "attempt": seal(attempt)}
                )
        except (sqlite3.Error, OSError) as error:
            if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY:
                raise InUseError("This drill is open in another console.") from error
            raise InputError(
                f"The record cannot be saved in {self.path.parent}: {error}."
            ) from error

    def close(self) -> None:
        if self._database is not None:
            self._database.close()
            self._database = None


class InUseError(InputError):
    """Another console is playing the attempt."""


@dataclass(frozen=True)
class _Record:
    state: str
    trainee: str
    sealed: bytes

    @cached_property
    def attempt(self) -> Attempt | None:
        """None if it is damaged."""
        with suppress(InputError):
            return unseal(self.sealed, Attempt)
        return None


class Records:
    def __init__(self) -> None:
        self.folder = data_folder() / "records"
        # Finished is final, so those are read only once.
        self._finished: dict[Path, _Record] = {}

    def file_of(self, attempt: Attempt) -> RecordFile:
        return RecordFile(self.folder / f"{attempt.id}.sqlite")

    def latest(self, attempt: Attempt) -> Attempt:
        """Another console may have played on since this one listed the attempt."""
        path = self.file_of(attempt).path
        record = self._record(path) if path.exists() else None
        return (record and record.attempt) or attempt

    def read_ahead(self, with_attempts: bool) -> Iterator[Attempt | None]:
        """Read one record with each step, so that a window can spread the work over time."""
        for record in map(self._record, self._paths()):
            yield record.attempt if record and with_attempts else None

    def attempts(self, trainee: str | None = None) -> list[Attempt]:
        """The finished ones, newest first."""
        return self._read("finished", trainee)

    def unfinished(self) -> list[Attempt]:
        """Those that were cut short, and that no console is playing now."""
        return self._read("playing")

    def trainees(self) -> list[str]:
        """The most recent first."""
        return list(dict.fromkeys(record.trainee for record in self._records()))

    def abandon(self, attempt: Attempt) -> None:
        """Stop offering to resume it. The record stays."""
        with closing(self.file_of(attempt)) as file:
            file.save(self.latest(attempt), "abandoned")

    def weak_events(self, trainee: str) -> list[WeakEvent]:
        """The events that the trainee has failed drills on, the most often failed first."""
        tried: Counter[str] = Counter()
        failed: Counter[str] = Counter()
        plants = {}
        for attempt in self.attempts(trainee):
            event = attempt.drill.answer.event
            plants[event] = attempt.assignment.plant
            tried[event] += 1
            failed[event] += attempt.score is not None and not attempt.score.passed
        weak = [
            WeakEvent(event, _name(plants[event], event), tried[event], failures)
            for event, failures in failed.most_common()
            if failures
        ]
        return sorted(weak, key=lambda event: -event.failures / event.attempts)

    def _read(self, state: str, trainee: str | None = None) -> list[Attempt]:
        attempts = [
            record.attempt
            for record in self._records()
            if record.state == state and trainee in (None, record.trainee) and record.attempt
        ]
        return sorted(attempts, key=lambda attempt: attempt.started.timestamp(), reverse=True)

    def _paths(self) -> list[Path]:
        return sorted(self.folder.glob("*.sqlite"), key=str, reverse=True)

    def _records(self) -> list[_Record]:
        return [record for path in self._paths() if (record := self._record(path))]

    def _record(self, path: Path) -> _Record | None:
        """One that is locked or damaged is passed over, and left as it is."""
        if path in self._finished:
            return self._finished[path]
        with suppress(sqlite3.Error), closing(sqlite3.connect(path, timeout=0)) as database:
            if row := database.execute("SELECT state, trainee, attempt FROM record").fetchone():
                record = _Record(*row)
                if record.state == "finished":
                    self._finished[path] = record
                return record
        return None


def _name(plant: str, event: str) -> str:
    try:
        return event_name(load_plant(plant).plant, event)
    except InputError:
        return event
