import numpy as np
import pytest

from npp_console.plant.catalog import load_plant
from npp_console.plant.spans import Spans


@pytest.fixture(scope="session")
def write_run():
    """Writes a made-up PCTRAN run in which some sensors ramp away after 100 s."""
    sensors = load_plant("pctran").plant.inputs
    spans = Spans(sensors)
    normal = spans.to_share(np.array([sensor.normal or sensor.low for sensor in sensors]))
    time = np.arange(0, 610, 10)

    def write(path, moving=(), by=0.0):
        shares = np.tile(normal, (len(time), 1))
        shares[:, list(moving)] += by * np.interp(time, (100, 200), (0, 1))[:, None]
        path.parent.mkdir(parents=True, exist_ok=True)
        header = ",".join(["TIME", *(sensor.tag for sensor in sensors)])
        table = np.column_stack([time, spans.from_share(shares)])
        np.savetxt(path, table, fmt="%.7g", delimiter=",", header=header, comments="")

    return write


@pytest.fixture(scope="session")
def like_nppad(tmp_path_factory, write_run):
    """A folder with NPPAD's layout, in which each of the four folds has a run of each event."""
    folder = tmp_path_factory.mktemp("work") / "nppad"
    for severity in range(1, 5):
        write_run(folder / "LOCA" / f"{severity}.csv", range(4), -0.1 - 0.01 * severity)
        write_run(folder / "FLB" / f"{severity}.csv", range(10, 14), -0.1 - 0.01 * severity)
        write_run(folder / "MD" / f"{severity}.csv")
    return folder
