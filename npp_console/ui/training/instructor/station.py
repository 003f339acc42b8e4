"""The instructor station: a second window on the main window's simulation."""

from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QCheckBox, QGridLayout, QMainWindow, QMenu

from npp_console.drills.drill import ADVISER_MODES
from npp_console.plant.errors import InputError
from npp_console.session.requests import OpenFile, Simulate
from npp_console.simulator.scenario import Scenario, load_scenario
from npp_console.ui.messages import show_problem
from npp_console.ui.training.instructor.exercise import (
    ExerciseDialog,
    ExerciseSitting,
    SaveDrillDialog,
)
from npp_console.ui.training.instructor.insertion import Insertion
from npp_console.ui.training.instructor.logs import ActionLog, Snapshots, TaskList
from npp_console.ui.training.instructor.troubles import TroublePanel
from npp_console.ui.training.parts.layouts import card, column, holder, push_button, row
from npp_console.ui.training.parts.questions import ask
from npp_console.ui.training.parts.truth import TruthPanel
from npp_console.ui.view_model import SPEEDS
from npp_console.ui.widgets import ElidedLabel, clock, menu_button, plain_label

if TYPE_CHECKING:
    from npp_console.ui.training.course import Course

_SHARE_OF_SCREEN = 0.9
_LARGEST_SIZE = (1500, 900)


class Station(QMainWindow):
    """It has no parent, so that it can lie behind the main window as well as on another screen."""

    def __init__(self, course: Course) -> None:
        super().__init__()
        self._course, self._view = course, course.view
        view = course.view
        self._scenario: Scenario | None = None
        self.run = push_button("Run", view.toggle_playing, "Space", primary=True)
        speeds = QMenu(self)
        for speed in SPEEDS:
            speeds.addAction(f"{speed}×", partial(view.set_speed, speed))
        self.speed = menu_button("", "Speed", speeds)
        self.clock, self.subject = plain_label(role="title"), ElidedLabel(role="heading")
        self.adviser = QCheckBox("Adviser on")
        self.adviser.clicked.connect(self._switch_adviser)
        self.new = push_button("New exercise…", self._ask_for_exercise, "Set initial conditions")
        self.save = push_button("Save as drill…", self._ask_to_save)
        self.warning = plain_label(role="caveat", wrap=True)
        self.insertion, self.troubles = Insertion(view), TroublePanel(view)
        self.truth = TruthPanel(view, self.troubles.failed_sensors)
        self.log, self.tasks, self.snapshots = ActionLog(view), TaskList(view), Snapshots(view)
        self._assemble()
        view.frame.connect(self._follow)
        course.changed.connect(self._take_session)
        course.window.closing.connect(self.close)
        course.window.destroyed.connect(self.deleteLater)

    def ask_to_show(self) -> None:
        window, drill = self._course.window, self._course.drill
        if drill is None or self.isVisible():
            self._come_forward()
        elif drill.attempt.lesson:
            text = (
                "A lesson's answers stay sealed, so the station is closed until the drill is over."
            )
            show_problem(window, "Not during a lesson", text)
        else:
            text = "It shows this drill's answer, and the record will say that it was open."
            ask(window, "Open the instructor station?", text, {"Open it": self._come_forward})

    def _come_forward(self) -> None:
        was_open = self.isVisible()
        self.setWindowState(self.windowState() & ~Qt.WindowState.WindowMinimized)
        self.show()
        self.raise_()
        self.activateWindow()
        if not was_open:
            self._take_session()

    def _assemble(self) -> None:
        window = self._course.window
        self.setWindowTitle("Instructor station – NPP Console")
        self.setWindowIcon(window.windowIcon())
        self.run.setMinimumWidth(90)
        self.run.setShortcut(Qt.Key.Key_Space)
        grid = QGridLayout()
        grid.setSpacing(6)
        self._inserting = card("Insert", self.insertion)
        self._tasks = card("Critical tasks", self.tasks)
        self._simulating = (self._inserting, self.troubles, self.snapshots)
        grid.addWidget(self._inserting, 0, 0, 1, 2)
        grid.addWidget(card("Malfunctions and faults", self.troubles), 1, 0, 1, 2)
        grid.addWidget(card("Trainee's actions", self.log), 2, 0)
        grid.addWidget(card("Snapshots and bookmarks", self.snapshots), 2, 1)
        values = card("True values", self.truth)
        right = column(values, self._tasks)
        right.setStretch(0, 3)
        right.setStretch(1, 1)
        grid.addLayout(right, 0, 2, 3, 1)
        for place, (height, width) in enumerate(((0, 4), (3, 3), (4, 5))):
            grid.setRowStretch(place, height)
            grid.setColumnStretch(place, width)
        top = row(
            *(self.run, self.speed, self.clock, self.subject, self.adviser, self.new, self.save),
            grow=self.subject,
        )
        top.setSpacing(10)
        self.setCentralWidget(holder(column(top, self.warning, grid, grow=grid, margin=8)))
        others = [screen for screen in QGuiApplication.screens() if screen is not window.screen()]
        room = (others[0] if others else window.screen()).availableGeometry()
        self.resize(room.size() * _SHARE_OF_SCREEN)
        self.resize(min(self.width(), _LARGEST_SIZE[0]), min(self.height(), _LARGEST_SIZE[1]))
        self.move(room.center() - self.rect().center())

    def _take_session(self) -> None:
        drill = self._course.drill
        if drill and drill.attempt.lesson:
            self.close()
        if not self.isVisible():
            return
        self._scenario = self._scenario_of_session()
        self.troubles.planned = self._scenario.commands if self._scenario else ()
        self.tasks.has_tasks = bool(drill and drill.attempt.drill.task)
        self._tasks.setVisible(self.tasks.has_tasks)
        self.snapshots.earliest = drill.attempt.drill.start if drill else 0.0
        for part in (*self._simulating, self.save):
            part.setEnabled(self._scenario is not None)
        self.adviser.setVisible(isinstance(self._course.sitting, ExerciseSitting))
        self.subject.setText(self._subject())
        if drill:
            drill.note_station()
        self._follow()
        self._view.mark_dirty()

    def _scenario_of_session(self) -> Scenario | None:
        history = self._view.history
        if self._course.drill:
            return self._course.drill.attempt.drill.scenario
        match self._view.client.request:
            case Simulate(scenario=scenario):
                return scenario
            case OpenFile(path=path) if history and history.info.kind == "simulation":
                with suppress(InputError):
                    return load_scenario(path)
        return None

    def _subject(self) -> str:
        if (sitting := self._course.drill) is None:
            return self._view.title
        attempt = sitting.attempt
        mode = ADVISER_MODES[attempt.assignment.adviser].lower()
        return f"{attempt.trainee} · {attempt.drill.topic or attempt.drill.title} · Adviser {mode}"

    def _follow(self) -> None:
        if not self.isVisible():
            return
        view, history = self._view, self._view.history
        if self.run.text() != (verb := "Freeze" if view.playing else "Run"):
            self.run.setText(verb)
            # A button forgets its shortcut when its text changes.
            self.run.setShortcut(Qt.Key.Key_Space)
        self.run.setEnabled(view.ready)
        self.speed.setText(f"{view.speed:g}× ▾")
        self.clock.setText(clock(view.time))
        self.adviser.setChecked(not view.restrictions.hide_adviser)
        if history and history.present.stop_reason:
            warning = f"⚠ {history.present.stop_reason} Backtrack to go on."
        elif self._scenario is None:
            warning = "The simulator is not running. Start a new exercise here, or a drill."
        elif history and not history.info.concealed:
            warning = "The main window hides nothing in this scenario. A new exercise does."
        else:
            warning = ""
        self.warning.setText(warning)
        self.warning.setVisible(bool(warning))

    def _switch_adviser(self, shown: bool) -> None:
        if isinstance(sitting := self._course.sitting, ExerciseSitting):
            sitting.show_adviser(shown)

    def _ask_for_exercise(self) -> None:
        ExerciseDialog(self, self._course).open()

    def _ask_to_save(self) -> None:
        assert self._scenario and self._view.history
        self._view.pause()
        SaveDrillDialog(self, self._course.window, self._scenario, self._view.history).open()
