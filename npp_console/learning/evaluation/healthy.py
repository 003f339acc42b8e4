"""Runs with no malfunction, which are scored apart: one wrong name is lost among many events."""

from dataclasses import dataclass, replace

import numpy as np

from npp_console.learning.examples import Example
from npp_console.learning.trials import LEAD_SECONDS, SECONDS_AFTER
from npp_console.plant.definition import NORMAL


@dataclass(frozen=True)
class HealthyExample(Example):
    @property
    def handling(self) -> str:
        """What the operator or a controller did."""
        is_normal = self.label.event == NORMAL
        if self.already_failed:
            return "controller misled" if is_normal else "tripped by a controller"
        if not is_normal:
            return "upset"
        return "line-up changed" if self.lined_up else "left alone"


def as_healthy(example: Example) -> HealthyExample:
    return HealthyExample(**vars(example))


def as_misled(example: Example) -> HealthyExample | None:
    """None if nothing has failed yet, or the plant trips too late in a trial for it to show."""
    failed = tuple(np.flatnonzero((example.readings != example.truth).any(axis=0)).tolist())
    if not failed or example.label.start > SECONDS_AFTER:
        return None
    label = replace(example.label, start=LEAD_SECONDS[0])
    return as_healthy(replace(example, truth=None, label=label, already_failed=failed))
