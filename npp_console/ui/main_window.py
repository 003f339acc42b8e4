"""The console's window: a banner, docked panels and the transport."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction, QCloseEvent, QDragEnterEvent, QDropEvent, QResizeEvent
from PySide6.QtWidgets import QDockWidget, QMainWindow, QVBoxLayout, QWidget

from npp_console.plant.layout import TableLayout
from npp_console.session.client import SessionClient
from npp_console.session.requests import FollowFile, OpenFile, Request, Simulate
from npp_console.ui.actions import Action, ActionTable
from npp_console.ui.banner.banner import Banner
from npp_console.ui.crashes import ErrorReporter
from npp_console.ui.dialogs.help import DISCLAIMER
from npp_console.ui.extensions import install_extensions
from npp_console.ui.files import Files
from npp_console.ui.icons import application_icon
from npp_console.ui.menus import FILE, PANELS, add_menus
from npp_console.ui.messages import reporting
from npp_console.ui.panels.confidence import ConfidencePanel
from npp_console.ui.panels.notice import NoticeBar
from npp_console.ui.panels.probabilities import ProbabilityPanel
from npp_console.ui.panels.samples import SampleList
from npp_console.ui.panels.sensors import SensorPanel
from npp_console.ui.panels.transport import Transport
from npp_console.ui.panels.why import WhyPanel
from npp_console.ui.preferences import Preferences
from npp_console.ui.style import apply_theme
from npp_console.ui.theme import LIGHT, THEMES, Theme
from npp_console.ui.trends.panel import TrendsPanel
from npp_console.ui.units import Units
from npp_console.ui.view_model import ViewModel
from npp_console.ui.widgets import plain_label
from npp_console.ui.workspace import Place, Workspace

_NAME = "NPP Console"
_SHARE_OF_SCREEN = 0.94


class MainWindow(QMainWindow):
    closing = Signal()

    def __init__(self, client: SessionClient, preferences: Preferences) -> None:
        super().__init__()
        self.preferences = preferences
        self.view = view = ViewModel(client, self)
        theme = THEMES.get(preferences.text("theme"), LIGHT)
        apply_theme(theme)
        view.set_appearance(theme, Units("US" if preferences.text("units") == "US" else "SI"))
        self.plant: str | None = None
        """The plant that the user chose for their tables; None lets each file's columns choose."""
        self.unmatched_handler: Callable[[Path, str], None] | None = None
        self.open_handlers: list[Callable[[Path], bool]] = []
        """Each may claim a file that is not a run, such as a drill."""
        self.may_replace: Callable[[Callable[[], None]], None] = lambda go_ahead: go_ahead()
        """A drill puts a question here, so that a stray click cannot end it."""
        self.errors = ErrorReporter(self, preferences.log_path)
        self.commands = ActionTable(self)
        self._panel_items: dict[str, QAction] = {}

        self.banner, self.notice = Banner(view), NoticeBar()
        self.workspace, self.transport = Workspace(), Transport(view)
        self.trends, self.sensors, self.why = TrendsPanel(view), SensorPanel(view), WhyPanel(view)
        self.probabilities, self.confidence = ProbabilityPanel(view), ConfidencePanel(view)
        self.samples = SampleList()
        self.files = Files(self)
        self._assemble()
        self._connect()
        if not self.restoreGeometry(preferences.blob("geometry")):
            self.resize(self.screen().availableSize() * _SHARE_OF_SCREEN)
        self.workspace.arrange(preferences.blob("layout"))

    def open(
        self,
        path: Path,
        plant: str | None = None,
        follow: bool = False,
        layout: TableLayout | None = None,
        trends_only: bool = False,
    ) -> None:
        """Start playing a file. What is open stays open until this one has been read."""
        if any(handler(path) for handler in self.open_handlers):
            return
        is_ours = path.suffix.lower() == ".toml" or self.samples.holds(path)
        plant = plant or (None if is_ours else self.plant)
        if follow:
            self.begin(FollowFile(path, plant, layout), f"Waiting for rows in {path.name}…")
        else:
            self.begin(OpenFile(path, plant, layout, trends_only), f"Opening {path.name}…")

    def begin(self, request: Request, news: str) -> None:
        def go_ahead() -> None:
            self.view.open(request)
            self.notice.tell(news)
            # Once a run is chosen, the list must not hide its alarms.
            if not self.samples.visibleRegion().isEmpty():
                self.show_panel("alarms")

        self.may_replace(go_ahead)

    def compose_scenario(self) -> None:
        from npp_console.ui.dialogs.scenario import ScenarioDialog

        ScenarioDialog(self).open()

    def can_edit_scenario(self) -> bool:
        """Not a drill's or an exercise's, which would give away the answer."""
        history, request = self.view.history, self.view.client.request
        shown = history and history.info.kind == "simulation" and not history.info.concealed
        return bool(shown) and isinstance(request, OpenFile | Simulate)

    def edit_scenario(self) -> None:
        from npp_console.simulator.scenario import load_scenario
        from npp_console.ui.dialogs.scenario import ScenarioDialog

        match self.view.client.request:
            case Simulate(scenario=scenario):
                ScenarioDialog(self, scenario).open()
            case OpenFile(path=path):
                with reporting(self, "Cannot edit that scenario"):
                    ScenarioDialog(self, load_scenario(path), path).open()

    def add_actions(self, *actions: Action) -> None:
        for action in actions:
            self.commands.add(action)

    def add_panel(
        self,
        key: str,
        title: str,
        panel: QWidget,
        place: Place,
        shortcut: str = "",
        adviser: bool = False,
    ) -> QDockWidget:
        """An `adviser` panel shows what the model says, so a drill can hold it back."""
        show, allowed = partial(self.show_panel, key), partial(self.workspace.may_show, key)
        dock = self.workspace.add(key, title, panel, place, adviser)
        self._panel_items[key] = self.commands.add(Action(PANELS, title, show, shortcut, allowed))
        return dock

    def remove_panel(self, key: str) -> None:
        self.commands.remove(self._panel_items.pop(key))
        self.workspace.remove(key)

    def show_panel(self, key: str) -> None:
        self.workspace.bring_forward(key)

    def set_appearance(self, theme: Theme, units: Units) -> None:
        if theme is not self.view.theme:
            apply_theme(theme)
        self.view.set_appearance(theme, units)
        self.preferences.store("theme", theme.name)
        self.preferences.store("units", units.system)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.banner.fit(self.height())

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(any(url.isLocalFile() for url in event.mimeData().urls()))

    def dropEvent(self, event: QDropEvent) -> None:
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        if paths and paths[0].is_dir():
            self.files.use_plant(paths[0])
        elif paths:
            self.open(paths[0])

    def closeEvent(self, event: QCloseEvent) -> None:
        self.preferences.store("geometry", self.saveGeometry())
        self.preferences.store("layout", self.workspace.saved_layout())
        self.closing.emit()
        self.hide()
        self.trends.loader.close()
        self.view.close()
        super().closeEvent(event)

    def _assemble(self) -> None:
        self.setWindowTitle(_NAME)
        self.setWindowIcon(application_icon())
        self.setAcceptDrops(True)
        centre = QWidget()
        self.setCentralWidget(centre)
        column = QVBoxLayout(centre)
        column.setContentsMargins(6, 0, 6, 4)
        column.setSpacing(5)
        for part in (self.banner, self.workspace, self.notice, self.transport):
            column.addWidget(part, int(part is self.workspace))
        self._disclaimer = plain_label(f"{DISCLAIMER}  ", "muted")
        self.menuBar().setCornerWidget(self._disclaimer, Qt.Corner.TopRightCorner)

        add_menus(self)
        self.add_panel("trends", "Trends", self.trends, "centre", "Ctrl+1")
        self.add_panel("sensors", "Sensors", self.sensors, "left", "Ctrl+2")
        self.add_panel("why", "Why", self.why, "upper right", "Ctrl+3", adviser=True)
        self.add_panel("softmax", "Probabilities", self.probabilities, "upper left", adviser=True)
        self.add_panel(
            "confidence", "Confidence", self.confidence, "centre", "Ctrl+4", adviser=True
        )
        install_extensions(self)
        self.add_panel("samples", "Samples", self.samples, "bottom", "Ctrl+0")
        self.add_actions(Action(FILE, "&Quit", self.close, "Ctrl+Q", starts_group=True))
        self.trends.setFocus()

    def _connect(self) -> None:
        view = self.view
        self.banner.panel_requested.connect(self.show_panel)
        self.samples.chosen.connect(self.open)
        view.trend_requested.connect(lambda: self.show_panel("trends"))
        view.procedure_requested.connect(lambda: self.show_panel("procedure"))
        for signal in (view.opened, view.restrictions_changed):
            signal.connect(self._follow_session)
        view.transport_changed.connect(self.commands.update)

    def _follow_session(self) -> None:
        self.setWindowTitle(" – ".join(filter(None, (self.view.title, _NAME))))
        self.workspace.hide_adviser(self.view.restrictions.hide_adviser)
        self.commands.update()
