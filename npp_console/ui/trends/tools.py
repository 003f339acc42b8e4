"""The row of controls above the trends."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QHBoxLayout, QMenu, QSpinBox, QToolButton, QWidget

from npp_console.ui.trends.strips import TrendOptions
from npp_console.ui.trends.timeline import SPANS
from npp_console.ui.view_model import ViewModel
from npp_console.ui.widgets import ElidedLabel, clock, menu_button, plain_caption, tool_button

_WHOLE_RUN = "Whole run"
_LONGEST_SHIFT = 86_400
_LONGEST_CAPTION = 32
_OPTION_NAMES = {
    "raw": "Raw readings (faint)",
    "filtered": "Filtered readings (bold)",
    "every_estimate": "Estimates of sound sensors too (dashed)",
    "setpoints": "Setpoints",
    "full_span": "Each instrument's full span",
}


class TrendTools(QWidget):
    options_changed = Signal()
    shift_changed = Signal(int)
    overlay_closed = Signal()

    def __init__(self, view: ViewModel, options: TrendOptions) -> None:
        super().__init__()
        self._view, self._options = view, options
        self.presets, self.spans, self.traces = QMenu(self), QMenu(self), QMenu(self)
        self._preset_button = menu_button("", "Choose what is plotted", self.presets)
        self._span_button = menu_button("", "How much time the trends show", self.spans)
        self.now_button = tool_button("Back to now", "Follow the clock again", self._follow_clock)
        self.cursors_button = tool_button("Clear cursors", "", self.clear_cursors)
        self._overlay_name = ElidedLabel(role="muted")
        self.shift = QSpinBox(minimum=-_LONGEST_SHIFT, maximum=_LONGEST_SHIFT, singleStep=10)
        self.shift.setSuffix(" s")
        self.shift.setToolTip("Move the second run later or earlier")
        self.shift.valueChanged.connect(self.shift_changed)
        self._close_overlay = tool_button("×", "Remove the second run", self.overlay_closed.emit)

        for name, span in (*SPANS.items(), (_WHOLE_RUN, None)):
            self.spans.addAction(name, partial(self._set_span, span))
        for option, name in _OPTION_NAMES.items():
            item = self.traces.addAction(name)
            item.setCheckable(True)
            item.setChecked(getattr(options, option))
            item.toggled.connect(partial(self._set_option, option))

        row = QHBoxLayout(self)
        row.setContentsMargins(6, 4, 6, 0)
        row.setSpacing(4)
        row.addWidget(self._preset_button)
        row.addWidget(self._span_button)
        row.addWidget(menu_button("Traces ▾", "Choose how readings are drawn", self.traces))
        row.addWidget(self.now_button)
        row.addWidget(self.cursors_button)
        row.addWidget(self._overlay_name, 1)
        row.addWidget(self.shift)
        row.addWidget(self._close_overlay)
        self.show_overlay("")

    def show_state(self, preset: str) -> None:
        timeline = self._view.timeline
        named = (name for name, span in SPANS.items() if span == timeline.span)
        span = next(named, clock(timeline.span)) if timeline.span else _WHOLE_RUN
        _set_caption(self._preset_button, preset)
        _set_caption(self._span_button, span)
        self.now_button.setVisible(timeline.held_end is not None)
        self.cursors_button.setVisible(bool(timeline.cursors))

    def show_overlay(self, name: str) -> None:
        self._overlay_name.setText(f"  Dotted: {name}" if name else "")
        self.shift.setValue(0)
        self.shift.setVisible(bool(name))
        self._close_overlay.setVisible(bool(name))

    def clear_cursors(self) -> None:
        self._view.timeline.cursors = []
        self._view.mark_dirty()

    def _follow_clock(self) -> None:
        self._view.timeline.held_end = None
        self._view.mark_dirty()

    def _set_span(self, span: float | None) -> None:
        self._view.timeline.span = span
        self._follow_clock()

    def _set_option(self, option: str, chosen: bool) -> None:
        setattr(self._options, option, chosen)
        self.options_changed.emit()


def _set_caption(button: QToolButton, text: str) -> None:
    short = text if len(text) <= _LONGEST_CAPTION else f"{text[: _LONGEST_CAPTION - 1]}…"
    button.setText(f"{plain_caption(short)} ▾")
