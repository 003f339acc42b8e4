"""Indications that change state, as when a pump stops or the plant trips.

Arrays are time × sensors × runs.
"""

import numpy as np

from npp_console.diagnosis.health import MOST_FAILED, Health
from npp_console.diagnosis.running import HALF
from npp_console.plant.arrays import Bools


def switches(health: Health, indications: tuple[int, ...]) -> Bools:
    """For each of these columns: whether it has just changed, so that its median has yet to."""
    changed: Bools = ((health.reading > HALF) != (health.despiked > HALF)) & ~health.missing
    return changed.take(indications, axis=1)


def switched_together(changed: Bools, before: Bools) -> Bools:
    """Whether each last changed along with more others than failures could account for."""
    is_joint = np.add.reduce(changed, axis=1, keepdims=True) > MOST_FAILED
    together = np.empty_like(changed)
    for step in range(len(changed)):
        before = together[step] = np.where(changed[step], is_joint[step], before)
    return together
