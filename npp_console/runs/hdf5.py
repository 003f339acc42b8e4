"""Our own run file. docs/formats.md specifies it field by field."""

from dataclasses import asdict
from pathlib import Path

import h5py
import numpy as np

from npp_console.plant.errors import InputError
from npp_console.plant.files import check_version
from npp_console.runs import limits
from npp_console.runs.run import Label, Run

_TYPE = "run"
_FORMAT = 1


def write_hdf5(run: Run, path: Path) -> None:
    text = h5py.string_dtype()
    with h5py.File(path, "w") as file:
        file.attrs.update(type=_TYPE, format=_FORMAT)
        if run.plant is not None:
            file.attrs["plant"] = run.plant
        file.create_dataset("tags", data=list(run.tags), dtype=text)
        file.create_dataset("units", data=[run.units.get(tag, "") for tag in run.tags], dtype=text)
        file.create_dataset("time", data=run.time, dtype="f8", fletcher32=True)
        for name, values in (("values", run.values), ("truth", run.truth)):
            if values is not None:
                file.create_dataset(
                    name, data=values, dtype="f4", compression=1, shuffle=True, fletcher32=True
                )
        if run.label is not None:
            known = {key: value for key, value in asdict(run.label).items() if value is not None}
            file.create_group("label").attrs.update(known)
        if run.scenario is not None:
            file.create_dataset("scenario", data=run.scenario, dtype=text)


def read_hdf5(path: Path) -> Run:
    try:
        with h5py.File(path, "r") as file:
            return _read(file)
    except (OSError, KeyError, ValueError, TypeError, RuntimeError, OverflowError) as error:
        raise InputError("this HDF5 file is damaged or was not written to its end.") from error


def _read(file: h5py.File) -> Run:
    check_version(file.attrs.get("type"), file.attrs.get("format"), _TYPE, _FORMAT)
    tags = tuple(_dataset(file, "tags").asstr()[()])
    units = _dataset(file, "units").asstr()[()]
    time = np.asarray(_dataset(file, "time"), dtype=np.float64)
    values = np.asarray(_dataset(file, "values"), dtype=np.float32)
    truth = np.asarray(_dataset(file, "truth"), dtype=np.float32) if "truth" in file else None
    if values.shape != (len(time), len(tags)) or not (truth is None or truth.shape == values.shape):
        raise InputError("its times, tags and values differ in size, so the file is damaged.")
    if time.ndim != 1 or not values.size or not np.isfinite(time).all():
        raise InputError("it holds no samples with valid times.")
    if (np.diff(time) <= 0).any():
        raise InputError("its times do not increase, so the file is damaged.")
    values[np.isinf(values)] = np.nan
    return Run(
        time=time - time[0],
        tags=tags,
        values=values,
        units={tag: unit for tag, unit in zip(tags, units, strict=True) if unit},
        plant=str(file.attrs["plant"]) if "plant" in file.attrs else None,
        label=_label(file["label"].attrs) if "label" in file else None,
        truth=truth,
        scenario=str(_dataset(file, "scenario").asstr()[()]) if "scenario" in file else None,
    )


def _dataset(file: h5py.File, name: str) -> h5py.Dataset:
    """A dataset that lies in this file and is small enough to load."""
    if not isinstance(file.get(name, getlink=True), h5py.HardLink):
        raise InputError(f"it holds no '{name}', so the file is damaged.")
    dataset = file[name]
    if not isinstance(dataset, h5py.Dataset) or dataset.external or dataset.is_virtual:
        raise InputError(f"its '{name}' is not an array stored in the file itself.")
    columns = dataset.shape[-1] if dataset.ndim > 1 or name in ("tags", "units") else 1
    limits.check_shape(dataset.size // max(columns, 1), columns)
    return dataset


def _label(fields: h5py.AttributeManager) -> Label:
    return Label(
        event=str(fields["event"]),
        location=str(fields["location"]) if "location" in fields else None,
        start=float(fields["start"]),
        size=float(fields["size"]) if "size" in fields else None,
    )
