"""The debrief's one timeline, drawn as lanes and listed in words. A click replays that moment."""

from bisect import bisect_right

from PySide6.QtCore import QModelIndex, Signal
from PySide6.QtWidgets import QCheckBox, QHeaderView

from npp_console.drills.debrief import ADVISER, ALARM, LANES, MODEL_ANSWER, TRAINEE, TRUTH, Debrief
from npp_console.session.reports.rows import Row
from npp_console.ui.panel import Panel
from npp_console.ui.theme import Theme, Tone
from npp_console.ui.training.parts.lanes import Lane, Lanes, Mark
from npp_console.ui.training.parts.layouts import column
from npp_console.ui.training.parts.table import Column, Line, Table
from npp_console.ui.view_model import ViewModel
from npp_console.ui.widgets import clock


def _tone(kind: str, theme: Theme) -> Tone:
    return {
        TRUTH: theme.danger,
        ALARM: theme.caution,
        ADVISER: theme.warning,
        TRAINEE: theme.accent,
        MODEL_ANSWER: theme.good,
    }[kind]


class TimelinePanel(Panel):
    interval = 0.1
    moment_chosen = Signal(float)

    def __init__(self, view: ViewModel, debrief: Debrief) -> None:
        super().__init__(view)
        self._debrief, self.lanes = debrief, Lanes(view)
        self.lanes.picked.connect(lambda _, seconds: self.moment_chosen.emit(seconds))
        self.setLayout(column(self.lanes, margin=4))

    def rebuild(self) -> None:
        rows, theme = self._debrief.rows, self.view.theme
        lanes = [
            Lane(
                kind,
                [
                    Mark(row.time, row.text, _tone(kind, theme).fill)
                    for row in rows
                    if row.kind == kind
                ],
            )
            for kind in LANES
        ]
        self.lanes.show_lanes(lanes, self._debrief.attempt.drill.end)

    def redraw(self) -> None:
        self.lanes.playhead = self.view.time
        self.lanes.update()


class SequencePanel(Panel):
    moment_chosen = Signal(float)

    def __init__(self, view: ViewModel, debrief: Debrief) -> None:
        super().__init__(view)
        self._debrief = debrief
        self.alarms = QCheckBox("With the alarms")
        self.alarms.toggled.connect(self.rebuild)
        self.table: Table[Row] = Table(
            Column("Time", "00:00"), Column("Who", "Adviser"), Column("What")
        )
        self.table.setWordWrap(True)
        self.table.setStyleSheet("QTableView::item { padding: 3px 0; }")
        self.table.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.table.clicked.connect(self._choose)
        self.table.activated.connect(self._choose)
        self.setLayout(column(self.table, self.alarms, margin=4))

    def rebuild(self) -> None:
        theme = self.view.theme
        self.table.show_lines(
            [
                Line(row, (clock(row.time), row.kind, row.text), _tone(row.kind, theme).ink, 1)
                for row in self._debrief.rows
                if row.kind != ALARM or self.alarms.isChecked()
            ]
        )
        self.table.resizeRowsToContents()

    def redraw(self) -> None:
        """While it replays, the latest line is kept in view."""
        if self.view.playing:
            passed = bisect_right(
                self.table.lines, self.view.time, key=lambda line: line.thing.time
            )
            self.table.selectRow(max(passed - 1, 0))

    def _choose(self, index: QModelIndex) -> None:
        self.moment_chosen.emit(self.table.lines[index.row()].thing.time)
