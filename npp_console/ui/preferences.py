"""What the console remembers between starts."""

import os
from pathlib import Path

from PySide6.QtCore import QByteArray, QSettings

from npp_console.plant.user_folders import log_folder, settings_folder

HOME_VARIABLE = "NPP_CONSOLE_SETTINGS"
_RECENT_FILES = 10
_RECENT_PLANTS = 6


class Preferences:
    def __init__(self, folder: Path | None = None) -> None:
        folder = folder or (Path(named) if (named := os.environ.get(HOME_VARIABLE)) else None)
        settings = (folder or settings_folder()) / "console.ini"
        self.log_path = (folder or log_folder()) / "console.log"
        self._stored = QSettings(str(settings), QSettings.Format.IniFormat)

    def text(self, key: str, default: str = "") -> str:
        return str(self._stored.value(key, default))

    def blob(self, key: str) -> QByteArray:
        stored = self._stored.value(key)
        return stored if isinstance(stored, QByteArray) else QByteArray()

    def store(self, key: str, value: str | QByteArray) -> None:
        self._stored.setValue(key, value)
        self._stored.sync()

    def recent_files(self) -> list[tuple[Path, str | None]]:
        """Newest first, each with the plant that it was opened as, if one was chosen."""
        entries = (line.partition("\t") for line in self.text("recent_files").splitlines())
        return [(Path(path), plant or None) for path, _, plant in entries]

    def remember_file(self, path: Path, plant: str | None) -> None:
        path = path.absolute()
        entries = [(path, plant), *(entry for entry in self.recent_files() if entry[0] != path)]
        lines = (f"{path}\t{plant or ''}" for path, plant in entries[:_RECENT_FILES])
        self.store("recent_files", "\n".join(lines))

    def recent_plants(self) -> list[str]:
        return self.text("recent_plants").splitlines()

    def remember_plant(self, folder: str) -> None:
        folders = list(dict.fromkeys([folder, *self.recent_plants()]))
        self.store("recent_plants", "\n".join(folders[:_RECENT_PLANTS]))
