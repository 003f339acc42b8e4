"""Loads a second run to lay over the first."""

from pathlib import Path
from threading import Thread

from PySide6.QtCore import QObject, QTimer, Signal

from npp_console.session.client import SessionClient
from npp_console.session.messages import Opened, OpenFailed, Problem
from npp_console.session.requests import OpenFile
from npp_console.ui.view_model import ViewModel

_POLL_MILLISECONDS = 50


class ComparisonLoader(QObject):
    """It has a worker of its own, so that the run on screen plays on meanwhile."""

    loaded = Signal(object)
    failed = Signal(str)

    def __init__(self, view: ViewModel, parent: QObject) -> None:
        super().__init__(parent)
        self._view = view
        self._client: SessionClient | None = None
        self._closers: list[Thread] = []
        self._timer = QTimer(self, interval=_POLL_MILLISECONDS)
        self._timer.timeout.connect(self._poll)

    def load(self, path: Path) -> None:
        folder = self._view.folder
        plant = str(folder.path) if folder else None
        self.cancel()
        self._client = SessionClient()
        self._client.open(OpenFile(path, plant, trends_only=folder is None))
        self._timer.start()

    def cancel(self) -> None:
        """The worker holds a whole run, so it is ended: on a thread, since that takes a moment."""
        self._timer.stop()
        if self._client:
            self._closers.append(Thread(target=self._client.close))
            self._closers[-1].start()
            self._client = None

    def close(self) -> None:
        self.cancel()
        for closer in self._closers:
            closer.join()

    def _poll(self) -> None:
        client = self._client
        assert client
        for notice in client.poll():
            if isinstance(notice, Opened):
                # A scenario is simulated only as far as its playhead goes.
                client.seek(notice.info.duration or 0)
            elif isinstance(notice, OpenFailed | Problem):
                self.cancel()
                self.failed.emit(notice.text)
                return
        if client.opening is None and client.history and client.history.present.complete:
            self.cancel()
            self.loaded.emit(client.history)
