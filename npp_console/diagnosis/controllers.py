"""What a controller does to the plant once a failed sensor misleads it."""

import numpy as np

from npp_console.diagnosis.model import Design
from npp_console.plant.arrays import Bools


class Controllers:
    def __init__(self, design: Design) -> None:
        self._steering = design.steering
        moves = [design.sensors[column].moves for column in self._steering]
        pairs = [[sensor.tag in tags for tags in moves] for sensor in design.sensors]
        self._moves = np.array(pairs, dtype=bool)

    def moved_by(self, failed: Bools) -> Bools:
        """The readings that these failures can truly move. Both are ... × sensors × runs."""
        moved: Bools = self._moves @ failed.take(self._steering, axis=-2)
        return moved
