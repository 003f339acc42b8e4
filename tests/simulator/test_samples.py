"""The shipped model names the event of every sample scenario."""

import numpy as np
import pytest

from npp_console.diagnosis.model import Model
from npp_console.diagnosis.pipeline import Pipeline
from npp_console.plant.shipped import shipped_folder
from npp_console.simulator.batch import simulate
from npp_console.simulator.commands import simulated_plant
from npp_console.simulator.scenario import load_scenario

SAMPLES = sorted((shipped_folder("sample_runs") / "scenarios").glob("*.toml"))
SECONDS = 600


@pytest.fixture(scope="module")
def verdicts():
    """Each sample's true event and the verdict, ten minutes in."""
    runs = simulate(
        [load_scenario(one).model_copy(update={"duration": SECONDS}) for one in SAMPLES]
    )
    model = Model.load(simulated_plant().model_path)
    pipeline = Pipeline(model)
    readings = np.array([run.columns(model.tags) for run in runs])
    results, _ = pipeline.advance(readings, pipeline.start(len(runs)))
    return {
        path.stem: (run.label.event, model.verdicts[verdict])
        for path, run, verdict in zip(SAMPLES, runs, results.diagnosis[:, -1], strict=True)
    }


def test_every_sample_is_diagnosed_correctly(verdicts):
    assert {name: found for name, (true, found) in verdicts.items() if found != true} == {}
