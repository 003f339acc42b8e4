"""The quantities in procedure text and beside checks, in the user's units."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass

from npp_console.plant.signals import ShownUnit
from npp_console.plant.units import UnitSystem, display_unit

_QUANTITY = re.compile(r"\{(-?\d+(?:\.\d+)?) ([^{}]+)\}")
_SIGNIFICANT_DIGITS = 3
_MOST_DECIMALS = 3


@dataclass(frozen=True)
class Wording:
    plant_units: Mapping[str, ShownUnit]
    system: UnitSystem

    def fill(self, text: str) -> str:
        """Replace each quantity in braces, such as {12.4 MPa}."""
        return _QUANTITY.sub(lambda found: self._limit(float(found[1]), found[2]), text)

    def value(self, value: float, unit: str) -> str:
        if not math.isfinite(value):
            return "no reading"
        shown, symbol = self._converted(value, unit)
        return f"{_rounded(shown)} {symbol}".strip()

    def _limit(self, value: float, unit: str) -> str:
        shown, symbol = self._converted(value, unit)
        number = _rounded(shown)
        if "." in number:
            number = number.rstrip("0").rstrip(".")
        return f"{number}\N{NO-BREAK SPACE}{symbol}"

    def _converted(self, value: float, unit: str) -> tuple[float, str]:
        if own := self.plant_units.get(unit):
            value, unit = value * own.scale, own.unit
        shown = display_unit(unit, self.system)
        return value * shown.scale + shown.offset, shown.symbol


def _rounded(value: float) -> str:
    if abs(value) < 10**-_MOST_DECIMALS:
        return "0"
    whole_digits = math.floor(math.log10(abs(value))) + 1
    return f"{value:,.{min(max(_SIGNIFICANT_DIGITS - whole_digits, 0), _MOST_DECIMALS)}f}"
