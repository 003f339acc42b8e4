"""Mappings that a user has confirmed, remembered by the column names of the file."""

import hashlib
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from npp_console.plant.errors import about
from npp_console.plant.files import Schema, read_toml, write_toml
from npp_console.plant.layout import TableLayout
from npp_console.plant.user_folders import settings_folder
from npp_console.runs.tables.table import folded


class ColumnMapping(Schema):
    type: Literal["mapping"] = "mapping"
    format: Literal[1] = 1
    plant: str
    """A built-in plant's id, or the full path of a plant folder."""
    layout: TableLayout


def mapping_path(headings: Sequence[str]) -> Path:
    names = "\n".join(sorted(map(folded, headings)))
    digest = hashlib.sha256(names.encode()).hexdigest()[:16]
    return settings_folder() / "mappings" / f"{digest}.toml"


def remember_mapping(headings: Sequence[str], mapping: ColumnMapping) -> None:
    path = mapping_path(headings)
    with about(str(path.parent)):
        path.parent.mkdir(parents=True, exist_ok=True)
    write_toml(path, mapping)


def recall_mapping(headings: Sequence[str]) -> ColumnMapping | None:
    path = mapping_path(headings)
    return read_toml(path, ColumnMapping) if path.is_file() else None
