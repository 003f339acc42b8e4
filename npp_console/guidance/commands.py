"""What a user can tell guidance. A session keeps these in its journal."""

from typing import Literal

from npp_console.plant.files import Schema


class Acknowledge(Schema):
    kind: Literal["acknowledge"] = "acknowledge"
    alarm: str | None = None
    """All of them when not given."""


class ResetAlarms(Schema):
    """Takes the alarms that have cleared, and were acknowledged, off the list."""

    kind: Literal["reset_alarms"] = "reset_alarms"


class GoToStep(Schema):
    kind: Literal["go_to_step"] = "go_to_step"
    procedure: str
    step: str


class MarkStep(Schema):
    kind: Literal["mark_step"] = "mark_step"
    procedure: str
    step: str
    done: bool = True


class LeaveProcedure(Schema):
    kind: Literal["leave_procedure"] = "leave_procedure"


GuidanceCommand = Acknowledge | ResetAlarms | GoToStep | MarkStep | LeaveProcedure
