"""Test runs under the benchmark's conditions: a random start, noise and failed sensors."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from npp_console.learning.examples import Example
from npp_console.plant.arrays import Bools, Floats, Ints
from npp_console.plant.definition import Sensor
from npp_console.plant.spans import Spans
from npp_console.runs.faults import FAULT_KINDS, FaultSource, SensorFault
from npp_console.runs.noise import PLANT_LIKE, Noise, NoiseSource
from npp_console.runs.run import Label

LEAD_SECONDS = (100.0, 400.0)
SECONDS_AFTER = 900.0
_FAULT_SECONDS = (-70.0, 500.0)
_FAULT_KINDS = FAULT_KINDS[: FAULT_KINDS.index("dropout")]
"""Those that leave a plausible reading."""


@dataclass(frozen=True)
class Condition:
    name: str
    noise: Noise = field(default_factory=Noise)
    faults: int = 0


CONDITIONS = (
    Condition("clean"),
    Condition("noise 1 %", Noise(relative=0.01)),
    Condition("noise 3 %", Noise(relative=0.03)),
    Condition("noise 5 %", Noise(relative=0.05)),
    Condition("plant-like", PLANT_LIKE),
    Condition("1 fault", Noise(relative=0.01), faults=1),
    Condition("3 faults", Noise(relative=0.01), faults=3),
)


@dataclass(frozen=True)
class Trials:
    """Arrays are runs × time × sensors, in own units. Past its length, a run is padding."""

    readings: Floats
    noiseless: Floats
    """With the failures, but without the noise."""
    truth: Floats
    lengths: Ints
    labels: tuple[Label, ...]
    faults: tuple[tuple[SensorFault, ...], ...]
    step: float
    already_failed: Bools
    """Runs × sensors. They are not among `faults`, and their flags are not scored."""

    @classmethod
    def joined(cls, parts: Sequence[Trials]) -> Trials:
        lengths = np.concatenate([part.lengths for part in parts])
        steps = np.arange(lengths.max())

        def padded(blocks: Iterable[Floats]) -> Floats:
            return np.concatenate([block.take(steps, axis=1, mode="clip") for block in blocks])

        return cls(
            readings=padded(part.readings for part in parts),
            noiseless=padded(part.noiseless for part in parts),
            truth=padded(part.truth for part in parts),
            lengths=lengths,
            labels=tuple(label for part in parts for label in part.labels),
            faults=tuple(faults for part in parts for faults in part.faults),
            step=parts[0].step,
            already_failed=np.concatenate([part.already_failed for part in parts]),
        )


def with_random_start(example: Example, step: float, rng: np.random.Generator) -> Example:
    """Normal running in front, made by holding the first row, and a fixed time after the event."""
    onset, lead = round(example.label.start / step), round(rng.uniform(*LEAD_SECONDS) / step)
    last = min(onset + round(SECONDS_AFTER / step), len(example.readings) - 1)
    rows = np.arange(onset - lead, last + 1).clip(0)
    truth = None if example.truth is None else example.truth[rows]
    label = replace(example.label, start=lead * step)
    return replace(example, readings=example.readings[rows], truth=truth, label=label)


def make_trials(
    examples: Sequence[Example],
    sensors: Sequence[Sensor],
    step: float,
    condition: Condition,
    seed: int,
    random_start: bool = True,
) -> Trials:
    rng = np.random.default_rng(seed)
    if random_start:
        examples = [with_random_start(example, step, rng) for example in examples]
    lengths = np.array([len(example.readings) for example in examples])
    steps = np.arange(lengths.max())
    truth = np.stack([example.readings.take(steps, axis=0, mode="clip") for example in examples])
    labels = [example.label for example in examples]
    faults = [_draw_faults(sensors, condition.faults, label.start, rng) for label in labels]
    trials = trials_with(truth, labels, faults, sensors, step)
    for failed, example in zip(trials.already_failed, examples, strict=True):
        failed[[*example.already_failed]] = True
    noise = NoiseSource(condition.noise, Spans(sensors), seed, len(examples))
    return replace(trials, readings=noise.apply(trials.noiseless), lengths=lengths)


def trials_with(
    truth: Floats,
    labels: Sequence[Label],
    faults: Sequence[Sequence[SensorFault]],
    sensors: Sequence[Sensor],
    step: float,
) -> Trials:
    """Runs of one length, each with its given faults and no noise."""
    source, (runs, steps, _) = FaultSource(sensors), truth.shape
    for run, own in enumerate(faults):
        for fault in own:
            source.add(fault, run)
    readings = source.apply(truth, np.arange(steps) * step)
    lengths, none = np.full(runs, steps), np.zeros((runs, len(sensors)), dtype=bool)
    return Trials(
        readings, readings, truth, lengths, (*labels,), (*map(tuple, faults),), step, none
    )


def _draw_faults(
    sensors: Sequence[Sensor], count: int, start: float, rng: np.random.Generator
) -> tuple[SensorFault, ...]:
    faults = []
    for column in rng.choice(len(sensors), min(count, len(sensors)), replace=False).tolist():
        kind = _FAULT_KINDS[rng.integers(len(_FAULT_KINDS))]
        sizes = {
            "step": rng.uniform(10, 40) * rng.choice([-1, 1]),
            "oscillation": rng.uniform(10, 30),
        }
        at = max(0.0, start + rng.uniform(*_FAULT_SECONDS))
        tag, period = sensors[column].tag, rng.uniform(60, 180)
        faults.append(SensorFault(tag=tag, kind=kind, at=at, size=sizes.get(kind), period=period))
    return tuple(faults)
