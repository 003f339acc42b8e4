"""The paper's method, trained: a consistency index finds the failed sensor, and one of four
treatments lets a GRU name the accident without it."""

from collections.abc import Sequence

import numpy as np

from npp_console.learning.evaluation.scoring import Progress
from npp_console.learning.studies.runs import StudyRuns
from npp_console.learning.studies.sensor_faults.imputation import Imputer
from npp_console.learning.studies.sensor_faults.networks import (
    AccidentClassifier,
    ConsistencyNetwork,
)
from npp_console.learning.studies.sensor_faults.plan import Effort, Plan
from npp_console.learning.trials import Trials, trials_with
from npp_console.plant.arrays import Floats
from npp_console.plant.definition import Plant
from npp_console.plant.spans import Spans
from npp_console.runs.faults import SensorFault

UNTREATED = "No treatment"
_ZERO_INDEX_ERROR = 0.1
"""The index falls in a straight line from 1 for no error to 0 for this share of span."""
_FAILED_BELOW = 0.5
_NARROWEST_RANGE = 0.05
_FAULTY_COPIES, _SOUND_COPIES = 12, 4


class PaperMethod:
    """Takes trials of all the plant's inputs, and reads the paper's parameters on its stride."""

    def __init__(
        self,
        plan: Plan,
        effort: Effort,
        plant: Plant,
        runs: StudyRuns,
        seed: int,
        progress: Progress,
    ) -> None:
        self._plan, self._plant = plan, plant
        tags = [sensor.tag for sensor in plant.inputs]
        self._columns = [tags.index(tag) for tag in plan.parameters]
        self._spans = Spans([plant.inputs[column] for column in self._columns])
        self._targets = np.array([plan.parameters.index(tag) for tag in plan.targets.values()])
        shares = self._shares(runs.readings)
        self._lowest = shares.min(axis=(0, 1))
        self._range = np.ptp(shares, axis=(0, 1)).clip(min=_NARROWEST_RANGE)

        sound, schedule = self._scaled(runs.readings), effort.classifier_schedule
        progress("Training the GRU and GRU-D")
        self._gru = AccidentClassifier(sound, runs.classes, schedule, seed)
        self._gru_d = AccidentClassifier(sound, runs.classes, schedule, seed, self._targets)
        progress("Fitting MissForest and MICE")
        self._imputers = {
            name: Imputer(sound, self._targets, effort.imputation_rows, trees, seed)
            for name, trees in (("MissForest", effort.trees), ("MICE", None))
        }
        progress("Training the consistency index")
        self._index = self._train_index(runs, effort, seed)

    def true_indices(self, trials: Trials) -> Floats:
        errors = np.abs(self._shares(trials.readings) - self._shares(trials.truth))
        indices: Floats = (1 - errors[..., self._targets] / _ZERO_INDEX_ERROR).clip(min=0)
        return indices

    def indices(self, trials: Trials) -> Floats:
        """Runs × time × target sensors."""
        return self._index.indices(self._scaled(trials.readings))

    def probabilities(self, trials: Trials, indices: Floats) -> dict[str, Floats]:
        """Under each treatment. A sensor is left out from the moment that its index first falls."""
        scaled = self._scaled(trials.readings)
        has_failed = np.logical_or.accumulate(indices < _FAILED_BELOW, axis=1)
        masked = scaled.copy()
        masked[..., self._targets] = np.where(has_failed, np.nan, scaled[..., self._targets])
        return {
            UNTREATED: self._gru.probability(scaled),
            "GRU-D": self._gru_d.probability(masked),
            **{
                name: self._gru.probability(its.filled(masked))
                for name, its in self._imputers.items()
            },
        }

    def _train_index(self, runs: StudyRuns, effort: Effort, seed: int) -> ConsistencyNetwork:
        rng, plan = np.random.default_rng(seed), self._plan
        tags, kinds = [*plan.targets.values()], [*plan.modes.values()]

        def any_fault() -> Sequence[SensorFault]:
            tag, kind = tags[rng.integers(len(tags))], kinds[rng.integers(len(kinds))]
            return [SensorFault(tag=tag, kind=kind, at=rng.uniform(0, plan.latest_failure))]

        samples, indices = [], []
        for copy in range(_FAULTY_COPIES + _SOUND_COPIES):
            faults = [any_fault() if copy < _FAULTY_COPIES else () for _ in runs.labels]
            trials = trials_with(
                runs.readings, runs.labels, faults, self._plant.inputs, self._plant.step
            )
            samples.append(self._scaled(trials.readings))
            indices.append(self.true_indices(trials))
        copied = np.tile(np.arange(len(runs.labels)), len(samples))
        return ConsistencyNetwork(
            np.concatenate(samples), np.concatenate(indices), copied, effort.index_schedule, seed
        )

    def _shares(self, readings: Floats) -> Floats:
        return self._spans.to_share(readings[:, :: self._plan.stride, self._columns]).clip(0, 1)

    def _scaled(self, readings: Floats) -> Floats:
        scaled: Floats = (self._shares(readings) - self._lowest) / self._range
        return np.ascontiguousarray(scaled)
