"""Following a table that another program is still writing."""

import codecs
import os
import re
from pathlib import Path
from typing import BinaryIO

import numpy as np

from npp_console.plant.arrays import Bools, Floats
from npp_console.plant.catalog import PlantFolder
from npp_console.plant.errors import InputError, about
from npp_console.plant.files import file_size
from npp_console.plant.layout import TableLayout
from npp_console.runs import limits
from npp_console.runs.live.feed import Arrival
from npp_console.runs.opening import (
    RUN_SUFFIXES,
    TEXT_SUFFIXES,
    choose_plant,
    require_time,
    with_remembered_mapping,
)
from npp_console.runs.plausibility import check_plausible
from npp_console.runs.run import Run
from npp_console.runs.tables.header import NoRowsError, is_value, split_line
from npp_console.runs.tables.sources import as_utf8
from npp_console.runs.tables.stamps import SECONDS_PER_DAY
from npp_console.runs.tables.text_table import TextTable

_BYTES_PER_POLL = 4 * 1024**2
_BYTES_COMPARED = 64 * 1024
# A writer that resumes may repeat its last rows. A clock that goes back further starts a new run.
_LONGEST_REPEAT_SECONDS = 60.0
_LONGEST_PAUSE_SECONDS = 3600
_TIME_DECIMALS = 6
_LINES_KEPT = 2
_TIME_OF_DAY = re.compile(r"\d\d?:\d\d:")


class FollowedTable:
    """A feed from a text table that grows at its end, with one column for each sensor."""

    def __init__(
        self, path: Path, plant: PlantFolder | None = None, layout: TableLayout | None = None
    ) -> None:
        self._path, self._plant, self._layout = path, plant, layout
        self._forget_file()

    def poll(self) -> Arrival | None:
        with about(self._path.name):
            if self._path.suffix.lower() in set(RUN_SUFFIXES) - set(TEXT_SUFFIXES):
                raise InputError("only a text table, such as a CSV file, can be followed.")
            if not self._path.exists():
                return None
            file_size(self._path)
            try:
                with self._path.open("rb") as file:
                    self._read_new_lines(file)
            except FileNotFoundError:
                return None
            return self._next_arrival()

    def _forget_file(self) -> None:
        self._offset = 0
        self._identity: tuple[int, int] | None = None
        self._first_bytes = self._last_bytes = b""
        self._unread = b""
        self._rows: _GrowingRows | None = None

    def _read_new_lines(self, file: BinaryIO) -> None:
        status = os.fstat(file.fileno())
        identity = (status.st_dev, status.st_ino)
        # A file can be emptied and grow past its old length between two polls.
        start = file.read(len(self._first_bytes))
        file.seek(self._offset - len(self._last_bytes))
        end = file.read(len(self._last_bytes))
        if (identity, start, end) != (self._identity, self._first_bytes, self._last_bytes):
            self._forget_file()
            self._identity = identity
        file.seek(self._offset)
        block = file.read(_BYTES_PER_POLL)
        if not self._offset and block.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            raise InputError("a UTF-16 file cannot be followed. Have it written as UTF-8.")
        lines = block[: block.rfind(b"\n") + 1]
        if len(block) == _BYTES_PER_POLL and not lines:
            raise InputError("it is not a table: its lines do not end.")
        self._offset += len(lines)
        self._first_bytes += lines[: _BYTES_COMPARED - len(self._first_bytes)]
        self._last_bytes = (self._last_bytes + lines)[-_BYTES_COMPARED:]
        if lines:
            self._unread += as_utf8(lines.replace(b"\0", b"") or b"\n")

    def _next_arrival(self) -> Arrival | None:
        if self._rows is None and not self._find_header():
            return None
        assert self._rows is not None
        self._rows.add(self._unread)
        self._unread = b""
        return self._rows.take()

    def _find_header(self) -> bool:
        def begin(plant: PlantFolder | None, layout: TableLayout | None) -> _GrowingRows:
            return _GrowingRows(self._unread, plant, layout)

        def table() -> TextTable:
            return TextTable(self._unread, self._layout or TableLayout())

        if not self._unread:
            return False
        try:
            self._rows, _ = with_remembered_mapping(begin, table, self._plant, self._layout)
        except NoRowsError:
            if len(self._unread) > _BYTES_PER_POLL:
                raise
            return False
        self._unread = self._unread[len(self._rows.heading_lines) :]
        return True


class _GrowingRows:
    """Turns the lines below one header into arrivals."""

    def __init__(self, start: bytes, plant: PlantFolder | None, layout: TableLayout | None) -> None:
        table = TextTable(start, layout or TableLayout(), plant.plant.layout if plant else None)
        if table.long_columns:
            raise InputError("a table is followed only if it has a column for each sensor.")
        self._folder, self._match = choose_plant(table, plant, layout)
        require_time(table)
        self._header, self._layout = table.header, table.layout
        self.heading_lines = start[: table.header.size]
        assert table.clock is not None
        first_time = "".join(table.header.first_row[table.clock.positions[0] :][:1])
        self._is_undated = table.clock.date is None and bool(_TIME_OF_DAY.match(first_time))
        self._newest = 0.0
        self._first_lines: list[bytes] = []
        self._first_rows = 0
        if not (lines := self._whole_lines(start[table.header.size :])):
            raise NoRowsError("it has column names but no complete row below them.")
        first_rows = self._parse(lines)
        if np.isnan(first_rows.values).all():
            raise NoRowsError("it holds no rows of numbers.")
        doubts = check_plausible(first_rows, self._folder.plant, self._match.declared_units)
        self._notes = (*first_rows.notes, *doubts)
        self._time, self._values = first_rows.time[:0], first_rows.values[:0]
        self._origin: float | None = None
        self._last_time = -np.inf

    def add(self, text: bytes) -> None:
        if not (lines := self._whole_lines(text)):
            return
        rows = self._parse(lines)
        if len(self._first_lines) < _LINES_KEPT:
            more = lines[: _LINES_KEPT - len(self._first_lines)]
            self._first_rows += len(self._parse(more).time)
            self._first_lines += more
        time = rows.time
        if self._is_undated and len(time):
            # Beside the file's first lines, a time of day is known only to within whole days.
            time = _across_days(np.append(self._newest, time))[1:]
            self._newest = float(time[-1])
        self._time = np.concatenate([self._time, time])
        self._values = np.concatenate([self._values, rows.values])

    def take(self) -> Arrival | None:
        """The waiting rows, up to where the writer's clock starts again."""
        time, values = self._time, self._values
        if not len(time):
            return None
        if self._origin is not None and self._restarts(time[:1], np.array([self._last_time]))[0]:
            self._origin, self._last_time = None, -np.inf
        starts_run = self._origin is None
        if self._origin is None:
            self._origin = float(time[0])
        newest_before = np.maximum.accumulate(np.concatenate([[self._last_time], time]))[:-1]
        restarts = self._restarts(time, newest_before)
        end = int(restarts.argmax()) if restarts.any() else len(time)
        self._time, self._values = time[end:], values[end:]
        new = np.flatnonzero(time[:end] > newest_before[:end])
        if not len(new):
            return None
        self._last_time = float(time[new[-1]])
        limits.check_duration(self._last_time - self._origin)
        plant = self._folder.plant
        rows = Run(
            time=np.round(time[new] - self._origin, _TIME_DECIMALS),
            tags=plant.tags,
            values=values[new],
            units={sensor.tag: sensor.unit for sensor in plant.sensors if sensor.unit},
            plant=plant.id,
            notes=self._notes if starts_run else (),
        )
        return Arrival(self._folder, rows, starts_run)

    def _restarts(self, time: Floats, newest_before: Floats) -> Bools:
        is_at_start = (time <= (self._origin or 0.0)) & (time < newest_before)
        return is_at_start | (time < newest_before - _LONGEST_REPEAT_SECONDS)

    def _whole_lines(self, text: bytes) -> list[bytes]:
        """A writer that is stopped in mid-row leaves a torn line when it starts again."""
        width = len(self._header.columns)
        lines = []
        for line in text.splitlines(keepends=True):
            cells = split_line(line, self._header.separator)
            if len(cells) >= width and not any(cells[width:]) and any(map(is_value, cells)):
                lines.append(line)
        return lines

    def _parse(self, lines: list[bytes]) -> Run:
        """The file's first lines are read again each time: they fix the origin and unit of time."""
        text = b"".join([self.heading_lines, *self._first_lines, *lines])
        time, values = TextTable(text, self._layout).read_as_written(self._match.picked)
        values, notes = self._match.in_plant_terms(values[self._first_rows :])
        time = time[self._first_rows :] - time[0]
        tags = self._folder.plant.tags
        values = Run(time, tuple(self._match.positions), values).columns(tags)
        return Run(time, tags, values, notes=tuple(notes))


def _across_days(seconds: Floats) -> Floats:
    """A jump of about a whole day is no jump. Any other stays, since it may be a restart."""
    jumps = np.diff(seconds, prepend=seconds[:1])
    days = np.round(jumps / SECONDS_PER_DAY) * SECONDS_PER_DAY
    skipped: Floats = np.cumsum(np.where(np.abs(jumps - days) < _LONGEST_PAUSE_SECONDS, days, 0))
    return np.asarray(seconds - skipped)
