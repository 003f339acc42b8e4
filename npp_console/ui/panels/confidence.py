"""Probability and consistency over time, on the trends' time axis."""

from collections import defaultdict
from collections.abc import Callable, Sequence

import numpy as np
from PySide6.QtWidgets import QVBoxLayout

from npp_console.plant.arrays import Floats
from npp_console.session.history import History
from npp_console.session.wording import event_name
from npp_console.ui.moment import per_cent
from npp_console.ui.panel import Panel
from npp_console.ui.trends.chart import Chart
from npp_console.ui.trends.envelope import Envelope
from npp_console.ui.trends.marks import Marks
from npp_console.ui.trends.scales import ValueAxis
from npp_console.ui.trends.sheet import Readout, Sheet, Strip, Stroke, Trace
from npp_console.ui.trends.strips import visible_steps
from npp_console.ui.view_model import ViewModel

_AXIS = ValueAxis(-0.05, 1.05)
_MOST_TRACES = 6
_SAMPLES_FOR_RANKING = 300
_NOTICEABLE = 0.1


class ConfidencePanel(Panel):
    interval = 0.1

    def __init__(self, view: ViewModel) -> None:
        super().__init__(view)
        self.chart = Chart(view, "Nothing is diagnosed")
        self._marks: Marks | None = None
        self._envelopes: defaultdict[tuple[str, int], Envelope] = defaultdict(Envelope)
        self._revision = 0
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 6, 0, 0)
        column.addWidget(self.chart)
        view.timeline_moved.connect(self._follow_mouse)

    def rebuild(self) -> None:
        assert self.view.history
        self._marks = Marks(self.view, self.view.history)
        self._envelopes.clear()

    def redraw(self) -> None:
        view, history = self.view, self.view.history
        assert history and self._marks
        if history.rewritten_since(self._revision) is not None:
            self._envelopes.clear()
        self._revision, strips = history.revision, []
        if view.advised and (results := history.results) and (model := history.model):
            names = [event_name(view.plant, class_id) for class_id in model.classes]
            strips = [
                self._strip(history, "Probability", results.probability, names, 0, per_cent),
                self._strip(
                    history, "Consistency", results.consistency, model.tags, 1, "{:.2f}".format
                ),
            ]
        axis = view.timeline.axis(view.time)
        self.chart.show_sheet(Sheet(axis, view.time, strips, self._marks.until_now()), True)

    def _strip(
        self,
        history: History,
        title: str,
        table: Floats,
        names: Sequence[str],
        at_rest: float,
        words: Callable[[float], str],
    ) -> Strip:
        """The columns of `table` that strayed furthest from `at_rest` in the time shown."""
        view = self.view
        steps = visible_steps(history, view.timeline.axis(view.time), view.time)
        stride = max(1, (steps.stop - steps.start) // _SAMPLES_FOR_RANKING)
        strayed = np.abs(table[steps][::-stride] - at_rest).max(axis=0)
        count = np.clip(np.count_nonzero(strayed > _NOTICEABLE), 1, _MOST_TRACES)
        read_step = history.step_at(view.timeline.read_at(view.time))
        strip = Strip(title, "", _AXIS, [])
        for marker, column in enumerate(sorted(np.argsort(-strayed)[:count].tolist())):
            colour, envelope = view.theme.traces[marker], self._envelopes[title, column]
            time, values = envelope.points(
                table[:, column].__getitem__, history.time, steps, self.chart.points
            )
            strip.traces.append(Trace(time, values, colour, Stroke.BOLD, marker))
            value, name = words(float(table[read_step, column])), names[column]
            strip.readouts.append(
                Readout(name, value, colour, marker=marker, change=None, tip=value)
            )
        return strip

    def _follow_mouse(self) -> None:
        if not self.visibleRegion().isEmpty():
            self.refresh()
