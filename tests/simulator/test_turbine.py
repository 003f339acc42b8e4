import pytest

from npp_console.simulator.batch import simulate
from npp_console.simulator.commands import LoadChange, Malfunction
from npp_console.simulator.scenario import Scenario


def test_a_trip_ends_a_change_of_load():
    commands = [LoadChange(to=50, rate=5, at=0), Malfunction(event="turbine_trip", at=60)]
    (run,) = simulate([Scenario(duration=180).with_commands(commands)])
    assert run.columns(("LOAD_DEMAND",))[[30, 70, -1], 0] == pytest.approx([97.5, 95, 95], abs=0.3)
