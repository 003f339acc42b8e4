"""Runs with no malfunction, which are scored apart: one wrong name is lost among many events."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from npp_console.diagnosis.results import Results
from npp_console.learning.examples import Example
from npp_console.learning.trials import LEAD_SECONDS
from npp_console.plant.definition import NORMAL


@dataclass(frozen=True)
class HealthyExample(Example):
    failed: tuple[int, ...] = ()
    """The inputs that had failed in the simulation, where controllers acted on them."""

    @property
    def handling(self) -> str:
        """What the operator or a controller did."""
        is_normal = self.label.event == NORMAL
        if self.failed:
            return "controller misled" if is_normal else "tripped by a controller"
        if not is_normal:
            return "upset"
        return "line-up changed" if self.lined_up else "left alone"


def as_healthy(example: Example) -> HealthyExample:
    return HealthyExample(**vars(example))


def as_misled(example: Example) -> HealthyExample:
    """The failure stays in the readings, since the plant has answered it."""
    failed = np.flatnonzero((example.readings != example.truth).any(axis=0))
    whole = replace(example, truth=None, label=replace(example.label, start=LEAD_SECONDS[0]))
    return HealthyExample(**vars(whole), failed=tuple(failed.tolist()))


def without_due_flags(examples: Sequence[Example], results: Results) -> Results:
    """The trials do not know of those failures, and would count their flags as false."""
    flagged = results.flagged.copy()
    for flags, example in zip(flagged, examples, strict=True):
        if isinstance(example, HealthyExample):
            flags[:, example.failed] = False
    return replace(results, flagged=flagged)
