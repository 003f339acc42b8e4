"""The main window as a debrief."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from npp_console.drills.attempt import Attempt
from npp_console.drills.debrief import Debrief
from npp_console.drills.jobs import ReadDebrief, SaveDebrief
from npp_console.drills.lessons import hand_in_name
from npp_console.runs.faults import SensorFault
from npp_console.session.messages import Done
from npp_console.ui.files import ask_for_path
from npp_console.ui.training.debrief.score import ScorePanel, result_words
from npp_console.ui.training.debrief.timeline import SequencePanel, TimelinePanel
from npp_console.ui.training.parts.strip import Strip
from npp_console.ui.training.parts.truth import TruthPanel
from npp_console.ui.training.sitting import Sitting
from npp_console.ui.trends.choice import AUTOMATIC
from npp_console.ui.trends.lanes import grouped
from npp_console.ui.view_model import Restrictions

if TYPE_CHECKING:
    from npp_console.ui.training.course import Course

_REPLAY_SPEED = 10


class DebriefSitting(Sitting):
    def __init__(self, course: Course, attempt: Attempt) -> None:
        super().__init__(course.window)
        self._course, self.attempt = course, attempt
        self.debrief: Debrief | None = None
        self.strip = strip = Strip("Debrief")
        strip.who.setText(f"{attempt.drill.title} · {attempt.trainee}")
        strip.news.setText(attempt.drill.topic)
        strip.add_button("Replay", self._replay, "Play it again, with the truth revealed")
        strip.add_button("Save as HTML…", self._ask_to_save)
        self._lesson = course.lesson_of(attempt)
        is_last = bool(self._lesson and self._lesson.assignments[-1] == attempt.assignment)
        hand_in = partial(course.ask_to_hand_in, attempt)
        strip.add_button("Hand in…", hand_in, "Write it to your instructor's folder", is_last)
        strip.add_button("Try again", self._try_again)
        strip.add_button("Next drill…", self._go_on, primary=not is_last)
        self.add_strip(strip)
        self.view.show_truth, self.view.timeline.span = True, None
        self.view.restrict(Restrictions(lock_faults=True))
        self.view.pause()
        self.view.client.ask(ReadDebrief(self.view.units.system))

    def save(self, path: Path) -> None:
        self.view.client.ask(SaveDebrief(path, self.view.units.system))

    def hear(self, notice: object) -> None:
        match notice:
            case Done(result=Debrief() as debrief) if self._awaits(debrief):
                self._show(debrief)
            case Done(job=SaveDebrief(path=path)):
                self.window.notice.tell(f"Saved {path}")

    def end(self) -> None:
        self.view.show_truth = False
        self.window.trends.choose(AUTOMATIC)
        super().end()

    def _awaits(self, debrief: Debrief) -> bool:
        return self.debrief is None and debrief.attempt.id == self.attempt.id

    def _show(self, debrief: Debrief) -> None:
        view, self.debrief = self.view, debrief
        self.strip.figure.setText(f"{result_words(debrief.score)} · {debrief.score.points} points")
        self.score, self.timeline = ScorePanel(view, debrief), TimelinePanel(view, debrief)
        self.sequence, self.truth = SequencePanel(view, debrief), TruthPanel(view, self._failed)
        self.truth.setContentsMargins(6, 6, 6, 0)
        self.add_panel("score", "Score", self.score, "centre")
        self.add_panel("truth", "True values", self.truth, "centre")
        self.add_panel("timeline", "Timeline", self.timeline, "bottom")
        self.add_panel("sequence", "Sequence", self.sequence, "right")
        view.seek(self.attempt.drill.end)
        self._plot_the_story()
        for key in ("sensors", "score", "timeline", "sequence"):
            self.window.show_panel(key)
        for panel in (self.timeline, self.sequence):
            panel.moment_chosen.connect(self._go_to)

    def _plot_the_story(self) -> None:
        assert self.view.history
        info, trends = self.view.history.info, self.window.trends
        tags = dict.fromkeys([*sorted(self._failed()), *self.attempt.drill.answer.trends])
        if lanes := grouped(info.sensors[info.column[tag]] for tag in tags if tag in info.column):
            trends.refresh()
            trends.choose("What gave it away", lanes)

    def _failed(self) -> set[str]:
        """The sensors that the drill or the instructor failed, at whatever time."""
        source = self.attempt.drill.source
        commands = [*source.sensor_fault, *(entry.command for entry in self.attempt.entries)]
        return {command.tag for command in commands if isinstance(command, SensorFault)}

    def _go_to(self, seconds: float) -> None:
        self.view.seek(seconds)
        if not self.score.visibleRegion().isEmpty():
            self.window.show_panel("trends")

    def _replay(self) -> None:
        self.view.seek(self.attempt.drill.start)
        self.view.set_speed(_REPLAY_SPEED)
        self.view.play()
        self.window.show_panel("trends")

    def _ask_to_save(self) -> None:
        start = self.window.files.folder() / f"debrief-{Path(hand_in_name(self.attempt)).stem}"
        ask_for_path(self.window, "Save the debrief", "Debrief (*.html)", start, self.save, "html")

    def _try_again(self) -> None:
        attempt = self.attempt
        trainee = self.window.preferences.text("trainee")
        if attempt.trainee == trainee:
            self._course.play(Attempt.new(trainee, attempt.assignment, attempt.lesson))
        else:
            # Somebody else's debrief: a new attempt must not go into their record.
            self._course.choose_drill([attempt.assignment])

    def _go_on(self) -> None:
        if self._lesson:
            self._course.choose_from(self._lesson)
        else:
            self._course.choose_drill()
