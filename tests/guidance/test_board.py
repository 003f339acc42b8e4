"""Safety functions, alarms, first-out, the log and the time to a trip."""

import numpy as np
import pytest

from npp_console.guidance.commands import Acknowledge, GoToStep, ResetAlarms
from npp_console.guidance.results import AlarmState
from npp_console.plant.catalog import load_plant
from npp_console.runs.faults import SensorFault
from npp_console.runs.noise import PLANT_LIKE
from tests.guidance.watching import Crew, Watched


def colours(watched):
    results = watched.results()
    return {
        (status.name, status.colour)
        for step in range(0, len(watched.time), 3)
        for status in watched.handbook.safety(results, step)
    }


def status_of(watched, name, **how):
    statuses = watched.handbook.safety(watched.results(), len(watched.time) - 1, **how)
    return next(status for status in statuses if status.name == name)


def test_normal_running_is_green_and_quiet(simulated):
    watched = Watched("pwr3", simulated["normal"], "normal", PLANT_LIKE)
    results = watched.results()
    assert {colour for _, colour in colours(watched)} == {"green"}
    assert watched.handbook.log(results, 800) == []
    assert not any(watched.handbook.time_to_trip(results, step) for step in range(0, 800, 7))


def test_a_normal_trip_challenges_nothing(simulated):
    seen = {
        colour for _, colour in colours(Watched("pwr3", simulated["trip"], "normal", PLANT_LIKE))
    }
    assert seen <= {"green", "yellow"}


def test_a_recorded_trip_challenges_nothing(recorded):
    seen = {
        colour for _, colour in colours(Watched("pctran", recorded("RW/1"), "normal", PLANT_LIKE))
    }
    assert seen <= {"green", "yellow"}


@pytest.mark.parametrize(
    ("run", "at", "function", "procedure"),
    [("no_feed", 700, "Heat sink", "FR-H.1"), ("atws", 200, "Subcriticality", "FR-S.1")],
)
def test_a_red_path_shows_at_once_and_governs_when_e0_says_so(
    simulated, run, at, function, procedure
):
    crew = Crew(Watched("pwr3", simulated[run], "loca"), at)
    path = crew.handbook.challenge(crew.results, crew.last)
    assert (path.name, path.colour, path.governs) == (function, "red", False)
    assert crew.named[:2] == ("E-0", procedure)
    crew.do(GoToStep(procedure="E-0", step="13"))
    assert crew.handbook.challenge(crew.results, crew.last).governs
    assert crew.named[0] == procedure


@pytest.mark.parametrize("flagged", [["CET"], []], ids=["flagged", "implausible"])
def test_a_doubtful_reading_still_shows_its_red_path_as_unverified(simulated, flagged):
    fault = SensorFault(tag="CET", kind="failed_high")
    watched = Watched("pwr3", simulated["normal"], "normal", faults=[fault], flagged=flagged)
    status = status_of(watched, "Core cooling")
    assert (status.colour, status.unverified, status.governs) == ("red", True, False)
    assert "1,200\xa0°F" in status_of(watched, "Core cooling", units="US").reason


@pytest.mark.parametrize("how", ["flagged", "dropped"])
def test_a_function_with_an_untrusted_input_is_never_green(simulated, how):
    watched = Watched("pwr3", simulated["normal"], "normal", **{how: ["AFW_FLOW_A", "PZR_L_1"]})
    assert status_of(watched, "Heat sink").colour == "unknown"
    # Two sound channels are enough.
    assert status_of(watched, "Inventory").colour == "green"


def test_an_alarm_goes_through_its_sequence(simulated):
    values = simulated["normal"].copy()
    watched = Watched("pwr3", values, "normal")
    tank = watched.seen.readings[:, watched.plant.tags.index("VCT_L")]
    tank[50], tank[100:200], tank[200:300], tank[400:450] = 0, 15, 22, 15
    crew = Crew(watched, at=99)

    def listed():
        return [
            (each.alarm.id, each.state) for each in crew.handbook.alarms_at(crew.results, crew.last)
        ]

    assert listed() == []
    for until, command, state in (
        (150, ResetAlarms(), AlarmState.NEW),
        (290, Acknowledge(alarm="tank_high"), AlarmState.NEW),
        (295, Acknowledge(), AlarmState.ACKNOWLEDGED),
        (350, Acknowledge(), AlarmState.CLEARED),
        (440, ResetAlarms(), AlarmState.NEW),
        (500, ResetAlarms(), AlarmState.CLEARED_UNSEEN),
        (510, Acknowledge(alarm="tank_low"), AlarmState.CLEARED),
    ):
        crew.wait_until(until)
        crew.do(command)
        assert listed() == [("tank_low", state)]
    crew.do(ResetAlarms())
    assert listed() == []


def test_a_flagged_channel_is_named_by_its_alarm_and_gets_side_advice(simulated):
    fault = SensorFault(tag="PZR_L_2", kind="failed_low", at=100)
    watched = Watched("pwr3", simulated["normal"], "normal", faults=[fault], flagged=["PZR_L_2"])
    results, handbook = watched.results(), watched.handbook
    (status,) = handbook.alarms_at(results, 200)
    assert (status.alarm.id, status.suspect_tags) == ("level_channels", ("PZR_L_2",))
    assert handbook.alarms_at(results, 200, use_flags=False)[0].suspect_tags == ()
    advice = handbook.advice(results, 200)
    assert (advice.procedures, advice.side.id) == ((), "AOP-INST")


def test_every_sensor_that_steers_gets_side_advice(simulated):
    controlling = Watched("pwr3", simulated["normal"], "normal").handbook.signals.controlling
    assert {sensor.tag for sensor in load_plant("pwr3").plant.sensors if sensor.steers} <= {
        *controlling
    }


@pytest.mark.parametrize(
    ("run", "cause"),
    [
        ("SGATR/76", "Low coolant pressure (inferred)"),
        ("FLB/20", "High containment pressure (inferred)"),
        ("RW/1", "High flux (inferred)"),
        ("RW/20", "Not determined"),
    ],
)
def test_first_out_of_a_recording(recorded, run, cause):
    watched = Watched("pctran", recorded(run), "normal")
    assert watched.handbook.first_out(watched.results(), 150).text == cause


def test_the_log_is_in_order_and_can_be_read_in_pieces(simulated):
    watched = Watched("pwr3", simulated["no_feed"], "normal")
    results, log = watched.results(), watched.handbook.log
    whole = log(results, 800)
    (trip,) = (entry for entry in whole if entry.kind == "trip")
    assert trip.text == "Reactor trip. First out: Low steam generator level"
    assert [entry.step for entry in whole] == sorted(entry.step for entry in whole)
    assert log(results, trip.step - 1) + log(results, 800, since=trip.step) == whole
    assert log(results, 800, since=801) == []


@pytest.mark.parametrize("noise", [None, PLANT_LIKE])
def test_time_to_trip(recorded, noise):
    watched = Watched("pctran", recorded("FLB/20"), "normal", noise)
    results = watched.results()
    forecast = watched.handbook.time_to_trip(results, 30)
    assert forecast.name == "High containment pressure"
    np.testing.assert_allclose(forecast.seconds, 100, atol=45)
    assert watched.handbook.time_to_trip(results, 9) is None
    assert watched.handbook.time_to_trip(results, 45) is None
