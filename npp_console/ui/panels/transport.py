"""Play, pause, step, seek and speed."""

from functools import partial

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QHBoxLayout, QMenu, QSizePolicy

from npp_console.ui.icons import shape_icon
from npp_console.ui.panel import Panel
from npp_console.ui.trends.overview import OverviewBar
from npp_console.ui.view_model import SPEEDS, ViewModel
from npp_console.ui.widgets import RIGHT, ElidedLabel, clock, menu_button, tool_button

_KINDS = {"recording": "Replay", "simulation": "Simulation", "live": "Live"}


class Transport(Panel):
    interval = 0.0

    def __init__(self, view: ViewModel) -> None:
        super().__init__(view)
        self.buttons = {
            "start": tool_button("", "Go to the start (Home)", lambda: view.seek(0)),
            "back": tool_button("", "Step back (Left)", lambda: view.step_by(-1)),
            "play": tool_button("", "Play or pause (Space)", view.toggle_playing),
            "forward": tool_button("", "Step forward (Right)", lambda: view.step_by(1)),
        }
        speeds = QMenu(self)
        for speed in SPEEDS:
            speeds.addAction(f"{speed}×", partial(view.set_speed, speed))
        self.speed = menu_button("", "Speed ([ and ])", speeds)
        self.clock, self.length = ElidedLabel(role="title"), ElidedLabel(role="muted")
        self.source = ElidedLabel(role="muted")
        self.overview = OverviewBar(view)
        self._state: object = None
        digit = self.fontMetrics().horizontalAdvance("0")
        self.clock.setAlignment(RIGHT)
        self.source.setAlignment(RIGHT)
        # Fixed widths, so that a tick of the clock lays nothing out again.
        for label, digits in (self.clock, 12), (self.length, 8):
            label.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
            label.setFixedSize(digits * digit, 30)
        self.source.setMaximumWidth(56 * digit)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 4, 0)
        row.setSpacing(4)
        for button in self.buttons.values():
            button.setIconSize(QSize(16, 16))
            row.addWidget(button)
        self.buttons["play"].setMinimumWidth(52)
        self.speed.setFixedWidth(9 * digit)
        shares = {self.overview: 3, self.source: 2}
        for widget in (self.speed, self.clock, self.overview, self.length, self.source):
            row.addWidget(widget, shares.get(widget, 0))

    def redraw(self) -> None:
        view, history = self.view, self.view.history
        assert history
        info = history.info
        self.clock.setText(clock(view.time))
        self.length.setText(clock(history.time[-1] if info.duration is None else info.duration))
        state = (view.edition, view.playing, view.speed, view.client.at_end, view.client.stale)
        if state == self._state:
            return
        self._state = state
        for name, button in self.buttons.items():
            shape = "pause" if name == "play" and view.playing else name
            button.setIcon(shape_icon(shape, view.theme.text))
            button.setEnabled(name == "play" or view.can_seek)
        self.speed.setText(f"{view.speed:g}× ▾")
        self.speed.setEnabled(info.kind != "live")
        halt = "" if view.playing else ", ended" if view.client.at_end else ", paused"
        halt = ", stale" if view.client.stale else halt
        self.source.setText(f"{_KINDS[info.kind]}{halt}: {view.title}")
