import multiprocessing

import numpy as np
import pytest
from PySide6.QtWidgets import QComboBox, QWidget

from npp_console.plant.catalog import load_plant
from npp_console.runs.opening import open_run
from npp_console.ui.importing.mapping_dialog import MappingDialog
from npp_console.ui.importing.mapping_table import COLUMN, UNIT
from npp_console.ui.importing.train_dialog import TrainDialog

PATIENCE = 60_000


@pytest.fixture
def parent(qtbot):
    widget = QWidget()
    qtbot.addWidget(widget)
    yield widget
    assert not multiprocessing.active_children()


@pytest.fixture
def historian_table(tmp_path):
    """Steady running, under a historian's names, with temperatures in undeclared °F."""
    sensors = load_plant("pctran").plant.sensors
    names = ["PT-455" if sensor.tag == "P" else f"U1.{sensor.tag}.PV" for sensor in sensors]
    values = [s.normal * 1.8 + 32 if s.unit == "degC" else s.normal for s in sensors]
    lines = [["Clock", *names], *([50 * row, *values] for row in range(20))]
    path = tmp_path / "historian.csv"
    path.write_text("".join(",".join(map(str, line)) + "\n" for line in lines))
    return path


def test_a_proposed_mapping_is_corrected_confirmed_and_remembered(qtbot, parent, historian_table):
    dialog = MappingDialog(parent, historian_table, "Its columns match no plant.")
    qtbot.waitUntil(dialog.trends_button.isEnabled, timeout=PATIENCE)
    assert "'Time column'" in dialog.status.text()
    assert not dialog.open_button.isEnabled()
    mapping = dialog.mapping
    assert (mapping.text(1, COLUMN), mapping.text(1, UNIT)) == ("U1.TAVG.PV", "degF")
    mapping.editItem(mapping.item(0, UNIT))
    assert mapping.findChild(QComboBox).findText("barg") >= 0
    mapping.closePersistentEditor(mapping.item(0, UNIT))

    dialog.form.time.setText("Clock")
    dialog.form.time_scale.setText("0,2")
    dialog.form.time.editingFinished.emit()
    qtbot.waitUntil(dialog.open_button.isEnabled, timeout=PATIENCE)
    mapping.item(0, COLUMN).setText("U1.TAVG.PV")
    assert not dialog.open_button.isEnabled()
    mapping.item(0, COLUMN).setText("PT-455")
    with qtbot.waitSignal(dialog.chosen, timeout=PATIENCE) as chosen:
        dialog.open_button.click()
    assert chosen.args[0].plant == "pctran"

    run = open_run(historian_table).run
    assert run.time[-1] == 190
    assert run.columns(["P", "TAVG"])[0] == pytest.approx([155.5, 310])


def test_the_window_offers_any_numeric_table_as_trends(qtbot, window, tmp_path):
    (tmp_path / "other.csv").write_text("time,a,b\n0,1,2\n1,3,4\n")
    window.open(tmp_path / "other.csv")
    qtbot.waitUntil(lambda: window.findChild(MappingDialog) is not None, timeout=PATIENCE)
    dialog = window.findChild(MappingDialog)
    qtbot.waitUntil(dialog.trends_button.isEnabled, timeout=PATIENCE)
    assert not dialog.open_button.isEnabled()
    dialog.trends_button.click()
    window.view.settle()
    assert window.view.history.info.tags == ("a", "b")


def test_training_shows_its_findings_and_a_cancel_leaves_nothing(qtbot, parent, tmp_path):
    time = np.arange(60)
    for event, slope in (("normal", 0), ("leak", 1)):
        (tmp_path / "runs" / event).mkdir(parents=True)
        table = np.column_stack([time, 150 - slope * np.sqrt(time), 0 * time])
        np.savetxt(tmp_path / f"runs/{event}/1.csv", table, delimiter=",", header="time,P,SPARE")
    dialog = TrainDialog(parent)
    dialog.train_button.click()
    assert "Choose a folder" in dialog.status.text()

    dialog.runs.setText(str(tmp_path / "runs"))
    dialog.output.setText(str(tmp_path / "plant"))
    dialog.train_button.click()
    qtbot.waitUntil(lambda: dialog.status.text().startswith("Training:"), timeout=PATIENCE)
    assert "constant: SPARE" in dialog.log.toPlainText()
    dialog.cancel_button.click()
    assert dialog.train_button.isEnabled()
    assert not (tmp_path / "plant").exists()
