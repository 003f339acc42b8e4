"""Reading a user's files into a data set: choosing the step, and lining up the columns."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from npp_console.learning.own_plant.dataset import Dataset, LabelledRun
from npp_console.learning.own_plant.findings import Findings
from npp_console.learning.own_plant.labels import RunFile
from npp_console.plant.arrays import Floats
from npp_console.plant.definition import NORMAL
from npp_console.plant.errors import InputError, about
from npp_console.plant.layout import TableLayout
from npp_console.plant.units import conversion
from npp_console.runs import limits
from npp_console.runs.opening import open_table, require_time
from npp_console.runs.resampling import resample
from npp_console.runs.run import Label, Run
from npp_console.runs.tables.table import folded

MAX_VALUES = 1_000_000_000
FEWEST_STEPS = 5
_RUNS_FOR_STEP = 12
_SHORTEST_STEP = 0.1
_ROUND_STEPS = (1, 2, 2.5, 3, 4, 5, 6, 10)


def read_every_column(path: Path, layout: TableLayout) -> Run:
    with about(path.name):
        table = open_table(path, layout)
        require_time(table)
        positions = list(range(len(table.columns)))
        if layout.duplicates:
            ordered = positions[::-1] if layout.duplicates == "first" else positions
            positions = sorted({folded(table.columns[at].name): at for at in ordered}.values())
        run = table.read(positions)
        limits.check_duration(run.time[-1])
    columns = [table.columns[position] for position in positions]
    return replace(run, units={column.name: column.unit for column in columns if column.unit})


def read_dataset(
    files: Sequence[RunFile],
    read: Callable[[Path], Run],
    step: float | None,
    findings: Findings,
    progress: Callable[[float], None],
) -> Dataset:
    """Runs that cannot be used are named and passed over, unless most are like that."""
    step = step or _common_step(files, read)
    columns = _Columns()
    runs, problems, size = [], [], 0
    for number, file in enumerate(files):
        progress(number / len(files))
        try:
            run = read(file.path)
            with about(file.path.name):
                limits.check_shape(int(run.time[-1] / step), len(run.tags))
                runs.append(_labelled(file, resample(run, step), columns))
        except InputError as error:
            problems.append(f"{file.name.removesuffix(file.path.name)}{error}")
            continue
        if (size := size + runs[-1].values.size) > MAX_VALUES:
            raise InputError(f"The runs hold more than the limit of {MAX_VALUES:,} values in all.")
    if len(problems) > len(runs):
        raise InputError(_commonest(problems))
    for problem in problems:
        findings.warn("Left out, as it cannot be read or is empty", [problem.removesuffix(".")])

    for index, narrow in enumerate(runs):
        absent = len(columns.tags) - narrow.values.shape[1]
        padded = np.pad(narrow.values, ((0, 0), (0, absent)), constant_values=np.nan)
        runs[index] = replace(narrow, values=padded)
    findings.leave_out(
        "as two columns share the name (--duplicates picks one)", sorted(columns.repeated)
    )
    dataset = Dataset(tuple(columns.tags), columns.units, step, ()).with_runs(runs)
    if not columns.repeated:
        return dataset
    return dataset.with_columns(
        np.flatnonzero([tag not in columns.repeated for tag in columns.tags])
    )


class _Columns:
    """Every column seen so far, in the spelling and the unit in which it was first seen."""

    def __init__(self) -> None:
        self.tags: list[str] = []
        self.units: dict[str, str] = {}
        self.repeated: set[str] = set()
        self._positions: dict[str, int] = {}

    def arranged(self, run: Run) -> Floats:
        for tag in run.tags:
            if self._positions.setdefault(folded(tag), len(self.tags)) == len(self.tags):
                self.tags.append(tag)
        positions = np.array([self._positions[folded(tag)] for tag in run.tags], dtype=int)
        values = np.full((len(run.time), len(self.tags)), np.nan, dtype=np.float32)
        values[:, positions] = run.values
        for position, count in Counter(positions.tolist()).items():
            if count > 1:
                self.repeated.add(self.tags[position])
        for tag, unit in run.units.items():
            position = self._positions[folded(tag)]
            usual = self.units.setdefault(self.tags[position], unit)
            if unit != usual:
                scale, offset = conversion(unit, usual)
                values[:, position] = values[:, position] * scale + offset
        return values


def _labelled(file: RunFile, run: Run, columns: _Columns) -> LabelledRun:
    if (~np.isnan(run.values).all(axis=1)).sum() < FEWEST_STEPS:
        raise InputError(f"it has numbers at fewer than {FEWEST_STEPS} steps")
    start, location = file.start, file.location
    if run.label and run.label.event != NORMAL:
        start = run.label.start if start is None else start
    if file.event == NORMAL:
        start, location = 0.0, None
    if start is not None and start >= run.time[-1]:
        raise InputError(f"it ends at {run.time[-1]:g} s, before its event starts at {start:g} s")
    label = Label(file.event, location, start or 0.0)
    return LabelledRun(file.name, label, columns.arranged(run), start is not None)


def _commonest(problems: Sequence[str]) -> str:
    """Of messages that start with a file's name, the first with the cause that most share."""
    causes = [problem.partition(": ")[2] for problem in problems]
    return problems[causes.index(Counter(causes).most_common(1)[0][0])]


def _common_step(files: Sequence[RunFile], read: Callable[[Path], Run]) -> float:
    """A round step in which a new row nearly always comes."""
    intervals, problems = [], []
    for file in files[:: math.ceil(len(files) / _RUNS_FOR_STEP)]:
        try:
            time = read(file.path).time
        except InputError as error:
            problems.append(str(error))
            continue
        if len(time) >= FEWEST_STEPS:
            intervals.append(np.percentile(np.diff(time), 90, method="lower"))
    if not intervals:
        too_short = f"The runs have fewer than {FEWEST_STEPS} rows each."
        raise InputError(_commonest(problems) if problems else too_short)
    interval = max(float(np.median(intervals)), _SHORTEST_STEP)
    if interval < 1:
        return next(step for step in (0.1, 0.2, 0.5, 1.0) if step >= 0.9 * interval)
    decade = 10.0 ** math.floor(math.log10(interval))
    return next(decade * step for step in _ROUND_STEPS if decade * step >= 0.9 * interval)
