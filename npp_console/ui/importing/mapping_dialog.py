"""The dialog for a table that cannot be read as a plant's run as it stands."""

import math
from collections import Counter
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QCompleter,
    QDialog,
    QDialogButtonBox,
    QHBoxLayout,
    QPushButton,
    QTableWidget,
    QTableWidgetItem,
    QVBoxLayout,
    QWidget,
)

from npp_console.plant.catalog import built_in_ids, load_plant
from npp_console.plant.errors import InputError
from npp_console.runs.mappings import ColumnMapping
from npp_console.runs.matching import LEAST_SHARE
from npp_console.runs.proposal import Preview
from npp_console.session.requests import OpenFile
from npp_console.ui.files import ask_for_path
from npp_console.ui.importing.job import Job
from npp_console.ui.importing.layout_form import LayoutForm, in_window_terms
from npp_console.ui.importing.mapping_table import MappingTable, figure
from npp_console.ui.importing.tasks import Confirm, Proposals, Propose
from npp_console.ui.widgets import plain_label, resize_within_screen

_PREVIEW_ROWS = 4
_PREVIEW_COLUMNS = 200


class MappingDialog(QDialog):
    chosen = Signal(object)
    """The request that opens the file as the user has decided."""

    def __init__(self, parent: QWidget, path: Path, reason: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(f"How to read {path.name}")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._path = path
        self._proposals: Proposals | None = None
        self._user_chose_plant = False
        self._job = Job(self)
        self._job.finished.connect(self._take_result)
        self._job.failed.connect(self._show_problem)

        self.preview = QTableWidget()
        self.preview.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.preview.verticalHeader().hide()
        self.form = LayoutForm()
        self.form.changed.connect(self._propose)
        self.plants = QComboBox()
        for plant_id in built_in_ids():
            self.plants.addItem(load_plant(plant_id).plant.name, plant_id)
        self.plants.activated.connect(self._choose_plant)
        self.mapping = MappingTable()
        self.mapping.edited.connect(self._update_status)
        self.status = plain_label(role="heading", wrap=True)
        self.remember = QCheckBox("Remember this for files with the same columns")
        self.remember.setChecked(True)
        self.open_button = QPushButton("Open and diagnose")
        self.trends_button = QPushButton("View as trends only")
        self._arrange(reason)
        self._propose()

    def done(self, result: int) -> None:
        self._job.stop()
        super().done(result)

    def add_plant(self, folder: Path) -> None:
        try:
            plant = load_plant(folder).plant
        except InputError as error:
            self._show_problem(str(error))
            return
        self.plants.addItem(plant.name, str(folder.resolve()))
        self.plants.setCurrentIndex(self.plants.count() - 1)
        self._user_chose_plant = True
        self._propose()

    def _arrange(self, reason: str) -> None:
        own_plant = QPushButton("Your own plant…", autoDefault=False)
        own_plant.clicked.connect(self._browse_for_plant)
        plant_row = QHBoxLayout()
        plant_row.addWidget(plain_label("Plant"))
        plant_row.addWidget(self.plants, 1)
        plant_row.addWidget(own_plant)

        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        buttons.rejected.connect(self.reject)
        for button in (self.trends_button, self.open_button):
            buttons.addButton(button, QDialogButtonBox.ButtonRole.ActionRole)
        for each in buttons.findChildren(QPushButton):
            # Enter in a field applies that field; it must not also confirm a proposal unread.
            each.setAutoDefault(False)
        self.open_button.setProperty("primary", True)
        self.open_button.clicked.connect(self._confirm)
        self.trends_button.clicked.connect(self._view_trends)
        last_row = QHBoxLayout()
        last_row.addWidget(self.remember)
        last_row.addWidget(buttons, 1)

        self.preview.setFixedHeight(self.fontMetrics().height() * 9)
        self.preview.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)
        column = QVBoxLayout(self)
        column.addWidget(plain_label(in_window_terms(reason), role="muted", wrap=True))
        column.addWidget(self.preview)
        column.addWidget(self.form)
        column.addLayout(plant_row)
        column.addWidget(self.mapping, 1)
        column.addWidget(self.status)
        column.addLayout(last_row)
        resize_within_screen(self, 1000, 690)

    def _browse_for_plant(self) -> None:
        ask_for_path(self, "Choose a plant's folder", "", self._path.parent, self.add_plant)

    def _propose(self) -> None:
        self.open_button.setEnabled(False)
        self.trends_button.setEnabled(False)
        plants = tuple(self.plants.itemData(index) for index in range(self.plants.count()))
        try:
            self._job.start(Propose(self._path, self.form.table_layout(), plants))
        except InputError as error:
            self._show_problem(str(error))
        else:
            self.status.setText("Reading the file…")

    def _take_result(self, result: Proposals | ColumnMapping) -> None:
        if isinstance(result, ColumnMapping):
            self.chosen.emit(OpenFile(self._path, result.plant, result.layout))
            self.accept()
            return
        earlier, self._proposals = self._proposals, result
        self._show_preview(result.preview)
        if not self._user_chose_plant:
            shares = {
                name: len(pairings) / len(load_plant(name).plant.sensors)
                for name, pairings in result.by_plant.items()
            }
            self.plants.setCurrentIndex(self.plants.findData(max(shares, key=shares.__getitem__)))
        if earlier and _offers_the_same(earlier, result):
            self._update_status()
        else:
            self._show_proposal()

    def _show_preview(self, preview: Preview) -> None:
        headings = [column.heading for column in preview.columns]
        self.form.time.setCompleter(QCompleter(headings, self))
        shown = headings[:_PREVIEW_COLUMNS]
        rows = min(_PREVIEW_ROWS, len(preview.time))
        self.preview.setRowCount(rows)
        self.preview.setColumnCount(len(shown) + 1)
        self.preview.setHorizontalHeaderLabels(
            ["Seconds" if preview.time_heading else "Row", *shown]
        )
        for row in range(rows):
            for column, value in enumerate([preview.time[row], *preview.values[row, : len(shown)]]):
                self.preview.setItem(row, column, QTableWidgetItem(figure(float(value))))
        self.preview.resizeColumnsToContents()

    def _choose_plant(self) -> None:
        self._user_chose_plant = True
        self._show_proposal()

    def _show_proposal(self) -> None:
        name = self.plants.currentData()
        if self._proposals and name in self._proposals.by_plant:
            pairings = self._proposals.by_plant[name]
            self.mapping.show_plant(load_plant(name).plant, self._proposals.preview, pairings)

    def _update_status(self) -> None:
        if self._proposals is None:
            return
        preview, columns = self._proposals.preview, self.mapping.chosen_columns()
        inputs = load_plant(self.plants.currentData()).plant.inputs
        found = sum(bool(columns.get(sensor.tag)) for sensor in inputs)
        needed = math.ceil(LEAST_SHARE * len(inputs))
        twice = [name for name, count in Counter(columns.values()).items() if name and count > 1]
        text = f"{found} of the {len(inputs)} instruments that the model reads have a column."
        if preview.problem:
            text = in_window_terms(preview.problem)
        elif twice:
            text = f"The column {twice[0]} is given to more than one instrument."
        elif found < needed:
            text += f" A diagnosis needs {needed}."
        else:
            text += " Check each column and unit, and click one to change it."
        self.status.setText(text)
        self.open_button.setEnabled(found >= needed and not twice and not preview.problem)
        self.trends_button.setEnabled(len(preview.time) > 0)

    def _show_problem(self, text: str) -> None:
        self.status.setText(in_window_terms(text))

    def _confirm(self) -> None:
        chosen = {"columns": self.mapping.chosen_columns(), "units": self.mapping.chosen_units()}
        layout = self.form.table_layout().model_copy(update=chosen)
        mapping = ColumnMapping(plant=self.plants.currentData(), layout=layout)
        self.status.setText("Checking the file with this mapping…")
        self._job.start(Confirm(self._path, mapping, self.remember.isChecked()))

    def _view_trends(self) -> None:
        self.chosen.emit(OpenFile(self._path, layout=self.form.table_layout(), trends_only=True))
        self.accept()


def _offers_the_same(earlier: Proposals, later: Proposals) -> bool:
    """If so, what the user has changed by hand is kept."""
    same_rows = len(earlier.preview.time) == len(later.preview.time)
    same_columns = earlier.preview.columns == later.preview.columns
    return same_rows and same_columns and earlier.by_plant == later.by_plant
