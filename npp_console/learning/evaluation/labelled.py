"""A user's folder of labelled runs, read as a plant's examples."""

from dataclasses import replace
from pathlib import Path

from npp_console.learning.examples import Example
from npp_console.learning.own_plant.dataset import Dataset, LabelledRun
from npp_console.learning.own_plant.findings import Findings
from npp_console.learning.own_plant.labels import RunFile, find_runs
from npp_console.learning.own_plant.onsets import with_onsets
from npp_console.plant.catalog import PlantFolder
from npp_console.plant.definition import NORMAL, UNKNOWN
from npp_console.plant.errors import InputError, about
from npp_console.plant.spans import Spans
from npp_console.runs.opening import open_run
from npp_console.runs.resampling import resample
from npp_console.runs.run import Label


def labelled_files(runs: Path, findings: Findings) -> list[RunFile]:
    """By subfolder or table, as `train` takes them; failing that, by the labels in .h5 files."""
    entries = sorted(path for path in runs.iterdir() if not path.name.startswith("."))
    own = [path for path in entries if path.suffix.lower() == ".h5"]
    if not own or any(path.is_dir() or path.stem.lower() == "labels" for path in entries):
        return find_runs(runs, None, findings)
    findings.warn("Left out, as they have no label", [p.name for p in entries if p not in own])
    return [RunFile(path, path.name, event="") for path in own]


def read_labelled(files: list[RunFile], folder: PlantFolder, findings: Findings) -> list[Example]:
    """Where no label gives an event's start, the readings do."""
    plant = folder.plant
    read = [_read(file, folder) for file in files]
    findings.warn(
        "Left out, as they have no label, or hold several events",
        [example.name for example, _ in read if example.label.event in ("", UNKNOWN)],
    )
    read = [entry for entry in read if entry[0].label.event not in ("", UNKNOWN)]
    if all(start_is_known for _, start_is_known in read):
        return [example for example, _ in read]
    runs = tuple(LabelledRun(e.name, e.label, e.readings, is_known) for e, is_known in read)
    dataset = Dataset(tuple(sensor.tag for sensor in plant.inputs), {}, plant.step, runs)
    labels = {r.name: r.label for r in with_onsets(dataset, Spans(plant.inputs), findings).runs}
    findings.warn(
        "Timed from where the readings first move, which flatters a small event, as no label "
        "gives their start",
        [run.name for run in runs if run.name in labels and not run.start_is_known],
    )
    return [replace(e, label=labels[e.name]) for e, _ in read if e.name in labels]


def _read(file: RunFile, folder: PlantFolder) -> tuple[Example, bool]:
    """The example, and whether a label gives its start."""
    plant = folder.plant
    with about(str(file.path.parent)):
        run = resample(open_run(file.path, folder, plant_columns_only=True).run, plant.step)
    own = run.label or Label("")
    spellings = {event.id.casefold(): event.id for event in plant.events}
    event = spellings.get(file.event.casefold(), file.event) or own.event
    start = own.start if file.start is None else file.start
    label = Label(event, file.location or own.location, start, own.size)
    if event == NORMAL:
        label = Label(NORMAL)
    elif start >= run.time[-1]:
        raise InputError(f"{file.name} ends at {run.time[-1]:g} s, before its event has begun.")
    tags = [sensor.tag for sensor in plant.inputs]
    truth = None if run.truth is None else replace(run, values=run.truth).columns(tags)
    start_is_known = event == NORMAL or file.start is not None or run.label is not None
    return Example(run.columns(tags), label, file.name, truth), start_is_known
