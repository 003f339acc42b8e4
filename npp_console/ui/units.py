"""Readings as the user likes to see them."""

import math
from dataclasses import dataclass
from functools import lru_cache

from npp_console.plant.arrays import Floats
from npp_console.plant.definition import Sensor
from npp_console.plant.units import DisplayUnit, UnitSystem, display_unit

MISSING = "—"
_SHOWN_PARTS_OF_SPAN = 700
_MOST_DECIMALS = 4

_display_unit = lru_cache(maxsize=512)(display_unit)


@dataclass(frozen=True)
class Units:
    system: UnitSystem = "SI"

    def of(self, unit: str) -> DisplayUnit:
        return _display_unit(unit, self.system)

    def label(self, sensor: Sensor) -> str:
        return self.of(sensor.unit).symbol

    def convert(self, sensor: Sensor, values: Floats) -> Floats:
        unit = self.of(sensor.unit)
        is_own = unit.scale == 1 and unit.offset == 0
        return values if is_own else values * unit.scale + unit.offset

    def convert_one(self, sensor: Sensor, value: float) -> float:
        unit = self.of(sensor.unit)
        return float(value) * unit.scale + unit.offset

    def number(self, sensor: Sensor, value: float) -> str:
        if not math.isfinite(value):
            return MISSING
        if sensor.states:
            return sensor.states[min(max(round(value), 0), len(sensor.states) - 1)]
        return self._digits(sensor, self.convert_one(sensor, value))

    def text(self, sensor: Sensor, value: float) -> str:
        bare = sensor.states or not math.isfinite(value)
        return f"{self.number(sensor, value)} {'' if bare else self.label(sensor)}".rstrip()

    def difference(self, sensor: Sensor, change: float) -> str:
        if not math.isfinite(change):
            return MISSING
        digits = self._digits(sensor, abs(change) * self.of(sensor.unit).scale)
        is_zero = not digits.strip("0.")
        return digits if is_zero else f"{'+' if change > 0 else '−'}{digits}"

    def _digits(self, sensor: Sensor, shown: float) -> str:
        """As many decimals as the instrument can resolve, so that they do not come and go."""
        resolution = (sensor.high - sensor.low) * self.of(sensor.unit).scale / _SHOWN_PARTS_OF_SPAN
        decimals = max(0, -math.floor(math.log10(resolution)))
        if sensor.scale == "log" and 1e3 <= abs(shown) < 1e6:
            text = f"{shown:,.0f}"
        elif sensor.scale == "log" or decimals > _MOST_DECIMALS or abs(shown) >= 1e7:
            text = f"{shown:.3g}"
        else:
            text = f"{shown:z,.{decimals}f}"
        return text.replace("-", "−")
