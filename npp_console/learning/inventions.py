"""Events that no recording shows, made up so that the model learns to say unknown.

Arrays are beats × sensors, in shares of span.
"""

import numpy as np

from npp_console.diagnosis.health import families_of, quantities_of
from npp_console.diagnosis.model import Design
from npp_console.learning.episodes import pooled_noise
from npp_console.learning.examples import FEWEST_VISIBLE, VISIBLE, is_echoed, stretched
from npp_console.learning.stories import Story, Storyteller
from npp_console.plant.arrays import Bools, Floats
from npp_console.plant.spans import Spans
from npp_console.runs.noise import Noise

_RECIPE_CHANCES = {
    "larger of two events": 0.06,
    "sum of two events": 0.03,
    "sensors from each of two events": 0.15,
    "event with sensors held or reversed": 0.12,
    "event with sensors late": 0.12,
    "event with a transient": 0.15,
    "event with a jolt": 0.1,
    "transient alone": 0.07,
    "one symptom and its echoes": 0.12,
    "leap to another normal state": 0.06,
    "another plant": 0.02,
}
_TRANSIENTS = ("transient alone", "one symptom and its echoes")
_IN_A_CALM_PLANT = (*_TRANSIENTS, "leap to another normal state")
_NOISE_MARGIN = 2.0
"""A difference within this many standard deviations of the noise is not visible either."""
_ONSET_SECONDS, _FEWEST_AT_ONSET, _FEWEST_LATER = 60.0, 3, 5
"""Sensors seldom fail just as an event starts; later, its estimates are themselves a little off."""
_NEEDLESS_DOUBT_CREDIT = 0.3
_PASSING_CHANCE = 0.5
"""Unlike events end alike, in a tripped plant, so a strange beginning must be remembered."""
_JOLT = 0.35
"""A change this large at the very start of a violent event is part of it, and no coincidence."""
_VIOLENT_WITHIN_BEATS = 3


class Inventor:
    def __init__(
        self, design: Design, teller: Storyteller, erratic: Bools, rng: np.random.Generator
    ) -> None:
        self._beat, self._teller, self._rng = design.beat, teller, rng
        self._stride, self._spans = design.stride, Spans(design.sensors)
        sensors, self._erratic = design.sensors, erratic
        # Ways to group sensors that move together: channels, like loops, whole systems.
        self._groupings = [quantities_of(sensors)[0], families_of(sensors), design.groups]

    def invent(self, noise: Noise) -> Story:
        """`noise` is what the instruments will add, which can hide a difference."""
        rng = self._rng
        lead, after = self._teller.usual_lengths()
        lead = lead if rng.random() < 0.9 else 1
        later = lead + (0 if rng.random() < 0.7 else int(rng.integers(after // 2 + 1)))
        first = self._teller.any_event(lead, after)
        second = self._teller.any_event(later, lead + after - later, unlike=first)
        one, other = _movement(first), _movement(second)
        calm = first.truth - one
        recipe = str(rng.choice(list(_RECIPE_CHANCES), p=list(_RECIPE_CHANCES.values())))
        is_violent = (np.abs(one[: lead + _VIOLENT_WITHIN_BEATS]) > VISIBLE).any(axis=0)
        if recipe == "event with a jolt" and is_violent.sum() <= FEWEST_VISIBLE:
            recipe = "event with a transient"

        match recipe:
            case "larger of two events":
                moved = np.where(np.abs(one) > np.abs(other), one, other)
            case "sum of two events":
                moved = one + other
            case "sensors from each of two events":
                moved = np.where(self._some_sensors(rng.uniform(0.1, 0.6)), other, one)
            case "event with sensors held or reversed":
                factor = rng.choice([0, 0, -1])
                moved = np.where(self._some_sensors(rng.uniform(0.2, 0.7)), factor * one, one)
            case "event with sensors late":
                delay = self._between(15, 200) / self._beat
                late = stretched(one, np.arange(len(one)) - delay)
                moved = np.where(self._some_sensors(rng.uniform(0.2, 0.7)), late, one)
            case "event with a transient":
                moved = one + self._transient(len(one), later)
            case "event with a jolt":
                moved = self._jolted(calm, one, lead)
            case "transient alone":
                moved = self._transient(len(one), lead)
            case "one symptom and its echoes":
                moved = self._echoed(len(one), lead)
            case "leap to another normal state":
                moved = self._leap(calm[lead], len(one), lead)
            case _:
                shifted = self._some_sensors(rng.uniform(0.2, 1))
                moved = one + shifted * rng.normal(0, 0.2, len(shifted))
        if recipe not in (*_IN_A_CALM_PLANT, "another plant", "event with a jolt"):
            moved = one + self._closeness(len(one), lead, later) * (moved - one)
        truth = (calm + moved).clip(0, 1).astype(np.float32)
        truth[:, self._spans.is_state] = truth[:, self._spans.is_state].round()

        # Each of these runs stays a right answer until the story has left it behind.
        credit, normal = np.zeros_like(first.credit), np.zeros_like(first.credit)
        normal[:, 0] = 1
        sources = ((calm, normal), (first.truth, first.credit), (calm + other, second.credit))
        at_onset = (np.arange(len(truth)) - lead) * self._beat <= _ONSET_SECONDS
        in_event = np.where(at_onset, _FEWEST_AT_ONSET, _FEWEST_LATER)
        margin = _NOISE_MARGIN * pooled_noise(noise, self._stride).relative
        hidden = self._spans.share_of_error(truth, margin)
        for source, answers in sources:
            gaps = np.abs(truth - source.clip(0, 1))
            gaps[gaps <= hidden] = 0
            steady_gaps = gaps * ~self._erratic
            fewest = np.where(answers[:, 0] > 0, FEWEST_VISIBLE, in_event)
            parted = (steady_gaps > VISIBLE).sum(axis=1) >= fewest
            if recipe == "event with a jolt":
                parted |= (steady_gaps > _JOLT).any(axis=1)
            elif recipe in _TRANSIENTS:
                parted |= is_echoed(gaps, ~self._erratic)
            credit = np.maximum(credit, answers * ~np.logical_or.accumulate(parted)[:, None])
        # Doubt may come early, but must not spread to what stays close to a taught event.
        stays_known = credit[-1].any()
        first_doubt = 0 if recipe == "another plant" else lead
        credit[first_doubt:, -1] = _NEEDLESS_DOUBT_CREDIT if stays_known else 1
        return Story(truth, truth, credit, np.full(len(truth), -1), lead, None, made_up=True)

    def _closeness(self, length: int, onset: int, parting: int) -> Floats:
        """How much of its difference from a taught event a made-up one keeps, beat by beat."""
        rng = self._rng
        kept = np.full((length, 1), rng.uniform(0.25, 1) if rng.random() < 0.4 else 1.0)
        if parting == onset and rng.random() < _PASSING_CHANCE:
            kept *= 1 - self._approaches(length, onset, self._between(12, 150)) ** 2
        return kept

    def _some_sensors(self, share: float) -> Bools:
        groups = self._groupings[self._rng.integers(len(self._groupings))]
        chosen: Bools = (self._rng.random(int(groups.max()) + 1) < share)[groups]
        return chosen

    def _approaches(self, length: int, onset: int, lags: Floats) -> Floats:
        """First-order responses from 0 to 1, one for each lag in seconds."""
        beats = (np.arange(length) - onset + self._rng.uniform(0.3, 1)).clip(0)
        approaches: Floats = 1 - np.exp(-beats[:, None] * self._beat / lags)
        return approaches

    def _transient(self, length: int, onset: int) -> Floats:
        """A few quantities that move smoothly and together, as a plant does and failures do not."""
        rng = self._rng
        count = int(rng.choice([3, 4, 4, 5, 6, 8, 12]))
        lags = self._between(8, 400) * rng.lognormal(0, 0.7, count)
        sizes = self._between(0.04, 0.5) * rng.lognormal(0, 0.6, count)
        return self._moves(length, onset, lags, sizes)

    def _echoed(self, length: int, onset: int) -> Floats:
        """A small leak moves one instrument far and a few slightly, and so looks like a failure."""
        count = int(self._rng.choice([3, 4, 4, 5, 6]))
        sizes = np.append(self._rng.uniform(0.05, 0.6), self._between(0.02, 0.15, count - 1))
        return self._moves(length, onset, self._between(4, 400, count), sizes)

    def _leap(self, state: Floats, length: int, onset: int) -> Floats:
        """Each state on the way is a normal one, but no planned change is so fast."""
        way = self._between(0.07, 1) * self._teller.way_to_another_state(state)
        lags = self._between(5, 40) * self._rng.lognormal(0, 0.6, len(way))
        return way * self._approaches(length, onset, lags)

    def _moves(self, length: int, onset: int, lags: Floats, sizes: Floats) -> Floats:
        """One random quantity for each lag and size. Some fall back again."""
        rng, count = self._rng, len(lags)
        groups = self._groupings[rng.integers(2)]
        shapes = self._approaches(length, onset, lags) ** rng.choice([1, 1, 2], count)
        shapes *= 1 - self._approaches(length, onset, 4 * lags) * (rng.random(count) < 0.3)
        moves = np.zeros((length, max(count, groups.max() + 1)))
        moves[:, :count] = shapes * sizes * rng.choice([-1, 1], count)
        return moves[:, rng.permutation(moves.shape[1])[groups]]

    def _between(self, low: float, high: float, count: int = 1) -> Floats:
        """Log-uniform draws."""
        drawn: Floats = np.exp(self._rng.uniform(np.log(low), np.log(high), count))
        return drawn

    def _jolted(self, calm: Floats, moved: Floats, onset: int) -> Floats:
        """At the onset, a quantity or two that the event leaves alone runs to an end of span."""
        rng = self._rng
        groups = self._groupings[rng.integers(2)]
        quiet = np.abs(moved[: onset + _VIOLENT_WITHIN_BEATS]).max(axis=0) < _JOLT
        quiet &= ~self._erratic
        candidates = groups[quiet] if quiet.any() else groups
        chosen = np.isin(groups, rng.choice(candidates, rng.choice([1, 1, 2, 3])))
        reach = rng.uniform(0.7, 1.05) * ((np.abs(calm[0]) < 0.5) - calm[0])
        approach = self._approaches(len(moved), onset, self._between(1, 25))
        return np.where(chosen, moved + approach * (reach - moved), moved)


def _movement(story: Story) -> Floats:
    """How far each sensor has moved since just before the event."""
    moved: Floats = story.truth - story.truth[story.onset - 1]
    moved[: story.onset] = 0
    return moved
