import pytest
from PySide6.QtCore import QPoint, QRect, Qt

from npp_console.session.commands import Overrule
from npp_console.ui.view_model import Restrictions

LEFT = Qt.MouseButton.LeftButton
SCENARIO = """
format = 1
plant = "pwr3"
duration = 240

[[malfunction]]
event = "loca"
at = 20
size = 20
"""


@pytest.fixture
def loca(tmp_path):
    path = tmp_path / "leak.toml"
    path.write_text(SCENARIO)
    return path


@pytest.fixture
def show(window, qapp):
    def bring_forward(key):
        window.show_panel(key)
        qapp.processEvents()
        window.view.settle()
        return window.workspace.dock(key).widget()

    return bring_forward


@pytest.fixture
def click(window, qtbot):
    """Scrolls a sheet to the link whose name starts so, and clicks it."""

    def follow(sheet, name):
        area = QRect(*next(link for link in sheet.page.links if link.name.startswith(name)).area)
        sheet.verticalScrollBar().setValue(area.top())
        point = area.center() - QPoint(0, sheet.verticalScrollBar().value())
        qtbot.mouseClick(sheet.viewport(), LEFT, pos=point)
        window.view.settle()

    return follow


def test_finding_and_working_through_a_procedure(window, play, show, click, loca, qtbot):
    view = window.view
    play(loca, until=10)
    panel = show("procedure")
    assert "Steam generator tube leak" in panel.sheet.text
    qtbot.keyClicks(panel.search, "bleed")
    view.settle()
    assert "Steam generator tube leak" not in panel.sheet.text
    click(panel.sheet, "Open FR-H.1")
    assert "Generic training material" in panel.sheet.text

    play(until=200)
    assert panel.sheet.text.startswith("E-0  Reactor trip or safety injection")
    assert panel.route.text.split()[:4] == ["Now", "E-0", "Expect", "E-1"]
    for _ in range(2):
        qtbot.mouseClick(panel.go_on_button, LEFT)
        view.settle()
    assert panel.go_on_button.text() == "Step 2 done"
    assert any(link.name == "Mark step 1 as not done" for link in panel.sheet.page.links)
    with qtbot.waitSignal(view.controls_requested) as asked:
        click(panel.sheet, "Show the controls for step 2")
    assert asked.args == [["turbine_trip", "msiv_a", "msiv_b", "msiv_c"]]
    with qtbot.waitSignal(view.trend_requested) as asked:
        click(panel.sheet, "Plot POWER_1")
    click(panel.sheet, "Go to E-1")
    assert panel.route.text.split()[:2] == ["Now", "E-1"]
    qtbot.mouseClick(panel.not_obtained_button, LEFT)
    view.settle()
    assert panel.go_on_button.text() == "Step 2 done"
    assert panel.sheet.text.startswith("E-1")


def test_alarms_log_and_safety_functions(window, play, show, click, loca, qtbot):
    view = window.view
    play(loca, until=40)
    alarms = show("alarms")
    assert alarms.headline.text().startswith("Trip in about")
    play(until=200)
    assert alarms.headline.text().startswith("First out:")
    new = int(alarms.count.text().split()[0])
    click(alarms.sheet, "Acknowledge: Reactor trip")
    assert alarms.count.text().startswith(f"{new - 1} new")
    qtbot.mouseClick(alarms.acknowledge_button, LEFT)
    view.settle()
    assert alarms.count.text().startswith("0 new")
    assert "cleared" in alarms.sheet.text
    qtbot.mouseClick(alarms.reset_button, LEFT)
    view.settle()
    assert "cleared" not in alarms.sheet.text

    click(show("safety").sheet, "Inventory")
    assert show("procedure").sheet.text.startswith("FR-I.2")

    table = show("log").table
    rows = table.model()
    trip = next(row for row in range(rows.rowCount()) if rows.index(row, 1).data() == "Trip")
    time = rows.entry(rows.index(trip, 0)).time
    table.scrollTo(rows.index(trip, 2))
    qtbot.mouseClick(table.viewport(), LEFT, pos=table.visualRect(rows.index(trip, 2)).center())
    view.settle()
    assert view.time == time < 200
    assert rows.entry(rows.index(0, 0)).time == time


def test_the_mimic_trends_values_and_opens_controls(window, play, show, loca, qtbot):
    play(loca, until=5)
    for tag, on_equipment, signal, expected in (
        ("TAVG", False, window.view.trend_requested, ["TAVG"]),
        ("MSIV_B", True, window.view.controls_requested, ["msiv_b"]),
    ):
        mimic = show("mimic")
        spot = next(s for s in mimic.spots if tag in s.tags and s.is_equipment == on_equipment)
        with qtbot.waitSignal(signal) as asked:
            qtbot.mouseClick(mimic, LEFT, pos=mimic.placement().map(spot.box.center()).toPoint())
        assert asked.args == [expected]


def test_without_the_adviser_nothing_gives_the_answer_away(window, play, show, nppad):
    view = window.view
    play(nppad / "SGATR" / "76.csv", until=600)
    view.send(Overrule(tag="P", verdict="failed"))
    play(until=700)
    procedure, alarms, mimic = show("procedure"), show("alarms"), show("mimic")
    assert procedure.route.text.split() == ["Now", "AOP-1", "Also", "AOP-INST"]
    assert "5 of 5 met" in procedure.sheet.text
    assert "flagged P" in alarms.sheet.text
    marked = mimic.grab().toImage()

    view.restrict(Restrictions(hide_adviser=True))
    view.settle()
    assert not procedure.route.isVisible()
    assert " met" not in procedure.sheet.text
    assert "Reactor coolant leak" in procedure.sheet.text
    assert "flagged" not in alarms.sheet.text
    assert mimic.grab().toImage() != marked
