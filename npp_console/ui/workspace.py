"""The docks: where each panel starts, and a layout that is saved and can be reset."""

from dataclasses import dataclass
from typing import Literal

from PySide6.QtCore import QByteArray, Qt
from PySide6.QtWidgets import QDockWidget, QHBoxLayout, QMainWindow, QTabWidget, QWidget

from npp_console.ui.panel import Panel
from npp_console.ui.widgets import plain_label, tool_button

Place = Literal["upper left", "left", "centre", "bottom", "upper right", "right"]

_COLUMNS: tuple[tuple[Place, Place], ...] = (
    ("upper left", "left"),
    ("centre", "bottom"),
    ("upper right", "right"),
)
_COLUMN_SHARES = (0.19, 0.535, 0.275)
_UPPER_SHARES = (0.3, 0.72, 0.31)
_AREA = Qt.DockWidgetArea.TopDockWidgetArea
_LAYOUT_VERSION = 1


class _TitleBar(QWidget):
    """It takes no mouse events, so the dock is dragged and floated by it as usual."""

    def __init__(self, dock: QDockWidget) -> None:
        super().__init__()
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        close = tool_button("×", "Close; the View menu brings it back", dock.close)
        close.setAutoRaise(True)
        close.setFixedHeight(self.fontMetrics().height() + 10)
        self._parts = plain_label(dock.windowTitle().upper(), "caption"), close
        row = QHBoxLayout(self)
        row.setContentsMargins(10, 0, 0, 0)
        for part in self._parts:
            row.addWidget(part, int(part is not close))

    def set_bare(self, bare: bool) -> None:
        """Emptied, it has no height. Qt asks for its size too often for Python to answer."""
        for part in self._parts:
            part.setHidden(bare)


@dataclass(frozen=True)
class _Entry:
    dock: QDockWidget
    title_bar: _TitleBar
    place: Place
    adviser: bool


class Workspace(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.setWindowFlags(Qt.WindowType.Widget)
        self.setDockOptions(self.DockOption.AllowNestedDocks | self.DockOption.AllowTabbedDocks)
        self.setTabPosition(Qt.DockWidgetArea.AllDockWidgetAreas, QTabWidget.TabPosition.North)
        self._entries: dict[str, _Entry] = {}
        self._withheld: list[QDockWidget] = []
        self._arranged = False
        self.adviser_hidden = False
        self.rearranging = False

    def add(self, key: str, title: str, panel: QWidget, place: Place, adviser: bool) -> QDockWidget:
        dock = QDockWidget(title, self)
        dock.setObjectName(key)
        dock.setWidget(panel)
        panel.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        dock.topLevelChanged.connect(self._fit_title_bars)
        dock.visibilityChanged.connect(lambda shown: self._on_visibility(panel, shown))
        neighbours = [entry.dock for entry in self._entries.values() if entry.place == place]
        title_bar = _TitleBar(dock)
        dock.setTitleBarWidget(title_bar)
        self._entries[key] = _Entry(dock, title_bar, place, adviser)
        if not self._arranged:
            return dock
        self.addDockWidget(_AREA, dock)
        if neighbours:
            self.tabifyDockWidget(neighbours[0], dock)
            neighbours[0].raise_()
        self.hide_adviser(self.adviser_hidden)
        return dock

    def remove(self, key: str) -> None:
        dock = self._entries.pop(key).dock
        self._withheld = [other for other in self._withheld if other is not dock]
        self.removeDockWidget(dock)
        dock.deleteLater()
        self._fit_title_bars()

    def dock(self, key: str) -> QDockWidget:
        return self._entries[key].dock

    def may_show(self, key: str) -> bool:
        return key in self._entries and not (self.adviser_hidden and self._entries[key].adviser)

    def bring_forward(self, key: str) -> None:
        if self.may_show(key):
            self.dock(key).show()
            self.dock(key).raise_()
            self._fit_title_bars()

    def hide_adviser(self, hidden: bool) -> None:
        self.adviser_hidden = hidden
        for entry in self._entries.values():
            entry.dock.toggleViewAction().setEnabled(not (hidden and entry.adviser))
            if hidden and entry.adviser and not entry.dock.isHidden():
                self._withheld.append(entry.dock)
                entry.dock.hide()
        while self._withheld and not hidden:
            self._withheld.pop().show()
        self._fit_title_bars()

    def set_rearranging(self, rearranging: bool) -> None:
        self.rearranging = rearranging
        self._fit_title_bars()

    def saved_layout(self) -> QByteArray:
        """Panels that a drill holds back are not the user's choice, so they are saved as shown."""
        hidden = self.adviser_hidden
        self.hide_adviser(False)
        layout = self.saveState(_LAYOUT_VERSION)
        self.hide_adviser(hidden)
        return layout

    def arrange(self, saved: QByteArray) -> None:
        self.reset_layout()
        if not saved.isEmpty():
            self.restoreState(saved, _LAYOUT_VERSION)
            self.hide_adviser(self.adviser_hidden)

    def reset_layout(self) -> None:
        places: dict[Place, list[QDockWidget]] = {}
        for entry in self._entries.values():
            entry.dock.setFloating(False)
            self.removeDockWidget(entry.dock)
            places.setdefault(entry.place, []).append(entry.dock)
        columns = [[places[place][0] for place in pair if place in places] for pair in _COLUMNS]
        for column in filter(None, columns):
            self.addDockWidget(_AREA, column[0], Qt.Orientation.Horizontal)
        for column in columns:
            if len(column) == 2:
                self.splitDockWidget(column[0], column[1], Qt.Orientation.Vertical)
        for first, *others in places.values():
            first.show()
            for dock in others:
                self.tabifyDockWidget(first, dock)
                dock.show()
            first.raise_()
        self._arranged = True
        self._withheld.clear()
        self._share_out(columns)
        self.hide_adviser(self.adviser_hidden)

    def _share_out(self, columns: list[list[QDockWidget]]) -> None:
        size = self.window().size()
        for column, width, upper in zip(columns, _COLUMN_SHARES, _UPPER_SHARES, strict=True):
            self.resizeDocks(column[:1], [int(width * size.width())], Qt.Orientation.Horizontal)
            if len(column) == 2:
                heights = [int(share * size.height()) for share in (upper, 1 - upper)]
                self.resizeDocks(column, heights, Qt.Orientation.Vertical)

    def _on_visibility(self, panel: QWidget, shown: bool) -> None:
        if shown and isinstance(panel, Panel):
            panel.view.mark_dirty()
        self._fit_title_bars()

    def _fit_title_bars(self) -> None:
        """A tab already names its panel, so its title bar shows only as a handle to drag."""
        if not self._arranged:
            return
        for entry in self._entries.values():
            dock = entry.dock
            tabbed = any(not other.isHidden() for other in self.tabifiedDockWidgets(dock))
            bare = tabbed and not self.rearranging and not dock.isFloating()
            entry.title_bar.set_bare(bare)
