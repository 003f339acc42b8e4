"""Opening and exporting: the File menu's work."""

import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt, QThreadPool
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QFileDialog, QMenu, QWidget

from npp_console.plant.catalog import load_plant
from npp_console.plant.errors import InputError
from npp_console.plant.files import replacing
from npp_console.session.messages import Exported, Notice, Opened, OpenFailed, Problem
from npp_console.session.requests import FollowFile, OpenFile
from npp_console.ui.messages import show_problem
from npp_console.ui.widgets import plain_caption

if TYPE_CHECKING:
    from npp_console.ui.main_window import MainWindow

_TABLES = "*.csv *.tsv *.txt *.dat *.xlsx *.mdb"
_RUNS = f"Runs and scenarios ({_TABLES} *.h5 *.hdf5 *.sqlite *.toml);;All files (*)"
_EXPORTS = {
    "html": "Incident report (*.html)",
    "csv": "Readings and results (*.csv)",
    "h5": "Readings and results (*.h5)",
    "png": "Picture (*.png)",
}


def ask_for_path(
    parent: QWidget,
    title: str,
    kinds: str,
    start: Path,
    then: Callable[[Path], object],
    suffix: str = "",
) -> QFileDialog:
    """A file to read; with `suffix`, one to write, replaced only if agreed; else a folder."""
    dialog = QFileDialog(parent, title, str(start.parent if suffix else start), kinds)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    if suffix:
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        # GTK's dialog asks about the name as typed, before Qt has added the suffix to it.
        dialog.setOption(QFileDialog.Option.DontUseNativeDialog, sys.platform == "linux")
        dialog.setDefaultSuffix(suffix)
        dialog.selectFile(f"{start.name}.{suffix}")
    else:
        modes = QFileDialog.FileMode
        dialog.setFileMode(modes.ExistingFile if kinds else modes.Directory)
    dialog.fileSelected.connect(lambda name: then(Path(name)))
    dialog.open()
    return dialog


class Files(QObject):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._savers = QThreadPool(self)
        window.closing.connect(self._savers.waitForDone)
        self._window, self._view, self._preferences = window, window.view, window.preferences
        self._view.noticed.connect(self._hear)

    def folder(self) -> Path:
        """Where a file dialog starts."""
        recent = self._preferences.recent_files()
        return recent[0][0].parent if recent else Path.cwd()

    def ask_to_open(self) -> None:
        self._ask("Open a run or a scenario", self._window.open)

    def ask_to_follow(self) -> None:
        self._ask("Follow a table that is being written", partial(self._window.open, follow=True))

    def ask_for_trends(self) -> None:
        self._ask("View a table as trends", partial(self._window.open, trends_only=True))

    def ask_to_compare(self) -> None:
        self._ask("Lay a second run over the trends", self._window.trends.compare_with)

    def ask_for_plant(self) -> None:
        ask_for_path(self._window, "Choose a plant's folder", "", self.folder(), self.use_plant)

    def use_plant(self, folder: Path | None) -> None:
        """Read every file from now on as this plant's; with None, its columns choose."""
        try:
            name = load_plant(folder).plant.name if folder else ""
        except InputError as error:
            show_problem(self._window, "Cannot use that plant", str(error))
            return
        self._window.plant = str(folder.absolute()) if folder else None
        if self._window.plant:
            self._preferences.remember_plant(self._window.plant)
        self._window.notice.tell(f"Tables now open as runs of {name}." if name else "")

    def ask_to_export(self, suffix: str) -> None:
        info = self._view.history.info if self._view.history else None
        named = (
            info.path.stem if info and info.path and not self._view.restrictions.title else "run"
        )
        start = self.folder() / f"{named}-{'report' if suffix == 'html' else 'diagnosed'}"
        ask_for_path(self._window, "Export", _EXPORTS[suffix], start, self.export, suffix)

    def export(self, path: Path) -> None:
        """Up to the step on screen, like everything else."""
        if path.suffix.lower() != ".png":
            self._view.client.export(path, self._view.time, self._view.units.system)
            self._window.notice.tell(f"Writing {path.name}…")
            return
        self._savers.start(partial(self._save_picture, self._window.grab().toImage(), path))

    def list_recent(self, menu: QMenu) -> None:
        menu.clear()
        for path, plant in self._preferences.recent_files():
            caption = plain_caption(str(Path(path.parent.name, path.name)))
            menu.addAction(caption, partial(self._window.open, path, plant))
        if menu.isEmpty():
            menu.addAction("Nothing yet").setEnabled(False)

    def list_plants(self, menu: QMenu) -> None:
        menu.clear()
        for folder in (None, *self._preferences.recent_plants()):
            caption = plain_caption(Path(folder).name) if folder else "Chosen by the file's columns"
            item = menu.addAction(
                caption, partial(self.use_plant, Path(folder) if folder else None)
            )
            item.setCheckable(True)
            item.setChecked(folder == self._window.plant)
        menu.addSeparator()
        menu.addAction("Your own plant…", self.ask_for_plant)

    def _save_picture(self, picture: QImage, path: Path) -> None:
        """On a thread, since compressing it would hold up the window."""
        try:
            with replacing(path) as temporary:
                if not picture.save(str(temporary)):
                    raise InputError(f"Cannot write {path}.")
            self._view.noticed.emit(Exported(path))
        except InputError as error:
            self._view.noticed.emit(Problem(str(error)))

    def _ask(self, title: str, then: Callable[[Path], object]) -> None:
        ask_for_path(self._window, title, _RUNS, self.folder(), then)

    def _hear(self, notice: Notice) -> None:
        window = self._window
        match notice:
            case Opened(request=request, info=info):
                window.notice.tell("  ".join(info.notes))
                if isinstance(request, OpenFile) and not window.samples.holds(request.path):
                    self._preferences.remember_file(request.path, request.plant)
            case OpenFailed():
                window.notice.tell("")
                self._explain_failure(notice)
            case Exported(path=path):
                window.notice.tell(f"Saved {path}")
            case Problem(details=details) if details:
                window.notice.tell("")
                window.errors.report(details)
            case Problem(text=text):
                window.notice.tell("")
                show_problem(window, "That did not work", text)

    def _explain_failure(self, failure: OpenFailed) -> None:
        request, handler = failure.request, self._window.unmatched_handler
        if failure.unmatched and handler and isinstance(request, OpenFile):
            handler(request.path, failure.text)
        else:
            verb = "follow" if isinstance(request, FollowFile) else "open"
            show_problem(self._window, f"Cannot {verb} that file", failure.text)
