import csv

from npp_console.drills.drill import load_drill
from npp_console.drills.lessons import read_lesson

NAMES = ("=1+1", "<b>", "김민준")


def cells(table):
    return [line.cells for line in table.lines]


def test_an_exercise_is_improvised_backtracked_and_saved_as_a_drill(user, tmp_path):
    view = user.view
    user.menu("Instructor station")
    station = user.training.station
    insertion, troubles = station.insertion, station.troubles.table
    assert not insertion.isEnabled()
    user.click(station.new)
    user.dialog.power.setValue(80)
    user.press("Set it up")
    assert not view.playing and not view.advised
    user.click(station.adviser)
    assert view.advised

    malfunction, fault, failure, _ = insertion.fields
    user.pick(malfunction.event_box, "Steam generator tube")
    user.pick(insertion.trigger, "At a time")
    insertion.minute.setValue(0)
    insertion.second.setValue(5)
    user.click(insertion.insert)
    insertion.kinds.setCurrentIndex(1)
    user.pick(fault.sensor, "PZR_L_3")
    user.pick(fault.kind, "Failed high")
    user.pick(insertion.trigger, "On a condition")
    insertion.condition.setText("TUBE_LEEK_A > 1")
    user.click(insertion.insert)
    assert "TUBE_LEAK_A" in insertion.status.text()
    insertion.condition.setText("TUBE_LEAK_A > 1")
    user.click(insertion.insert)
    assert [state for _, state in cells(troubles)] == [
        "Due at 00:05",
        "Waiting for TUBE_LEAK_A > 1",
    ]

    user.wait_until(10)
    assert all(state.startswith("Active since") for _, state in cells(troubles))
    tag, _, reading, true = cells(station.truth.table)[0]
    assert (tag, reading) == ("PZR_L_3", "100.0 %") and float(true.split()[0]) < 70
    station.snapshots.note.setText("<i>Tube gone</i>")
    user.click(station.snapshots.take)
    assert view.history.journal == () and "Tube gone" not in user.reads()
    insertion.kinds.setCurrentIndex(2)
    user.pick(insertion.trigger, "Now")
    user.click(insertion.insert)
    user.pick_row(troubles, "PZR_L_3")
    user.click(station.troubles.end)
    user.wait_until(14)
    assert cells(troubles)[1][1] == "Ended at 00:11"
    assert failure.system.currentText() in cells(troubles)[2][0]

    user.pick_row(station.snapshots.table, "<i>Tube gone</i>")
    user.click(station.snapshots.restore)
    assert view.time == 10 and [state[:6] for _, state in cells(troubles)] == ["Active"] * 2
    view.show_controls("letdown")
    user.click(user.panel("controls").rows["letdown"].buttons["shut"])
    assert cells(station.log.table)[0] == ("00:10", "Letdown: shut")
    user.wait_until(15)
    user.click(station.run)
    assert view.playing and station.run.text() == "Freeze"

    user.click(station.save)
    assert not view.playing
    user.press("Save…")
    user.give_path(tmp_path / "mine.toml")
    drill = load_drill(tmp_path / "mine.toml")
    assert (drill.answer.event, drill.answer.sensors) == ("sgtr", ("PZR_L_3",))
    assert drill.scenario.initial.power == 80
    assert [task.name for task in drill.task] == ["Letdown: shut"]


def test_a_class_from_lesson_to_table_keeps_every_name_as_it_is(user, short_drill, tmp_path):
    lesson_file, tray = tmp_path / "monday.npplesson", tmp_path / "tray"
    tray.mkdir()
    composer = user.menu("Export a lesson…")
    user.pick_row(composer.library, "First watch")
    user.click(composer.add)
    user.pick(composer.adviser, "Off")
    user.press("Add a drill file…")
    user.give_path(short_drill)
    composer.seed.setValue(42)
    user.click(composer.earlier)
    user.press("Export…")
    user.give_path(lesson_file)
    planned = [
        (one.drill.title, one.seed, one.adviser) for one in read_lesson(lesson_file).assignments
    ]
    assert planned == [("Short watch", 42, "off"), ("First watch", 1, "off")]

    for name in NAMES:
        user.window.open(lesson_file)
        picker = user.dialog
        picker.name.setCurrentText(name)
        user.pick_row(picker.drills, "First watch")
        assert picker.obstacle.text() == "Finish drill 1 first." and not picker.adviser.isVisible()
        user.pick_row(picker.drills, "Short watch")
        user.start(name)
        assert user.sitting.strip.who.text() == f"Short watch · {name}"
        assert "sealed" in user.menu("Instructor station").text()
        user.press("OK")
        user.wait_until(5)
        user.declare("Steam generator tube", "B")
        user.finish()
        assert f"points · {name}" in user.reads()
        user.press("Hand in…", user.sitting.strip)
        user.give_path(tray)
    user.press("Next drill…", user.sitting.strip)
    assert user.dialog.drills.chosen.drill.title == "First watch"
    assert user.dialog.main_button.isEnabled()
    user.press("Cancel")

    records = user.menu("Records…")
    assert {records.name.itemText(place) for place in range(3)} == set(NAMES)
    user.press("Close")

    (tray / "stray.nppsession").write_text("homework")
    user.menu("Review a class…")
    user.give_path(tray)
    classroom = user.training.classroom
    assert sorted(row[0] for row in cells(classroom.table)) == sorted(NAMES)
    assert sorted(lane.name for lane in classroom.lanes.lanes) == sorted(NAMES)
    assert "stray.nppsession" in classroom.problems.text()
    user.click(classroom.export)
    user.give_path(tmp_path / "class.csv")
    with (tmp_path / "class.csv").open(encoding="utf-8-sig", newline="") as file:
        exported = [row["Trainee"].removeprefix("'") for row in csv.DictReader(file)]
    assert sorted(exported) == sorted(NAMES)
    user.pick_row(classroom.table, "<b>")
    user.click(classroom.debrief)
    user.await_debrief()
    assert user.sitting.strip.who.text() == "Short watch · <b>"
