"""Opening any run file as a run of a plant."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from npp_console.plant.catalog import PlantFolder, built_in_ids, load_plant
from npp_console.plant.errors import InputError, about
from npp_console.plant.files import file_size
from npp_console.plant.layout import TableLayout
from npp_console.runs import limits
from npp_console.runs.errors import LayoutError as LayoutError
from npp_console.runs.errors import NoPlantError as NoPlantError
from npp_console.runs.matching import (
    LEAST_SHARE,
    Match,
    distinct_names,
    listed,
    match_columns,
    read_matched,
)
from npp_console.runs.plausibility import check_plausible
from npp_console.runs.resampling import hold_time
from npp_console.runs.run import Run
from npp_console.runs.tables.table import LoadedTable, Table
from npp_console.runs.writing import HDF5_SUFFIXES

TEXT_SUFFIXES = (".csv", ".tsv", ".txt", ".dat")
RUN_SUFFIXES = (*TEXT_SUFFIXES, ".xlsx", ".xls", ".mdb", *HDF5_SUFFIXES, ".sqlite")

_SIGNATURE_BYTES = 32
_ROWS_TO_JUDGE_TIME = 8
_STEPS_TO_DIAGNOSE = 3
_OTHER_TIME_UNITS = {"milliseconds": 0.001, "minutes": 60, "hours": 3600, "days": 86_400}
_NO_TIME = "no column is named like a time. Name it with --time, and its unit with --time-scale."


@dataclass(frozen=True)
class OpenedRun:
    run: Run
    folder: PlantFolder


def open_run(
    path: Path,
    plant: PlantFolder | None = None,
    *,
    plant_columns_only: bool = False,
    layout: TableLayout | None = None,
) -> OpenedRun:
    """The run in its plant's tags and units. Without `plant`, the file's columns choose one."""

    def read(plant: PlantFolder | None, layout: TableLayout | None) -> OpenedRun:
        table = open_table(path, layout, plant.plant.layout if plant else None)
        folder, match = choose_plant(table, plant, layout)
        require_time(table)
        run = read_matched(table, match, with_other_columns=not plant_columns_only)
        limits.check_duration(run.time[-1])
        limits.check_shape(int(run.time[-1] / folder.plant.step), len(run.tags))
        if match.layout.time_scale is None:
            _check_time_unit(run, folder.plant.step)
        doubts = check_plausible(run, folder.plant, match.declared_units)
        notes = (*doubts, *_time_notes(run, folder.plant.step))
        return OpenedRun(replace(run, notes=(*run.notes, *notes)), folder)

    with about(path.name):
        opened, note = with_remembered_mapping(
            read, lambda: open_table(path, layout), plant, layout
        )
    if note is None:
        return opened
    return replace(opened, run=replace(opened.run, notes=(note, *opened.run.notes)))


def open_trends(path: Path, layout: TableLayout | None = None) -> Run:
    """Every numeric column of a file as it stands, with no plant."""
    with about(path.name):
        table = open_table(path, layout)
        run = table.read(range(len(table.columns)))
        numeric = np.flatnonzero(~np.isnan(run.values).all(axis=0)).tolist()
        if not numeric:
            raise InputError("it has no column of numbers besides its time.")
        limits.check_duration(run.time[-1])
    columns = [table.columns[index] for index in numeric]
    tags = tuple(distinct_names(columns))
    untimed = ["No column holds a time, so each row counts as a second."]
    return replace(
        LoadedTable(run).read(numeric),
        tags=tags,
        units={tag: column.unit for tag, column in zip(tags, columns, strict=True) if column.unit},
        notes=(*run.notes, *(untimed if table.time_heading is None else ())),
    )


def open_table(path: Path, layout: TableLayout | None, usual: TableLayout | None = None) -> Table:
    """A file's columns, before their values are read. Its first bytes tell what kind it is."""
    limits.check_file_size(file_size(path))
    with path.open("rb") as file:
        signature = file.read(_SIGNATURE_BYTES)
    if signature.startswith(b"\x89HDF") or path.suffix.lower() in HDF5_SUFFIXES:
        from npp_console.runs.hdf5 import read_hdf5

        return LoadedTable(read_hdf5(path))
    if signature.startswith(b"SQLite format"):
        from npp_console.runs.live.recording import read_recording

        return LoadedTable(read_recording(path))

    from npp_console.runs.tables import sources
    from npp_console.runs.tables.text_table import TextTable

    layout = layout or TableLayout()
    sheet = layout.sheet or (usual.sheet if usual else None)
    if signature.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        text = sources.workbook_text(path, sheet)
    elif b"Standard Jet" in signature or b"Standard ACE" in signature:
        text = sources.database_text(path, sheet)
    else:
        text = sources.as_utf8(path.read_bytes())
    return TextTable(text, layout, usual).as_wide()


def choose_plant(
    table: Table, plant: PlantFolder | None, layout: TableLayout | None
) -> tuple[PlantFolder, Match]:
    candidates = []
    for folder in [plant] if plant else map(load_plant, built_in_ids()):
        own_layout = folder.plant.layout.overridden_by(layout)
        candidates.append((folder, match_columns(table.columns, folder.plant, own_layout)))
        if candidates[-1][1].share == 1:
            break
    folder, match = max(candidates, key=lambda candidate: candidate[1].share)
    if match.share >= LEAST_SHARE and match.positions:
        return folder, match
    inputs, absent = len(folder.plant.inputs), match.absent_inputs
    found = f"it has {inputs - len(absent)} of the {inputs} instruments of {folder.plant.id}"
    if plant:
        raise NoPlantError(f"it is not a run of this plant: {found}, and lacks {listed(absent)}.")
    raise NoPlantError(
        f"its columns ({listed([column.name for column in table.columns])}) match no built-in "
        f"plant: {found}. Give your own plant with --plant, or map the columns in the console."
    )


def require_time(table: Table) -> None:
    if table.time_heading is None:
        raise LayoutError(_NO_TIME)


def with_remembered_mapping[ResultT](
    read: Callable[[PlantFolder | None, TableLayout | None], ResultT],
    table: Callable[[], Table],
    plant: PlantFolder | None,
    layout: TableLayout | None,
) -> tuple[ResultT, str | None]:
    """Read a file as it stands or, failing that, as its user once mapped one like it."""
    try:
        return read(plant, layout), None
    except LayoutError:
        from npp_console.runs.mappings import mapping_path, recall_mapping

        headings = headings_of(table())
        mapping = recall_mapping(headings)
        if mapping is None:
            raise
        try:
            mapped_plant = load_plant(mapping.plant)
        except InputError:
            mapped_plant = None
        if mapped_plant is None or (plant and plant.path.resolve() != mapped_plant.path.resolve()):
            raise
        note = f"Read with the column mapping remembered in {mapping_path(headings)}."
        return read(mapped_plant, mapping.layout.overridden_by(layout)), note


def headings_of(table: Table) -> list[str]:
    """The same whichever column is taken for the time."""
    time = [] if table.time_heading is None else [table.time_heading]
    return [*time, *(column.heading for column in table.columns)]


def _check_time_unit(run: Run, step: float) -> None:
    """Rows that are exactly one step apart if counted in another unit are not in seconds."""
    if len(run.time) < _ROWS_TO_JUDGE_TIME or run.time[1] == step:
        return
    interval = float(np.median(np.diff(run.time)))
    for unit, seconds in _OTHER_TIME_UNITS.items():
        if math.isclose(interval * seconds, step, rel_tol=0.03):
            raise LayoutError(
                f"its rows are {interval:.5g} apart, so its times look like {unit}. Give the "
                f"seconds per unit with --time-scale: {seconds} for {unit}, 1 for seconds."
            )


def _time_notes(run: Run, step: float) -> list[str]:
    if len(run.time) < 2:
        return []
    if run.time[-1] < _STEPS_TO_DIAGNOSE * step and len(run.time) >= _ROWS_TO_JUDGE_TIME:
        return [
            f"Its {len(run.time)} rows cover only {run.time[-1]:.3g} s. "
            "If its times are not in seconds, give the seconds per unit with --time-scale."
        ]
    gaps = np.diff(run.time)
    if len(run.time) >= _ROWS_TO_JUDGE_TIME and gaps.min() > _STEPS_TO_DIAGNOSE * step:
        return [
            f"Its rows are {np.median(gaps):g} s apart, and the model expects one every "
            f"{step:g} s, so it may be late or unsure. If its times are not in seconds, give the "
            "seconds per unit with --time-scale."
        ]
    long = np.flatnonzero(gaps > hold_time(step) + step)
    if not len(long):
        return []
    more = f", and {len(long) - 1} more" if len(long) > 1 else ""
    start, length = run.time[long[0]], gaps[long[0]]
    return [f"There is a gap of {length:g} s after {start:g} s{more}. Readings are missing in it."]
