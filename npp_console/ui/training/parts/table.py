"""A table of plain text, one thing to a line."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractItemView, QFrame, QHeaderView, QTableView

from npp_console.ui.widgets import CENTRE, LEFT, RIGHT, plain_tip

_Index = QModelIndex | QPersistentModelIndex
_Role = Qt.ItemDataRole
_CELL_PADDING = 16


@dataclass(frozen=True)
class Line[Thing]:
    thing: Thing
    cells: tuple[str, ...]
    ink: str = ""
    inked: int | None = None
    """The one cell that takes `ink`; by default, all do."""


@dataclass(frozen=True)
class Column:
    title: str
    widest: str = ""
    """Text as wide as the column must be. Without it, the column shares what room is left."""
    numeric: bool = False


class _Model[Thing](QAbstractTableModel):
    def __init__(self, columns: Sequence[Column]) -> None:
        super().__init__()
        self.columns = columns
        self.lines: Sequence[Line[Thing]] = ()

    def replace(self, lines: Sequence[Line[Thing]]) -> None:
        """Rows are kept where they can be, and with them the selection and the scroll."""
        before, after = len(self.lines), len(lines)
        if after > before:
            self.beginInsertRows(QModelIndex(), before, after - 1)
            self.lines = lines
            self.endInsertRows()
        elif after < before:
            self.beginRemoveRows(QModelIndex(), after, before - 1)
            self.lines = lines
            self.endRemoveRows()
        else:
            self.lines = lines

    def rowCount(self, parent: _Index | None = None) -> int:
        return len(self.lines)

    def columnCount(self, parent: _Index | None = None) -> int:
        return len(self.columns)

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole
    ) -> object:
        if orientation != Qt.Orientation.Horizontal:
            return None
        if role == _Role.TextAlignmentRole:
            return RIGHT if self.columns[section].numeric else LEFT
        return self.columns[section].title if role == _Role.DisplayRole else None

    def data(self, index: _Index, role: int = _Role.DisplayRole) -> object:
        line, column = self.lines[index.row()], index.column()
        if role == _Role.DisplayRole:
            return line.cells[column]
        if role == _Role.ToolTipRole:
            return plain_tip(line.cells[column])
        if role == _Role.TextAlignmentRole:
            return RIGHT if self.columns[column].numeric else LEFT
        if role == _Role.ForegroundRole and line.ink and line.inked in (None, column):
            return QColor(line.ink)
        return None


class Table[Thing](QTableView):
    def __init__(self, *columns: Column, empty: str = "") -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.empty = empty
        """Shown while there are no lines."""
        self._model: _Model[Thing] = _Model(columns)
        self.setModel(self._model)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.setTabKeyNavigation(False)
        self.setMinimumHeight(50)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 8)
        header = self.horizontalHeader()
        header.setHighlightSections(False)
        for place, column in enumerate(columns):
            if column.widest:
                width = max(
                    map(self.fontMetrics().horizontalAdvance, (column.widest, column.title))
                )
                self.setColumnWidth(place, width + _CELL_PADDING)
            else:
                header.setSectionResizeMode(place, QHeaderView.ResizeMode.Stretch)
        self.chosen_changed = self.selectionModel().selectionChanged

    @property
    def lines(self) -> Sequence[Line[Thing]]:
        return self._model.lines

    @property
    def chosen_row(self) -> int | None:
        return next((index.row() for index in self.selectionModel().selectedRows()), None)

    @property
    def chosen(self) -> Thing | None:
        return None if self.chosen_row is None else self.lines[self.chosen_row].thing

    def show_lines(self, lines: Collection[Line[Thing]]) -> None:
        shown = [(line.cells, line.ink) for line in self.lines]
        self._model.replace(list(lines))
        if shown != [(line.cells, line.ink) for line in lines]:
            self.viewport().update()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.lines:
            with QPainter(self.viewport()) as painter:
                painter.setPen(self.palette().placeholderText().color())
                flags = CENTRE.value | Qt.TextFlag.TextWordWrap.value
                painter.drawText(self.viewport().rect().adjusted(12, 0, -12, 0), flags, self.empty)
