"""Everything that has gone wrong in a simulation, or is yet to, and a way to end it."""

from collections.abc import Sequence
from dataclasses import dataclass

from npp_console.plant.files import Schema
from npp_console.runs.faults import SensorFault
from npp_console.session.history import History
from npp_console.session.wording import Wording
from npp_console.simulator.commands import Action, Command, Failure, Malfunction, Repair
from npp_console.ui.panel import Panel
from npp_console.ui.training.parts.layouts import column, push_button, row
from npp_console.ui.training.parts.table import Column, Line, Table
from npp_console.ui.view_model import ViewModel
from npp_console.ui.widgets import clock


@dataclass(frozen=True)
class Trouble:
    command: Command
    began: float | None
    ended: float | None

    @property
    def is_active(self) -> bool:
        return self.began is not None and self.ended is None and bool(repair_for(self.command))


def repair_for(command: Schema) -> Repair | None:
    match command:
        case Malfunction():
            return Repair(event=command.event)
        case Failure():
            return Repair(system=command.system)
        case SensorFault():
            return Repair(tag=command.tag)
    return None


def troubles_in(history: History, planned: Sequence[Command]) -> list[Trouble]:
    """The scenario's commands, then the instructor's."""
    given = [entry.command for entry in history.present.journal if entry.by == "instructor"]
    unclaimed, troubles = list(history.present.fired), []
    for command in (*planned, *given):
        if not isinstance(command, Command) or isinstance(command, Repair | Action):
            continue
        fired = next((pair for pair in unclaimed if pair[1] == command), None)
        if fired is None:
            troubles.append(Trouble(command, None, None))
        else:
            unclaimed.remove(fired)
            troubles.append(Trouble(command, fired[0], _ended(command, fired[0], history)))
    return troubles


def _ended(command: Command, began: float, history: History) -> float | None:
    cure = repair_for(command)
    times = [
        time
        for time, other in history.present.fired
        if cure and isinstance(other, Repair) and time > began and _covers(other, cure)
    ]
    if isinstance(command, SensorFault) and command.until and command.until <= history.time[-1]:
        times.append(command.until)
    return min(times, default=None)


def _covers(repair: Repair, cure: Repair) -> bool:
    pairs = (repair.event, cure.event), (repair.system, cure.system), (repair.tag, cure.tag)
    return any(wanted and given == wanted for given, wanted in pairs)


class TroublePanel(Panel):
    def __init__(self, view: ViewModel) -> None:
        super().__init__(view)
        self.planned: Sequence[Command] = ()
        self.table: Table[Trouble] = Table(
            Column("What"),
            Column("State", "Waiting for RCS_PRESSURE < 13.5 "),
            empty="Nothing is wrong with the plant. Insert something above.",
        )
        self.end = push_button("End it", self._end, "Repair it, and any others of its kind")
        self.table.chosen_changed.connect(self.redraw)
        self.setLayout(column(self.table, row(None, self.end)))

    def failed_sensors(self) -> set[str]:
        history = self.view.history
        troubles = troubles_in(history, self.planned) if history else []
        active = [trouble.command for trouble in troubles if trouble.is_active]
        return {command.tag for command in active if isinstance(command, SensorFault)}

    def redraw(self) -> None:
        history = self.view.history
        assert history
        wording, ink = Wording(history.info), self.view.theme.danger.ink
        self.table.show_lines(
            [
                Line(
                    one,
                    (wording.describe(one.command), _state(one)),
                    ink if one.is_active else "",
                    1,
                )
                for one in troubles_in(history, self.planned)
            ]
        )
        self.end.setEnabled(bool(self.table.chosen and self.table.chosen.is_active))

    def _end(self) -> None:
        if self.table.chosen and (repair := repair_for(self.table.chosen.command)):
            self.view.send(repair, by="instructor")


def _state(trouble: Trouble) -> str:
    command = trouble.command
    if trouble.ended is not None:
        return f"Ended at {clock(trouble.ended)}"
    if trouble.began is not None:
        return f"{'Active since' if trouble.is_active else 'Began at'} {clock(trouble.began)}"
    if command.when:
        return f"Waiting for {command.when}"
    return (
        f"Due at {clock(command.at + command.delay)}" if command.at else "Due once the plant runs"
    )
