"""The rows of the sensor list. Only those on screen are ever worked out."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import (
    QAbstractListModel,
    QMimeData,
    QModelIndex,
    QObject,
    QPersistentModelIndex,
    QRectF,
    QSize,
    Qt,
)
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem

from npp_console.plant.arrays import Ints
from npp_console.plant.definition import Sensor
from npp_console.ui.moment import flags_now, overrules_now, verdict_now
from npp_console.ui.panels.bars import draw_bar
from npp_console.ui.trends.dragging import TAGS_FORMAT, pack_tags
from npp_console.ui.view_model import ViewModel
from npp_console.ui.widgets import RIGHT, draw_text, plain_tip, scaled_font

type Index = QModelIndex | QPersistentModelIndex

_DOUBTFUL = 0.8
"""Above this, rows keep the plant's order, so that sound sensors do not shuffle."""
_BAR_WIDTH = 44
_TEXT_WIDTH = 180
"""The bar shrinks to leave the tag and the reading this much."""
_NO_PARENT = QModelIndex()
_FLAGS = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable | Qt.ItemFlag.ItemIsDragEnabled


@dataclass(frozen=True)
class SensorRow:
    sensor: Sensor
    reading: str
    consistency: float | None = None
    status: str = ""
    """Why it is not simply believed, or that the user vouches for it."""
    estimate: str = ""
    """Given only where it stands in for the reading."""
    suspect: bool = False


class SensorRows(QAbstractListModel):
    def __init__(self, view: ViewModel, parent: QObject) -> None:
        super().__init__(parent)
        self._view = view
        self._columns: list[int] = []
        self._inputs: Ints = np.empty(0, dtype=int)
        """For each column, its place among the model's inputs, or -1."""
        self._statuses: dict[str, str] = {}
        self._judged = False

    def clear(self) -> None:
        self._reorder([])

    def begin_run(self) -> None:
        history = self._view.history
        assert history
        inputs = {
            tag: index for index, tag in enumerate(history.model.tags if history.model else ())
        }
        self._inputs = np.array([inputs.get(tag, -1) for tag in history.info.tags])

    def show(self, columns: Ints) -> None:
        view, verdict = self._view, verdict_now(self._view)
        results = view.history.results if view.history else None
        self._judged = verdict is not None and not verdict.foreign
        self._statuses = {}
        if results and self._judged:
            now = results[view.step]
            rank = np.where(now.consistency < _DOUBTFUL, now.consistency, 1.0) - 2.0 * now.flagged
            # The last rank, which -1 picks, is that of a column which the model does not read.
            ranks = np.append(np.where(now.missing, np.minimum(rank, _DOUBTFUL), rank), 2.0)
            columns = columns[np.argsort(ranks[self._inputs[columns]], kind="stable")]
            self._statuses = {
                tag: f"Called {call} by you" for tag, call in overrules_now(view).items()
            }
            self._statuses |= {flag.tag: flag.text.capitalize() for flag in flags_now(view)}
        self._reorder(columns.tolist())

    def tags(self) -> list[str]:
        return [self.tag(self.index(row)) for row in range(len(self._columns))]

    def tag(self, index: Index) -> str:
        assert self._view.history
        return self._view.history.info.tags[self._columns[index.row()]]

    def describe(self, row: int) -> SensorRow:
        view, history, column = self._view, self._view.history, self._columns[row]
        assert history
        sensor, step, results = history.info.sensors[column], view.step, history.results
        value = float(history.readings[step, column])
        reading, missing = view.units.text(sensor, value), math.isnan(value)
        status = self._statuses.get(sensor.tag, "Missing" if missing else "")
        if not self._judged or results is None or (place := self._inputs[column]) < 0:
            return SensorRow(sensor, reading, status=status, suspect=missing)
        suspect = missing or bool(results.flagged[step, place])
        estimate = view.units.number(sensor, results.estimate[step, place]) if suspect else ""
        consistency = float(results.consistency[step, place])
        return SensorRow(sensor, reading, consistency, status, estimate, suspect)

    def rowCount(self, parent: Index = _NO_PARENT) -> int:
        return len(self._columns)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        if role == Qt.ItemDataRole.DisplayRole:
            return self.tag(index)
        if role not in (Qt.ItemDataRole.ToolTipRole, Qt.ItemDataRole.AccessibleTextRole):
            return None
        row = self.describe(index.row())
        lines = [f"{row.sensor.name}: {row.reading}", row.status]
        if row.estimate:
            lines.append(f"Estimate: {row.estimate}")
        if row.consistency is not None:
            lines.append(f"Consistency {row.consistency:.2f} (0 is failed, 1 is sound)")
        text = "\n".join(filter(None, lines))
        return plain_tip(text) if role == Qt.ItemDataRole.ToolTipRole else text

    def flags(self, index: Index) -> Qt.ItemFlag:
        return _FLAGS

    def mimeTypes(self) -> list[str]:
        return [TAGS_FORMAT]

    def mimeData(self, indexes: Sequence[QModelIndex]) -> QMimeData:
        return pack_tags(self.tag(index) for index in indexes)

    def _reorder(self, columns: list[int]) -> None:
        if columns == self._columns:
            return
        if set(columns) != set(self._columns):
            self.beginResetModel()
            self._columns = columns
            self.endResetModel()
            return
        # The selection stays with its sensors as they change places.
        self.layoutAboutToBeChanged.emit()
        held, row_of = self.persistentIndexList(), {one: row for row, one in enumerate(columns)}
        moved = [self.index(row_of[self._columns[index.row()]]) for index in held]
        self._columns = columns
        self.changePersistentIndexList(held, moved)
        self.layoutChanged.emit()


class SensorDelegate(QStyledItemDelegate):
    def __init__(self, view: ViewModel, rows: SensorRows) -> None:
        super().__init__(rows)
        self._view, self._rows = view, rows

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(100, 2 * option.fontMetrics.height() + 7)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        row, theme, box = self._rows.describe(index.row()), self._view.theme, QRectF(option.rect)
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(box, QColor(theme.accent.wash))
        elif row.suspect:
            painter.fillRect(box, QColor(theme.suspect.wash))
        painter.fillRect(QRectF(box.left(), box.bottom() - 1, box.width(), 1), QColor(theme.grid))
        upper = QRectF(box.left() + 4, box.top() + 3, box.width() - 8, option.fontMetrics.height())
        lower = upper.translated(0, upper.height())
        ink = theme.suspect.ink if row.suspect else theme.text

        if row.consistency is not None:
            length = min(max(upper.width() - _TEXT_WIDTH, _BAR_WIDTH // 2), _BAR_WIDTH)
            track = QRectF(upper.right() - length, upper.center().y() - 3, length, 7)
            doubtful = row.suspect or row.consistency < _DOUBTFUL
            colour = theme.suspect.fill if doubtful else theme.neutral
            draw_bar(painter, track, row.consistency, colour, theme.border)
            upper.setRight(track.left() - 8)
        painter.setFont(option.font)
        upper.setRight(upper.right() - draw_text(painter, upper, row.reading, ink, RIGHT) - 6)
        painter.setFont(scaled_font(option.font, 0.95, bold=row.suspect))
        draw_text(painter, upper, row.sensor.tag, ink)

        quiet = ink if row.status else theme.muted
        painter.setFont(scaled_font(option.font, 0.88))
        words = row.status or row.sensor.name
        figure = "" if row.consistency is None else f"{row.consistency:.2f}"
        if row.estimate:
            figure = f"est. {row.estimate}"
        elif painter.fontMetrics().horizontalAdvance(f"{words}  {figure}") > lower.width():
            # The bar says as much, and nothing else says what the sensor is.
            figure = ""
        if figure:
            lower.setRight(lower.right() - draw_text(painter, lower, figure, quiet, RIGHT) - 6)
        draw_text(painter, lower, words, quiet)
