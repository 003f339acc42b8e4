"""A trained model and its file."""

from dataclasses import asdict, dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Literal, Self

import h5py
import numpy as np
from pydantic import Field, ValidationError

from npp_console.diagnosis.filters import Filter
from npp_console.diagnosis.network import Network
from npp_console.plant.arrays import Floats, Ints
from npp_console.plant.definition import DIAGNOSING, NORMAL, UNKNOWN, Sensor
from npp_console.plant.errors import InputError
from npp_console.plant.files import Schema, replacing

_FILE_TYPE = "model"
_FORMAT = 1
_REMEDY = "`npp-console train` makes a plant's model."
NOISE_MARGIN = 3
"""A move counts only beyond this many times a reading's noise."""


class Design(Schema):
    """What a model reads and what it can say, as opposed to what it has learned."""

    sensors: tuple[Sensor, ...]
    step: float = Field(gt=0)
    stride: int = Field(default=1, ge=1)
    """Steps to a beat: the networks run once a beat, on the beat's pooled samples."""
    filter: Filter
    repair: Literal["estimate", "decay"] = "estimate"
    caution: float = Field(default=1.0, ge=1)
    """A wrong name costs more than none, so decisions count unknown's odds this many times."""
    caution_with_failures: float | None = Field(default=None, ge=1)
    """For the verdict on an event, if a few sensors have plainly failed and explain the doubt."""
    events: dict[str, tuple[str, ...]]
    """Each event, with the locations that it can have."""
    operable: tuple[str, ...] = ()
    """Events that an operator may bring about during another, and which therefore oust none."""
    zeroing: bool = False
    """Whether the classifier is spared the offsets that the instruments show as a run opens."""

    @property
    def beat(self) -> float:
        return self.step * self.stride

    @cached_property
    def classes(self) -> tuple[str, ...]:
        return (NORMAL, *self.events, UNKNOWN)

    @property
    def steering(self) -> Ints:
        return np.flatnonzero([sensor.steers for sensor in self.sensors])

    @property
    def groups(self) -> Ints:
        """For each sensor, the number of its group."""
        return np.unique([sensor.group for sensor in self.sensors], return_inverse=True)[1]

    @cached_property
    def indications(self) -> tuple[int, ...]:
        return tuple(column for column, sensor in enumerate(self.sensors) if sensor.states)

    @cached_property
    def locations(self) -> tuple[str, ...]:
        return tuple(sorted({place for places in self.events.values() for place in places}))


@dataclass(frozen=True)
class Scales:
    """What the training runs showed of each input, as columns of shares of span."""

    normal: Floats
    """The usual reading in normal running."""
    normal_spread: Floats
    """How far readings stray from it in normal running, noise included."""
    noise_floor: Floats
    """Changes smaller than this count for little, however quiet the signal."""
    lowest: Floats
    highest: Floats
    rarity: Floats
    """× levels, evenly across the span: how seldom the true value was there, in decades."""
    factors: Floats
    """× factors: the ways in which readings vary together in normal running, as with power."""
    factor_weights: Floats
    """Factors × inputs: these turn distances from normal into the amount of each factor."""
    factor_spread: Floats
    """How far readings stray in normal running beyond what the factors explain."""


@dataclass(frozen=True)
class Envelope:
    """What each input reads in normal running, give or take."""

    centre: Floats
    """Inputs × terms that describe the load, as is `width`."""
    width: Floats
    lone_shares: Floats
    """For each class, the share of its runs in which only one quantity had moved after minutes."""


@dataclass(frozen=True)
class Ranges:
    """Classes × inputs: the values that training showed in each class, in shares of span."""

    lowest: Floats
    highest: Floats

    def excess(self, row: int | slice, levels: Floats, noise: Floats) -> Floats:
        """How far levels, ... × inputs × runs, are outside a class's range, noise aside."""
        lowest, highest = self.lowest[row, :, None], self.highest[row, :, None]
        beyond: Floats = np.maximum(lowest - levels, levels - highest) - NOISE_MARGIN * noise
        return beyond


@dataclass(frozen=True)
class Precedents:
    """How each event moved the readings in training, while it had moved only a few of them far."""

    moves: Floats
    """Classes × typical cases × inputs, in shares of span. NaN where too little is known."""


@dataclass(frozen=True)
class Projection:
    """The principal components of the classifier's features, partly whitened.

    The features that describe the plant as a whole pass through as they are.
    """

    components: Floats
    mean: Floats

    def __call__(self, features: Floats) -> Floats:
        projected: Floats = self.components @ (features - self.mean)
        return projected


@dataclass(frozen=True)
class Decay:
    """GRU-D's learned rates, for a model that is repaired by decay."""

    feature_rates: Floats
    memory_rates: Floats


@dataclass(frozen=True)
class Model:
    design: Design
    scales: Scales
    projection: Projection
    estimator: Network
    monitor: Network
    classifier: Network
    decay: Decay | None = None
    envelope: Envelope | None = None
    ranges: Ranges | None = None
    precedents: Precedents | None = None
    residuals: Ranges | None = None
    """How far sound readings were from their estimates in each event's first minutes."""
    openings: Ranges | None = None
    """The same for single samples, in each event's first beats alone."""
    reach: Ranges | None = None
    """One row: how far a healthy plant's readings got from the envelope's centre, in tolerances."""
    seen: frozenset[int] = frozenset()
    """Fingerprints of the training runs, so that a score on one of them can say so."""

    @cached_property
    def projecting_classifier(self) -> Network:
        """PCA and the classifier's first layer are both linear, so they run as one product."""
        entry = self.classifier.entry @ self.projection.components
        bias = self.classifier.entry_bias - entry @ self.projection.mean
        return replace(self.classifier, entry=entry, entry_bias=bias)

    @property
    def normal_widths(self) -> Floats:
        """How much of each input's span normal running covers. If that is not known, all of it."""
        if self.ranges is None:
            return np.ones(len(self.sensors), dtype=np.float32)
        widths: Floats = self.ranges.highest[0] - self.ranges.lowest[0]
        return widths

    @property
    def sensors(self) -> tuple[Sensor, ...]:
        return self.design.sensors

    @cached_property
    def tags(self) -> tuple[str, ...]:
        return tuple(sensor.tag for sensor in self.sensors)

    @property
    def step(self) -> float:
        return self.design.step

    @property
    def classes(self) -> tuple[str, ...]:
        return self.design.classes

    @property
    def verdicts(self) -> tuple[str, ...]:
        return (*self.classes, DIAGNOSING)

    @property
    def locations(self) -> tuple[str, ...]:
        return self.design.locations

    def save(self, path: Path) -> None:
        with replacing(path) as temporary, h5py.File(temporary, "w") as file:
            file.attrs.update(type=_FILE_TYPE, format=_FORMAT)
            file["design"] = self.design.model_dump_json(exclude_defaults=False)
            file["seen"] = np.array(sorted(self.seen), dtype=np.uint32)
            for part in _PARTS:
                learned = getattr(self, part)
                for name, array in (asdict(learned) if learned else {}).items():
                    file.create_dataset(f"{part}/{name}", data=array, track_times=False)

    @classmethod
    def load(cls, path: Path) -> Self:
        if not path.is_file():
            raise InputError(f"{path} is missing. {_REMEDY}")
        try:
            with h5py.File(path, "r") as file:
                if file.attrs["type"] != _FILE_TYPE:
                    raise InputError(f"{path} is not a model.")
                if file.attrs["format"] > _FORMAT:
                    raise InputError(f"{path} needs a newer release of NPP Console.")
                parts = {
                    part: kind(**{name: np.float32(data[()]) for name, data in file[part].items()})
                    for part, kind in _PARTS.items()
                    if part in file
                }
                design = Design.model_validate_json(file["design"][()])
                return cls(design, seen=frozenset(file["seen"][()].tolist()), **parts)
        except (OSError, KeyError, TypeError, ValidationError) as error:
            raise InputError(f"{path} is damaged, or is not a model. {_REMEDY}") from error


_PARTS: dict[str, type] = {
    "scales": Scales,
    "projection": Projection,
    "estimator": Network,
    "monitor": Network,
    "classifier": Network,
    "decay": Decay,
    "envelope": Envelope,
    "ranges": Ranges,
    "precedents": Precedents,
    "residuals": Ranges,
    "openings": Ranges,
    "reach": Ranges,
}
