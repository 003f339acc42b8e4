"""Putting drills in order as a lesson, and exporting it for a class."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QFrame, QLineEdit

from npp_console.drills.attempt import Assignment, assign
from npp_console.drills.drill import ADVISER_MODES, shipped_drills
from npp_console.drills.lessons import LESSON_SUFFIX, Lesson, write_lesson
from npp_console.ui.dialogs.forms import FormDialog, choice_box, number_box
from npp_console.ui.files import ask_for_path
from npp_console.ui.messages import reporting
from npp_console.ui.training.parts.layouts import keep_enter_for_main_button, push_button, row
from npp_console.ui.training.parts.table import Column, Line, Table
from npp_console.ui.training.trainee.briefing import minutes
from npp_console.ui.widgets import plain_label, resize_within_screen

if TYPE_CHECKING:
    from npp_console.ui.main_window import MainWindow

_LARGEST_SEED = 2**31 - 1
_TITLE_WIDTH = "16. Four in the morning  "


class LessonDialog(FormDialog):
    def __init__(self, window: MainWindow) -> None:
        introduction = (
            "A lesson is one file for the whole class. Trainees play its drills in order, and "
            "cannot read the answers in a text editor."
        )
        super().__init__(window, "Export a lesson", introduction, "Export…")
        self._window = window
        self.assignments: list[Assignment] = []
        self.title = QLineEdit("Lesson 1")
        length = Column("Length", "20 min", numeric=True)
        self.library: Table[Assignment] = Table(
            Column("Drill", _TITLE_WIDTH), Column("About"), Column("Level", "Intermediate"), length
        )
        self.plan: Table[Assignment] = Table(
            Column("In the lesson", _TITLE_WIDTH),
            Column("About"),
            Column("Adviser", max(ADVISER_MODES.values(), key=len)),
            Column("Seed", "000000", numeric=True),
            length,
            empty="Choose a drill above, and add it.",
        )
        self.add = push_button("Add to the lesson", self._add_chosen)
        self.adviser = choice_box((words, mode) for mode, words in ADVISER_MODES.items())
        self.seed = number_box(0, _LARGEST_SEED, 0)
        self.earlier = push_button("Earlier", partial(self._move, -1))
        self.later = push_button("Later", partial(self._move, 1))
        self.remove = push_button("Remove", self._remove)
        self.total = plain_label(role="muted")
        self._arrange()
        self.library.show_lines([_library_line(assign(path)) for path in shipped_drills()])
        self.library.selectRow(0)
        self.library.doubleClicked.connect(self._add_chosen)
        self.plan.chosen_changed.connect(self._show_chosen)
        self.adviser.currentIndexChanged.connect(self._edit_chosen)
        self.seed.valueChanged.connect(self._edit_chosen)
        self.title.textChanged.connect(self._show_chosen)
        self._list(0)

    def add_file(self, path: Path) -> None:
        with reporting(self, "Cannot add that drill"):
            self._append(assign(path))

    def accept(self) -> None:
        start, kinds = self._window.files.folder() / "lesson", f"Lesson (*{LESSON_SUFFIX})"
        ask_for_path(self, "Export the lesson", kinds, start, self._export, LESSON_SUFFIX[1:])

    def _export(self, path: Path) -> None:
        with reporting(self, "Cannot export the lesson"):
            title = self.title.text().strip()
            write_lesson(Lesson(title=title, assignments=tuple(self.assignments)), path)
            self._window.notice.tell(f"Saved {path}")
            super().accept()

    def _arrange(self) -> None:
        self.form.addRow("Title", self.title)
        self.seed.setPrefix("seed ")
        self.seed.setToolTip("It decides the instruments' noise")
        self.adviser.setMinimumContentsLength(len(max(ADVISER_MODES.values(), key=len)))
        own = push_button("Add a drill file…", self._ask_for_file)
        editors = (plain_label("Adviser"), self.adviser, self.seed)
        self.column.insertWidget(2, self.library, 3)
        self.column.insertLayout(3, row(self.add, own, None, self.total))
        self.column.insertWidget(4, self.plan, 2)
        self.column.insertLayout(5, row(self.earlier, self.later, self.remove, None, *editors))
        for table in (self.library, self.plan):
            table.setFrameShape(QFrame.Shape.StyledPanel)
        keep_enter_for_main_button(self)
        self.title.setFocus()
        resize_within_screen(self, 1000, 660)

    def _ask_for_file(self) -> None:
        start = self._window.files.folder()
        ask_for_path(self, "Add a drill", "Drills (*.toml)", start, self.add_file)

    def _add_chosen(self) -> None:
        if self.library.chosen:
            self._append(self.library.chosen)

    def _append(self, assignment: Assignment) -> None:
        self.assignments.append(assignment)
        self._list(len(self.assignments) - 1)

    def _move(self, by: int) -> None:
        if (place := self.plan.chosen_row) is not None:
            self.assignments.insert(place + by, self.assignments.pop(place))
            self._list(place + by)

    def _remove(self) -> None:
        if (place := self.plan.chosen_row) is not None:
            del self.assignments[place]
            self._list(min(place, len(self.assignments) - 1))

    def _edit_chosen(self) -> None:
        if (place := self.plan.chosen_row) is not None:
            changes = {"adviser": self.adviser.currentData(), "seed": int(self.seed.value())}
            self.assignments[place] = self.assignments[place].model_copy(update=changes)
            self.plan.show_lines(self._plan_lines())

    def _list(self, chosen: int) -> None:
        self.plan.show_lines(self._plan_lines())
        self.plan.selectRow(chosen)
        total = sum(assignment.drill.length for assignment in self.assignments)
        self.total.setText(f"{total / 60:.0f} minutes of plant time, debriefs not counted")
        self._show_chosen()

    def _plan_lines(self) -> list[Line[Assignment]]:
        return [
            Line(
                one,
                (
                    f"{place}. {one.drill.title}",
                    one.drill.topic,
                    ADVISER_MODES[one.adviser],
                    str(one.seed),
                    minutes(one.drill),
                ),
            )
            for place, one in enumerate(self.assignments, 1)
        ]

    def _show_chosen(self) -> None:
        place, chosen = self.plan.chosen_row, self.plan.chosen
        for part in (self.adviser, self.seed, self.remove):
            part.setEnabled(chosen is not None)
        self.earlier.setEnabled(bool(place))
        self.later.setEnabled(place is not None and place < len(self.assignments) - 1)
        self.main_button.setEnabled(bool(self.assignments and self.title.text().strip()))
        if chosen:
            with QSignalBlocker(self.adviser), QSignalBlocker(self.seed):
                self.adviser.setCurrentIndex(self.adviser.findData(chosen.adviser))
                self.seed.setValue(chosen.seed)


def _library_line(assignment: Assignment) -> Line[Assignment]:
    drill = assignment.drill
    return Line(assignment, (drill.title, drill.topic, drill.level.capitalize(), minutes(drill)))
