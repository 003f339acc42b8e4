"""Units: converting a file's to the plant's, and the plant's to what the user likes to see."""

import re
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Literal

from npp_console.plant.errors import InputError

if TYPE_CHECKING:
    import pint

UnitSystem = Literal["SI", "US"]


@dataclass(frozen=True)
class DisplayUnit:
    """What is shown is `value * scale + offset`."""

    symbol: str
    scale: float = 1.0
    offset: float = 0.0


_PSI_PER_BAR = 14.503773773
_POUNDS_PER_KG = 2.2046226218
_GALLONS_PER_M3 = 264.17205236
_FEET_PER_METRE = 1 / 0.3048

# Written out, since importing pint would hold up the window. A test checks them against it.
US_UNITS = {
    "bar": DisplayUnit("psia", _PSI_PER_BAR),
    "barg": DisplayUnit("psig", _PSI_PER_BAR),
    "MPa": DisplayUnit("psia", _PSI_PER_BAR * 10),
    "kPa": DisplayUnit("psia", _PSI_PER_BAR / 100),
    "kPag": DisplayUnit("psig", _PSI_PER_BAR / 100),
    "degC": DisplayUnit("°F", 1.8, 32.0),
    "delta_degC": DisplayUnit("Δ°F", 1.8),
    "K": DisplayUnit("Δ°F", 1.8),
    "t/h": DisplayUnit("klb/h", _POUNDS_PER_KG),
    "kg/s": DisplayUnit("lb/s", _POUNDS_PER_KG),
    "m3/h": DisplayUnit("gpm", _GALLONS_PER_M3 / 60),
    "m3": DisplayUnit("gal", _GALLONS_PER_M3),
    "m": DisplayUnit("ft", _FEET_PER_METRE),
    "cm": DisplayUnit("in", 1 / 2.54),
    "cm2": DisplayUnit("in²", 1 / 2.54**2),
    "kg": DisplayUnit("lb", _POUNDS_PER_KG),
}

# Units that get mistaken for each other, each as seen from the first of its kind.
_KINDRED_UNITS = (
    (
        DisplayUnit("bar"),
        DisplayUnit("MPa", 0.1),
        DisplayUnit("kPa", 100),
        DisplayUnit("Pa", 1e5),
        DisplayUnit("psia", _PSI_PER_BAR),
        DisplayUnit("psig", _PSI_PER_BAR, -1.01325 * _PSI_PER_BAR),
    ),
    (DisplayUnit("degC"), DisplayUnit("degF", 1.8, 32), DisplayUnit("kelvin", 1, 273.15)),
    (
        DisplayUnit("t/h"),
        DisplayUnit("kg/s", 1 / 3.6),
        DisplayUnit("kg/h", 1000),
        DisplayUnit("lb/s", _POUNDS_PER_KG / 3.6),
        DisplayUnit("klb/h", _POUNDS_PER_KG),
        DisplayUnit("lb/h", _POUNDS_PER_KG * 1000),
    ),
    (DisplayUnit("m"), DisplayUnit("ft", _FEET_PER_METRE), DisplayUnit("cm", 100)),
    (DisplayUnit("%"), DisplayUnit("fraction", 0.01)),
)

# How plants and historians spell units, in small letters without spaces, and pint's name for each.
_SPELLINGS = {
    "degC": "degc c °c ºc ℃ oc deg.c celsius degreesc",
    "degF": "degf f °f ºf ℉ deg.f fahrenheit degreesf",
    "kelvin": "k °k degk",
    "delta_degF": "δ°f",
    "bar": "bar bara bar(a) barabs bar(abs)",
    "barg": "barg bar(g)",
    "psi": "psi psia psi(a)",
    "psig": "psig psi(g)",
    "Pa": "pa",
    "kPa": "kpa kpaa kpa(a)",
    "kPag": "kpag kpa(g)",
    "MPa": "mpa mpaa mpa(a)",
    "MPag": "mpag mpa(g)",
    "at": "kg/cm2 kgf/cm2 kg/cm2a kg/cm2(a)",
    "atg": "kg/cm2g kgf/cm2g kg/cm2(g)",
    "tonne/hour": "t/h t/hr tph ton/h ton/hr tonne/h",
    "kg/second": "kg/s kg/sec",
    "kg/hour": "kg/h kg/hr",
    "lb/second": "lb/s lbm/s lb/sec",
    "lb/hour": "lb/h lbm/h lb/hr lbm/hr pph",
    "klb/hour": "klb/h klbm/h klb/hr klbm/hr kpph",
    "Mlb/hour": "mlb/h mlbm/h mlb/hr mlbm/hr mpph",
    "gallon/minute": "gpm",
    "gallon": "gal",
    "m**3": "m3",
    "m**3/hour": "m3/h m3/hr",
    "meter": "m",
    "foot": "ft feet",
    "percent": "% pct percent %fp %rtp %span %dk/k",
    "dimensionless": "fraction pu",
    "kW": "kw",
    "MW": "mw mwe mwt mwth",
    "1/minute": "cpm rpm",
    "1/second": "cps",
    "second": "s sec secs second seconds",
    "millisecond": "ms msec",
    "minute": "min mins minute minutes",
    "hour": "h hr hrs hour hours",
    "day": "d day days",
}
_PINT_NAMES = {word: name for name, words in _SPELLINGS.items() for word in words.split()}
_SECONDS = {"millisecond": 1e-3, "second": 1.0, "minute": 60.0, "hour": 3600.0, "day": 86_400.0}
# In a plant file K is a difference, such as subcooling, and kelvin is a temperature.
_TEMPERATURE_DIFFERENCES = ("K", "delta_degC")
_LARGEST_TEMPERATURE_DIFFERENCE = 200.0
_GAUGE_PRESSURES = {"barg": "bar", "psig": "psi", "kPag": "kPa", "MPag": "MPa", "atg": "at"}
_ATMOSPHERE_IN_PASCAL = 101_325.0

# Words and small powers only, so that a header cannot hand pint a sum to work out.
_PLAIN_UNIT = re.compile(r"(1/)?[^\W\d]{1,20}(\*\*[1-4])?([/* ][^\W\d]{1,20}(\*\*[1-4])?){0,3}")


def display_unit(unit: str, system: UnitSystem) -> DisplayUnit:
    if system == "US" and unit in US_UNITS:
        return US_UNITS[unit]
    symbol = unit.removeprefix("delta_").replace("degC", "°C").replace("degF", "°F")
    return DisplayUnit(symbol.replace("m2", "m²").replace("m3", "m³").replace("uS", "µS"))


def is_common_unit(text: str) -> bool:
    return _spelling(text) in _PINT_NAMES


def plant_spelling(unit: str, usual_value: float) -> str:
    """A file's unit as a plant file spells it, so that the window can convert it."""
    if _pint_name(unit) == "kelvin" and usual_value > _LARGEST_TEMPERATURE_DIFFERENCE:
        return "kelvin"
    return next((own for own in US_UNITS if _pint_name(own) == _pint_name(unit)), unit)


def seconds_per(unit: str) -> float | None:
    return _SECONDS.get(_PINT_NAMES.get(_spelling(unit), ""))


@cache
def kindred_units(unit: str) -> tuple[DisplayUnit, ...]:
    """How a value in `unit` reads in each of the units that could be mistaken for it."""
    for kind in _KINDRED_UNITS:
        for own in kind:
            if _pint_name(own.symbol) == _pint_name(unit):
                scales = {other: other.scale / own.scale for other in kind if other != own}
                return tuple(
                    DisplayUnit(other.symbol, scale, other.offset - own.offset * scale)
                    for other, scale in scales.items()
                )
    return ()


@cache
def gauge_unit(unit: str) -> DisplayUnit | None:
    """How an absolute pressure in `unit` reads on a gauge."""
    for gauge, absolute in _GAUGE_PRESSURES.items():
        if absolute == _pint_name(unit):
            for other in kindred_units(unit):
                if other.symbol == "Pa":
                    return DisplayUnit(gauge, offset=-_ATMOSPHERE_IN_PASCAL / other.scale)
    return None


@cache
def conversion(source: str, target: str) -> tuple[float, float]:
    """The scale and offset that turn a value in `source` into one in `target`."""
    names = _pint_name(source), _pint_name(target)
    if names[0] == names[1]:
        return 1.0, 0.0
    if target in _TEMPERATURE_DIFFERENCES and names[0] in ("degC", "degF"):
        return conversion(f"delta_{names[0]}", target)
    refusal = InputError(f"'{source}' cannot be converted to '{target}'")
    if not all(_PLAIN_UNIT.fullmatch(name) for name in names):
        raise refusal
    import pint

    try:
        offset, at_one = (float(_registry().convert(value, *names)) for value in (0.0, 1.0))
    except (pint.PintError, ValueError, TypeError, AssertionError) as error:
        raise refusal from error
    return at_one - offset, offset


def _spelling(unit: str) -> str:
    return "".join(unit.lower().split()).replace("²", "2").replace("³", "3").replace("^", "")


def _pint_name(unit: str) -> str:
    with_powers = unit.strip().replace("²", "2").replace("³", "3")
    return _PINT_NAMES.get(_spelling(unit)) or re.sub(r"(?<=[a-z])\^?(\d)", r"**\1", with_powers)


@cache
def _registry() -> pint.UnitRegistry[float]:
    import pint

    registry: pint.UnitRegistry[float] = pint.UnitRegistry()
    for gauge, absolute in _GAUGE_PRESSURES.items():
        pascal = registry.convert(1.0, absolute, "Pa")
        registry.define(f"{gauge} = {pascal} * Pa; offset: {_ATMOSPHERE_IN_PASCAL}")
    return registry
