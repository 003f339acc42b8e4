"""The parts that add their own panels and menus to the main window."""

from typing import TYPE_CHECKING

from npp_console.ui import guidance, importing, training

if TYPE_CHECKING:
    from npp_console.ui.main_window import MainWindow


def install_extensions(window: MainWindow) -> None:
    """Order matters: the first panel added to a place is the one in front."""
    guidance.install(window)
    importing.install(window)
    training.install(window)
