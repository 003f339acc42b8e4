"""Training a plant from a folder of runs, while the console goes on."""

from pathlib import Path
from typing import Literal

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import (
    QComboBox,
    QDialog,
    QFormLayout,
    QHBoxLayout,
    QLineEdit,
    QMessageBox,
    QPlainTextEdit,
    QProgressBar,
    QPushButton,
    QVBoxLayout,
    QWidget,
)

from npp_console.learning.own_plant.request import USUAL_UPDATES, TrainingRequest, holds_a_plant
from npp_console.plant.errors import InputError
from npp_console.ui.files import ask_for_path
from npp_console.ui.importing.job import Job
from npp_console.ui.importing.layout_form import LayoutForm, in_window_terms
from npp_console.ui.importing.tasks import Train
from npp_console.ui.widgets import plain_label, resize_within_screen

_INTRODUCTION = (
    "Put your runs in one subfolder for each event, with normal operation in 'normal', or list "
    "them in a labels.csv. Training takes some minutes; the console stays usable meanwhile."
)
_IF_PRESENT: dict[str, Literal["refuse", "replace", "retrain"]] = {
    "Leave it alone": "refuse",
    "Keep its plant.toml and train a new model": "retrain",
    "Replace it": "replace",
}
_UPDATES = {
    "Normal": USUAL_UPDATES,
    "Quick (a rough model)": USUAL_UPDATES // 4,
    "Long (three times normal)": USUAL_UPDATES * 3,
}


class TrainDialog(QDialog):
    adopted = Signal(object)
    """The folder of the new plant, once the user wants to open runs with it."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Train a plant")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._request: TrainingRequest | None = None
        self._job = Job(self)
        self._job.reported.connect(self._take_report)
        self._job.finished.connect(lambda: self._end("The plant is ready.", succeeded=True))
        self._job.failed.connect(lambda text: self._end(in_window_terms(text)))

        self.runs, self.output = QLineEdit(), QLineEdit()
        self.if_present, self.effort = QComboBox(), QComboBox()
        self.if_present.addItems(list(_IF_PRESENT))
        self.effort.addItems(list(_UPDATES))
        self.form = LayoutForm()
        self.progress = QProgressBar(textVisible=False)
        self.status = plain_label(role="heading", wrap=True)
        self.log = QPlainTextEdit(readOnly=True)
        self.log.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.train_button = QPushButton("Train")
        self.cancel_button = QPushButton("Cancel training", autoDefault=False)
        self.open_button = QPushButton("Open a run with this plant…", autoDefault=False)
        self._inputs = QWidget()
        self._arrange()
        self._end("")

    def reject(self) -> None:
        question = "Training is not finished. Stop it and lose its work?"
        yes = QMessageBox.StandardButton.Yes
        if not self._job.is_running or QMessageBox.question(self, "Stop training", question) == yes:
            self.abandon()

    def abandon(self) -> None:
        self._job.stop()
        super().reject()

    def _arrange(self) -> None:
        fields = QFormLayout(self._inputs)
        fields.setContentsMargins(0, 0, 0, 0)
        fields.addRow("Folder of runs", self._with_browse_button(self.runs))
        fields.addRow("Folder for the plant", self._with_browse_button(self.output))
        fields.addRow("If a plant is there", self.if_present)
        fields.addRow("Length of training", self.effort)
        fields.addRow(self.form)

        close = QPushButton("Close", autoDefault=False)
        close.clicked.connect(self.reject)
        self.train_button.setProperty("primary", True)
        self.train_button.clicked.connect(self._train)
        self.cancel_button.clicked.connect(self._cancel)
        self.open_button.clicked.connect(self._adopt)
        buttons = QHBoxLayout()
        buttons.addWidget(self.open_button)
        buttons.addStretch()
        for button in (self.cancel_button, self.train_button, close):
            buttons.addWidget(button)

        column = QVBoxLayout(self)
        column.addWidget(plain_label(_INTRODUCTION, role="muted", wrap=True))
        column.addWidget(self._inputs)
        column.addWidget(self.status)
        column.addWidget(self.progress)
        column.addWidget(self.log, 1)
        column.addLayout(buttons)
        resize_within_screen(self, 900, 680)

    def _with_browse_button(self, field: QLineEdit) -> QHBoxLayout:
        def take(folder: Path) -> None:
            field.setText(str(folder))
            if not self.output.text():
                self.output.setText(f"{folder}-plant")

        def browse() -> None:
            ask_for_path(self, "Choose a folder", "", Path(field.text()), take)

        button = QPushButton("Browse…", autoDefault=False)
        button.clicked.connect(browse)
        row = QHBoxLayout()
        row.addWidget(field, 1)
        row.addWidget(button)
        return row

    def _train(self) -> None:
        try:
            self._request = self._read_request()
        except InputError as error:
            self.status.setText(str(error))
            return
        self.log.clear()
        self.status.setText("Starting…")
        self._job.start(Train(self._request))
        self._enable(succeeded=False)

    def _read_request(self) -> TrainingRequest:
        texts = self.runs.text().strip(), self.output.text().strip()
        if not all(texts):
            raise InputError("Choose a folder of runs and a folder for the plant.")
        runs, output = (Path(text).expanduser() for text in texts)
        if_present = _IF_PRESENT[self.if_present.currentText()]
        if if_present == "refuse" and holds_a_plant(output):
            raise InputError(f"{output} already holds a plant. Say above what to do with it.")
        updates = _UPDATES[self.effort.currentText()]
        return TrainingRequest(runs, output, self.form.table_layout(), None, if_present, updates)

    def _take_report(self, report: str | tuple[str, float]) -> None:
        if isinstance(report, str):
            self.log.appendPlainText(report)
        else:
            stage, share = report
            self.status.setText(f"{stage}: {int(share * 100)} %")
            self.progress.setValue(int(share * 100))

    def _cancel(self) -> None:
        self._job.stop()
        self._end("Training was cancelled.")

    def _end(self, text: str, succeeded: bool = False) -> None:
        self.status.setText(text)
        self.progress.setValue(100 if succeeded else 0)
        self._enable(succeeded)

    def _enable(self, succeeded: bool) -> None:
        running = self._job.is_running
        self._inputs.setEnabled(not running)
        self.train_button.setEnabled(not running)
        self.cancel_button.setEnabled(running)
        self.open_button.setEnabled(succeeded)

    def _adopt(self) -> None:
        if self._request is not None:
            self.adopted.emit(self._request.output)
