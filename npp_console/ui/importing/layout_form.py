"""The window's counterpart of the options that say how a table is read."""

import math

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QFormLayout, QHBoxLayout, QLineEdit, QWidget

from npp_console.plant.errors import InputError
from npp_console.plant.layout import TableLayout

_AUTOMATIC = "Automatic"
_CHOICES = {
    "dates": ("Dates", {"Day first": "day-first", "Month first": "month-first"}),
    "decimal": ("Decimal mark", {"Point": "point", "Comma": "comma"}),
    "duplicates": ("Repeated names", {"Read the first": "first", "Read the last": "last"}),
}
# Messages name the command line's options; here the fields stand for them.
_FIELD_OF_OPTION = {
    "--time-scale": "'Seconds per unit'",
    "--time": "'Time column'",
    "--dates day-first or --dates month-first": "'Dates'",
    "--decimal comma or --decimal point": "'Decimal mark'",
    "--duplicates first or --duplicates last": "'Repeated names'",
    "--sheet": "'Sheet'",
    " Give your own plant with --plant, or map the columns in the console.": "",
}


def in_window_terms(message: str) -> str:
    for option, field in _FIELD_OF_OPTION.items():
        message = message.replace(option, field)
    return message[:1].upper() + message[1:] if ": " not in message else message


class LayoutForm(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.time, self.time_scale, self.sheet = (
            QLineEdit(placeholderText=_AUTOMATIC) for _ in range(3)
        )
        self.choices = {key: QComboBox() for key in _CHOICES}
        typed, chosen = QFormLayout(), QFormLayout()
        fields = {
            "Time column": self.time,
            "Seconds per unit": self.time_scale,
            "Sheet": self.sheet,
        }
        for title, field in fields.items():
            typed.addRow(title, field)
            field.editingFinished.connect(self._note_edit)
        for key, (title, options) in _CHOICES.items():
            box = self.choices[key]
            for text, value in {_AUTOMATIC: None, **options}.items():
                box.addItem(text, value)
            box.currentIndexChanged.connect(self._note_edit)
            chosen.addRow(title, box)
        columns = QHBoxLayout(self)
        columns.setContentsMargins(0, 0, 0, 0)
        columns.addLayout(typed, 1)
        columns.addSpacing(12)
        columns.addLayout(chosen, 1)
        self._last = self._entries()

    def table_layout(self) -> TableLayout:
        entries = self._entries()
        if text := self.time_scale.text().strip():
            try:
                seconds = float(text.replace(",", "."))
            except ValueError:
                seconds = math.nan
            if not 0 < seconds < math.inf:
                raise InputError(f"Seconds per unit should be a number above 0, not '{text}'.")
            entries["time_scale"] = seconds
        return TableLayout.model_validate(entries)

    def _entries(self) -> dict[str, object]:
        typed = {"time": self.time, "time_scale": self.time_scale, "sheet": self.sheet}
        return {
            **{key: field.text().strip() or None for key, field in typed.items()},
            **{key: box.currentData() for key, box in self.choices.items()},
        }

    def _note_edit(self) -> None:
        if self._entries() != self._last:
            self._last = self._entries()
            self.changed.emit()
