"""The base of everything that shows the current step."""

from time import monotonic

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from npp_console.ui.view_model import ViewModel


class Panel(QWidget):
    """Redraws on the view model's frames, and only while it can be seen."""

    interval = 0.2
    """Least seconds between redraws while playing; 0 for every frame."""

    def __init__(self, view: ViewModel) -> None:
        super().__init__()
        self.view = view
        self._built_edition = self._drawn_revision = -1
        self._drawn_at = 0.0
        view.frame.connect(self._draw_if_due)

    def rebuild(self) -> None:
        """Called before the first redraw after another run, theme, units or restrictions."""

    def redraw(self) -> None:
        """Show `view.step`."""

    def refresh(self) -> None:
        if not self.view.ready:
            return
        if self._built_edition != self.view.edition:
            self._built_edition = self.view.edition
            self.rebuild()
        self._drawn_at, self._drawn_revision = monotonic(), self.view.revision
        self.redraw()

    def stay_due(self) -> None:
        """For a redraw that left something out: another follows, even if no new step does."""
        self._drawn_revision = -1

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.view.mark_dirty()

    def _draw_if_due(self) -> None:
        view = self.view
        # A dock behind another tab counts as visible, but none of it is on screen.
        if self._drawn_revision == view.revision or self.visibleRegion().isEmpty():
            return
        due = not view.playing or monotonic() - self._drawn_at >= self.interval
        if view.urgent or not self.interval or view.take_turn(due):
            self.refresh()
