"""The six critical safety functions."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QVBoxLayout

from npp_console.ui.guidance.sheet import Area, Mark, Page, Sheet, height_of, line_height
from npp_console.ui.guidance.sight import NO_PLANT, sight_of
from npp_console.ui.panel import Panel
from npp_console.ui.view_model import ViewModel

if TYPE_CHECKING:
    from npp_console.guidance.trees import SafetyStatus

_GAP, _PADDING, _TILE_WIDTH = 4, 7, 160
_WORDS = {
    "red": "■ RED",
    "orange": "▲ ORANGE",
    "yellow": "◆ Yellow",
    "unknown": "? Unknown",
    "green": "● Green",
    "unavailable": "– Not measured",
}


class SafetyPanel(Panel):
    def __init__(self, view: ViewModel) -> None:
        super().__init__(view)
        self.sheet = Sheet()
        self.sheet.resized.connect(view.mark_dirty)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.sheet)

    def redraw(self) -> None:
        if (sight := sight_of(self.view)) is None:
            self.sheet.say(NO_PLANT, self.view.theme.muted)
            return
        statuses = sight.handbook.safety(sight.results, sight.step, sight.advised, sight.units)
        page = self.sheet.new_page()
        columns = max(
            count for count in (1, 2, 3, 6) if count == 1 or count * _TILE_WIDTH <= page.width
        )
        rows = max(-(-len(statuses) // columns), 1)
        least = line_height("strong") + line_height("small") + 2 * _PADDING + _GAP
        height = min(max((self.sheet.height() - 2 * _GAP) // rows, least), 3 * least)
        width = (page.width - _GAP) // columns
        for index, status in enumerate(statuses):
            row, column = divmod(index, columns)
            tile = (2 * _GAP + column * width, 2 * _GAP + row * height, width - _GAP, height - _GAP)
            self._tile(page, tile, status)
        page.height = rows * height + _GAP
        self.sheet.show_page(page)

    def _tile(self, page: Page, tile: Area, status: SafetyStatus) -> None:
        theme, colour = self.view.theme, status.colour
        tones = {"red": theme.danger, "orange": theme.warning}
        washes = {"yellow": theme.caution, "unknown": theme.suspect}
        ink, quiet, fill, edge = theme.text, theme.muted, theme.raised, ""
        if colour in tones and not status.unverified:
            ink, quiet, fill = tones[colour].on_fill, tones[colour].on_fill, tones[colour].fill
        elif tone := (tones | washes).get(colour):
            quiet, fill, edge = tone.ink, tone.wash, tone.fill
        page.marks.append(Mark(tile, fill=fill, edge=edge))
        left, top, room = tile[0] + _PADDING, tile[1] + _PADDING, tile[2] - 2 * _PADDING
        page.line(left, top, room, status.name, "strong", ink)
        words = [_WORDS[colour], "unverified" if status.unverified else status.procedure]
        state = " · ".join(filter(None, [*words, "governs" if status.governs else ""]))
        top += line_height("strong")
        page.line(left, top, room, state, "small", quiet)
        top += line_height("small") + 2
        spare = 0 if colour == "green" else tile[1] + tile[3] - top
        if height_of(status.reason, "small", room) <= spare:
            page.text(left, top, room, status.reason, "small", ink)
        elif line_height("small") <= spare:
            page.line(left, top, room, status.reason, "small", ink)
        tip = [f"{status.name}: {status.reason}"]
        tip += [f"Not measured on this plant: {path}" for path in status.unchecked]
        run = partial(self.view.trend, *status.tags)
        if status.procedure:
            run = partial(self.view.show_procedure, status.procedure)
        page.link(tile, "\n".join(tip), run)
