import pytest

from npp_console.plant.errors import InputError
from npp_console.plant.units import US_UNITS, conversion, display_unit, kindred_units


@pytest.mark.parametrize(
    ("value", "source", "target", "expected"),
    [
        (2235, "PSIG", "bar", 155.11),
        (0, "bar (g)", "MPa", 0.101325),
        (157, "kg/cm²", "bar", 153.96),
        (590, "°F", "degC", 310),
        (583.15, "K", "degC", 310),
        (18, "deg F", "K", 10),
        (3.6, "t/hr", "kg/s", 1),
        (2, "cps", "cpm", 120),
        (1, "mrem/h", "uSv/h", 10),
    ],
)
def test_conversion(value, source, target, expected):
    scale, offset = conversion(source, target)
    assert value * scale + offset == pytest.approx(expected, rel=1e-4)


@pytest.mark.parametrize("unit", ["kg/s", "nonsense", "9**9**9**9", "m/", ""])
def test_what_cannot_be_converted_is_refused(unit):
    with pytest.raises(InputError, match="cannot be converted"):
        conversion(unit, "bar")


def test_the_written_out_factors_agree_with_pint():
    pairs = [(unit, display_unit(unit, "US")) for unit in US_UNITS]
    pairs += [
        (unit, other) for unit in ("MPa", "degF", "kg/s", "m", "%") for other in kindred_units(unit)
    ]
    for unit, shown in pairs:
        assert conversion(unit, shown.symbol) == pytest.approx((shown.scale, shown.offset)), unit
