"""Editors for the things that a scenario can make happen."""

import math
from typing import Any, ClassVar

from pydantic import ValidationError
from PySide6.QtWidgets import QHBoxLayout, QWidget

from npp_console.plant.controls import AUTO
from npp_console.plant.errors import InputError
from npp_console.simulator.commands import (
    Action,
    Command,
    FailedSensor,
    Failure,
    LoadChange,
    Malfunction,
    Repair,
    simulated_controls,
    simulated_plant,
)
from npp_console.simulator.events import EVENTS, FAILURES, Mode
from npp_console.ui.dialogs.forms import (
    choice_box,
    fill_choices,
    number_box,
    show_choice,
    show_number,
)
from npp_console.ui.dialogs.instruments import fault_kind_box, sensor_box

_LONGEST_RAMP = 3600


class CommandFields(QWidget):
    """One row of editors. When the command acts is for the caller to say."""

    edits: ClassVar[type[Command]]

    def __init__(self) -> None:
        super().__init__()
        self.kept: dict[str, Any] = {}
        """What the command that is being edited says, and no editor here does."""
        self.row = QHBoxLayout(self)
        self.row.setContentsMargins(0, 0, 0, 0)

    def command(self, at: float = 0.0, when: str | None = None) -> Command:
        raise NotImplementedError

    def edit(self, command: Command) -> None:
        self._show(command)
        shown = self.command().model_fields_set
        given = command.model_dump(exclude_defaults=True)
        self.kept = {name: value for name, value in given.items() if name not in shown}

    def checked_command(self, at: float, when: str | None) -> Command:
        try:
            command = self.command(at, when)
            return command.model_validate(dict(command) | self.kept)
        except ValidationError as error:
            raise InputError(error.errors()[0]["msg"].removeprefix("Value error, ")) from error

    def _show(self, command: Any) -> None:
        raise NotImplementedError


class MalfunctionFields(CommandFields):
    edits = Malfunction

    def __init__(self) -> None:
        super().__init__()
        self.event_box = choice_box(
            (event.name, event.id) for event in simulated_plant().plant.events
        )
        self.mode, self.location = choice_box(()), choice_box(())
        self.amount, self.ramp = number_box(0, 1, 0), number_box(0, _LONGEST_RAMP, 0, "s")
        self.ramp.setPrefix("over ")
        self.ramp.setSpecialValueText("at once")
        for field, width in (
            (self.event_box, 5),
            (self.mode, 4),
            (self.location, 0),
            (self.amount, 0),
        ):
            self.row.addWidget(field, width)
        self.row.addWidget(self.ramp)
        self.event_box.currentIndexChanged.connect(self._list_modes)
        self.mode.currentIndexChanged.connect(self._fit_to_mode)
        self._list_modes()

    def command(self, at: float = 0.0, when: str | None = None) -> Malfunction:
        mode = self._chosen_mode()
        return Malfunction(
            event=self.event_box.currentData(),
            mode=mode.id,
            location=self.location.currentData(),
            size=self.amount.value() if mode.size else None,
            ramp=self.ramp.value() if mode.size else 0,
            at=at,
            when=when,
        )

    def _show(self, command: Malfunction) -> None:
        show_choice(self.event_box, command.event)
        show_choice(self.mode, command.chosen_mode.id)
        if location := command.chosen_location:
            show_choice(self.location, location)
        if (size := command.chosen_size) is not None:
            show_number(self.amount, size)
        show_number(self.ramp, command.ramp)

    def _chosen_mode(self) -> Mode:
        return EVENTS[self.event_box.currentData()].modes[max(self.mode.currentIndex(), 0)]

    def _list_modes(self) -> None:
        modes = EVENTS[self.event_box.currentData()].modes
        fill_choices(self.mode, ((mode.name, mode.id) for mode in modes))
        self.mode.setEnabled(len(modes) > 1)

    def _fit_to_mode(self) -> None:
        mode = self._chosen_mode()
        fill_choices(self.location, ((f"Loop {loop}", loop) for loop in mode.locations))
        self.location.setVisible(bool(mode.locations))
        for field in (self.amount, self.ramp):
            field.setVisible(mode.size is not None)
        if size := mode.size:
            decimals = max(1, math.ceil(-math.log10(size.usual[0])))
            self.amount.setDecimals(decimals)
            self.amount.setRange(max(size.low, 10**-decimals), size.high)
            self.amount.setValue(size.default)
            self.amount.setSuffix(f" {size.unit}")


class SensorFaultFields(CommandFields):
    edits = FailedSensor

    def __init__(self) -> None:
        super().__init__()
        self.sensor, self.kind = sensor_box(simulated_plant().plant.sensors), fault_kind_box()
        self.row.addWidget(self.sensor, 2)
        self.row.addWidget(self.kind, 1)

    def command(self, at: float = 0.0, when: str | None = None) -> FailedSensor:
        tag, kind = self.sensor.currentData(), self.kind.currentData()
        return FailedSensor(tag=tag, kind=kind, at=at, when=when)

    def _show(self, command: FailedSensor) -> None:
        show_choice(self.sensor, command.tag)
        show_choice(self.kind, command.kind)


class FailureFields(CommandFields):
    edits = Failure

    def __init__(self) -> None:
        super().__init__()
        self.system = choice_box((name, system) for system, name in FAILURES.items())
        self.row.addWidget(self.system)

    def command(self, at: float = 0.0, when: str | None = None) -> Failure:
        return Failure(system=self.system.currentData(), at=at, when=when)

    def _show(self, command: Failure) -> None:
        show_choice(self.system, command.system)


class LoadChangeFields(CommandFields):
    edits = LoadChange

    def __init__(self) -> None:
        super().__init__()
        self.load = number_box(0, 100, 75, "% load")
        self.rate = number_box(0.1, 60, 3, "% a minute", decimals=1)
        self.row.addWidget(self.load)
        self.row.addWidget(self.rate)

    def command(self, at: float = 0.0, when: str | None = None) -> LoadChange:
        return LoadChange(to=self.load.value(), rate=self.rate.value(), at=at, when=when)

    def _show(self, command: LoadChange) -> None:
        show_number(self.load, command.to)
        show_number(self.rate, command.rate)


class ActionFields(CommandFields):
    edits = Action

    def __init__(self) -> None:
        super().__init__()
        controls = simulated_controls().controls
        self.control = choice_box((control.name, control.id) for control in controls)
        self.position, self.setting = choice_box(()), number_box(0, 1, 0, decimals=2)
        for field, width in (self.control, 2), (self.position, 1), (self.setting, 1):
            self.row.addWidget(field, width)
        self.control.currentIndexChanged.connect(self._fit_to_control)
        self.position.currentIndexChanged.connect(
            lambda: self.setting.setEnabled(self.position.currentData() is None)
        )
        self._fit_to_control()

    def command(self, at: float = 0.0, when: str | None = None) -> Action:
        number = None if self.setting.isHidden() else self.setting.value()
        value = self.position.currentData() or number
        return Action(control=self.control.currentData(), value=value, at=at, when=when)

    def _show(self, command: Action) -> None:
        show_choice(self.control, command.control)
        value = simulated_controls().by_id[command.control].checked(command.value)
        if isinstance(value, str):
            show_choice(self.position, value)
        elif value is not None:
            show_number(self.setting, value)

    def _fit_to_control(self) -> None:
        control = simulated_controls().by_id[self.control.currentData()]
        positions: list[tuple[str, str | None]] = [(one, one) for one in control.positions]
        if control.kind == "controller":
            positions = [("manual", None), ("automatic", AUTO)]
        fill_choices(self.position, positions)
        self.position.setVisible(bool(positions))
        self.setting.setVisible(control.kind in ("setpoint", "controller"))
        self.setting.setRange(control.low, control.high)
        self.setting.setSuffix(f" {control.unit}")


class RepairFields(CommandFields):
    edits = Repair

    def __init__(self) -> None:
        super().__init__()
        plant = simulated_plant().plant
        self._boxes = {
            "event": choice_box((event.name, event.id) for event in plant.events),
            "system": choice_box((name, system) for system, name in FAILURES.items()),
            "tag": sensor_box(plant.sensors),
        }
        for box, nothing in zip(
            self._boxes.values(),
            ("No malfunction", "No automatic action", "No sensor"),
            strict=True,
        ):
            box.insertItem(0, nothing, None)
            self.row.addWidget(box, 1)
        for name in ("system", "tag"):
            self._boxes[name].setCurrentIndex(0)

    def command(self, at: float = 0.0, when: str | None = None) -> Repair:
        chosen = {name: box.currentData() for name, box in self._boxes.items()}
        return Repair(**chosen, at=at, when=when)

    def _show(self, command: Repair) -> None:
        for name, box in self._boxes.items():
            show_choice(box, getattr(command, name))


TROUBLES: dict[str, type[CommandFields]] = {
    "Malfunction": MalfunctionFields,
    "Sensor fault": SensorFaultFields,
    "Failed automatic action": FailureFields,
    "Load change": LoadChangeFields,
}
