"""What the plant does in a training episode: a recording, retold with another start and pace.

Arrays are beats × sensors, in shares of span.
"""

from dataclasses import dataclass, replace
from enum import IntEnum

import numpy as np

from npp_console.diagnosis.model import Design
from npp_console.learning.corpus import Recording
from npp_console.learning.examples import stretched
from npp_console.learning.straying import Straying
from npp_console.plant.arrays import Bools, Floats, Ints
from npp_console.plant.definition import NORMAL, UNKNOWN

_STEADY_SHARE = 0.08
_LEAD_SECONDS = (30.0, 420.0)
_LONG_LEAD_SECONDS = 4000.0
_AFTER_SECONDS = (400.0, 1100.0)
_SHIFT_SECONDS = (3600.0, 10800.0)
_PART_CREDIT = 0.35
"""Naming one of two events that come together earns this share of the credit for unknown."""


class Weakness(IntEnum):
    """How a model can fare badly on a recording."""

    STRANGE = 0
    """A taught event looks unknown as it begins."""
    UNDER_WAY = 1
    """It is mistaken in a run that opens minutes into it."""
    MISTAKEN = 2
    """At any time, a wrong event leads or a true reading is blamed."""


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
    """Which recording this retells, if any."""
    made_up: bool = False
    stray: Floats | float = 0.0
    """Added to the readings of sound sensors. It is no failure, and no estimate can foresee it."""


class Storyteller:
    def __init__(
        self, design: Design, recordings: list[Recording], straying: float, rng: np.random.Generator
    ) -> None:
        self._design, self._recordings, self._rng = design, recordings, rng
        self._straying_share = straying
        self._straying = Straying(recordings, design.beat) if straying else None
        names = [recording.label.event for recording in recordings]
        self._class_of = np.array([design.classes.index(name) for name in names])
        self._normals = np.flatnonzero(self._class_of == 0)
        self._is_event = np.array([name not in (NORMAL, UNKNOWN) for name in names])
        self._is_operable = np.isin(names, design.operable)
        is_told = np.array([{*run.parts[1:]}.isdisjoint(design.operable) for run in recordings])
        is_told &= [not run.sequel or run.sequel.shows < np.inf for run in recordings]
        # Sequels are unknown, which is the last class, but get a share of their own.
        kinds = self._class_of + [run.sequel is not None for run in recordings]
        self._balance = is_told / np.bincount(kinds, is_told).clip(1)[kinds]
        self._balance[self._normals] *= 1.5 + len(design.events) / 7
        self._balance[kinds == len(design.classes) - 1] *= len(design.events) / 12
        self._balance[kinds == len(design.classes)] *= len(design.events) / 6
        self._normal_ends = np.array([recordings[index].truth[-1] for index in self._normals])
        lengths = np.array([len(run.truth) - run.onset for run in recordings])
        self._is_shift = lengths >= self._beats(_SHIFT_SECONDS[0]) - 1
        self._shifts = 0.0
        self.difficulty = np.ones(len(recordings))
        """The recent loss on each recording."""
        self._revisits, self._weaknesses = 0.0, np.zeros((len(Weakness), len(recordings)))

    @property
    def has_events(self) -> bool:
        return bool(self._is_event.any())

    def revisit(self, share: float, weaknesses: Floats) -> None:
        """From now on, draw this share of the stories by `survey.weaknesses`."""
        self._weaknesses = weaknesses.astype(float) * (self._balance > 0)
        self._revisits = share * self._weaknesses.any()

    def add_shifts(self, share: float) -> None:
        """From now on, make this share of the stories last for an hour or more, if any run does."""
        self._shifts = share * self._is_shift.any()

    def tell(self) -> Story:
        if self._revisits and self._rng.random() < self._revisits:
            return self._revisited()
        if self._shifts and self._rng.random() < self._shifts:
            return self._shift()
        return self._steady() if self._rng.random() < _STEADY_SHARE else self._retold(self._pick())

    def usual_lengths(self) -> tuple[int, int]:
        """Beats before an event, and after its start."""
        before, after = (self._rng.uniform(*span) for span in (_LEAD_SECONDS, _AFTER_SECONDS))
        return self._beats(before), self._beats(after)

    def any_event(self, lead: int, after: int, unlike: Story | None = None) -> Story:
        chances = self._is_event
        if unlike is not None:
            others = (
                chances & ~self._is_operable & (self._class_of != self._class_of[unlike.source])
            )
            chances = others if others.any() else chances
        return self._placed(self._pick(chances), lead, after)

    def way_to_another_state(self, state: Floats) -> Floats:
        """From `state` to where some normal run ends: the further, the likelier."""
        ways = np.nan_to_num(np.vstack([state, *self._normal_ends]) - state)
        weights = np.square(ways, dtype=float).sum(axis=1) + 1e-9
        way: Floats = self._rng.choice(ways, p=weights / weights.sum())
        return way

    def _pick(self, chances: Bools | None = None) -> int:
        """By default, hard recordings come up more."""
        weights = self._balance * (np.sqrt(self.difficulty + 0.03) if chances is None else chances)
        return int(self._rng.choice(len(weights), p=weights / weights.sum()))

    def _beats(self, seconds: float) -> int:
        return max(1, round(seconds / self._design.beat))

    def _revisited(self) -> Story:
        chances = self._weaknesses.ravel() / self._weaknesses.sum()
        drawn = int(self._rng.choice(len(chances), p=chances))
        weakness, index = divmod(drawn, len(self._recordings))
        if weakness == Weakness.STRANGE:
            return self._retold(index)
        recording, (lead, after) = self._recordings[index], self.usual_lengths()
        remaining = max(1, len(recording.truth) - recording.onset)
        if weakness == Weakness.MISTAKEN:
            return self._placed(index, lead, min(self._beats(_AFTER_SECONDS[1]), remaining))
        skipped = int(remaining * self._rng.random() ** 2 / 2)
        return self._placed(index, -skipped, min(after, remaining - skipped))

    def _retold(self, index: int) -> Story:
        """A recording with another start and length, so that the clock tells nothing."""
        rng, recording = self._rng, self._recordings[index]
        remaining = max(1, len(recording.truth) - recording.onset)
        lead, after = self.usual_lengths()
        if recording.sequel:
            return self._placed(index, lead, remaining)
        is_long_calm = recording.label.event == NORMAL and remaining > 2 * after
        chance = rng.random()
        if recording.onset > 2 * self._beats(_LEAD_SECONDS[1]) and chance > 0.2:
            # Otherwise a long calm would itself speak against any event.
            lead = recording.onset
        elif chance < 0.02:
            lead = self._beats(rng.uniform(0, _LONG_LEAD_SECONDS))
        elif chance < 0.07 or (recording.onset == 0 and chance < 0.6):
            lead = recording.onset if chance < 0.04 else 0
        elif chance < 0.2 or (is_long_calm and chance < 0.7):
            lead = -int(remaining * rng.random() ** rng.choice([1, 3]))
        if rng.random() < 0.14:
            after = remaining
        after = max(1, min(after, remaining + min(lead, 0)))
        return self._placed(index, lead, after, may_stray=bool(self._is_event[index]))

    def _placed(self, index: int, lead: int, after: int, may_stray: bool = False) -> Story:
        """`lead` beats of normal running, then `after` of the event; below 0, it is under way."""
        rng, recording, design = self._rng, self._recordings[index], self._design
        since = np.arange(-lead, max(-lead, 0) + after, dtype=float)
        pace = np.exp(rng.normal(0, 0.08)) if rng.random() < 0.4 else 1.0
        # An event need not start on a beat.
        phase = rng.uniform(-0.5, 0.5) if rng.random() < 0.3 else 0.0
        positions = recording.onset + np.where(since >= 0, since * pace + phase, since)
        if lead > recording.onset > 2 and rng.random() < 0.25:
            positions[:lead] = np.linspace(
                rng.uniform(0, recording.onset - 1), recording.onset - 1, lead
            )
        truth = stretched(recording.truth, positions)
        readings = truth if recording.is_sound else stretched(recording.readings, positions)
        onset = max(lead, 0)
        if recording.onset == 0 and recording.label.event != NORMAL and len(self._normals):
            # The run's first row may already show the event.
            truth[:onset] = readings[:onset] = self._recordings[rng.choice(self._normals)].truth[0]

        credit = np.zeros((len(truth), len(design.classes)), dtype=np.float32)
        credit[:onset, 0] = 1
        credit[onset:, self._class_of[index]] = 1
        if recording.faint_until:
            credit[positions < recording.faint_until, 0] = 1
        for part in recording.parts:
            if part in design.classes:
                credit[onset:, design.classes.index(part)] = _PART_CREDIT
        if sequel := recording.sequel:
            first, second = map(design.classes.index, recording.parts)
            credit[onset:, first] = positions[onset:] < sequel.shows
            is_early = positions < sequel.begins
            credit[is_early, -1] = credit[is_early, second] = 0
        location = np.full(len(truth), -1)
        if recording.label.location in design.locations:
            location[onset:] = design.locations.index(recording.label.location)
        story = Story(truth, readings, credit, location, onset, index)
        if may_stray and self._straying and rng.random() < self._straying_share:
            return replace(story, stray=self._straying.draw(index, positions, rng))
        return story

    def _shift(self) -> Story:
        """An hour or more of a long run, in which a slight suspicion has time to grow."""
        # Events' runs far outweigh the normal ones, which are to have half.
        of_one_kind = self._is_shift & (self._is_event == (self._rng.random() < 0.5))
        index = self._pick(of_one_kind if of_one_kind.any() else self._is_shift)
        recording = self._recordings[index]
        remaining = len(recording.truth) - recording.onset
        length = min(self._beats(self._rng.uniform(*_SHIFT_SECONDS)), remaining)
        skipped = self._rng.integers(remaining - length + 1) * self._rng.integers(2)
        return self._placed(index, -int(skipped) or recording.onset, length)

    def _steady(self) -> Story:
        """Any run's starting state, held: no operating point may stand for an event."""
        index = self._pick()
        length = self._beats(self._rng.choice([900, 1500, _LONG_LEAD_SECONDS], p=[0.5, 0.35, 0.15]))
        story = self._placed(index, length, 0)
        return replace(story, onset=self.usual_lengths()[0], source=None)
