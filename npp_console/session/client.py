"""A session as a window sees it: a history that fills from a worker, and a playhead on it."""

import time
from pathlib import Path

from npp_console.plant.files import Schema
from npp_console.plant.units import UnitSystem
from npp_console.session import messages
from npp_console.session.commands import Role
from npp_console.session.history import Chunk, History
from npp_console.session.link import WorkerLink
from npp_console.session.messages import Explained, Notice, Order, Reply
from npp_console.session.requests import Export, Job, Request

STALL_SECONDS = 5.0
_SECONDS_PER_POLL = 0.008
_SECONDS_TO_CLOSE = 2.0
_SECONDS_TO_FINISH_EXPORTS = 120.0
# A simulation that cannot keep up slows down, rather than owe the playhead ever more.
_WALL_SECONDS_AHEAD = 0.25
_STALE_FEEDS = {
    "stopped": "The feed has stopped: no new rows are arriving.",
    "frozen": "The feed is frozen: rows arrive, but no value changes.",
}


class SessionClient:
    """Call `poll` from a timer. No method waits for the worker, except `wait` and `close`."""

    def __init__(self) -> None:
        self.history: History | None = None
        self.request: Request | None = None
        """What the open session was opened from."""
        self.opening: Request | None = None
        self.playing = False
        self.speed = 1.0
        self.explained: Explained | None = None
        self.revision = 0
        """Grows whenever there is something new to draw."""
        self._position = 0.0
        self._clock = time.monotonic()
        self._feed_status = ""
        self._failure = ""
        self._last_drawn: object = None
        self._explain_asked: tuple[int, int, str] | None = None
        self._unconfirmed = self._explain_pending = False
        self._start_worker()

    @property
    def step(self) -> int:
        """The step on screen."""
        return self.history.step_at(self._position) if self.history else 0

    @property
    def time(self) -> float:
        return float(self.history.time[self.step]) if self.history else 0.0

    @property
    def at_end(self) -> bool:
        history = self.history
        return history is not None and history.present.complete and self.step == len(history) - 1

    @property
    def stale(self) -> str:
        """Why what is shown is no longer being updated; empty while all is well."""
        if self._failure:
            return self._failure
        if self._stalled and self.opening is None:
            return "The diagnosis has stopped responding."
        return _STALE_FEEDS.get(self._feed_status, "")

    def open(self, request: Request) -> None:
        if not self._link.process.is_alive() or self._stalled:
            self._link.close(0)
            self._start_worker()
            self._failure = self._failure or "The diagnosis stopped responding."
        self.opening = request
        self._order(messages.Open(request))

    def play(self) -> None:
        self.playing = self.history is not None
        self._clock = time.monotonic()

    def pause(self) -> None:
        self.playing = False

    def seek(self, seconds: float) -> None:
        """Move the playhead. Past its newest step, a simulation is run on to get there."""
        if self.history is None:
            return
        info = self.history.info
        last = float(self.history.time[-1]) if info.duration is None else info.duration
        self._position = min(max(seconds, 0.0), last)
        self.explained = self._explain_asked = None
        self._simulate_to_playhead()

    def step_by(self, steps: int) -> None:
        if self.history is None:
            return
        self.pause()
        wanted = max(self.step + steps, 0)
        stored = min(wanted, len(self.history) - 1)
        self.seek(float(self.history.time[stored]) + (wanted - stored) * self.history.info.step)

    def submit(self, command: Schema, by: Role = "operator") -> None:
        """A recording takes it at the step on screen; a simulation or a feed, at the present."""
        if self.history is not None:
            self._order(messages.Submit(command, self.step, by))

    def backtrack(self, seconds: float) -> None:
        """Go back and forget the commands given since. A simulation goes on from there."""
        if self.history is None:
            return
        step = self.history.step_at(seconds)
        self._asked_for = float(self.history.time[step])
        self.seek(self._asked_for)
        self._order(messages.Backtrack(step))

    def explain(self, units: UnitSystem = "SI") -> None:
        """Ask for `explained` of the step on screen. It is cheap to ask on every redraw."""
        if self.history is None or self.history.model is None or self._explain_pending:
            return
        wanted = (self.step, self._rewrites, units)
        if wanted != self._explain_asked:
            self._explain_asked, self._explain_pending = wanted, True
            self._order(messages.Explain(self.step, units))

    def export(self, path: Path, until: float | None = None, units: UnitSystem = "SI") -> None:
        """Write .csv, .h5 or an .html report, replacing `path`; `Exported` says when it is done."""
        self._exports += 1
        self.ask(Export(path, until, units))

    def ask(self, job: Job) -> None:
        """Have the worker do a job; `Done` brings its result."""
        self._order(messages.Ask(job))

    def poll(self) -> list[Notice]:
        """Take in what the worker has sent, and move the playhead on."""
        notices: list[Notice] = []
        deadline = time.monotonic() + _SECONDS_PER_POLL
        while self._link.replies and time.monotonic() < deadline:
            self._last_heard = time.monotonic()
            if notice := self._take(self._link.replies.popleft()):
                notices.append(notice)
        self._move_playhead()
        if self._synced == self._syncs and self._unconfirmed:
            self._unconfirmed = False
            self._syncs += 1
            self._last_heard = time.monotonic()
            self._link.send(self._sessions, messages.Sync(self._syncs))
        drawn = (self.step, self.playing, self.stale, self.opening is None)
        if drawn != self._last_drawn:
            self._last_drawn = drawn
            self.revision += 1
        return notices

    def wait(self, timeout: float = 60.0) -> list[Notice]:
        """For scripts: poll until every order is carried out and a recording is all diagnosed."""
        deadline = time.monotonic() + timeout
        notices = self.poll()
        while self._busy and (self.opening is not None or not self._failure):
            if time.monotonic() > deadline:
                raise TimeoutError("The session is still busy.")
            time.sleep(_SECONDS_PER_POLL / 4)
            notices += self.poll()
        return notices

    def close(self) -> None:
        """A file that is being exported is written to its end first."""
        if self._exports:
            self._link.close(_SECONDS_TO_FINISH_EXPORTS)
        else:
            self._link.close(_SECONDS_TO_CLOSE if self.opening is None and not self._stalled else 0)

    def _start_worker(self) -> None:
        self._link = WorkerLink()
        self._sessions = self._syncs = self._synced = self._rewrites = self._exports = 0
        self._asked_for = 0.0
        self._last_heard = time.monotonic()

    @property
    def _busy(self) -> bool:
        history = self.history
        diagnosing = history and history.info.kind == "recording" and not history.present.complete
        return bool(diagnosing) or self._unconfirmed or self._synced < self._syncs

    @property
    def _stalled(self) -> bool:
        # A worker that follows a feed gives a sign of life every second.
        expected = self._busy or bool(self._feed_status)
        silent = not self._link.replies and time.monotonic() - self._last_heard > STALL_SECONDS
        return expected and silent

    def _order(self, order: Order) -> None:
        if not self._busy and not self._feed_status:
            self._last_heard = time.monotonic()
        self._unconfirmed = True
        self._link.send(self._sessions, order)

    def _move_playhead(self) -> None:
        now = time.monotonic()
        elapsed, self._clock = now - self._clock, now
        history = self.history
        if history is None or not self.playing:
            return
        newest = float(history.time[-1])
        if history.info.kind == "live":
            self._position = newest
            return
        furthest = newest + max(history.info.step, self.speed * _WALL_SECONDS_AHEAD)
        if history.info.kind == "recording" and history.present.complete:
            furthest = newest
        self._position = max(self._position, min(self._position + elapsed * self.speed, furthest))
        self._simulate_to_playhead()
        if self.at_end:
            self.pause()

    def _simulate_to_playhead(self) -> None:
        if self.history is None or self.history.info.kind != "simulation":
            return
        step = self.history.info.step
        wanted = self._position // step * step
        if wanted > self._asked_for:
            self._asked_for = wanted
            self._order(messages.Advance(wanted))

    def _take(self, reply: Reply) -> Notice | None:
        match reply:
            case messages.Sync():
                self._synced = reply.number
                return None
            case messages.FeedStatus():
                self._feed_status = reply.status
                return None
            case Chunk() if self.history is not None:
                self._rewrites += reply.start < len(self.history)
                self.history.apply(reply)
            case Explained():
                self._explain_pending = False
                # After a seek back, an answer still on its way would give away the future.
                if reply.step <= self.step:
                    self.explained = reply
            case messages.Done(job=Export(path=path)):
                self._exports -= 1
                return messages.Exported(path)
            case messages.Problem(job=Export()):
                self._exports -= 1
            case messages.Opened():
                self._begin(reply)
            case messages.OpenFailed() if reply.request == self.opening:
                self.opening = None
            case messages.Problem(fatal=True):
                self._failure, self.opening = reply.text, None
                self.pause()
        self.revision += 1
        return reply if isinstance(reply, Notice) else None

    def _begin(self, opened: messages.Opened) -> None:
        self.history = History(opened.info, opened.model, opened.handbook, opened.first)
        self.request = opened.request
        if self.opening == opened.request:
            self.opening = None
        self._sessions += 1
        self._position = self._asked_for = opened.info.start
        self.playing = opened.info.kind == "live"
        self.explained = self._explain_asked = None
        self._explain_pending = False
        self._failure = self._feed_status = ""
