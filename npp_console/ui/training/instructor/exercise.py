"""An exercise that the instructor improvises: setting it up, and keeping it as a drill."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, get_args

from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QWidget

from npp_console.drills.drill import Drill
from npp_console.drills.improvised import drill_from_session
from npp_console.plant.errors import InputError
from npp_console.plant.files import write_toml
from npp_console.session.history import History
from npp_console.session.requests import Simulate
from npp_console.simulator.scenario import CoreAge, Initial, Scenario
from npp_console.ui.dialogs.forms import FormDialog, choice_box, number_box
from npp_console.ui.files import ask_for_path
from npp_console.ui.messages import reporting
from npp_console.ui.training.parts.questions import ask
from npp_console.ui.training.trainee.watch import Watch
from npp_console.ui.widgets import plain_label, resize_within_screen

if TYPE_CHECKING:
    from npp_console.ui.main_window import MainWindow
    from npp_console.ui.training.course import Course

_TITLE = "Exercise"
_LENGTH = 8 * 3600
_USUAL_NOISE_PER_CENT = 0.1


class ExerciseSitting(Watch):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window, _TITLE, _TITLE)
        self.strip.who.setText("Run by your instructor; not scored")
        self.show_adviser(False)
        self.view.pause()

    def ask_to_leave(self, go_ahead: Callable[[], None]) -> None:
        if self.view.time == 0:
            go_ahead()
            return
        text = "An exercise is not recorded. The instructor station can save it as a drill."
        ask(self.window, "End the exercise?", text, {"End it": go_ahead}, refusal="Carry on")


class ExerciseDialog(FormDialog):
    def __init__(self, parent: QWidget, course: Course) -> None:
        introduction = (
            "The plant starts steady and frozen. The trainee works it in the main window, and "
            "sees nothing of what you insert here."
        )
        super().__init__(parent, "New exercise", introduction, "Set it up")
        self._view = course.view
        self.power = number_box(30, 100, Initial().power, "%")
        self.core_age = choice_box((age.capitalize(), age) for age in get_args(CoreAge))
        self.core_age.setCurrentText(Initial().core_age.capitalize())
        self.noise = number_box(0, 5, _USUAL_NOISE_PER_CENT, "% of each reading", decimals=1)
        self.form.addRow("Power", self.power)
        self.form.addRow("Core life", self.core_age)
        self.form.addRow("Noise", self.noise)
        # It is said here, since a question in the main window would be on the trainee's screen.
        if isinstance(course.sitting, Watch):
            fate = "can be resumed later" if course.drill else "is lost, unless saved as a drill"
            warning = f"This ends what the trainee is doing now, which {fate}."
            self.form.addRow(plain_label(warning, "caveat", wrap=True))

    def accept(self) -> None:
        initial = Initial(power=self.power.value(), core_age=self.core_age.currentData())
        noise = round(self.noise.value() / 100, 4)
        scenario = Scenario(title=_TITLE, duration=_LENGTH, noise=noise, initial=initial)
        super().accept()
        self._view.open(Simulate(scenario, concealed=True))


class SaveDrillDialog(FormDialog):
    def __init__(
        self, parent: QWidget, window: MainWindow, scenario: Scenario, history: History
    ) -> None:
        introduction = (
            "The drill ends where the plant is now. What you inserted becomes its scenario, and "
            "the trainee's actions its model answer and critical tasks. Trainees see the title, "
            "the briefing and the file's name, so keep the answer out of them."
        )
        super().__init__(parent, "Save as a drill", introduction, "Save…")
        self._window, self._scenario, self._history = window, scenario, history
        self.title = QLineEdit("Day shift")
        self.briefing = QPlainTextEdit("You have the watch, and the plant is steady.")
        self.briefing.setTabChangesFocus(True)
        self.status = plain_label(role="problem", wrap=True)
        self.form.addRow("Title", self.title)
        self.form.addRow("Briefing", self.briefing)
        self.form.addRow(self.status)
        resize_within_screen(self, 560, 340)

    def accept(self) -> None:
        try:
            drill = drill_from_session(
                self._scenario, self._history, self.title.text(), self.briefing.toPlainText()
            )
        except InputError as error:
            self.status.setText(f"⚠ {error}")
            return
        start, kinds = self._window.files.folder() / "drill", "Drill (*.toml)"
        ask_for_path(self, "Save the drill", kinds, start, lambda to: self._save(drill, to), "toml")

    def _save(self, drill: Drill, path: Path) -> None:
        with reporting(self, "Cannot save the drill"):
            write_toml(path, drill)
            super().accept()
