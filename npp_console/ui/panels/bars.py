"""The one way in which a share from 0 to 1 is drawn."""

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter


def draw_bar(painter: QPainter, track: QRectF, share: float, colour: str, ground: str) -> None:
    painter.fillRect(track, QColor(ground))
    filled = QRectF(track)
    filled.setWidth(max(track.width() * share, 1.0))
    painter.fillRect(filled, QColor(colour))
