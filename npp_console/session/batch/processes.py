"""Doing shares of work in this process and others at once, with the results in order.

These are plain subprocesses, the same on every system. `multiprocessing` would run the caller's
own script again in each, and so fail in any script without a `__main__` guard.
"""

import atexit
import gc
import os
import pickle
import subprocess
import sys
from collections import deque
from collections.abc import Callable, Generator, Iterable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress
from functools import cache
from queue import SimpleQueue
from threading import Thread
from typing import IO

type Prepare[Share, Result] = Callable[[], Callable[[Share], Iterable[Result]]]
"""Called once in each process, it returns the function that does a share."""

_ONE_THREAD = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "POLARS_MAX_THREADS")
_OBJECTS_BETWEEN_COLLECTIONS = 200_000


def in_processes[Share, Result](
    prepare: Prepare[Share, Result], rounds: Iterable[Sequence[Share]]
) -> Generator[Result]:
    """The first share of each round is done here, and each other by a process of its own."""
    prepared = cache(prepare)
    processes: list[_Process[Share, Result]] = []
    waiting: deque[tuple[Share, Future[list[Result]] | None]] = deque()

    def next_results() -> Iterable[Result]:
        share, future = waiting.popleft()
        # A share that failed elsewhere is done again here, where its error can be raised.
        return prepared()(share) if future is None or future.exception() else future.result()

    with ExitStack() as stack:
        for own, *others in rounds:
            while len(processes) < len(others):
                processes.append(stack.enter_context(closing(_Process(prepare))))
            earlier = len(waiting)
            waiting.append((own, None))
            for process, share in zip(processes, others, strict=False):
                waiting.append((share, process.submit(share)))
            # One round is handed out ahead, so that no process waits for the caller.
            for _ in range(earlier):
                yield from next_results()
        while waiting:
            yield from next_results()


class _Process[Share, Result]:
    def __init__(self, prepare: Prepare[Share, Result]) -> None:
        self._prepare = prepare
        # With -P and this path it imports what we do, and nothing from the folder of the data.
        settings = {"PYTHONPATH": os.pathsep.join(map(str, sys.path))}
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | settings | dict.fromkeys(_ONE_THREAD, "1"),
        )
        self._messenger = ThreadPoolExecutor(1)

    def submit(self, share: Share) -> Future[list[Result]]:
        return self._messenger.submit(self._exchange, share)

    def close(self) -> None:
        with suppress(OSError), self._process:
            self._process.kill()
            self._messenger.shutdown(cancel_futures=True)
        self._process.wait()

    def _exchange(self, share: Share) -> list[Result]:
        assert self._process.stdin and self._process.stdout
        _send((self._prepare, share), self._process.stdin)
        results: list[Result] = pickle.load(self._process.stdout)
        return results


def collect_garbage_seldom() -> None:
    """For a process that only does such work. Collections take a sixth of a short one's time."""
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)


def serve() -> None:
    """The life of one of the other processes."""
    collect_garbage_seldom()
    # The pipes leave the standard streams: a stray print would corrupt one, and on Windows a
    # library cannot load while a thread waits on the other.
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    for stream in (0, 1):
        os.dup2(os.open(os.devnull, os.O_RDWR), stream)
    received: SimpleQueue[tuple[Prepare[object, object], object]] = SimpleQueue()

    def listen() -> None:
        try:
            while True:
                received.put(pickle.load(requests))
        finally:
            # The pipe closes however the first process ends, even if it is killed.
            os._exit(0)

    Thread(target=listen, daemon=True).start()
    work = None
    while True:
        prepare, share = received.get()
        work = work or prepare()
        _send(list(work(share)), replies)


def _send(message: object, pipe: IO[bytes]) -> None:
    pickle.dump(message, pipe)
    pipe.flush()
