import multiprocessing
import os
import sys
import threading

import pytest

if sys.platform == "linux" and not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

from PySide6.QtCore import QCoreApplication, QEvent, Qt, QTimer

from npp_console.session.client import SessionClient
from npp_console.ui.main_window import MainWindow
from npp_console.ui.preferences import HOME_VARIABLE, Preferences
from npp_console.ui.style import prepare_application


@pytest.fixture(autouse=True)
def _own_home(tmp_path, monkeypatch):
    """No test reads or writes the settings and records of whoever runs it."""
    monkeypatch.setenv(HOME_VARIABLE, str(tmp_path / "settings"))
    for folder in ("CONFIG", "DATA", "STATE"):
        monkeypatch.setenv(f"XDG_{folder}_HOME", str(tmp_path / folder.lower()))
    monkeypatch.setenv("WIN_PD_OVERRIDE_LOCAL_APPDATA", str(tmp_path / "data"))


@pytest.fixture
def new_window(qapp, qtbot, _own_home):
    """Makes real windows, and fails the test if a thread, timer or process outlives them."""
    prepare_application(qapp)
    qapp.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
    threads, processes = set(threading.enumerate()), set(multiprocessing.active_children())
    windows = []

    def make():
        window = MainWindow(SessionClient(), Preferences())
        windows.append(window)
        window.resize(1366, 768)
        with qtbot.waitExposed(window):
            window.show()
        window.activateWindow()
        return window

    yield make
    for window in windows:
        window.close()
    qapp.processEvents()
    timers = [timer for window in windows for timer in window.findChildren(QTimer)]
    repeating = [
        timer.parent() for timer in timers if timer.isActive() and not timer.isSingleShot()
    ]
    for window in windows:
        window.deleteLater()
    assert not repeating, "a timer is still running"
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert set(threading.enumerate()) <= threads, "a thread is still running"
    assert set(multiprocessing.active_children()) <= processes, "a process is still running"


@pytest.fixture
def window(new_window):
    return new_window()


@pytest.fixture
def play(window, qapp):
    """`play(path, until=seconds)` opens a file paused at that time; `play(until=...)` seeks."""

    def go(path=None, until=0.0, **how):
        if path is not None:
            window.open(path, **how)
            window.view.settle()
        window.view.pause()
        window.view.client.seek(until)
        window.view.settle()
        qapp.processEvents()

    return go
