"""Choosing a drill, reading its briefing, and starting it."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QCheckBox, QComboBox, QCompleter, QFrame

from npp_console.drills.attempt import LONGEST_NAME, Assignment, Attempt
from npp_console.drills.drill import ADVISER_MODES
from npp_console.drills.lessons import Lesson
from npp_console.drills.surprise import surprise_me
from npp_console.ui.dialogs.forms import FormDialog, choice_box, number_box
from npp_console.ui.training.parts.layouts import keep_enter_for_main_button, row
from npp_console.ui.training.parts.page import PageView
from npp_console.ui.training.parts.table import Column, Line, Table
from npp_console.ui.training.trainee.briefing import briefing_page, minutes
from npp_console.ui.widgets import plain_label, resize_within_screen

if TYPE_CHECKING:
    from npp_console.ui.training.course import Course

_LARGEST_SEED = 999_999
_LIST_WIDTH = 430


class DrillPicker(FormDialog):
    def __init__(
        self,
        course: Course,
        offers: Sequence[Assignment],
        introduction: str = "Read the briefing, give your name, and start. The clock runs at once.",
        lesson: str = "",
    ) -> None:
        super().__init__(course.window, "Start a drill", introduction, "Start the drill")
        self._course, self._offers, self._lesson = course, offers, lesson
        self._known = course.trainees()
        self.tried: list[list[Attempt]] = []
        """For each drill on offer, this trainee's finished attempts."""
        self.drills: Table[Assignment] = Table(
            Column("Drill"),
            Column("Level", "Intermediate"),
            Column("Length", "20 min", numeric=True),
            Column("Your best", "✓ 100", numeric=True),
        )
        self.briefing = PageView()
        self.name = QComboBox(editable=True, insertPolicy=QComboBox.InsertPolicy.NoInsert)
        self.adviser = choice_box(
            [
                ("As the drill sets it", None),
                *((words, mode) for mode, words in ADVISER_MODES.items()),
            ]
        )
        self.obstacle = plain_label(role="muted")
        self._arrange()
        self.name.currentTextChanged.connect(self._list_drills)
        self.drills.chosen_changed.connect(self._brief)
        self.adviser.currentIndexChanged.connect(self._brief)
        self.drills.doubleClicked.connect(self.main_button.click)
        self._list_drills()
        self.drills.selectRow(self.suggested_row())

    @property
    def trainee(self) -> str:
        return self.name.currentText().strip()

    def assignment(self) -> Assignment:
        offer = self.drills.chosen or self._offers[0]
        return offer.model_copy(update={"adviser": self.adviser.currentData() or offer.adviser})

    def suggested_row(self) -> int:
        passed = [any(one.score and one.score.passed for one in tried) for tried in self.tried]
        return 0 if all(passed) else passed.index(False)

    def hindrance(self) -> str:
        return "" if self.trainee else "Give your name to start."

    def accept(self) -> None:
        attempt = Attempt.new(self.trainee, self.assignment(), self._lesson)
        self._course.window.preferences.store("trainee", attempt.trainee)
        super().accept()
        self._course.play(attempt)

    def _arrange(self) -> None:
        window, editor = self._course.window, self.name.lineEdit()
        assert editor
        self.name.addItems(self._known)
        # Completing a name would turn Ann into Anna, and file her record under it.
        self.name.setCompleter(QCompleter(self))
        self.name.setCurrentText(window.preferences.text("trainee"))
        editor.setMaxLength(LONGEST_NAME)
        editor.setPlaceholderText("Your record is kept under it")
        for part in (self.drills, self.briefing):
            part.setFrameShape(QFrame.Shape.StyledPanel)
        self.drills.setFixedWidth(_LIST_WIDTH)
        self.column.insertLayout(1, row(self.drills, self.briefing, grow=self.briefing), 1)
        self.drills.setVisible(len(self._offers) > 1)
        self.form.addRow("Your name", self.name)
        self.form.addRow("Adviser", self.adviser)
        self.column.removeWidget(self.buttons)
        self.column.addLayout(row(self.obstacle, self.buttons, grow=self.obstacle))
        keep_enter_for_main_button(self)
        self.name.setFocus()
        resize_within_screen(self, 1080 if len(self._offers) > 1 else 700, 760)

    def _list_drills(self) -> None:
        attempts = self._course.attempts_of(self.trainee) if self.trainee in self._known else []
        if self._lesson:
            attempts = [attempt for attempt in attempts if attempt.lesson == self._lesson]
        self.tried = [
            [one for one in attempts if self._is_of(one, offer)] for offer in self._offers
        ]
        self.drills.show_lines(
            [self._line(place, offer) for place, offer in enumerate(self._offers)]
        )
        self._brief()

    def _is_of(self, attempt: Attempt, offer: Assignment) -> bool:
        if attempt.drill.title != offer.drill.title:
            return False
        return attempt.assignment == offer if self._lesson else attempt.drill == offer.drill

    def _line(self, place: int, offer: Assignment) -> Line[Assignment]:
        drill, theme = offer.drill, self._course.view.theme
        results = [(one.score.passed, one.score.points) for one in self.tried[place] if one.score]
        passed, points = max(results, default=(False, 0))
        best = f"{'✓' if passed else '✗'} {points}" if results else ""
        cells = (f"{place + 1}. {drill.title}", drill.level.capitalize(), minutes(drill), best)
        return Line(offer, cells, theme.good.ink if passed else theme.danger.ink, inked=3)

    def _brief(self) -> None:
        self.briefing.show_page(briefing_page(self.assignment(), self._course.view.theme))
        self.obstacle.setText(self.hindrance())
        self.main_button.setEnabled(not self.obstacle.text())


class LessonPicker(DrillPicker):
    """The instructor has fixed the order and the adviser."""

    def __init__(self, course: Course, lesson: Lesson) -> None:
        introduction = f"Lesson: {lesson.title}. Play its drills in order, then hand them in."
        super().__init__(course, lesson.assignments, introduction, lesson.title or "Lesson")
        self.form.setRowVisible(self.adviser, False)
        self.name.currentTextChanged.connect(lambda: self.drills.selectRow(self.suggested_row()))

    def suggested_row(self) -> int:
        return self.tried.index([]) if [] in self.tried else len(self.tried) - 1

    def hindrance(self) -> str:
        due = self.suggested_row()
        if (self.drills.chosen_row or 0) > due:
            return f"Finish drill {due + 1} first."
        return super().hindrance()


class SurprisePicker(DrillPicker):
    def __init__(self, course: Course) -> None:
        drawn = surprise_me()
        self.seed = number_box(0, _LARGEST_SEED, drawn.seed)
        self.weak = QCheckBox("Favour the events that I have failed")
        self.weak.setChecked(True)
        introduction = (
            "A number decides what happens. Type one in to get the same drill as a friend."
        )
        super().__init__(course, [drawn], introduction)
        self.form.addRow("Number", row(self.seed, self.weak, None))
        self.seed.valueChanged.connect(lambda: self.weak.setChecked(False))
        self.seed.valueChanged.connect(self._brief)

    def assignment(self) -> Assignment:
        favours = self.weak.isChecked() and self.trainee in self._known
        weak = self._course.records.weak_events(self.trainee) if favours else []
        drawn = surprise_me(int(self.seed.value()), [one.event for one in weak])
        return drawn.model_copy(update={"adviser": self.adviser.currentData() or drawn.adviser})
