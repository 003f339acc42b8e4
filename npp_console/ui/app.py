"""Starts the console."""

import gc
import signal
from pathlib import Path

from npp_console.session.client import SessionClient

_FIRST_SAMPLE_SPEED = 10


def run_console(file: Path | None = None, plant: str | None = None, follow: bool = False) -> int:
    # The worker starts up on one core while Qt is imported on the other.
    client = SessionClient()

    from PySide6.QtWidgets import QApplication

    from npp_console.ui.main_window import MainWindow
    from npp_console.ui.panels.samples import FIRST_SAMPLE
    from npp_console.ui.preferences import Preferences
    from npp_console.ui.style import prepare_application

    application = QApplication(["npp-console"])
    prepare_application(application)
    window = MainWindow(client, Preferences())
    window.errors.catch_uncaught()
    window.plant = plant
    window.open(file or FIRST_SAMPLE, plant if file else None, follow)
    if file is None:
        window.view.set_speed(_FIRST_SAMPLE_SPEED)
        window.show_panel("samples")
    window.show()
    signal.signal(signal.SIGINT, lambda *_: window.close())
    # Modules and widgets live to the end; searching them for garbage would only drop frames.
    gc.freeze()
    return application.exec()
