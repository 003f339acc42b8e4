"""The scenarios and recordings that ship with the console."""

import tomllib
from pathlib import Path

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QPaintEvent
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from npp_console.plant.shipped import shipped_folder
from npp_console.ui.widgets import plain_tip

SAMPLES = shipped_folder("sample_runs")
FIRST_SAMPLE = SAMPLES / "scenarios" / "tube_rupture_with_drifting_sensor.toml"
_PATH = Qt.ItemDataRole.UserRole
_RECORDINGS = (".csv", ".h5")


class SampleList(QTreeWidget):
    chosen = Signal(Path)

    def __init__(self) -> None:
        super().__init__()
        self.setRootIsDecorated(False)
        self.setHeaderLabels(["Click a sample to play it", "What happens"])
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.ResizeToContents)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setMinimumHeight(60)
        self.itemClicked.connect(self._choose)
        self.itemActivated.connect(self._choose)

    @staticmethod
    def holds(path: Path) -> bool:
        return path.is_relative_to(SAMPLES)

    def paintEvent(self, event: QPaintEvent) -> None:
        """The files are read only if the list is ever looked at, and once it is on screen."""
        if not self.topLevelItemCount():
            QTimer.singleShot(0, self, self.fill)
        super().paintEvent(event)

    def fill(self) -> None:
        self.clear()
        scenarios = sorted(FIRST_SAMPLE.parent.glob("*.toml"), key=lambda p: (p != FIRST_SAMPLE, p))
        for path in scenarios:
            heading = tomllib.loads(path.read_text(encoding="utf-8"))
            self._add(path, heading.get("title", path.stem), heading.get("description", ""))
        for path in sorted(path for path in SAMPLES.rglob("*") if path.suffix in _RECORDINGS):
            self._add(path, path.name, "A recorded run")

    def _add(self, path: Path, title: str, description: str) -> None:
        description = " ".join(description.split())
        item = QTreeWidgetItem(self, [title, description])
        item.setData(0, _PATH, str(path))
        item.setToolTip(1, plain_tip(description))

    def _choose(self, item: QTreeWidgetItem) -> None:
        self.chosen.emit(Path(item.data(0, _PATH)))
