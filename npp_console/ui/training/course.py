"""Leads from one piece of training to the next: briefing, drill, debrief, the next drill."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer, Signal

from npp_console.drills.attempt import Assignment, Attempt, assign
from npp_console.drills.drill import is_drill_file, shipped_drills
from npp_console.drills.jobs import OpenDebrief, PlayDrill
from npp_console.drills.lessons import (
    HAND_IN_SUFFIX,
    LESSON_SUFFIX,
    Lesson,
    hand_in,
    hand_in_name,
    read_hand_in,
    read_lesson,
)
from npp_console.drills.records import Records
from npp_console.plant.errors import InputError
from npp_console.session.requests import Simulate
from npp_console.ui.files import ask_for_path
from npp_console.ui.messages import reporting
from npp_console.ui.training.parts.questions import ask
from npp_console.ui.training.sitting import Sitting
from npp_console.ui.view_model import Restrictions
from npp_console.ui.widgets import clock

if TYPE_CHECKING:
    from npp_console.ui.main_window import MainWindow
    from npp_console.ui.training.trainee.sitting import DrillSitting

_LAST_LESSON = "lesson"
_RECORDS_AT_ONCE = 15


class Course(QObject):
    changed = Signal()
    """Another session has opened, and its sitting, if it has one, is in place."""

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self.window, self.view = window, window.view
        self.records = Records()
        self.sitting: Sitting | None = None
        self.drill: DrillSitting | None = None
        """The sitting, while it is a drill."""
        self._lesson: Lesson | None = None
        self.unsaved: list[Attempt] = []
        """Finished attempts that the disk would not take. They can still be handed in."""
        self._waiting: tuple[Iterator[object], Callable[[], object]] | None = None
        self._reader = QTimer(self, singleShot=True, interval=0)
        self._reader.timeout.connect(self._read_some_records)
        window.closing.connect(self._reader.stop)
        self.view.opened.connect(self._seat)
        window.may_replace = self._may_replace

    @staticmethod
    def takes(path: Path) -> bool:
        return path.suffix.lower() in (LESSON_SUFFIX, HAND_IN_SUFFIX) or is_drill_file(path)

    def open_file(self, path: Path) -> None:
        suffix = path.suffix.lower()
        with reporting(self.window, "Cannot open that file"):
            if suffix == LESSON_SUFFIX:
                self._lesson = read_lesson(path)
                self.window.preferences.store(_LAST_LESSON, str(path.absolute()))
                self.choose_from(self._lesson)
            elif suffix == HAND_IN_SUFFIX:
                self.debrief(read_hand_in(path))
            else:
                self.choose_drill([assign(path)])

    def choose_drill(self, offers: Sequence[Assignment] = ()) -> None:
        """By default, from the drills that come with the console."""
        from npp_console.ui.training.trainee.picker import DrillPicker

        offers = offers or [assign(path) for path in shipped_drills()]
        self._after_reading_records(lambda: DrillPicker(self, offers).open())

    def surprise(self) -> None:
        from npp_console.ui.training.trainee.picker import SurprisePicker

        self._after_reading_records(lambda: SurprisePicker(self).open())

    def choose_from(self, lesson: Lesson) -> None:
        from npp_console.ui.training.trainee.picker import LessonPicker

        self._after_reading_records(lambda: LessonPicker(self, lesson).open())

    def show_records(self) -> None:
        from npp_console.ui.training.trainee.records import RecordsDialog

        self._after_reading_records(lambda: RecordsDialog(self).open())

    def lesson_of(self, attempt: Attempt) -> Lesson | None:
        """The lesson opened last, even before a restart, if the attempt belongs to it."""
        if not attempt.lesson:
            return None
        if self._lesson is None:
            with suppress(InputError):
                self._lesson = read_lesson(Path(self.window.preferences.text(_LAST_LESSON)))
        return (
            self._lesson
            if self._lesson and attempt.assignment in self._lesson.assignments
            else None
        )

    def play(self, attempt: Attempt) -> None:
        self.window.begin(PlayDrill(attempt), "Preparing the plant…")

    def debrief(self, attempt: Attempt) -> None:
        self.window.begin(OpenDebrief(attempt), "Preparing the debrief…")

    def trainees(self) -> list[str]:
        names = [*(attempt.trainee for attempt in self.unsaved), *self.records.trainees()]
        return list(dict.fromkeys(names))

    def attempts_of(self, trainee: str) -> list[Attempt]:
        """The finished ones, newest first."""
        kept = self.records.attempts(trainee)
        ids = {attempt.id for attempt in kept}
        return [one for one in self.unsaved if one.trainee == trainee and one.id not in ids] + kept

    def offer_to_resume(self, asked: bool) -> None:
        def offer() -> None:
            if self.drill and not asked:
                return
            if unfinished := self.records.unfinished():
                self._offer(unfinished)
            elif asked:
                self.window.notice.tell("No drill is waiting to be resumed.")

        # An offer that nobody asked for must not take the place of a dialog that somebody did.
        if asked or self._waiting is None:
            self._after_reading_records(offer, with_attempts=False)

    def ask_to_hand_in(self, attempt: Attempt) -> None:
        title, write = "Choose the folder to hand in to", partial(self.hand_in, attempt)
        start = self.window.files.folder()
        self._after_reading_records(lambda: ask_for_path(self.window, title, "", start, write))

    def hand_in(self, attempt: Attempt, folder: Path) -> None:
        """With it go the trainee's other attempts in the same lesson."""
        others = self.attempts_of(attempt.trainee) if attempt.lesson else []
        attempts = {one.id: one for one in (*others, attempt) if one.lesson == attempt.lesson}
        with reporting(self.window, "Cannot hand in"):
            for one in attempts.values():
                hand_in(one, folder / hand_in_name(one))
            count = f"{len(attempts)} sessions" if len(attempts) > 1 else "the session"
            self.window.notice.tell(f"Handed in {count} to {folder}")

    def _after_reading_records(
        self, then: Callable[[], object], with_attempts: bool = True
    ) -> None:
        """Hundreds take a while to read, so it is done between frames. The last request wins."""
        self._waiting = self.records.read_ahead(with_attempts), then
        self._read_some_records()

    def _read_some_records(self) -> None:
        if self._waiting is None:
            return
        reading, then = self._waiting
        if len([*islice(reading, _RECORDS_AT_ONCE)]) == _RECORDS_AT_ONCE:
            self._reader.start()
        else:
            self._waiting = None
            then()

    def _offer(self, unfinished: Sequence[Attempt]) -> None:
        attempt, *older = unfinished
        left = clock(attempt.drill.end - attempt.reached)
        answers: dict[str, Callable[[], object]] = {
            "Resume": partial(self.play, attempt),
            "Give it up": partial(self._abandon, attempt),
        }
        if older:
            answers[f"An earlier one ({len(older)})"] = partial(self._offer, older)
        text = (
            f"{attempt.trainee} left “{attempt.drill.title}” unfinished on "
            f"{attempt.started:%Y-%m-%d}, with {left} to go."
        )
        ask(self.window, "Resume the drill?", text, answers, refusal="Not now")

    def _abandon(self, attempt: Attempt) -> None:
        with reporting(self.window, "Cannot give up the drill"):
            self.records.abandon(attempt)

    def _may_replace(self, go_ahead: Callable[[], None]) -> None:
        if self.sitting:
            self.sitting.ask_to_leave(go_ahead)
        else:
            go_ahead()

    def _seat(self) -> None:
        if self.sitting:
            self.sitting.end()
            self.view.restrict(Restrictions())
        self.sitting = self.drill = None
        match self.view.client.request:
            case PlayDrill(attempt=attempt):
                from npp_console.ui.training.trainee.sitting import DrillSitting

                self.sitting = self.drill = DrillSitting(self, attempt)
            case OpenDebrief(attempt=attempt):
                from npp_console.ui.training.debrief.sitting import DebriefSitting

                self.sitting = DebriefSitting(self, attempt)
            case Simulate(concealed=True):
                from npp_console.ui.training.instructor.exercise import ExerciseSitting

                self.sitting = ExerciseSitting(self.window)
        self.window.commands.update()
        self.changed.emit()
