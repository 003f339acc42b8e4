"""Bringing in users' own data: mapping a table's columns, and training a plant."""

from pathlib import Path
from typing import TYPE_CHECKING

from npp_console.ui.actions import Action

if TYPE_CHECKING:
    from npp_console.ui.main_window import MainWindow


def install(window: MainWindow) -> None:
    def map_columns(path: Path, reason: str) -> None:
        from npp_console.ui.importing.mapping_dialog import MappingDialog

        dialog = MappingDialog(window, path, reason)
        if window.plant and Path(window.plant).is_dir():
            dialog.add_plant(Path(window.plant))
        dialog.chosen.connect(lambda request: window.begin(request, f"Opening {path.name}…"))
        window.closing.connect(dialog.reject)
        dialog.open()

    def train() -> None:
        from npp_console.ui.importing.train_dialog import TrainDialog

        dialog = TrainDialog(window)
        dialog.adopted.connect(window.files.use_plant)
        dialog.adopted.connect(lambda: window.files.ask_to_open())
        window.closing.connect(dialog.abandon)
        dialog.show()

    window.unmatched_handler = map_columns
    window.add_actions(Action(menu="&File", text="&Train a plant…", run=train))
