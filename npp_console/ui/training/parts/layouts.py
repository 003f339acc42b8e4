"""Shorthand for buttons, rows and titled boxes."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QBoxLayout,
    QDockWidget,
    QFrame,
    QHBoxLayout,
    QLayout,
    QPushButton,
    QVBoxLayout,
    QWidget,
)

from npp_console.ui.dialogs.forms import FormDialog
from npp_console.ui.widgets import plain_label

Part = QWidget | QLayout | None
"""None is a space that stretches."""


def push_button(
    text: str, run: Callable[[], object], tip: str = "", primary: bool = False
) -> QPushButton:
    button = QPushButton(text, autoDefault=False)
    button.setToolTip(tip)
    button.setProperty("primary", primary)
    button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    button.clicked.connect(lambda: run())
    return button


def keep_enter_for_main_button(dialog: FormDialog) -> None:
    """Qt gives Enter to Cancel if the main button is disabled when the dialog opens."""
    for button in dialog.findChildren(QPushButton):
        button.setAutoDefault(button is dialog.main_button)
    dialog.main_button.setDefault(True)


def row(*parts: Part, grow: Part = None) -> QHBoxLayout:
    layout = QHBoxLayout()
    _fill(layout, parts, grow)
    return layout


def column(*parts: Part, grow: Part = None, margin: int = 0) -> QVBoxLayout:
    layout = QVBoxLayout()
    _fill(layout, parts, grow)
    layout.setContentsMargins(margin, margin, margin, margin)
    return layout


def holder(layout: QLayout) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def card(title: str, *parts: Part) -> QDockWidget:
    """A titled box. As a fixed dock, it is dressed like the main window's panels."""
    body = QFrame()
    body.setLayout(column(plain_label(title.upper(), "caption"), *parts, margin=8))
    box = QDockWidget(features=QDockWidget.DockWidgetFeature.NoDockWidgetFeatures)
    box.setTitleBarWidget(QWidget())
    box.setWidget(body)
    return box


def _fill(layout: QBoxLayout, parts: tuple[Part, ...], grow: Part) -> None:
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(6)
    for part in parts:
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, QLayout):
            layout.addLayout(part, int(part is grow))
        else:
            layout.addWidget(part, int(part is grow))
