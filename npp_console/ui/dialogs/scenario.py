"""Composes or edits a scenario, to run or to save, without a text editor."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, get_args

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import (
    QDialogButtonBox,
    QFrame,
    QGridLayout,
    QHBoxLayout,
    QLineEdit,
    QPushButton,
    QScrollArea,
    QVBoxLayout,
    QWidget,
)

from npp_console.plant.errors import InputError, about
from npp_console.plant.files import write_text
from npp_console.session.requests import Simulate
from npp_console.simulator.commands import Command
from npp_console.simulator.scenario import LONGEST_DURATION, CoreAge, Initial, Scenario
from npp_console.ui.dialogs.forms import (
    FormDialog,
    choice_box,
    number_box,
    show_choice,
    show_number,
)
from npp_console.ui.dialogs.malfunction import TROUBLES, ActionFields, CommandFields, RepairFields
from npp_console.ui.files import ask_for_path
from npp_console.ui.widgets import plain_label, resize_within_screen, tool_button

if TYPE_CHECKING:
    from npp_console.ui.main_window import MainWindow

_KINDS: dict[str, type[CommandFields]] = {
    **TROUBLES,
    "Operator action": ActionFields,
    "Repair": RepairFields,
}
_KIND_OF = {fields.edits: kind for kind, fields in _KINDS.items()}
_NOISES = (("None", 0.0), ("1 %", 0.01), ("3 %", 0.03), ("5 %", 0.05), ("Plant-like", "plant-like"))
_USUAL_START = 120
_LARGEST_SEED = 999_999
_MINUTE_DECIMALS, _SECOND_DECIMALS = 4, 2
_MILLISECONDS_TO_LAY_OUT = 30


class Happening(QFrame):
    """One command of the scenario, and when it acts."""

    def __init__(self, kind: str) -> None:
        super().__init__(frameShape=QFrame.Shape.StyledPanel)
        self.kind, self.fields = kind, _KINDS[kind]()
        self.at = number_box(0, LONGEST_DURATION, _USUAL_START, "s")
        self.at.setPrefix("at ")
        self.when = QLineEdit(
            placeholderText="Optional: then wait for a condition, such as TAG < 13"
        )
        self.remove = tool_button("Remove", "", self.hide)
        grid = QGridLayout(self)
        heading = plain_label(kind, "heading")
        heading.setMinimumWidth(24 * self.fontMetrics().averageCharWidth())
        for column, part in enumerate((heading, self.at, self.when, self.remove)):
            grid.addWidget(part, 0, column)
        self.kept = plain_label(role="muted")
        grid.addWidget(self.fields, 1, 0, 1, 4)
        grid.addWidget(self.kept, 2, 0, 1, 4)
        self.kept.hide()

    def edit(self, command: Command) -> None:
        show_number(self.at, command.at)
        self.when.setText(command.when or "")
        self.fields.edit(command)
        kept = ", ".join(f"{name} = {value:g}" for name, value in self.fields.kept.items())
        self.kept.setText(f"Kept as it is: {kept}")
        self.kept.setVisible(bool(kept))

    def command(self, duration: float) -> Command:
        if self.at.value() >= duration:
            raise InputError(f"{self.kind}: it would come after the run has ended.")
        with about(self.kind):
            return self.fields.checked_command(self.at.value(), self.when.text().strip() or None)


class ScenarioDialog(FormDialog):
    def __init__(
        self, window: MainWindow, original: Scenario | None = None, path: Path | None = None
    ) -> None:
        introduction = "The built-in three-loop plant is simulated as it plays."
        super().__init__(
            window, "Edit the scenario" if original else "New scenario", introduction, "Run"
        )
        self._window, self._path = window, path
        self._description = original.description if original else ""
        self.happenings: list[Happening] = []
        self.title = QLineEdit("My scenario")
        self.minutes = number_box(1, LONGEST_DURATION // 60, 15, "min")
        self.power = number_box(30, 100, 100, "% power")
        self.core_age = choice_box(
            (f"{age.capitalize()} core life", age) for age in get_args(CoreAge)
        )
        self.core_age.setCurrentIndex(self.core_age.findData(Initial().core_age))
        self.noise, self.seed = choice_box(_NOISES), number_box(0, _LARGEST_SEED, 1)
        self.noise.setCurrentIndex(1)
        self.seed.setPrefix("seed ")
        self.status = plain_label(wrap=True)
        self.add_buttons = {kind: QPushButton(f"+ {kind}", autoDefault=False) for kind in _KINDS}
        self._list, self._scroller = QVBoxLayout(), QScrollArea(widgetResizable=True)
        self._arrange()
        if original:
            self._show(original)
        else:
            self.add("Malfunction")
        resize_within_screen(self, 860, 600)

    def add(self, kind: str) -> Happening:
        happening = Happening(kind)
        happening.remove.clicked.connect(lambda: self.happenings.remove(happening))
        self._list.insertWidget(self._list.count() - 1, happening)
        self.happenings.append(happening)
        return happening

    def scenario(self) -> Scenario | None:
        """None if something is amiss, which the dialog then says."""
        duration = round(60 * self.minutes.value(), _SECOND_DECIMALS)
        try:
            commands = [happening.command(duration) for happening in self.happenings]
        except InputError as error:
            self.status.setText(f"⚠ {error}")
            return None
        self.status.clear()
        return Scenario(
            title=self.title.text().strip(),
            description=self._description,
            duration=duration,
            seed=int(self.seed.value()),
            noise=self.noise.currentData(),
            initial=Initial(power=self.power.value(), core_age=self.core_age.currentData()),
        ).with_commands(commands)

    def save(self, path: Path) -> None:
        if scenario := self.scenario():
            write_text(path, scenario.as_text())
            self._path = path
            self._window.preferences.remember_file(path, None)
            self.status.setText(f"Saved {path}")

    def accept(self) -> None:
        if scenario := self.scenario():
            super().accept()
            self._window.begin(Simulate(scenario), "Starting the simulator…")

    def _add_in_view(self, kind: str) -> None:
        happening = self.add(kind)
        reveal = partial(self._scroller.ensureWidgetVisible, happening)
        QTimer.singleShot(_MILLISECONDS_TO_LAY_OUT, happening, reveal)

    def _show(self, scenario: Scenario) -> None:
        self.title.setText(scenario.title)
        show_number(self.minutes, round(scenario.duration / 60, _MINUTE_DECIMALS))
        show_number(self.power, scenario.initial.power)
        show_number(self.seed, scenario.seed)
        show_choice(self.core_age, scenario.initial.core_age)
        if scenario.noise not in dict(_NOISES).values():
            is_share = isinstance(scenario.noise, float)
            words = f"{100 * scenario.instrument_noise.relative:g} %" if is_share else "Its own"
            self.noise.addItem(words, scenario.noise)
        show_choice(self.noise, scenario.noise)
        for command in scenario.commands:
            self.add(_KIND_OF[type(command)]).edit(command)

    def _ask_to_save(self) -> None:
        if self.scenario():
            start = self._window.files.folder() / (self._path.stem if self._path else "scenario")
            if self._path and not self._window.samples.holds(self._path):
                start = self._path.with_suffix("")
            ask_for_path(self, "Save the scenario", "Scenario (*.toml)", start, self.save, "toml")

    def _arrange(self) -> None:
        self.form.addRow("Title", self.title)
        self.form.addRow("Start at", _row(self.power, self.core_age))
        self.form.addRow("Length", _row(self.minutes, QWidget()))
        self.form.addRow("Noise", _row(self.noise, self.seed))
        for kind, button in self.add_buttons.items():
            button.clicked.connect(lambda _=False, kind=kind: self._add_in_view(kind))
        sheet = QWidget()
        sheet.setLayout(self._list)
        self._list.addStretch()
        self._scroller.setWidget(sheet)
        self.column.insertLayout(2, _row(*self.add_buttons.values()))
        self.column.insertWidget(3, self._scroller, 1)
        self.column.insertWidget(4, self.status)
        save = self.buttons.addButton("Save…", QDialogButtonBox.ButtonRole.ActionRole)
        save.clicked.connect(self._ask_to_save)


def _row(*widgets: QWidget) -> QHBoxLayout:
    row = QHBoxLayout()
    for widget in widgets:
        row.addWidget(widget, 1)
    return row
