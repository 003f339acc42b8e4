"""NPPAD's recordings as labelled examples, split into folds of whole blocks of severities."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise
from pathlib import Path

import numpy as np

from npp_console.learning.examples import Example, between
from npp_console.learning.recipes import read_recipe
from npp_console.plant.catalog import PlantFolder
from npp_console.plant.definition import NORMAL
from npp_console.plant.errors import InputError
from npp_console.plant.spans import Spans
from npp_console.runs.opening import open_run
from npp_console.runs.resampling import resample
from npp_console.runs.run import Label

FOLDS = 4
_BLOCK = 5
_FEWEST_STEPS = 20
_PARTED = 0.12
"""Two runs have parted once several instruments differ by this share of span."""
_FEWEST_PARTED = 4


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


def with_blends(examples: Sequence[Example], spans: Spans) -> Iterator[Example]:
    """The examples, and for each severity missing between two of them, a blend of those two."""
    yield from examples
    for _, series in groupby(examples, key=lambda example: Path(example.name).parent):
        for lower, upper in pairwise(series):
            if lower.label.event != NORMAL:
                yield from _blends(lower, upper, spans)


def _blends(lower: Example, upper: Example, spans: Spans) -> Iterator[Example]:
    length = min(len(lower.readings), len(upper.readings))
    low, high = (spans.to_share(example.readings[:length]) for example in (lower, upper))
    # A blend of a tripped plant and a running one is no plant at all.
    parted = (np.abs(high - low) > _PARTED).sum(axis=1) >= _FEWEST_PARTED
    length = int(parted.argmax()) if parted.any() else length
    if length < _FEWEST_STEPS:
        return
    first, last = int(lower.label.size or 0), int(upper.label.size or 0)
    for severity in range(first + 1, last, 1 if last <= 2 * _BLOCK else 2):
        weight = (severity - first) / (last - first)
        readings = spans.from_share(between(low, high, weight)[:length])
        yield Example(readings, replace(lower.label, size=severity), f"{lower.name} blended")
