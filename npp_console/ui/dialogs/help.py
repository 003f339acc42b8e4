"""The sheet of keys, and what the console is."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QMessageBox,
    QTreeWidget,
    QTreeWidgetItem,
    QVBoxLayout,
    QWidget,
)

from npp_console.ui.actions import ActionTable
from npp_console.ui.widgets import resize_within_screen, scaled_font

DISCLAIMER = "For training and research. Not qualified to operate a plant."
_MOUSE = (
    ("Read the values at a time", "Point at a trend"),
    ("Place a cursor; two give differences", "Click a trend"),
    ("Zoom in time", "Wheel"),
    ("Look back", "Drag a trend"),
    ("Plot a sensor", "Double-click it, or drag it in"),
    ("Overrule, fail or remove a sensor", "Right-click it"),
)


class KeySheet(QDialog):
    def __init__(self, actions: ActionTable, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Keys and mouse")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        groups: dict[str, list[tuple[str, str]]] = {}
        for item, action in actions.entries.items():
            if action.keys:
                keys = item.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
                groups.setdefault(action.menu.partition("/")[0], []).append((action.text, keys))
        self.tree = QTreeWidget(columnCount=2)
        self.tree.setHeaderHidden(True)
        self.tree.setRootIsDecorated(False)
        for title, rows in (*groups.items(), ("Mouse", list(_MOUSE))):
            group = QTreeWidgetItem(self.tree, [title.replace("&", "")])
            group.setFont(0, scaled_font(self.font(), 1, bold=True))
            for text, keys in rows:
                QTreeWidgetItem(group, [text.replace("&", "").rstrip("…"), keys])
        self.tree.expandAll()
        self.tree.resizeColumnToContents(0)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        buttons.rejected.connect(self.reject)
        column = QVBoxLayout(self)
        column.addWidget(self.tree)
        column.addWidget(buttons)
        resize_within_screen(self, 560, 640)


def show_about(parent: QWidget) -> None:
    from importlib.metadata import version

    text = (
        f"NPP Console {version('npp-console')}\n\n"
        f"Live accident diagnosis and operator training for pressurized water reactors.\n\n"
        f"{DISCLAIMER} Its procedures are generic training material."
    )
    box = QMessageBox(QMessageBox.Icon.NoIcon, "About NPP Console", text, parent=parent)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.open()
