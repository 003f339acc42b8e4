"""Which files are runs, and what happened in each: from subfolders, or from a table."""

import math
import re
from dataclasses import dataclass
from pathlib import Path

from npp_console.learning.own_plant.findings import Findings
from npp_console.plant.definition import DIAGNOSING, NORMAL, UNKNOWN
from npp_console.plant.errors import InputError, about
from npp_console.plant.files import file_size, read_text
from npp_console.runs.opening import RUN_SUFFIXES
from npp_console.runs.tables.header import split_line
from npp_console.runs.tables.sources import workbook_text
from npp_console.runs.tables.table import column_headed, folded

MAX_RUNS = 20_000
MAX_EVENTS = 100
_TABLE_NAMES = ("labels.csv", "labels.tsv", "labels.xlsx")
_HEADINGS = {
    "file": ("file", "run", "file name", "filename", "path"),
    "event": ("event", "label", "class"),
    "start": ("start", "start time", "start_time", "onset"),
    "location": ("location",),
}


@dataclass(frozen=True)
class RunFile:
    path: Path
    name: str
    event: str
    start: float | None = None
    location: str | None = None


def find_runs(folder: Path, table: Path | None, findings: Findings) -> list[RunFile]:
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder. Give one with a subfolder for each event.")
    table = table or next((p for p in folder.iterdir() if p.name.lower() in _TABLE_NAMES), None)
    paths = {
        path.relative_to(folder).as_posix(): path
        for path in sorted(_run_paths(folder), key=_natural_order)
        if table is None or path.resolve() != table.resolve()
    }
    if len(paths) > MAX_RUNS:
        raise InputError(f"{folder} holds {len(paths):,} runs, and the limit is {MAX_RUNS:,}.")
    if table is None:
        runs = [
            RunFile(path, name, _event_id(name.split("/")[0]))
            for name, path in paths.items()
            if "/" in name
        ]
    else:
        runs = _runs_in_table(table, paths)
    findings.warn("Left out, as they have no label", sorted(paths.keys() - {r.name for r in runs}))

    events = {run.event for run in runs} - {NORMAL}
    if not events:
        raise InputError(
            f"{folder} holds no runs of an event. Put runs in one subfolder for each event, "
            f"with normal running in '{NORMAL}', or list them in a {_TABLE_NAMES[0]}."
        )
    if len(events) > MAX_EVENTS:
        raise InputError(f"{folder} holds {len(events)} events, and the limit is {MAX_EVENTS}.")
    return runs


def _run_paths(folder: Path) -> list[Path]:
    # Path.rglob does not enter linked folders, and an event's folder may well be a link.
    found = [path for top in folder.iterdir() for path in (top, *top.rglob("*"))]
    return [
        path
        for path in found
        if path.suffix.lower() in RUN_SUFFIXES
        and path.is_file()
        and not any(part.startswith((".", "~$", "__")) for part in path.relative_to(folder).parts)
        and not (path.parent / "plant.toml").exists()
    ]


def _natural_order(path: Path) -> str:
    return re.sub(r"\d+", lambda digits: digits[0].zfill(12), str(path))


def _event_id(name: str) -> str:
    if name.casefold() in (UNKNOWN, DIAGNOSING):
        raise InputError(f"An event cannot be called '{name}', which is a verdict. Rename it.")
    return NORMAL if name.casefold() == NORMAL else name


def _runs_in_table(table: Path, paths: dict[str, Path]) -> list[RunFile]:
    names: dict[str, set[str]] = {}
    for name, path in paths.items():
        for spelling in (name, name.removesuffix(path.suffix), path.name, path.stem):
            names.setdefault(spelling.casefold(), set()).add(name)
    runs: dict[str, RunFile] = {}
    events: dict[str, str] = {}
    for number, row in _table_rows(table):
        with about(f"{table.name}: line {number}"):
            given = row["file"].replace("\\", "/").removeprefix("./")
            found = [given] if given in paths else sorted(names.get(given.casefold(), ()))
            if not found:
                raise InputError(f"there is no run called '{given}'.")
            if len(found) > 1:
                raise InputError(f"'{given}' could be {found[0]} or {found[1]}. Give its folder.")
            if not row["event"]:
                raise InputError(f"the event is blank. Write {NORMAL} for a run without one.")
            event = events.setdefault(row["event"].casefold(), _event_id(row["event"]))
            start, location = _seconds(row.get("start", "")), row.get("location") or None
            run = RunFile(paths[found[0]], found[0], event, start, location)
            if runs.setdefault(run.name, run) != run:
                raise InputError(f"{run.name} is listed twice, with different labels.")
    return list(runs.values())


def _table_rows(table: Path) -> list[tuple[int, dict[str, str]]]:
    if table.suffix.lower() == ".xlsx":
        with about(table.name):
            file_size(table)
            lines = workbook_text(table, None).splitlines()
    else:
        lines = read_text(table).encode().splitlines()
    for position, line in enumerate(lines):
        separator = max("\t;,", key=line.decode().count)
        headings = [folded(column_headed(cell).name) for cell in split_line(line, separator)]
        places = {
            key: index
            for key, spellings in _HEADINGS.items()
            for index, heading in enumerate(headings)
            if heading in spellings
        }
        if {"file", "event"} <= places.keys():
            rows = enumerate((split_line(line, separator) for line in lines), start=1)
            return [
                (number, {key: "".join(cells[index : index + 1]) for key, index in places.items()})
                for number, cells in rows
                if number > position + 1 and any(cells)
            ]
    raise InputError(f"{table.name}: it needs the columns file and event; start is optional.")


def _seconds(cell: str) -> float | None:
    if not cell:
        return None
    try:
        seconds = float(cell.replace(",", "."))
    except ValueError:
        seconds = math.nan
    if not 0 <= seconds < math.inf:
        raise InputError(f"the start should be seconds from the run's first sample, not '{cell}'.")
    return seconds
