"""From probabilities to a verdict that is given only on sustained evidence and does not flicker."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from npp_console.diagnosis.model import Design
from npp_console.diagnosis.results import NO_LOCATION
from npp_console.diagnosis.running import streaks
from npp_console.plant.arrays import Bools, Floats, Ints

_NORMAL = 0


class Evidence(NamedTuple):
    """A probability that must be held for some time, and for at least a few beats."""

    probability: float
    seconds: float
    beats: int = 3


CONFIRM = Evidence(0.97, 20)
CONFIRM_SLOWLY = Evidence(0.9, 100)
CONFIRM_UNKNOWN = Evidence(0.9, 40)
CONFIRM_LOCATION = Evidence(0.999, 40)
OVERTURN = Evidence(0.97, 60)
"""What it takes to replace a confirmed event."""
RETURN_TO_NORMAL = Evidence(0.8, 30)
LEAVE_NORMAL = Evidence(0.75, 10, beats=2)
SETTLE_SECONDS = 400.0
"""An event that has stood this long is the initiating one: it can only give way to unknown."""
STRANGE_SECONDS = 120.0
"""After this much time as unknown, looking like a known event later proves nothing."""
PATIENCE_SECONDS = 420.0
"""Abnormal for this long without a match is unknown."""


class VerdictState(NamedTuple):
    verdict: Ints
    location: Ints
    age: Ints
    """Beats for which the verdict has stood; below zero before the first beat."""
    strange: Ints
    """Beats spent looking like nothing that was taught, since the plant was last normal."""
    streaks: Ints
    leaders: Ints


@dataclass(frozen=True)
class Verdicts:
    """Time × runs."""

    diagnosis: Ints
    location: Ints


class VerdictStage:
    def __init__(self, design: Design) -> None:
        self._beat = design.beat
        self._unknown = len(design.classes) - 1
        self._diagnosing = len(design.classes)
        rules = (
            CONFIRM,
            CONFIRM_SLOWLY,
            CONFIRM_UNKNOWN,
            OVERTURN,
            RETURN_TO_NORMAL,
            LEAVE_NORMAL,
            CONFIRM_LOCATION,
        )
        self._levels = np.array([[rule.probability] for rule in rules], dtype=np.float32)
        self._holds = np.array([[max(rule.beats, rule.seconds / design.beat)] for rule in rules])
        # Which locations each verdict can have; the last column stands for no location.
        places = [design.events.get(name, ()) for name in (*design.classes, "")]
        self._can_be_at = np.array(
            [[*(place in allowed for place in design.locations), False] for allowed in places]
        )

    def start(self, runs: int) -> VerdictState:
        return VerdictState(
            verdict=np.full(runs, self._diagnosing),
            location=np.full(runs, NO_LOCATION),
            age=np.full(runs, -1),
            strange=np.zeros(runs, dtype=int),
            streaks=np.zeros((len(self._levels), runs), dtype=int),
            leaders=np.full((2, runs), -1),
        )

    def advance(
        self, classes: Floats, places: Floats, blind: Bools, state: VerdictState
    ) -> tuple[Verdicts, VerdictState]:
        """`classes` and `places` are probabilities, time × choices × runs."""
        leader, top = classes.argmax(axis=1), classes.max(axis=1)
        place = places.argmax(axis=1)
        normal, unknown = classes[:, _NORMAL], classes[:, self._unknown]
        measures = np.stack(
            [top, top, unknown, top, normal, 1 - normal, places.max(axis=1)], axis=1
        )
        leaders = np.stack([leader, place], axis=1)
        same = leaders == np.concatenate([state.leaders[None], leaders[:-1]])
        continues = np.ones(measures.shape, dtype=bool)
        continues[:, :4], continues[:, -1] = same[:, :1], same[:, 1]
        met = (measures > self._levels) & ~blind[:, None]
        lengths = streaks(met, state.streaks, continues)
        held = lengths >= self._holds

        verdict, location, age, strange = state[:4]
        verdicts, locations = np.empty_like(leader), np.empty_like(leader)
        for step in range(len(leader)):
            strange = np.where(verdict == _NORMAL, 0, strange + met[step, 2])
            following = self._follow(verdict, age, strange, leader[step], held[step], blind[step])
            changed = following != verdict
            # What ousts the initiating event must not then be confirmed in its place.
            ousted = changed & (verdict < self._unknown) & (age * self._beat >= SETTLE_SECONDS)
            strange[ousted & (verdict != _NORMAL)] = STRANGE_SECONDS / self._beat + 1
            verdict, age = following, np.where(changed, 0, np.maximum(age, 0) + 1)
            location = np.where(changed, NO_LOCATION, location)
            shown = held[step, -1] & self._can_be_at[verdict, place[step]]
            location = np.where(shown & (location == NO_LOCATION), place[step], location)
            verdicts[step], locations[step] = verdict, location
        state = VerdictState(verdict, location, age, strange, lengths[-1], leaders[-1])
        return Verdicts(verdicts, locations), state

    def _follow(
        self, verdict: Ints, age: Ints, strange: Ints, leader: Ints, held: Bools, blind: Bools
    ) -> Ints:
        quickly, slowly, is_unknown, overturned, is_normal, is_abnormal, _ = held
        unknown, diagnosing = self._unknown, self._diagnosing
        seconds = age * self._beat
        was_normal, undecided = verdict == _NORMAL, verdict == diagnosing
        leads_event = (leader != _NORMAL) & (leader != unknown)
        familiar = strange * self._beat < STRANGE_SECONDS

        # With no event confirmed. Later lines take precedence.
        open_case = np.where(was_normal & (is_abnormal | blind), diagnosing, verdict)
        impatient = undecided & is_abnormal & (seconds >= PATIENCE_SECONDS)
        open_case[is_unknown | impatient] = unknown
        starts_normal = (age < 0) & (leader == _NORMAL) & ~blind
        open_case[starts_normal | (is_normal & (undecided | overturned))] = _NORMAL
        open_case = np.where((quickly | slowly) & leads_event & familiar, leader, open_case)

        # With one confirmed. A settled event that has faded from the readings still stands.
        settled = seconds >= SETTLE_SECONDS
        challenger = np.where(leads_event & (settled | ~familiar), unknown, leader)
        replaced = overturned & (leader != verdict) & ~(settled & (leader == _NORMAL))
        confirmed = ~was_normal & (verdict < unknown)
        return np.where(confirmed, np.where(replaced, challenger, verdict), open_case)
