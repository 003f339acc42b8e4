"""Saving a session's readings with their results."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

from npp_console.plant.arrays import Ints
from npp_console.plant.errors import InputError
from npp_console.plant.files import replacing
from npp_console.plant.units import UnitSystem
from npp_console.runs.run import Run
from npp_console.runs.writing import HDF5_SUFFIXES, as_spreadsheet_text
from npp_console.session.analyst import Analyst
from npp_console.session.history import Chunk, History
from npp_console.session.session import Session

REPORT_SUFFIXES = (".html", ".htm")
_RESULTS_FORMAT = 1


def check_export_name(path: Path) -> None:
    if path.suffix.lower() not in (*REPORT_SUFFIXES, *HDF5_SUFFIXES, ".csv"):
        raise InputError(f"Cannot write {path}: the name must end in .html, .csv or .h5.")


def prepare_export(
    session: Session, path: Path, until: float | None = None, units: UnitSystem = "SI"
) -> Callable[[], None]:
    """Copy what is to be written. The session may go on while the returned function writes it."""
    check_export_name(path)
    whole, source = session.history, session.info.path
    if source is not None and path.exists() and source.exists() and path.samefile(source):
        raise InputError(f"{path.name} is the file that is open. Export under another name.")
    stop = len(whole) if until is None else whole.step_at(until) + 1
    part = Chunk(0, whole.steps[:stop], whole.present)
    history = History(whole.info, whole.model, whole.handbook, part)
    return partial(_write, history, session.analyst, path, units)


def _write(history: History, analyst: Analyst | None, path: Path, units: UnitSystem) -> None:
    suffix = path.suffix.lower()
    with replacing(path) as temporary:
        if suffix in REPORT_SUFFIXES:
            from npp_console.session.reports.incident import incident_report

            temporary.write_text(incident_report(history, analyst, units), encoding="utf-8")
        elif suffix in HDF5_SUFFIXES:
            _write_hdf5(history, analyst, temporary)
        else:
            _write_csv(history, analyst, temporary)


def _texts(rows: Ints, text_of: Callable[[Ints], str]) -> list[str]:
    """A text for each row, worked out only where the row changes."""
    starts = np.flatnonzero(np.append(True, (rows[1:] != rows[:-1]).any(axis=1)))
    texts = np.array([text_of(rows[start]) for start in starts], dtype=object)
    return list(np.repeat(texts, np.diff(starts, append=len(rows))))


def _verdict_columns(history: History, analyst: Analyst | None) -> dict[str, list[str]]:
    columns = {}
    results, names = history.results, history.model
    if results is not None and names is not None:
        columns["diagnosis"] = [names.verdicts[index] for index in results.diagnosis]
        columns["location"] = [names.location(index) or "" for index in results.location]
        columns["faulty_sensors"] = _texts(
            results.flagged.view(np.int8),
            lambda row: "; ".join(names.tags[column] for column in np.flatnonzero(row)),
        )
    if history.guidance is not None and analyst is not None:
        columns["procedures"] = _texts(
            history.guidance.procedures, lambda row: "; ".join(analyst.guide.named(row))
        )
    return columns


def _write_csv(history: History, analyst: Analyst | None, path: Path) -> None:
    import polars as pl

    numbers = dict(zip(history.info.tags, history.readings.T, strict=True))
    results, names = history.results, history.model
    if results is not None and names is not None:
        numbers["result:confidence"] = results.confidence
        for kind, labels, values in (
            ("probability", names.classes, results.probability),
            ("consistency", names.tags, results.consistency),
            ("estimate", names.tags, results.estimate),
        ):
            numbers |= {f"{kind}:{label}": one for label, one in zip(labels, values.T, strict=True)}
    columns = [pl.Series("time", history.time.round(9))]
    columns += [
        pl.Series(
            f"result:{name}", [as_spreadsheet_text(text) or None for text in texts], pl.String
        )
        for name, texts in _verdict_columns(history, analyst).items()
    ]
    # Opening an export again brings its old results along as columns; the new ones replace them.
    taken = {column.name for column in columns}
    columns += [
        pl.Series(as_spreadsheet_text(name), np.ascontiguousarray(values), nan_to_null=True)
        for name, values in numbers.items()
        if name not in taken
    ]
    with path.open("wb") as file:
        pl.DataFrame(columns).write_csv(file, include_bom=True)


def _write_hdf5(history: History, analyst: Analyst | None, path: Path) -> None:
    """A run file that opens like any other, with one more group."""
    import h5py

    from npp_console.runs.hdf5 import write_hdf5

    info = history.info
    units = {sensor.tag: sensor.unit for sensor in info.sensors}
    plant = info.folder.plant.id if info.folder else None
    run = Run(history.time, info.tags, history.readings, units, plant, truth=history.truth)
    write_hdf5(run, path)
    results, names = history.results, history.model
    with h5py.File(path, "r+") as file:
        group = file.create_group("results")
        group.attrs.update(type="results", format=_RESULTS_FORMAT)
        texts = _verdict_columns(history, analyst)
        if results is not None and names is not None:
            texts |= {"classes": list(names.classes), "inputs": list(names.tags)}
            for name in ("probability", "confidence", "consistency", "flagged", "estimate"):
                group.create_dataset(name, data=getattr(results, name), compression=1, shuffle=True)
        for name, column in texts.items():
            group.create_dataset(name, data=column, dtype=h5py.string_dtype())
