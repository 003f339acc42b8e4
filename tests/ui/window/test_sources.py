"""Scenarios, live tables and plain tables in the real window, and what it remembers."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox

from npp_console.session.requests import Simulate
from npp_console.simulator.scenario import Failure, Initial, Malfunction, Scenario, load_scenario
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
    action = dialog.happenings[-1].fields
    for box, fields in (first.fields.event_box, first.fields), (action.control, action):
        for index in range(box.count()):
            box.setCurrentIndex(index)
            assert fields.command(at=5).at == 5
    dialog.save(tmp_path / "mine.toml")
    assert len(load_scenario(tmp_path / "mine.toml").commands) == 6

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
