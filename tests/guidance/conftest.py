from functools import cache

import polars as pl
import pytest

from npp_console.simulator.batch import simulate
from npp_console.simulator.scenario import Action, Failure, Malfunction, Scenario
from tests.guidance.watching import guided


def _event(name, at=120, **details):
    return Malfunction(event=name, at=at, **details)


@pytest.fixture(scope="session")
def simulated():
    """True values of the built-in plant, by name."""
    commands = {
        "normal": [],
        "trip": [_event("reactor_trip")],
        "atws": [_event("atws")],
        "no_feed": [_event("loss_of_feedwater")],
        "no_main_feed": [_event("loss_of_feedwater", mode="main_feed")],
        "blackout": [_event("loss_of_offsite_power", mode="blackout")],
        "loca": [_event("loca", size=10)],
        "loca_no_trip": [_event("loca", size=10), Failure(system="reactor_trip")],
        "trip_then_loca": [_event("reactor_trip"), _event("loca", at=400, size=50)],
        "seep_and_trip": [_event("sgtr", size=0.05), Action(control="reactor_trip", at=300)],
        "faulted_then_ruptured": [
            _event("steam_break_inside", size=600, location="B"),
            _event("sgtr", at=300, size=1, location="B"),
        ],
    }
    runs = simulate([Scenario(duration=800).with_commands(each) for each in commands.values()])
    return {name: run.values for name, run in zip(commands, runs, strict=True)}


@pytest.fixture(scope="session")
def recorded(nppad):
    tags = list(guided("pctran")[0].tags)

    @cache
    def read(name):
        table = pl.read_csv(nppad / f"{name}.csv", columns=tags, infer_schema=False)
        return table[tags].cast(pl.Float32).to_numpy()

    return read
