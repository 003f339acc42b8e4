"""A story as imperfect instruments would report it, with fresh noise and failures each time."""

from dataclasses import dataclass

import numpy as np

from npp_console.diagnosis.model import Design
from npp_console.learning.decoys import Decoy
from npp_console.learning.masks import Mask, credit_under
from npp_console.learning.stories import Story
from npp_console.plant.arrays import Floats, Ints
from npp_console.plant.spans import Spans
from npp_console.runs.faults import FaultKind, FaultSource, SensorFault
from npp_console.runs.noise import Noise, NoiseSource

_FAULT_COUNT_CHANCES = (0.27, 0.16, 0.15, 0.42)
_FAULT_KIND_CHANCES: dict[FaultKind, float] = {
    "stuck": 0.19,
    "slow_drift_up": 0.11,
    "slow_drift_down": 0.11,
    "rapid_drift_up": 0.09,
    "rapid_drift_down": 0.09,
    "step": 0.19,
    "oscillation": 0.14,
    "dropout": 0.02,
    "failed_high": 0.03,
    "failed_low": 0.03,
}
_TWIN_CHANCE = 0.3
_DECOY_SECONDS = (30.0, 700.0)
_FAILED_BEYOND = 0.05
"""A sensor counts as failed once its error has passed this share of span."""
_LARGE_BEYOND, _URGENT_SECONDS, _URGENCY = 0.08, 80.0, 3.0
"""A failure counts this many times in its first seconds of being large, when a flag is due."""
_WRONG_BEYOND = 0.006
_OUTLIER_BEYOND = 0.09
_MOST_COLUMNS_LOST = 0.3
_SPARSE_LOG_CHANCE, _MOST_REPEATS = 0.05, 3
_EARLY_SECONDS = (25.0, 100.0)
_EARLY_EMPHASIS = 2.5
"""An event's first minutes are a small part of a run, and the part that matters most."""
UNSURE = -1.0


@dataclass(frozen=True)
class Episode:
    """Beats first. A target is 1, 0 or `UNSURE`, which earns no loss."""

    shares: Floats
    truth: Floats
    """NaN where the estimator is not to learn it."""
    failed: Floats
    urgency: Floats
    """The weight of each value of `failed`."""
    wrong: Floats
    credit: Floats
    emphasis: Floats
    location: Ints


def pooled_noise(noise: Noise, stride: int) -> Noise:
    """What is left of it in a beat."""
    left = 1.05 / np.sqrt(stride) if stride > 1 else 1
    lessened = {"relative": noise.relative * left, "white": noise.white * left}
    return noise.model_copy(update=lessened | {"outliers": noise.outliers * left**2})


class Instruments:
    def __init__(self, design: Design, rng: np.random.Generator) -> None:
        self._design, self._rng = design, rng
        self._spans = Spans(design.sensors)

    def report(self, story: Story, noise: Noise, decoy: Decoy | None, mask: Mask) -> Episode:
        rng, spans, design = self._rng, self._spans, self._design
        length = len(story.truth)
        time = np.arange(length) * design.beat
        values = spans.from_share((story.readings + story.stray).clip(0, 1))[None]
        faults = self._draw_faults(story.onset * design.beat, time[-1])
        if decoy:
            faults = self._with_decoy(faults, decoy, time[-1])
        if mask:
            faults = self._with_mask(faults, mask, story.onset * design.beat)
        # A log with fewer rows than the model has beats repeats each, noise and all.
        is_sparse = rng.random() < _SPARSE_LOG_CHANCE
        noise = noise if is_sparse else pooled_noise(noise, design.stride)
        sound = self._failing(faults).apply(values, time)
        source = NoiseSource(noise, spans, int(rng.integers(1 << 62)))
        # A signal can fail ahead of what makes it noisy, or behind it.
        if rng.random() < 0.5:
            heard = source.apply(sound)
        else:
            heard = self._failing(faults).apply(source.apply(values), time)
        shares, quiet = spans.to_share(heard[0]).clip(0, 1), spans.to_share(sound[0]).clip(0, 1)
        # A run's first beat is a single sample.
        unpooled = 1 if is_sparse else np.sqrt(design.stride)
        shares[0] = (quiet[0] + (shares[0] - quiet[0]) * unpooled).clip(0, 1)

        error = np.abs(quiet - (story.truth + story.stray).clip(0, 1))
        broken = np.maximum.accumulate(np.abs(story.readings - story.truth) > 1e-4)
        for fault in faults:
            broken[(time >= fault.at) & (time < (fault.until or np.inf)), self._column(fault)] = (
                True
            )
        evident = np.maximum.accumulate(broken & (error > _FAILED_BEYOND))
        failed = np.where(broken, np.where(evident, 1, UNSURE), 0).astype(np.float32)
        large_for = np.maximum.accumulate(broken & (error > _LARGE_BEYOND)).cumsum(axis=0)
        is_urgent = (large_for > 0) & (large_for * design.beat <= _URGENT_SECONDS)
        urgency = np.where(is_urgent, _URGENCY, 1).astype(np.float32)
        thrown = np.abs(shares - quiet) > _OUTLIER_BEYOND + 3 * noise.relative * quiet
        wrong = (broken & evident) | (error > _WRONG_BEYOND) | thrown

        credit = credit_under(mask, story) if mask else story.credit.copy()
        self._lose_values(shares, credit)
        lost = np.isnan(shares)
        # Sensor health is learned on real physics alone; the rest is the classifier's to notice.
        untaught = (story.credit[:, -1:] > 0) & story.made_up
        unsure = lost | untaught
        failed[unsure] = UNSURE
        truth = np.where(untaught | lost.all(axis=1, keepdims=True), np.nan, story.truth)
        wrong_target = np.where(unsure, UNSURE, wrong).astype(np.float32)
        since = time - story.onset * design.beat
        early = (since >= _EARLY_SECONDS[0]) & (since <= _EARLY_SECONDS[1]) & (credit[:, 0] == 0)
        emphasis = np.where(early, _EARLY_EMPHASIS, 1).astype(np.float32)
        parts = (shares, truth, failed, urgency, wrong_target, credit, emphasis, story.location)
        episode = Episode(*parts)
        if is_sparse:
            repeats = rng.uniform(1, _MOST_REPEATS) if rng.random() < 0.5 else 2
            rows = (np.arange(length) // repeats * repeats).astype(int)
            return Episode(*(part[rows] for part in vars(episode).values()))
        return episode

    def _column(self, fault: SensorFault) -> int:
        return [sensor.tag for sensor in self._design.sensors].index(fault.tag)

    def _failing(self, faults: list[SensorFault]) -> FaultSource:
        source = FaultSource(self._design.sensors)
        for fault in faults:
            source.add(fault)
        return source

    def draw_noise(self) -> Noise:
        rng = self._rng
        chance = rng.random()
        if chance < 0.17:
            return Noise(quantum=rng.uniform(0, 0.001) if chance < 0.02 else 0)
        relative = float(rng.choice([0.01, rng.uniform(0.001, 0.02), rng.uniform(0.02, 0.055)]))
        if chance < 0.64:
            return Noise(relative=relative)
        return Noise(
            relative=0.01 if rng.random() < 0.6 else relative,
            white=rng.uniform(0.0005, 0.0015),
            offset=rng.uniform(0.003, 0.007),
            outliers=rng.uniform(0.001, 0.004),
            quantum=rng.uniform(0, 0.002) if rng.random() < 0.1 else 0,
        )

    def _draw_faults(self, onset: float, end: float) -> list[SensorFault]:
        rng, sensors = self._rng, self._design.sensors
        count = min(rng.choice(4, p=_FAULT_COUNT_CHANCES), len(sensors) // 4)
        kinds, chances = list(_FAULT_KIND_CHANCES), list(_FAULT_KIND_CHANCES.values())
        together = rng.random() < 0.08
        faults: list[SensorFault] = []
        for column in self._draw_columns(count):
            kind = kinds[rng.choice(len(kinds), p=chances)]
            at = rng.uniform(max(0, onset - 100), max(min(onset + 520, end), onset))
            if rng.random() < 0.25:
                at = rng.uniform(0, end) if rng.random() < 0.9 else 0
            if together and faults:
                at = faults[0].at
            faults.append(self._draw_fault(column, kind, at))
        return faults

    def _draw_fault(self, column: int, kind: FaultKind, at: float, sign: int = 0) -> SensorFault:
        rng = self._rng
        if kind in ("step", "oscillation"):
            size = rng.uniform(7, 42 if kind == "step" else 32) * (sign or rng.choice([-1, 1]))
        else:
            size = (2 if kind.startswith("slow") else 10) * np.exp(rng.normal(0, 0.3))
        until = at + rng.uniform(60, 500) if rng.random() < 0.1 else None
        tag, period = self._design.sensors[column].tag, rng.uniform(45, 200)
        return SensorFault(tag=tag, kind=kind, at=at, until=until, size=size, period=period)

    def _with_decoy(self, faults: list[SensorFault], decoy: Decoy, end: float) -> list[SensorFault]:
        """It takes the place of one failure, and comes when an event might."""
        column, kind, sign = decoy
        at = min(self._rng.uniform(*_DECOY_SECONDS), end / 2)
        others = [fault for fault in faults[1:] if self._column(fault) != column]
        return [self._draw_fault(column, kind, at, sign), *others]

    def _with_mask(self, faults: list[SensorFault], mask: Mask, onset: float) -> list[SensorFault]:
        """It takes the place of two failures. A column may also be absent from the start."""
        at = max(0.0, self._rng.uniform(-onset / 2, onset))
        others = [fault for fault in faults[2:] if self._column(fault) not in mask]
        return [*(self._draw_fault(column, kind, at) for column, kind in mask.items()), *others]

    def _draw_columns(self, count: int) -> Ints:
        """Now and then two channels of one quantity, which outvote the sound third."""
        sensors, rng = self._design.sensors, self._rng
        columns = rng.choice(len(sensors), count, replace=False)
        quantity = sensors[columns[0]].channel_of if count > 1 else ""
        twins = [i for i, s in enumerate(sensors) if s.channel_of == quantity and i not in columns]
        if quantity and twins and rng.random() < _TWIN_CHANCE:
            columns[1] = rng.choice(twins)
        return columns

    def _lose_values(self, shares: Floats, credit: Floats) -> None:
        """Blank out columns, scattered samples or a stretch of rows."""
        rng = self._rng
        length, count = shares.shape
        if rng.random() < 0.12:
            lost = int(np.ceil(_MOST_COLUMNS_LOST * count * rng.random() ** 2))
            first = 0 if rng.random() < 0.7 else rng.integers(length)
            shares[first:, rng.choice(count, lost, replace=False)] = np.nan
        if rng.random() < 0.06:
            shares[rng.random(shares.shape) < rng.uniform(0, 0.05)] = np.nan
        if rng.random() < 0.05:
            first = int(rng.integers(length))
            gap = slice(first, first + int(1 + 30 * rng.random() ** 2))
            shares[gap], credit[gap] = np.nan, 1
