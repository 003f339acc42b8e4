"""Stepping, snapshots, triggers, and drawing random scenarios."""

import numpy as np
import pytest

from npp_console.runs.faults import SensorFault
from npp_console.simulator.batch import simulate
from npp_console.simulator.commands import simulated_plant
from npp_console.simulator.events import EVENTS
from npp_console.simulator.sampling import Mix, draw_scenarios
from npp_console.simulator.scenario import FailedSensor, Malfunction, Scenario
from npp_console.simulator.simulation import Simulation
from tests.simulator.plants import act, event, scenario

BUSY = Scenario(seed=3, noise="plant-like").with_commands(
    [
        event("loca", 40, ramp=15),
        FailedSensor(tag="PZR_L_1", kind="stuck", at=12),
        FailedSensor(tag="RCS_P", kind="rapid_drift_up", when="PZR_L_2 < 58"),
        act("rcp_a", "stop", when="held(BREAK_FLOW > 50, 8)", delay=3),
    ]
)


@pytest.fixture(scope="module")
def whole():
    simulation = Simulation([BUSY])
    return simulation, simulation.advance(40)


def test_the_same_seed_gives_the_same_run_however_it_is_cut(whole):
    simulation = Simulation([BUSY])
    pieces = [simulation.advance(seconds).readings for seconds in (1, 0, 13, 1, 25)]
    assert np.array_equal(np.concatenate(pieces, axis=1), whole[1].readings)


def test_a_snapshot_resumes_exactly_and_more_than_once(whole):
    simulation = Simulation([BUSY])
    simulation.advance(16)
    snapshot = simulation.snapshot()
    for _ in range(2):
        simulation.inject(act("reactor_trip"))
        simulation.advance(3)
        simulation.restore(snapshot)
    assert np.array_equal(simulation.advance(24).readings, whole[1].readings[:, 16:])
    assert simulation.fired() == whole[0].fired()


def test_a_plant_runs_alike_alone_and_in_a_batch(whole):
    other_seed = BUSY.model_copy(update={"seed": 4})
    block = Simulation([scenario(event("sgtr")), BUSY, other_seed]).advance(40)
    assert block.readings[1] == pytest.approx(whole[1].readings[0], rel=1e-5, abs=1e-5)
    assert np.array_equal(block.truth[1], block.truth[2])
    assert not np.array_equal(block.readings[1], block.readings[2])


def test_a_command_waits_for_its_condition_and_then_its_delay(whole):
    simulation, block = whole
    leak = block.hidden[0, :, simulation.hidden_names.index("BREAK_FLOW")]
    times = {type(command).__name__: time for time, command in simulation.fired()}
    assert times["Action"] == (leak > 50).argmax() + 8 + 3
    assert simulation.controls()["rcp_a"] == "stop"


def test_faults_and_noise_leave_the_truth_alone(whole):
    simulation, block = whole
    level, twin = simulation.tags.index("PZR_L_1"), simulation.tags.index("PZR_L_2")
    assert np.array_equal(block.truth[0, :, level], block.truth[0, :, twin])
    assert np.ptp(block.faulted[0, 12:, level]) == 0
    assert np.ptp(block.readings[0, 12:, level]) > 0


def test_commands_given_live_act_as_scripted_ones_do():
    fault = SensorFault(tag="PZR_P_1", kind="rapid_drift_up", at=5)
    malfunction = Malfunction(event="sgtr", at=5)
    scripted = Simulation([Scenario(malfunction=(malfunction,), sensor_fault=(fault,))]).advance(12)
    live = Simulation([Scenario()])
    live.advance(5)
    live.inject(Malfunction(event="sgtr"))
    live.inject(SensorFault(tag="PZR_P_1", kind="rapid_drift_up"))
    assert np.array_equal(live.advance(7).readings, scripted.readings[:, 5:])


def test_runs_carry_their_labels_and_lengths():
    first, second, third = simulate(
        [
            Scenario(duration=12).with_commands([event("sgtr", location="b")]),
            Scenario(duration=15).with_commands([event("loca", location="C")]),
            Scenario(duration=5).with_commands([event("loca")]),
        ]
    )
    assert (first.label.event, first.label.location, first.label.start) == ("sgtr", "B", 10)
    assert (second.label.location, second.label.size) == (None, 20)
    assert third.label.event == "normal"
    assert third.notes == ("The run ends before its loca starts, at 10 s.",)
    assert [run.time[-1] for run in (first, second, third)] == [12, 15, 5]


def test_the_catalogue_and_the_plant_name_the_same_events():
    described = simulated_plant().plant.event_by_id
    assert set(described) == set(EVENTS)
    for name, one in described.items():
        assert all(mode.locations == one.locations for mode in EVENTS[name].modes if one.locations)


def test_random_scenarios_are_seeded_and_cover_every_mode():
    mix = Mix(crews=0.5, failed_channels=0.2, failed_actions=0.2, second_events=0.1)
    drawn = draw_scenarios(960, seed=7, mix=mix)
    assert draw_scenarios(5, seed=7, mix=mix, first=100) == drawn[100:105]
    assert draw_scenarios(5, seed=8, mix=mix) != drawn[:5]
    modes = {(one.event, one.mode) for each in drawn for one in each.malfunction}
    assert modes == {(name, mode.id) for name, spec in EVENTS.items() for mode in spec.modes}
    assert 0.35 < np.mean([bool(each.action) for each in drawn]) < 0.6
    assert {each.initial.core_age for each in drawn} == {"early", "middle", "late"}
