"""The few icons that the console needs, drawn so that they follow the theme and the screen."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPen, QPixmap

from npp_console.ui.theme import DARK

_SIDE = 64
_GRID = 16

_Outline = tuple[tuple[float, float], ...]


def _bar(left: float, width: float) -> _Outline:
    return ((left, 3), (left + width, 3), (left + width, 13), (left, 13))


_SHAPES: dict[str, tuple[_Outline, ...]] = {
    "play": (((4, 2), (14, 8), (4, 14)),),
    "bullet": (((8, 4), (12, 8), (8, 12), (4, 8)),),
    "pause": (_bar(3.5, 3), _bar(9.5, 3)),
    "start": (_bar(1, 2), ((9, 3), (3, 8), (9, 13)), ((15, 3), (9, 8), (15, 13))),
    "back": (((10, 3), (3, 8), (10, 13)), _bar(11, 2)),
    "forward": (_bar(3, 2), ((6, 3), (13, 8), (6, 13))),
}


def _blank() -> QPixmap:
    pixmap = QPixmap(_SIDE, _SIDE)
    pixmap.fill(Qt.GlobalColor.transparent)
    return pixmap


def _prepare(painter: QPainter, colour: str) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.scale(_SIDE / _GRID, _SIDE / _GRID)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(colour))


def shape_icon(name: str, colour: str) -> QIcon:
    pixmap = _blank()
    with QPainter(pixmap) as painter:
        _prepare(painter, colour)
        for outline in _SHAPES[name]:
            painter.drawPolygon([QPointF(*corner) for corner in outline])
    return QIcon(pixmap)


def application_icon() -> QIcon:
    pixmap = _blank()
    trend = ((2, 6), (6, 6), (8, 12), (10, 9), (14, 9))
    with QPainter(pixmap) as painter:
        _prepare(painter, DARK.raised)
        painter.drawRoundedRect(QRectF(0, 0, _GRID, _GRID), 3, 3)
        painter.setPen(QPen(QColor(DARK.warning.fill), 1.5))
        painter.drawPolyline([QPointF(*corner) for corner in trend])
    return QIcon(pixmap)
