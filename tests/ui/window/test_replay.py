"""A recording in the real window, used as a user would use it."""

import numpy as np
import pytest
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QApplication, QFileDialog, QMenu, QMessageBox

from npp_console.runs.opening import open_run
from npp_console.runs.run import Run
from npp_console.runs.writing import write_run
from npp_console.ui.dialogs.instruments import FaultDialog, NoiseDialog
from npp_console.ui.panels.samples import SAMPLES
from npp_console.ui.trends.sheet import Stroke
from npp_console.ui.view_model import Restrictions

RUPTURE = SAMPLES / "recordings" / "tube_rupture.h5"
VICTIM, LEVEL = "CTMT_T", "PZR_L_1"
CONFIRMED = 240
LEFT_BUTTON = Qt.MouseButton.LeftButton


def drop(widget, load, at):
    event = QDropEvent(
        QPointF(at), Qt.DropAction.CopyAction, load, LEFT_BUTTON, Qt.KeyboardModifier.NoModifier
    )
    widget.dropEvent(event)


def choose(menu, text):
    menu.aboutToShow.emit()
    next(item for item in menu.actions() if item.text().startswith(text)).trigger()
    menu.close()


def sensor_menu(window, tag):
    window.sensors.search.setText(tag)
    row = window.sensors.rows.index(window.sensors.rows.tags().index(tag))
    window.sensors.list.customContextMenuRequested.emit(
        window.sensors.list.visualRect(row).center()
    )
    window.sensors.search.clear()
    return next(menu for menu in window.sensors.findChildren(QMenu) if menu.isVisible())


def answer_file_dialog(window, path):
    dialog = next(one for one in window.findChildren(QFileDialog) if one.isVisible())
    dialog.findChild(type(window.sensors.search), "fileNameEdit").setText(str(path))
    dialog.accept()


def copy_of(source, path, steps=None, change=lambda run: run.values):
    run = open_run(source).run
    write_run(Run(run.time[:steps], run.tags, change(run)[:steps], plant=run.plant), path)
    return path


def test_a_dropped_file_plays_to_its_diagnosis_and_its_reasons(window, qtbot, play):
    load = QMimeData()
    load.setUrls([QUrl.fromLocalFile(RUPTURE)])
    drop(window, load, QPoint(5, 5))
    window.view.settle()
    assert window.view.playing
    play(until=40)
    assert window.banner.action.card.title == "No procedure needed"
    assert window.banner.action.card.tone is None
    assert window.probabilities.rows[0].name == "Normal operation"

    play(until=CONFIRMED)
    assert "tube" in window.banner.diagnosis.card.title
    assert "confirmed" in window.banner.diagnosis.card.caption
    assert window.banner.action.card.title.startswith(("AOP-1", "E-0"))
    assert "tube" in window.probabilities.rows[0].name
    assert any("radiation" in line.text for line in window.why.lines)
    qtbot.mouseClick(window.why.plot_button, LEFT_BUTTON)
    play(until=CONFIRMED)
    assert window.why.lines[0].tag in window.trends.lanes[0]

    window.show_panel("confidence")
    play(until=CONFIRMED)
    probability, consistency = window.confidence.chart.sheet.strips
    assert any("tube" in readout.label for readout in probability.readouts)
    assert consistency.traces[0].time[-1] == CONFIRMED


def test_nppad_plays_from_start_to_end(window, qtbot, play, nppad):
    play(min((nppad / "LOCA").glob("5*.csv")))
    window.view.set_speed(5000)
    window.view.play()
    qtbot.waitUntil(lambda: not window.view.playing, timeout=30_000)
    window.view.settle()
    assert window.view.client.at_end
    assert window.banner.diagnosis.card.title == "Loss of coolant accident"
    assert window.banner.sensors.card.title == "None flagged"


def test_an_events_caveat_is_shown_with_its_diagnosis(window, play, nppad):
    play(min((nppad / "SLBOC").glob("5*.csv")), until=600)
    caveat = window.view.plant.event_by_id["steam_break_outside"].caveat
    assert "see Why" in window.banner.diagnosis.card.text
    assert window.why.caveat.isVisible() and window.why.caveat.text() == caveat
    play(until=0)
    assert "see Why" not in window.banner.diagnosis.card.text
    assert not window.why.caveat.isVisible()


def test_keys_and_the_overview_bar_move_the_clock(window, qtbot, play):
    play(RUPTURE, until=100)
    view, step = window.view, window.view.history.info.step
    qtbot.waitUntil(window.isActiveWindow)
    for key, modifier, time in (
        (Qt.Key.Key_Right, Qt.KeyboardModifier.NoModifier, 100 + step),
        (Qt.Key.Key_Left, Qt.KeyboardModifier.ShiftModifier, 40 + step),
        (Qt.Key.Key_Home, Qt.KeyboardModifier.NoModifier, 0),
    ):
        qtbot.keyClick(window, key, modifier)
        assert view.time == time
    qtbot.keyClick(window, "]")
    qtbot.keyClick(window, Qt.Key.Key_Space)
    assert (view.playing, view.speed) == (True, 2)
    qtbot.mouseClick(window.transport.buttons["play"], LEFT_BUTTON)
    assert not view.playing

    play(until=CONFIRMED)
    bar = window.transport.overview
    mark = next(mark for mark in bar.marks if "tube" in mark.label)
    qtbot.mouseClick(bar, LEFT_BUTTON, pos=QPoint(round(bar.x_of(mark.time)), 10))
    assert view.time == pytest.approx(mark.time, abs=5)
    keys = [item.shortcut().toString() for item in window.commands.entries]
    assert len(set(filter(None, keys))) == len(list(filter(None, keys)))


def test_nothing_on_screen_gives_away_the_future(window, play, tmp_path):
    def picture():
        parts = (window.banner, window.trends.chart, window.probabilities, window.sensors.list)
        return [part.grab().toImage() for part in parts], window.transport.overview.marks

    early = 50
    play(RUPTURE, until=CONFIRMED)
    play(until=early)
    after_seeing_it_all = picture()
    play(copy_of(RUPTURE, tmp_path / "cut.h5", window.view.step + 1), until=early)
    assert picture() == after_seeing_it_all


def test_a_failed_sensor_is_flagged_estimated_and_can_be_overruled(window, play):
    play(RUPTURE, until=20)
    choose(sensor_menu(window, VICTIM), "Make it fail")
    dialog = window.findChild(FaultDialog)
    dialog.kind.setCurrentText("Failed high")
    dialog.main_button.click()
    play(until=CONFIRMED)
    assert VICTIM in window.banner.sensors.card.title
    assert "high since" in window.banner.sensors.card.text
    place = window.sensors.rows.tags().index(VICTIM)
    row = window.sensors.rows.describe(place)
    assert place < 2 and row.consistency < 0.5 and row.estimate
    strip = window.trends.chart.sheet.strips[0]
    assert [readout.change for readout in strip.readouts] == ["flagged", "estimate"]
    estimate = next(trace for trace in strip.traces if trace.stroke is Stroke.DASHED)
    assert estimate.values[-1] < 0.6 * row.sensor.high
    assert VICTIM not in [line.tag for line in window.why.lines]

    choose(sensor_menu(window, VICTIM), "Call it sound")
    choose(sensor_menu(window, LEVEL), "Call it failed")
    play(until=CONFIRMED + 20)
    assert VICTIM not in window.banner.sensors.card.title
    assert "alled failed since 04:00" in window.banner.sensors.card.text

    window.view.restrict(Restrictions(True, True, True, "Drill"))
    window.view.seek(0)
    window.view.settle()
    assert window.view.time == CONFIRMED + 20
    assert window.windowTitle() == "Drill – NPP Console"
    assert window.banner.action.card.caption == "Adviser off"
    window.show_panel("why")
    hidden = (window.banner.diagnosis, window.banner.sensors, window.why, window.probabilities)
    assert not any(part.isVisible() for part in hidden)
    assert {mark.label for mark in window.transport.overview.marks} <= {"Trip", "Injection"}
    traces = [trace for strip in window.trends.chart.sheet.strips for trace in strip.traces]
    assert {trace.stroke for trace in traces} == {Stroke.BOLD}
    assert not window.sensors.rows.describe(0).suspect
    assert not window.commands.find("Fail a sensor…").isEnabled()
    window.view.restrict(Restrictions())
    assert window.why.isVisible()


def test_trends_are_arranged_measured_and_compared(window, qtbot, play):
    play(RUPTURE, until=CONFIRMED)
    trends, view = window.trends, window.view
    chart = trends.chart
    choose(trends.tools.presets, "Radiation")
    view.settle()
    assert all(strip.axis.log for strip in chart.sheet.strips)
    choose(trends.tools.presets, "Empty")
    view.settle()
    qtbot.keyClicks(window.sensors.search, "hot leg")
    rows = window.sensors.rows
    drop(chart, rows.mimeData([rows.index(row) for row in range(rows.rowCount())]), QPoint(99, 99))
    view.settle()
    assert trends.lanes == (tuple(rows.tags()),)

    for time in (100.5, 200.5):
        at = QPoint(round(chart.x_of(time)), round(chart.plot_area().center().y()))
        qtbot.mouseClick(chart.viewport(), LEFT_BUTTON, pos=at)
    view.settle()
    history, readout = view.history, chart.sheet.strips[0].readouts[0]
    first, second = (history.step_at(time) for time in view.timeline.cursors)
    values = history.readings[:, history.info.column[readout.label]]
    difference = float(readout.change.removeprefix("Δ ").replace("−", "-"))
    assert difference == pytest.approx(values[second] - values[first], abs=0.06)

    window.commands.find("US units").trigger()
    view.settle()
    assert chart.sheet.strips[0].unit == "°F"
    assert chart.sheet.strips[0].traces[0].values.max() == pytest.approx(
        values[: view.step + 1].max() * 1.8 + 32
    )

    window.commands.find("Add noise…").trigger()
    clean = values.copy()
    window.findChild(NoiseDialog).main_button.click()
    view.settle()
    noisy = history.readings[:, history.info.column[readout.label]]
    assert np.array_equal(noisy[: view.step], clean[: view.step])
    assert not np.array_equal(noisy[view.step :], clean[view.step :])

    window.commands.find("Lay a second run over…").trigger()
    answer_file_dialog(window, RUPTURE)
    qtbot.waitUntil(lambda: trends.overlay is not None, timeout=30_000)
    trends.tools.shift.setValue(60)
    view.settle()
    second_run = next(one for one in chart.sheet.strips[0].traces if one.stroke is Stroke.DOTTED)
    assert (second_run.time[0], second_run.time[-1]) == (60, CONFIRMED)


def test_bad_files_and_exports_leave_the_run_open(window, qtbot, play, tmp_path):
    play(RUPTURE, until=CONFIRMED)
    damaged = tmp_path / "<b>x.h5"
    damaged.write_bytes(b"not a run")
    play(damaged, until=CONFIRMED)
    box = window.findChild(QMessageBox)
    assert "<b>x.h5" in box.text() and box.textFormat() == Qt.TextFormat.PlainText
    box.accept()
    assert window.view.history.info.path == RUPTURE

    for command, name in ("Picture…", "a.png"), ("Data as CSV…", "a.csv"):
        window.commands.find(command).trigger()
        answer_file_dialog(window, tmp_path / name)
        saved = f"Saved {tmp_path / name}"
        qtbot.waitUntil(lambda saved=saved: window.notice.label.text() == saved, timeout=30_000)
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")
    assert len((tmp_path / "a.csv").read_text().splitlines()) == window.view.step + 2


def test_the_banner_says_when_it_cannot_be_believed(window, qtbot, play, tmp_path):
    def with_a_gap(run):
        return np.where(
            (run.time > 150)[:, None] & (np.arange(len(run.tags)) > 3), np.nan, run.values
        )

    play(copy_of(RUPTURE, tmp_path / "gap.h5", change=with_a_gap), until=CONFIRMED)
    assert window.banner.diagnosis.card.title == "Cannot diagnose"
    assert not window.probabilities.rows
    strips = window.trends.chart.sheet.strips
    assert "missing" in [readout.change for strip in strips for readout in strip.readouts]

    def rescaled(run):
        # Any further out, or with the pressures too, and the reader would refuse the file.
        is_pressure = ["Pa" in run.units.get(tag, "") for tag in run.tags]
        factors = np.where(is_pressure, 1, np.resize([0.7, 1.3], len(run.tags)))
        return run.values * factors.astype(np.float32)

    play(copy_of(RUPTURE, tmp_path / "other.h5", change=rescaled), until=CONFIRMED)
    assert window.banner.diagnosis.card.title == "Not this plant"
    assert window.banner.action.card.caption == "No advice"
    assert not window.view.history.guidance.alarms.any()

    window.view.client._link.process.kill()
    qtbot.waitUntil(lambda: window.banner.action.card.caption.startswith("Stale"))
    assert "stale" in window.banner.diagnosis.card.caption
    QApplication.activeModalWidget().close()
    play(RUPTURE, until=CONFIRMED)
    assert "Stale" not in window.banner.action.card.caption


def test_an_event_whose_symptoms_have_faded_says_so_instead_of_a_confidence(window, play):
    play(RUPTURE, until=CONFIRMED)
    results, step = window.view.history.results, window.view.step
    results.confidence[step] = 0.01
    results.probability[step] = np.arange(results.probability.shape[1]) == 0
    window.banner.refresh()
    lines = window.banner.diagnosis.card.lines
    assert lines == ("It stands as the initiating event", "Its symptoms have faded")
