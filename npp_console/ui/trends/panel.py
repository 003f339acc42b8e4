"""The trends panel: a chart of sensors, with the tools that arrange it."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from time import monotonic

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QMenu, QVBoxLayout

from npp_console.plant.trend_presets import Lanes
from npp_console.session.history import History
from npp_console.ui.messages import show_problem
from npp_console.ui.panel import Panel
from npp_console.ui.sensor_menu import add_sensor_items
from npp_console.ui.trends.chart import NO_STRIP, Chart
from npp_console.ui.trends.choice import AUTOMATIC, OWN, LaneChoice
from npp_console.ui.trends.comparison import ComparisonLoader
from npp_console.ui.trends.lanes import grouped, sensors_of, with_tags, with_tags_on, without
from npp_console.ui.trends.marks import Marks
from npp_console.ui.trends.sheet import Sheet
from npp_console.ui.trends.strips import Overlay, StripMaker, TrendOptions
from npp_console.ui.trends.tools import TrendTools
from npp_console.ui.view_model import ViewModel
from npp_console.ui.widgets import plain_caption

_READOUT_SECONDS = 0.33


class TrendsPanel(Panel):
    interval = 0.0

    def __init__(self, view: ViewModel) -> None:
        super().__init__(view)
        self.options = TrendOptions()
        self.overlay: Overlay | None = None
        self.lanes: Lanes = ()
        """What is on the chart now."""
        self._choice: LaneChoice | None = None
        self._plant_key: object = None
        self._marks: Marks | None = None
        self._makers: dict[tuple[str, ...], StripMaker] = {}
        self._seen_revision = self._seen_step = 0
        self._read_out_at = 0.0

        self.chart = Chart(view, "Drag sensors here from the list, or choose a preset.")
        self.chart.setAcceptDrops(True)
        self.tools = TrendTools(view, self.options)
        self.loader = ComparisonLoader(view, self)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addWidget(self.tools)
        column.addWidget(self.chart, 1)

        self.tools.presets.aboutToShow.connect(self._list_presets)
        self.tools.options_changed.connect(self._start_afresh)
        self.tools.shift_changed.connect(self._shift_overlay)
        self.tools.overlay_closed.connect(lambda: self.lay_over(None))
        self.chart.tags_dropped.connect(self._take_drop)
        self.chart.menu_requested.connect(self._show_menu)
        self.chart.resized.connect(view.mark_dirty)
        self.chart.verticalScrollBar().valueChanged.connect(view.mark_dirty)
        self.loader.loaded.connect(self.lay_over)
        self.loader.failed.connect(self._report_comparison)
        view.opened.connect(self._begin_run)
        view.trend_requested.connect(self.add_tags)
        view.timeline_moved.connect(self._follow_mouse)

    def choose(self, name: str, lanes: Lanes = ()) -> None:
        if self._choice:
            self._choice.choose(name, lanes)
            self.chart.verticalScrollBar().setValue(0)
            self.view.mark_dirty()

    def add_tags(self, tags: list[str]) -> None:
        if self.view.history and self._choice:
            self.choose(OWN, with_tags(self._choice.lanes(), tags, self.view.history.info))

    def compare_with(self, path: Path) -> None:
        self.loader.load(path)
        self.tools.show_overlay(f"Loading {path.name}…")

    def lay_over(self, history: History | None) -> None:
        self.loader.cancel()
        self.overlay = Overlay(history) if history else None
        self.tools.show_overlay(history.info.title if history else "")
        self._start_afresh()

    def rebuild(self) -> None:
        assert self.view.history
        self._marks = Marks(self.view, self.view.history)
        self._makers.clear()

    def redraw(self) -> None:
        view, history = self.view, self.view.history
        assert history and self._marks and self._choice
        self._drop_what_is_outdated(history)
        lanes = self._choice.lanes()
        self._makers = {lane: self._maker(history, lane) for lane in lanes}
        rows = [self._makers[lane].rows for lane in lanes]
        if self._choice.name == AUTOMATIC:
            fitting = self.chart.strips_that_fit(rows)
            lanes, rows = lanes[:fitting], rows[:fitting]
        with_readouts = self._readouts_are_due(history) or lanes != self.lanes
        if with_readouts:
            self._read_out_at = monotonic()
        else:
            self.stay_due()
        axis, points = view.timeline.axis(view.time), self.chart.points
        if not with_readouts and (view.time - self.chart.sheet.now) * points < axis.span:
            # Less than a pixel of news.
            return
        self.lanes = lanes
        makers = (self._makers[lane] for lane in lanes)
        strips = [
            maker.strip(axis, points, with_readouts) if in_view else maker.blank_strip()
            for maker, in_view in zip(makers, self.chart.in_view(rows), strict=True)
        ]
        self.chart.show_sheet(
            Sheet(axis, view.time, strips, self._marks.until_now()), with_readouts
        )
        if with_readouts:
            self.tools.show_state(self._choice.name)

    def _readouts_are_due(self, history: History) -> bool:
        """Numbers that change with every frame cannot be read, and cost as much as the traces."""
        view = self.view
        walking_pace = view.speed * _READOUT_SECONDS <= history.info.step
        if view.urgent or not view.playing or walking_pace:
            return True
        return view.take_turn(monotonic() - self._read_out_at >= _READOUT_SECONDS)

    def _maker(self, history: History, lane: tuple[str, ...]) -> StripMaker:
        known = self._makers.get(lane)
        return known or StripMaker(self.view, history, lane, self.options, self.overlay)

    def _drop_what_is_outdated(self, history: History) -> None:
        if history.rewritten_since(self._seen_revision) is not None:
            self._makers.clear()
        moved = self.view.step - self._seen_step
        if moved < 0 or (moved > 1 and self.view.urgent):
            for maker in self._makers.values():
                maker.forget_axis()
        self._seen_revision, self._seen_step = history.revision, self.view.step

    def _begin_run(self) -> None:
        """Another run of the same plant keeps the user's selection."""
        assert self.view.history
        info, earlier = self.view.history.info, self._choice
        self._choice = LaneChoice(self.view, info)
        plant_key = (info.folder and info.folder.path, info.tags)
        if earlier and plant_key == self._plant_key and earlier.name != AUTOMATIC:
            self._choice.choose(earlier.name, earlier.lanes())
        self._plant_key, self._seen_revision = plant_key, 0
        self.lay_over(None)
        if self._choice.problem:
            show_problem(self, "Trend presets", self._choice.problem)

    def _follow_mouse(self) -> None:
        self._read_out_at = 0.0
        self.refresh()

    def _start_afresh(self) -> None:
        self._makers.clear()
        self.view.mark_dirty()

    def _shift_overlay(self, seconds: int) -> None:
        if self.overlay:
            self.overlay = replace(self.overlay, shift=seconds)
            self._start_afresh()

    def _report_comparison(self, text: str) -> None:
        self.lay_over(self.overlay.history if self.overlay else None)
        show_problem(self, "Cannot compare with that run", text)

    def _take_drop(self, tags: list[str], index: int) -> None:
        assert self.view.history and self._choice
        info = self.view.history.info
        if index == NO_STRIP:
            added = grouped(sensors_of(tags, info))
            self._choice.choose(OWN, tuple(dict.fromkeys(self.lanes + added)))
        else:
            self._choice.choose(OWN, with_tags_on(self.lanes, index, tags, info))
        self.view.mark_dirty()

    def _list_presets(self) -> None:
        menu = self.tools.presets
        for submenu in menu.findChildren(QMenu):
            submenu.deleteLater()
        menu.clear()
        if self._choice is None:
            return
        menu.addAction(
            "Automatic: follow the diagnosis and the flags", lambda: self.choose(AUTOMATIC)
        )
        menu.addSeparator()
        self._add_presets(menu, self._choice.by_system())
        if by_event := self._choice.by_event():
            self._add_presets(menu.addMenu("By event"), by_event)
        menu.addSeparator()
        menu.addAction("Empty", lambda: self.choose(OWN))

    def _add_presets(self, menu: QMenu, presets: dict[str, Lanes]) -> None:
        for name, lanes in presets.items():
            menu.addAction(plain_caption(name), partial(self.choose, name, lanes))

    def _show_menu(self, index: int, position: QPoint) -> None:
        if index == NO_STRIP:
            return
        menu, lanes = QMenu(self), self.lanes
        for tag in lanes[index]:
            submenu = menu.addMenu(plain_caption(tag))
            submenu.addAction("Remove", partial(self.choose, OWN, without(lanes, index, [tag])))
            add_sensor_items(submenu, self.view, tag)
        menu.addSeparator()
        rest = without(lanes, index, lanes[index])
        menu.addAction("Move to the top", partial(self.choose, OWN, (lanes[index], *rest)))
        menu.addAction("Remove this strip", partial(self.choose, OWN, rest))
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.popup(position)
