"""A reading that has moved, behind networks that find nothing wrong with it."""

from dataclasses import replace

import numpy as np
import pytest

from npp_console.diagnosis.model import Model
from npp_console.diagnosis.pipeline import Pipeline
from npp_console.plant.catalog import load_plant
from npp_console.simulator.batch import simulate
from npp_console.simulator.scenario import Scenario


def always(network, output, bias):
    biases = np.zeros_like(network.output_bias)
    biases[output] = bias
    return replace(network, output=0 * network.output, output_bias=biases)


@pytest.fixture(scope="module")
def shipped_model():
    return Model.load(load_plant("pwr3").model_path)


@pytest.fixture(scope="module")
def model(shipped_model):
    classifier = always(shipped_model.classifier, 0, 20)
    monitor = always(shipped_model.monitor, slice(None), -20)
    return replace(shipped_model, classifier=classifier, monitor=monitor)


@pytest.fixture(scope="module")
def steady(model):
    return simulate([Scenario(duration=700, noise="plant-like")])[0].columns(model.tags)


@pytest.fixture
def run(model, steady):
    run = steady[None].copy()
    run[:, 100:, model.tags.index("MSIV_A")] = 88
    return run


def verdicts(model, results, seconds):
    return [model.verdicts[index] for index in results.diagnosis[0, seconds]]


def test_it_is_unknown_after_minutes_despite_blanks_and_normal_once_it_is_back(model, run):
    valve = model.tags.index("MSIV_A")
    run[:, 200:210, valve], run[:, 500:, valve] = np.nan, 100
    found = verdicts(model, Pipeline(model).run(run), [250, 310, 490, 560])
    assert found == ["normal", "unknown", "unknown", "normal"]


@pytest.mark.parametrize(
    ("moved", "verdict"),
    [("SG_RELIEF_A", "normal"), ("SG_RELIEF_B", "unknown"), ("SUMP_L", "unknown")],
)
def test_a_misled_controller_excuses_its_own_valve_alone(model, steady, moved, verdict):
    run = steady[None].copy()
    run[:, 100:, model.tags.index(moved)] = 0.2 * model.sensors[model.tags.index(moved)].high
    pipeline, called_failed = Pipeline(model), np.array([model.tags]) == "SG_P_A"
    results, _ = pipeline.advance(run, pipeline.start(), called_failed.astype(int))
    assert verdicts(model, results, [490]) == [verdict]


@pytest.mark.parametrize(
    ("tag", "share", "verdict"),
    [
        ("FEED_T", -0.04, "unknown"),
        ("FEED_T", -0.005, "normal"),
        ("FEED_SUCTION_P", -0.05, "unknown"),
        # As the standby pump does.
        ("FEED_SUCTION_P", 0.05, "normal"),
    ],
)
def test_a_reading_that_follows_the_load_may_go_as_far_as_in_a_healthy_plant(
    model, steady, tag, share, verdict
):
    column = model.tags.index(tag)
    run = steady[None].copy()
    run[:, 100:, column] += share * (model.sensors[column].high - model.sensors[column].low)
    assert verdicts(model, Pipeline(model).run(run), [250, -1]) == ["normal", verdict]
    assert verdicts(model, Pipeline(replace(model, reach=None)).run(run), [-1]) == ["normal"]


@pytest.mark.parametrize(("logit", "verdict"), [(-20, "normal"), (0, "unknown")])
def test_a_reading_that_opens_far_off_counts_once_it_is_suspect(model, steady, logit, verdict):
    doubting = replace(model, monitor=always(model.monitor, slice(None), logit))
    run = steady[None].copy()
    run[:, :, model.tags.index("FEED_SUCTION_P")] *= 0.6
    assert verdicts(model, Pipeline(doubting).run(run), [-1]) == [verdict]


def test_blocks_of_any_length_give_the_same_verdicts(model, run):
    pipeline, found = Pipeline(model), []
    state = pipeline.start()
    for block in np.split(run, [3, 117, 118, 283, 291], axis=1):
        results, state = pipeline.advance(block, state)
        found.append(results.diagnosis)
    np.testing.assert_array_equal(np.hstack(found), pipeline.run(run).diagnosis)


@pytest.mark.parametrize(("overrule", "verdict"), [(0, "normal"), (1, "normal"), (-1, "unknown")])
def test_a_flag_explains_it_unless_the_user_calls_the_sensor_sound(
    shipped_model, model, steady, overrule, verdict
):
    pipeline = Pipeline(replace(model, monitor=shipped_model.monitor))
    is_flow = np.array(model.tags) == "FLOW_A"
    run = steady[None].copy()
    run[:, 100:, is_flow] *= 0.7
    results, _ = pipeline.advance(run, pipeline.start(), overrule * is_flow[None])
    assert verdicts(model, results, [-1]) == [verdict]


def test_it_does_not_hold_up_a_later_event(model, run):
    convinced = Pipeline(
        replace(
            model,
            classifier=always(model.classifier, model.classes.index("msiv_closure"), 20),
            envelope=None,
        )
    )
    doubted, state = Pipeline(model).advance(run[:, :550], Pipeline(model).start())
    assert verdicts(model, doubted, [-1]) == ["unknown"]
    assert verdicts(model, convinced.advance(run[:, 550:], state)[0], [-1]) == ["msiv_closure"]
