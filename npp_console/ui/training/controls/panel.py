"""The plant's controls, system by system."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QScrollArea, QToolButton, QVBoxLayout, QWidget

from npp_console.plant.controls import Control, ControlValue, load_controls
from npp_console.session.history import History
from npp_console.ui.panel import Panel
from npp_console.ui.training.controls.rows import ControlRow
from npp_console.ui.training.parts.layouts import column, push_button
from npp_console.ui.view_model import ViewModel
from npp_console.ui.widgets import CENTRE, plain_caption, plain_label, scaled_font

_NO_CONTROLS = "Only the simulator has controls to work. This run can be watched, but not changed."


class ControlPanel(Panel):
    """A row is built when it is first shown: there are many, and most are never needed."""

    def __init__(self, view: ViewModel) -> None:
        super().__init__(view)
        self.rows: dict[str, ControlRow] = {}
        self.headings: dict[str, QToolButton] = {}
        self._controls: Sequence[Control] = ()
        self._places: dict[str, QVBoxLayout] = {}
        self._open_groups: set[str] = set()
        self._pointed_out: Sequence[str] = ()
        self.search = QLineEdit(placeholderText="Search the controls", clearButtonEnabled=True)
        self.search.textChanged.connect(self._show_all)
        self.show_all = push_button("Show all controls", self._show_all)
        self.status = plain_label(role="caveat", wrap=True)
        self._scroller = QScrollArea(widgetResizable=True)
        self._scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setLayout(column(self.search, self.show_all, self._scroller, self.status, margin=6))
        self.show_all.hide()
        self.status.hide()
        view.opened.connect(self._start_afresh)

    def point_out(self, ids: Sequence[str]) -> None:
        """Show these alone, as the mimic or a procedure step asks."""
        self.search.clear()
        self.refresh()
        self._pointed_out = ids
        self._open_groups = {control.group for control in self._controls if control.id in ids}
        self._arrange()

    def rebuild(self) -> None:
        history, folder = self.view.history, self.view.folder
        assert history
        self._controls = (
            load_controls(folder).controls if folder and history.present.controls else ()
        )
        self.rows, self.headings, self._places = {}, {}, {}
        sheet, stack = QWidget(), column()
        stack.setSpacing(0)
        for control in self._controls:
            if control.group not in self.headings:
                stack.addWidget(self._heading(control.group))
            self._places[control.id] = column()
            stack.addLayout(self._places[control.id])
        if self._controls:
            stack.addStretch()
        else:
            message = plain_label(_NO_CONTROLS, "muted", wrap=True)
            message.setAlignment(CENTRE)
            stack.addWidget(message)
        sheet.setLayout(stack)
        self._scroller.setWidget(sheet)
        self.search.setEnabled(bool(self._controls))
        self._arrange()

    def redraw(self) -> None:
        history = self.view.history
        assert history
        if not self._controls:
            self.status.hide()
            return
        waiting = _waiting_actions(history)
        positions = {**history.present.controls, **waiting}
        for id, control_row in self.rows.items():
            if not control_row.isHidden():
                control_row.setEnabled(not history.present.complete)
                control_row.show_position(positions.get(id))
                control_row.show_indications()
        self.status.setText(self._status(history, bool(waiting)))
        self.status.setVisible(bool(self.status.text()))

    def _status(self, history: History, waiting: bool) -> str:
        if history.present.complete:
            return "The run has ended."
        if self._in_the_past(history):
            return "You are looking at the past. Working a control returns you to the present."
        return (
            "Paused: the plant responds once it runs." if waiting and not self.view.playing else ""
        )

    def _in_the_past(self, history: History) -> bool:
        return self.view.can_seek and self.view.step < len(history) - 1

    def _work(self, control: Control, value: ControlValue) -> None:
        from npp_console.simulator.commands import Action

        view, history = self.view, self.view.history
        assert history
        if self._in_the_past(history):
            view.seek(float(history.time[-1]))
        view.send(Action(control=control.id, value=value))
        view.mark_dirty()

    def _heading(self, group: str) -> QToolButton:
        heading = self.headings[group] = QToolButton(autoRaise=True)
        heading.setFont(scaled_font(self.font(), 1, bold=True))
        heading.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        heading.clicked.connect(partial(self._toggle, group))
        return heading

    def _toggle(self, group: str) -> None:
        self._open_groups ^= {group}
        self._arrange()

    def _start_afresh(self) -> None:
        self._open_groups, self._pointed_out = set(), ()
        self.search.clear()

    def _show_all(self) -> None:
        self._pointed_out = ()
        if self.view.ready:
            self._arrange()

    def _arrange(self) -> None:
        words = self.search.text().casefold().split()
        narrowed = bool(words or self._pointed_out)
        shown = [control for control in self._controls if self._is_wanted(control, words)]
        for control in shown:
            if control.id not in self.rows:
                self.rows[control.id] = ControlRow(self.view, control, self._work)
                self._places[control.id].addWidget(self.rows[control.id])
        for control_row in self.rows.values():
            control_row.setVisible(control_row.control in shown)
        for group, heading in self.headings.items():
            is_open = any(control.group == group for control in shown)
            heading.setText(f"{'▾' if is_open else '▸'}  {plain_caption(group)}")
            heading.setVisible(is_open or not narrowed)
        self.show_all.setVisible(bool(self._pointed_out))
        self.redraw()

    def _is_wanted(self, control: Control, words: Sequence[str]) -> bool:
        if self._pointed_out:
            return control.id in self._pointed_out
        if words:
            text = f"{control.name} {control.group} {control.id}".casefold()
            return all(word in text for word in words)
        return control.group in self._open_groups


def _waiting_actions(history: History) -> dict[str, ControlValue]:
    """Handles that have been moved since the plant's newest step."""
    from npp_console.simulator.commands import Action

    return {
        entry.command.control: entry.command.value
        for entry in history.journal
        if isinstance(entry.command, Action) and entry.step >= len(history)
    }
