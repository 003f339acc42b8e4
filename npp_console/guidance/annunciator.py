"""The sequence that an alarm goes through: new, acknowledged, cleared, reset."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from npp_console.guidance.results import AlarmState
from npp_console.plant.arrays import Bools, Ints

# Indexed by 4 × listed + 2 × active + unacknowledged.
_STATES = np.array(
    [AlarmState.NORMAL] * 4
    + [AlarmState.CLEARED, AlarmState.CLEARED_UNSEEN, AlarmState.ACKNOWLEDGED, AlarmState.NEW],
    dtype=np.int8,
)


@dataclass(frozen=True)
class Annunciator:
    """One entry for each alarm."""

    active: Bools
    unacknowledged: Bools
    listed: Bools

    @classmethod
    def dark(cls, alarms: int) -> Self:
        return cls(*np.zeros((3, alarms), dtype=bool))

    def advance(self, active: Bools) -> tuple[Ints, Self]:
        """From time × alarms, their states. A condition that returns is a new alarm."""
        risen = active & ~np.concatenate((self.active[None], active[:-1]))
        has_risen = np.logical_or.accumulate(risen)
        unacknowledged, listed = has_risen | self.unacknowledged, has_risen | self.listed
        states = _STATES[4 * listed + 2 * active + unacknowledged]
        return states, type(self)(active[-1].copy(), unacknowledged[-1].copy(), listed[-1].copy())

    def acknowledged(self, chosen: Bools) -> Self:
        return replace(self, unacknowledged=self.unacknowledged & ~chosen)

    def reset(self) -> Self:
        return replace(self, listed=self.active | self.unacknowledged)
