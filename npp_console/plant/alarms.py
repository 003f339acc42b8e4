"""A plant's alarms: those of its `alarms.toml`, and one for each protection setpoint."""

from collections import Counter
from typing import Literal, Self

from pydantic import Field, model_validator

from npp_console.plant.catalog import PlantFolder
from npp_console.plant.conditions import ConditionText
from npp_console.plant.definition import Plant
from npp_console.plant.errors import InputError
from npp_console.plant.files import Schema, not_one_of, read_toml
from npp_console.plant.setpoints import SETPOINTS_FILE, Setpoint, Setpoints

ALARMS_FILE = "alarms.toml"
TRIPPING_ACTIONS = frozenset({"reactor_trip", "safety_injection"})

# A setpoint's alarm clears once the reading is back by this share of the span.
_SETPOINT_DEADBAND = 0.015


class Alarm(Schema):
    id: str
    text: str
    priority: Literal[1, 2, 3]
    """1 is the most urgent."""
    when: ConditionText
    clear: ConditionText | None = None
    """Gives hysteresis. Without it the alarm clears when `when` no longer holds."""
    delay: float | None = Field(default=None, ge=0, le=3600)
    """Seconds for which either condition must hold; by default the file's."""
    unless: ConditionText = "false"
    """Suppresses an alarm that means nothing in some state of the plant."""

    def condition(self, usual_delay: float) -> str:
        delay = usual_delay if self.delay is None else self.delay
        rise = f"held(({self.when}) and not surely({self.unless}), {delay})"
        fall = f"held({self.clear or f'not ({self.when})'}, {delay}) or ({self.unless})"
        return f"latched({rise}, {fall})"


class Alarms(Schema):
    type: Literal["alarms"] = "alarms"
    format: Literal[1] = 1
    delay: float = Field(default=0, ge=0, le=3600)
    alarms: tuple[Alarm, ...] = ()

    @model_validator(mode="after")
    def _check_ids_are_unique(self) -> Self:
        for id, count in Counter(alarm.id for alarm in self.alarms).items():
            if count > 1:
                raise ValueError(f"the alarm {id} is listed twice")
        return self


def load_alarms(folder: PlantFolder, setpoints: Setpoints) -> Alarms:
    """An alarm in the file replaces that of the setpoint with the same id."""
    path = folder.path / ALARMS_FILE
    own = read_toml(path, Alarms) if path.is_file() else Alarms()
    protective = (_of_setpoint(setpoint, folder.plant) for setpoint in setpoints.setpoints)
    by_id = {alarm.id: alarm for alarm in (*protective, *own.alarms)}
    return Alarms(delay=own.delay, alarms=tuple(by_id.values()))


def voted(setpoint: Setpoint, readings: list[str]) -> str:
    """The value that protection compares with the setpoint, from an expression per channel."""
    high = setpoint.direction == "high"
    if setpoint.votes == 1:
        function = "max" if high else "min"
    elif setpoint.votes == len(readings):
        function = "min" if high else "max"
    else:
        function = "middle"
    return readings[0] if len(readings) == 1 else f"{function}({', '.join(readings)})"


def _of_setpoint(setpoint: Setpoint, plant: Plant) -> Alarm:
    for tag in setpoint.tags:
        if tag not in plant.sensor_by_tag:
            raise InputError(f"{SETPOINTS_FILE}: {not_one_of(tag, plant.tags)}")
    sensor = plant.sensor_by_tag[setpoint.tags[0]]
    span = sensor.high - sensor.low if sensor.scale == "linear" else setpoint.value
    value = voted(setpoint, [f"`{tag}`" for tag in setpoint.tags])
    past, back, sign = (">", "<", -1) if setpoint.direction == "high" else ("<", ">", 1)
    return Alarm(
        id=setpoint.id,
        text=setpoint.name,
        priority=1 if TRIPPING_ACTIONS.intersection(setpoint.actions) else 2,
        when=f"{value} {past} {setpoint.value}",
        clear=f"{value} {back} {setpoint.value + sign * _SETPOINT_DEADBAND * span}",
    )
