"""Starts the console."""

import gc
import signal
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from npp_console.ui.main_window import MainWindow

_FIRST_SAMPLE_SPEED = 10
_MILLISECONDS_TO_FIRST_PAINT = 100


def run_console(file: Path | None = None, plant: str | None = None, follow: bool = False) -> int:
    window = start_console(file, plant, follow)
    window.errors.catch_uncaught()

    from PySide6.QtCore import QTimer
    from PySide6.QtWidgets import QApplication

    # The handler runs in the middle of whatever the window is doing, which must finish first.
    signal.signal(signal.SIGINT, lambda *_: QTimer.singleShot(0, window, window.close))
    return QApplication.exec()


def start_console(file: Path | None, plant: str | None = None, follow: bool = False) -> MainWindow:
    """Show the window, playing `file` or else the first sample."""
    # What is made here lives to the end: searching it for garbage would only cost time and frames.
    gc.disable()
    from npp_console.session.client import SessionClient

    # The worker starts up on one core while Qt is imported on the other.
    client = SessionClient()
    from PySide6.QtCore import QTimer
    from PySide6.QtWidgets import QApplication

    from npp_console.ui.main_window import MainWindow
    from npp_console.ui.panels.samples import FIRST_SAMPLE
    from npp_console.ui.preferences import Preferences
    from npp_console.ui.style import prepare_application

    application = QApplication.instance() or QApplication(["npp-console"])
    assert isinstance(application, QApplication)
    prepare_application(application)
    window = MainWindow(client, Preferences())
    window.plant = plant
    window.show()
    window.open(file or FIRST_SAMPLE, plant if file else None, follow)
    if file is None:
        window.view.set_speed(_FIRST_SAMPLE_SPEED)
        window.show_panel("samples")
    # While the worker is still opening the file, rather than in the first frame of its trends.
    QTimer.singleShot(_MILLISECONDS_TO_FIRST_PAINT, window, lambda: import_module("pyqtgraph"))
    gc.freeze()
    gc.enable()
    return window
