"""The last word for a suspect: how else its reading could be true.

Arrays are sensors × runs, in shares of span.
"""

import numpy as np

from npp_console.diagnosis.controllers import Steering
from npp_console.diagnosis.health import SUSPECT_BELOW, Health, families_of, quantities_of, upheld
from npp_console.diagnosis.model import NOISE_MARGIN, Design
from npp_console.plant.arrays import Bools, Ints

_FEWEST_TO_VOTE = 3
_AT_LIMIT = 0.001
_LEAST_SHARED, _SHARED_PART = 0.02, 1 / 3
_WORST_ESTIMATE = 0.2
"""A larger error is the sensor's own, whatever another loop shows."""


class Corroboration:
    def __init__(self, design: Design) -> None:
        quantities, sizes = quantities_of(design.sensors)
        self.voted = (sizes[quantities] >= _FEWEST_TO_VOTE)[:, None]
        self._channels = np.flatnonzero(self.voted)
        self._same_quantity = quantities[self._channels, None] == quantities[self._channels]
        self._twins = _family_members(families_of(design.sensors))
        is_other_loop = quantities[self._twins] != quantities
        self._is_other_loop = is_other_loop[..., None] & ~self.voted
        self._demands = np.array([[sensor.demands] for sensor in design.sensors])

    def spares(
        self, health: Health, steering: Steering, step: int, flagged: Bools, overrules: Ints | None
    ) -> Bools:
        """The sensors that are not to be flagged on this beat, however failed they look."""
        blamed = upheld(flagged, overrules)
        spared = steering.moved_by(blamed | (health.consistency[step] < SUSPECT_BELOW), step)
        spared |= self._share_their_error(health, step, blamed)
        spared |= self._demands & (health.reading[step] > 0.5)
        spared[self._channels] |= self._lack_majority(health, step, flagged)
        spared &= ~health.missing[step]
        return spared

    def _share_their_error(self, health: Health, step: int, flagged: Bools) -> Bools:
        """If like loops are off in the same way, it is the estimate that is wrong."""
        error = (health.despiked[step] - health.estimate[step]) * ~(flagged | health.missing[step])
        alike = error[self._twins] * np.sign(error) * self._is_other_loop
        size = np.abs(error)
        is_shared = (alike > np.maximum(_SHARED_PART * size, _LEAST_SHARED)) & (
            np.maximum(alike, size) < _WORST_ESTIMATE
        )
        shared: Bools = is_shared.any(axis=0)
        return shared

    def _lack_majority(self, health: Health, step: int, flagged: Bools) -> Bools:
        """With one channel gone, a second that fails the same way outvotes the sound third.

        A controller holds its own drifting channel steady, so the two that agree look the worse.
        """
        at = (step, self._channels)
        at_limit = np.abs(health.reading[at] - 0.5) > 0.5 - _AT_LIMIT
        gap = np.abs(health.reading[at] - health.peer[at])
        is_second = self._same_quantity @ flagged[self._channels]
        agrees = gap < _LEAST_SHARED + NOISE_MARGIN * health.noise[at]
        return np.asarray((is_second | agrees) & ~at_limit)


def _family_members(families: Ints) -> Ints:
    """Members × sensors. A small family's are repeated."""
    most = np.bincount(families).max()
    return np.transpose([np.resize(np.flatnonzero(families == one), most) for one in families])
