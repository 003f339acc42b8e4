"""Work in a spawned process, heard through signals."""

import multiprocessing
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess

from PySide6.QtCore import QObject, QTimer, Signal

from npp_console.ui.importing.tasks import Task, run_task

_POLL_MILLISECONDS = 50
_NO_RESULT = "The work stopped without a result. Memory may have run out."


class Job(QObject):
    """Runs one task at a time; starting another stops the first."""

    reported = Signal(object)
    finished = Signal(object)
    failed = Signal(str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._running: tuple[BaseProcess, Connection] | None = None
        self._timer = QTimer(self, interval=_POLL_MILLISECONDS)
        self._timer.timeout.connect(self._listen)

    @property
    def is_running(self) -> bool:
        return self._running is not None

    def start(self, task: Task) -> None:
        self.stop()
        context = multiprocessing.get_context("spawn")
        ours, theirs = context.Pipe(duplex=False)
        process = context.Process(target=run_task, args=(task, theirs), daemon=True)
        process.start()
        theirs.close()
        self._running = process, ours
        self._timer.start()

    def stop(self) -> None:
        if self._running is None:
            return
        (process, connection), self._running = self._running, None
        self._timer.stop()
        process.kill()
        process.join()
        connection.close()

    def _listen(self) -> None:
        while self._running is not None:
            try:
                if not self._running[1].poll():
                    return
                kind, content = self._running[1].recv()
            except EOFError, OSError:
                kind, content = "failed", _NO_RESULT
            if kind != "reported":
                self.stop()
            getattr(self, kind).emit(content)
