"""Making things go wrong: now, at a time, or on a condition."""

from PySide6.QtWidgets import QLineEdit, QStackedWidget, QTabBar, QWidget

from npp_console.plant.errors import InputError
from npp_console.simulator.commands import Command
from npp_console.simulator.scenario import LONGEST_DURATION
from npp_console.ui.dialogs.forms import choice_box, number_box
from npp_console.ui.dialogs.malfunction import TROUBLES
from npp_console.ui.training.parts.layouts import column, push_button, row
from npp_console.ui.view_model import ViewModel
from npp_console.ui.widgets import clock, plain_label

_NOW, _AT, _WHEN = "Now", "At a time", "On a condition"
_USUAL_LEAD_SECONDS = 60


class Insertion(QWidget):
    def __init__(self, view: ViewModel) -> None:
        super().__init__()
        self._view = view
        self.fields = [editors() for editors in TROUBLES.values()]
        self.kinds, stack = QTabBar(expanding=False), QStackedWidget()
        for kind, editors in zip(TROUBLES, self.fields, strict=True):
            self.kinds.addTab(kind)
            stack.addWidget(editors)
        stack.setFixedHeight(stack.sizeHint().height())
        self.trigger = choice_box((words, words) for words in (_NOW, _AT, _WHEN))
        self.trigger.setMinimumContentsLength(len(_WHEN))
        self.minute = number_box(0, LONGEST_DURATION // 60, 0, "min")
        self.second = number_box(0, 59, 0, "s")
        self.condition = QLineEdit(placeholderText="On true values, such as TAG < 13")
        self.insert = push_button("Insert", self._insert, primary=True)
        self.status = plain_label(role="problem", wrap=True)
        self.kinds.currentChanged.connect(stack.setCurrentIndex)
        self.trigger.currentIndexChanged.connect(self._fit_to_trigger)
        self.condition.returnPressed.connect(self._insert)
        timing = row(self.trigger, self.minute, self.second, self.condition, None, self.insert)
        timing.setStretchFactor(self.condition, 100)
        self.setLayout(column(self.kinds, stack, timing, self.status))
        self._fit_to_trigger()

    def _fit_to_trigger(self) -> None:
        trigger = self.trigger.currentData()
        minute, second = divmod(self._view.time + _USUAL_LEAD_SECONDS, 60)
        for box, value in (self.minute, minute), (self.second, second):
            box.setValue(value)
            box.setVisible(trigger == _AT)
        self.condition.setVisible(trigger == _WHEN)
        self.status.hide()

    def _insert(self) -> None:
        try:
            self._view.send(self._command(), by="instructor")
            self.status.clear()
        except InputError as error:
            self.status.setText(f"⚠ {error}")
        self.status.setVisible(bool(self.status.text()))

    def _command(self) -> Command:
        trigger, at, when = self.trigger.currentData(), 0.0, None
        if trigger == _AT:
            at = 60 * self.minute.value() + self.second.value()
            self._check_time(at)
        if trigger == _WHEN and not (when := self.condition.text().strip()):
            raise InputError("Type a condition. The tags are in the list of true values.")
        return self.fields[self.kinds.currentIndex()].checked_command(at, when)

    def _check_time(self, at: float) -> None:
        history = self._view.history
        assert history and history.info.duration
        if at < (now := history.time[-1]):
            raise InputError(f"{clock(at)} has passed: the plant is at {clock(now)}.")
        if at >= history.info.duration:
            raise InputError(f"The run ends at {clock(history.info.duration)}.")
