"""The shipped pwr3 model when the sensor of an event's telling symptom has failed beforehand."""

import numpy as np
import pytest

from npp_console.diagnosis.model import Model
from npp_console.diagnosis.pipeline import Pipeline
from npp_console.plant.catalog import load_plant
from npp_console.simulator.batch import simulate
from npp_console.simulator.commands import FailedSensor, Malfunction
from npp_console.simulator.scenario import Initial, Scenario


@pytest.fixture(scope="module")
def model():
    return Model.load(load_plant("pwr3").model_path)


def diagnosed(model, event, kind, tags, power=100, **malfunction):
    """The events that were ever named, and the sensors that were ever flagged."""
    scenario = Scenario(
        duration=500,
        noise=0.01,
        initial=Initial(power=power),
        malfunction=(Malfunction(event=event, at=200, **malfunction),),
        sensor_fault=[FailedSensor(tag=tag, kind=kind, at=100) for tag in tags],
    )
    results = Pipeline(model).run(simulate([scenario])[0].columns(model.tags)[None])[0]
    assert model.verdicts[results.diagnosis[-1]] != "normal"
    named = {*np.take(model.verdicts, results.diagnosis)} & {*model.design.events}
    return named, {*np.compress(results.flagged.any(axis=0), model.tags)}


@pytest.mark.parametrize(("event", "tag"), [("loca", "CTMT_RAD"), ("sgtr", "OFFGAS_RAD")])
def test_a_leak_is_named_without_its_radiation_monitor(model, event, tag):
    assert diagnosed(model, event, "dropout", [tag]) == ({event}, {tag})


@pytest.mark.parametrize(
    ("event", "tags"),
    [
        ("letdown_line_break", {"AUX_RAD"}),
        ("sgtr", {"OFFGAS_RAD"}),
        ("loca", {"PZR_L_2", "PZR_L_3"}),
        ("steam_break_inside", {"CTMT_P_2", "CTMT_P_3"}),
    ],
)
def test_stuck_sensors_get_no_true_one_blamed(model, event, tags):
    named, blamed = diagnosed(model, event, "stuck", tags)
    assert named <= {event}
    assert blamed <= tags


@pytest.mark.parametrize(
    ("event", "mode", "tags"),
    [
        ("charging", "line_leak", {"LETDOWN_FLOW", "LETDOWN_T"}),
        ("condensate", "pump_trip", {"FEED_SUCTION_P"}),
        ("letdown", "valve_open", {"LETDOWN_FLOW", "CHARGING_FLOW"}),
    ],
)
def test_no_twin_is_named_on_the_estimates_of_lost_sensors(model, event, mode, tags):
    named, blamed = diagnosed(model, event, "dropout", tags, mode=mode, size=60)
    assert named <= {event}
    assert blamed == tags


def test_an_air_leak_whose_flow_reads_zero_gets_no_true_sensor_blamed(model):
    named, blamed = diagnosed(model, "condensate", "failed_low", ["AIR_FLOW"], mode="air_leak")
    assert named <= {"condensate"}
    assert blamed == {"AIR_FLOW"}


@pytest.mark.parametrize(
    ("missing", "event"), [("Reactor coolant", "rcp_trip"), ("Steam generators", "msiv_closure")]
)
def test_no_other_event_is_named_without_a_whole_group(model, missing, event):
    tags = {sensor.tag for sensor in model.sensors if sensor.group == missing}
    named, blamed = diagnosed(model, event, "dropout", tags)
    assert named <= {event}
    assert blamed == tags


@pytest.mark.parametrize(
    ("twin", "lamp", "power"),
    [("reactor_trip", "TRIP_BY_TURBINE", 100), ("load_rejection", "TURBINE_TRIP", 40)],
)
def test_neither_twin_is_named_once_the_lamp_that_tells_them_apart_is_lost(
    model, twin, lamp, power
):
    for event in (twin, "turbine_trip"):
        assert diagnosed(model, event, "dropout", [lamp], power) == (set(), {lamp})
