"""From probabilities to a verdict that is given only on sustained evidence and does not flicker."""

import math
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from npp_console.diagnosis.health import SUSPECT_BELOW
from npp_console.diagnosis.model import Design
from npp_console.diagnosis.results import NO_LOCATION
from npp_console.diagnosis.signs import Beat, Signs
from npp_console.plant.arrays import Bools, Floats, Ints

_NORMAL = 0


class Evidence(NamedTuple):
    """A probability that must be held for some time, and for at least a few beats."""

    probability: float
    seconds: float
    beats: int = 3


CONFIRM = Evidence(0.97, 20)
CONFIRM_WARILY = Evidence(CONFIRM.probability, 60)
"""Long enough for a run of noise to pass, or a sensor that mimics the event to be found out."""
PLAINLY_ABNORMAL = Evidence(0.999, 10, beats=2)
"""Short of this, an event is a faint one, and is confirmed warily."""
MOST_NORMAL = 0.01
"""Above this, no evidence counts: a small load step or a failed sensor can hover there for long."""
UNRIVALLED = 0.995
"""Aftermaths look alike, so if a run never looked normal, known rivals must leave this much."""
CONFIRM_SLOWLY = Evidence(0.9, 100)
CONFIRM_UNKNOWN = Evidence(0.9, 40)
CONFIRM_LOCATION = Evidence(0.999, 40)
OVERTURN = Evidence(CONFIRM.probability, 60)
"""For one rival, it withdraws a confirmed event."""
REFUTE = Evidence(0.95, 300)
"""For all its rivals together, unknown among them, it does the same."""
RETURN_TO_NORMAL = Evidence(0.8, 30)
RECOVER = Evidence(CONFIRM.probability, 180)
"""What it takes for unknown to give way to normal."""
RECOVER_ELSEWHERE = Evidence(RECOVER.probability, 1200)
"""If the plant has not come back: an untaught event can end where a planned change would."""
LEAVE_NORMAL = Evidence(0.9, 10, beats=2)
"""Over a shift, instruments' offsets pass for some tiny event now and then, but less surely."""
SURELY_ABNORMAL = Evidence(LEAVE_NORMAL.probability, 120)
LONGEST_BLIND_BEATS = 20
"""After a longer gap, the readings are taken as those of a new run."""
SETTLE_SECONDS = 400.0
"""An event that has stood this long is the initiating one: it can only give way to unknown."""
DOUBT_ABOVE = 0.1
"""Doubt builds up, in seconds, by as much as the probability of unknown is above this."""
DOUBT_DOUBLING = 7.0
"""Unlike events end alike, so early doubt is remembered: this much doubles the caution."""
MOST_DOUBT = 100.0
"""After this much, looking like a known event proves nothing."""
DOUBT_OF_DISCORD = 0.3
"""Readings that contradict the model hold up any event, and add this much doubt a second."""
DOUBT_OF_MISFIT = 2 * DOUBT_DOUBLING
"""Added each time that an event would be confirmed, but for one such reading, or a lost one."""
OPENING_BEATS, _MISFIT_BEATS = 10, 2
"""Of diagnosing. Twins that both trip the plant differ in these alone."""
AFTERMATH_SECONDS, _AFTERMATH_BEATS = 100.0, 20
"""A taught event is plain by the time that it upsets the whole plant. This much later, none is."""
LINGERING_SECONDS = 120.0
"""Abnormal for this long, a plant that looks normal again must also be back where it was."""
PATIENCE_SECONDS = 420.0
"""Abnormal for this long without a match is unknown."""


@dataclass
class Case:
    """One run's verdict, and for how many beats on end each kind of evidence has held."""

    verdict: int
    location: int = NO_LOCATION
    first_location: int = NO_LOCATION
    age: int = -1
    """Beats for which the verdict has stood, blind ones aside; below zero before the first."""
    doubt: float = 0.0
    """Seconds of looking like nothing that was taught, since the plant was last normal."""
    glimpsed_normal: bool = False
    saw_normal: bool = False
    """For long enough to be sure of it."""
    left_from: tuple[float, ...] = ()
    """The readings' baseline when the verdict last ceased to be normal."""
    first_symptoms: tuple[int, ...] = ()
    """The sensors that moved just then. Few fail at that very time, however they look."""
    misfits: tuple[int, ...] = ()
    """Each event, once for each beat just after that whose readings did not fit its opening."""
    upheaval: int = 0
    """Beats of diagnosing in which much of the plant was away from that."""
    unprecedented: int = -1
    """An event that had no precedent when it was last slight enough to tell."""
    was_marked: bool = False
    """Plainly abnormal, or in doubt, since the plant was last normal. A load change is neither."""
    leader: int = -1
    place: int = -1
    certain: int = 0
    likely: int = 0
    unknown: int = 0
    normal: int = 0
    recovered: int = 0
    abnormal: int = 0
    plain: int = 0
    placed: int = 0
    refuted: int = 0
    explained_away: int = 0
    blind: int = 0

    def add_doubt(self, seconds: float) -> None:
        self.doubt = min(self.doubt + seconds, MOST_DOUBT)


VerdictState = tuple[Case, ...]


class Verdicts(NamedTuple):
    """Runs × time."""

    diagnosis: Ints
    location: Ints
    confidence: Floats


def cautious_total(unknown: Any, caution: float) -> Any:
    """What all probabilities sum to once that of unknown, a number or an array, counts more."""
    return 1 + (caution - 1) * unknown


def _is_elsewhere(case: Case, signs: Signs, beat: Beat) -> bool:
    return bool(case.left_from) and signs.has_left(case.left_from, beat)


class VerdictStage:
    def __init__(self, design: Design) -> None:
        self._beat, self._caution = design.beat, design.caution
        self._caution_with_failures = design.caution_with_failures
        self._unknown = len(design.classes) - 1
        self._diagnosing = len(design.classes)
        mimicry = [
            (column, design.classes.index(event))
            for column, sensor in enumerate(design.sensors)
            for event in (*sensor.mimics, *sensor.needed_for)
            if event in design.events
        ]
        self._mimicking = np.array([column for column, _ in mimicry], dtype=int)
        self._mimicked = [event for _, event in mimicry]
        # Waiting finds out a drifting reading, but not a lamp that stays off.
        mimicked = {event for one in design.sensors if not one.states for event in one.mimics}
        self._slow_to_confirm = {row for row, name in enumerate(design.classes) if name in mimicked}
        self._operable = {row for row, name in enumerate(design.classes) if name in design.operable}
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
        signs: Signs,
        blind: Bools,
        state: VerdictState,
    ) -> tuple[Verdicts, VerdictState]:
        """`classes` and `places` are probabilities, time × choices × runs."""
        cases = tuple([Case(**vars(case)) for case in state])
        given = (classes, places, consistency.take(self._mimicking, axis=1), blind)
        found = []
        for run, case in enumerate(cases):
            beats = zip(*[array[..., run].tolist() for array in given], strict=True)
            found.append([self._hear(case, signs, (i, run), *beat) for i, beat in enumerate(beats)])
        table = np.array(found, dtype=np.float32)
        choices = table.astype(int)
        return Verdicts(choices[..., 0], choices[..., 1], table[..., 2]), cases

    def _hear(
        self,
        case: Case,
        signs: Signs,
        beat: Beat,
        classes: list[float],
        places: list[float],
        mimics: list[float],
        blind: bool,
    ) -> tuple[int, int, float]:
        """Take one beat into the case, and return its verdict, location and confidence."""
        caution = self._caution
        if self._caution_with_failures and case.verdict not in self._places:
            event_leads = max(classes[1:-1], default=0) > classes[_NORMAL]
            if event_leads and signs.few_failed[beat]:
                caution = self._caution_with_failures
        self._weigh(case, classes, places, caution, blind)
        if case.leader in self._mimicked and self._is_mimicked(case.leader, mimics):
            case.certain = case.likely = 0
        if case.verdict == self._diagnosing and case.left_from and not blind:
            if case.age == 0:
                case.first_symptoms = signs.first_symptoms(beat)
            if case.age < OPENING_BEATS and case.saw_normal:
                case.misfits += signs.opening_misfits(beat)
            case.upheaval += signs.shows_upheaval(case.left_from, beat)
        is_candidate = case.leader in self._places and case.verdict not in self._places
        if is_candidate and not blind and self._is_contradicted(case, signs, beat):
            case.certain = case.likely = 0
            case.add_doubt(DOUBT_OF_DISCORD * self._beat)
        if case.verdict in self._places:
            verdict = self._review(case, signs, beat)
        else:
            verdict = self._decide(case, signs, beat, blind)
        if verdict != case.verdict:
            if case.verdict == _NORMAL:
                case.left_from = signs.baseline(beat)
            case.verdict, case.age, case.refuted, case.upheaval = verdict, 0, 0, 0
            case.location = case.first_location = NO_LOCATION
        elif not blind:
            case.age = max(case.age, 0) + 1
        case.blind = case.blind + 1 if blind else 0
        if verdict == _NORMAL:
            case.doubt, case.glimpsed_normal, case.unprecedented = 0, True, -1
            case.first_symptoms, case.misfits, case.was_marked = (), (), False
            case.saw_normal = case.saw_normal or self._held(case.normal, RETURN_TO_NORMAL)
        elif case.blind > LONGEST_BLIND_BEATS:
            case.glimpsed_normal = case.saw_normal = False
            case.upheaval = 0
        elif case.place in self._places.get(verdict, ()):
            self._locate(case)
        return (
            verdict,
            case.location,
            classes[case.leader if verdict == self._diagnosing else verdict],
        )

    def _weigh(
        self, case: Case, classes: list[float], places: list[float], caution: float, blind: bool
    ) -> None:
        *known, unknown = classes
        if not blind:
            caution = self._remember(case, known[_NORMAL], unknown, caution)
        total = cautious_total(unknown, caution)
        top, top_place = max(known), max(places)
        leader, place = known.index(top), places.index(top_place)
        top, normal, unknown = top / total, known[_NORMAL] / total, caution * unknown / total
        if unknown > top:
            top, leader = unknown, self._unknown
        if leader != case.leader:
            case.leader, case.certain, case.likely = leader, 0, 0
        if place != case.place:
            case.place, case.placed = place, 0
        if blind:
            # No comparison with this holds, so all evidence starts again.
            top = top_place = normal = unknown = math.nan
            case.recovered = 0
        is_distinct = case.glimpsed_normal or top + unknown > UNRIVALLED
        support = top if normal < MOST_NORMAL else 0
        case.certain = case.certain + 1 if support > CONFIRM.probability and is_distinct else 0
        case.likely = case.likely + 1 if support > CONFIRM_SLOWLY.probability else 0
        case.unknown = case.unknown + 1 if unknown > CONFIRM_UNKNOWN.probability else 0
        case.normal = case.normal + 1 if normal > RETURN_TO_NORMAL.probability else 0
        is_abnormal = 1 - normal > LEAVE_NORMAL.probability or classes[-1] > classes[_NORMAL]
        case.abnormal = case.abnormal + 1 if is_abnormal else 0
        case.plain = case.plain + 1 if 1 - normal > PLAINLY_ABNORMAL.probability else 0
        case.was_marked |= case.doubt > 0 or self._held(case.plain, PLAINLY_ABNORMAL)
        case.placed = case.placed + 1 if top_place > CONFIRM_LOCATION.probability else 0
        if case.verdict in self._places:
            others = 1 - normal - known[case.verdict] / total
            case.refuted = case.refuted + 1 if others > REFUTE.probability else 0

    def _remember(self, case: Case, normal: float, unknown: float, caution: float) -> float:
        """Add this beat to the doubt, and return the caution that it calls for."""
        total = cautious_total(unknown, caution)
        case.recovered = case.recovered + 1 if normal / total > RECOVER.probability else 0
        if (excess := caution * unknown / total - DOUBT_ABOVE) > 0:
            case.add_doubt(excess * self._beat)
        if case.verdict in self._places:
            return caution
        return caution * math.exp2(case.doubt / DOUBT_DOUBLING)

    def _held(self, beats: int, evidence: Evidence) -> bool:
        return beats >= evidence.beats and beats * self._beat >= evidence.seconds

    def _is_mimicked(self, event: int, mimics: list[float]) -> bool:
        """`mimics` holds the consistency of the sensors that imitate any event."""
        pairs = zip(mimics, self._mimicked, strict=True)
        return any(imitated == event and sound < SUSPECT_BELOW for sound, imitated in pairs)

    def _is_contradicted(self, case: Case, signs: Signs, beat: Beat) -> bool:
        """An event's first beats are outside its range, so that counts only once it is proved."""
        if signs.discord[beat]:
            return True
        if not self._is_proved(case):
            return False
        if case.misfits.count(case.leader) >= _MISFIT_BEATS or (
            case.first_symptoms and signs.leave_unexplained(case.leader, case.first_symptoms, beat)
        ):
            # Waiting will not do: the difference may pass once the plant trips.
            case.doubt = MOST_DOUBT
        if case.left_from and signs.are_slight(case.left_from, beat):
            lacks = signs.lack_precedent(case.leader, case.left_from, case.first_symptoms, beat)
            case.unprecedented = case.leader if lacks else -1
        # Estimates are rougher in a run that began with its event.
        if (case.saw_normal and signs.show_misfit(case.leader, beat)) or (
            case.left_from and signs.lack_distinction(case.leader, case.left_from, beat)
        ):
            case.add_doubt(DOUBT_OF_MISFIT)
            return True
        return case.unprecedented == case.leader or signs.rule_out(case.leader, beat)

    def _is_proved(self, case: Case) -> bool:
        """Of the leading event."""
        if case.doubt >= MOST_DOUBT:
            return False
        # In a run that began mid-event, likely is not enough: aftermaths look alike.
        likely = case.saw_normal and self._held(case.likely, CONFIRM_SLOWLY)
        is_plain = self._held(case.plain, PLAINLY_ABNORMAL)
        is_plain &= case.leader not in self._slow_to_confirm
        return likely or self._held(case.certain, CONFIRM if is_plain else CONFIRM_WARILY)

    def _has_recovered(self, case: Case, signs: Signs, beat: Beat) -> bool:
        if not self._held(case.recovered, RECOVER):
            return False
        return not _is_elsewhere(case, signs, beat) or self._held(case.recovered, RECOVER_ELSEWHERE)

    def _decide(self, case: Case, signs: Signs, beat: Beat, blind: bool) -> int:
        """The next verdict, while no event is confirmed."""
        is_proved = case.leader in self._places and self._is_proved(case)
        if is_proved and not signs.lack_witness(case.leader, beat):
            return case.leader
        if case.verdict == self._unknown:
            return _NORMAL if self._has_recovered(case, signs, beat) else self._unknown
        if self._held(case.unknown, CONFIRM_UNKNOWN):
            return self._unknown
        if case.verdict == _NORMAL:
            abnormal = self._held(case.abnormal, LEAVE_NORMAL)
            return self._diagnosing if abnormal or blind else _NORMAL
        is_fading = case.leader == _NORMAL and case.age * self._beat >= LINGERING_SECONDS
        if is_fading and case.was_marked and not blind and _is_elsewhere(case, signs, beat):
            return self._unknown
        starts_normal = case.age < 0 and case.leader == _NORMAL and not blind
        if starts_normal or self._held(case.normal, RETURN_TO_NORMAL):
            return _NORMAL
        is_aftermath = case.upheaval >= max(AFTERMATH_SECONDS / self._beat, _AFTERMATH_BEATS)
        impatient = is_aftermath or case.age * self._beat >= PATIENCE_SECONDS
        is_sure = case.leader == self._unknown or self._held(case.abnormal, SURELY_ABNORMAL)
        if impatient and is_sure and not blind:
            case.doubt = MOST_DOUBT
            return self._unknown
        return self._diagnosing

    def _review(self, case: Case, signs: Signs, beat: Beat) -> int:
        """The next verdict, once an event is confirmed."""
        settled = case.age * self._beat >= SETTLE_SECONDS
        may_be_failures = case.normal > 0 and signs.few_failed[beat]
        case.explained_away = case.explained_away + 1 if may_be_failures else 0
        if settled and self._held(case.explained_away, RETURN_TO_NORMAL):
            case.doubt = MOST_DOUBT
            return self._unknown
        if case.leader == _NORMAL:
            # Otherwise a settled event that has faded from the readings still stands.
            withdrawn = not settled and self._held(case.normal, RETURN_TO_NORMAL)
            return _NORMAL if withdrawn else case.verdict
        if case.leader in self._operable:
            case.refuted = 0
            return case.verdict
        overturned = case.leader != case.verdict and self._held(case.certain, OVERTURN)
        if not overturned and not self._held(case.refuted, REFUTE):
            return case.verdict
        if settled:
            # What ousts the initiating event must not then be confirmed in its place.
            case.doubt = MOST_DOUBT
        # A rival has yet to prove itself, against the doubt so far.
        has_rival = case.leader in self._places and case.doubt < MOST_DOUBT
        return self._diagnosing if has_rival else self._unknown

    def _locate(self, case: Case) -> None:
        """Evidence for a second location withdraws the first, but does not replace it."""
        if self._held(case.placed, CONFIRM_LOCATION):
            if case.first_location == NO_LOCATION:
                case.first_location = case.place
            case.location = case.place if case.place == case.first_location else NO_LOCATION
