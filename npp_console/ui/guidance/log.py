"""The event log, newest first. A click on a row seeks to its time."""

from __future__ import annotations

from bisect import bisect_left
from typing import TYPE_CHECKING

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QAbstractItemView, QFrame, QTableView, QVBoxLayout

from npp_console.ui.guidance.sheet import line_height, width_of
from npp_console.ui.guidance.sight import priority_tone, sight_of
from npp_console.ui.panel import Panel
from npp_console.ui.view_model import ViewModel
from npp_console.ui.widgets import clock

if TYPE_CHECKING:
    from npp_console.guidance.log import LogEntry

_Index = QModelIndex | QPersistentModelIndex
_KINDS = {
    "alarm": "Alarm",
    "cleared": "Cleared",
    "trip": "Trip",
    "injection": "Injection",
    "safety": "Safety path",
    "procedure": "Procedure",
}
_COLUMNS = 3


class _Rows(QAbstractTableModel):
    def __init__(self, view: ViewModel) -> None:
        super().__init__()
        self._view = view
        self._entries: list[LogEntry] = []

    def entry(self, index: _Index) -> LogEntry:
        return self._entries[-1 - index.row()]

    def replace_from(self, step: int, entries: list[LogEntry]) -> None:
        kept = bisect_left(self._entries, step, key=lambda entry: entry.step)
        if kept < len(self._entries):
            self.beginRemoveRows(QModelIndex(), 0, len(self._entries) - kept - 1)
            del self._entries[kept:]
            self.endRemoveRows()
        if entries:
            self.beginInsertRows(QModelIndex(), 0, len(entries) - 1)
            self._entries += entries
            self.endInsertRows()

    def rowCount(self, parent: _Index | None = None) -> int:
        return len(self._entries)

    def columnCount(self, parent: _Index | None = None) -> int:
        return _COLUMNS

    def data(self, index: _Index, role: int = Qt.ItemDataRole.DisplayRole) -> object:
        if role not in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.ForegroundRole):
            return None
        entry, theme = self.entry(index), self._view.theme
        if role == Qt.ItemDataRole.DisplayRole:
            kind = _KINDS[entry.kind] + (f" {entry.priority}" if entry.kind == "alarm" else "")
            return (clock(entry.time), kind, entry.text)[index.column()]
        if entry.kind == "cleared" or index.column() == 0:
            return QColor(theme.muted)
        if index.column() == 1 and entry.priority:
            return QColor(priority_tone(theme, entry.priority).ink)
        return None


class LogPanel(Panel):
    interval = 0.5

    def __init__(self, view: ViewModel) -> None:
        super().__init__(view)
        self._logged = self._history_revision = 0
        self._rows = _Rows(view)
        self.table = table = QTableView(showGrid=False, wordWrap=False)
        table.setModel(self._rows)
        table.setFrameShape(QFrame.Shape.NoFrame)
        table.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        table.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        table.verticalHeader().hide()
        table.verticalHeader().setDefaultSectionSize(line_height("body") + 6)
        table.horizontalHeader().hide()
        table.horizontalHeader().setStretchLastSection(True)
        for column, widest in enumerate(("0:00:00", _KINDS["safety"])):
            table.setColumnWidth(column, width_of(widest, "body") + 20)
        table.clicked.connect(self._seek)
        table.activated.connect(self._seek)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(4, 4, 0, 0)
        layout.addWidget(table)

    def _seek(self, index: QModelIndex) -> None:
        self.view.seek(self._rows.entry(index).time)

    def rebuild(self) -> None:
        self._logged = 0

    def redraw(self) -> None:
        history, sight = self.view.history, sight_of(self.view)
        if history is None or sight is None:
            self._rows.replace_from(0, [])
            return
        rewritten = history.rewritten_since(self._history_revision)
        since = min(self._logged, sight.step + 1, self._logged if rewritten is None else rewritten)
        entries = sight.handbook.log(sight.results, sight.step, since, sight.advised, sight.units)
        self._rows.replace_from(since, entries)
        self._logged, self._history_revision = sight.step + 1, history.revision
