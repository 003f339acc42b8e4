"""Asking the user, and telling them of bad input, without stopping the console."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox, QWidget

from npp_console.plant.errors import InputError
from npp_console.ui.messages import show_problem


def ask(
    parent: QWidget,
    title: str,
    text: str,
    answers: Mapping[str, Callable[[], object]],
    refusal: str = "Cancel",
) -> QMessageBox:
    """The first answer is the main one."""
    box = QMessageBox(QMessageBox.Icon.NoIcon, title, text, parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    for words, run in answers.items():
        button = box.addButton(words, QMessageBox.ButtonRole.AcceptRole)
        button.clicked.connect(lambda _=False, run=run: run())
        if not box.defaultButton():
            button.setProperty("primary", True)
            button.style().polish(button)
            box.setDefaultButton(button)
    box.addButton(refusal, QMessageBox.ButtonRole.RejectRole)
    box.open()
    return box


@contextmanager
def reporting(parent: QWidget, title: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        show_problem(parent, title, str(error))
