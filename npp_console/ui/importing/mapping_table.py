"""The table in which each of a plant's sensors is given a column and a unit."""

import math
from collections.abc import Callable

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtWidgets import (
    QComboBox,
    QHeaderView,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from npp_console.plant.definition import Plant, Sensor
from npp_console.plant.units import display_unit, gauge_unit, kindred_units
from npp_console.runs.proposal import Pairing, Preview, likely_unit

SENSOR, COLUMN, UNIT, FIRST_VALUE, EXPECTED = range(5)
NO_COLUMN = "(none)"


class MappingTable(QTableWidget):
    edited = Signal()

    def __init__(self) -> None:
        super().__init__(0, 5)
        self.setHorizontalHeaderLabels(
            ["Instrument", "Column in the file", "Unit in the file", "First value", "Expected"]
        )
        self.verticalHeader().hide()
        header = self.horizontalHeader()
        header.setDefaultSectionSize(130)
        for column in (SENSOR, COLUMN):
            header.setSectionResizeMode(column, QHeaderView.ResizeMode.Stretch)
        self.setEditTriggers(QTableWidget.EditTrigger.AllEditTriggers)
        self.setItemDelegate(_ChoiceDelegate(self, self._choices))
        self.cellChanged.connect(self._follow_edit)
        self._sensors: tuple[Sensor, ...] = ()
        self._preview: Preview | None = None
        self._positions: dict[str, int] = {}

    def show_plant(self, plant: Plant, preview: Preview, pairings: dict[str, Pairing]) -> None:
        self._sensors, self._preview = plant.sensors, preview
        self._positions = {column.heading: index for index, column in enumerate(preview.columns)}
        self.blockSignals(True)
        self.setRowCount(len(plant.sensors))
        for row, sensor in enumerate(plant.sensors):
            pairing = pairings.get(sensor.tag)
            heading = preview.columns[pairing.position].heading if pairing else NO_COLUMN
            texts = (
                f"{sensor.name} ({sensor.tag})",
                heading,
                pairing.unit if pairing else sensor.unit,
                self._first_value(heading),
                _expected(sensor),
            )
            for column, text in enumerate(texts):
                item = QTableWidgetItem(text)
                if column not in (COLUMN, UNIT):
                    item.setFlags(Qt.ItemFlag.ItemIsEnabled)
                self.setItem(row, column, item)
        self.blockSignals(False)
        self.edited.emit()

    def chosen_columns(self) -> dict[str, str]:
        """By tag; empty for a sensor that the file lacks."""
        headings = (self.text(row, COLUMN) for row in range(len(self._sensors)))
        return {
            sensor.tag: "" if heading == NO_COLUMN else heading
            for sensor, heading in zip(self._sensors, headings, strict=True)
        }

    def chosen_units(self) -> dict[str, str]:
        return {
            sensor.tag: self.text(row, UNIT)
            for row, sensor in enumerate(self._sensors)
            if self.text(row, COLUMN) != NO_COLUMN and self.text(row, UNIT)
        }

    def text(self, row: int, column: int) -> str:
        item = self.item(row, column)
        return item.text() if item else ""

    def _choices(self, row: int, column: int) -> list[str]:
        if column == COLUMN:
            return [NO_COLUMN, *self._positions]
        unit = self._sensors[row].unit
        others = (gauge_unit(unit), *kindred_units(unit))
        return [unit, *(other.symbol for other in others if other)]

    def _follow_edit(self, row: int, column: int) -> None:
        if column != COLUMN or self._preview is None:
            return
        heading = self.text(row, COLUMN)
        model = self.model()
        model.setData(model.index(row, FIRST_VALUE), self._first_value(heading))
        if heading in self._positions:
            unit = likely_unit(self._preview, self._positions[heading], self._sensors[row])
            model.setData(model.index(row, UNIT), unit)
        self.edited.emit()

    def _first_value(self, heading: str) -> str:
        if self._preview is None or heading not in self._positions:
            return ""
        return figure(self._preview.first_value(self._positions[heading]))


class _ChoiceDelegate(QStyledItemDelegate):
    def __init__(self, parent: QWidget, choices: Callable[[int, int], list[str]]) -> None:
        super().__init__(parent)
        self._choices = choices

    def createEditor(
        self,
        parent: QWidget,
        option: QStyleOptionViewItem,
        index: QModelIndex | QPersistentModelIndex,
    ) -> QWidget:
        box = QComboBox(parent, editable=index.column() == UNIT)
        box.addItems(self._choices(index.row(), index.column()))
        box.activated.connect(lambda: self.commitData.emit(box))
        return box


def figure(value: float) -> str:
    return "—" if math.isnan(value) else f"{value:.6g}"


def _expected(sensor: Sensor) -> str:
    symbol = display_unit(sensor.unit, "SI").symbol
    if sensor.normal:
        return f"about {sensor.normal:g} {symbol}"
    return f"{sensor.low:g} to {sensor.high:g} {symbol}"
