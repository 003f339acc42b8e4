"""The softmax, as bars."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QEvent, QRectF
from PySide6.QtGui import QHelpEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QToolTip

from npp_console.session.wording import event_name
from npp_console.ui.moment import class_tone, per_cent, verdict_now
from npp_console.ui.panel import Panel
from npp_console.ui.panels.bars import draw_bar
from npp_console.ui.view_model import ViewModel
from npp_console.ui.widgets import CENTRE, RIGHT, broken_in_two, draw_text, plain_tip, scaled_font

_MARGIN = 10
_BAR_HEIGHT = 7
_WORTH_COLOUR = 0.1
_WORTH_RANKING = 0.005
"""Below this, rows keep the plant's order, so that they do not shuffle over nothing."""


@dataclass(frozen=True)
class Row:
    name: str
    probability: float
    colour: str
    is_verdict: bool


class ProbabilityPanel(Panel):
    def __init__(self, view: ViewModel) -> None:
        super().__init__(view)
        self.rows: list[Row] = []
        self._instead = ""
        self.setMinimumSize(180, 100)

    def redraw(self) -> None:
        view, history, verdict = self.view, self.view.history, verdict_now(self.view)
        self.rows, self._instead = [], "Nothing is diagnosed"
        if verdict and not (verdict.blind or verdict.foreign):
            assert history and history.results and history.model
            probability = history.results.probability[view.step]
            ranks = np.where(probability < _WORTH_RANKING, 0, -probability)
            for index in np.argsort(ranks, kind="stable"):
                class_id = history.model.classes[index]
                tone = class_tone(view.theme, class_id)
                if tone and class_id != verdict.id:
                    tone = view.theme.caution if probability[index] > _WORTH_COLOUR else None
                colour = tone.fill if tone else view.theme.neutral
                name = event_name(view.plant, class_id)
                self.rows.append(
                    Row(name, float(probability[index]), colour, class_id == verdict.id)
                )
        self.update()

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            every = "\n".join(f"{per_cent(row.probability)}\t{row.name}" for row in self.rows)
            QToolTip.showText(event.globalPos(), plain_tip(every), self)
            return True
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, line = self.view.theme, self.fontMetrics().height()
        top = 2.0
        with QPainter(self) as painter:
            if not self.rows:
                draw_text(painter, QRectF(self.rect()), self._instead, theme.muted, CENTRE)
            for row in self.rows:
                text = QRectF(_MARGIN, top, self.width() - 2 * _MARGIN, line)
                room = text.width() - 3.3 * line
                name = broken_in_two(self.fontMetrics(), row.name, room)
                top += len(name) * line + _BAR_HEIGHT + _MARGIN
                if top - _MARGIN / 2 > self.height():
                    break
                ink = theme.text if row.probability >= _WORTH_RANKING else theme.muted
                painter.setFont(self.font())
                for part in name:
                    draw_text(painter, text.adjusted(0, 0, room - text.width(), 0), part, ink)
                    text.translate(0, line)
                text.translate(0, -line)
                painter.setFont(scaled_font(self.font(), 1, bold=row.is_verdict))
                draw_text(painter, text, per_cent(row.probability), ink, RIGHT)
                track = QRectF(text.left(), text.bottom() + 2, text.width(), _BAR_HEIGHT)
                draw_bar(painter, track, row.probability, row.colour, theme.raised)
