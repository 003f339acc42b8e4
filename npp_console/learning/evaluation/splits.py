"""Which runs are scored, and which are left for classifiers to train on."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal, get_args

import numpy as np

from npp_console.learning.evaluation.cases import Section
from npp_console.learning.evaluation.healthy import as_healthy, as_misled
from npp_console.learning.evaluation.labelled import labelled_files, read_labelled
from npp_console.learning.evaluation.scoring import HORIZONS
from npp_console.learning.examples import Example
from npp_console.learning.nppad import FOLDS, fold_of, read_nppad
from npp_console.learning.own_plant.findings import Findings
from npp_console.learning.rebuilding import FIRST_TRAINING_SEED
from npp_console.learning.recipes import RECIPE_FILE, read_recipe
from npp_console.learning.simulated import (
    manoeuvred_examples,
    odd_examples,
    sequel_examples,
    simulated_examples,
)
from npp_console.plant.catalog import PlantFolder, built_in_ids, load_plant
from npp_console.plant.definition import NORMAL
from npp_console.plant.errors import InputError, about
from npp_console.runs.opening import open_run
from npp_console.runs.run import Label
from npp_console.simulator.commands import simulated_plant
from npp_console.simulator.sampling import Mix

Runs = Callable[[], Iterator[Example]]
Series = Literal["test", "training", "pairs", "long"]

_TEST_RUNS = 480
_TRAINING_RUNS = 960


@dataclass(frozen=True)
class Split:
    folder: PlantFolder
    description: str
    events: tuple[str, ...]
    test: Runs
    training: Runs
    runs_of: Callable[[tuple[str, ...]], Iterator[Example]]
    """Of these events, from every fold: one that a model was not taught is new to it in all."""
    own_runs: Mapping[Section, Runs]
    """Of each section that does not take the test runs."""
    is_simulated: bool = False
    is_nppad: bool = False
    warnings: list[str] = field(default_factory=list)


def open_split(
    runs: Path | None, plant: str | Path | None, fold: int | None, count: int | None, seed: int
) -> Split:
    folder = None if plant is None else load_plant(plant)
    if runs is None:
        if fold is not None:
            raise InputError("Folds divide a folder of runs. Simulated test runs are all new.")
        return _simulated(folder, count or _TEST_RUNS, seed)
    if not runs.is_dir():
        raise InputError(f"{runs} is not a folder. Give one that holds labelled runs.")
    if fold is not None and not 0 <= fold < FOLDS:
        raise InputError(f"There is no fold {fold}. They run from 0 to {FOLDS - 1}.")

    findings = Findings()
    candidates = [folder] if folder else map(load_plant, built_in_ids())
    if owner := next((c for c in candidates if _is_nppad(runs, c, findings)), None):
        examples = read_nppad(runs, owner)
        split = _recorded(owner, "NPPAD", examples, [*map(fold_of, examples)], fold, count)
    else:
        files = labelled_files(runs, findings)
        folder = folder or open_run(files[0].path, plant_columns_only=True).folder
        examples = read_labelled(files, folder, findings)
        split = _recorded(folder, runs.resolve().name, examples, _quarters(examples), fold, count)
    return replace(split, is_nppad=bool(owner), warnings=findings.describe_warnings(in_full=False))


def _is_nppad(runs: Path, folder: PlantFolder, findings: Findings) -> bool:
    """Whether most subfolders are those of the plant's recipe, with runs named by severity."""
    if not (folder.path / RECIPE_FILE).is_file():
        return False
    known = {entry.folder for entry in read_recipe(folder.path).recordings}
    with about(str(runs)):
        names = {path.name for path in runs.iterdir() if path.is_dir()}
    numbered = [name for name in names & known if any((runs / name).glob("*[0-9].csv"))]
    if 2 * len(numbered) <= len(names):
        return False
    findings.warn("Left out, as the plant has no event for them", sorted(names - known))
    return True


def _quarters(examples: Sequence[Example]) -> list[int]:
    """Each event's runs are cut into blocks in the order of their names: neighbours are alike."""
    names = defaultdict(list)
    for example in examples:
        names[example.label.event].append(example.name)
    folds = {
        name: index * FOLDS // len(group)
        for group in names.values()
        for index, name in enumerate(group)
    }
    return [folds[example.name] for example in examples]


def _recorded(
    folder: PlantFolder,
    source: str,
    examples: Sequence[Example],
    folds: Sequence[int],
    fold: int | None,
    count: int | None,
) -> Split:
    test = [run for run, its in zip(examples, folds, strict=True) if fold in (None, its)]
    others = [run for run, its in zip(examples, folds, strict=True) if fold not in (None, its)]
    description = source if fold is None else f"fold {fold} of {source}"
    if not test:
        raise InputError(f"There are no labelled runs in {description}.")

    def training() -> Iterator[Example]:
        if not others:
            raise InputError(
                "No runs are left for a classifier to train on. Score one fold, as with --fold 0."
            )
        return iter(others)

    def spread(runs: Sequence[Example]) -> Iterator[Example]:
        picks = np.linspace(0, len(runs) - 1, min(count or len(runs), len(runs)), dtype=int)
        return (runs[pick] for pick in picks)

    def runs_of(wanted: tuple[str, ...]) -> Iterator[Example]:
        return spread([example for example in examples if example.label.event in wanted])

    events = tuple(dict.fromkeys(example.label.event for example in examples))

    def healthy() -> Iterator[Example]:
        return map(as_healthy, spread([run for run in test if run.label.event == NORMAL]))

    return Split(
        folder, description, events, lambda: spread(test), training, runs_of, {"healthy": healthy}
    )


def _simulated(folder: PlantFolder | None, count: int, seed: int) -> Split:
    folder = folder or simulated_plant()
    if folder.plant.id != simulated_plant().plant.id:
        raise InputError(f"{folder.plant.id} has no simulator. Give a folder of labelled runs.")
    tags = [sensor.tag for sensor in folder.plant.inputs]
    single = Mix()
    events = tuple(event for event in single.events if event != NORMAL)

    def series(name: Series, runs: int, mix: Mix) -> Runs:
        return lambda: map(_timed, simulated_examples(tags, runs, series_seed(name, seed), mix))

    def healthy() -> Iterator[Example]:
        runs = max(1, count // 4)
        operated = series("test", runs, Mix((NORMAL,), line_ups=0.35, upsets=0.15))
        yield from map(as_healthy, operated())
        misled = series("pairs", runs, Mix((NORMAL,), failed_channels=1.0))
        yield from filter(None, map(as_misled, misled()))

    return Split(
        folder,
        f"{count:,} newly simulated",
        events,
        test=series("test", count, single),
        training=series("training", _TRAINING_RUNS, Mix(after=max(HORIZONS))),
        runs_of=lambda wanted: series("test", count, Mix(wanted))(),
        own_runs={
            "pairs": series("pairs", max(1, count // 2), Mix(events, second_events=1.0)),
            "sequels": lambda: sequel_examples(tags, count, series_seed("pairs", seed)),
            "odd": lambda: odd_examples(tags, count, series_seed("test", seed)),
            "manoeuvres": lambda: manoeuvred_examples(tags, count, series_seed("test", seed)),
            "healthy": healthy,
        },
        is_simulated=True,
    )


def _timed(example: Example) -> Example:
    """A normal run is scored from a time at which its load change, if it has one, has begun."""
    if example.label.event != NORMAL:
        return example
    return replace(example, label=Label(NORMAL, start=Mix().start[1]))


def series_seed(name: Series, seed: int) -> int:
    """Every series has its own, and all lie below those that a shipped model trains on."""
    names = get_args(Series)
    return FIRST_TRAINING_SEED - 1 - (seed * len(names) + names.index(name)) % FIRST_TRAINING_SEED
