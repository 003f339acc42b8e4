import numpy as np
import pytest

from npp_console.plant.catalog import load_plant
from npp_console.session.client import SessionClient


@pytest.fixture(scope="session")
def steady_table(tmp_path_factory):
    """An hour of a PCTRAN plant that does nothing, at the readings that its model calls normal."""
    from npp_console.diagnosis.model import Model
    from npp_console.plant.spans import Spans

    model = Model.load(load_plant("pctran").model_path)
    normal = Spans(model.sensors).from_share(model.scales.normal.T)[0]
    table = np.column_stack([np.arange(361) * 10.0, np.tile(normal, (361, 1))])
    path = tmp_path_factory.mktemp("tables") / "steady.csv"
    np.savetxt(path, table, "%.6g", ",", header=",".join(["TIME", *model.tags]), comments="")
    return path


@pytest.fixture
def scenario_file(tmp_path):
    path = tmp_path / "leak.toml"
    path.write_text(
        'format = 1\nplant = "pwr3"\nduration = 60\nseed = 1\nnoise = 0.01\n'
        '[[malfunction]]\nevent = "loca"\nat = 10\nsize = 10\n'
    )
    return path


@pytest.fixture(scope="module")
def client():
    client = SessionClient()
    yield client
    client.close()
