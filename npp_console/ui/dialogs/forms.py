"""The frame of a small dialog, and the fields that several dialogs share."""

from collections.abc import Iterable

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QDoubleSpinBox,
    QFormLayout,
    QVBoxLayout,
    QWidget,
)

from npp_console.ui.widgets import plain_label

_MOST_DECIMALS = 9


class FormDialog(QDialog):
    def __init__(self, parent: QWidget | None, title: str, introduction: str, verb: str) -> None:
        super().__init__(parent.window() if parent else None)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(460)
        self.form = QFormLayout()
        self.buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.main_button = self.buttons.addButton(verb, QDialogButtonBox.ButtonRole.AcceptRole)
        self.main_button.setProperty("primary", True)
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
        self.column = QVBoxLayout(self)
        self.column.setSpacing(10)
        self.column.addWidget(plain_label(introduction, "muted", wrap=True))
        self.column.addLayout(self.form)
        self.column.addWidget(self.buttons)
        # Or Enter would cancel, in a dialog whose main button starts out disabled.
        self.buttons.button(QDialogButtonBox.StandardButton.Cancel).setAutoDefault(False)
        self.main_button.setDefault(True)


def choice_box(choices: Iterable[tuple[str, object]]) -> QComboBox:
    """Each choice is its words and its value."""
    box = QComboBox()
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    box.setMinimumContentsLength(6)
    box.setMaxVisibleItems(24)
    fill_choices(box, choices)
    return box


def fill_choices(box: QComboBox, choices: Iterable[tuple[str, object]]) -> None:
    box.clear()
    for words, value in choices:
        box.addItem(words, value)


def number_box(
    low: float, high: float, value: float, unit: str = "", decimals: int = 0
) -> QDoubleSpinBox:
    box = QDoubleSpinBox()
    box.setDecimals(decimals)
    box.setRange(low, high)
    box.setValue(value)
    box.setSuffix(f" {unit}" if unit else "")
    return box


def show_choice(box: QComboBox, value: object) -> None:
    box.setCurrentIndex([box.itemData(index) for index in range(box.count())].index(value))


def show_number(box: QDoubleSpinBox, value: float) -> None:
    """The box is widened to hold it, so that what a file says is not rounded or clipped."""
    decimals = np.format_float_positional(value, _MOST_DECIMALS).partition(".")[2].rstrip("0")
    box.setDecimals(max(box.decimals(), len(decimals)))
    box.setRange(min(box.minimum(), value), max(box.maximum(), value))
    box.setValue(value)
