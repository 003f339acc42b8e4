"""Small parts that many panels share. None of them reads users' text as markup."""

import html
from collections.abc import Callable
from functools import cache, lru_cache

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter, QPaintEvent, QPen, QStaticText
from PySide6.QtWidgets import QLabel, QMenu, QSizePolicy, QToolButton, QWidget

from npp_console.session import wording

LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
CENTRE = Qt.AlignmentFlag.AlignCenter

_ELIDE = Qt.TextElideMode.ElideRight
_SHARE_OF_SPARE_WIDTH = {LEFT: 0.0, CENTRE: 0.5, RIGHT: 1.0}
_MOST_OF_SCREEN = 0.88
_ROLE_FONTS = {"title": (1.45, True), "heading": (1.05, True), "caption": (0.85, True)}


def scaled_font(font: QFont, factor: float, bold: bool = False) -> QFont:
    scaled = QFont(font)
    scaled.setPointSizeF(font.pointSizeF() * factor)
    scaled.setBold(bold)
    return scaled


def plain_label(text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    label = QLabel(text)
    label.setTextFormat(Qt.TextFormat.PlainText)
    label.setWordWrap(wrap)
    label.setProperty("role", role)
    if role in _ROLE_FONTS:
        label.setFont(scaled_font(label.font(), *_ROLE_FONTS[role]))
    return label


def plain_tip(text: str) -> str:
    """Qt guesses whether a tooltip is markup, so make it markup that shows just `text`."""
    return f"<p style='white-space: pre-wrap'>{html.escape(text)}</p>" if text else ""


def plain_caption(text: str) -> str:
    """For a menu or a button, where an ampersand would mark a shortcut."""
    return text.replace("&", "&&")


def tool_button(text: str, tip: str, run: Callable[[], object]) -> QToolButton:
    button = _bare_button(text, tip)
    button.clicked.connect(lambda: run())
    return button


def menu_button(text: str, tip: str, menu: QMenu) -> QToolButton:
    button = _bare_button(text, tip)
    button.setMenu(menu)
    button.setAutoRaise(True)
    button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    return button


def _bare_button(text: str, tip: str) -> QToolButton:
    button = QToolButton()
    button.setText(text)
    button.setToolTip(tip)
    button.setAccessibleName(text or tip)
    button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    return button


def resize_within_screen(window: QWidget, width: int, height: int) -> None:
    """Or, on a small or much enlarged screen, a dialog's buttons would lie below its edge."""
    room = window.screen().availableSize() * _MOST_OF_SCREEN
    window.resize(QSize(width, height).boundedTo(room))


def clock(seconds: float) -> str:
    """Of even width, so that a running clock does not jump."""
    return wording.clock(seconds, minute_digits=2)


@cache
def solid_pen(colour: str) -> QPen:
    return QPen(QColor(colour))


def draw_text(
    painter: QPainter, box: QRectF, text: str, colour: str, align: Qt.AlignmentFlag = LEFT
) -> float:
    """Draw one line, ending in an ellipsis if it is too long, and return its width."""
    room = box.width()
    line, width, height = _laid_out(text, painter.font(), int(room))
    left = box.left() + _SHARE_OF_SPARE_WIDTH[align] * (room - width)
    painter.setPen(solid_pen(colour))
    painter.drawStaticText(QPointF(left, box.center().y() - height / 2), line)
    return width


@lru_cache(maxsize=2048)
def _laid_out(text: str, font: QFont, room: int) -> tuple[QStaticText, int, int]:
    """Laying a line out takes four times as long as drawing it, and most lines come again."""
    metrics = QFontMetrics(font)
    width = metrics.horizontalAdvance(text)
    if width > room or "\n" in text:
        text = metrics.elidedText(" ".join(text.splitlines()), _ELIDE, room)
        width = metrics.horizontalAdvance(text)
    line = QStaticText(text)
    line.setTextFormat(Qt.TextFormat.PlainText)
    return line, width, metrics.height()


def broken_in_two(metrics: QFontMetrics, text: str, width: float) -> list[str]:
    """The text itself if it fits; else the words that do, and the rest."""
    if metrics.horizontalAdvance(text) <= width:
        return [text]
    words = text.split()
    count = len(words) - 1
    while count > 0 and metrics.horizontalAdvance(" ".join(words[:count])) > width:
        count -= 1
    return [" ".join(words[:count]), " ".join(words[count:])] if count > 0 else [text]


class ElidedLabel(QLabel):
    """One line that gives way to an ellipsis instead of widening its panel."""

    def __init__(self, text: str = "", role: str = "") -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setProperty("role", role)
        if role in _ROLE_FONTS:
            self.setFont(scaled_font(self.font(), *_ROLE_FONTS[role]))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.setText(text)

    def setText(self, text: str) -> None:
        if text != self.text():
            super().setText(text)
            self.setToolTip(plain_tip(text))

    def minimumSizeHint(self) -> QSize:
        return QSize(0, super().minimumSizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        colour = self.palette().color(self.foregroundRole()).name()
        with QPainter(self) as painter:
            draw_text(painter, QRectF(self.contentsRect()), self.text(), colour, self.alignment())
