"""Asking the user without stopping the console."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox, QWidget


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
