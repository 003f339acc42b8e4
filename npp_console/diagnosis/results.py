"""What the pipeline says about each step of a block."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any, Self

import numpy as np

from npp_console.plant.arrays import Bools, Floats, Ints

NO_LOCATION = -1


@dataclass(frozen=True)
class Results:
    """Every array starts with runs × time; `results[0]` is one run and starts with time."""

    probability: Floats
    """× `Model.classes`: normal, each event, unknown."""
    diagnosis: Ints
    """The verdict, as an index into `Model.verdicts`."""
    location: Ints
    """An index into `Model.locations`, or `NO_LOCATION`."""
    confidence: Floats
    """The probability of the verdict; while diagnosing, that of the leading class."""
    blind: Bools
    """Too many inputs are lost to diagnose."""
    foreign: Bools
    """The readings do not look like this plant's: other units, or another plant."""
    consistency: Floats
    """× inputs: 0 is failed, 1 is sound."""
    flagged: Bools
    """× inputs: the sensor is called failed."""
    missing: Bools
    """× inputs: there was no reading, so the estimate stands in for it."""
    estimate: Floats
    """× inputs: what the sensor should read, in its own unit."""
    filtered: Floats
    """× inputs: the reading, or a flagged or missing one's estimate, after the filter."""
    features: Floats
    """× features: what the classifier was given, kept so that a verdict can be explained."""

    def __getitem__(self, index: Any) -> Self:
        return type(self)(*(getattr(self, field.name)[index] for field in fields(self)))

    @classmethod
    def joined(cls, parts: Sequence[Self], axis: int) -> Self:
        columns = ([getattr(part, field.name) for part in parts] for field in fields(cls))
        return cls(*(np.concatenate(column, axis=axis) for column in columns))
