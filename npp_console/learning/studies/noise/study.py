"""The study's experiments, in the paper's order."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import product
from statistics import fmean

import numpy as np

from npp_console.diagnosis.filters import FILTER_KINDS
from npp_console.diagnosis.model import Model
from npp_console.learning.evaluation.plots import confusion
from npp_console.learning.evaluation.recurrent import Schedule
from npp_console.learning.evaluation.report import (
    OURS,
    SINCE_START,
    Confusion,
    Estimate,
    Line,
    Plot,
    Report,
    Row,
    value_of,
)
from npp_console.learning.evaluation.scoring import Progress
from npp_console.learning.evaluation.standards import load_standards, study_data
from npp_console.learning.evaluation.window_networks import WindowNetworks
from npp_console.learning.studies.noise.examination import Examination, column_of, with_noise
from npp_console.learning.studies.noise.plan import Plan
from npp_console.learning.studies.noise.smoothing import FILTER_NAMES, Smoother
from npp_console.learning.studies.runs import RunGroup, StudyRuns, simulate_runs
from npp_console.learning.studies.sheets import PUBLISHED_NOTE, Rows
from npp_console.plant.arrays import Floats
from npp_console.plant.catalog import load_plant
from npp_console.plant.files import read_toml
from npp_console.plant.spans import Spans

_TRAINING_SEED, _TEST_SEED = 100, 200
_BASE = "Base model"
_TRACED_NOISE = 3


class NoiseStudy:
    name = "noise"

    def __init__(self, is_quick: bool) -> None:
        self.is_quick = is_quick
        self._plan = read_toml(study_data(self.name), Plan)
        self._effort = self._plan.quick if is_quick else self._plan.full
        self.folder = load_plant(self._plan.plant)
        self._spans = Spans(self.folder.plant.inputs)
        self._centred = [Smoother(kind, self._plan.widths[-1], True) for kind in FILTER_KINDS]

    def reproduce(self, progress: Progress) -> Report:
        plan, schedule = self._plan, self._effort.schedule
        progress("Training the base model, with and without PCA")
        networks = {
            _BASE: self._unaugmented(plan.components, schedule),
            "Without PCA": self._unaugmented(None, schedule),
        }
        rows = {"base": {name: self._test.accuracies(its)[0] for name, its in networks.items()}}
        progress("Filtering")
        rows["degrees"], rows["filters"] = self._filter(networks[_BASE], rows["base"][_BASE])
        rows["augmentation"], rows["combined"] = self._augment(progress)
        rows["best"] = {"Best of the paper's models": self._best(rows)}

        runs, inputs = self._test.runs, len(self.folder.plant.inputs)
        note = (
            f"{len(self._training.labels):,} training runs and {len(runs.labels)} test runs of "
            f"{len(runs.names)} events, each {plan.seconds} s of {inputs} inputs. "
            f"Columns give the noise on the test runs. {PUBLISHED_NOTE}"
        )
        return Report(
            title=plan.title,
            notes=[note],
            tables={name: sheet.filled(rows[name]) for name, sheet in plan.tables.items()},
            figures=self._figures(networks, rows),
        )

    def score_pipeline(
        self, model: Model, progress: Progress
    ) -> tuple[Mapping[str, Rows], Mapping[str, Line]]:
        progress(f"Scoring {OURS}")
        accuracy, on_bare_windows, degrees = self._test.of_pipeline(model)
        rows = {name: {OURS: accuracy} for name in self._plan.tables}
        rows["degrees"] = {OURS: degrees}
        rows["best"] = {f"{OURS}, given only the window": on_bare_windows, OURS: accuracy}
        return rows, dict.fromkeys(("accuracy", "filters"), self._line(accuracy))

    @cached_property
    def _training(self) -> StudyRuns:
        return self._simulate(self._effort.training_runs, _TRAINING_SEED)

    @cached_property
    def _test(self) -> Examination:
        runs = self._simulate(self._effort.test_runs, _TEST_SEED)
        return Examination(runs, self._spans, self._plan.noise, _TEST_SEED)

    def _simulate(self, count: int, seed: int) -> StudyRuns:
        groups = [RunGroup(its.event, (its,), count) for its in load_standards().paper_1_events]
        return simulate_runs(self.folder.plant, groups, self._plan.seconds, seed)

    def _training_windows(self, level: int) -> Floats:
        heard = with_noise(
            self._training.readings[:, 1:], self._spans, level, _TRAINING_SEED + level
        )
        return self._spans.to_share(heard)

    def _unaugmented(self, components: int | None, schedule: Schedule) -> WindowNetworks:
        networks = WindowNetworks(
            components, self._plan.nodes[0], self._plan.dropouts[:1], schedule
        )
        classes = self._training.classes
        networks.fit([self._training_windows(0)], classes, np.arange(len(classes)), _TRAINING_SEED)
        return networks

    def _filter(self, base: WindowNetworks, unfiltered: Row) -> tuple[Rows, Rows]:
        """Method 1: the noise degrees, and the accuracies."""
        degrees, accuracies, gains = {}, {"None": unfiltered}, []
        columns = [column_of(level) for level in self._plan.noise]
        for choice in product(FILTER_KINDS, self._plan.widths, (True, False)):
            smoother = Smoother(*choice)
            row = self._test.accuracies(base, smoother)[0]
            gain = fmean(value_of(row[name]) - value_of(unfiltered[name]) for name in columns)
            accuracies[str(smoother)] = row | {"Gain": Estimate(value=gain)}
            if smoother.width == self._plan.widths[-1]:
                degrees[str(smoother)] = self._test.degrees(smoother)
            if smoother in self._centred:
                gains.append(gain)
        mean_of_four = f"Mean of the four, {self._plan.widths[-1]} s, centred"
        return degrees, accuracies | {mean_of_four: {"Gain": Estimate(value=fmean(gains))}}

    def _augment(self, progress: Progress) -> tuple[Rows, Rows]:
        """Methods 2 and 3: a noisy copy of every run, then also the moving average on test."""
        plan, schedule = self._plan, self._effort.short_schedule
        clean, classes = self._training_windows(0), self._training.classes
        sets = [np.concatenate([clean, self._training_windows(n)]) for n in plan.augmentations]
        members = list(product(plan.augmentations, plan.dropouts))
        alone = {"Nothing": self._test.accuracies(self._unaugmented(plan.components, schedule))[0]}
        combined = {}
        for nodes in plan.nodes:
            progress(f"Training {len(members)} networks of {nodes} nodes")
            networks = WindowNetworks(plan.components, nodes, plan.dropouts, schedule)
            runs = np.arange(len(classes))
            networks.fit(sets, np.tile(classes, 2), np.tile(runs, 2), _TRAINING_SEED)
            filtered = self._test.accuracies(networks, self._centred[0])
            for (level, dropout), row in zip(members, filtered, strict=True):
                combined[level, nodes, dropout] = row
            if nodes == plan.nodes[0]:
                rows = self._test.accuracies(networks)[:: len(plan.dropouts)]
                alone |= {
                    f"{n} % noise": row for n, row in zip(plan.augmentations, rows, strict=True)
                }
        order = product(plan.augmentations, plan.nodes, plan.dropouts)
        return alone, {"{} % / {} / {:g}".format(*key): combined[key] for key in order}

    def _best(self, tables: Mapping[str, Rows]) -> Row:
        rows = [row for name in tables if name != "degrees" for row in tables[name].values()]
        return {
            column: max((row[column] for row in rows if column in row), key=value_of)
            for column in tables["base"][_BASE]
        }

    def _figures(
        self, networks: Mapping[str, WindowNetworks], rows: Mapping[str, Rows]
    ) -> dict[str, Plot | Confusion]:
        runs, plan = self._test.runs, self._plan
        guesses = networks[_BASE].predict(self._spans.to_share(self._test.windows(0)))[0].argmax(1)
        true, said = ([runs.names[index] for index in its] for its in (runs.classes, guesses))
        measured = {name: self._line(row) for name, row in (rows["base"] | rows["best"]).items()}
        published = Line(
            x=[0, *plan.noise], y=[*plan.tables["base"].published[_BASE]], reference=True
        )
        filtered = {FILTER_NAMES[its.kind]: rows["filters"][str(its)] for its in self._centred}
        by_filter = {"No filter": rows["base"][_BASE], **filtered}
        labels = {"x_label": "Noise on the test runs (%)", "y_label": "Accuracy (%)"}
        return {
            "training": Plot(
                title="Training (Fig. 2a)",
                x_label="Epoch",
                y_label="Accuracy on the validation runs (%)",
                lines={
                    name: _numbered([100 * epoch[0] for epoch in its.validation_accuracy])
                    for name, its in networks.items()
                },
            ),
            "confusion": confusion("The base model on clean test runs (Fig. 2b)", true, said),
            "accuracy": Plot(
                title="Accuracy against noise (Fig. 3)",
                lines={**measured, "Base model, published": published},
                **labels,
            ),
            "traces": self._traces(),
            "filters": Plot(
                title=f"The base model behind centred filters of {plan.widths[-1]} s (Fig. 7)",
                lines={name: self._line(row) for name, row in by_filter.items()},
                **labels,
            ),
        }

    def _traces(self) -> Plot:
        """Of the test run in which the traced sensor moves most."""
        sensor = self.folder.plant.sensor_by_tag[self._plan.traced]
        column = self.folder.plant.inputs.index(sensor)
        run = int(np.ptp(self._test.windows(0)[..., column], axis=1).argmax())
        clean, noisy = (self._test.windows(n)[[run]][..., [column]] for n in (0, _TRACED_NOISE))
        traces = {FILTER_NAMES[its.kind]: its(noisy) for its in self._centred}
        traces |= {f"With {_TRACED_NOISE} % noise": noisy, "Clean": clean}
        return Plot(
            title=f"The four centred filters: {self._test.runs.labels[run].event} (Fig. 4)",
            x_label=SINCE_START,
            y_label=f"{sensor.name} ({sensor.unit})",
            lines={name: _numbered(trace.ravel().tolist()) for name, trace in traces.items()},
        )

    def _line(self, row: Row) -> Line:
        levels = [0, *self._plan.noise]
        return Line(x=[*levels], y=[value_of(row[column_of(level)]) for level in levels])


def _numbered(values: Sequence[float]) -> Line:
    return Line(x=[*range(1, len(values) + 1)], y=[*values])
