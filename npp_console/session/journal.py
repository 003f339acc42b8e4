"""A journal as it is stored. The names are part of our file formats, and so never change."""

from typing import Self

from pydantic import Field, JsonValue, model_validator

from npp_console.guidance import commands as guidance
from npp_console.plant.files import Schema
from npp_console.runs.faults import SensorFault
from npp_console.session import commands
from npp_console.session.commands import Entry, Role
from npp_console.simulator import scenario

COMMANDS: dict[str, type[Schema]] = {
    "acknowledge": guidance.Acknowledge,
    "action": scenario.Action,
    "backtracked": commands.Backtracked,
    "bookmark": commands.Bookmark,
    "declare": commands.Declare,
    "failed_sensor": scenario.FailedSensor,
    "failure": scenario.Failure,
    "go_to_step": guidance.GoToStep,
    "leave_procedure": guidance.LeaveProcedure,
    "load_change": scenario.LoadChange,
    "malfunction": scenario.Malfunction,
    "mark_step": guidance.MarkStep,
    "overrule": commands.Overrule,
    "repair": scenario.Repair,
    "repair_sensor": commands.RepairSensor,
    "reset_alarms": guidance.ResetAlarms,
    "sensor_fault": SensorFault,
    "set_noise": commands.SetNoise,
    "take_hint": commands.TakeHint,
}
_NAMES = {kind: name for name, kind in COMMANDS.items()}


class StoredEntry(Schema):
    step: int = Field(ge=0)
    time: float = Field(ge=0)
    by: Role
    command: str
    values: dict[str, JsonValue]

    @model_validator(mode="after")
    def _check_command(self) -> Self:
        if self.command not in COMMANDS:
            raise ValueError(f"there is no command {self.command!r}")
        self.entry()
        return self

    @classmethod
    def of(cls, entry: Entry) -> Self:
        return cls(
            step=entry.step,
            time=entry.time,
            by=entry.by,
            command=_NAMES[type(entry.command)],
            values=entry.command.model_dump(mode="json", exclude_none=True),
        )

    def entry(self) -> Entry:
        return Entry(
            self.step, self.time, COMMANDS[self.command].model_validate(self.values), self.by
        )
