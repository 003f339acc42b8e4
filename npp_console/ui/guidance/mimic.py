"""The plant mimic: a drawing with live values. A click trends a value or opens a control."""

import math
from dataclasses import dataclass

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QHelpEvent,
    QMouseEvent,
    QPainter,
    QPainterPath,
    QPaintEvent,
    QPixmap,
    QTransform,
)
from PySide6.QtWidgets import QToolTip

from npp_console.plant.controls import load_controls
from npp_console.plant.errors import InputError
from npp_console.plant.mimic import Equipment, Mimic, Table, load_mimic, tags_of
from npp_console.ui.guidance.gauges import Gauge, Gauges
from npp_console.ui.guidance.sight import PRIORITY_SIGNS, priority_tone, sight_of
from npp_console.ui.guidance.symbols import draw_equipment, draw_lines, outline
from npp_console.ui.panel import Panel
from npp_console.ui.view_model import ViewModel
from npp_console.ui.widgets import CENTRE, LEFT, RIGHT, draw_text, plain_tip

_NO_DRAWING = "This plant has no mimic. Add a mimic.toml to its folder to draw one."
_ROW, _LINE, _CAPTION_WIDTH, _MARGIN = 21, 14, 110, 6
_TEXT_SIZE, _VALUE_SIZE, _CAPTION_SIZE = 13, 14, 12


@dataclass(frozen=True)
class Spot:
    """Something on the drawing that answers a click."""

    box: QRectF
    tags: tuple[str, ...]
    is_equipment: bool


class MimicPanel(Panel):
    interval = 0.33

    def __init__(self, view: ViewModel) -> None:
        super().__init__(view)
        self.spots: list[Spot] = []
        self._mimic: Mimic | None = None
        self._shapes: list[QPainterPath] = []
        self._gauges: Gauges | None = None
        self._message = ""
        self._backdrop = QPixmap()
        self.setMouseTracking(True)

    def rebuild(self) -> None:
        self._mimic, self._message, self._backdrop = None, _NO_DRAWING, QPixmap()
        try:
            self._mimic = load_mimic(self.view.folder) if self.view.folder else None
        except InputError as error:
            self._message = str(error)
        equipment, tables = (self._mimic.equipment, self._mimic.tables) if self._mimic else ((), ())
        self._shapes = [outline(each) for each in equipment]
        self.spots = [Spot(box, tags, False) for table in tables for box, tags in _cells(table)]
        self.spots += [
            Spot(QRectF(*each.box).adjusted(-4, -4, 4, 4), tags, True)
            for each in equipment
            if (tags := each.state + tags_of(each.level))
        ]

    def redraw(self) -> None:
        history, sight = self.view.history, sight_of(self.view)
        self._gauges = None
        if history is not None and sight is not None:
            self._gauges = Gauges(sight, history.readings[sight.step].tolist())
        self.update()

    def placement(self) -> QTransform:
        """From the drawing's units to the panel's pixels."""
        if self._mimic is None:
            return QTransform()
        width, height = self._mimic.width, self._mimic.height
        scale = min((self.width() - _MARGIN) / width, (self.height() - _MARGIN) / height)
        left, top = (self.width() - scale * width) / 2, (self.height() - scale * height) / 2
        return QTransform().translate(left, top).scale(scale, scale)

    def paintEvent(self, event: QPaintEvent) -> None:
        mimic, gauges, theme = self._mimic, self._gauges, self.view.theme
        with QPainter(self) as painter:
            if mimic is None or gauges is None:
                painter.setPen(QColor(theme.muted))
                painter.drawText(self.rect(), CENTRE | Qt.TextFlag.TextWordWrap, self._message)
                return
            if self._backdrop.deviceIndependentSize().toSize() != self.size():
                self._backdrop = self._new_backdrop(mimic, gauges)
            painter.drawPixmap(0, 0, self._backdrop)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setTransform(self.placement())
            for equipment, shape in zip(mimic.equipment, self._shapes, strict=True):
                self._draw_equipment(painter, equipment, shape, gauges)
            painter.setFont(self._font(_VALUE_SIZE))
            for table in mimic.tables:
                for box, tags in _cells(table):
                    self._draw_value(painter, box, gauges.of_channels(tags), not table.headers)

    def _new_backdrop(self, mimic: Mimic, gauges: Gauges) -> QPixmap:
        """All that stays the same from one step to the next."""
        backdrop = QPixmap(self.size() * self.devicePixelRatioF())
        backdrop.setDevicePixelRatio(self.devicePixelRatioF())
        backdrop.fill(QColor(self.view.theme.surface))
        with QPainter(backdrop) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setTransform(self.placement())
            draw_lines(painter, mimic.lines, self.view.theme)
            for table in mimic.tables:
                self._draw_labels(painter, table, gauges)
        return backdrop

    def _font(self, size: int, bold: bool = False) -> QFont:
        font = QFont(self.font())
        font.setPixelSize(size)
        font.setBold(bold)
        font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
        return font

    def _draw_equipment(
        self, painter: QPainter, equipment: Equipment, shape: QPainterPath, gauges: Gauges
    ) -> None:
        theme = self.view.theme
        level = gauges.of_channels(tags_of(equipment.level)) if equipment.level else None
        state = gauges.highest(equipment.state) if equipment.state else None
        on = state is not None and state.value > equipment.on_above
        doubtful = any(gauge and not gauge.trusted for gauge in (level, state))
        edge = theme.suspect.ink if doubtful else theme.muted
        draw_equipment(
            painter, equipment, shape, theme, level.share if level else math.nan, on, edge
        )
        lines = [(equipment.label, theme.muted)] if equipment.label else []
        if state:
            word = self.view.units.text(state.sensor, state.value)
            if equipment.words and math.isfinite(state.value):
                word = equipment.words[on]
            lines.append((word, theme.text) if state.trusted else (f"{word} ?", theme.suspect.ink))
        box, align = _caption_place(equipment, len(lines))
        painter.setFont(self._font(_CAPTION_SIZE))
        for number, (text, ink) in enumerate(lines):
            draw_text(painter, box.translated(0, number * _LINE), text, ink, align)

    def _draw_labels(self, painter: QPainter, table: Table, gauges: Gauges) -> None:
        theme, units = self.view.theme, self.view.units
        head = QRectF(*table.at, table.width, _ROW)
        painter.setFont(self._font(_TEXT_SIZE, bold=True))
        draw_text(painter, head, table.title, theme.text)
        for column, header in enumerate(table.headers):
            box = _cell(table, -1, column, len(table.headers)).adjusted(0, 0, -4, 0)
            draw_text(painter, box, header, theme.text, RIGHT)
        painter.fillRect(
            QRectF(head.left(), head.bottom() - 1, table.width, 1), QColor(theme.border)
        )
        painter.setFont(self._font(_TEXT_SIZE))
        for number, row in enumerate(table.rows, start=1):
            unit = units.label(gauges.of_channels(tags_of(row.cells[0])).sensor)
            label = f"{row.label}, {unit}" if table.headers and unit else row.label
            draw_text(painter, head.translated(0, number * _ROW), label, theme.muted)

    def _draw_value(self, painter: QPainter, box: QRectF, gauge: Gauge, with_unit: bool) -> None:
        theme, units = self.view.theme, self.view.units
        text = (units.text if with_unit else units.number)(gauge.sensor, gauge.value)
        tone, sign = None, ""
        if gauge.flagged or not gauge.trusted:
            tone, sign = theme.suspect, "?"
        elif gauge.priority:
            tone, sign = priority_tone(theme, gauge.priority), PRIORITY_SIGNS[gauge.priority]
        room = box.adjusted(2, 0, -4, 0)
        if tone:
            painter.setPen(QColor(tone.fill))
            painter.setBrush(QColor(tone.wash))
            # A long value takes its mark outside the cell rather than lose a digit.
            needed = painter.fontMetrics().horizontalAdvance(f"{sign} {text}") + 8
            marked = box.adjusted(min(box.width() - needed, 2), 1, 0, -1)
            painter.drawRoundedRect(marked, 3, 3)
            draw_text(painter, marked.adjusted(3, 0, 0, 0), sign, tone.ink)
        ink = theme.text if gauge.trusted else theme.suspect.ink
        draw_text(painter, room.adjusted(-box.width() / 2, 0, 0, 0), text, ink, RIGHT)

    def _spot_at(self, point: QPointF) -> Spot | None:
        on_drawing = self.placement().inverted()[0].map(point)
        return next((spot for spot in self.spots if spot.box.contains(on_drawing)), None)

    def _controls(self, spot: Spot) -> list[str]:
        """The controls whose effect the spot's instruments show."""
        history, folder = self.view.history, self.view.folder
        if history is None or folder is None or history.info.kind != "simulation":
            return []
        controls = load_controls(folder).controls
        return [each.id for each in controls if not set(spot.tags).isdisjoint(each.indications)]

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        over = self._spot_at(event.position()) is not None
        self.setCursor(Qt.CursorShape.PointingHandCursor if over else Qt.CursorShape.ArrowCursor)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if (spot := self._spot_at(event.position())) is None:
            return
        wants_control = spot.is_equipment or event.button() == Qt.MouseButton.RightButton
        if wants_control and (controls := self._controls(spot)):
            self.view.show_controls(*controls)
        else:
            self.view.trend(*spot.tags)

    def event(self, event: QEvent) -> bool:
        if not isinstance(event, QHelpEvent):
            return super().event(event)
        spot, lines = self._spot_at(QPointF(event.pos())), []
        for tag in spot.tags if spot else ():
            if gauge := self._gauges and self._gauges.of_channels((tag,)):
                reading = self.view.units.text(gauge.sensor, gauge.value)
                lines.append(
                    f"{gauge.sensor.name}: {reading}{' (flagged)' if gauge.flagged else ''}"
                )
        QToolTip.showText(event.globalPos(), plain_tip("\n".join(lines)), self)
        return True


def _cell(table: Table, row: int, column: int, columns: int) -> QRectF:
    left = table.at[0] + table.width - (columns - column) * table.column_width
    return QRectF(left, table.at[1] + (row + 1) * _ROW, table.column_width, _ROW)


def _cells(table: Table) -> list[tuple[QRectF, tuple[str, ...]]]:
    return [
        (_cell(table, number, column, len(row.cells)), tags_of(cell))
        for number, row in enumerate(table.rows)
        for column, cell in enumerate(row.cells)
        if cell
    ]


def _caption_place(equipment: Equipment, lines: int) -> tuple[QRectF, Qt.AlignmentFlag]:
    """The box of a caption's first line."""
    box, height = QRectF(*equipment.box), lines * _LINE
    middle, centred = box.center().y() - height / 2, box.center().x() - _CAPTION_WIDTH / 2
    # In a tall vessel the caption stays clear of the tubes.
    inside = min(middle, box.top() + 1.2 * _LINE)
    left, top, align = {
        "left": (box.left() - _CAPTION_WIDTH - 3, middle, RIGHT),
        "right": (box.right() + 4, middle, LEFT),
        "above": (centred, box.top() - height - 2, CENTRE),
        "below": (centred, box.bottom() + 2, CENTRE),
        "inside": (centred, inside, CENTRE),
    }[equipment.caption]
    return QRectF(left, top, _CAPTION_WIDTH, _LINE), align
