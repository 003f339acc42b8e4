from dataclasses import dataclass

import numpy as np
import pytest

from npp_console.diagnosis.model import Model
from npp_console.diagnosis.pipeline import Pipeline
from npp_console.plant.catalog import load_plant
from npp_console.runs.opening import open_run
from npp_console.simulator.batch import simulate
from npp_console.simulator.commands import Malfunction
from npp_console.simulator.scenario import Scenario

RECORDINGS = {
    "normal": "MD/1.csv",
    "loca": "LOCA/20.csv",
    "sgtr": "SGBTR/50.csv",
    "load_rejection": "LR/40.csv",
    "letdown_line_break": "LLB/50.csv",
}
START, SECONDS = 100, 700


@dataclass
class Shipped:
    """A built-in plant's model, and a clean run of a few events that start at 100 s."""

    model: Model
    readings: np.ndarray
    events = tuple(RECORDINGS)

    def diagnose(self, readings):
        return Pipeline(self.model).run(readings)

    def finals(self, results):
        return tuple(self.model.verdicts[index] for index in results.diagnosis[:, -1])

    def flagged(self, results):
        return {
            self.model.tags[index] for index in np.flatnonzero(results.flagged.any(axis=(0, 1)))
        }

    @property
    def time(self):
        return np.arange(self.readings.shape[1]) * self.model.step


@pytest.fixture(scope="session", params=["pctran", "pwr3"])
def shipped(request):
    model = Model.load(load_plant(request.param).model_path)
    if request.param == "pctran":
        nppad = request.getfixturevalue("nppad")
        runs = [open_run(nppad / name).run for name in RECORDINGS.values()]
    else:
        malfunctions = [(), *[(Malfunction(event=e, at=START),) for e in list(RECORDINGS)[1:]]]
        runs = simulate([Scenario(duration=SECONDS, malfunction=each) for each in malfunctions])
    steps = round(SECONDS / model.step)
    return Shipped(model, np.stack([run.columns(model.tags)[:steps] for run in runs]))
