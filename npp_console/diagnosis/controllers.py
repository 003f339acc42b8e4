"""What a controller does to the plant once a failed sensor misleads it.

Arrays are time × sensors × runs. `overrules` is +1 where the user calls a sensor failed, and -1 for
sound.
"""

from typing import NamedTuple

import numpy as np

from npp_console.diagnosis.model import Design
from npp_console.diagnosis.running import ONE
from npp_console.plant.arrays import Bools, Floats, Ints


class Steering(NamedTuple):
    """Of the sensors that steer, over one block."""

    columns: Ints
    moves: Bools
    """All sensors × these."""
    can_mislead: Bools

    def moved_by(self, failed: Bools, steps: int | slice) -> Bools:
        """The readings that these failures can truly move."""
        moved: Bools = self.moves @ (failed.take(self.columns, axis=-2) & self.can_mislead[steps])
        return moved

    def soundness(self, consistency: Floats) -> Floats:
        """The consistency, but whole for a sensor that can mislead nothing."""
        if not len(self.columns):
            return consistency
        soundness = consistency.copy()
        soundness[:, self.columns] = np.where(self.can_mislead, consistency[:, self.columns], ONE)
        return soundness


class Controllers:
    def __init__(self, design: Design) -> None:
        self._columns = design.steering
        moves = [design.sensors[column].moves for column in self._columns]
        pairs = [[sensor.tag in tags for tags in moves] for sensor in design.sensors]
        self._moves = np.array(pairs, dtype=bool)

    def start(self, runs: int) -> Bools:
        """Whether each has ever given a reading."""
        return np.zeros((len(self._columns), runs), dtype=bool)

    def advance(
        self, missing: Bools, overrules: Ints | None, was_logged: Bools
    ) -> tuple[Steering, Bools]:
        """A sensor that was never logged misleads none. A lost one can: its last value is held."""
        if not len(self._columns):
            return Steering(self._columns, self._moves, missing[:, :0]), was_logged
        present = ~missing.take(self._columns, axis=1)
        can_mislead = logged = np.logical_or.accumulate(present) | was_logged
        if overrules is not None:
            called = overrules[self._columns]
            can_mislead = (called > 0) | (logged & ~(present & (called < 0)))
        return Steering(self._columns, self._moves, can_mislead), logged[-1]
