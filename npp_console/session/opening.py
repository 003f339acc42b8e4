"""Making sessions of files, runs and scenarios."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from npp_console.plant.arrays import Floats
from npp_console.plant.catalog import PlantFolder, load_plant
from npp_console.plant.definition import Sensor
from npp_console.runs.opening import open_run, open_trends
from npp_console.runs.resampling import resample
from npp_console.runs.run import Run
from npp_console.session.analyst import Analyst, load_model
from npp_console.session.history import SourceInfo
from npp_console.session.requests import OpenFile
from npp_console.session.session import Session
from npp_console.session.sources import RecordedSource
from npp_console.session.steps import Steps

if TYPE_CHECKING:
    from npp_console.simulator.scenario import Scenario

NO_MODEL_NOTE = "This plant has no model yet, so nothing is diagnosed."


def is_scenario(path: Path) -> bool:
    return path.suffix.lower() == ".toml"


def open_file(request: OpenFile) -> Session:
    path = request.path
    if is_scenario(path):
        from npp_console.simulator.scenario import load_scenario

        return open_scenario(load_scenario(path), path, request.plant)
    if request.trends_only:
        return _trends_session(open_trends(path, request.layout), path)
    plant = None if request.plant is None else load_plant(request.plant)
    opened = open_run(path, plant, layout=request.layout)
    analyst = analyst_for(opened.folder)
    return Session(recorded_source(opened.run, analyst, path), analyst)


def open_scenario(
    scenario: Scenario,
    path: Path | None = None,
    plant: str | None = None,
    concealed: bool = False,
) -> Session:
    from npp_console.session.simulated import SimulatedSource

    analyst = analyst_for(load_plant(plant or scenario.plant))
    source = SimulatedSource(scenario, analyst.folder, path)
    notes = () if analyst.model else (NO_MODEL_NOTE,)
    source.info = replace(source.info, notes=notes, concealed=concealed)
    return Session(source, analyst)


def analyst_for(folder: PlantFolder) -> Analyst:
    """A plant that has no model yet still gets its alarms and procedures."""
    return Analyst(folder, load_model(folder) if folder.model_path.exists() else None)


def recorded_source(run: Run, analyst: Analyst, path: Path) -> RecordedSource:
    run, plant = resample(run, analyst.step), analyst.folder.plant
    others = [tag for tag in run.tags if tag not in plant.sensor_by_tag]
    sensors = (*plant.sensors, *_sensors_for(run, others, "Other columns"))
    tags = [sensor.tag for sensor in sensors]
    truth = None if run.truth is None else Run(run.time, run.tags, run.truth).columns(tags)
    info = SourceInfo(
        kind="recording",
        title=path.name,
        sensors=sensors,
        step=analyst.step,
        folder=analyst.folder,
        duration=float(run.time[-1]),
        path=path,
        notes=run.notes if analyst.model else (*run.notes, NO_MODEL_NOTE),
    )
    return RecordedSource(info, Steps(run.time, run.columns(tags), truth))


def _trends_session(run: Run, path: Path) -> Session:
    info = SourceInfo(
        kind="recording",
        title=path.name,
        sensors=_sensors_for(run, list(run.tags), "Columns"),
        step=float(np.median(np.diff(run.time))) if len(run.time) > 1 else 1.0,
        duration=float(run.time[-1]),
        path=path,
        notes=run.notes,
    )
    return Session(RecordedSource(info, Steps(run.time, run.values, run.truth)), None)


def _sensors_for(run: Run, tags: list[str], group: str) -> tuple[Sensor, ...]:
    """Instruments for columns that no plant describes, with spans that cover their values."""
    values: Floats = run.columns(tags)
    lowest = np.nan_to_num(np.fmin.reduce(values, axis=0)).tolist()
    highest = np.nan_to_num(np.fmax.reduce(values, axis=0)).tolist()
    return tuple(
        Sensor(
            tag=tag,
            name=tag,
            unit=run.units.get(tag, ""),
            low=low,
            high=high if high > low else low + max(abs(low), 1.0),
            group=group,
            model_input=False,
        )
        for tag, low, high in zip(tags, lowest, highest, strict=True)
    )
