"""The test runs at each level of noise, and the paper's two measures on them."""

from collections.abc import Callable, Sequence

import numpy as np

from npp_console.diagnosis.model import Model
from npp_console.diagnosis.pipeline import Pipeline
from npp_console.learning.evaluation.estimates import proportion
from npp_console.learning.evaluation.report import Estimate, Row
from npp_console.learning.evaluation.window_networks import WindowNetworks
from npp_console.learning.studies.runs import LEAD_STEPS, StudyRuns, in_batches, with_steady_lead
from npp_console.plant.arrays import Bools, Floats
from npp_console.plant.spans import Spans
from npp_console.runs.noise import Noise, NoiseSource

Filtering = Callable[[Floats], Floats]


def column_of(level: int) -> str:
    return f"{level} %"


def with_noise(readings: Floats, spans: Spans, level: int, seed: int) -> Floats:
    return NoiseSource(Noise(relative=level / 100), spans, seed, len(readings)).apply(readings)


class Examination:
    """The paper's models get the window that starts at the event. The pipeline, which is not
    told when that is, gets steady running in front of the very same samples."""

    def __init__(self, runs: StudyRuns, spans: Spans, levels: Sequence[int], seed: int) -> None:
        self.runs, self._spans = runs, spans
        led = with_steady_lead(runs.readings)
        self._heard = {level: with_noise(led, spans, level, seed + level) for level in (0, *levels)}
        self._clean = spans.to_share(self.windows(0))
        self._degree_of_one_per_cent = self._degree(self.windows(levels[0])) / levels[0]

    def windows(self, level: int) -> Floats:
        return self._heard[level][:, LEAD_STEPS + 1 :]

    def accuracies(self, networks: WindowNetworks, filtering: Filtering = np.asarray) -> list[Row]:
        """A row for each of the networks."""
        is_right = {
            level: networks.predict(self._spans.to_share(filtering(self.windows(level)))).argmax(2)
            == self.runs.classes
            for level in self._heard
        }
        members = range(len(is_right[0]))
        return [_accuracy({level: is_right[level][m] for level in is_right}) for m in members]

    def degrees(self, filtering: Filtering) -> Row:
        return self._degrees({level: filtering(self.windows(level)) for level in self._heard})

    def of_pipeline(self, model: Model) -> tuple[Row, Row, Row]:
        """Its accuracy, its accuracy on the bare windows, and its filter's noise degrees."""
        pipeline, events = Pipeline(model), [label.event for label in self.runs.labels]

        def examine(readings: Floats) -> tuple[Bools, Floats]:
            leaders, filtered = [], []
            for results in map(pipeline.run, in_batches(readings)):
                leaders += results.probability[:, -1].argmax(axis=1).tolist()
                filtered.append(results.filtered[:, -self._clean.shape[1] :])
            return np.array(model.classes)[leaders] == events, np.concatenate(filtered)

        led = {level: examine(heard) for level, heard in self._heard.items()}
        bare = {level: examine(heard[:, LEAD_STEPS:])[0] for level, heard in self._heard.items()}
        return (
            _accuracy({level: is_right for level, (is_right, _) in led.items()}),
            _accuracy(bare),
            self._degrees({level: filtered for level, (_, filtered) in led.items()}),
        )

    def _degrees(self, filtered: dict[int, Floats]) -> Row:
        return {
            column_of(level): Estimate(value=self._degree(windows) / self._degree_of_one_per_cent)
            for level, windows in filtered.items()
        }

    def _degree(self, windows: Floats) -> float:
        """The mean distance from the clean run, less each sensor's shift over the window."""
        errors = self._spans.to_share(windows) - self._clean
        return float(np.abs(errors - errors.mean(axis=1, keepdims=True)).mean())


def _accuracy(is_right: dict[int, Bools]) -> Row:
    return {
        column_of(level): proportion(int(each.sum()), len(each)) for level, each in is_right.items()
    }
