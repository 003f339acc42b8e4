"""A trainee's past drills, and the events that they are weak on."""

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QDialogButtonBox, QFrame

from npp_console.drills.attempt import Attempt
from npp_console.ui.dialogs.forms import FormDialog, choice_box
from npp_console.ui.theme import Theme
from npp_console.ui.training.debrief.score import result_ink, result_words, time_to_diagnosis
from npp_console.ui.training.parts.layouts import push_button, row
from npp_console.ui.training.parts.table import Column, Line, Table
from npp_console.ui.widgets import plain_label, resize_within_screen

if TYPE_CHECKING:
    from npp_console.ui.training.course import Course


class RecordsDialog(FormDialog):
    def __init__(self, course: Course) -> None:
        introduction = f"Kept in {course.records.folder}"
        super().__init__(course.window, "Records", introduction, "Open debrief")
        self._course = course
        self.name = choice_box((name, name) for name in course.trainees())
        self.name.setCurrentText(course.window.preferences.text("trainee"))
        self.summary, self.weak = plain_label(role="heading"), plain_label(wrap=True)
        self.attempts: Table[Attempt] = Table(
            Column("Started", "2000-00-00 00:00"),
            Column("Drill", "Four in the morning  "),
            Column("It was about"),
            Column("Result", "✗ Not passed"),
            Column("Points", "100", numeric=True),
            Column("Diagnosed in", "00:00", numeric=True),
            empty="No drill has been finished yet. Training > Start a drill begins one.",
        )
        self.attempts.setFrameShape(QFrame.Shape.StyledPanel)
        self.practise = push_button("Practise these…", self._practise)
        self.hand_in = push_button("Hand in…", self._hand_in)
        self.buttons.addButton(self.hand_in, QDialogButtonBox.ButtonRole.ActionRole)
        self.buttons.button(QDialogButtonBox.StandardButton.Cancel).setText("Close")
        self.form.addRow("Trainee", self.name)
        self.column.insertWidget(2, self.summary)
        self.column.insertLayout(3, row(self.weak, self.practise, grow=self.weak))
        self.column.insertWidget(4, self.attempts, 1)
        self.name.currentIndexChanged.connect(self._show_trainee)
        self.attempts.doubleClicked.connect(self.accept)
        self._show_trainee()
        resize_within_screen(self, 980, 540)

    def accept(self) -> None:
        super().accept()
        if attempt := self.attempts.chosen:
            self._course.debrief(attempt)

    def _show_trainee(self) -> None:
        course, trainee = self._course, self.name.currentText()
        attempts, weak = course.attempts_of(trainee), course.records.weak_events(trainee)
        passed = sum(bool(attempt.score and attempt.score.passed) for attempt in attempts)
        self.summary.setText(f"{passed} of {len(attempts)} attempts passed" if attempts else "")
        failures = [f"{one.name} (failed {one.failures} of {one.attempts})" for one in weak]
        self.weak.setText(f"Weak events: {', '.join(failures)}" if weak else "No weak events.")
        self.practise.setVisible(bool(weak))
        self.attempts.show_lines([_line(attempt, course.view.theme) for attempt in attempts])
        self.attempts.selectRow(0)
        for button in (self.main_button, self.hand_in):
            button.setEnabled(bool(attempts))

    def _practise(self) -> None:
        self._course.window.preferences.store("trainee", self.name.currentText())
        self.reject()
        self._course.surprise()

    def _hand_in(self) -> None:
        if attempt := self.attempts.chosen:
            self.reject()
            self._course.ask_to_hand_in(attempt)


def _line(attempt: Attempt, theme: Theme) -> Line[Attempt]:
    score, drill = attempt.score, attempt.drill
    assert score
    cells = (
        f"{attempt.started:%Y-%m-%d %H:%M}",
        drill.title,
        drill.topic or drill.answer.event.replace("_", " "),
        result_words(score),
        str(score.points),
        time_to_diagnosis(score),
    )
    return Line(attempt, cells, result_ink(score, theme), inked=3)
