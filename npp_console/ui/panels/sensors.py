"""Every sensor with its consistency bar, worst first. Search it, and drag from it."""

import numpy as np
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QLineEdit, QListView, QMenu, QVBoxLayout

from npp_console.plant.arrays import Ints
from npp_console.ui.panel import Panel
from npp_console.ui.panels.sensor_rows import SensorDelegate, SensorRows
from npp_console.ui.sensor_menu import add_sensor_items
from npp_console.ui.view_model import ViewModel


class SensorPanel(Panel):
    interval = 0.33

    def __init__(self, view: ViewModel) -> None:
        super().__init__(view)
        self.rows = SensorRows(view, self)
        self._matching: Ints = np.empty(0, dtype=int)
        self.search = QLineEdit(placeholderText="Search by tag, name or system")
        self.search.setClearButtonEnabled(True)
        self.list = QListView(uniformItemSizes=True)
        self.list.setDragEnabled(True)
        self.list.setModel(self.rows)
        self.list.setItemDelegate(SensorDelegate(view, self.rows))
        self.list.setSelectionMode(QListView.SelectionMode.ExtendedSelection)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.list.setMinimumSize(170, 60)
        column = QVBoxLayout(self)
        column.setContentsMargins(6, 2, 6, 2)
        column.addWidget(self.search)
        column.addWidget(self.list)
        self.search.textChanged.connect(self._search_again)
        self.search.returnPressed.connect(self._trend_matches)
        self.list.activated.connect(lambda index: view.trend(self.rows.tag(index)))
        self.list.customContextMenuRequested.connect(self._show_menu)
        view.opened.connect(self.rows.clear)

    def rebuild(self) -> None:
        assert self.view.history
        words = self.search.text().casefold().split()
        texts = (
            f"{sensor.tag} {sensor.name} {sensor.group}".casefold()
            for sensor in self.view.history.info.sensors
        )
        self._matching = np.flatnonzero([all(word in text for word in words) for text in texts])
        self.rows.begin_run()

    def redraw(self) -> None:
        self.rows.show(self._matching)
        self.list.viewport().update()

    def _search_again(self) -> None:
        if self.view.ready:
            self.rebuild()
            self.redraw()

    def _trend_matches(self) -> None:
        if self.search.text().strip():
            self.view.trend(*self.rows.tags())
        self.list.setFocus()

    def _show_menu(self, position: QPoint) -> None:
        index = self.list.indexAt(position)
        if not index.isValid():
            return
        selected = [self.rows.tag(one) for one in self.list.selectionModel().selectedRows()]
        tag, menu = self.rows.tag(index), QMenu(self)
        menu.addAction("Plot", lambda: self.view.trend(*(selected or [tag])))
        add_sensor_items(menu, self.view, tag)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.popup(self.list.viewport().mapToGlobal(position))
