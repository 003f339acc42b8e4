"""Saving a run."""

from pathlib import Path

import numpy as np

from npp_console.plant.errors import InputError
from npp_console.plant.files import replacing
from npp_console.runs.run import Run

HDF5_SUFFIXES = (".h5", ".hdf5")
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_TIME_DECIMALS = 9


def write_run(run: Run, path: Path) -> None:
    """The suffix picks the format. A CSV file holds only times and readings."""
    suffix = path.suffix.lower()
    if suffix not in (*HDF5_SUFFIXES, ".csv"):
        raise InputError(f"Cannot write {path}: a run's name must end in .h5 or .csv.")
    with replacing(path) as temporary:
        if suffix == ".csv":
            _write_csv(run, temporary)
        else:
            from npp_console.runs.hdf5 import write_hdf5

            write_hdf5(run, temporary)


def as_spreadsheet_text(text: str) -> str:
    """Keep a spreadsheet from running a user's text as a formula."""
    return f"'{text}" if text.startswith(_FORMULA_STARTS) else text


def _write_csv(run: Run, path: Path) -> None:
    import polars as pl

    names = [as_spreadsheet_text(tag) for tag in run.tags]
    table = pl.DataFrame(run.values.astype(np.float32), names, orient="row", nan_to_null=True)
    table.insert_column(0, pl.Series("time", np.round(run.time, _TIME_DECIMALS)))
    with path.open("wb") as file:
        table.write_csv(file)
