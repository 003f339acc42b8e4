"""The axes of a trend: their ranges and their ticks."""

import math
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from npp_console.plant.arrays import Floats
from npp_console.session.ticks import multiples, round_step, time_ticks

_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
_HEADROOM = 0.12
_LEAST_FILL = 0.25


@dataclass(frozen=True)
class TimeAxis:
    start: float
    end: float

    @property
    def span(self) -> float:
        return self.end - self.start

    def share[Number: (float, Floats)](self, seconds: Number) -> Number:
        return (seconds - self.start) / self.span

    def ticks(self, at_most: float) -> list[float]:
        return time_ticks(self.start, self.end, at_most)


@dataclass(frozen=True)
class ValueAxis:
    """On a log axis `low` and `high` are powers of ten."""

    low: float
    high: float
    log: bool = False
    states: tuple[str, ...] = ()
    """For an indication: the words for 0, 1, ..."""

    def share(self, values: Floats) -> Floats:
        if self.log:
            values = np.log10(np.maximum(values, np.float32(10.0**self.low)))
        return (values - self.low) / (self.high - self.low)

    def share_of(self, value: float) -> float:
        if self.log:
            value = math.log10(value) if value > 0 else -math.inf
        return (value - self.low) / (self.high - self.low)

    def ticks(self, at_most: float) -> list[tuple[float, str]]:
        """Each tick's share of the height, and its label."""
        extent = self.high - self.low
        if self.states:
            named = list(enumerate(self.states))[:: math.ceil(len(self.states) / max(at_most, 2))]
            return [((value - self.low) / extent, word) for value, word in named]
        step = round_step(extent / max(at_most, 1))
        if self.log:
            step = math.ceil(extent / max(at_most, 2))
        elif len(multiples(self.low, self.high, step)) < 2:
            step = round_step(step / 2.6)
        decimals = max(0, -math.floor(math.log10(step) + 1e-9))
        return [
            ((tick - self.low) / extent, _decade(tick) if self.log else _label(tick, decimals))
            for tick in multiples(self.low, self.high, step)
        ]

    def fitted(self, lowest: float, highest: float, least_extent: float) -> Self:
        """Round limits around the data; this same axis while the data still suits it."""
        extent = max(highest - lowest, least_extent)
        if self.low <= lowest and highest <= self.high:
            current = self.high - self.low
            if current > 0 and extent >= _LEAST_FILL * current:
                return self
        middle, reach = (lowest + highest) / 2, extent * (0.5 + _HEADROOM)
        step = 0.5 if self.log else round_step(extent / 8)
        low = math.floor((middle - reach) / step) * step
        high = math.ceil((middle + reach) / step) * step
        if not self.log and low < 0 <= lowest:
            # A flow or a level that rests at zero should rest just above the floor.
            low, high = -extent / 16, max(high, extent)
        return replace(self, low=low, high=high)


def _decade(power: float) -> str:
    if -3 <= power <= 4:
        return f"{10**power:,g}"
    return f"10{str(round(power)).translate(_SUPERSCRIPTS)}"


def _label(value: float, decimals: int) -> str:
    too_long = abs(value) >= 1e6 or decimals > 4
    return (f"{value:.3g}" if too_long else f"{value:,.{decimals}f}").replace("-", "−")
