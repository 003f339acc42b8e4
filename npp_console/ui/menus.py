"""The table of the main window's own commands and their keys."""

from functools import partial
from typing import TYPE_CHECKING

from npp_console.session.commands import Bookmark, RepairSensor, SetNoise
from npp_console.ui.actions import Action
from npp_console.ui.dialogs.help import KeySheet, show_about
from npp_console.ui.dialogs.instruments import FaultDialog, NoiseDialog, faults_allowed
from npp_console.ui.theme import DARK, LIGHT
from npp_console.ui.trends.choice import AUTOMATIC
from npp_console.ui.units import Units
from npp_console.ui.view_model import SPEEDS, ViewModel

if TYPE_CHECKING:
    from npp_console.ui.main_window import MainWindow

FILE, PLAY, TRENDS, SENSORS, VIEW, HELP = "&File", "&Play", "T&rends", "&Sensors", "&View", "&Help"
EXPORT, PANELS = f"{FILE}/&Export", f"{VIEW}/&Panels"
_JUMP_SECONDS = 60
_ZOOM = 2.0


def add_menus(window: MainWindow) -> None:
    window.add_actions(*_opening(window))
    for title, fill in (
        ("Open &recent", window.files.list_recent),
        ("Plant", window.files.list_plants),
    ):
        menu = window.commands.menu(f"{FILE}/{title}")
        menu.aboutToShow.connect(partial(fill, menu))
    for actions in (_exporting, _playing, _trending, _tampering, _viewing, _helping):
        window.add_actions(*actions(window))


def _opening(window: MainWindow) -> list[Action]:
    files = window.files
    return [
        Action(FILE, "&Open…", files.ask_to_open, "Ctrl+O"),
        Action(FILE, "&New scenario…", window.compose_scenario, "Ctrl+N"),
        Action(
            FILE, "E&dit this scenario…", window.edit_scenario, enabled=window.can_edit_scenario
        ),
        Action(FILE, "Follow a &live table…", files.ask_to_follow, "Ctrl+L"),
        Action(FILE, "View any table as &trends…", files.ask_for_trends, "Ctrl+Shift+O"),
    ]


def _exporting(window: MainWindow) -> list[Action]:
    view, ask = window.view, window.files.ask_to_export

    def revealable() -> bool:
        return view.ready and not view.restrictions.hide_adviser and not view.restrictions.title

    return [
        Action(EXPORT, "Incident &report…", partial(ask, "html"), "Ctrl+E", revealable),
        Action(EXPORT, "Data as &CSV…", partial(ask, "csv"), "Ctrl+Shift+E", revealable),
        Action(EXPORT, "Data as &HDF5…", partial(ask, "h5"), "Ctrl+Shift+H", revealable),
        Action(EXPORT, "&Picture…", partial(ask, "png"), "Ctrl+Shift+P"),
    ]


def _playing(window: MainWindow) -> list[Action]:
    view = window.view

    def can_seek() -> bool:
        return view.can_seek

    def jump(seconds: float) -> None:
        view.seek(view.time + seconds)

    def go_to_end() -> None:
        view.seek(float(view.history.time[-1]) if view.history else 0)

    return [
        Action(PLAY, "&Play or pause", view.toggle_playing, "Space", lambda: view.ready),
        Action(PLAY, "&Faster", partial(_change_speed, view, 1), "]"),
        Action(PLAY, "&Slower", partial(_change_speed, view, -1), "["),
        Action(
            PLAY, "Step forward", partial(view.step_by, 1), "Right", can_seek, starts_group=True
        ),
        Action(PLAY, "Step back", partial(view.step_by, -1), "Left", can_seek),
        Action(PLAY, "A minute forward", partial(jump, _JUMP_SECONDS), "Shift+Right", can_seek),
        Action(PLAY, "A minute back", partial(jump, -_JUMP_SECONDS), "Shift+Left", can_seek),
        Action(PLAY, "Go to the start", partial(view.seek, 0), "Home", can_seek),
        Action(PLAY, "Go to the newest step", go_to_end, "End", can_seek),
        Action(PLAY, "Mark this moment", lambda: view.send(Bookmark()), "M", lambda: view.ready),
    ]


def _trending(window: MainWindow) -> list[Action]:
    view, trends = window.view, window.trends

    def zoom(factor: float) -> None:
        view.timeline.zoom(factor, None, view.time)
        view.mark_dirty()

    def place_cursor() -> None:
        view.timeline.place_cursor(view.time)
        view.mark_dirty()

    def find() -> None:
        window.show_panel("sensors")
        window.sensors.search.setFocus()
        window.sensors.search.selectAll()

    def may_compare() -> bool:
        return view.ready and not view.restrictions.title

    return [
        Action(TRENDS, "&Find a sensor", find, "Ctrl+F"),
        Action(TRENDS, "Plot the &evidence", window.why.plot_evidence, "E", lambda: view.advised),
        Action(TRENDS, "&Automatic selection", partial(trends.choose, AUTOMATIC), "0"),
        Action(TRENDS, "Zoom in", partial(zoom, 1 / _ZOOM), "+", starts_group=True),
        Action(TRENDS, "Zoom out", partial(zoom, _ZOOM), "-"),
        Action(TRENDS, "Place a cursor here", place_cursor, "1"),
        Action(TRENDS, "Clear the cursors", trends.tools.clear_cursors, "2"),
        Action(
            TRENDS,
            "Lay a &second run over…",
            window.files.ask_to_compare,
            "Ctrl+R",
            may_compare,
            starts_group=True,
        ),
    ]


def _tampering(window: MainWindow) -> list[Action]:
    view = window.view
    allowed = partial(faults_allowed, view)

    def repair() -> None:
        view.send(RepairSensor())
        view.send(SetNoise())

    return [
        Action(
            SENSORS,
            "&Fail a sensor…",
            lambda: FaultDialog(view, window).open(),
            "Ctrl+Shift+F",
            allowed,
        ),
        Action(
            SENSORS,
            "Add &noise…",
            lambda: NoiseDialog(view, window).open(),
            "Ctrl+Shift+N",
            allowed,
        ),
        Action(SENSORS, "&End added faults and noise", repair, "Ctrl+Shift+R", allowed),
    ]


def _viewing(window: MainWindow) -> list[Action]:
    view, workspace = window.view, window.workspace

    def switch_theme() -> None:
        window.set_appearance(LIGHT if view.theme is DARK else DARK, view.units)

    def switch_units() -> None:
        window.set_appearance(view.theme, Units("SI" if view.units.system == "US" else "US"))

    def switch_full_screen() -> None:
        window.showNormal() if window.isFullScreen() else window.showFullScreen()

    return [
        Action(VIEW, "&Dark theme", switch_theme, "Ctrl+T", checked=lambda: view.theme is DARK),
        Action(
            VIEW, "&US units", switch_units, "Ctrl+U", checked=lambda: view.units.system == "US"
        ),
        Action(VIEW, "&Full screen", switch_full_screen, "F11", checked=window.isFullScreen),
        Action(
            VIEW,
            "Show &handles to rearrange the panels",
            lambda: workspace.set_rearranging(not workspace.rearranging),
            checked=lambda: workspace.rearranging,
            starts_group=True,
        ),
        Action(VIEW, "&Reset the layout", workspace.reset_layout, "Ctrl+Shift+L"),
    ]


def _helping(window: MainWindow) -> list[Action]:
    return [
        Action(HELP, "&Keys and mouse", lambda: KeySheet(window.commands, window).show(), "F1"),
        Action(HELP, "&About", partial(show_about, window)),
    ]


def _change_speed(view: ViewModel, direction: int) -> None:
    beyond = [speed for speed in SPEEDS[::direction] if (speed - view.speed) * direction > 0]
    view.set_speed(beyond[0] if beyond else view.speed)
