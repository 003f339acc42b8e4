"""Scenarios, live tables and plain tables in the real window, and what it remembers."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox

from npp_console.runs.noise import Noise
from npp_console.session.requests import Simulate
from npp_console.simulator.commands import simulated_controls
from npp_console.simulator.scenario import (
    Action,
    FailedSensor,
    Failure,
    Initial,
    Malfunction,
    Repair,
    Scenario,
    load_scenario,
)
from npp_console.ui.dialogs.help import KeySheet
from npp_console.ui.dialogs.scenario import ScenarioDialog
from npp_console.ui.panels.samples import FIRST_SAMPLE, SAMPLES
from npp_console.ui.theme import DARK
from npp_console.ui.trends.lanes import MOST_LANES


def test_a_sample_is_one_click_away(window, qtbot):
    window.show_panel("samples")
    samples = window.samples
    qtbot.waitUntil(lambda: samples.topLevelItemCount() > 20)
    first = samples.visualItemRect(samples.topLevelItem(0)).center()
    qtbot.mouseClick(samples.viewport(), Qt.MouseButton.LeftButton, pos=first)
    window.view.settle()
    assert window.view.history.info.path == FIRST_SAMPLE
    qtbot.waitUntil(lambda: window.view.time >= 1, timeout=20_000)


def test_a_scenario_is_composed_saved_and_run(window, play, tmp_path):
    window.commands.find("New scenario…").trigger()
    dialog = window.findChild(ScenarioDialog)
    (first,) = dialog.happenings
    for button in dialog.add_buttons.values():
        button.click()
    action = dialog.happenings[-2].fields
    for box, fields in (first.fields.event_box, first.fields), (action.control, action):
        for index in range(box.count()):
            box.setCurrentIndex(index)
            assert fields.command(at=5).at == 5
    dialog.save(tmp_path / "mine.toml")
    assert len(load_scenario(tmp_path / "mine.toml").commands) == 7

    for happening in dialog.happenings[1:]:
        happening.remove.click()
    first.fields.event_box.setCurrentIndex(first.fields.event_box.findData("atws"))
    first.at.setValue(1)
    first.when.setText("NO_SUCH_TAG > 1")
    dialog.main_button.click()
    assert dialog.isVisible() and "NO_SUCH_TAG" in dialog.status.text()
    first.when.clear()
    dialog.main_button.click()
    window.view.settle()
    play(until=40)
    assert window.view.history.info.kind == "simulation"
    cards = (card.card for card in (window.banner.action, window.banner.safety) if card.isVisible())
    assert any(card.tone == window.view.theme.danger and "FR-S.1" in card.text for card in cards)


def test_a_scenario_goes_through_its_editor_unchanged(window):
    odd = Scenario(
        description="Kept",
        duration=100,
        seed=12_345_678,
        noise=Noise(relative=0.002),
        malfunction=(Malfunction(event="loca", size=0.123456, at=1.5, delay=3, ramp=5000),),
        sensor_fault=(FailedSensor(tag="CTMT_T", kind="oscillation", until=50, size=2, period=9),),
        action=(Action(control="letdown", value=" Shut"), Action(control="reactor_trip")),
        repair=(Repair(system="steam_dump", tag="CTMT_T", when="time > 60"),),
    )

    def meaning(command):
        if isinstance(command, Action):
            control = simulated_controls().by_id[command.control]
            return dict(command) | {"value": control.checked(command.value)}
        if isinstance(command, Malfunction):
            chosen = ("mode", "size", "location")
            return dict(command) | {name: getattr(command, f"chosen_{name}") for name in chosen}
        return dict(command)

    for scenario in (odd, *map(load_scenario, FIRST_SAMPLE.parent.glob("*.toml"))):
        edited = ScenarioDialog(window, scenario).scenario()
        assert [*map(meaning, edited.commands)] == [*map(meaning, scenario.commands)]
        heading = {"title", "description", "duration", "seed", "noise", "initial"}
        assert edited.model_dump(include=heading) == scenario.model_dump(include=heading)


def test_the_scenario_on_screen_is_edited_unless_it_is_concealed(window, play):
    play(FIRST_SAMPLE)
    edit = window.commands.find("Edit this scenario…")
    edit.trigger()
    dialog = window.findChild(ScenarioDialog)
    dialog.happenings[0].at.setValue(7)
    dialog.main_button.click()
    window.view.settle()
    scenario = window.view.client.request.scenario
    assert (scenario.title, scenario.malfunction[0].at) == (load_scenario(FIRST_SAMPLE).title, 7)
    assert edit.isEnabled()
    window.view.open(Simulate(scenario, concealed=True))
    window.view.settle()
    assert not edit.isEnabled()


def test_a_plant_that_leaves_its_valid_range_says_so(window, play):
    events = ("turbine_trip", "loss_of_feedwater")
    scenario = Scenario(
        initial=Initial(core_age="early"),
        malfunction=(
            Malfunction(event="rod_withdrawal", size=100),
            *(Malfunction(event=event) for event in events),
        ),
        failure=tuple(Failure(system=system) for system in ("trip_breakers", "steam_dump")),
    )
    window.view.open(Simulate(scenario))
    window.view.settle()
    play(until=scenario.duration)
    assert window.banner.action.card.caption == "Simulator stopped"


def test_a_live_table_is_followed(window, qtbot, tmp_path):
    lines = (SAMPLES / "recordings" / "msiv_closure.csv").read_text().splitlines(keepends=True)
    feed = tmp_path / "feed.csv"
    feed.write_text("".join(lines[:20]))
    window.open(feed, follow=True)
    qtbot.waitUntil(lambda: window.view.time >= 15, timeout=30_000)
    with feed.open("a") as writer:
        writer.writelines(lines[20:50])
    qtbot.waitUntil(lambda: window.trends.chart.sheet.now >= 45, timeout=30_000)
    assert window.transport.source.text().startswith("Live")
    assert not window.commands.find("Fail a sensor…").isEnabled()


def test_a_stopped_feed_is_called_stale_until_rows_come_again(window, qtbot, tmp_path):
    lines = (SAMPLES / "recordings" / "msiv_closure.csv").read_text().splitlines(keepends=True)
    feed, banner = tmp_path / "feed.csv", window.banner
    feed.write_text("".join(lines[:152]))
    window.view.set_speed(100)
    window.open(feed, follow=True)
    qtbot.waitUntil(lambda: banner.action.card.caption == "Stale since 02:30", timeout=30_000)
    assert "feed has stopped" in banner.action.card.text
    assert "stale" in banner.diagnosis.card.caption and "stale" in banner.sensors.card.caption
    assert window.transport.source.text().startswith("Live, stale")

    def legend_is_up_to_date():
        view, readout = window.view, window.trends.chart.sheet.strips[1].readouts[0]
        column = view.history.info.column[readout.label]
        newest = view.units.number(view.plant.sensors[column], view.history.readings[-1, column])
        assert readout.value == newest

    qtbot.waitUntil(legend_is_up_to_date)
    with feed.open("a") as writer:
        writer.writelines(lines[152:160])
    qtbot.waitUntil(lambda: "stale" not in banner.action.card.text.lower(), timeout=30_000)


def test_strips_are_drawn_as_they_are_scrolled_into_view(window, play, tmp_path):
    tags = [f"C{index}" for index in range(100)]
    table = tmp_path / "wide.csv"
    rows = [["time", *tags], *([str(time)] * 101 for time in range(3))]
    table.write_text("\n".join(map(",".join, rows)))
    play(table, until=2, trends_only=True)
    window.view.trend(*reversed(tags))
    play(until=2)
    chart = window.trends.chart
    assert window.trends.lanes == tuple((tag,) for tag in tags[::-1][:MOST_LANES])
    assert chart.sheet.strips[0].traces and not chart.sheet.strips[-1].traces
    chart.verticalScrollBar().setValue(chart.verticalScrollBar().maximum())
    window.view.tick()
    last = chart.sheet.strips[-1]
    assert last.traces[0].values.tolist() == [0, 1, 2] and last.readouts[0].label == "C60"


def test_any_table_is_shown_as_trends_and_choices_are_remembered(
    new_window, window, play, tmp_path
):
    table = tmp_path / "R&D.csv"
    table.write_text("time,<b>flow,level\n0,1,5\n1,2,\n2,3,7\n3,900,8\n")
    play(table, until=2, trends_only=True)
    assert window.banner.action.card.caption == "Trends only"
    flow, level = window.trends.chart.sheet.strips
    assert flow.title == "<b>flow" and flow.axis.high < 10
    assert level.readouts[0].value.startswith("7")

    window.commands.find("Keys and mouse").trigger()
    sheet = window.findChild(KeySheet)
    assert sheet.tree.findItems("Space", Qt.MatchFlag.MatchRecursive, 1)
    sheet.close()
    for _ in range(2):
        window.errors.report("Traceback\n  somewhere\nValueError: oh")
    assert len(window.findChildren(QMessageBox)) == 1
    assert "ValueError: oh" in window.preferences.log_path.read_text()
    window.findChild(QMessageBox).accept()

    window.commands.find("Dark theme").trigger()
    window.workspace.dock("sensors").close()
    window.close()
    again = new_window()
    assert again.view.theme is DARK
    assert again.preferences.recent_files() == [(table, None)]
    assert not again.sensors.isVisible()
    again.commands.find("Reset the layout").trigger()
    assert again.sensors.isVisible()
