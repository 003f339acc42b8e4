"""Times, events and commands in words, for the terminal, reports and the instructor."""

from collections.abc import Callable

from npp_console.guidance.commands import (
    Acknowledge,
    GoToStep,
    LeaveProcedure,
    MarkStep,
    ResetAlarms,
)
from npp_console.plant.definition import NORMAL, UNKNOWN, Plant
from npp_console.plant.files import Schema
from npp_console.plant.units import display_unit
from npp_console.runs.faults import SensorFault
from npp_console.session.commands import (
    Backtracked,
    Bookmark,
    Declare,
    Overrule,
    RepairSensor,
    SetNoise,
    TakeHint,
)
from npp_console.session.history import SourceInfo

_NOT_EVENTS = {NORMAL: "Normal operation", UNKNOWN: "Unknown event"}


def clock(seconds: float, minute_digits: int = 1) -> str:
    minutes, second = divmod(int(abs(seconds)), 60)
    hours, minute = divmod(minutes, 60)
    start = f"{hours}:{minute:02}" if hours else f"{minute:0{minute_digits}}"
    return f"{'−' if seconds <= -1 else ''}{start}:{second:02}"


def event_name(plant: Plant | None, diagnosis: str, location: str | None = None) -> str:
    event = plant.event_by_id.get(diagnosis) if plant else None
    if event is None:
        return _NOT_EVENTS.get(diagnosis, diagnosis.capitalize())
    return event.name if location is None else f"{event.name} ({location})"


def advice_text(procedures: list[str]) -> str:
    if len(procedures) <= 1:
        return "".join(procedures)
    return f"{procedures[0]}, then expect {', '.join(procedures[1:])}"


class Wording:
    def __init__(self, info: SourceInfo) -> None:
        self._info = info

    def describe(self, command: Schema) -> str:
        match command:
            case SensorFault():
                return (
                    f"Sensor fault on {self.sensor(command.tag)}: {command.kind.replace('_', ' ')}"
                )
            case RepairSensor():
                return f"Repaired {self.sensor(command.tag) if command.tag else 'all sensors'}"
            case SetNoise():
                levels = command.noise.model_dump(exclude_defaults=True).items()
                added = ", ".join(f"{name} {level * 100:g} %" for name, level in levels)
                return f"Noise added: {added}" if added else "Added noise removed"
            case Overrule(verdict="model"):
                return f"Left {self.sensor(command.tag)} to the model"
            case Overrule():
                return f"Called {self.sensor(command.tag)} {command.verdict}"
            case Declare():
                return f"Declared: {self.declaration(command)}"
            case Bookmark():
                return f"Bookmark: {command.note}" if command.note else "Bookmark"
            case TakeHint():
                return "Took a hint"
            case Backtracked():
                return f"Backtracked to here from {clock(command.from_time)}"
            case Acknowledge():
                return f"Acknowledged {command.alarm or 'all alarms'}"
            case ResetAlarms():
                return "Reset the cleared alarms"
            case GoToStep():
                return f"Went to {command.procedure}, step {command.step}"
            case MarkStep():
                verb = "Completed" if command.done else "Reopened"
                return f"{verb} {command.procedure}, step {command.step}"
            case LeaveProcedure():
                return "Left the procedure"
        return _simulator_command(command, self.sensor)

    def sensor(self, tag: str) -> str:
        column = self._info.column.get(tag)
        name = tag if column is None else self._info.sensors[column].name
        return tag if name == tag else f"{name} ({tag})"

    def declaration(self, declared: Declare) -> str:
        parts = []
        if declared.event and self._info.folder:
            parts.append(event_name(self._info.folder.plant, declared.event, declared.location))
        if declared.procedure:
            parts.append(f"procedure {declared.procedure}")
        if declared.distrusted:
            parts.append(f"distrusts {', '.join(declared.distrusted)}")
        return "; ".join(parts) or "nothing"


def _simulator_command(command: Schema, sensor_name: Callable[[str], str]) -> str:
    # Only a simulation has these commands, and replaying a file should not have to import them.
    from npp_console.simulator import commands
    from npp_console.simulator.events import EVENTS, FAILURES

    plant = commands.simulated_plant().plant
    match command:
        case commands.Action():
            control = commands.simulated_controls().by_id[command.control]
            setting = control.checked(command.value)
            if isinstance(setting, float):
                return f"{control.name}: {setting:g} {display_unit(control.unit, 'SI').symbol}"
            return (
                control.name if setting is None else f"{control.name}: {setting.replace('_', ' ')}"
            )
        case commands.Malfunction():
            mode = command.chosen_mode
            parts = []
            if len(EVENTS[command.event].modes) > 1:
                parts.append(mode.name)
            if mode.size is not None:
                parts.append(f"size {command.chosen_size:g} ({mode.size.unit})")
            name = event_name(plant, command.event, command.chosen_location)
            return f"{name}: {', '.join(parts)}" if parts else name
        case commands.Failure():
            return FAILURES[command.system]
        case commands.LoadChange():
            return f"Load change to {command.to:g} % at {command.rate:g} % a minute"
        case commands.Repair():
            repaired = (
                command.event and event_name(plant, command.event),
                command.system and FAILURES[command.system],
                command.tag and sensor_name(command.tag),
            )
            return f"Repaired: {', '.join(filter(None, repaired))}"
    raise TypeError(f"{type(command).__name__} is not a command")
