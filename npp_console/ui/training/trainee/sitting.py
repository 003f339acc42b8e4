"""A drill under way, from its first second to its score."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from npp_console.drills.attempt import Attempt
from npp_console.drills.jobs import FinishDrill, Finished, OpenDebrief
from npp_console.drills.score import PENALTY
from npp_console.session.commands import Bookmark, Entry, TakeHint
from npp_console.session.messages import Done, OpenFailed, Problem
from npp_console.ui.messages import show_problem
from npp_console.ui.training.parts.layouts import row
from npp_console.ui.training.parts.questions import ask
from npp_console.ui.training.trainee.briefing import BriefingDialog, briefing_page
from npp_console.ui.training.trainee.declaration import standing_declaration
from npp_console.ui.training.trainee.watch import Watch
from npp_console.ui.trends.timeline import DEFAULT_SPAN, SPANS
from npp_console.ui.widgets import clock, plain_label, tool_button

if TYPE_CHECKING:
    from npp_console.ui.training.course import Course

_BACKTRACK_SECONDS = 60
_LAST_SECONDS = 60
_STATION_OPEN = Bookmark(note="The instructor station was open")


class DrillSitting(Watch):
    def __init__(self, course: Course, attempt: Attempt) -> None:
        super().__init__(course.window, "Drill", attempt.drill.title)
        self._course, self.attempt = course, attempt
        self._finishing = self._scoring = False
        self._hints_shown = 0
        self._journal_when_noted: tuple[Entry, ...] | None = None
        self.hint, self._hint_bar = plain_label(role="caveat", wrap=True), QWidget()
        dismiss = tool_button("×", "Put it away; the briefing keeps it", self._hint_bar.hide)
        self._hint_bar.setLayout(row(self.hint, dismiss, grow=self.hint))
        self.add_strip(self._hint_bar)
        self._hint_bar.hide()
        if attempt.assignment.adviser == "after_commit":
            self.undeclared = "The adviser appears once you declare an event"
        strip, cost = self.strip, f"It costs {PENALTY} points"
        strip.who.setText(f"{attempt.drill.title} · {attempt.trainee}")
        strip.add_button("Briefing", self.brief, "With the scoring rules and your hints (Ctrl+B)")
        strip.add_button("Hint", self.take_hint, f"{cost} (F6)")
        strip.add_button("Go back", self.go_back, f"Undo the last minute. {cost}")
        strip.add_button("Finish…", self.ask_to_finish, "End the drill and see the debrief (F8)")
        self.view.timeline.span = min(
            [DEFAULT_SPAN, *(span for span in SPANS.values() if span >= attempt.drill.end)]
        )
        if attempt.journal or attempt.reached > attempt.drill.start:
            self.view.pause()
        self.follow()

    @property
    def hints_taken(self) -> tuple[str, ...]:
        taken = sum(isinstance(entry.command, TakeHint) for entry in self.history.journal)
        return self.attempt.drill.hints[:taken]

    def brief(self) -> None:
        page = briefing_page(self.attempt.assignment, self.view.theme, self.hints_taken)
        BriefingDialog(self.window, page).show()

    def note_station(self) -> None:
        """Put it on record that the answer could be seen."""
        self._journal_when_noted = journal = self.history.present.journal
        if not self._finishing and not any(entry.command == _STATION_OPEN for entry in journal):
            self.view.send(_STATION_OPEN, by="instructor")

    def take_hint(self) -> None:
        if self.strip.buttons["Hint"].isEnabled():
            self.view.send(TakeHint())

    def go_back(self) -> None:
        if not self.strip.buttons["Go back"].isEnabled():
            return
        target = max(self.view.time - _BACKTRACK_SECONDS, self.attempt.drill.start)
        text = (
            f"The plant returns to {clock(target)}, and what you did since is undone. "
            f"It is recorded, and costs {PENALTY} points."
        )
        self._ask("Go back?", text, "Go back", lambda: self.view.client.backtrack(target))

    def ask_to_finish(self) -> None:
        if self._finishing:
            return
        left = clock(self.attempt.drill.end - self.view.time)
        text = f"The plant runs on untouched for the {left} that is left, and is judged then."
        if self.declaration.is_changed:
            text = f"⚠ Your latest choices are not declared, and will not count.\n\n{text}"
        elif standing_declaration(self.history).event is None:
            text = f"⚠ You have declared no event, not even normal operation.\n\n{text}"
        elif self.declaration.lacks_location:
            text = f"⚠ You have named the event, but not its location.\n\n{text}"
        self._ask("Finish the drill?", text, "Finish", self._finish)

    def ask_to_leave(self, go_ahead: Callable[[], None]) -> None:
        if self._scoring:
            self.window.notice.tell("Scoring the drill: try again in a moment.")
            return
        text = "It is kept as it stands. Training > Resume a drill takes you back to it."
        self._ask("Leave the drill?", text, "Leave it", go_ahead)

    def follow(self) -> None:
        super().follow()
        view, drill, hints = self.view, self.attempt.drill, self.hints_taken
        self.show_adviser(self.attempt.shows_adviser(self.history.journal))
        left = drill.end - view.time
        state = "" if view.playing else "Paused · "
        sign = "⚠ " if left <= _LAST_SECONDS else ""
        self.strip.figure.setText(
            "Scoring…" if self._scoring else f"{state}{sign}{clock(left)} left"
        )
        buttons = self.strip.buttons
        buttons["Hint"].setText(f"Hint ({len(drill.hints) - len(hints)})")
        buttons["Hint"].setEnabled(len(hints) < len(drill.hints))
        buttons["Go back"].setEnabled(view.time > drill.start)
        if len(hints) > self._hints_shown:
            self._hints_shown = len(hints)
            self.hint.setText(f"Hint {len(hints)}: {hints[-1]}")
            self._hint_bar.show()
        # A backtrack forgets later bookmarks, but must not wipe out this one.
        if self._journal_when_noted not in (None, self.history.present.journal):
            self.note_station()
        if view.client.at_end:
            self._finish()

    def hear(self, notice: object) -> None:
        match notice:
            case Done(result=Finished(attempt=attempt, unsaved=unsaved)):
                if unsaved:
                    self._course.unsaved.insert(0, attempt)
                    advice = "Use Hand in to keep it on another disk before you quit."
                    show_problem(self.window, "The record is not saved", f"{unsaved} {advice}")
                self.view.open(OpenDebrief(attempt), play=False)
            case Problem(job=FinishDrill()) | Problem(fatal=True) | OpenFailed():
                self._scoring = False

    def end(self) -> None:
        for briefing in self.window.findChildren(BriefingDialog):
            briefing.close()
        super().end()

    def _ask(self, title: str, text: str, answer: str, then: Callable[[], object]) -> None:
        """The clock waits while the trainee thinks it over."""
        was_playing = self.view.playing
        self.view.pause()
        box = ask(self.window, title, text, {answer: then}, refusal="Carry on")
        if was_playing:
            box.finished.connect(self._carry_on, Qt.ConnectionType.QueuedConnection)

    def _carry_on(self) -> None:
        if not self._finishing and self._course.drill is self:
            self.view.play()

    def _finish(self) -> None:
        if self._finishing:
            return
        self._finishing = self._scoring = True
        self.view.pause()
        for part in (self.strip, self.declaration):
            part.setEnabled(False)
        self.view.client.ask(FinishDrill())
        self.window.notice.tell("Scoring the drill and preparing the debrief…")
