"""No two events are quite alike, so sound sensors drift a little from any recording of one.

Arrays are beats × sensors, in shares of span.
"""

import numpy as np

from npp_console.plant.arrays import Floats

_SHARE_OF_SENSORS = 0.12
_GAIN_SPREAD = 0.25
_FASTEST_A_MINUTE = 0.008
"""Well short of a slow drift, so that a failure can still be told from it."""
_AT_LIMIT = 0.003


def draw_stray(
    truth: Floats, calm: Floats, onset: int, beat: float, rng: np.random.Generator
) -> Floats:
    """What to add, so that a few sensors slowly move further from `calm`, or less far."""
    chosen = rng.random(len(calm)) < _SHARE_OF_SENSORS
    levels = truth[:, chosen]
    is_free = np.abs(levels - 0.5) < 0.5 - _AT_LIMIT
    gains = rng.normal(0, _GAIN_SPREAD, levels.shape[1])
    aims = np.nan_to_num((levels - calm[chosen]) * is_free * gains)
    fastest = _FASTEST_A_MINUTE * beat / 60
    reached = np.zeros_like(aims)
    for step in range(onset + 1, len(aims)):
        last = reached[step - 1]
        reached[step] = np.minimum(np.maximum(aims[step], last - fastest), last + fastest)
    stray = np.zeros_like(truth)
    stray[:, chosen] = reached * is_free
    return stray
