"""The classifiers' windows as one HDF5 file, for use outside Python or outside this package."""

from collections.abc import Callable, Mapping
from pathlib import Path

import h5py

from npp_console.learning.evaluation.classifiers import Windows
from npp_console.plant.definition import Plant
from npp_console.plant.files import replacing


def write_arrays(path: Path, plant: Plant, sets: Mapping[str, Callable[[], Windows]]) -> None:
    """Each set is made only when its turn comes, so that one at a time is in memory."""
    with replacing(path) as temporary, h5py.File(temporary, "w") as file:
        file.attrs.update(type="arrays", format=1, plant=plant.id)
        file["tags"] = [sensor.tag for sensor in plant.inputs]
        for name, make in sets.items():
            windows = make()
            for horizon, values in windows.values.items():
                file[f"{name}/windows_{horizon}"] = values
            for column in ("event", "run", "condition"):
                file[f"{name}/{column}"] = windows.samples[column].to_list()
