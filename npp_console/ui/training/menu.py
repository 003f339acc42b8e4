"""The Training menu. What it opens is imported on first use, to keep the start quick."""

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer

from npp_console.ui.actions import Action
from npp_console.ui.files import ask_for_path
from npp_console.ui.panels.samples import FIRST_SAMPLE

if TYPE_CHECKING:
    from npp_console.ui.main_window import MainWindow
    from npp_console.ui.training.course import Course
    from npp_console.ui.training.instructor.classroom import ClassWindow
    from npp_console.ui.training.instructor.station import Station
    from npp_console.ui.training.trainee.sitting import DrillSitting

_MENU = "&Training"
_MILLISECONDS_TO_RESUME_OFFER = 700


class TrainingMenu(QObject):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window = window
        self._course: Course | None = None
        self.station: Station | None = None
        self.classroom: ClassWindow | None = None
        window.add_actions(*self._starting(), *self._during_a_drill(), *self._instructing())
        window.open_handlers.append(self._open_if_ours)
        offer = QTimer(self, singleShot=True, interval=_MILLISECONDS_TO_RESUME_OFFER)
        offer.timeout.connect(lambda: self.course.offer_to_resume(asked=False))
        window.closing.connect(offer.stop)
        offer.start()

    @property
    def course(self) -> Course:
        if self._course is None:
            from npp_console.ui.training.course import Course

            self._course = Course(self._window)
        return self._course

    def _starting(self) -> list[Action]:
        return [
            Action(_MENU, "Start a &drill…", lambda: self.course.choose_drill(), "Ctrl+D"),
            Action(_MENU, "&Surprise me…", lambda: self.course.surprise(), "Ctrl+Shift+D"),
            Action(_MENU, "&Open a drill or lesson…", self._ask_to_open),
            Action(_MENU, "Resume a drill…", lambda: self.course.offer_to_resume(asked=True)),
            Action(
                _MENU,
                "&Records…",
                lambda: self.course.show_records(),
                enabled=self._may_show_answers,
            ),
        ]

    def _during_a_drill(self) -> list[Action]:
        def drilling() -> bool:
            return self._course is not None and self._course.drill is not None

        def drill() -> DrillSitting:
            assert self.course.drill
            return self.course.drill

        return [
            Action(
                _MENU, "&Briefing", lambda: drill().brief(), "Ctrl+B", drilling, starts_group=True
            ),
            Action(_MENU, "D&eclare", lambda: drill().show_declaration(), "F5", drilling),
            Action(_MENU, "Take a &hint", lambda: drill().take_hint(), "F6", drilling),
            Action(_MENU, "&Go back a minute", lambda: drill().go_back(), enabled=drilling),
            Action(_MENU, "&Finish the drill…", lambda: drill().ask_to_finish(), "F8", drilling),
        ]

    def _instructing(self) -> list[Action]:
        allowed = self._may_show_answers
        return [
            Action(_MENU, "&Instructor station", self._show_station, "Ctrl+I", starts_group=True),
            Action(_MENU, "Export a &lesson…", self._compose_lesson, enabled=allowed),
            Action(_MENU, "Review a &class…", self._ask_for_class, enabled=allowed),
        ]

    def _may_show_answers(self) -> bool:
        return self._course is None or self._course.drill is None

    def _open_if_ours(self, path: Path) -> bool:
        # What is surely not ours need not wait for the drills to be imported.
        suffix = path.suffix.lower()
        could_be = suffix.startswith(".npp") or (suffix == ".toml" and path != FIRST_SAMPLE)
        if not (could_be and self.course.takes(path)):
            return False
        if self._window.isVisible():
            self.course.open_file(path)
        else:
            # Named on the command line: a briefing shown before the window could end up behind it.
            QTimer.singleShot(0, self, lambda: self.course.open_file(path))
        return True

    def _ask_to_open(self) -> None:
        from npp_console.drills.lessons import HAND_IN_SUFFIX, LESSON_SUFFIX

        window = self._window
        kinds = (
            f"Drills, lessons and handed-in sessions (*.toml *{LESSON_SUFFIX} *{HAND_IN_SUFFIX})"
        )
        ask_for_path(window, "Open a drill or lesson", kinds, window.files.folder(), window.open)

    def _show_station(self) -> None:
        from npp_console.ui.training.instructor.station import Station

        self.station = self.station or Station(self.course)
        self.station.ask_to_show()

    def _compose_lesson(self) -> None:
        from npp_console.ui.training.instructor.lesson import LessonDialog

        LessonDialog(self._window).open()

    def _ask_for_class(self) -> None:
        title = "Choose the folder of handed-in sessions"
        ask_for_path(self._window, title, "", self._window.files.folder(), self._show_class)

    def _show_class(self, folder: Path) -> None:
        from npp_console.ui.training.instructor.classroom import ClassWindow

        if self.classroom:
            self.classroom.deleteLater()
        self.classroom = ClassWindow(self.course, folder)
        self.classroom.show()
