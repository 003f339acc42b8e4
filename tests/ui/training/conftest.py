import pytest
from PySide6.QtCore import QEvent, QPoint, QRect, Qt
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QFileDialog,
    QLabel,
    QLineEdit,
    QTextBrowser,
    QWidget,
)

from npp_console.ui.training.menu import TrainingMenu
from tests.drills.texts import ISOLATE_LETDOWN

LEFT = Qt.MouseButton.LeftButton
SHORT_DRILL = """
title = "Short watch"
topic = "A burst tube"
briefing = "Keep watch, and mind the <b>gauges</b>."
hints = ["Look at the steam lines."]
adviser = "off"

[scenario]
duration = 30
malfunction = [{ event = "sgtr", location = "B", at = 2 }]
sensor_fault = [{ tag = "PZR_L_3", kind = "failed_high", at = 4 }]

[answer]
event = "sgtr"
location = "B"
within = 20
"""
SHORT_DRILL += ISOLATE_LETDOWN


class User:
    """Works a window as a person would: by its menus, buttons, lists and dialogs."""

    def __init__(self, window, qtbot):
        self.window, self.view, self.qtbot = window, window.view, qtbot
        self.training = window.findChild(TrainingMenu)

    @property
    def sitting(self):
        return self.training.course.sitting

    @property
    def dialog(self):
        return QApplication.activeModalWidget()

    def settle(self):
        self.view.settle()
        QApplication.processEvents()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def can(self, menu_item):
        self.window.commands.update()
        return self.window.commands.find(menu_item).isEnabled()

    def menu(self, menu_item):
        assert self.can(menu_item)
        self.window.commands.find(menu_item).trigger()
        self.settle()
        return self.dialog

    def click(self, button):
        assert button.isVisible() and button.isEnabled()
        self.qtbot.mouseClick(button, LEFT)
        self.settle()

    def press(self, words, within=None):
        """The visible button that starts with these words, by default in the open dialog."""
        buttons = (within or self.dialog).findChildren(QAbstractButton)
        self.click(next(one for one in buttons if one.text().startswith(words) and one.isVisible()))

    def pick(self, box, words):
        place = box.findText(words, Qt.MatchFlag.MatchStartsWith)
        assert place >= 0, f"{words} is not on offer"
        box.setCurrentIndex(place)

    def pick_row(self, table, words):
        place = next(n for n, line in enumerate(table.lines) if words in " ".join(line.cells))
        index = table.model().index(place, 0)
        table.scrollTo(index)
        self.qtbot.mouseClick(table.viewport(), LEFT, pos=table.visualRect(index).center())
        self.settle()

    def give_path(self, path):
        dialog = self.dialog
        assert isinstance(dialog, QFileDialog)
        dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
        dialog.accept()
        self.settle()

    def panel(self, key):
        self.window.show_panel(key)
        QApplication.processEvents()
        self.settle()
        return self.window.workspace.dock(key).widget()

    def follow_link(self, sheet, name):
        area = QRect(*next(link for link in sheet.page.links if link.name.startswith(name)).area)
        sheet.verticalScrollBar().setValue(area.top())
        point = area.center() - QPoint(0, sheet.verticalScrollBar().value())
        self.qtbot.mouseClick(sheet.viewport(), LEFT, pos=point)
        self.settle()

    def start(self, name):
        """From a briefing. The clock is then stopped, so that times do not depend on the host."""
        self.dialog.name.setCurrentText(name)
        self.view.opened.connect(self.view.pause)
        self.qtbot.keyClick(self.dialog.name, Qt.Key.Key_Return)
        self.settle()
        self.view.opened.disconnect(self.view.pause)

    def wait_until(self, seconds):
        self.view.client.seek(seconds)
        self.settle()

    def declare(self, event, location=None, procedure=None):
        self.press("Declare…", self.sitting.strip)
        panel = self.sitting.declaration
        for box, words in (
            (panel.event_box, event),
            (panel.location, location and f"Location {location}"),
            (panel.procedure, procedure),
        ):
            if words:
                self.pick(box, words)
        self.click(panel.declare)

    def finish(self):
        self.press("Finish…", self.sitting.strip)
        self.press("Finish")
        self.await_debrief()

    def await_debrief(self):
        for _ in range(3):
            self.settle()
        assert self.sitting.debrief

    def reads(self, root=None):
        """Every word in the window's labels, buttons, pages, tooltips and titles."""
        root = root or self.window
        words = [root.windowTitle()]
        for widget in filter(QWidget.isVisible, root.findChildren(QWidget)):
            words.append(widget.toolTip())
            if isinstance(widget, QLabel):
                assert widget.textFormat() == Qt.TextFormat.PlainText or "<" not in widget.text()
            if isinstance(widget, QLabel | QAbstractButton):
                words.append(widget.text())
            elif isinstance(widget, QTextBrowser):
                words.append(widget.toPlainText())
        return "\n".join(words)


@pytest.fixture
def user_of(qtbot):
    return lambda window: User(window, qtbot)


@pytest.fixture
def user(window, user_of):
    return user_of(window)


@pytest.fixture
def short_drill(tmp_path):
    path = tmp_path / "tube-rupture-in-b.toml"
    path.write_text(SHORT_DRILL)
    return path
