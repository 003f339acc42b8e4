"""A class's handed-in sessions: a table, and all trainees on one timeline."""

from pathlib import Path
from statistics import median
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QMainWindow, QScrollArea

from npp_console.drills.classroom import ClassEntry, ClassResults, write_class_csv
from npp_console.drills.jobs import ReadClass
from npp_console.session.commands import Declare
from npp_console.session.messages import Done, Problem
from npp_console.ui.dialogs.forms import choice_box, fill_choices
from npp_console.ui.files import ask_for_path
from npp_console.ui.messages import reporting
from npp_console.ui.theme import Theme
from npp_console.ui.training.debrief.score import result_ink, result_words, time_to_diagnosis
from npp_console.ui.training.parts.lanes import Lane, Lanes, Mark
from npp_console.ui.training.parts.layouts import card, column, holder, push_button, row
from npp_console.ui.training.parts.table import Column, Line, Table
from npp_console.ui.widgets import ElidedLabel, plain_label, plain_tip

if TYPE_CHECKING:
    from npp_console.ui.training.course import Course

_PROBLEMS_SHOWN = 3


class ClassWindow(QMainWindow):
    """It has no parent, so that a debrief in the main window can come in front of it."""

    def __init__(self, course: Course, folder: Path) -> None:
        super().__init__()
        self._course, self._job = course, ReadClass(folder)
        self.results: ClassResults | None = None
        self.drill, self.summary = choice_box(()), ElidedLabel("Marking the sessions…", "heading")
        self.problems = plain_label(role="caveat", wrap=True)
        self.table: Table[ClassEntry] = Table(
            Column("Trainee", "A trainee's whole name"),
            Column("Started", "2000-00-00 00:00"),
            Column("Result", "✗ Not passed"),
            *(
                Column(title, "000", numeric=True)
                for title in ("Points", "Diagnosed in", "Wrong calls", "Hints", "Backtracks")
            ),
            Column("Required, and not met"),
        )
        self.lanes = Lanes(course.view)
        self.debrief = push_button("Open debrief", self._open_debrief, "In the main window")
        self.export = push_button("Export CSV…", self._ask_to_export, "Every drill", primary=True)
        self._assemble(folder)
        self.drill.currentIndexChanged.connect(self._show_drill)
        self.table.chosen_changed.connect(self._follow_choice)
        self.table.doubleClicked.connect(self._open_debrief)
        self.lanes.picked.connect(lambda lane, _: self.table.selectRow(lane))
        course.view.noticed.connect(self._hear)
        course.view.appearance_changed.connect(self._show_drill)
        course.changed.connect(self._close_for_a_drill)
        course.window.closing.connect(self.close)
        course.window.destroyed.connect(self.deleteLater)
        course.view.client.ask(self._job)

    def write_csv(self, path: Path) -> None:
        assert self.results
        with reporting(self, "Cannot export the table"):
            write_class_csv(self.results, path)
            self.statusBar().showMessage(f"Saved {path}")

    def _assemble(self, folder: Path) -> None:
        self.setWindowTitle(f"Class in {folder.name} – NPP Console")
        self.setWindowIcon(self._course.window.windowIcon())
        self.drill.setMinimumContentsLength(24)
        scroller = QScrollArea(widgetResizable=True)
        scroller.setWidget(self.lanes)
        key = plain_label("◆ a declaration   ● anything else. Point at a mark to read it.", "muted")
        top = row(self.drill, self.summary, self.debrief, self.export, grow=self.summary)
        cards = card("Results", self.table), card("All trainees on one timeline", scroller, key)
        layout = column(top, self.problems, *cards, margin=8)
        for part in cards:
            layout.setStretchFactor(part, 1)
        self.setCentralWidget(holder(layout))
        self.problems.hide()
        for button in (self.debrief, self.export):
            button.setEnabled(False)
        self.resize(self._course.window.size() * 0.88)

    def _hear(self, notice: object) -> None:
        match notice:
            case Done(job=self._job, result=ClassResults() as results):
                self._show_results(results)
            case Problem(job=self._job):
                self.close()

    def _show_results(self, results: ClassResults) -> None:
        self.results = results
        self.summary.setText("No session could be read")
        fill_choices(self.drill, ((label, label) for label in results.by_drill))
        self.export.setEnabled(bool(results.entries))
        problems = results.problems
        shown = [f"⚠ Files left out: {len(problems)}", *problems[:_PROBLEMS_SHOWN]]
        self.problems.setText("\n".join(shown))
        self.problems.setToolTip(plain_tip("\n".join(problems)))
        self.problems.setVisible(bool(problems))

    def _show_drill(self) -> None:
        entries = self.results.by_drill.get(self.drill.currentData()) if self.results else None
        if not entries:
            return
        theme, drill = self._course.view.theme, entries[0].attempt.drill
        scores = [entry.attempt.score for entry in entries if entry.attempt.score]
        facts = (
            f"{sum(score.passed for score in scores)} of {len(scores)} passed",
            f"median {median(score.points for score in scores):g} points",
            drill.topic,
        )
        self.summary.setText(" · ".join(filter(None, facts)))
        self.table.show_lines([_line(entry, theme) for entry in entries])
        self.lanes.show_lanes([_lane(entry, theme) for entry in entries], drill.end)
        self.table.selectRow(0)
        self._follow_choice()

    def _follow_choice(self) -> None:
        self.debrief.setEnabled(self.table.chosen is not None)
        self.lanes.highlighted = self.table.chosen_row
        self.lanes.update()

    def _open_debrief(self) -> None:
        if entry := self.table.chosen:
            self._course.debrief(entry.attempt)
            self._course.window.raise_()
            self._course.window.activateWindow()

    def _ask_to_export(self) -> None:
        start = self._job.folder / "class"
        ask_for_path(self, "Export the table", "Table (*.csv)", start, self.write_csv, "csv")

    def _close_for_a_drill(self) -> None:
        if self._course.drill:
            self.close()


def _line(entry: ClassEntry, theme: Theme) -> Line[ClassEntry]:
    attempt, score = entry.attempt, entry.attempt.score
    assert score
    cells = (
        attempt.trainee,
        f"{attempt.started:%Y-%m-%d %H:%M}",
        result_words(score),
        str(score.points),
        time_to_diagnosis(score),
        *map(str, (score.wrong_calls, score.hints, score.backtracks)),
        "; ".join(line.text for line in score.failures),
    )
    return Line(entry, cells, result_ink(score, theme), inked=2)


def _lane(entry: ClassEntry, theme: Theme) -> Lane:
    declared = {one.time for one in entry.attempt.entries if isinstance(one.command, Declare)}
    marks = [
        Mark(row.time, row.text, theme.accent.fill, major=True)
        if row.time in declared
        else Mark(row.time, row.text, theme.neutral)
        for row in entry.rows
    ]
    return Lane(entry.attempt.trainee, marks)
