"""Where the console keeps a user's own things, by the custom of their system."""

from pathlib import Path

from platformdirs import PlatformDirs

_FOLDERS = PlatformDirs("npp-console", appauthor=False)


def data_folder() -> Path:
    return _FOLDERS.user_data_path


def settings_folder() -> Path:
    return _FOLDERS.user_config_path


def log_folder() -> Path:
    return _FOLDERS.user_log_path
