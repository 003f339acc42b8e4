"""Round values to mark on an axis, in the window and in reports."""

import math

_ROUND_STEPS = (1, 2, 5, 10)
_CLOCK_STEPS = (1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 14400, 43200, 86400)


def round_step(least: float) -> float:
    """The first of 1, 2, 5, 10, 20... that is at least `least`."""
    decade: float = 10.0 ** math.floor(math.log10(least))
    return next((decade * step for step in _ROUND_STEPS if decade * step >= least), decade * 10)


def multiples(low: float, high: float, step: float) -> list[float]:
    slack = 1e-9
    first, last = math.ceil(low / step - slack), math.floor(high / step + slack)
    return [index * step for index in range(first, last + 1)]


def time_ticks(start: float, end: float, at_most: float) -> list[float]:
    """Times that are round on a clock, with at most that many gaps between them."""
    least = (end - start) / max(at_most, 1)
    step = next((step for step in _CLOCK_STEPS if step >= least), round_step(least))
    return multiples(start, end, step)
