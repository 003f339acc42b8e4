"""One table of commands drives the menus, the keys and the help sheet."""

from collections.abc import Callable
from dataclasses import dataclass

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

_LAST_MENU = "&Help"


@dataclass(frozen=True)
class Action:
    menu: str
    """A title in the menu bar, or "&Menu/&Submenu"."""
    text: str
    run: Callable[[], object]
    keys: str = ""
    enabled: Callable[[], bool] | None = None
    checked: Callable[[], bool] | None = None
    starts_group: bool = False


class ActionTable:
    def __init__(self, window: QMainWindow) -> None:
        self._window = window
        self._menus: dict[str, QMenu] = {}
        self.entries: dict[QAction, Action] = {}

    def add(self, action: Action) -> QAction:
        menu = self.menu(action.menu)
        if action.starts_group:
            menu.addSeparator()
        item = QAction(action.text, self._window)
        item.setShortcut(QKeySequence(action.keys))
        item.setCheckable(action.checked is not None)
        item.triggered.connect(lambda: self._run(action))
        menu.addAction(item)
        self.entries[item] = action
        return item

    def remove(self, item: QAction) -> None:
        self.menu(self.entries.pop(item).menu).removeAction(item)
        item.deleteLater()

    def find(self, text: str) -> QAction:
        """The item with this text, written without its ampersand."""
        return next(item for item in self.entries if item.text().replace("&", "") == text)

    def menu(self, path: str) -> QMenu:
        if path not in self._menus:
            parent, _, title = path.rpartition("/")
            menu = self._menus[path] = QMenu(title, self._window)
            menu.aboutToShow.connect(self.update)
            if parent:
                self.menu(parent).addMenu(menu)
            elif path != _LAST_MENU and _LAST_MENU in self._menus:
                self._window.menuBar().insertMenu(self._menus[_LAST_MENU].menuAction(), menu)
            else:
                self._window.menuBar().addMenu(menu)
        return self._menus[path]

    def update(self) -> None:
        for item, action in self.entries.items():
            if action.enabled:
                item.setEnabled(action.enabled())
            if action.checked:
                item.setChecked(action.checked())

    def _run(self, action: Action) -> None:
        # A key can arrive before the item has been told that it is no longer allowed.
        if action.enabled is None or action.enabled():
            action.run()
        self.update()
