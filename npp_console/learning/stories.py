"""What the plant does in a training episode: a recording retold, or an event that was made up.

Arrays are beats × sensors, in shares of span.
"""

from dataclasses import dataclass, replace

import numpy as np

from npp_console.diagnosis.model import Design
from npp_console.learning.corpus import Recording
from npp_console.learning.examples import stretched
from npp_console.plant.arrays import Floats, Ints
from npp_console.plant.definition import NORMAL, UNKNOWN

_USUAL_LEAD_SECONDS = (30.0, 420.0)
_LONG_LEAD_SECONDS = 4000.0
_AFTER_SECONDS = (400.0, 1100.0)
_VISIBLE = 0.03
"""A made-up event counts as one once enough instruments are this far off, as a share of span."""
_FEWEST_VISIBLE = 3
_PART_CREDIT = 0.05
"""Naming one of two events that come together earns this share of the credit for unknown."""


@dataclass(frozen=True)
class Story:
    truth: Floats
    readings: Floats
    credit: Floats
    """Beats × classes: how right each answer would be."""
    location: Ints
    """For each beat, the index of the event's location, or -1."""
    onset: int
    source: int | None
    """Which recording this retells; None if it was made up."""


class Storyteller:
    def __init__(
        self, design: Design, recordings: list[Recording], rng: np.random.Generator
    ) -> None:
        self._design, self._recordings, self._rng = design, recordings, rng
        names = [recording.label.event for recording in recordings]
        self._class_of = np.array([design.classes.index(name) for name in names])
        self._normals = np.flatnonzero(self._class_of == 0)
        self._is_event = np.array([name not in (NORMAL, UNKNOWN) for name in names])
        self._balance = 1 / np.bincount(self._class_of)[self._class_of]
        self._balance[self._normals] *= 1 + len(design.events) / 12
        self._balance[self._class_of == len(design.classes) - 1] *= len(design.events) / 12
        self.difficulty = np.ones(len(recordings))
        """The recent loss on each recording. Hard ones, such as small leaks, are told more often."""
        sensors = design.sensors
        self._partitions = [
            np.unique(keys, return_inverse=True)[1]
            for keys in (
                [sensor.channel_of or sensor.tag for sensor in sensors],
                [sensor.family or sensor.channel_of or sensor.tag for sensor in sensors],
                [sensor.group for sensor in sensors],
            )
        ]
        self._is_state = np.array([bool(sensor.states) for sensor in sensors])

    def tell(self, made_up: float) -> Story:
        chance = self._rng.random()
        if chance < made_up and self._is_event.any():
            return self._made_up()
        return self._steady() if chance > 0.93 else self._retold(self._pick())

    def _pick(self, events_only: bool = False) -> int:
        weights = self._balance * (
            self._is_event if events_only else np.sqrt(self.difficulty + 0.03)
        )
        return int(self._rng.choice(len(weights), p=weights / weights.sum()))

    def _beats(self, seconds: float) -> int:
        return max(1, round(seconds / self._design.beat))

    def _lead(self) -> int:
        return self._beats(self._rng.uniform(*_USUAL_LEAD_SECONDS))

    def _retold(self, index: int) -> Story:
        """A recording with another start and length, so that the clock tells nothing."""
        rng, recording = self._rng, self._recordings[index]
        remaining = max(1, len(recording.truth) - recording.onset)
        after = self._beats(rng.uniform(*_AFTER_SECONDS))
        chance = rng.random()
        if chance < 0.02:
            lead = self._beats(rng.uniform(0, _LONG_LEAD_SECONDS))
        elif chance < 0.07 or (recording.onset == 0 and chance < 0.6):
            lead = recording.onset if chance < 0.04 else 0
        elif chance < 0.15:
            lead = -int(remaining * rng.random() ** 2)
        else:
            lead = self._lead()
        if rng.random() < 0.12:
            after = remaining
        return self._placed(index, lead, max(1, min(after, remaining + min(lead, 0))))

    def _placed(self, index: int, lead: int, after: int) -> Story:
        """`lead` beats of normal running, then `after` of the event; below 0, it is under way."""
        rng, recording, design = self._rng, self._recordings[index], self._design
        since = np.arange(-lead, max(-lead, 0) + after, dtype=float)
        pace = np.exp(rng.normal(0, 0.08)) if rng.random() < 0.4 else 1.0
        positions = recording.onset + np.where(since > 0, since * pace, since)
        if lead > recording.onset > 2 and rng.random() < 0.25:
            positions[:lead] = np.linspace(
                rng.uniform(0, recording.onset - 1), recording.onset - 1, lead
            )
        truth = stretched(recording.truth, positions)
        sound = recording.readings is recording.truth
        readings = truth if sound else stretched(recording.readings, positions)
        onset = max(lead, 0)
        if recording.onset == 0 and recording.label.event != NORMAL and len(self._normals):
            # The run's first row may already show the event.
            truth[:onset] = readings[:onset] = self._recordings[rng.choice(self._normals)].truth[0]

        credit = np.zeros((len(truth), len(design.classes)), dtype=np.float32)
        credit[:onset, 0] = 1
        credit[onset:, self._class_of[index]] = 1
        for part in recording.parts:
            if part in design.classes:
                credit[onset:, design.classes.index(part)] = _PART_CREDIT
        location = np.full(len(truth), -1)
        if recording.label.location in design.locations:
            location[onset:] = design.locations.index(recording.label.location)
        return Story(truth, readings, credit, location, onset, index)

    def _steady(self) -> Story:
        """Any run's starting state, held: no operating point may stand for an event."""
        index = self._pick()
        length = self._beats(self._rng.choice([900, 1500, _LONG_LEAD_SECONDS], p=[0.5, 0.35, 0.15]))
        story = self._placed(index, length, 0)
        return replace(story, onset=self._lead(), source=None)

    def _made_up(self) -> Story:
        """Something that no recording shows, so that the model learns to say unknown."""
        rng = self._rng
        lead = self._lead() if rng.random() < 0.9 else 1
        after = self._beats(rng.uniform(*_AFTER_SECONDS))
        first = self._placed(self._pick(events_only=True), lead, after)
        delay = 0 if rng.random() < 0.7 else int(rng.integers(after // 2 + 1))
        second = self._placed(self._pick(events_only=True), lead + delay, after - delay)
        start = first.truth[lead - 1]
        one, other = first.truth - start, second.truth - second.truth[lead + delay - 1]
        one[:lead], other[: lead + delay] = 0, 0
        calm = first.truth - one

        recipe = rng.random()
        if recipe < 0.15:
            moved = (
                np.where(np.abs(one) > np.abs(other), one, other) if recipe < 0.1 else one + other
            )
        elif recipe < 0.4:
            moved = np.where(self._some_sensors(rng.uniform(0.1, 0.6)), other, one)
        elif recipe < 0.55:
            moved = one * np.where(
                self._some_sensors(rng.uniform(0.2, 0.7)), rng.choice([0, 0, -1]), 1
            )
        elif recipe < 0.77:
            moved = one + self._wandering(len(one), lead + delay)
        elif recipe < 0.97:
            moved = self._wandering(len(one), lead)
        else:
            # Another plant, or other units: wrong from the first sample.
            moved = one + self._some_sensors(rng.uniform(0.2, 1)) * rng.normal(0, 0.2, len(start))
        truth = (calm + moved).clip(0, 1).astype(np.float32)
        truth[:, self._is_state] = truth[:, self._is_state].round()

        # Each thing that the story was made from stays a right answer until it is left behind.
        credit = np.zeros_like(first.credit)
        credit[:, -1] = 1
        normal = np.zeros_like(credit)
        normal[:, 0] = 1
        for like, answers in (
            (calm, normal),
            (first.truth, first.credit),
            (calm + other, second.credit),
        ):
            gaps = np.abs(truth - like.clip(0, 1))
            distinct = self._count_quantities(gaps > _VISIBLE)
            left = np.maximum.accumulate(distinct)[:, None]
            credit = np.maximum(
                credit, answers * np.where(left >= _FEWEST_VISIBLE, 0, np.where(left == 2, 0.3, 1))
            )
            credit[np.maximum.accumulate(np.nan_to_num(gaps).max(axis=1)) < 1e-4, -1] = 0
        return Story(truth, truth, credit, np.full(len(truth), -1), lead, None)

    def _count_quantities(self, chosen: Floats) -> Ints:
        """Redundant channels count once."""
        firsts = np.unique(self._partitions[0], return_index=True)[1]
        counts: Ints = chosen[:, firsts].sum(axis=1)
        return counts

    def _some_sensors(self, share: float) -> Floats:
        """A random choice that keeps channels, like loops or whole systems together."""
        partition = self._partitions[self._rng.integers(len(self._partitions))]
        chosen: Floats = (self._rng.random(partition.max() + 1) < share)[partition]
        return chosen

    def _wandering(self, length: int, onset: int) -> Floats:
        """A few quantities that move smoothly and together, as in a transient and not a failure."""
        rng = self._rng
        partition = self._partitions[rng.integers(2)]
        groups = partition.max() + 1
        count = min(groups, int(rng.choice([2, 3, 4, 5, 6, 8, 12])))
        seconds = (np.arange(length) - onset + rng.random()).clip(0)[:, None] * self._design.beat
        lags = np.exp(rng.uniform(np.log(8), np.log(400)) + rng.normal(0, 0.7, count))
        shapes = (1 - np.exp(-seconds / lags)) ** rng.choice([1, 1, 2], count)
        shapes *= np.exp(-seconds / (lags * rng.choice([4, 1e6, 1e6], count)))
        sizes = np.exp(rng.uniform(np.log(0.04), np.log(0.5)) + rng.normal(0, 0.6, count))
        moves = np.zeros((length, groups))
        moves[:, rng.choice(groups, count, replace=False)] = (
            shapes * sizes * rng.choice([-1, 1], count)
        )
        return moves[:, partition]
