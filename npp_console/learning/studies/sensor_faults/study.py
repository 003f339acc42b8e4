"""The study's experiments: every test run with each target sensor failing in each way."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import product

import numpy as np

from npp_console.diagnosis.model import Model
from npp_console.diagnosis.pipeline import Pipeline
from npp_console.learning.evaluation.estimates import proportion
from npp_console.learning.evaluation.report import (
    OURS,
    SINCE_START,
    Confusion,
    Line,
    Plot,
    Report,
    Row,
)
from npp_console.learning.evaluation.scoring import Progress
from npp_console.learning.evaluation.standards import study_data
from npp_console.learning.outcomes import LARGE_ERROR, never_sustained, true_classes
from npp_console.learning.studies.runs import (
    LEAD_STEPS,
    RunGroup,
    StudyRuns,
    in_batches,
    simulate_runs,
    with_steady_lead,
)
from npp_console.learning.studies.sensor_faults.method import UNTREATED, PaperMethod
from npp_console.learning.studies.sensor_faults.plan import Plan
from npp_console.learning.studies.sheets import PUBLISHED_NOTE, Rows
from npp_console.learning.trials import Trials, trials_with
from npp_console.plant.arrays import Bools, Floats
from npp_console.plant.catalog import load_plant
from npp_console.plant.files import read_toml
from npp_console.plant.spans import Spans
from npp_console.runs.faults import SensorFault

_TRAINING_SEED, _TEST_SEED = 300, 400
_INDEX_BINS = np.linspace(0, 1, 11)

Failure = tuple[str, str]
"""The names of a target sensor and of an error mode."""


@dataclass
class _Tally:
    """What one way of diagnosing made of all the test trials."""

    met: dict[Failure | None, Bools] = field(default_factory=dict)
    lowest: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    """The lowest consistency index in each trial, by the sensor's state."""


class SensorFaultStudy:
    name = "sensor-faults"

    def __init__(self, is_quick: bool) -> None:
        self.is_quick = is_quick
        self._plan = plan = read_toml(study_data(self.name), Plan)
        self._effort = plan.quick if is_quick else plan.full
        self.folder = load_plant(plan.plant)
        self._plant = self.folder.plant
        tags = [sensor.tag for sensor in self._plant.inputs]
        self._targets = [tags.index(tag) for tag in plan.targets.values()]
        self._drawn_failure = (next(iter(plan.targets)), [*plan.modes][1])

    def reproduce(self, progress: Progress) -> Report:
        plan = self._plan
        progress("Simulating the runs")
        training = self._simulate(for_training=True)
        method = PaperMethod(plan, self._effort, self._plant, training, _TRAINING_SEED, progress)
        tallies: dict[str, _Tally] = defaultdict(_Tally)
        for failure, trials in self._all_trials(progress):
            indices = method.indices(trials)
            self._note_indices(tallies[UNTREATED], failure, trials, indices)
            for name, probability in method.probabilities(trials, indices).items():
                held = probability.repeat(plan.stride, axis=1)[:, : trials.readings.shape[1]]
                tallies[name].met[failure] = ~never_sustained(trials, held, self._test.classes)

        rows = {
            "index": self._index_rows(tallies[UNTREATED], "LSTM"),
            "sensors": {name: self._by_sensor(tally) for name, tally in tallies.items()},
            "modes": {name: self._by_mode(tally) for name, tally in tallies.items()},
        }
        note = (
            f"{len(training.labels)} training runs and {len(self._test.labels)} test runs, each "
            f"{self._effort.seconds} s of {len(plan.parameters)} parameters without noise. Every "
            f"test run is tried with each of {len(plan.targets)} sensors failing in each of "
            f"{len(plan.modes)} ways. {PUBLISHED_NOTE}"
        )
        return Report(
            title=plan.title,
            notes=[note],
            tables={name: sheet.filled(rows[name]) for name, sheet in plan.tables.items()},
            figures=self._figures(method),
        )

    def score_pipeline(
        self, model: Model, progress: Progress
    ) -> tuple[Mapping[str, Rows], Mapping[str, Line]]:
        pipeline, tally, lines = Pipeline(model), _Tally(), {}
        progress(f"Scoring {OURS}")
        for failure, trials in self._all_trials(progress):
            probabilities, consistencies = [], []
            for readings in in_batches(trials.readings):
                results = pipeline.run(with_steady_lead(readings))
                probabilities.append(results.probability[:, LEAD_STEPS:])
                consistencies.append(results.consistency[:, LEAD_STEPS:, self._targets])
            probability, indices = np.concatenate(probabilities), np.concatenate(consistencies)
            truth = true_classes(trials, model.classes)
            tally.met[failure] = ~never_sustained(trials, probability, truth)
            self._note_indices(tally, failure, trials, indices)
            run, stride = self._drawn_run, self._plan.stride
            if failure is None:
                lines["softmax"] = self._line(probability[run, ::stride, truth[run]])
            elif failure == self._drawn_failure:
                lines["index"] = self._line(indices[run, ::stride, 0])
        rows = {
            "index": self._index_rows(tally, OURS),
            "sensors": {OURS: self._by_sensor(tally)},
            "modes": {OURS: self._by_mode(tally)},
        }
        return rows, lines

    @cached_property
    def _test(self) -> StudyRuns:
        return self._simulate(for_training=False)

    @cached_property
    def _drawn_run(self) -> int:
        """The smallest test run of the first accident, as in the paper's Fig. 2."""
        runs = np.flatnonzero(self._test.classes == 0)
        return int(min(runs, key=lambda run: self._test.labels[run].size or 0))

    def _simulate(self, for_training: bool) -> StudyRuns:
        groups = []
        for accident in self._plan.accidents:
            count = accident.training_runs if for_training else accident.test_runs
            count = min(count, self._effort.most_runs or count)
            groups.append(RunGroup(accident.name, accident.events, count))
        seed = _TRAINING_SEED if for_training else _TEST_SEED
        return simulate_runs(self._plant, groups, self._effort.seconds, seed)

    def _all_trials(self, progress: Progress) -> Iterator[tuple[Failure | None, Trials]]:
        yield None, self._trials(None)
        for sensor in self._plan.targets:
            progress(f"Failing: {sensor}")
            for failure in product([sensor], self._plan.modes):
                yield failure, self._trials(failure)

    def _trials(self, failure: Failure | None) -> Trials:
        plan, runs = self._plan, self._test
        faults: list[list[SensorFault]] = [[] for _ in runs.labels]
        if failure:
            tag, kind = plan.targets[failure[0]], plan.modes[failure[1]]
            times = np.random.default_rng(_TEST_SEED).uniform(0, plan.latest_failure, len(faults))
            faults = [[SensorFault(tag=tag, kind=kind, at=time)] for time in times]
        return trials_with(runs.readings, runs.labels, faults, self._plant.inputs, self._plant.step)

    def _note_indices(
        self, tally: _Tally, failure: Failure | None, trials: Trials, indices: Floats
    ) -> None:
        lowest = indices.min(axis=1)
        if failure is None:
            tally.lowest["sound"] += lowest.ravel().tolist()
            return
        target = [*self._plan.targets].index(failure[0])
        column = [self._targets[target]]
        span = Spans([self._plant.inputs[column[0]]])
        shown, true = (
            span.to_share(its[..., column]).clip(0, 1) for its in (trials.readings, trials.truth)
        )
        is_large = np.abs(shown - true).max(axis=(1, 2)) > LARGE_ERROR
        tally.lowest["sound, beside a failed one"] += np.delete(lowest, target, 1).ravel().tolist()
        tally.lowest["failed"] += lowest[is_large, target].tolist()
        tally.lowest["failed, but never far off"] += lowest[~is_large, target].tolist()

    def _index_rows(self, tally: _Tally, source: str) -> Rows:
        rows: Rows = {}
        for state, lowest in tally.lowest.items():
            counts, _ = np.histogram(lowest, _INDEX_BINS)
            shares = (proportion(int(count), len(lowest)) for count in counts)
            columns = self._plan.tables["index"].columns
            rows[f"{source}: {state}"] = {
                "Count": len(lowest),
                **dict(zip(columns, shares, strict=True)),
            }
        return rows

    def _by_sensor(self, tally: _Tally) -> Row:
        plan = self._plan
        groups = {sensor: [*product([sensor], plan.modes)] for sensor in plan.targets}
        return _met(
            tally, {"No error": [None], **groups, "Total": [*product(plan.targets, plan.modes)]}
        )

    def _by_mode(self, tally: _Tally) -> Row:
        return _met(
            tally, {mode: [*product(self._plan.targets, [mode])] for mode in self._plan.modes}
        )

    def _figures(self, method: PaperMethod) -> dict[str, Plot | Confusion]:
        run, (sensor, mode) = self._drawn_run, self._drawn_failure
        sound, failed = self._trials(None), self._trials(self._drawn_failure)
        probability = method.probabilities(sound, method.indices(sound))[UNTREATED][run]
        true_index = self._line(method.true_indices(failed)[run, :, 0])
        return {
            "index": Plot(
                title=f"Consistency index: {sensor}, {mode.lower()} (Fig. 1)",
                x_label=SINCE_START,
                y_label="Consistency index",
                lines={
                    "LSTM": self._line(method.indices(failed)[run, :, 0]),
                    "From the true error": true_index.model_copy(update={"reference": True}),
                },
            ),
            "softmax": Plot(
                title=f"The smallest {self._test.names[0]} among the test runs (Fig. 2)",
                x_label=SINCE_START,
                y_label="Probability",
                lines={
                    f"GRU: {name}": self._line(probability[:, accident])
                    for accident, name in enumerate(self._test.names)
                },
            ),
        }

    def _line(self, values: Floats) -> Line:
        seconds = np.arange(len(values)) * self._plan.stride * self._plant.step
        return Line(x=seconds.tolist(), y=values.tolist())


def _met(tally: _Tally, groups: Mapping[str, Sequence[Failure | None]]) -> Row:
    row: Row = {}
    for name, failures in groups.items():
        met = np.stack([tally.met[failure] for failure in failures])
        row[name] = proportion(int(met.sum()), met.size, independent=met.shape[1])
    return row
