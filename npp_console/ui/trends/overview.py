"""A bar of the whole run that seeks. It marks only what has been played."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QToolTip

from npp_console.ui.panel import Panel
from npp_console.ui.trends.marks import Marks
from npp_console.ui.trends.sheet import Mark
from npp_console.ui.view_model import ViewModel
from npp_console.ui.widgets import clock, plain_tip

_MARGIN = 9
_TRACK_HEIGHT = 6
_SNAP_PIXELS = 5


class OverviewBar(Panel):
    interval = 0.0

    def __init__(self, view: ViewModel) -> None:
        super().__init__(view)
        self.marks: list[Mark] = []
        self._finder: Marks | None = None
        self._length = 1.0
        self.setMouseTracking(True)
        self.setMinimumSize(120, 30)
        self.setAccessibleName("Position in the run")

    def rebuild(self) -> None:
        assert self.view.history
        self._finder = Marks(self.view, self.view.history)

    def redraw(self) -> None:
        history = self.view.history
        assert history and self._finder
        self._length = history.info.duration or float(history.time[-1]) or 1.0
        self.marks = self._finder.until_now()
        self.update()

    def x_of(self, seconds: float) -> float:
        return _MARGIN + min(seconds / self._length, 1) * (self.width() - 2 * _MARGIN)

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, now = self.view.theme, self.view.time
        middle = self.height() * 0.62
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            plotted = self.view.timeline.axis(now)
            for start, end, colour in (
                (0.0, self._length, theme.border),
                (0.0, now, theme.neutral),
                (plotted.start, min(plotted.end, now), theme.accent.fill),
            ):
                left, top = self.x_of(start), middle - _TRACK_HEIGHT / 2
                painter.setBrush(QColor(colour))
                painter.drawRoundedRect(
                    QRectF(left, top, self.x_of(end) - left, _TRACK_HEIGHT), 3, 3
                )
            for mark in self.marks:
                tip = QPointF(self.x_of(mark.time), middle - 6)
                painter.setBrush(QColor(mark.tone.fill))
                painter.drawPolygon([tip, tip + QPointF(-5, -9), tip + QPointF(5, -9)])
            painter.setPen(QPen(QColor(theme.accent.ink if self.view.can_seek else theme.muted), 2))
            painter.setBrush(QColor(theme.surface))
            painter.drawEllipse(QPointF(self.x_of(now), middle), 6, 6)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            x = event.position().x()
            near = self._marks_near(x)
            self.view.seek(near[0].time if near else self._time_at(x))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        x = event.position().x()
        if event.buttons() & Qt.MouseButton.LeftButton:
            self.view.seek(self._time_at(x))
        tip = "\n".join(mark.text for mark in self._marks_near(x)) or clock(self._time_at(x))
        QToolTip.showText(event.globalPosition().toPoint(), plain_tip(tip), self)

    def _time_at(self, x: float) -> float:
        return min(max((x - _MARGIN) / (self.width() - 2 * _MARGIN), 0), 1) * self._length

    def _marks_near(self, x: float) -> list[Mark]:
        near = [mark for mark in self.marks if abs(self.x_of(mark.time) - x) <= _SNAP_PIXELS]
        return sorted(near, key=lambda mark: abs(self.x_of(mark.time) - x))
