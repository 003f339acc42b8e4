"""The worker process and the pipe to it. Two threads do the waiting, so the caller never does."""

import multiprocessing
import queue
import threading
from collections import deque
from contextlib import suppress
from multiprocessing.connection import Connection

from npp_console.session.messages import Order, Problem, Reply


def _serve(connection: Connection) -> None:
    from npp_console.session.worker import Worker

    Worker(connection).serve()


class WorkerLink:
    def __init__(self) -> None:
        context = multiprocessing.get_context("spawn")
        self._connection, far_end = context.Pipe()
        self.process = context.Process(target=_serve, args=(far_end,), name="session", daemon=True)
        self.process.start()
        far_end.close()
        self.replies: deque[Reply] = deque()
        self._orders: queue.SimpleQueue[tuple[int, Order] | None] = queue.SimpleQueue()
        self._threads = [
            threading.Thread(target=task, name="session pipe", daemon=True)
            for task in (self._write, self._read)
        ]
        for thread in self._threads:
            thread.start()

    def send(self, session: int, order: Order) -> None:
        """`session` counts the sessions opened, so that a late order misses the next one."""
        self._orders.put((session, order))

    def close(self, seconds_to_finish: float) -> None:
        self._orders.put(None)
        self.process.join(seconds_to_finish)
        self.process.kill()
        self.process.join()
        for thread in self._threads:
            thread.join()
        self._connection.close()

    def _write(self) -> None:
        # A broken pipe is reported by the reading thread.
        with suppress(OSError):
            while (order := self._orders.get()) is not None:
                self._connection.send(order)
            self._connection.send(None)

    def _read(self) -> None:
        with suppress(EOFError, OSError):
            while True:
                self.replies.append(self._connection.recv())
        self.replies.append(Problem("The process that runs the session has ended.", fatal=True))
