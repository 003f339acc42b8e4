"""The wheel, started as a classroom starts it."""

import json
import os
import shlex
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from hatchling.builders.wheel import WheelBuilder

CHECKOUT = Path(__file__).parents[1]


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    (wheel,) = WheelBuilder(str(CHECKOUT)).build(directory=str(folder), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(folder)
    return folder / "npp_console"


def test_the_wheel_holds_every_file(installed):
    def files(folder):
        paths = (path for path in folder.rglob("[!.]*") if path.is_file())
        return {path.relative_to(folder) for path in paths if "__pycache__" not in path.parts}

    assert files(CHECKOUT / "npp_console") <= files(installed)
    for name in ("resources", "sample_runs"):
        assert files(CHECKOUT / name) == files(installed / name)


@pytest.mark.skipif(os.name != "posix", reason="this launcher is for macOS and Linux")
def test_the_launcher_reads_the_callers_files_and_runs_none_of_them(installed, tmp_path):
    classroom = tmp_path / "Klasse für Anfänger"
    python = classroom / "env" / "bin" / "python"
    python.parent.mkdir(parents=True)
    python.write_text(f'#!/bin/sh\nexec {shlex.quote(sys.executable)} "$@"\n', encoding="utf-8")
    python.chmod(0o755)
    launcher = shutil.copy(CHECKOUT / "classroom" / "console.command", classroom)
    shutil.copy(installed / "sample_runs/recordings/tube_rupture.h5", tmp_path / "my run.h5")
    (tmp_path / "numpy.py").write_text("raise SystemExit(3)")
    printed = subprocess.check_output(
        [launcher, "diagnose", "--json", "my run.h5"],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(installed.parent)},
    )
    assert json.loads(printed)["diagnosis"] == "sgtr"
