import pytest

from npp_console.drills.attempt import assign
from tests.drills.texts import ISOLATE_LETDOWN

QUICK_DRILL = """
title = "Quick"
briefing = "Keep watch."
hints = ["Look at the steam lines."]

[scenario]
duration = 40
noise = 0.001
malfunction = [{ event = "sgtr", location = "B", at = 5 }]
sensor_fault = [{ tag = "PZR_L_3", kind = "failed_high", at = 8 }]

[[forbidden]]
name = "Stopping a pump"
when = "`rcp_a stop`"

[answer]
event = "sgtr"
location = "B"
procedures = ["AOP-1"]
sensors = ["PZR_L_3"]
within = 20
"""
QUICK_DRILL += ISOLATE_LETDOWN


@pytest.fixture(autouse=True)
def data_folder(tmp_path, monkeypatch):
    for variable in ("XDG_DATA_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA"):
        monkeypatch.setenv(variable, str(tmp_path / "data"))


@pytest.fixture(scope="session")
def quick_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("drills") / "quick.toml"
    path.write_text(QUICK_DRILL)
    return path


@pytest.fixture(scope="session")
def quick(quick_file):
    return assign(quick_file, adviser="off")
