"""The shipped pwr3 model on a plant whose controllers act on a failed sensor."""

from itertools import product

import numpy as np
import pytest

from npp_console.diagnosis.model import Model
from npp_console.diagnosis.pipeline import Pipeline
from npp_console.plant.catalog import load_plant
from npp_console.simulator.batch import simulate
from npp_console.simulator.commands import FailedSensor, LoadChange, Malfunction
from npp_console.simulator.scenario import Scenario


@pytest.fixture(scope="module")
def model():
    return Model.load(load_plant("pwr3").model_path)


def readings_of(model, scenarios):
    return np.stack([run.columns(model.tags) for run in simulate(scenarios)])


def diagnosed(model, readings, overruled="", overrule=0):
    """For each run, the events that were ever named and the sensors that were ever flagged."""
    pipeline, overrules = Pipeline(model), overrule * (np.array(model.tags) == overruled)
    overrules = np.tile(overrules, (len(readings), 1))
    results, _ = pipeline.advance(readings, pipeline.start(len(readings)), overrules)
    named = [{*np.take(model.verdicts, run)} & {*model.design.events} for run in results.diagnosis]
    return named, [{*np.compress(run.any(axis=0), model.tags)} for run in results.flagged]


@pytest.mark.parametrize("noise", [0.01, 0.04])
def test_a_misled_controller_is_no_malfunction_and_only_its_sensor_is_blamed(model, noise):
    steering = ("PZR_L_1", "PZR_P_1", "SG_P_C", "SG_L_B_1")
    drifts = product(steering, ("slow_drift_up", "slow_drift_up", "rapid_drift_up"))
    faults = [FailedSensor(tag=tag, kind=kind, at=200) for tag, kind in drifts]
    faults += [FailedSensor(tag=tag, kind="step", size=15, at=200) for tag in steering]
    scenarios = [
        Scenario(duration=750, noise=noise, seed=seed, sensor_fault=(fault,))
        for seed, fault in enumerate(faults)
    ]
    named, blamed = diagnosed(model, readings_of(model, scenarios))
    assert not any(named)
    assert all(tags <= {fault.tag} for tags, fault in zip(blamed, faults, strict=True))
    assert blamed[-4:] == [{tag} for tag in steering]


def test_a_drifting_level_channel_is_flagged_before_the_plant_is_given_up_as_unknown(model):
    kinds = ("slow_drift_up", "rapid_drift_up", "slow_drift_down")
    faults = [FailedSensor(tag="PZR_L_1", kind=kind, at=60) for kind in kinds]
    scenarios = [Scenario(duration=400, noise=0.01, sensor_fault=(one,)) for one in faults]
    results = Pipeline(model).run(readings_of(model, scenarios))
    assert {model.verdicts[index] for index in results.diagnosis.flat} <= {"normal", "diagnosing"}
    assert results.flagged[:, -1, model.tags.index("PZR_L_1")].all()


def test_a_sensor_that_the_user_strikes_out_still_misleads_its_controller(model):
    fault = FailedSensor(tag="SG_P_A", kind="step", size=20, at=150)
    readings = readings_of(model, [Scenario(duration=500, noise=0.01, sensor_fault=(fault,))])
    assert diagnosed(model, readings, "SG_P_A", 1) == ([set()], [{"SG_P_A"}])


@pytest.mark.parametrize(("gap", "overrule"), [(0, 0), (120, 0), (0, -1)])
def test_a_lost_signal_misleads_its_controller_and_is_no_malfunction(model, gap, overrule):
    fault = FailedSensor(tag="PZR_L_1", kind="dropout", at=150)
    scenarios = [
        Scenario(duration=800, noise=0.01, sensor_fault=(fault,), load_change=(change,))
        for change in (LoadChange(to=to, rate=3, at=100) for to in (90, 80, 60))
    ]
    readings = readings_of(model, scenarios)
    readings[:, 180 : 180 + gap] = np.nan
    blamed = set() if overrule else {"PZR_L_1"}
    assert diagnosed(model, readings, "PZR_L_1", overrule) == ([set()] * 3, [blamed] * 3)


def test_a_steering_sensor_that_was_not_logged_holds_up_no_event_and_spares_no_sensor(model):
    scenario = Scenario(
        duration=600,
        noise=0.01,
        malfunction=(Malfunction(event="spray_valve_open", size=60, at=150),),
        sensor_fault=(FailedSensor(tag="PRT_P", kind="step", size=35, at=300),),
    )
    readings = readings_of(model, [scenario])
    readings[..., model.tags.index("PZR_P_1")] = np.nan
    assert diagnosed(model, readings) == ([{"spray_valve_open"}], [{"PZR_P_1", "PRT_P"}])


@pytest.mark.parametrize(("overrule", "is_blamed"), [(0, False), (-1, True)])
def test_a_sensor_that_the_user_calls_sound_spares_no_other(model, overrule, is_blamed):
    readings = readings_of(model, [Scenario(duration=450, noise=0.01)])
    readings[:, 150:, model.tags.index("PZR_L_1")] += 20
    readings[:, 300:, model.tags.index("VCT_L")] += 30
    _, (blamed,) = diagnosed(model, readings, "PZR_L_1", overrule)
    assert ("VCT_L" in blamed) == is_blamed
