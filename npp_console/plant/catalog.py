"""Finding and loading plants: the built-in ones by id, a user's by folder."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

from npp_console.plant.definition import Plant
from npp_console.plant.errors import InputError
from npp_console.plant.files import read_toml
from npp_console.plant.shipped import shipped_folder

PLANT_FILE = "plant.toml"
MODEL_FILE = "model.h5"


@dataclass(frozen=True)
class PlantFolder:
    """A plant and the folder that holds its other files."""

    plant: Plant
    path: Path

    @property
    def model_path(self) -> Path:
        return self.path / MODEL_FILE


@cache
def built_in_ids() -> tuple[str, ...]:
    plants = shipped_folder("resources") / "plants"
    return tuple(sorted(path.parent.name for path in plants.glob(f"*/{PLANT_FILE}")))


def load_plant(id_or_folder: str | Path) -> PlantFolder:
    if isinstance(id_or_folder, str) and id_or_folder.lower() in built_in_ids():
        return _built_in(id_or_folder.lower())
    path = Path(id_or_folder).expanduser()
    if path.name == PLANT_FILE:
        path = path.parent
    if not (path / PLANT_FILE).is_file():
        raise InputError(
            f"{id_or_folder} is neither a built-in plant ({', '.join(built_in_ids())}) "
            f"nor a folder that holds a {PLANT_FILE}."
        )
    return PlantFolder(read_toml(path / PLANT_FILE, Plant), path)


@cache
def _built_in(plant_id: str) -> PlantFolder:
    return load_plant(shipped_folder("resources") / "plants" / plant_id)
