"""A set of labelled runs, and the draws of start, noise and faults under which they are scored."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, product
from pathlib import Path
from typing import get_args

import polars as pl
from threadpoolctl import threadpool_limits

from npp_console.diagnosis.model import Model
from npp_console.diagnosis.pipeline import Pipeline
from npp_console.learning.evaluation.arrays import write_arrays
from npp_console.learning.evaluation.cases import (
    Case,
    Section,
    as_true,
    batches,
    cases_of,
    draw_trial,
    is_visible,
)
from npp_console.learning.evaluation.classifiers import (
    Classifier,
    Entrant,
    FittedEntrant,
    Windows,
    cut_windows,
)
from npp_console.learning.evaluation.healthy import HealthyExample
from npp_console.learning.evaluation.long_running import HOURS, score_long_running
from npp_console.learning.evaluation.manoeuvres import manoeuvre_columns
from npp_console.learning.evaluation.report import OURS, Report, Setting
from npp_console.learning.evaluation.scoring import (
    HORIZONS,
    Progress,
    Scores,
    load_model,
    pipeline_guesses,
    trial_rows,
)
from npp_console.learning.evaluation.sequels import sequel_columns, shows_in_time
from npp_console.learning.evaluation.splits import open_split
from npp_console.learning.evaluation.summary import summarise
from npp_console.learning.examples import Example, fingerprint
from npp_console.learning.simulated import ManoeuvredExample
from npp_console.learning.trials import CONDITIONS, Condition, Trials
from npp_console.plant.definition import Plant
from npp_console.plant.errors import InputError
from npp_console.plant.files import not_one_of
from npp_console.plant.spans import Spans

SECTIONS: tuple[Section, ...] = get_args(Section)
_OF_TEST_RUNS = frozenset({"conditions", "whole", "cut", "masked"})
_MORE_COLUMNS = {"manoeuvres": manoeuvre_columns, "sequels": sequel_columns}


class Benchmark:
    """`runs` is NPPAD's folder or one of labelled runs; without it, test runs are simulated.

    `fold` scores one fold of the folder and leaves the others for classifiers to train on.
    `count` limits the runs that are scored; each is tried `repeats` times with new draws.
    """

    def __init__(
        self,
        runs: str | Path | None = None,
        plant: str | Path | None = None,
        *,
        fold: int | None = None,
        count: int | None = None,
        conditions: Sequence[str] = (),
        repeats: int = 1,
        seed: int = 0,
    ) -> None:
        if repeats < 1 or (count is not None and count < 1):
            raise InputError("The numbers of runs and of repeats should be at least 1.")
        self.conditions = [*dict.fromkeys(map(_condition_named, conditions))] or [*CONDITIONS]
        self._split = open_split(None if runs is None else Path(runs), plant, fold, count, seed)
        self._repeats, self._seed = repeats, seed

    @property
    def plant(self) -> Plant:
        return self._split.folder.plant

    def training_windows(self) -> Windows:
        """What a classifier is fitted on: each training run under every condition."""
        return self._windows(self._split.training(), CONDITIONS, ["training"])

    def test_windows(self) -> Windows:
        """What a classifier is scored on: cut from the very trials that the pipeline is given."""
        return self._windows(self._split.test(), self.conditions, range(self._repeats))

    def export(self, path: str | Path) -> None:
        """Write both sets of windows as HDF5. A file that is already there is replaced."""
        sets = {"training": self.training_windows, "test": self.test_windows}
        write_arrays(Path(path), self.plant, sets)

    def evaluate(
        self,
        classifiers: Mapping[str, Classifier | Entrant] | None = None,
        *,
        model: str | Path | None = None,
        sections: Sequence[Section] = SECTIONS,
        hours: float = HOURS,
        progress: Progress = lambda _: None,
    ) -> Report:
        """Score the plant's model, or the one in the file `model`, beside `classifiers`."""
        if strays := [section for section in sections if section not in SECTIONS]:
            raise InputError(f"Section {not_one_of(strays[0], SECTIONS)}")
        path = self._split.folder.model_path if model is None else Path(model)
        scored = load_model(path, self.plant)
        with threadpool_limits(1):
            entrants = self._fit(classifiers or {}, sections, progress)
            scores = self._score(scored, entrants, sections, progress)
            if "long" in sections and self._split.is_simulated:
                long = score_long_running(scored, hours, self._seed, progress)
                scores = replace(scores, long_running=long)
        settings: dict[str, Setting] = {
            "plant": self.plant.id,
            "model": "the plant's own" if model is None else path.name,
            "runs": self._split.description,
            "repeats": self._repeats,
            "seed": self._seed,
        }
        return summarise(self._split, scores, settings)

    def _fit(
        self,
        classifiers: Mapping[str, Classifier | Entrant],
        sections: Sequence[Section],
        progress: Progress,
    ) -> list[FittedEntrant]:
        if not classifiers:
            return []
        if OURS in classifiers:
            raise InputError(
                f"'{OURS}' is what the model is called. Give the classifier another name."
            )
        if "conditions" not in sections:
            raise InputError("Classifiers are compared in the section 'conditions', so include it.")
        progress("Preparing the training runs")
        training, fitted = self.training_windows(), []
        for name, given in classifiers.items():
            progress(f"Training {name}")
            entrant = given if isinstance(given, Entrant) else Entrant(given)
            fitted.append(FittedEntrant(name, entrant, training))
        return fitted

    def _score(
        self,
        model: Model,
        entrants: Sequence[FittedEntrant],
        sections: Sequence[Section],
        progress: Progress,
    ) -> Scores:
        pipeline = Pipeline(model)
        trial_parts, guess_parts, was_seen, done = [], [], [], 0
        counted: Section = "healthy" if {*sections} == {"healthy"} else "whole"
        for batch in batches(self._examples(model, sections)):
            taught = (example for example in batch if self._suits(example, counted, model))
            was_seen += [fingerprint(example) in model.seen for example in taught]
            for case, examples, trials in self._trials([*map(as_true, batch)], model, sections):
                results = pipeline.run(trials.readings)
                rows = trial_rows(model, examples, trials, results)
                if more_columns := _MORE_COLUMNS.get(case.section):
                    rows = rows.hstack(more_columns(model, examples, trials, results))
                kinds = [
                    e.handling if isinstance(e, HealthyExample) else e.oddity for e in examples
                ]
                rows = rows.with_columns(kind=pl.Series(kinds))
                trial_parts.append(
                    rows.with_columns(section=pl.lit(case.section), case=pl.lit(case.name))
                )
                if case.section == "conditions":
                    guesses = {OURS: pipeline_guesses(model, examples, trials, results)}
                    if entrants:
                        windows = self._cut(examples, trials, case.condition)
                        guesses |= {entrant.name: entrant.guesses(windows) for entrant in entrants}
                    guess_parts += [
                        rows.with_columns(classifier=pl.lit(name), case=pl.lit(case.name))
                        for name, rows in guesses.items()
                    ]
            done += len(batch)
            progress(f"Runs scored: {done}")
        return Scores(
            trials=pl.concat(trial_parts, how="diagonal") if trial_parts else None,
            guesses=pl.concat(guess_parts) if guess_parts else None,
            runs=len(was_seen),
            trained_on=sum(was_seen) if model.seen else None,
        )

    def _examples(self, model: Model, sections: Sequence[Section]) -> Iterator[Example]:
        sources: list[Iterator[Example]] = []
        if _OF_TEST_RUNS & {*sections}:
            sources.append(run for run in self._split.test() if run.label.event in model.classes)
        untaught = tuple(event for event in self._split.events if event not in model.classes)
        if untaught and "untaught" in sections:
            sources.append(self._split.runs_of(untaught))
        sources += [runs() for section, runs in self._split.own_runs.items() if section in sections]
        return chain(*sources)

    def _trials(
        self, batch: Sequence[Example], model: Model, sections: Sequence[Section]
    ) -> Iterator[tuple[Case, list[Example], Trials]]:
        for section in dict.fromkeys(sections):
            suited = [example for example in batch if self._suits(example, section, model)]
            for case in cases_of(section, self.conditions, self.plant):
                shaped = suited if case.reshape is None else filter(None, map(case.reshape, suited))
                repeats = range(self._repeats if case.is_random else 1)
                for examples, repeat in product(batches(shaped), repeats):
                    yield case, examples, self._draw(examples, case, repeat)

    def _suits(self, example: Example, section: Section, model: Model) -> bool:
        if isinstance(example, ManoeuvredExample):
            return section == "manoeuvres" and example.label.event in model.classes
        if isinstance(example, HealthyExample):
            return section == "healthy"
        if example.oddity:
            return section == "odd" and example.label.event in model.classes
        if example.first_alone is not None:
            is_taught = example.parts[0] in model.classes
            return section == "sequels" and is_taught and shows_in_time(example, self.plant)
        if example.parts:
            return section == "pairs" and is_visible(example, self.plant)
        if example.label.event not in model.classes:
            return section == "untaught" and is_visible(example, self.plant)
        return section in _OF_TEST_RUNS

    def _draw(self, examples: Sequence[Example], case: Case, draw: int | str) -> Trials:
        seed = f"{self._seed}/{draw}"
        return Trials.joined([draw_trial(example, self.plant, case, seed) for example in examples])

    def _cut(self, examples: Sequence[Example], trials: Trials, condition: Condition) -> Windows:
        return cut_windows(examples, trials, Spans(self.plant.inputs), condition, HORIZONS)

    def _windows(
        self, runs: Iterator[Example], conditions: Sequence[Condition], draws: Sequence[int | str]
    ) -> Windows:
        cases = cases_of("conditions", conditions, self.plant)
        return Windows.joined(
            [
                self._cut(batch, self._draw(batch, case, draw), case.condition)
                for batch in batches(map(as_true, runs))
                for case, draw in product(cases, draws)
            ]
        )


def _condition_named(name: str) -> Condition:
    """`noise 1 %` may also be typed `noise-1`."""

    def typed(text: str) -> str:
        return "-".join(text.lower().replace("%", " ").split())

    known = {typed(condition.name): condition for condition in CONDITIONS}
    if typed(name) not in known:
        raise InputError(f"Condition {not_one_of(name, list(known))}")
    return known[typed(name)]
