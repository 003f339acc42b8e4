import h5py
import numpy as np
import pytest

from npp_console.plant.errors import InputError
from npp_console.runs.live.recording import Recording
from npp_console.runs.opening import open_trends
from npp_console.runs.run import Label, Run
from npp_console.runs.writing import write_run

VALUES = np.array([[0.1, np.nan], [1e-20, 3.3], [155.5, -4]], dtype=np.float32)
RUN = Run(
    time=np.array([0, 0.2, 0.7]),
    tags=("P", "=T°"),
    values=VALUES,
    units={"P": "bar"},
    plant="mine",
    label=Label("sgtr", "B", 0.2, 1.5),
    truth=VALUES + 1,
    scenario="seed = 1\n",
)


def test_a_run_file_keeps_everything(tmp_path):
    write_run(RUN, tmp_path / "run.h5")
    run = open_trends(tmp_path / "run.h5")
    for name in ("time", "values", "truth"):
        assert np.array_equal(getattr(run, name), getattr(RUN, name), equal_nan=True)
    for name in ("tags", "units", "plant", "label", "scenario"):
        assert getattr(run, name) == getattr(RUN, name)


def test_csv_keeps_every_digit_and_runs_no_formula(tmp_path):
    write_run(RUN, tmp_path / "run.csv")
    assert (tmp_path / "run.csv").read_text("utf-8").startswith("time,P,'=T°\n")
    run = open_trends(tmp_path / "run.csv")
    assert np.array_equal(run.values, VALUES, equal_nan=True)
    assert np.array_equal(run.time, RUN.time)


@pytest.mark.parametrize(
    ("attributes", "cause"),
    [({"format": 2}, "newer version"), ({"type": "model"}, "not an NPP Console run file")],
)
def test_another_type_or_a_newer_format_is_refused(tmp_path, attributes, cause):
    write_run(RUN, tmp_path / "run.h5")
    with h5py.File(tmp_path / "run.h5", "r+") as file:
        file.attrs.update(attributes)
    with pytest.raises(InputError, match=cause):
        open_trends(tmp_path / "run.h5")


def test_damage_is_found_rather_than_read(tmp_path):
    path = tmp_path / "run.h5"
    write_run(RUN, path)
    with h5py.File(path) as file:
        place = file["values"].id.get_chunk_info(0).byte_offset + 5
    whole = path.read_bytes()
    flipped = whole[:place] + bytes([whole[place] ^ 1]) + whole[place + 1 :]
    for damaged in (whole[: len(whole) // 2], flipped, b""):
        path.write_bytes(damaged)
        with pytest.raises(InputError, match="damaged"):
            open_trends(path)


def test_a_recording_never_replaces_a_file(tmp_path):
    (tmp_path / "taken.sqlite").write_text("mine")
    with pytest.raises(InputError, match="already exists"):
        Recording(tmp_path / "taken.sqlite", RUN)
    assert (tmp_path / "taken.sqlite").read_text() == "mine"
