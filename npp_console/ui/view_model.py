"""What every panel shows: one session, one step of it, and the user's choices."""

from dataclasses import dataclass

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from npp_console.plant.catalog import PlantFolder
from npp_console.plant.definition import Plant
from npp_console.plant.files import Schema
from npp_console.session.client import SessionClient
from npp_console.session.commands import Role
from npp_console.session.history import History
from npp_console.session.messages import Notice, Opened
from npp_console.session.requests import Request
from npp_console.ui.theme import LIGHT, Theme
from npp_console.ui.trends.timeline import Timeline
from npp_console.ui.units import Units

SPEEDS = (1, 2, 5, 10, 20, 30, 60, 100)
_FRAME_MILLISECONDS = 33


@dataclass(frozen=True)
class Restrictions:
    """What a drill keeps from the trainee."""

    hide_adviser: bool = False
    lock_seeking: bool = False
    lock_faults: bool = False
    title: str | None = None
    """Shown in place of the file's name, which could give away the answer."""


class ViewModel(QObject):
    frame = Signal()
    opened = Signal()
    noticed = Signal(object)
    """A `session.messages.Notice` that the user should hear of."""
    transport_changed = Signal()
    restrictions_changed = Signal()
    appearance_changed = Signal()
    timeline_moved = Signal()
    trend_requested = Signal(list)
    procedure_requested = Signal(str)
    controls_requested = Signal(list)
    sensor_menu_opening = Signal(object, str)
    """A sensor's menu and its tag, for others to add to."""

    def __init__(self, client: SessionClient, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.client = client
        self.theme = LIGHT
        self.units = Units()
        self.restrictions = Restrictions()
        self.timeline = Timeline()
        self.show_truth = False
        """Draw the true values too, where they are known: for a debrief."""
        self.edition = 0
        """Grows with each new run, theme, units or restrictions: panels then rebuild."""
        self.revision = 0
        """Grows whenever there is something new to draw."""
        self.urgent = False
        """This frame answers the user, so no panel may sit it out."""
        self._wanted = self._wanted_urgently = self._turn_taken = self._play_on_open = False
        self._client_revision = -1
        self._transport: object = None
        self._timer = QTimer(self, interval=_FRAME_MILLISECONDS)
        self._timer.setTimerType(Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self.tick)
        self._timer.start()

    @property
    def history(self) -> History | None:
        """In replay it runs ahead of what the user may see: read only up to `step`."""
        return self.client.history

    @property
    def ready(self) -> bool:
        return self.client.history is not None

    @property
    def step(self) -> int:
        return self.client.step

    @property
    def time(self) -> float:
        return self.client.time

    @property
    def folder(self) -> PlantFolder | None:
        return self.history.info.folder if self.history else None

    @property
    def plant(self) -> Plant | None:
        return self.folder.plant if self.folder else None

    @property
    def title(self) -> str:
        return self.restrictions.title or (self.history.info.title if self.history else "")

    @property
    def playing(self) -> bool:
        return self.client.playing

    @property
    def speed(self) -> float:
        return self.client.speed

    @property
    def advised(self) -> bool:
        """There is a model, and the user may see what it says."""
        has_model = self.history is not None and self.history.model is not None
        return has_model and not self.restrictions.hide_adviser

    @property
    def can_seek(self) -> bool:
        return self.ready and not self.restrictions.lock_seeking

    def open(self, request: Request, play: bool = True) -> None:
        self._play_on_open = play
        self.client.open(request)
        self.mark_dirty()

    def play(self) -> None:
        if self.client.at_end and self.can_seek:
            self.seek(0)
        self.client.play()
        self.mark_dirty()

    def pause(self) -> None:
        self.client.pause()
        self.mark_dirty()

    def toggle_playing(self) -> None:
        if self.playing:
            self.pause()
        else:
            self.play()

    def set_speed(self, speed: float) -> None:
        self.client.speed = speed
        self.mark_dirty()

    def seek(self, seconds: float) -> None:
        if not self.can_seek:
            return
        if self.history and self.history.info.kind == "live":
            self.client.pause()
        self.client.seek(seconds)
        self.timeline.held_end = None
        self.mark_dirty()

    def step_by(self, steps: int) -> None:
        if self.can_seek:
            self.client.step_by(steps)
            self.mark_dirty()

    def send(self, command: Schema, by: Role = "operator") -> None:
        self.client.submit(command, by)

    def trend(self, *tags: str) -> None:
        self.trend_requested.emit(list(tags))

    def show_procedure(self, procedure: str) -> None:
        self.procedure_requested.emit(procedure)

    def show_controls(self, *controls: str) -> None:
        self.controls_requested.emit(list(controls))

    def restrict(self, restrictions: Restrictions) -> None:
        self.restrictions = restrictions
        self._next_edition()
        self.restrictions_changed.emit()

    def set_appearance(self, theme: Theme, units: Units) -> None:
        self.theme, self.units = theme, units
        self._next_edition()
        self.appearance_changed.emit()

    def mark_dirty(self) -> None:
        """Redraw everything as soon as the current event is dealt with."""
        self._wanted_urgently = True
        if self._timer.isActive():
            self._timer.start(0)

    def take_turn(self, due: bool) -> bool:
        """Slow panels redraw one to a frame, so that no frame pays for all of them."""
        if due and not self._turn_taken:
            self._turn_taken = True
            return True
        self._wanted = True
        return False

    def tick(self) -> None:
        if self._timer.isActive() and self._timer.interval() != _FRAME_MILLISECONDS:
            self._timer.start(_FRAME_MILLISECONDS)
        self._take(self.client.poll())
        self.urgent, self._wanted_urgently = self._wanted_urgently, False
        if self.urgent or self.client.revision != self._client_revision:
            self._client_revision = self.client.revision
            self.revision += 1
            self._wanted = True
        transport = (self.playing, self.speed, self.client.opening is None)
        if transport != self._transport:
            self._transport = transport
            self.transport_changed.emit()
        if self._wanted:
            self._wanted = self._turn_taken = False
            self.frame.emit()

    def settle(self) -> None:
        """For scripts and tests: wait for the session's work, and show its outcome."""
        # Drawing asks for an explanation, which takes a second round.
        for _ in range(2):
            self._take(self.client.wait())
            self._wanted_urgently = True
            self.tick()

    def close(self) -> None:
        self._timer.stop()
        self.client.close()

    def _take(self, notices: list[Notice]) -> None:
        for notice in notices:
            if isinstance(notice, Opened):
                self.timeline = Timeline(span=self.timeline.span)
                self._next_edition()
                if self._play_on_open:
                    self.client.play()
                self.opened.emit()
            self.noticed.emit(notice)

    def _next_edition(self) -> None:
        self.edition += 1
        self.mark_dirty()
