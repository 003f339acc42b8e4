"""Operator training: the control panel, drills, debriefs, the instructor station and classes."""

from typing import TYPE_CHECKING

from npp_console.ui.training.controls.panel import ControlPanel
from npp_console.ui.training.menu import TrainingMenu

if TYPE_CHECKING:
    from npp_console.ui.main_window import MainWindow


def install(window: MainWindow) -> None:
    controls = ControlPanel(window.view)
    window.add_panel("controls", "Controls", controls, "left", "Ctrl+K")
    window.view.controls_requested.connect(lambda: window.show_panel("controls"))
    window.view.controls_requested.connect(controls.point_out)
    TrainingMenu(window)
