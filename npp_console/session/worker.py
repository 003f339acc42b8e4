"""The process that computes a window's session, so that the window never has to wait."""

import signal
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from multiprocessing.connection import Connection
from typing import TYPE_CHECKING

from threadpoolctl import threadpool_limits

from npp_console.plant.errors import InputError
from npp_console.runs.errors import LayoutError
from npp_console.session import messages
from npp_console.session.history import Chunk
from npp_console.session.requests import FollowFile, Job, Request
from npp_console.session.session import Session

if TYPE_CHECKING:
    from npp_console.session.following import Follower

_IDLE_SECONDS = 0.1
_HEARTBEAT_SECONDS = 1.0


class Worker:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._sending = threading.Lock()
        self._session: Session | None = None
        self._sessions = 0
        self._failed = False
        self._follower: Follower | None = None
        self._awaited_feed: Follower | None = None
        self._jobs: list[threading.Thread] = []
        self._target_time = 0.0
        self._sent_steps = self._sent_revision = 0
        self._sync_asked = self._sync_answered = 0
        self._last_heartbeat = 0.0
        self._feed_status = ""

    def serve(self) -> None:
        # Ctrl+C in the terminal reaches us too, and it is the window that decides to stop.
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        threadpool_limits(1)
        with suppress(EOFError, ConnectionError):
            while self._take_orders():
                self._poll_feeds()
                with self._reporting(fatal=True):
                    self._compute()
                self._send_signs_of_life()
        self._close_session()
        for job in self._jobs:
            job.join()

    def _take_orders(self) -> bool:
        watching = self._follower or self._awaited_feed or self._jobs
        timeout = 0 if self._steps_wanted() else _IDLE_SECONDS if watching else None
        while self._connection.poll(timeout):
            if (message := self._connection.recv()) is None:
                return False
            sessions, order = message
            if isinstance(order, messages.Sync):
                self._sync_asked = order.number
            elif isinstance(order, messages.Open):
                self._open(order.request)
            elif isinstance(order, messages.Ask):
                self._start_job(order.job)
            elif self._session is not None and sessions == self._sessions:
                with self._reporting(fatal=False):
                    self._carry_out(order, self._session)
                self._send_changes()
            timeout = 0
        return True

    def _carry_out(self, order: messages.Order, session: Session) -> None:
        match order:
            case messages.Explain() if session.analyst is not None:
                step = min(order.step, len(session.history) - 1)
                steps = session.history.steps[: step + 1]
                explanation = session.analyst.explain(steps, step, order.units)
                self._send(messages.Explained(step, explanation, (*session.analyst.flags(steps),)))
            case messages.Advance():
                self._target_time = order.time
            case messages.Submit() if not self._failed:
                session.submit(order.command, order.shown_step, order.by)
            case messages.Backtrack() if not self._failed:
                self._target_time = 0.0
                session.backtrack(order.step)

    def _open(self, request: Request) -> None:
        self._awaited_feed = None
        with self._opening(request):
            if isinstance(request, FollowFile):
                from npp_console.session.following import Follower

                self._awaited_feed = Follower(request)
            else:
                session = request.open()
                self._close_session()
                self._begin(request, session)

    def _begin(self, request: Request, session: Session) -> None:
        self._session, self._failed, self._target_time, self._feed_status = session, False, 0.0, ""
        self._sessions += 1
        history = session.history
        first = self._chunk_from(session, 0)
        self._send(messages.Opened(request, history.info, history.model, history.handbook, first))

    def _close_session(self) -> None:
        for holder in (self._follower, self._session):
            if holder is not None:
                holder.close()
        self._follower = self._session = None

    def _poll_feeds(self) -> None:
        if (feed := self._follower) is not None and not self._failed:
            with self._reporting(fatal=True):
                if session := feed.poll():
                    self._begin(feed.request, session)
        if (feed := self._awaited_feed) is not None:
            self._awaited_feed = None
            with self._opening(feed.request):
                if session := feed.poll():
                    self._close_session()
                    self._follower = feed
                    self._begin(feed.request, session)
                else:
                    self._awaited_feed = feed

    def _steps_wanted(self) -> int:
        session = self._session
        if session is None or self._failed:
            return 0
        stop = len(session.source)
        if session.info.kind == "simulation":
            stop = min(stop, round(self._target_time / session.info.step) + 1)
        return max(stop - len(session.history), 0)

    def _compute(self) -> None:
        if self._session is not None and (wanted := self._steps_wanted()):
            length = self._session.block_length
            self._session.advance(min(wanted, length - len(self._session.history) % length))
            self._send_changes()

    def _send_changes(self) -> None:
        session = self._session
        if session is not None and session.history.revision != self._sent_revision:
            rewritten = session.history.rewritten_since(self._sent_revision)
            start = self._sent_steps if rewritten is None else min(rewritten, self._sent_steps)
            self._send(self._chunk_from(session, start))
            with self._reporting(fatal=False):
                session.save()

    def _chunk_from(self, session: Session, start: int) -> Chunk:
        history = session.history
        self._sent_steps, self._sent_revision = len(history), history.revision
        steps = history.steps[start:]
        if steps.results is not None:
            # The widest array of all serves only explanations, and those are made here.
            results = replace(steps.results, features=steps.results.features[:, :0])
            steps = replace(steps, results=results)
        return Chunk(start, steps, history.present)

    def _send_signs_of_life(self) -> None:
        self._jobs = [job for job in self._jobs if job.is_alive()]
        settled = not self._jobs and not self._steps_wanted()
        answer = self._sync_asked if settled else self._sync_answered
        status = self._follower.status if self._follower else ""
        due = time.monotonic() - self._last_heartbeat > _HEARTBEAT_SECONDS
        if status != self._feed_status:
            self._feed_status = status
            self._send(messages.FeedStatus(status))
        if due or answer != self._sync_answered:
            self._sync_answered, self._last_heartbeat = answer, time.monotonic()
            self._send(messages.Sync(answer))

    def _start_job(self, job: Job) -> None:
        with self._reporting(fatal=False, job=job):
            session = self._session
            while session and session.info.kind == "recording" and self._steps_wanted():
                self._compute()
            thread = threading.Thread(target=self._finish_job, args=(job, job.prepare(session)))
            self._jobs.append(thread)
            thread.start()

    def _finish_job(self, job: Job, work: Callable[[], object]) -> None:
        with suppress(ConnectionError), self._reporting(fatal=False, job=job):
            self._send(messages.Done(job, work()))

    @contextmanager
    def _opening(self, request: Request) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self._send(messages.OpenFailed(request, str(error), isinstance(error, LayoutError)))
        except Exception as error:
            self._send(
                messages.OpenFailed(request, _unexpected(error), False, traceback.format_exc())
            )

    @contextmanager
    def _reporting(self, fatal: bool, job: Job | None = None) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self._failed |= fatal
            self._send(messages.Problem(str(error), fatal=fatal, job=job))
        except Exception as error:
            self._failed |= fatal
            self._send(messages.Problem(_unexpected(error), traceback.format_exc(), fatal, job))

    def _send(self, reply: messages.Reply) -> None:
        with self._sending:
            self._connection.send(reply)


def _unexpected(error: Exception) -> str:
    return f"An unexpected error occurred: {type(error).__name__}: {error}"
