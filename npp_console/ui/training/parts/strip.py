"""The line under the banner that says what training is going on, and holds its buttons."""

from collections.abc import Callable

from PySide6.QtWidgets import QFrame, QHBoxLayout, QPushButton

from npp_console.ui.training.parts.layouts import push_button
from npp_console.ui.widgets import ElidedLabel, plain_label


class Strip(QFrame):
    def __init__(self, caption: str) -> None:
        super().__init__()
        self.setProperty("role", "notice")
        self.who, self.news = ElidedLabel(role="heading"), ElidedLabel()
        self.figure = plain_label(role="heading")
        self.buttons: dict[str, QPushButton] = {}
        self._row = QHBoxLayout(self)
        self._row.setContentsMargins(10, 3, 4, 3)
        self._row.addWidget(plain_label(caption.upper(), "caption"))
        self._row.addWidget(self.who, 2)
        self._row.addWidget(self.news, 3)
        self._row.addWidget(self.figure)
        self._row.addSpacing(6)

    def add_button(
        self, text: str, run: Callable[[], object], tip: str = "", primary: bool = False
    ) -> QPushButton:
        button = self.buttons[text] = push_button(text, run, tip, primary)
        self._row.addWidget(button)
        return button
