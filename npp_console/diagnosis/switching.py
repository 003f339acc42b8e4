"""Indications that change state together, as when the plant trips.

Arrays are time × sensors × runs.
"""

import numpy as np

from npp_console.diagnosis.health import MOST_FAILED, Health
from npp_console.diagnosis.running import HALF
from npp_console.plant.arrays import Bools


def switched_together(health: Health, indications: tuple[int, ...], before: Bools) -> Bools:
    """For each of these columns: whether it last changed along with too many others to fail."""
    # The median of three follows a beat later.
    differs = ((health.reading > HALF) != (health.despiked > HALF)) & ~health.missing
    changed = differs.take(indications, axis=1)
    is_joint = np.add.reduce(changed, axis=1, keepdims=True) > MOST_FAILED
    together: Bools = np.empty_like(changed)
    for step in range(len(changed)):
        before = together[step] = np.where(changed[step], is_joint[step], before)
    return together
