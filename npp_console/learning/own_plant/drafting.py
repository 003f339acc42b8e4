"""Drafting a plant's sensors from the values that they take, and writing its plant.toml."""

import json
import math
import re
from pathlib import Path

import numpy as np
import tomli_w

from npp_console.learning.own_plant.dataset import Dataset
from npp_console.plant.arrays import Bools
from npp_console.plant.definition import Event, Plant, Sensor
from npp_console.plant.files import replacing
from npp_console.plant.units import plant_spelling

# Room for noise, and for events larger than any in the runs.
_HEADROOM = 1.5
_LOG_HEADROOM = 3.0
_RISE_FOR_LOG = 100.0
_MOST_DECADES_BELOW_NORMAL = 2
_NEGLIGIBLE = 1e-3
_ROUND_NUMBERS = (1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8, 10)
_PREFACE = """\
# Drafted by `npp-console train`. Names, units, groups and procedures take effect when you save.
# After changing a span, a scale, `model_input` or the step, train again with --retrain.
"""


def draft_sensors(dataset: Dataset) -> list[Sensor]:
    lowest, usual, highest = dataset.lowest, dataset.usual, dataset.highest
    is_lamp = _is_lamp(dataset)
    sensors = []
    for column, tag in enumerate(dataset.tags):
        low, normal, high = float(lowest[column]), float(usual[column]), float(highest[column])
        unit = plant_spelling(dataset.units.get(tag, ""), normal)
        sensor = Sensor(tag=tag, name=tag, unit=unit, low=0, high=1, group=_group(unit))
        if is_lamp[column]:
            shape: dict[str, object] = {"states": ("off", "on"), "group": "Indications"}
        elif low >= 0 and normal > 0 and high > _RISE_FOR_LOG * normal > _NEGLIGIBLE**3 * high:
            low = max(low, normal / 10**_MOST_DECADES_BELOW_NORMAL)
            shape = {
                "scale": "log",
                "low": 10.0 ** math.floor(math.log10(low / _LOG_HEADROOM)),
                "high": 10.0 ** math.ceil(math.log10(high * _LOG_HEADROOM)),
            }
        else:
            # Spans take in zero, since noise is in proportion to the reading.
            size = max(-low, high)
            shape = {
                "low": -_rounded_up(-low * _HEADROOM) if low < -_NEGLIGIBLE * size else 0.0,
                "high": _rounded_up(high * _HEADROOM) if high > _NEGLIGIBLE * size else 0.0,
            }
        if unit:
            shape["normal"] = float(f"{normal:.4g}")
        sensors.append(sensor.model_copy(update=shape))
    return sensors


def draft_events(locations: dict[str, tuple[str, ...]]) -> tuple[Event, ...]:
    return tuple(
        Event(id=event, name=_capitalised(re.sub("_+", " ", event)), locations=places)
        for event, places in locations.items()
    )


def write_plant(path: Path, plant: Plant) -> None:
    """One line for each sensor, and empty lists where procedures go, so that it is easy to edit."""
    fields = plant.model_dump(mode="json", exclude_defaults=True, exclude={"sensors", "events"})
    layout = fields.pop("layout", None)
    sensors = [sensor.model_dump(mode="json", exclude_defaults=True) for sensor in plant.sensors]
    sections = [
        _PREFACE + tomli_w.dumps({"type": plant.type, "format": plant.format, **fields}),
        "sensors = [\n" + "".join(f"  {_inline(sensor)},\n" for sensor in sensors) + "]\n",
        *([tomli_w.dumps({"layout": layout})] if layout else []),
        *(
            "[[events]]\n" + tomli_w.dumps(event.model_dump(mode="json", exclude={"caveat"}))
            for event in plant.events
        ),
    ]
    with replacing(path) as temporary:
        temporary.write_text("\n".join(sections), encoding="utf-8")


def _inline(fields: dict[str, object]) -> str:
    # JSON writes text, numbers and lists of them as TOML does.
    pairs = (f"{key} = {json.dumps(value, ensure_ascii=False)}" for key, value in fields.items())
    return "{ " + ", ".join(pairs) + " }"


def _is_lamp(dataset: Dataset) -> Bools:
    others = dataset.each_run(lambda values: (~np.isin(values, (0, 1)) & ~np.isnan(values)).any(0))
    return np.asarray(~others.any(axis=0))


def _group(unit: str) -> str:
    return f"Readings in {unit}" if unit else "Readings"


def _capitalised(name: str) -> str:
    return name[:1].upper() + name[1:]


def _rounded_up(value: float) -> float:
    decade = 10.0 ** math.floor(math.log10(value))
    return float(f"{next(decade * n for n in _ROUND_NUMBERS if decade * n >= value * 0.999):.3g}")
