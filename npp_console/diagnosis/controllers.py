"""What a controller does to the plant once a failed sensor misleads it.

Arrays are ... × sensors × runs. `overrules` is +1 where the user calls a sensor failed, and -1 for
sound.
"""

import numpy as np

from npp_console.diagnosis.health import Health
from npp_console.diagnosis.model import Design
from npp_console.diagnosis.running import ONE
from npp_console.plant.arrays import Bools, Floats, Ints


class Controllers:
    def __init__(self, design: Design) -> None:
        self._steering = design.steering
        moves = [design.sensors[column].moves for column in self._steering]
        pairs = [[sensor.tag in tags for tags in moves] for sensor in design.sensors]
        self._moves = np.array(pairs, dtype=bool)

    def moved_by(self, failed: Bools, readings_so_far: Floats, overrules: Ints | None) -> Bools:
        """The readings that these failures can truly move."""
        misleading = failed & _can_mislead(readings_so_far, overrules)
        moved: Bools = self._moves @ misleading.take(self._steering, axis=-2)
        return moved

    def consistency(self, health: Health, overrules: Ints | None) -> Floats:
        """As in `health`, but whole for a steering sensor that can mislead nothing."""
        if not len(self._steering):
            return health.consistency
        consistency, columns = health.consistency.copy(), self._steering
        can_mislead = _can_mislead(health.readings_so_far, overrules)[:, columns]
        consistency[:, columns] = np.where(can_mislead, consistency[:, columns], ONE)
        return consistency


def _can_mislead(readings_so_far: Floats, overrules: Ints | None) -> Bools:
    """A sensor that was not logged cannot. A lost signal can: a controller holds its last value."""
    is_logged = readings_so_far > 0
    return is_logged if overrules is None else np.where(overrules == 0, is_logged, overrules > 0)
