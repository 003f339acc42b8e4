"""The envelope of normal running, mostly behind a classifier that calls everything normal."""

from dataclasses import replace

import numpy as np
import pytest

from npp_console.diagnosis.model import Model
from npp_console.diagnosis.pipeline import Pipeline
from npp_console.plant.catalog import load_plant
from npp_console.simulator.batch import simulate
from npp_console.simulator.commands import FailedSensor, LoadChange, Malfunction
from npp_console.simulator.scenario import Scenario

HEALTHY = {
    "steady": [],
    "load change": [LoadChange(to=60, rate=5, at=100)],
    "three failures": [
        FailedSensor(tag="THOT_A", kind="step", size=20, at=100),
        FailedSensor(tag="CTMT_T", kind="slow_drift_up", at=100),
        FailedSensor(tag="FLOW_B", kind="oscillation", at=100),
    ],
    "misled controller": [FailedSensor(tag="PZR_L_1", kind="step", size=-15, at=100)],
}
DILUTION = Malfunction(event="boron_dilution", size=15, at=100)
LEAK = [Malfunction(event="porv_leak", size=5, at=100)]


@pytest.fixture(scope="module")
def complacent():
    model = Model.load(load_plant("pwr3").model_path)
    bias = np.zeros_like(model.classifier.output_bias)
    bias[0] = 20
    classifier = replace(model.classifier, output=0 * model.classifier.output, output_bias=bias)
    return replace(model, classifier=classifier)


@pytest.fixture(scope="module")
def readings(complacent):
    commands = HEALTHY | {"leak": LEAK}
    base = Scenario(duration=900, noise="plant-like")
    runs = simulate([base.with_commands(each) for each in commands.values()])
    return {name: run.columns(complacent.tags) for name, run in zip(commands, runs, strict=True)}


@pytest.fixture(scope="module")
def following(complacent):
    (run,) = simulate([Scenario(duration=4200).with_commands(HEALTHY["load change"])])
    return run.columns(complacent.tags)


def verdicts(model, readings):
    return [model.verdicts[index] for index in Pipeline(model).run(readings[None]).diagnosis[0]]


def test_a_leak_that_the_classifier_overlooks_is_unknown_and_no_sensor_is_left_blamed(
    complacent, readings
):
    results = Pipeline(complacent).run(readings["leak"][None])[0]
    assert complacent.verdicts[results.diagnosis[-1]] == "unknown"
    assert results.probability[-1, -1] == pytest.approx(1)
    assert not results.flagged[-1].any()
    unguarded = replace(complacent, envelope=None, ranges=None)
    assert verdicts(unguarded, readings["leak"])[-1] == "normal"


@pytest.mark.parametrize("name", HEALTHY)
def test_a_healthy_plant_stays_within_the_envelope(complacent, readings, name):
    assert set(verdicts(complacent, readings[name])) == {"normal"}


@pytest.mark.parametrize("first", [200, 400, 600])
def test_a_run_may_begin_amid_a_load_change_or_in_its_wake(complacent, readings, first):
    assert set(verdicts(complacent, readings["load change"][first:])) == {"normal"}


def test_hours_into_load_following_sound_readings_may_leave_the_envelope(complacent, following):
    """As they do under xenon, with the rods at the top. How far is for their reach to say."""
    columns = ("TAVG_ERROR", "LETDOWN_T", "ROD_POS")
    runs = np.stack([following, following[[0] * len(following)]])
    runs[:, 3800:, [complacent.tags.index(tag) for tag in columns]] += -5, -50, -100
    pipeline = Pipeline(replace(complacent, reach=None))
    vouched = np.full((2, len(complacent.tags)), -1)
    results, _ = pipeline.advance(runs, pipeline.start(2), vouched)
    assert [complacent.verdicts[last] for last in results.diagnosis[:, -1]] == ["normal", "unknown"]


def test_a_reading_that_the_plant_has_answered_is_believed_for_as_long_as_it_is_away(complacent):
    (steady,) = simulate([Scenario(duration=5)])
    runs = np.tile(steady.columns(complacent.tags)[0], (3, 1800, 1))
    symptom, *witnesses = map(complacent.tags.index, ("THOT_A", "CTMT_T", "PRT_T"))
    runs[:, 800:, symptom] -= 70
    runs[0, 1400:, symptom] += 70
    runs[0, 100:, complacent.tags.index("FLOW_B")] -= 35
    spans = np.array([sensor.high - sensor.low for sensor in complacent.sensors])
    runs[:2, 800:1050, witnesses] += 0.0065 * spans[witnesses]
    results = Pipeline(complacent).run(runs)
    said = np.array(complacent.verdicts)[results.diagnosis[:, [1350, -1]]]
    assert said.tolist() == [["unknown", "normal"], ["unknown", "unknown"], ["normal", "normal"]]
    assert results.flagged[:, -1, symptom].tolist() == [False, False, True]


def test_the_wake_of_an_unseen_load_change_answers_no_failed_sensor(complacent, following):
    run, failed = following[700:3200].copy(), complacent.tags.index("THOT_A")
    run[2000:, failed] -= 70
    results = Pipeline(complacent).run(run[None])[0]
    assert (complacent.verdicts[results.diagnosis[-1]], results.flagged[-1, failed]) == (
        "normal",
        True,
    )


def test_a_blank_in_a_steering_sensor_does_not_rest_the_rule(complacent, readings):
    leak = readings["leak"].copy()
    leak[[0, *range(50, 60)], complacent.tags.index("FEED_FLOW_B")] = np.nan
    assert verdicts(complacent, leak)[-1] == "unknown"


def test_blocks_of_any_length_find_unrest_at_the_same_step(complacent, readings):
    pipeline, found = Pipeline(complacent), []
    state = pipeline.start()
    for block in np.split(readings["leak"], [3, 17, 29, 31, 140, 203]):
        results, state = pipeline.advance(block[None], state)
        found += [complacent.verdicts[index] for index in results.diagnosis[0]]
    assert found == verdicts(complacent, readings["leak"])


def test_a_lone_symptom_confirms_its_event_only_if_the_user_vouches_for_it():
    model = Model.load(load_plant("pwr3").model_path)
    # With nothing else moving, the classifier alone would leave normal too fair a chance.
    model.classifier.output_bias[model.classes.index("boron_dilution")] += 3
    column, pipeline = model.tags.index("MAKEUP_FLOW"), Pipeline(model)
    (diluting,) = simulate([Scenario(duration=300).with_commands([DILUTION])])
    lone = diluting.columns(model.tags)
    others = np.arange(len(model.tags)) != column
    lone[:, others] = lone[0, others]
    doubted, vouched = (
        pipeline.advance(lone[None], pipeline.start(), overrule * ~others[None])[0].diagnosis[0, -1]
        for overrule in (0, -1)
    )
    assert model.verdicts[doubted] != "boron_dilution"
    assert model.verdicts[vouched] == "boron_dilution"
    _, state = pipeline.advance(lone[None, :200], pipeline.start())
    called_failed, _ = pipeline.advance(lone[None, 200:], state, 1 * ~others[None])
    assert model.classes.index("boron_dilution") not in called_failed.diagnosis


@pytest.mark.parametrize("gap", [slice(0), slice(1), slice(20, 30), slice(300, 310)])
@pytest.mark.parametrize(
    ("tag", "reading"), [("MSIV_B", 75), ("MSIV_C", 0), ("LETDOWN_VALVE", 0), ("ROD_BOTTOM", 1)]
)
def test_a_sensor_that_was_wrong_before_the_run_began_confirms_no_event(
    readings, tag, reading, gap
):
    model, run = Model.load(load_plant("pwr3").model_path), readings["steady"].copy()
    run[:, model.tags.index(tag)] = reading
    run[gap] = np.nan
    assert set(verdicts(model, run)).isdisjoint(model.design.events)


@pytest.mark.parametrize("valve", ["MSIV_A", "MSIV_B", "MSIV_C"])
def test_a_valve_that_reads_shut_while_its_steam_flows_on_is_no_closure(readings, valve):
    model, run = Model.load(load_plant("pwr3").model_path), readings["steady"].copy()
    run[200:, model.tags.index(valve)] = 0
    run[100:110] = np.nan
    assert set(verdicts(model, run)).isdisjoint(model.design.events)


def test_a_lone_symptom_that_has_stood_for_minutes_confirms_no_event(complacent, readings):
    closure, valve = complacent.classes.index("msiv_closure"), complacent.tags.index("MSIV_A")
    trusting = replace(complacent.monitor, output_bias=complacent.monitor.output_bias - 100)
    complacent = replace(complacent, monitor=trusting)
    bias = complacent.classifier.output_bias.copy()
    bias[closure] += 1000
    convinced = replace(complacent, classifier=replace(complacent.classifier, output_bias=bias))
    run = readings["steady"][None].copy()
    run[:, 100:, valve] = 80

    def verdict_if_convinced_at(second):
        _, state = Pipeline(complacent).advance(run[:, :second], Pipeline(complacent).start())
        results, _ = Pipeline(convinced).advance(run[:, second:], state)
        return complacent.verdicts[results.diagnosis[0, -1]]

    assert verdict_if_convinced_at(200) == "msiv_closure"
    assert verdict_if_convinced_at(450) == "unknown"
