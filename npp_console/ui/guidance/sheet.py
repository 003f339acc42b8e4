"""A scrolling page of wrapped text, boxes and links.

Live values change several times a second. Laying a page out afresh from measured text takes a
fraction of the time that nested labels or rich text would, and nothing on it is read as markup.
"""

from collections.abc import Callable
from functools import lru_cache
from typing import Literal, NamedTuple

from PySide6.QtCore import QEvent, QPoint, QRect, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetrics,
    QHelpEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
)
from PySide6.QtWidgets import QAbstractScrollArea, QApplication, QFrame, QToolTip

from npp_console.ui.widgets import CENTRE, plain_tip, scaled_font

Style = Literal["body", "strong", "small", "caption", "title"]
Area = tuple[int, int, int, int]
"""Left, top, width, height."""

_FONTS: dict[Style, tuple[float, bool]] = {
    "body": (1.0, False),
    "strong": (1.0, True),
    "small": (0.88, False),
    "caption": (0.8, True),
    "title": (1.2, True),
}
_WRAPPED = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignTop | Qt.TextFlag.TextWordWrap
_RADIUS = 3
_SCROLL_STEP = 24


@lru_cache
def _font(style: Style) -> QFont:
    return scaled_font(QApplication.font(), *_FONTS[style])


@lru_cache(maxsize=4096)
def height_of(text: str, style: Style, width: int) -> int:
    return QFontMetrics(_font(style)).boundingRect(0, 0, width, 0, _WRAPPED, text).height()


@lru_cache(maxsize=4096)
def width_of(text: str, style: Style) -> int:
    return QFontMetrics(_font(style)).horizontalAdvance(text) + 1


def line_height(style: Style) -> int:
    return height_of("X", style, 100)


class Mark(NamedTuple):
    area: Area
    text: str = ""
    style: Style = "body"
    ink: str = ""
    fill: str = ""
    edge: str = ""
    centred: bool = False


class Link(NamedTuple):
    area: Area
    name: str
    """Says what a click does."""
    run: Callable[[], object]


class Page:
    def __init__(self, width: int) -> None:
        self.width = width
        self.height = 0
        self.marks: list[Mark] = []
        self.links: list[Link] = []

    def text(self, left: int, top: int, width: int, text: str, style: Style, ink: str) -> int:
        """Wrapped text. Returns where it ends."""
        height = height_of(text, style, width) if text else 0
        self.marks.append(Mark((left, top, width, height), text, style, ink))
        return top + height

    def line(self, left: int, top: int, width: int, text: str, style: Style, ink: str) -> None:
        """One line, ending in an ellipsis if it is too long."""
        if width_of(text, style) > width:
            text = QFontMetrics(_font(style)).elidedText(text, Qt.TextElideMode.ElideRight, width)
        self.marks.append(Mark((left, top, width + 2, line_height(style)), text, style, ink))

    def badge(self, left: int, top: int, text: str, ink: str, fill: str, edge: str = "") -> Area:
        width = min(width_of(text, "caption") + 12, self.width - left)
        area = (left, top, width, line_height("caption") + 6)
        self.marks.append(Mark(area, text, "caption", ink, fill, edge, centred=True))
        return area

    def ground(self, area: Area, fill: str, edge: str = "") -> None:
        """A box behind all that is on the page so far."""
        self.marks.insert(0, Mark(area, fill=fill, edge=edge))

    def link(self, area: Area, name: str, run: Callable[[], object]) -> None:
        """Where links overlap, the first one wins."""
        self.links.append(Link(area, name, run))


class Sheet(QAbstractScrollArea):
    resized = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.page = Page(0)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.verticalScrollBar().setSingleStep(_SCROLL_STEP)
        self.viewport().setMouseTracking(True)

    def new_page(self) -> Page:
        # Room for the scroll bar is always kept, so that its coming does not reflow the text.
        return Page(self.width() - self.verticalScrollBar().sizeHint().width())

    def show_page(self, page: Page) -> None:
        changed, self.page = page.marks != self.page.marks, page
        self.verticalScrollBar().setRange(0, max(page.height - self.viewport().height(), 0))
        self.verticalScrollBar().setPageStep(self.viewport().height())
        if changed:
            self.viewport().update()
            self.setAccessibleDescription(self.text)

    def say(self, text: str, ink: str) -> None:
        page = self.new_page()
        page.height = page.text(10, 10, page.width - 20, text, "body", ink)
        self.show_page(page)

    @property
    def text(self) -> str:
        return "\n".join(mark.text for mark in self.page.marks if mark.text)

    def _link_at(self, point: QPoint) -> Link | None:
        on_page = point + QPoint(0, self.verticalScrollBar().value())
        return next((link for link in self.page.links if QRect(*link.area).contains(on_page)), None)

    def paintEvent(self, event: QPaintEvent) -> None:
        scrolled, visible = self.verticalScrollBar().value(), self.viewport().height()
        with QPainter(self.viewport()) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.translate(0, -scrolled)
            for mark in self.page.marks:
                if -mark.area[3] <= mark.area[1] - scrolled <= visible:
                    _paint(painter, mark)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.resized.emit()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        over_link = self._link_at(event.position().toPoint()) is not None
        shape = Qt.CursorShape.PointingHandCursor if over_link else Qt.CursorShape.ArrowCursor
        self.viewport().setCursor(shape)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        link = self._link_at(event.position().toPoint())
        if link and event.button() == Qt.MouseButton.LeftButton:
            link.run()

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            link = self._link_at(event.pos())
            QToolTip.showText(event.globalPos(), plain_tip(link.name) if link else "", self)
            return True
        return super().viewportEvent(event)


def _paint(painter: QPainter, mark: Mark) -> None:
    box = QRectF(*mark.area)
    if mark.edge or (mark.fill and min(mark.area[2:]) > 2 * _RADIUS):
        painter.setPen(QColor(mark.edge) if mark.edge else Qt.PenStyle.NoPen)
        painter.setBrush(QColor(mark.fill) if mark.fill else Qt.BrushStyle.NoBrush)
        painter.drawRoundedRect(box.adjusted(0.5, 0.5, -0.5, -0.5), _RADIUS, _RADIUS)
    elif mark.fill:
        painter.fillRect(box, QColor(mark.fill))
    if mark.text:
        painter.setFont(_font(mark.style))
        painter.setPen(QColor(mark.ink))
        painter.drawText(box, CENTRE if mark.centred else _WRAPPED, mark.text)
