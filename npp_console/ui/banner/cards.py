"""One card of the banner, and how it is drawn."""

import math
from dataclasses import dataclass
from enum import Enum

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QFontMetricsF, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy, QWidget

from npp_console.ui.theme import LIGHT, Theme, Tone
from npp_console.ui.widgets import CENTRE, LEFT, broken_in_two, draw_text, plain_tip, scaled_font

_PADDING = 12
_TITLE_SHARES = (0.25, 0.225, 0.2, 0.18, 0.165)
"""Sizes to try for the title, as shares of the card's height."""
_LINE_SHARE = 0.13


class Symbol(Enum):
    """Each state has a shape of its own: its corners, its turn in degrees, and its letter."""

    CALM = (32, 0, "✓")
    WAIT = (4, 0, "…")
    QUERY = (4, 0, "?")
    ACT = (3, 0, "!")
    URGENT = (8, 22.5, "!")
    VOID = (4, 45, "×")


@dataclass(frozen=True)
class Card:
    caption: str
    title: str
    lines: tuple[str, ...] = ()
    tone: Tone | None = None
    solid: bool = False
    """Filled with its tone: kept for what must be done, or known, right now."""
    symbol: Symbol | None = None

    @property
    def text(self) -> str:
        return "\n".join((self.caption, self.title, *self.lines))


class CardWidget(QWidget):
    clicked = Signal()

    def __init__(self, prominence: float) -> None:
        super().__init__()
        self.card = Card("", "")
        self._theme = LIGHT
        self._prominence = prominence
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def show_card(self, card: Card | None, theme: Theme) -> None:
        self.setVisible(card is not None)
        if card and (card, theme) != (self.card, self._theme):
            self.card, self._theme = card, theme
            self.setAccessibleName(card.text)
            self.setToolTip(plain_tip(card.text))
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.clicked.emit()

    def paintEvent(self, event: QPaintEvent) -> None:
        card, theme, tone = self.card, self._theme, self.card.tone
        ground, ink, accent, quiet = theme.surface, theme.text, theme.muted, theme.muted
        if tone and card.solid:
            ground, ink, accent, quiet = tone.fill, tone.on_fill, tone.on_fill, tone.on_fill
        elif tone:
            ground, accent, quiet = tone.wash, tone.ink, theme.text
        box = QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QColor(tone.fill if tone else theme.border))
            painter.setBrush(QColor(ground))
            painter.drawRoundedRect(box, 6, 6)
            box.adjust(_PADDING, 0, -_PADDING, 0)
            if card.symbol:
                radius = 0.24 * box.height()
                centre = QPointF(box.left() + radius + 2, box.center().y())
                self._draw_symbol(painter, card.symbol, centre, radius, accent, ground)
                box.setLeft(centre.x() + radius + _PADDING)
            self._draw_words(painter, box, ink, accent, quiet)

    def _set_font(self, painter: QPainter, share: float, bold: bool) -> None:
        font = scaled_font(self.font(), 1, bold)
        font.setPixelSize(round(share * self.height()))
        painter.setFont(font)

    def _draw_symbol(
        self,
        painter: QPainter,
        symbol: Symbol,
        centre: QPointF,
        radius: float,
        ink: str,
        ground: str,
    ) -> None:
        corners, turn, letter = symbol.value
        if symbol is Symbol.ACT:
            centre, radius = centre + QPointF(0, 0.25 * radius), 1.1 * radius
        angles = (math.radians(turn + 360 * corner / corners) for corner in range(corners))
        outline = [centre + QPointF(math.sin(angle), -math.cos(angle)) * radius for angle in angles]
        edge = QPen(QColor(ink), 3)
        edge.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
        painter.setPen(edge)
        painter.setBrush(QColor(ground if symbol is Symbol.CALM else ink))
        painter.drawPolygon(outline)
        self._set_font(painter, 0.25, bold=True)
        inside = QRectF(centre.x() - radius, centre.y() - radius, 2 * radius, 2 * radius)
        draw_text(painter, inside, letter, ink if symbol is Symbol.CALM else ground, CENTRE)

    def _draw_words(
        self, painter: QPainter, box: QRectF, ink: str, accent: str, quiet: str
    ) -> None:
        lines = [line for line in self.card.lines if line][:2]
        if len(lines) == 1:
            self._set_font(painter, _LINE_SHARE, bold=False)
            lines = broken_in_two(painter.fontMetrics(), lines[0], box.width())
        drop = 0.07 * (2 - len(lines))

        def band(top: float, height: float) -> QRectF:
            return QRectF(
                box.left(), (top + drop) * box.height(), box.width(), height * box.height()
            )

        self._set_font(painter, 0.105, bold=True)
        draw_text(painter, band(0.06, 0.16), self.card.caption.upper(), accent)
        self._draw_title(painter, band(0.2, 0.4), ink)
        self._set_font(painter, _LINE_SHARE, bold=False)
        for index, line in enumerate(lines):
            draw_text(painter, band(0.59 + 0.175 * index, 0.18), line, quiet)

    def _draw_title(self, painter: QPainter, box: QRectF, ink: str) -> None:
        """As large as fits on one line; failing that, on two."""
        title = self.card.title
        for share in _TITLE_SHARES:
            self._set_font(painter, max(share * self._prominence, _TITLE_SHARES[-1]), bold=True)
            if QFontMetricsF(painter.font()).horizontalAdvance(title) < box.width() - 1:
                draw_text(painter, box, title, ink)
                return
        self._set_font(painter, 0.155, bold=True)
        fitted = painter.fontMetrics().elidedText(
            title, Qt.TextElideMode.ElideRight, int(1.7 * box.width())
        )
        painter.setPen(QColor(ink))
        painter.drawText(box, LEFT | Qt.TextFlag.TextWordWrap, fitted)
