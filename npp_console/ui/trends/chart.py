"""A stack of strips on one time axis, and what the mouse does to it."""

from itertools import accumulate, pairwise

from PySide6.QtCore import QEvent, QLineF, QPoint, QPointF, QRect, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QContextMenuEvent,
    QDragMoveEvent,
    QDropEvent,
    QHelpEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QAbstractScrollArea, QApplication, QToolTip

from npp_console.ui.trends.dragging import TAGS_FORMAT, unpack_tags
from npp_console.ui.trends.painting import StripPainter, hairline
from npp_console.ui.trends.scales import TimeAxis
from npp_console.ui.trends.sheet import Sheet, Stroke
from npp_console.ui.view_model import ViewModel
from npp_console.ui.widgets import CENTRE, RIGHT, clock, draw_text, plain_tip, scaled_font

NO_STRIP = -1
_GAP = 7
_LABEL_GAP = 3
_LEAST_LINES = 4
_LEAST_POINTS = 100
_SCROLL_REACH = 0.1
_ZOOM_PER_NOTCH = 0.8
_NOTCH = 120
_PIXELS_PER_TIME_TICK = 70


class Chart(QAbstractScrollArea):
    tags_dropped = Signal(list, int)
    """The tags, and the strip that they fell on."""
    menu_requested = Signal(int, QPoint)
    resized = Signal()

    def __init__(self, view: ViewModel, empty_text: str = "") -> None:
        super().__init__()
        self._view = view
        self._empty_text = empty_text
        self.sheet = Sheet(TimeAxis(0, 1), 0, [], [])
        self._edges = [0.0]
        self._pressed_at: float | None = None
        self._dragging = False
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        view.appearance_changed.connect(self.viewport().update)
        self.viewport().setMouseTracking(True)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)

    def show_sheet(self, sheet: Sheet, with_legend: bool) -> None:
        """Scales and legends cost as much as traces, so they are painted only when they change."""
        before, self.sheet = self.sheet, sheet
        area, viewport = self.plot_area().toRect(), self.viewport()
        if _frames(sheet) != _frames(before):
            self._lay_out()
            viewport.update()
            return
        width = viewport.width() if with_legend else area.width() + 3
        viewport.update(area.left() - 1, 0, width, viewport.height())
        viewport.update(0, area.bottom() + 3, viewport.width(), viewport.height())

    @property
    def points(self) -> int:
        """How many points of a trace can be told apart."""
        return max(int(self.plot_area().width()), _LEAST_POINTS)

    def plot_area(self) -> QRectF:
        line = self._line_height()
        legend = round(min(max(0.29 * self.viewport().width(), 16 * line), 19 * line))
        scale = round(3.3 * line)
        return QRectF(self.viewport().rect()).adjusted(scale, line + 4, -legend, -line - 4)

    def strip_box(self, index: int) -> QRectF:
        area = self.plot_area()
        top = area.top() - self.verticalScrollBar().value()
        area.setTop(round(top + self._edges[index]))
        area.setBottom(round(top + self._edges[index + 1] - _GAP))
        return area

    def strips_that_fit(self, readouts: list[int]) -> int:
        """How many strips, with so many readouts each, need no scrolling. Never none."""
        heights = accumulate(map(self._least_height, readouts))
        return max(1, sum(height <= self.plot_area().height() + _GAP for height in heights))

    def in_view(self, readouts: list[int]) -> list[bool]:
        """Which strips, with so many readouts each, are on screen or a short scroll from it."""
        edges, height = self._edges_for(readouts), self.plot_area().height()
        top = min(self.verticalScrollBar().value(), edges[-1] - height)
        reach = _SCROLL_REACH * height
        return [
            upper < top + height + reach and lower > top - reach for upper, lower in pairwise(edges)
        ]

    def x_of(self, seconds: float) -> float:
        area = self.plot_area()
        return area.left() + self.sheet.axis.share(seconds) * area.width()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, area = self._view.theme, self.plot_area()
        with QPainter(self.viewport()) as painter:
            painter.fillRect(event.rect(), QColor(theme.surface))
            if not self.sheet.strips:
                draw_text(painter, QRectF(self.rect()), self._empty_text, theme.muted, CENTRE)
                return
            grid_times = self.sheet.axis.ticks(area.width() / _PIXELS_PER_TIME_TICK)
            painter.setClipRect(QRectF(0, area.top() - 1, self.width(), area.height() + 3))
            rows = QRect(0, 0, self.width(), int(area.bottom()))
            exposed = event.region().intersected(rows).boundingRect()
            self._draw_strips(painter, grid_times, exposed)
            painter.setClipping(False)
            painter.setFont(scaled_font(self.font(), 0.88))
            for time in grid_times:
                label = self._label_box(painter, time, clock(time), area.bottom() + 2)
                draw_text(painter, label, clock(time), theme.muted, CENTRE)
            self._draw_marks(painter)
            self._draw_pointers(painter)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._lay_out()
        self.resized.emit()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and self._over_plots(event.position()):
            self._pressed_at, self._dragging = event.position().x(), False

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        timeline, x = self._view.timeline, event.position().x()
        if self._pressed_at is not None:
            self._dragging |= abs(x - self._pressed_at) >= QApplication.startDragDistance()
            if self._dragging:
                timeline.pan(self._time_at(self._pressed_at) - self._time_at(x), self.sheet.now)
                self._pressed_at = x
        pointing = self._over_plots(event.position()) and self._time_at(x) <= self.sheet.now
        timeline.crosshair = self._time_at(x) if pointing and not self._dragging else None
        self._view.timeline_moved.emit()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._pressed_at is not None and not self._dragging:
            self._view.timeline.place_cursor(min(self._time_at(self._pressed_at), self.sheet.now))
            self._view.timeline_moved.emit()
        self._pressed_at, self._dragging = None, False

    def wheelEvent(self, event: QWheelEvent) -> None:
        if not self._over_plots(event.position()):
            super().wheelEvent(event)
            return
        factor = _ZOOM_PER_NOTCH ** (event.angleDelta().y() / _NOTCH)
        self._view.timeline.zoom(factor, self._time_at(event.position().x()), self.sheet.now)
        self._view.timeline_moved.emit()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self.menu_requested.emit(self._strip_at(event.pos().y()), event.globalPos())

    def dragEnterEvent(self, event: QDragMoveEvent) -> None:
        event.setAccepted(event.mimeData().hasFormat(TAGS_FORMAT))

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        self.dragEnterEvent(event)

    def dropEvent(self, event: QDropEvent) -> None:
        event.accept()
        self.tags_dropped.emit(unpack_tags(event.mimeData()), self._strip_at(event.position().y()))

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Leave:
            self._view.timeline.crosshair = None
            self._view.timeline_moved.emit()
        elif isinstance(event, QHelpEvent):
            QToolTip.showText(event.globalPos(), plain_tip(self._tip_at(event.pos())), self)
            return True
        return super().viewportEvent(event)

    def _line_height(self) -> int:
        return self.fontMetrics().height() + 1

    def _least_height(self, readouts: int) -> int:
        return max(_LEAST_LINES, 1 + readouts) * self._line_height() + _GAP

    def _edges_for(self, readouts: list[int]) -> list[float]:
        """Every strip gets room for its legend, and an equal share of what is left."""
        needs = [self._least_height(count) for count in readouts]
        spare = max(self.plot_area().height() + _GAP - sum(needs), 0)
        return [*accumulate((need + spare / len(needs) for need in needs), initial=0.0)]

    def _lay_out(self) -> None:
        self._edges = self._edges_for([len(strip.readouts) for strip in self.sheet.strips])
        height, bar = self.plot_area().height(), self.verticalScrollBar()
        bar.setRange(0, max(0, round(self._edges[-1] - _GAP - height)))
        bar.setPageStep(int(height))
        bar.setSingleStep(self._line_height())

    def _time_at(self, x: float) -> float:
        area, axis = self.plot_area(), self.sheet.axis
        return axis.start + (x - area.left()) / area.width() * axis.span

    def _over_plots(self, point: QPointF) -> bool:
        return bool(self.sheet.strips) and self.plot_area().contains(point)

    def _strip_at(self, y: float) -> int:
        boxes = (self.strip_box(index) for index in range(len(self.sheet.strips)))
        inside = (index for index, box in enumerate(boxes) if box.top() <= y <= box.bottom())
        return next(inside, NO_STRIP)

    def _tip_at(self, point: QPoint) -> str:
        area, index = self.plot_area(), self._strip_at(point.y())
        if point.y() < area.top():
            near = (mark for mark in self.sheet.marks if abs(self.x_of(mark.time) - point.x()) < 20)
            return "\n".join(mark.text for mark in near)
        if index == NO_STRIP:
            return ""
        strip, box = self.sheet.strips[index], self.strip_box(index)
        if point.x() < area.right():
            share, reach = (box.bottom() - point.y()) / box.height(), 5 / box.height()
            limits = (
                one for one in strip.limits if abs(strip.axis.share_of(one.value) - share) < reach
            )
            return "\n".join(f"{one.label}: {one.value:.4g} {strip.unit}" for one in limits)
        return "\n".join(f"{one.label}: {one.tip}" for one in strip.readouts if one.tip)

    def _draw_strips(self, painter: QPainter, grid_times: list[float], exposed: QRect) -> None:
        area = self.plot_area()
        strips = StripPainter(painter, self._view.theme, self.font(), self.sheet.axis)
        for index, strip in enumerate(self.sheet.strips):
            box = self.strip_box(index)
            if box.intersects(area):
                strips.draw_plot(strip, box, grid_times)
                if exposed.left() < area.left() - 1:
                    strips.draw_scale(strip, box)
                if exposed.right() > area.right() + 2:
                    strips.draw_legend(strip, self._legend_box(box.top(), box.height()))

    def _legend_box(self, top: float, height: float) -> QRectF:
        left = self.plot_area().right() + 10
        return QRectF(left, top, self.viewport().width() - left - 8, height)

    def _label_box(self, painter: QPainter, time: float, text: str, top: float) -> QRectF:
        width = painter.fontMetrics().horizontalAdvance(text) + 8
        return QRectF(self.x_of(time) - width / 2, top, width, self._line_height())

    def _draw_upright(self, painter: QPainter, time: float, colour: str, stroke: Stroke) -> None:
        area, x = self.plot_area(), self.x_of(time)
        painter.setPen(hairline(colour, stroke))
        painter.drawLine(QLineF(x, area.top() - 3, x, area.bottom()))

    def _draw_marks(self, painter: QPainter) -> None:
        """Labels make way for one another; where there is no room, the oldest go without."""
        axis, area = self.sheet.axis, self.plot_area()
        shown = [mark for mark in self.sheet.marks if axis.start <= mark.time <= axis.end]
        room, widths = area.width() + _LABEL_GAP, []
        for mark in reversed(shown):
            self._draw_upright(painter, mark.time, mark.tone.ink, Stroke.DOTTED)
            if room > 0:
                width = min(painter.fontMetrics().horizontalAdvance(mark.text) + 9, area.width())
                if (room := room - width - _LABEL_GAP) >= 0:
                    widths.append((mark, width))
        left, needed = 0.0, sum(width + _LABEL_GAP for _, width in widths) - _LABEL_GAP
        for mark, width in reversed(widths):
            left = min(max(self.x_of(mark.time), left), area.right() - needed)
            box = QRectF(left, 2, width, self._line_height() - 1)
            painter.fillRect(box, QColor(mark.tone.wash))
            draw_text(painter, box, mark.text, mark.tone.ink, CENTRE)
            left, needed = box.right() + _LABEL_GAP, needed - width - _LABEL_GAP

    def _draw_pointers(self, painter: QPainter) -> None:
        theme, timeline, area = self._view.theme, self._view.timeline, self.plot_area()
        cursors = timeline.cursors_until(self.sheet.now)
        pointers = [(time, theme.accent.fill, theme.accent.on_fill) for time in cursors]
        if timeline.crosshair is not None:
            pointers.append((timeline.crosshair, theme.muted, theme.surface))
        for time, colour, text_colour in pointers:
            if self.sheet.axis.start <= time <= self.sheet.axis.end:
                self._draw_upright(painter, time, colour, Stroke.BOLD)
                label = self._label_box(painter, time, clock(time), area.bottom() + 2)
                painter.fillRect(label, QColor(colour))
                draw_text(painter, label, clock(time), text_colour, CENTRE)
        heading = self._legend_box(2, self._line_height())
        draw_text(painter, heading, f"at {clock(timeline.read_at(self.sheet.now))}", theme.muted)
        change = f"Δ over {clock(cursors[1] - cursors[0])}" if len(cursors) == 2 else "rate"
        if any(readout.change for strip in self.sheet.strips for readout in strip.readouts):
            draw_text(painter, heading, change, theme.muted, RIGHT)


def _frames(sheet: Sheet) -> list[object]:
    """All that decides where the strips lie, and what their scales say."""
    return [(strip.axis, strip.rescaled, len(strip.readouts)) for strip in sheet.strips]
