"""NPPAD's recordings as labelled examples, split into folds of whole blocks of severities."""

from pathlib import Path

from npp_console.learning.examples import Example
from npp_console.learning.recipes import read_recipe
from npp_console.plant.catalog import PlantFolder
from npp_console.plant.errors import InputError
from npp_console.runs.opening import open_run
from npp_console.runs.resampling import resample
from npp_console.runs.run import Label

FOLDS = 4
_BLOCK = 5
_FEWEST_STEPS = 20


def read_nppad(data: Path, folder: PlantFolder) -> list[Example]:
    """`data` holds FOLDER/SEVERITY.csv, as published."""
    tags = [sensor.tag for sensor in folder.plant.inputs]
    examples = []
    for entry in read_recipe(folder.path).recordings:
        paths = (data / entry.folder).glob("*.csv")
        numbered = [(abs(int(p.stem)), p) for p in paths if p.stem.removeprefix("-").isdecimal()]
        for severity, path in sorted(numbered):
            run = resample(open_run(path, folder, plant_columns_only=True).run, folder.plant.step)
            label = Label(entry.event, entry.location, entry.start, severity)
            if len(run.time) >= _FEWEST_STEPS:
                examples.append(Example(run.columns(tags), label, f"{entry.folder}/{path.name}"))
    if not examples:
        raise InputError(f"{data} holds none of NPPAD's runs, such as LOCA/1.csv.")
    return examples


def fold_of(example: Example) -> int:
    """Neighbouring severities are near copies, so they share a fold; the smallest stand alone."""
    severity = int(example.label.size or 1)
    return (severity if severity <= _BLOCK else _BLOCK + (severity - 1) // _BLOCK) % FOLDS
