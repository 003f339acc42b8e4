"""The recording of a live feed: an SQLite file that is whole after every append."""

import json
import sqlite3
from contextlib import closing
from datetime import datetime
from itertools import count
from pathlib import Path

import numpy as np

from npp_console.plant.errors import InputError, about
from npp_console.plant.files import check_version
from npp_console.plant.user_folders import data_folder
from npp_console.runs import limits
from npp_console.runs.run import Run

_TYPE = "recording"
_FORMAT = 1
_VALUE_TYPE = np.dtype("<f4")
_TABLES = """
    CREATE TABLE about (key TEXT PRIMARY KEY, value TEXT NOT NULL);
    CREATE TABLE samples (time REAL NOT NULL, readings BLOB NOT NULL);
"""


class Recording:
    def __init__(self, path: Path, like: Run) -> None:
        """Start a new file for rows with the tags of `like`. An existing file is never touched."""
        self.path = path
        try:
            path.touch(exist_ok=False)
        except FileExistsError as error:
            raise InputError(f"{path} already exists. Choose another name.") from error
        except OSError as error:
            raise InputError(f"Cannot write {path}: {error.strerror}") from error
        self._database = sqlite3.connect(path)
        self._database.executescript(_TABLES)
        fields = {
            "type": _TYPE,
            "format": _FORMAT,
            "plant": like.plant,
            "tags": like.tags,
            "units": [like.units.get(tag, "") for tag in like.tags],
        }
        self._insert("about", [(key, json.dumps(value)) for key, value in fields.items()])

    def append(self, rows: Run) -> None:
        readings = [row.tobytes() for row in rows.values.astype(_VALUE_TYPE)]
        self._insert("samples", list(zip(rows.time.tolist(), readings, strict=True)))

    def close(self) -> None:
        self._database.close()

    def _insert(self, table: str, rows: list[tuple[object, object]]) -> None:
        try:
            with self._database:
                self._database.executemany(f"INSERT INTO {table} VALUES (?, ?)", rows)
        except sqlite3.Error as error:
            raise InputError(f"Cannot write {self.path}: {error}") from error


def new_recording_path() -> Path:
    """A free name, made of the date and time, in the user's folder of recordings."""
    folder = data_folder() / "recordings"
    with about(str(folder)):
        folder.mkdir(parents=True, exist_ok=True)
    stem = f"{datetime.now():%Y-%m-%d_%H-%M-%S}"
    paths = (folder / f"{stem}{f'_{number}' if number > 1 else ''}.sqlite" for number in count(1))
    return next(path for path in paths if not path.exists())


def read_recording(path: Path) -> Run:
    # Opened for writing, so that SQLite can roll back an append that a crash cut short.
    try:
        with closing(sqlite3.connect(path)) as database:
            return _read(database)
    except (sqlite3.Error, KeyError, ValueError, TypeError) as error:
        raise InputError("this recording is damaged.") from error


def _read(database: sqlite3.Connection) -> Run:
    tables = {
        name for (name,) in database.execute("SELECT name FROM sqlite_master WHERE type = 'table'")
    }
    rows = (
        database.execute("SELECT key, value FROM about") if {"about", "samples"} <= tables else ()
    )
    fields = {key: json.loads(value) for key, value in rows}
    check_version(fields.get("type"), fields.get("format"), _TYPE, _FORMAT)
    tags = tuple(map(str, fields["tags"]))
    samples = database.execute("SELECT time, readings FROM samples ORDER BY rowid").fetchall()
    if not samples:
        raise InputError("this recording holds no samples.")
    limits.check_shape(len(samples), len(tags))
    time = np.array([time for time, _ in samples], dtype=np.float64)
    if not np.isfinite(time).all() or (np.diff(time) <= 0).any():
        raise InputError("its times do not increase, so the file is damaged.")
    values = np.frombuffer(b"".join(readings for _, readings in samples), dtype=_VALUE_TYPE)
    values = np.where(np.isfinite(values), values, np.float32(np.nan))
    return Run(
        time=time - time[0],
        tags=tags,
        values=values.reshape(len(time), len(tags)),
        units={tag: str(unit) for tag, unit in zip(tags, fields["units"], strict=True) if unit},
        plant=fields["plant"],
    )
