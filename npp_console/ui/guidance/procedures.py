"""The procedure panel: the ranked library, search, and a procedure with place-keeping."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QHBoxLayout, QLineEdit, QPushButton, QVBoxLayout

from npp_console.guidance.commands import GoToStep, LeaveProcedure, MarkStep
from npp_console.ui.guidance.sheet import Sheet, line_height, width_of
from npp_console.ui.guidance.sight import NO_PLANT, Sight, sight_of
from npp_console.ui.panel import Panel
from npp_console.ui.view_model import ViewModel
from npp_console.ui.widgets import plain_caption, tool_button

if TYPE_CHECKING:
    from npp_console.guidance.handbook import EntryStatus
    from npp_console.plant.procedures import Place, Procedure

_MARGIN = 8


class ProcedurePanel(Panel):
    interval = 0.5

    def __init__(self, view: ViewModel) -> None:
        super().__init__(view)
        self._chosen: str | None = None
        self._followed: tuple[Place | None, str | None] = (None, None)
        self._scrolled_for: object = None
        self.search = QLineEdit(placeholderText="Search procedures", clearButtonEnabled=True)
        self.search.textChanged.connect(view.mark_dirty)
        self.search.returnPressed.connect(self._open_best_match)
        self.library = tool_button("All", "List all procedures, likeliest first", view.mark_dirty)
        self.library.setCheckable(True)
        self.route, self.sheet = Sheet(), Sheet()
        self.route.setFixedHeight(line_height("caption") + 12)
        self.sheet.resized.connect(view.mark_dirty)
        self.go_on_button = QPushButton("Start", self)
        self.go_on_button.setProperty("primary", True)
        self.not_obtained_button = QPushButton("Not obtained", self)
        self.leave_button = QPushButton("Leave", self)

        top, bottom = QHBoxLayout(), QHBoxLayout()
        top.addWidget(self.search, 1)
        top.addWidget(self.library)
        for button, run, tip in (
            (self.go_on_button, self.go_on, "Keep your place, and move on step by step (F2)"),
            (self.not_obtained_button, self.not_obtained, "Follow the right-hand column (F3)"),
            (self.leave_button, lambda: view.send(LeaveProcedure()), "Stop keeping place"),
        ):
            button.clicked.connect(lambda _checked=False, run=run: run())
            button.setToolTip(tip)
            button.setEnabled(False)
            bottom.addWidget(button)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 6, 0, 6)
        layout.setSpacing(4)
        for row in top, bottom:
            row.setContentsMargins(_MARGIN, 0, _MARGIN, 0)
        layout.addLayout(top)
        layout.addWidget(self.route)
        layout.addWidget(self.sheet, 1)
        layout.addLayout(bottom)
        view.procedure_requested.connect(self.open)
        view.opened.connect(partial(self.open, None))

    def open(self, procedure: str | None) -> None:
        self._chosen = procedure
        self.search.clear()
        self.library.setChecked(False)
        self.view.mark_dirty()

    def go_on(self) -> None:
        self._leave_step(obtained=True)

    def not_obtained(self) -> None:
        self._leave_step(obtained=False)

    def _leave_step(self, obtained: bool) -> None:
        if (sight := sight_of(self.view)) is None or (shown := self._shown(sight)) is None:
            return
        place = sight.handbook.place(sight.results, sight.step)
        if place is None or place.procedure != shown.id:
            if obtained:
                self.view.send(GoToStep(procedure=shown.id, step=shown.steps[0].id))
            return
        self.view.send(MarkStep(procedure=place.procedure, step=place.step))
        if following := sight.handbook.next_place(place, obtained):
            self.view.send(GoToStep(procedure=following.procedure, step=following.step))
        else:
            self.view.send(LeaveProcedure())

    def _open_best_match(self) -> None:
        from npp_console.guidance.ranking import matching

        sight = sight_of(self.view)
        if sight and (found := matching(sight.handbook.procedures, self.search.text())):
            self.open(found[0].id)
            self.sheet.setFocus()

    def _standings(self, sight: Sight) -> dict[str, str]:
        """The advised procedures, each with a word for why."""
        if not sight.advised:
            return {}
        advice = sight.handbook.advice(sight.results, sight.step)
        later = "Expect" if advice.emergency else "Also"
        standings = {each.id: later for each in advice.procedures}
        standings |= {each.id: "Now" for each in advice.procedures[:1]}
        return standings | ({advice.side.id: "Also"} if advice.side else {})

    def _shown(self, sight: Sight) -> Procedure | None:
        """What the user opened stays until their place or the advice moves on."""
        place = sight.handbook.place(sight.results, sight.step)
        advised = next(iter(self._standings(sight)), None)
        if place != self._followed[0] and place:
            self._chosen = place.procedure
        elif advised != self._followed[1] and (advised or not place):
            self._chosen = advised
        self._followed = (place, advised)
        return sight.handbook.procedures.get(self._chosen or advised or "")

    def redraw(self) -> None:
        # Imported with the first run, so that the window opens sooner.
        from npp_console.ui.guidance.pages import Writer

        sight, theme = sight_of(self.view), self.view.theme
        if sight is None:
            self.route.hide()
            self._fit_buttons(None, None)
            self.sheet.say(NO_PLANT, theme.muted)
            return
        handbook, query = sight.handbook, self.search.text().strip()
        place, standings = handbook.place(sight.results, sight.step), self._standings(sight)
        shown = self._shown(sight)
        shown = None if query or self.library.isChecked() else shown
        self._draw_route(standings, place, shown)
        self._fit_buttons(shown, place)
        writer = Writer(self.sheet.new_page(), self.view, sight)
        if shown:
            writer.procedure(shown, place)
        elif listed := self._listed(sight, query, standings):
            writer.library(listed, self.open)
        else:
            self.sheet.say("No procedure has all of those words.", theme.muted)
            return
        self.sheet.show_page(writer.page)
        step = place.step if shown and place and place.procedure == shown.id else ""
        if self._scrolled_for != (now := (shown and shown.id, query, step)):
            self._scrolled_for = now
            self.sheet.verticalScrollBar().setValue(writer.step_tops.get(step, 0) - 2 * _MARGIN)

    def _listed(
        self, sight: Sight, query: str, standings: dict[str, str]
    ) -> list[tuple[EntryStatus, str]]:
        from npp_console.guidance.ranking import matching, ranked

        if query or not sight.advised:
            return [
                (sight.entry(each.id), "") for each in matching(sight.handbook.procedures, query)
            ]
        return [
            (entry, standings.get(entry.procedure.id, "Met" if in_play else ""))
            for entry, in_play in ranked(sight.handbook, sight.results, sight.step)
        ]

    def _draw_route(
        self, standings: dict[str, str], place: Place | None, shown: Procedure | None
    ) -> None:
        if place and place.procedure not in standings:
            standings = standings | {place.procedure: "Your place"}
        self.route.setVisible(bool(standings))
        page, theme, left, said = self.route.new_page(), self.view.theme, _MARGIN, ""
        for procedure, word in standings.items():
            if word != said:
                page.line(left, 5, width_of(word, "small"), word, "small", theme.muted)
                left, said = left + width_of(word, "small") + 5, word
            is_shown = shown is not None and shown.id == procedure
            tone = theme.accent
            colours = (tone.on_fill, tone.fill) if is_shown else (tone.ink, tone.wash)
            area = page.badge(left, 3, procedure, *colours)
            page.link(area, f"Open {procedure}", partial(self.open, procedure))
            left += area[2] + 7
        self.route.show_page(page)

    def _fit_buttons(self, shown: Procedure | None, place: Place | None) -> None:
        keeping = shown is not None and place is not None and place.procedure == shown.id
        text = f"Step {place.step} done" if keeping and place else "Start"
        self.go_on_button.setText(plain_caption(text))
        self.go_on_button.setEnabled(shown is not None)
        self.not_obtained_button.setEnabled(keeping)
        self.leave_button.setEnabled(place is not None)
