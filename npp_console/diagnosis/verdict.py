"""From probabilities to a verdict that is given only on sustained evidence and does not flicker."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from npp_console.diagnosis.model import Design
from npp_console.diagnosis.results import NO_LOCATION
from npp_console.plant.arrays import Bools, Floats, Ints

_NORMAL = 0
_SUSPECT_BELOW = 0.8


class Evidence(NamedTuple):
    """A probability that must be held for some time, and for at least a few beats."""

    probability: float
    seconds: float
    beats: int = 3


CONFIRM = Evidence(0.97, 20)
CONFIRM_MIMICKED = Evidence(CONFIRM.probability, 60)
"""Long enough for a drifting sensor that mimics the event to be found out."""
CONFIRM_SLOWLY = Evidence(0.9, 100)
CONFIRM_UNKNOWN = Evidence(0.9, 40)
CONFIRM_LOCATION = Evidence(0.999, 40)
OVERTURN = Evidence(CONFIRM.probability, 60)
"""What it takes to replace a confirmed event."""
RETURN_TO_NORMAL = Evidence(0.8, 30)
LEAVE_NORMAL = Evidence(0.9, 10, beats=2)
"""Over a shift, instruments' offsets pass for some tiny event now and then, but less surely."""
SURELY_ABNORMAL = Evidence(LEAVE_NORMAL.probability, 120)
SETTLE_SECONDS = 400.0
"""An event that has stood this long is the initiating one: it can only give way to unknown."""
STRANGE_SECONDS = 120.0
"""After this much time as unknown, looking like a known event later proves nothing."""
PATIENCE_SECONDS = 420.0
"""Abnormal for this long without a match is unknown."""


@dataclass
class Case:
    """One run's verdict, and for how many beats on end each kind of evidence has held."""

    verdict: int
    location: int = NO_LOCATION
    age: int = -1
    """Beats for which the verdict has stood; below zero before the first."""
    strange: float = 0.0
    """Seconds spent looking like nothing that was taught, since the plant was last normal."""
    saw_normal: bool = False
    leader: int = -1
    place: int = -1
    certain: int = 0
    likely: int = 0
    unknown: int = 0
    normal: int = 0
    abnormal: int = 0
    placed: int = 0


VerdictState = tuple[Case, ...]


class Verdicts(NamedTuple):
    """Runs × time."""

    diagnosis: Ints
    location: Ints
    confidence: Floats


class VerdictStage:
    def __init__(self, design: Design) -> None:
        self._beat, self._caution = design.beat, design.caution
        self._unknown = len(design.classes) - 1
        self._diagnosing = len(design.classes)
        mimicry = [
            (column, design.classes.index(event))
            for column, sensor in enumerate(design.sensors)
            for event in sensor.mimics
            if event in design.events
        ]
        self._mimicking = np.array([column for column, _ in mimicry], dtype=int)
        self._mimicked = [event for _, event in mimicry]
        self._places = {
            design.classes.index(event): {design.locations.index(place) for place in places}
            for event, places in design.events.items()
        }

    def start(self, runs: int) -> VerdictState:
        return tuple(Case(self._diagnosing) for _ in range(runs))

    def advance(
        self,
        classes: Floats,
        places: Floats,
        consistency: Floats,
        blind: Bools,
        state: VerdictState,
    ) -> tuple[Verdicts, VerdictState]:
        """`classes` and `places` are probabilities, time × choices × runs."""
        cases = tuple([Case(**vars(case)) for case in state])
        given = (classes, places, consistency.take(self._mimicking, axis=1), blind)
        found = []
        for run, case in enumerate(cases):
            beats = zip(*[array[..., run].tolist() for array in given], strict=True)
            found.append([self._hear(case, *beat) for beat in beats])
        table = np.array(found, dtype=np.float32)
        choices = table.astype(int)
        return Verdicts(choices[..., 0], choices[..., 1], table[..., 2]), cases

    def _hear(
        self,
        case: Case,
        classes: list[float],
        places: list[float],
        mimics: list[float],
        blind: bool,
    ) -> tuple[int, int, float]:
        """Take one beat into the case, and return its verdict, location and confidence."""
        self._weigh(case, classes, places, blind)
        was_event = case.verdict in self._places
        verdict = self._review(case) if was_event else self._decide(case, mimics, blind)
        if verdict == case.verdict:
            case.age = max(case.age, 0) + 1
        else:
            case.verdict, case.location, case.age = verdict, NO_LOCATION, 0
        if verdict == _NORMAL:
            case.strange, case.saw_normal = 0, True
        elif case.location == NO_LOCATION and case.place in self._places.get(verdict, ()):
            case.location = case.place if self._held(case.placed, CONFIRM_LOCATION) else NO_LOCATION
        return (
            verdict,
            case.location,
            classes[case.leader if verdict == self._diagnosing else verdict],
        )

    def _weigh(self, case: Case, classes: list[float], places: list[float], blind: bool) -> None:
        *known, unknown = classes
        total = 1 + (self._caution - 1) * unknown
        top, top_place = max(known), max(places)
        leader, place = known.index(top), places.index(top_place)
        top, normal, unknown = top / total, known[_NORMAL] / total, self._caution * unknown / total
        if unknown > top:
            top, leader = unknown, self._unknown
        if leader != case.leader:
            case.leader, case.certain, case.likely = leader, 0, 0
        if place != case.place:
            case.place, case.placed = place, 0
        if blind:
            # No comparison with this holds, so all evidence starts again.
            top = top_place = normal = unknown = math.nan
        case.certain = case.certain + 1 if top > CONFIRM.probability else 0
        case.likely = case.likely + 1 if top > CONFIRM_SLOWLY.probability else 0
        case.unknown = case.unknown + 1 if unknown > CONFIRM_UNKNOWN.probability else 0
        case.normal = case.normal + 1 if normal > RETURN_TO_NORMAL.probability else 0
        is_abnormal = 1 - normal > LEAVE_NORMAL.probability or unknown > normal
        case.abnormal = case.abnormal + 1 if is_abnormal else 0
        case.placed = case.placed + 1 if top_place > CONFIRM_LOCATION.probability else 0
        if case.unknown:
            case.strange += self._beat

    def _held(self, beats: int, evidence: Evidence) -> bool:
        return beats >= evidence.beats and beats * self._beat >= evidence.seconds

    def _is_proved(self, case: Case, mimics: list[float]) -> bool:
        """Of the leading event. `mimics` holds the consistency of the sensors that imitate any."""
        own = [c for c, event in zip(mimics, self._mimicked, strict=True) if event == case.leader]
        if case.strange >= STRANGE_SECONDS or min(own, default=1) < _SUSPECT_BELOW:
            return False
        # In a run that began mid-event, likely is not enough: aftermaths look alike.
        likely = case.saw_normal and self._held(case.likely, CONFIRM_SLOWLY)
        return likely or self._held(case.certain, CONFIRM_MIMICKED if own else CONFIRM)

    def _decide(self, case: Case, mimics: list[float], blind: bool) -> int:
        """The next verdict, while no event is confirmed."""
        if case.leader in self._places and self._is_proved(case, mimics):
            return case.leader
        if self._held(case.unknown, CONFIRM_UNKNOWN):
            return self._unknown
        if case.verdict == _NORMAL:
            abnormal = self._held(case.abnormal, LEAVE_NORMAL)
            return self._diagnosing if abnormal or blind else _NORMAL
        if case.verdict == self._unknown:
            recovered = case.leader == _NORMAL and self._held(case.certain, OVERTURN)
            return _NORMAL if recovered else self._unknown
        starts_normal = case.age < 0 and case.leader == _NORMAL and not blind
        if starts_normal or self._held(case.normal, RETURN_TO_NORMAL):
            return _NORMAL
        impatient = case.age * self._beat >= PATIENCE_SECONDS
        no_doubt = case.leader == self._unknown or self._held(case.abnormal, SURELY_ABNORMAL)
        return self._unknown if impatient and no_doubt and not blind else self._diagnosing

    def _review(self, case: Case) -> int:
        """The next verdict, once an event is confirmed."""
        settled = case.age * self._beat >= SETTLE_SECONDS
        if case.leader == _NORMAL:
            # A settled event that has faded from the readings still stands.
            withdrawn = not settled and self._held(case.normal, RETURN_TO_NORMAL)
            return _NORMAL if withdrawn else case.verdict
        if case.leader == case.verdict or not self._held(case.certain, OVERTURN):
            return case.verdict
        if settled:
            # What ousts the initiating event must not then be confirmed in its place.
            case.strange = STRANGE_SECONDS
        return case.leader if case.strange < STRANGE_SECONDS else self._unknown
