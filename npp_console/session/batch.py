"""Diagnosing many files: through the pipeline in batches, while the next ones are read."""

import os
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

import numpy as np
from threadpoolctl import threadpool_limits

from npp_console.plant.catalog import PlantFolder, load_plant
from npp_console.plant.errors import InputError
from npp_console.plant.layout import TableLayout
from npp_console.runs.opening import open_run
from npp_console.runs.resampling import resample
from npp_console.runs.run import Run
from npp_console.session.analyst import Analyst, load_model
from npp_console.session.opening import is_scenario
from npp_console.session.steps import Steps
from npp_console.session.summary import Diagnosis, summarise

if TYPE_CHECKING:
    from npp_console.simulator.scenario import Scenario

File: TypeAlias = str | os.PathLike[str]

# These bound the memory: two groups of files are held at once, and a batch's results a thread.
_READINGS_PER_GROUP = 4_000_000
_FILES_PER_GROUP = 128
_READINGS_PER_BATCH = 1_500_000
_RUNS_PER_BATCH = 32
_MOST_THREADS = 4


@dataclass(frozen=True)
class _Loaded:
    file: str
    analyst: Analyst
    steps: Steps
    notes: tuple[str, ...]


@dataclass(frozen=True)
class _Planned:
    """A scenario, which is simulated together with the others of its group."""

    file: str
    analyst: Analyst
    scenario: "Scenario"

    @property
    def readings(self) -> int:
        return int(self.scenario.duration + 1) * len(self.analyst.folder.plant.tags)


class _Loader:
    def __init__(self, plant: File | None, layout: TableLayout | None) -> None:
        self._layout = layout
        self._analysts: dict[Path, Analyst] = {}
        self._plant = None if plant is None else load_plant(os.fspath(plant))
        if self._plant is not None:
            self._analyst(self._plant)

    def next_group(self, files: Iterator[File]) -> list[_Loaded | InputError]:
        group: list[_Loaded | _Planned | InputError] = []
        readings = 0
        for file in map(str, files):
            try:
                group.append(one := self._load(file))
                readings += one.readings if isinstance(one, _Planned) else one.steps.readings.size
            except InputError as error:
                group.append(_naming(file, error))
            if readings >= _READINGS_PER_GROUP or len(group) >= _FILES_PER_GROUP:
                break
        simulated = _simulated([one for one in group if isinstance(one, _Planned)])
        return [simulated[id(one)] if isinstance(one, _Planned) else one for one in group]

    def _load(self, file: str) -> _Loaded | _Planned:
        path = Path(file)
        if is_scenario(path):
            from npp_console.session.simulated import check_is_simulated
            from npp_console.simulator.scenario import load_scenario

            scenario = load_scenario(path)
            folder = self._plant or load_plant(scenario.plant)
            check_is_simulated(folder)
            return _Planned(file, self._analyst(folder), scenario)
        opened = open_run(path, self._plant, plant_columns_only=True, layout=self._layout)
        return _loaded(file, self._analyst(opened.folder), opened.run)

    def _analyst(self, folder: PlantFolder) -> Analyst:
        if folder.path not in self._analysts:
            self._analysts[folder.path] = Analyst(folder, load_model(folder))
        return self._analysts[folder.path]


def _loaded(file: str, analyst: Analyst, run: Run) -> _Loaded:
    run = resample(run, analyst.step)
    return _Loaded(
        file, analyst, Steps(run.time, run.columns(analyst.folder.plant.tags)), run.notes
    )


def _simulated(planned: list[_Planned]) -> dict[int, _Loaded]:
    """By the id of each plan. Many plants take little longer than one, but all run as long."""
    loaded = {}
    waiting = sorted(planned, key=lambda plan: plan.readings, reverse=True)
    while waiting:
        from npp_console.simulator.batch import simulate

        count = max(_READINGS_PER_GROUP // waiting[0].readings, 1)
        batch, waiting = waiting[:count], waiting[count:]
        for plan, run in zip(batch, simulate([plan.scenario for plan in batch]), strict=True):
            loaded[id(plan)] = _loaded(plan.file, plan.analyst, run)
    return loaded


def diagnose_files(
    files: Iterable[File],
    plant: File | None = None,
    *,
    layout: TableLayout | None = None,
    trace: bool = False,
) -> Iterator[Diagnosis | InputError]:
    """One outcome for each file, in order: its diagnosis, or why it could not be read."""
    loader, remaining = _Loader(plant, layout), iter(files)
    threads = ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS))
    in_hand: deque[Iterator[Diagnosis | InputError]] = deque()
    try:
        # Each group is diagnosed on the threads while the next is read here.
        with threadpool_limits(1):
            while group := loader.next_group(remaining):
                runs = [outcome for outcome in group if isinstance(outcome, _Loaded)]
                work = [
                    (batch, threads.submit(_diagnose, batch, trace)) for batch in _batches(runs)
                ]
                in_hand.append(_in_order(group, work))
                if len(in_hand) > 1:
                    yield from in_hand.popleft()
            yield from chain(*in_hand)
    finally:
        threads.shutdown(cancel_futures=True)


def _in_order(
    group: list[_Loaded | InputError], work: list[tuple[list[_Loaded], Future[list[Diagnosis]]]]
) -> Iterator[Diagnosis | InputError]:
    diagnoses = {
        id(run): diagnosis
        for batch, future in work
        for run, diagnosis in zip(batch, future.result(), strict=True)
    }
    for outcome in group:
        yield diagnoses[id(outcome)] if isinstance(outcome, _Loaded) else outcome


def _naming(file: str, error: InputError) -> InputError:
    """Name the file as it was given: many folders have a 1.csv."""
    cause = str(error).removeprefix(f"{Path(file).name}: ")
    return type(error)(f"{file}: {cause}")


def _batches(runs: Sequence[_Loaded]) -> Iterator[list[_Loaded]]:
    """Runs of one plant and of like length, so that little of a batch is padding."""
    batch: list[_Loaded] = []
    for run in sorted(runs, key=lambda run: (run.analyst.folder.path, len(run.steps))):
        size = (len(batch) + 1) * run.steps.readings.size
        full = len(batch) >= _RUNS_PER_BATCH or size > _READINGS_PER_BATCH
        if batch and (full or run.analyst is not batch[0].analyst):
            yield batch
            batch = []
        batch.append(run)
    if batch:
        yield batch


def _diagnose(batch: list[_Loaded], trace: bool) -> list[Diagnosis]:
    analyst = batch[0].analyst
    assert analyst.pipeline is not None
    shape = (len(batch), len(batch[-1].steps), len(analyst.pipeline.model.tags))
    inputs = np.full(shape, np.nan, dtype=np.float32)
    for padded, run in zip(inputs, batch, strict=True):
        padded[: len(run.steps)] = analyst.inputs(run.steps.readings)
    results = analyst.pipeline.run(inputs)
    diagnosed = [
        Steps(run.steps.time, run.steps.readings, results=results[index, : len(run.steps)])
        for index, run in enumerate(batch)
    ]
    advice = analyst.guide.advise(
        [analyst.observations(steps.readings, steps.results) for steps in diagnosed]
    )
    return [
        summarise(
            run.file,
            analyst,
            analyst.reconciled(steps, procedures),
            procedures,
            run.notes,
            trace=trace,
        )
        for run, steps, procedures in zip(batch, diagnosed, advice, strict=True)
    ]
