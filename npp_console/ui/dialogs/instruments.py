"""Adding noise to the run on screen, or failing one of its sensors."""

from collections.abc import Sequence

from PySide6.QtWidgets import QCheckBox, QComboBox, QWidget

from npp_console.plant.definition import Sensor
from npp_console.runs.faults import FAULT_KINDS, SensorFault
from npp_console.runs.noise import PLANT_LIKE, Noise
from npp_console.session.commands import SetNoise
from npp_console.ui.dialogs.forms import FormDialog, choice_box, number_box
from npp_console.ui.view_model import ViewModel

_UNTOUCHED = "Your file is not changed."


def faults_allowed(view: ViewModel) -> bool:
    """Never on a live feed, where a made-up reading could be taken for the plant's."""
    live = view.history is not None and view.history.info.kind == "live"
    return view.plant is not None and not live and not view.restrictions.lock_faults


def sensor_box(sensors: Sequence[Sensor]) -> QComboBox:
    return choice_box((f"{sensor.tag}  {sensor.name}", sensor.tag) for sensor in sensors)


def fault_kind_box() -> QComboBox:
    return choice_box((kind.replace("_", " ").capitalize(), kind) for kind in FAULT_KINDS)


class FaultDialog(FormDialog):
    def __init__(self, view: ViewModel, parent: QWidget | None, tag: str | None = None) -> None:
        super().__init__(parent, "Fail a sensor", f"It fails from now on. {_UNTOUCHED}", "Fail it")
        self._view = view
        self.sensor = sensor_box(view.plant.sensors if view.plant else ())
        self.sensor.setCurrentIndex(max(self.sensor.findData(tag), 0))
        self.kind = fault_kind_box()
        self.form.addRow("Sensor", self.sensor)
        self.form.addRow("Failure", self.kind)

    def accept(self) -> None:
        self._view.send(SensorFault(tag=self.sensor.currentData(), kind=self.kind.currentData()))
        super().accept()


class NoiseDialog(FormDialog):
    def __init__(self, view: ViewModel, parent: QWidget) -> None:
        introduction = f"From now on, in place of any noise that you added before. {_UNTOUCHED}"
        super().__init__(parent, "Add noise", introduction, "Add it")
        self._view = view
        self.level = number_box(0, 20, 1, "% of each reading", decimals=1)
        self.plant_like = QCheckBox("Offsets, white noise and outliers too, as in a real plant")
        self.form.addRow("Noise", self.level)
        self.form.addRow(self.plant_like)

    def accept(self) -> None:
        noise = PLANT_LIKE if self.plant_like.isChecked() else Noise()
        relative = self.level.value() / 100
        self._view.send(SetNoise(noise=noise.model_copy(update={"relative": relative})))
        super().accept()
