"""An error that nobody foresaw is logged and shown, and the console carries on."""

import sys
import traceback
from datetime import datetime
from pathlib import Path
from types import TracebackType

from PySide6.QtWidgets import QWidget

from npp_console.plant.errors import InputError
from npp_console.ui.messages import show_problem


class ErrorReporter:
    def __init__(self, window: QWidget, log_path: Path) -> None:
        self._window, self._log_path = window, log_path
        self._seen: set[str] = set()

    def catch_uncaught(self) -> None:
        sys.excepthook = self._on_uncaught

    def report(self, details: str) -> None:
        # A fault in drawing comes again with every frame; say it once.
        place = details.strip().rpartition("\n")[0] or details
        if place in self._seen:
            return
        self._seen.add(place)
        try:
            self._log_path.parent.mkdir(parents=True, exist_ok=True)
            with self._log_path.open("a", encoding="utf-8") as log:
                log.write(f"{datetime.now().isoformat(timespec='seconds')}\n{details}\n")
            logged = f"The details are in {self._log_path}."
        except OSError as error:
            logged = f"The details could not be logged: {error.strerror}."
        text = f"Something went wrong inside the console, so check what it shows.\n\n{logged}"
        show_problem(self._window, "Unexpected error", text, details)

    def _on_uncaught(
        self, kind: type[BaseException], error: BaseException, trace: TracebackType | None
    ) -> None:
        if isinstance(error, InputError):
            show_problem(self._window, "That did not work", str(error))
        else:
            self.report("".join(traceback.format_exception(kind, error, trace)))
