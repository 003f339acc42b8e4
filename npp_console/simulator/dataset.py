"""Writing a labelled data set: a subfolder of runs for each event, and a table of labels."""

import csv
import multiprocessing
import os
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from npp_console.plant.errors import InputError
from npp_console.plant.files import replacing
from npp_console.runs.writing import write_run
from npp_console.simulator.batch import simulate
from npp_console.simulator.sampling import Mix, draw_scenarios

LABELS_FILE = "labels.csv"
_COLUMNS = ("file", "event", "start", "location", "mode", "size", "power", "core_age", "note")
# A batch's size depends on nothing of the machine, so that every machine writes the same runs.
_PLANT_SECONDS_IN_A_BATCH = 250_000
_MOST_WORKERS = 61  # Windows refuses a larger pool

Row = tuple[str | float | None, ...]


@dataclass(frozen=True)
class _Job:
    folder: Path
    suffix: str
    seed: int
    mix: Mix
    first: int
    count: int


def write_dataset(folder: Path, count: int, seed: int, mix: Mix, suffix: str) -> Iterator[int]:
    """Uses every core, and yields the number of runs written so far."""
    try:
        if folder.exists() and any(folder.iterdir()):
            raise InputError(f"{folder} is not empty. Choose a new folder.")
        for event in mix.events:
            (folder / event).mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"Cannot write {folder}: {error.strerror}") from error
    size = max(int(_PLANT_SECONDS_IN_A_BATCH / (mix.start[1] + mix.after)), 1)
    jobs = [
        _Job(folder, suffix, seed, mix, first, min(size, count - first))
        for first in range(0, count, size)
    ]
    rows: list[Row] = []
    for written in _results(jobs):
        rows += written
        yield len(rows)
    with (
        replacing(folder / LABELS_FILE) as temporary,
        temporary.open("w", newline="", encoding="utf-8") as file,
    ):
        csv.writer(file).writerows([_COLUMNS, *rows])


def _results(jobs: list[_Job]) -> Iterator[list[Row]]:
    workers = min(os.cpu_count() or 1, len(jobs), _MOST_WORKERS)
    if workers == 1:
        yield from map(_write_batch, jobs)
        return
    with ProcessPoolExecutor(workers, multiprocessing.get_context("spawn")) as pool:
        yield from pool.map(_write_batch, jobs)


def _write_batch(job: _Job) -> list[Row]:
    scenarios = draw_scenarios(job.count, job.seed, job.mix, job.first)
    rows: list[Row] = []
    for number, (scenario, run) in enumerate(zip(scenarios, simulate(scenarios), strict=True)):
        label = run.label
        assert label is not None
        name = f"{label.event}/{job.first + number:05}{job.suffix}"
        write_run(run, job.folder / name)
        mode = scenario.malfunction[0].mode if scenario.malfunction else None
        what = (name, label.event, label.start, label.location, mode, label.size)
        rows.append((*what, scenario.initial.power, scenario.initial.core_age, " ".join(run.notes)))
    return rows
