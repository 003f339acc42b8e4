"""Reading files and simulating scenarios, a group at a time."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from npp_console.plant.catalog import PlantFolder, load_plant
from npp_console.plant.errors import InputError
from npp_console.plant.layout import TableLayout
from npp_console.runs.opening import open_run
from npp_console.runs.resampling import resample
from npp_console.runs.run import Run
from npp_console.session.analyst import Analyst, load_model
from npp_console.session.opening import is_scenario
from npp_console.session.steps import Steps

if TYPE_CHECKING:
    from npp_console.simulator.scenario import Scenario

_READINGS_PER_GROUP = 4_000_000


@dataclass(frozen=True)
class Loaded:
    file: str
    analyst: Analyst
    steps: Steps
    notes: tuple[str, ...]


@dataclass(frozen=True)
class _Planned:
    """A scenario, which is simulated together with the others of its group."""

    file: str
    analyst: Analyst
    scenario: Scenario

    @property
    def readings(self) -> int:
        return int(self.scenario.duration + 1) * len(self.analyst.folder.plant.tags)


class Loader:
    def __init__(self, plant: str | None, layout: TableLayout | None) -> None:
        self._layout = layout
        self._analysts: dict[Path, Analyst] = {}
        self._plant = None if plant is None else load_plant(plant)
        if self._plant is not None:
            self._analyst(self._plant)

    def next_group(self, files: Iterator[str]) -> list[Loaded | InputError]:
        group: list[Loaded | _Planned | InputError] = []
        readings = 0
        for file in files:
            try:
                group.append(one := self._load(file))
                readings += one.readings if isinstance(one, _Planned) else one.steps.readings.size
            except InputError as error:
                group.append(_naming(file, error))
            if readings >= _READINGS_PER_GROUP:
                break
        simulated = _simulated([one for one in group if isinstance(one, _Planned)])
        return [simulated[id(one)] if isinstance(one, _Planned) else one for one in group]

    def _load(self, file: str) -> Loaded | _Planned:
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


def _loaded(file: str, analyst: Analyst, run: Run) -> Loaded:
    run = resample(run, analyst.step)
    return Loaded(file, analyst, Steps(run.time, run.columns(analyst.folder.plant.tags)), run.notes)


def _simulated(planned: list[_Planned]) -> dict[int, Loaded]:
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


def _naming(file: str, error: InputError) -> InputError:
    """Name the file as it was given: many folders have a 1.csv."""
    cause = str(error).removeprefix(f"{Path(file).name}: ")
    return type(error)(f"{file}: {cause}")
