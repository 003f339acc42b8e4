"""Failures that imitate the leading symptom of a small event, to be shown on a healthy plant.

Drawn at random, the one drift that looks like a small leak comes up a hundredth as often as it.
"""

from collections import Counter

import numpy as np

from npp_console.diagnosis.health import MOST_FAILED, shares_of_quantity
from npp_console.diagnosis.model import Design
from npp_console.learning.corpus import Recording
from npp_console.learning.examples import VISIBLE
from npp_console.plant.arrays import Bools
from npp_console.runs.faults import FaultKind

_SECONDS_INTO_EVENT = (30, 120)
_FAINT = 0.01
_LEADING = 2
_KINDS: dict[int, tuple[FaultKind, ...]] = {
    1: ("step", "step", "slow_drift_up", "slow_drift_up", "rapid_drift_up", "oscillation"),
    -1: ("step", "step", "slow_drift_down", "slow_drift_down", "rapid_drift_down", "oscillation"),
}

type Decoy = tuple[int, FaultKind, int]
"""A column, how it fails, and which way."""


class Decoys:
    def __init__(self, design: Design, recordings: list[Recording], erratic: Bools) -> None:
        shares = shares_of_quantity(design.sensors)
        counts: Counter[tuple[int, int]] = Counter()
        beats = [round(seconds / design.beat) for seconds in _SECONDS_INTO_EVENT]
        for run in recordings:
            if run.label.event not in design.events or not run.onset:
                continue
            for moved in run.moves_after(beats) * ~erratic:
                sizes = np.abs(moved)
                if shares @ (sizes > VISIBLE) <= MOST_FAILED:
                    leading = [i for i in np.argsort(-sizes)[:_LEADING] if sizes[i] > _FAINT]
                    counts.update((int(i), int(np.sign(moved[i]))) for i in leading)
        self.symptoms = [*counts]
        """Each column that leads some small event, and which way it moves."""
        self._weights = np.sqrt([*counts.values()])

    def draw(self, rng: np.random.Generator) -> Decoy:
        chosen = rng.choice(len(self.symptoms), p=self._weights / self._weights.sum())
        column, sign = self.symptoms[chosen]
        return column, _KINDS[sign][rng.integers(len(_KINDS[sign]))], sign
