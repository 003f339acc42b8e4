"""Several stories on one time axis, a lane for each."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QToolTip, QWidget

from npp_console.session.ticks import time_ticks
from npp_console.ui.view_model import ViewModel
from npp_console.ui.widgets import CENTRE, clock, draw_text, plain_tip, scaled_font, solid_pen

_LEAST_TICK_PIXELS = 70
_LEAST_LABEL_PIXELS = 40
_NEAR_PIXELS = 7
_RIGHT_MARGIN = 24
_MARK_RADIUS = 4
_NAME_LETTERS = 15
_TALLEST_LANE = 30
_MOST_TIP_LINES = 14


@dataclass(frozen=True)
class Mark:
    time: float
    text: str
    colour: str
    major: bool = False
    """Drawn as a diamond rather than a dot."""


@dataclass(frozen=True)
class Lane:
    name: str
    marks: Sequence[Mark]
    """In order of time."""


class Lanes(QWidget):
    picked = Signal(int, float)
    """A lane, and a time: that of the mark under the pointer, if there is one."""

    def __init__(self, view: ViewModel) -> None:
        super().__init__()
        self._view = view
        self.lanes: Sequence[Lane] = ()
        self.playhead: float | None = None
        self.highlighted: int | None = None
        self._end = 1.0
        self.setFont(scaled_font(self.font(), 0.92))
        self.setMouseTracking(True)
        self.setAccessibleName("Timeline")

    def show_lanes(self, lanes: Sequence[Lane], end: float) -> None:
        self.lanes, self._end = lanes, max(end, 1.0)
        self.setMinimumHeight((len(lanes) + 1) * (self.fontMetrics().height() + 2))
        self.update()

    def point_of(self, lane: int, seconds: float) -> QPointF:
        x = self._left + seconds / self._end * (self.width() - self._left - _RIGHT_MARGIN)
        return QPointF(x, self._top + (lane + 0.5) * self._lane_height)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self._paint_axis(painter)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for place, lane in enumerate(self.lanes):
                self._paint_lane(painter, place, lane)
            if self.playhead is not None:
                self._paint_rule(painter, self.playhead, self._view.theme.accent.ink)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.lanes:
            near = self._marks_near(event.position())
            seconds = near[0].time if near else self._time_at(event.position())
            self.picked.emit(self._lane_at(event.position()), seconds)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point = event.position()
        if not self.lanes:
            return
        if event.buttons() & Qt.MouseButton.LeftButton:
            self.picked.emit(self._lane_at(point), self._time_at(point))
        near = sorted(self._marks_near(point)[:_MOST_TIP_LINES], key=lambda mark: mark.time)
        tip = "\n".join(f"{clock(mark.time)}  {mark.text}" for mark in near)
        QToolTip.showText(event.globalPosition().toPoint(), plain_tip(tip), self)

    @property
    def _left(self) -> int:
        return _NAME_LETTERS * self.fontMetrics().averageCharWidth() + 16

    @property
    def _top(self) -> int:
        return self.fontMetrics().height() + 2

    @property
    def _lane_height(self) -> float:
        return min((self.height() - self._top) / max(len(self.lanes), 1), _TALLEST_LANE)

    def _paint_axis(self, painter: QPainter) -> None:
        theme = self._view.theme
        room = (self.width() - self._left - _RIGHT_MARGIN) / _LEAST_TICK_PIXELS
        if self.highlighted is not None:
            top = self._top + self.highlighted * self._lane_height
            painter.fillRect(QRectF(0, top, self.width(), self._lane_height), theme.accent.wash)
        for seconds in time_ticks(0, self._end, room):
            self._paint_rule(painter, seconds, theme.grid)
            box = QRectF(self.point_of(0, seconds).x() - 30, 0, 60, self._top)
            draw_text(painter, box, clock(seconds), theme.muted, CENTRE)

    def _paint_rule(self, painter: QPainter, seconds: float, colour: str) -> None:
        x, bottom = self.point_of(0, seconds).x(), self._top + len(self.lanes) * self._lane_height
        painter.setPen(solid_pen(colour))
        painter.drawLine(QPointF(x, self._top), QPointF(x, bottom))

    def _paint_lane(self, painter: QPainter, place: int, lane: Lane) -> None:
        theme, height = self._view.theme, self._lane_height
        top = self._top + place * height
        painter.fillRect(QRectF(0, round(top), self.width(), 1), theme.grid)
        draw_text(painter, QRectF(6, top, self._left - 16, height), lane.name, theme.muted)
        points = [self.point_of(place, mark.time) for mark in lane.marks]
        limits = [*(point.x() for point in points[1:]), self.width()]
        for mark, point, limit in zip(lane.marks, points, limits, strict=False):
            painter.setPen(solid_pen(theme.surface))
            painter.setBrush(QColor(mark.colour))
            if mark.major:
                reach = _MARK_RADIUS + 2
                corners = ((-reach, 0), (0, -reach), (reach, 0), (0, reach))
                painter.drawPolygon([point + QPointF(*corner) for corner in corners])
            else:
                painter.drawEllipse(point, _MARK_RADIUS, _MARK_RADIUS)
            left = point.x() + 2 * _MARK_RADIUS
            if (room := limit - left - 2 * _MARK_RADIUS) >= _LEAST_LABEL_PIXELS:
                draw_text(painter, QRectF(left, top, room, height), mark.text, theme.text)

    def _lane_at(self, point: QPointF) -> int:
        return min(max(int((point.y() - self._top) / self._lane_height), 0), len(self.lanes) - 1)

    def _time_at(self, point: QPointF) -> float:
        share = (point.x() - self._left) / (self.width() - self._left - _RIGHT_MARGIN)
        return min(max(share, 0), 1) * self._end

    def _marks_near(self, point: QPointF) -> list[Mark]:
        """The nearest first."""

        def distance(mark: Mark) -> float:
            return abs(self.point_of(0, mark.time).x() - point.x())

        marks = self.lanes[self._lane_at(point)].marks
        return sorted((mark for mark in marks if distance(mark) <= _NEAR_PIXELS), key=distance)
