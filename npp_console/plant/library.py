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


def rules_files(folder: PlantFolder, name: str) -> list[Path]:
    """The shipped one first."""
    return [path for layer in _layers(folder) if (path := layer / _RULES / name).is_file()]


def rules_file(folder: PlantFolder, name: str) -> Path:
    return rules_files(folder, name)[-1]
