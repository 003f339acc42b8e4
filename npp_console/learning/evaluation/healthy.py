"""Runs with no malfunction, which are scored apart: one wrong name is lost among many events."""

from dataclasses import dataclass

from npp_console.learning.examples import Example
from npp_console.plant.definition import NORMAL


@dataclass(frozen=True)
class HealthyExample(Example):
    @property
    def handling(self) -> str:
        """What the operator did."""
        if self.label.event != NORMAL:
            return "upset"
        return "line-up changed" if self.lined_up else "left alone"


def as_healthy(example: Example) -> HealthyExample:
    return HealthyExample(**vars(example))
