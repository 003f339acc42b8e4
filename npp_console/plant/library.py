"""Where procedure files are found: the shipped library, and what a site lays over it."""

import os
from pathlib import Path

from npp_console.plant.catalog import PlantFolder
from npp_console.plant.errors import InputError
from npp_console.plant.shipped import shipped_folder

SITE_VARIABLE = "NPP_CONSOLE_PROCEDURES"
_FOLDER = "procedures"
_RULES = "rules"


def _layers(folder: PlantFolder) -> list[Path]:
    """A file in a later folder replaces the file of that name in an earlier one."""
    layers = [shipped_folder("resources") / _FOLDER, folder.path / _FOLDER]
    if site := os.environ.get(SITE_VARIABLE):
        if not Path(site).is_dir():
            raise InputError(f"{SITE_VARIABLE} names {site}, which is not a folder.")
        layers.append(Path(site))
    return layers


def procedure_files(folder: PlantFolder) -> dict[str, Path]:
    """By procedure id, which is the file's name."""
    return {
        path.stem: path
        for layer in _layers(folder)
        for path in sorted(layer.glob("*.toml"))
        if not path.name.startswith((".", "~"))
    }


def rules_file(folder: PlantFolder, name: str) -> Path:
    paths = (layer / _RULES / name for layer in reversed(_layers(folder)))
    return next(path for path in paths if path.is_file())
