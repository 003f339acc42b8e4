"""GRU-D (Che et al., 2018), the alternative to repairing a failed sensor from its estimate.

A distrusted sensor's features fade from their last trusted values towards normal, and the
classifier's memory fades with them, both at learned rates. Arrays are time × features × runs.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from npp_console.diagnosis.features import SENSOR_FEATURES
from npp_console.plant.arrays import Bools, Floats

_LONGEST_GAP_BEATS = 30


class DecayState(NamedTuple):
    held: Floats
    gaps: Floats


def nothing_held(features: int, runs: int) -> DecayState:
    return DecayState(*np.zeros((2, features, runs), dtype=np.float32))


def hold(features: Floats, trusted: Bools, state: DecayState) -> tuple[Floats, Floats, DecayState]:
    """Return each feature's last trusted value, and how long ago that was, from 0 to 1."""
    usable = np.ones(features.shape, dtype=bool)
    usable[:, : SENSOR_FEATURES * trusted.shape[1]] = np.tile(trusted, (1, SENSOR_FEATURES, 1))
    held, gaps = np.empty_like(features), np.empty_like(features)
    for step in range(len(features)):
        held[step] = np.where(usable[step], features[step], state.held)
        gaps[step] = np.minimum(state.gaps + 1 / _LONGEST_GAP_BEATS, 1) * ~usable[step]
        state = DecayState(held[step], gaps[step])
    return held, gaps, state


def fade(
    feature_rates: Any, memory_rates: Any, held: Any, gaps: Any, exp: Callable[[Any], Any]
) -> tuple[Any, Any]:
    """Return the faded features and the share of memory kept, in numpy or torch alike."""
    return held * exp(-abs(feature_rates) * gaps), exp(-abs(memory_rates) @ gaps)
