from copy import deepcopy

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from npp_console import InputError, open_session
from npp_console.guidance.commands import Acknowledge, GoToStep
from npp_console.runs.faults import SensorFault
from npp_console.runs.noise import Noise
from npp_console.session.commands import Backtracked, Bookmark, Overrule, RepairSensor, SetNoise
from npp_console.session.journal import StoredEntry
from npp_console.session.requests import OpenFile, Simulate
from npp_console.session.session import Session
from npp_console.session.steps import Steps, StepStore
from npp_console.simulator.scenario import Action, Malfunction, Scenario

COMMANDS = st.sampled_from(
    [
        SensorFault(tag="P", kind="stuck"),
        SensorFault(tag="TAVG", kind="rapid_drift_up"),
        RepairSensor(),
        SetNoise(noise=Noise(relative=0.01)),
        Overrule(tag="LVPZ", verdict="failed"),
        Acknowledge(),
        Bookmark(note="here"),
    ]
)


def column(session, tag):
    return session.history.readings[:, session.info.column[tag]]


def replayed(path, session):
    fresh = open_session(path)
    fresh.source.restore(fresh._checkpoints[0].source)
    journal = [StoredEntry.of(entry).entry() for entry in session.history.present.journal]
    again = Session(fresh.source, fresh.analyst, journal)
    again.advance(len(session.history) - 1)
    return again


@given(st.lists(st.tuples(st.integers(0, 30), st.integers(0, 9)), max_size=12))
def test_a_store_holds_what_a_list_would(writes):
    expected = [0.0]
    store = StepStore(Steps(np.zeros(1), np.zeros((1, 2))), expected=0)
    store.write(0, Steps(np.zeros(1), np.zeros((1, 2))))
    for number, (start, count) in enumerate(writes):
        start = min(start, len(expected))
        store.write(start, Steps(np.full(count, number), np.full((count, 2), number)))
        expected[start:] = [number] * count
    assert store.steps.time.tolist() == store.steps.readings[:, 1].tolist() == expected


@settings(max_examples=4)
@given(st.lists(st.tuples(st.integers(0, 360), COMMANDS), min_size=2, max_size=4))
def test_commands_given_in_any_order_equal_a_replay_of_the_journal(steady_table, commands):
    session = open_session(steady_table)
    for step, command in commands:
        session.advance()
        session.submit(command, step)
    session.advance()
    again = replayed(steady_table, session).history
    np.testing.assert_array_equal(session.history.readings, again.readings)
    np.testing.assert_array_equal(session.history.guidance.alarms, again.guidance.alarms)
    np.testing.assert_allclose(
        session.history.results.probability, again.results.probability, atol=1e-3
    )


def test_a_fault_added_to_a_recording_changes_only_what_follows(steady_table):
    session = open_session(steady_table)
    session.advance()
    clean, before = column(session, "TAVG").copy(), session.history.results.probability.copy()
    session.submit(SensorFault(tag="TAVG", kind="failed_high"), step=250)
    session.advance()
    np.testing.assert_array_equal(session.history.results.probability[:250], before[:250])
    assert (column(session, "TAVG")[250:] == 370).all()
    assert [flag.tag for flag in session.analyst.flags(session.history.steps)] == ["TAVG"]

    session.submit(Overrule(tag="TAVG", verdict="sound"), step=300)
    assert not session.history.results.flagged[300].any()
    session.backtrack(0)
    session.advance()
    np.testing.assert_array_equal(column(session, "TAVG"), clean)


@pytest.mark.parametrize(
    "command",
    [
        SensorFault(tag="NOPE", kind="stuck"),
        Overrule(tag="NOPE", verdict="failed"),
        GoToStep(procedure="E-99", step="1"),
        Action(control="reactor_trip"),
    ],
)
def test_a_refused_command_changes_nothing(steady_table, command):
    session = open_session(steady_table)
    session.advance(20)
    with pytest.raises(InputError):
        session.submit(command, step=5)
    assert (len(session.history), session.history.journal) == (21, ())


def test_a_backtrack_undoes_actions_and_gives_the_same_noise_again(scenario_file):
    session = open_session(scenario_file)
    session.advance_to(40)
    untouched = session.history.readings.copy()
    session.backtrack(23)
    session.submit(Action(control="reactor_trip"))
    session.submit(Malfunction(event="rcp_trip"), by="instructor")
    session.advance_to(40)
    assert column(session, "TRIP_BREAKERS")[[23, 30]].tolist() == [0, 1]
    np.testing.assert_array_equal(
        session.history.readings, replayed(scenario_file, session).history.readings
    )

    session.backtrack(23)
    session.advance_to(40)
    np.testing.assert_array_equal(session.history.readings, untouched)
    assert {type(entry.command) for entry in session.history.journal} == {Backtracked}


@pytest.mark.parametrize("step", [5, 59, 60, 77])
def test_a_backtrack_keeps_the_calls_and_triggers_that_came_before_it(step):
    leak = Malfunction(event="loca", size=20, when="time > 64")
    session = Simulate(Scenario(duration=90, noise=0.01, malfunction=(leak,))).open()
    tag = session.history.model.tags[0]
    for time, verdict in (3, "failed"), (step - 1, "sound"):
        session.advance_to(time)
        session.submit(Overrule(tag=tag, verdict=verdict))
    session.advance()
    first = deepcopy(session.history.steps)

    session.backtrack(step)
    session.advance()
    again = session.history.steps
    assert again.results.flagged[3, 0] and not again.results.flagged[step:, 0].any()
    np.testing.assert_array_equal(again.readings, first.readings)
    np.testing.assert_array_equal(again.guidance.alarms, first.guidance.alarms)
    np.testing.assert_allclose(again.results.probability, first.results.probability, atol=1e-3)


def test_any_numeric_table_opens_as_trends(tmp_path):
    path = tmp_path / "weather.csv"
    path.write_text("time,rain,wind\n0,1,\n1,2,\n5,4,3\n")
    session = OpenFile(path, trends_only=True).open()
    session.advance()
    assert session.history.time.tolist() == [0, 1, 5]
    assert session.info.tags == ("rain", "wind")
    assert session.history.results is None
