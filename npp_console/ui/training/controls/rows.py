"""One control: its name, its handles, and the instruments that show what it does."""

import math
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtWidgets import QFrame, QGridLayout, QPushButton, QSizePolicy, QVBoxLayout

from npp_console.plant.controls import AUTO, Control, ControlValue
from npp_console.plant.definition import Sensor
from npp_console.ui.dialogs.forms import number_box
from npp_console.ui.training.parts.layouts import push_button, row
from npp_console.ui.view_model import ViewModel
from npp_console.ui.widgets import ElidedLabel, plain_caption, plain_label

_LETTERS_TO_A_ROW = 20
_FINE_RANGE = 60
"""A setting with a range up to this is worth two decimals."""


class ControlRow(QFrame):
    def __init__(
        self, view: ViewModel, control: Control, work: Callable[[Control, ControlValue], None]
    ) -> None:
        super().__init__()
        self._view, self.control, self._work = view, control, partial(work, control)
        self._unit = view.units.of(control.unit)
        self._position: ControlValue = None
        self._followed: float | None = None
        self.buttons: dict[str, QPushButton] = {}
        self.indications = {tag: ElidedLabel(role="muted") for tag in control.indications}
        self._column = QVBoxLayout(self)
        self._column.setContentsMargins(8, 6, 6, 6)
        self._column.setSpacing(3)
        if control.kind == "button":
            self._column.addWidget(self._handle(control.name, None))
        else:
            self._name = plain_label(control.name, wrap=True)
            self._column.addWidget(self._name)
            self._add_switch() if control.kind == "switch" else self._add_setting()
        for label in self.indications.values():
            self._column.addWidget(label)

    def show_position(self, position: ControlValue) -> None:
        for value, button in self.buttons.items():
            if button.isCheckable() and button.isChecked() != (value == position):
                button.setChecked(value == position)
            if button.isCheckable() and button.property("primary") != (value == position):
                button.setProperty("primary", value == position)
                button.style().unpolish(button)
                button.style().polish(button)
        if position != self._position and self.control.kind in ("setpoint", "controller"):
            self._show_setting(position)
        self._position = position

    def show_indications(self) -> None:
        """Readings, never the truth: a lamp that lies, lies here too."""
        view, history = self._view, self._view.history
        assert history
        for tag, label in self.indications.items():
            if (place := history.info.column.get(tag)) is not None:
                sensor, reading = history.info.sensors[place], history.readings[view.step, place]
                label.setText(f"{view.units.text(sensor, float(reading))} · {sensor.name}")
                in_automatic = self.control.kind == "controller" and self._position == AUTO
                if in_automatic and tag == self.control.indications[0]:
                    self._follow_output(sensor, float(reading))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """The wheel scrolls the panel, even as a number passes under the pointer."""
        if event.type() != QEvent.Type.Wheel:
            return False
        event.ignore()
        return True

    def _follow_output(self, sensor: Sensor, reading: float) -> None:
        """Until the number is edited, it is the output now: taking over then causes no bump."""
        edited = self.setting.hasFocus() or self._followed not in (None, self.setting.value())
        if sensor.unit == self.control.unit and not edited and math.isfinite(reading):
            self.setting.setValue(self._shown(reading))
            self._followed = self.setting.value()

    def _handle(self, words: str, value: str | None) -> QPushButton:
        button = push_button(plain_caption(words), partial(self._work, value))
        button.setAccessibleName(f"{self.control.name}: {words}")
        button.setCheckable(value is not None)
        button.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.buttons[value or ""] = button
        return button

    def _add_switch(self) -> None:
        positions, grid = self.control.positions, QGridLayout()
        across = len(positions) if len("".join(positions)) <= _LETTERS_TO_A_ROW else 2
        grid.setSpacing(3)
        for place, position in enumerate(positions):
            handle = self._handle(position.replace("_", " ").capitalize(), position)
            grid.addWidget(handle, *divmod(place, across))
        self._column.addLayout(grid)

    def _add_setting(self) -> None:
        control = self.control
        low, high = self._shown(control.low), self._shown(control.high)
        decimals = 2 if high - low <= _FINE_RANGE else 1
        self.setting = number_box(low, high, low, self._unit.symbol, decimals)
        self.setting.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setting.installEventFilter(self)
        self.setting.setAccessibleName(control.name)
        self.setting.lineEdit().returnPressed.connect(self._set)
        self.buttons["set"] = push_button("Set", self._set, "Apply the number")
        handles = row(self.setting, self.buttons["set"], grow=self.setting)
        if control.kind == "controller":
            automatic = self._handle("Auto", AUTO)
            automatic.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
            handles.insertWidget(0, automatic)
            self.setting.setPrefix("manual ")
            self.buttons["set"].setToolTip("Take manual control, at this output")
        handles.setSpacing(3)
        self._column.addLayout(handles)

    def _show_setting(self, position: ControlValue) -> None:
        state, self._followed = "automatic", None
        if isinstance(position, float):
            self.setting.setValue(self._shown(position))
            state = self.setting.text()
        self._name.setText(f"{self.control.name}: {state}")

    def _shown(self, value: float) -> float:
        return value * self._unit.scale + self._unit.offset

    def _set(self) -> None:
        self.setting.interpretText()
        value = round((self.setting.value() - self._unit.offset) / self._unit.scale, 3)
        # Rounding in other units can carry a limit just past itself.
        self._work(min(max(value, self.control.low), self.control.high))
