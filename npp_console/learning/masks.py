"""Failures that hide a telling symptom: its sensor fails or is lost before the plant moves.

An instructor picks that very sensor, but among a hundred a random draw seldom does.
"""

import numpy as np

from npp_console.diagnosis.health import quantities_of
from npp_console.diagnosis.model import Design
from npp_console.diagnosis.pipeline import MOST_LOST
from npp_console.learning.corpus import Recording
from npp_console.learning.examples import VISIBLE
from npp_console.learning.stories import Story
from npp_console.plant.arrays import Bools, Floats
from npp_console.runs.faults import FaultKind

_SECONDS_INTO_RUN = (20, 60, 180, 500)
"""From the event's start, if there is one."""
_RAREST, _FAINT = 0.04, 0.01
_BORROWED_CHANCE = 0.4
"""Runs also get the masks of others, so that the loss of a sensor speaks less for its event."""
_KINDS: tuple[FaultKind, ...] = ("stuck", "dropout") * 3 + ("failed_low", "failed_high")
_GROUP_CHANCE, _PAIR_CHANCE = 0.3, 0.35
"""A log often lacks a whole system. The estimates that stand in for it are no evidence."""

type Mask = dict[int, FaultKind]
"""How each of some columns fails."""


class Masks:
    def __init__(self, design: Design, recordings: list[Recording], erratic: Bools) -> None:
        self._quantities, self._groups = quantities_of(design.sensors)[0], design.groups
        beats = [round(seconds / design.beat) for seconds in _SECONDS_INTO_RUN]
        shown = (np.abs(run.moves_after(beats)) > VISIBLE for run in recordings)
        moved = np.array([moments.mean(axis=0) for moments in shown]) * ~erratic
        self._telling: Floats = moved / (moved.mean(axis=0) + _RAREST)
        """Runs × sensors: high for a sensor that moves soon in this run, and in few others."""

    def draw(self, source: int | None, rng: np.random.Generator) -> Mask:
        """For a story from that recording. Unless all are lost, two of three channels fail."""
        if source is None or not self._telling[source].any() or rng.random() < _BORROWED_CHANCE:
            source = int(rng.integers(len(self._telling)))
        if not (weights := self._telling[source]).any():
            return {}
        column, second = rng.choice(len(weights), 2, p=weights / weights.sum())
        group = self._groups == self._groups[column]
        pair = np.isin(self._quantities, self._quantities[[column, second]])
        for chance, is_lost in ((_GROUP_CHANCE, group), (_PAIR_CHANCE, pair)):
            if rng.random() < chance and is_lost.mean() <= MOST_LOST:
                return dict.fromkeys(np.flatnonzero(is_lost).tolist(), "dropout")
        channels = rng.permutation(np.flatnonzero(self._quantities == self._quantities[column]))
        chosen = channels[: max(1, len(channels) - 1)].tolist()
        return {channel: _KINDS[rng.integers(len(_KINDS))] for channel in chosen}


def credit_under(mask: Mask, story: Story) -> Floats:
    """While only masked sensors have moved, normal is right too. Anything else is a guess."""
    moves = np.abs(np.delete(story.truth - story.truth[max(story.onset - 1, 0)], [*mask], axis=1))
    is_hidden = ~np.logical_or.accumulate((moves[story.onset :] > _FAINT).any(axis=1))
    credit = story.credit.copy()
    credit[story.onset :, 0][is_hidden & (story.onset > 0)] = 1
    return credit
