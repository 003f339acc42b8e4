"""What the main window gains for as long as a drill, an exercise or a debrief is open."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QBoxLayout, QWidget

from npp_console.ui.workspace import Place

if TYPE_CHECKING:
    from npp_console.ui.main_window import MainWindow


class Sitting(QObject):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self.window, self.view = window, window.view
        self._usual_span = self.view.timeline.span
        self._panels: list[str] = []
        self._strips: list[QWidget] = []
        self.view.noticed.connect(self.hear)
        self.view.frame.connect(self.follow)

    def hear(self, notice: object) -> None:
        """Called with each notice from the session."""

    def follow(self) -> None:
        """Called on each frame."""

    def ask_to_leave(self, go_ahead: Callable[[], None]) -> None:
        go_ahead()

    def add_panel(self, key: str, title: str, panel: QWidget, place: Place) -> None:
        self.window.add_panel(key, title, panel, place)
        self._panels.append(key)

    def add_strip(self, strip: QWidget) -> None:
        centre = self.window.centralWidget()
        column = centre.layout() if centre else None
        assert isinstance(column, QBoxLayout)
        column.insertWidget(column.indexOf(self.window.workspace), strip)
        self._strips.append(strip)

    def end(self) -> None:
        self.view.noticed.disconnect(self.hear)
        self.view.frame.disconnect(self.follow)
        self.view.timeline.span = self._usual_span
        for key in self._panels:
            self.window.remove_panel(key)
        for strip in self._strips:
            strip.hide()
            strip.deleteLater()
        self.deleteLater()
