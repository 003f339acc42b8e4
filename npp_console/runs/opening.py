"""Opening any run file as a run of a plant."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from npp_console.plant.catalog import PlantFolder, built_in_ids, load_plant
from npp_console.plant.errors import InputError
from npp_console.plant.layout import TableLayout
from npp_console.runs.run import Run

RUN_SUFFIXES = (".csv", ".tsv", ".txt", ".dat", ".xlsx", ".xls", ".mdb", ".h5", ".hdf5", ".sqlite")


class NoPlantError(InputError):
    """The table can be read, but its columns or units fit no plant."""


@dataclass(frozen=True)
class OpenedRun:
    run: Run
    folder: PlantFolder


def open_trends(path: Path, layout: TableLayout | None = None) -> Run:
    if path.suffix == ".h5":
        from npp_console.runs.hdf5 import read_hdf5

        return read_hdf5(path)
    import polars as pl

    try:
        table = pl.read_csv(path, infer_schema=False).cast(pl.Float64)
    except (OSError, pl.exceptions.PolarsError) as error:
        raise InputError(f"{path.name}: {error}") from error
    numbers = table.to_numpy()
    time = numbers[:, 0] - numbers[0, 0]
    return Run(time, tuple(table.columns[1:]), numbers[:, 1:].astype(np.float32))


def open_run(
    path: Path,
    plant: PlantFolder | None = None,
    *,
    plant_columns_only: bool = False,
    layout: TableLayout | None = None,
) -> OpenedRun:
    run = open_trends(path, layout)
    folders = [plant] if plant else [load_plant(name) for name in built_in_ids()]
    return OpenedRun(run, max(folders, key=lambda folder: len({*folder.plant.tags} & {*run.tags})))
