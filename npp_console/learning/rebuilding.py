"""Rebuilds a built-in plant's model from its recipe."""

from collections.abc import Collection, Iterator
from pathlib import Path

from npp_console.learning.blends import with_blends
from npp_console.learning.examples import Example
from npp_console.learning.nppad import fold_of, read_nppad
from npp_console.learning.recipes import Recipe
from npp_console.learning.simulated import (
    manoeuvred_examples,
    odd_examples,
    sequel_examples,
    simulated_examples,
)
from npp_console.plant.catalog import PlantFolder
from npp_console.plant.errors import InputError
from npp_console.plant.spans import Spans

FIRST_TRAINING_SEED = 1_000_000
"""Training simulates from seeds above this, and evaluation from those below."""


def training_examples(
    folder: PlantFolder,
    recipe: Recipe,
    data: Path | None = None,
    hold_out: int | None = None,
    leave_out: Collection[str] = (),
) -> Iterator[Example]:
    """`hold_out` is a fold of the recordings in `data`; `leave_out` names events."""
    for example in _all_examples(folder, recipe, data, hold_out):
        if not {example.label.event, *example.parts} & set(leave_out):
            yield example


def _all_examples(
    folder: PlantFolder, recipe: Recipe, data: Path | None, hold_out: int | None
) -> Iterator[Example]:
    inputs = folder.plant.inputs
    if recipe.recordings:
        if data is None:
            raise InputError(f"{folder.plant.id} learns from NPPAD: give its folder with --data.")
        kept = [example for example in read_nppad(data, folder) if fold_of(example) != hold_out]
        yield from with_blends(kept, Spans(inputs), folder.plant.step)
    tags = [sensor.tag for sensor in inputs]
    seed = FIRST_TRAINING_SEED * (recipe.settings.seed + 1)
    for number, series in enumerate(recipe.simulated):
        yield from simulated_examples(tags, series.runs, seed + number, series.mix)
    seed += len(recipe.simulated)
    yield from manoeuvred_examples(tags, recipe.manoeuvres, seed, for_training=True)
    yield from sequel_examples(tags, recipe.sequels, seed + 1)
    yield from odd_examples(tags, recipe.oddities, seed + 2)
