from contextlib import closing

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QMenu

from npp_console.drills.attempt import Attempt, assign
from npp_console.drills.debrief import LANES
from npp_console.drills.records import Records
from npp_console.drills.score import Score
from npp_console.plant.shipped import shipped_folder
from npp_console.ui.sensor_menu import add_sensor_items

LEFT = Qt.MouseButton.LeftButton


def test_three_mile_island_from_briefing_to_debrief(user, qtbot, tmp_path):
    window, view = user.window, user.view
    secrets = ("Three Mile", "stuck open", "leaking or open")
    picker = user.menu("Start a drill…")
    assert not picker.main_button.isEnabled()
    user.pick_row(picker.drills, "Four in the morning")
    briefing = user.reads(picker)
    assert "main feed pumps stopped" in briefing and "11 min" in briefing
    assert "Keep the core cooled" in briefing and "costs 5 points" in briefing
    listed = " ".join(cell for line in picker.drills.lines for cell in line.cells)
    assert not any(secret in briefing + listed for secret in secrets)

    user.start("Ada")
    assert "11:00 left" in user.reads()
    user.wait_until(130)
    assert not any(secret in user.reads() for secret in secrets)
    assert not view.advised and not view.can_seek and view.history.truth is None
    for spoiler in ("Incident report…", "Data as CSV…", "Records…", "Export a lesson…"):
        assert not user.can(spoiler)
    assert window.preferences.recent_files() == []
    user.press("Hint", user.sitting.strip)
    assert "Hint 1: After an ordinary trip" in user.reads()

    mimic = user.panel("mimic")
    valve = next(spot for spot in mimic.spots if "PORV_1" in spot.tags and spot.is_equipment)
    qtbot.mouseClick(mimic, LEFT, pos=mimic.placement().map(valve.box.center()).toPoint())
    user.settle()
    controls = window.workspace.dock("controls").widget()
    assert controls.rows["porv_1"].indications["PORV_1"].text().startswith("shut")
    user.click(controls.show_all)
    user.click(controls.rows["block_valve_1"].buttons["shut"])
    assert controls.rows["block_valve_1"].buttons["shut"].isChecked()
    user.wait_until(160)
    assert controls.rows["block_valve_1"].indications["BLOCK_1"].text().startswith("shut")

    menu = QMenu()
    add_sensor_items(menu, view, "PORV_1")
    [distrust] = [item for item in menu.actions() if item.text()]
    distrust.trigger()
    user.declare("Pressurizer relief valve", procedure="E-1")
    assert "distrusts PORV_1" in user.sitting.strip.news.text()
    assert view.advised

    user.finish()
    debrief = user.sitting
    assert debrief.debrief.score.passed and debrief.debrief.score.points == 95
    shown = user.reads()
    assert "✓ Passed" in shown and "Three Mile Island" in shown and "Hints taken: 1" in shown
    lanes = debrief.timeline.lanes
    assert [lane.name for lane in lanes.lanes] == list(LANES)
    assert all(lane.marks for lane in lanes.lanes)
    trainee = LANES.index("Trainee")
    qtbot.mouseClick(lanes, LEFT, pos=lanes.point_of(trainee, 131).toPoint())
    assert view.time == 130
    tag, name, reading, true = user.panel("truth").table.lines[0].cells
    assert (tag, reading, true) == ("PORV_1", "shut", "open") and "Failed" in name

    user.press("Save as HTML…", debrief.strip)
    user.give_path(tmp_path / "debrief.html")
    assert "Three Mile Island" in (tmp_path / "debrief.html").read_text(encoding="utf-8")
    [record] = Records().attempts("Ada")
    assert record.score == debrief.debrief.score


def test_a_drill_is_guarded_resumed_and_ended_by_the_clock(
    user, user_of, new_window, short_drill, qtbot
):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(short_drill))])
    copy, plain = Qt.DropAction.CopyAction, Qt.KeyboardModifier.NoModifier
    user.window.dropEvent(QDropEvent(QPointF(9, 9), copy, data, LEFT, plain))
    assert "mind the <b>gauges</b>" in user.reads(user.dialog)
    user.pick(user.dialog.adviser, "Deliberately wrong")
    user.start("Ada")
    user.wait_until(6)
    assert user.view.advised
    user.menu("Briefing")
    shown = user.reads()
    assert "Adviser on" in shown and "eliberately" not in shown
    assert short_drill.stem not in shown and "burst tube" not in shown

    assert "record will say" in user.menu("Instructor station").text()
    user.press("Open it")
    station = user.training.station
    [(task, state)] = [line.cells for line in station.tasks.table.lines]
    assert task == "Isolate letdown" and state.startswith("Due since")
    station.close()
    user.declare("Loss of coolant")
    user.press("Go back", user.sitting.strip)
    user.press("Go back")
    assert user.view.time == 0 and user.sitting.strip.news.text() == "Nothing declared yet"
    user.wait_until(10)
    user.declare("Steam generator tube")
    assert "not its location" in user.menu("Finish the drill…").text()
    user.press("Carry on")
    user.declare("Steam generator tube", "B")

    user.window.open(shipped_folder("sample_runs") / "recordings" / "large_loca.csv")
    user.press("Carry on")
    assert user.view.title == "Short watch"
    user.window.close()

    user = user_of(new_window())
    qtbot.waitUntil(lambda: user.dialog is not None, timeout=30_000)
    assert "Ada left “Short watch” unfinished" in user.dialog.text()
    user.press("Resume")
    assert (user.view.time, user.view.playing) == (10, False)
    assert user.sitting.declaration.location.currentText() == "Location B"
    user.wait_until(30)
    user.await_debrief()
    score = user.sitting.debrief.score
    assert (score.passed, score.wrong_calls, score.backtracks) == (False, 1, 1)
    assert "Isolate letdown" in user.reads() and "deliberately wrong" in user.reads()
    assert any("station was open" in row.text for row in user.sitting.debrief.rows)

    assert "What gave it away" in user.reads(user.panel("trends"))
    records = user.menu("Records…")
    assert records.weak.text().startswith("Weak events: Steam generator tube")
    user.press("Practise")
    user.dialog.seed.setValue(7)
    user.start("Ada")
    assert user.view.title == "Surprise 7" and not user.view.show_truth
    assert "What gave it away" not in user.reads(user.panel("trends"))


def test_many_records_are_all_listed_and_so_is_one_added_later(user, qtbot, short_drill):
    assignment = assign(short_drill)
    counts = ("wrong_calls", "sensors_caught", "sensors_blamed", "hints", "backtracks")
    score = Score(passed=True, points=90, lines=(), **dict.fromkeys(counts, 0))
    for added, total in (40, 40), (1, 41):
        for _ in range(added):
            attempt = Attempt.new("Ada", assignment).model_copy(update={"score": score})
            with closing(Records().file_of(attempt)) as file:
                file.save(attempt, "finished")
        user.menu("Records…")
        qtbot.waitUntil(lambda: user.dialog is not None)
        assert user.dialog.summary.text() == f"{total} of {total} attempts passed"
        user.press("Close")


def test_a_drill_on_a_recording_has_no_controls_and_bad_files_are_explained(user, tmp_path):
    recording = shipped_folder("sample_runs") / "recordings" / "large_loca.csv"
    drill = tmp_path / "drill.toml"
    drill.write_text(
        'title = "Replay"\nbriefing = "Watch."\nadviser = "off"\n'
        f"[recording]\nfile = '{recording}'\nduration = 20\n"
        '[answer]\nevent = "locca"\nonset = 5\n'
    )
    (tmp_path / "empty.npplesson").touch()
    for path, cause in (drill, "locca"), (tmp_path / "empty.npplesson", "empty.npplesson"):
        user.window.open(path)
        assert cause in user.dialog.text()
        user.press("OK")
    drill.write_text(drill.read_text().replace("locca", "loca"))
    # As from the command line, where the file is opened before the window is shown.
    user.window.hide()
    user.window.open(drill)
    user.window.show()
    user.settle()
    user.press("Cancel")
    user.menu("Open a drill or lesson…")
    user.give_path(drill)
    assert "diagnosis only" in user.reads(user.dialog)
    user.start("Ada")
    assert "Only the simulator has controls" in user.reads(user.panel("controls"))
    assert "large_loca" not in user.reads()


def test_every_control_of_an_ordinary_scenario_can_be_worked(user, play, tmp_path):
    scenario = tmp_path / "steady.toml"
    scenario.write_text('format = 1\nplant = "pwr3"\nduration = 60\n')
    play(scenario, until=3)
    view = user.view
    view.show_procedure("E-0")
    user.follow_link(user.panel("procedure").sheet, "Show the controls for step 1")
    controls = user.window.workspace.dock("controls").widget()
    assert controls.rows["reactor_trip"].isVisible()
    assert not controls.headings["Feedwater"].isVisible()

    user.click(controls.show_all)
    user.menu("US units")
    user.qtbot.keyClicks(controls.search, "valve a")
    user.settle()
    feed, setpoint = controls.rows["feed_valve_a"], controls.rows["sg_relief_setpoint_a"]
    opening = view.history.readings[view.step, view.history.info.column["FEED_VALVE_A"]]
    assert feed.setting.value() == pytest.approx(opening, abs=0.1)
    setpoint.setting.setValue(1000)
    view.seek(1)
    user.click(setpoint.buttons["set"])
    assert view.time == 3
    user.wait_until(4)
    assert view.history.present.controls["sg_relief_setpoint_a"] == pytest.approx(6.895)

    controls.search.clear()
    for group, heading in controls.headings.items():
        if heading.text().startswith("▸"):
            heading.click()
        assert any(row.control.group == group and row.isVisible() for row in controls.rows.values())
    for row in controls.rows.values():
        if "set" in row.buttons:
            row.setting.setValue(row.setting.maximum())
        list(row.buttons.values())[0 if "set" in row.buttons else -1].click()
    user.wait_until(5)
    assert user.dialog is None
    worked = {entry.command.control for entry in view.history.journal}
    assert worked == set(controls.rows) >= set(view.history.present.controls)
    assert view.history.present.controls["rcp_a"] == "stop"
