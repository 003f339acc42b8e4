"""A reading's behaviour in plain words."""

import numpy as np

from npp_console.plant.arrays import Floats
from npp_console.plant.definition import Sensor
from npp_console.plant.units import UnitSystem, display_unit

_MOVING = 0.05
"""A reading is still moving if its recent change is this share of its whole change."""
_FADED = 0.3
_SMALLEST_FACTOR = 2.0


def describe(sensor: Sensor, trace: Floats, recent: float, system: UnitSystem = "SI") -> str:
    """`trace` runs from before the event until now; `recent` is the value a little while ago."""
    before, now = float(trace[0]), float(trace[-1])
    if sensor.states:
        return (
            f"{sensor.name}: {sensor.states[int(np.clip(round(now), 0, len(sensor.states) - 1))]}"
        )
    on_scale = np.log if sensor.scale == "log" else np.asarray
    moves = on_scale(trace) - on_scale(before)
    farthest, moved = float(trace[np.abs(moves).argmax()]), abs(moves[-1])
    if farthest == before:
        unit = display_unit(sensor.unit, system)
        return f"{sensor.name} at {_figure(now * unit.scale + unit.offset)} {unit.symbol}".strip()
    if moved < _FADED * np.abs(moves).max():
        peak = _change(sensor, before, farthest, system)
        return f"{sensor.name} was {peak}, now near its earlier level"
    movement = "steady"
    if abs(on_scale(now) - on_scale(recent)) > _MOVING * moved:
        movement = "rising" if now > recent else "falling"
    return f"{sensor.name} {_change(sensor, before, now, system)}, {movement}"


def _change(sensor: Sensor, before: float, after: float, system: UnitSystem) -> str:
    if sensor.scale == "log":
        factor = after / before
        if factor >= _SMALLEST_FACTOR:
            return f"{_figure(factor)} times normal"
        return f"{'up' if factor > 1 else 'down'} {abs(factor - 1):.0%}".replace("%", " %")
    unit = display_unit(sensor.unit, system)
    amount = _figure(abs(after - before) * unit.scale)
    return f"{'up' if after > before else 'down'} {amount} {unit.symbol}".strip()


def _figure(value: float) -> str:
    rounded = float(f"{value:.2g}" if abs(value) < 100 else f"{value:.3g}")
    return f"{rounded:,.0f}" if abs(rounded) >= 10 else f"{rounded:g}"
