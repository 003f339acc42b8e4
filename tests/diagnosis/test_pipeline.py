from dataclasses import fields

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from npp_console.diagnosis.pipeline import Pipeline
from npp_console.diagnosis.results import Results
from npp_console.plant.spans import Spans
from npp_console.runs.noise import PLANT_LIKE, NoiseSource


def rough(shipped):
    """The tube rupture's first minutes with noise, outliers, blanks and a failed sensor."""
    readings = shipped.readings[2:3, shipped.time < 300]
    readings = NoiseSource(PLANT_LIKE, Spans(shipped.model.sensors), seed=1).apply(readings)
    readings[np.random.default_rng(1).random(readings.shape) < 0.01] = np.nan
    readings[:, readings.shape[1] // 2 :, 0] = 0
    return readings


def assert_agree(found, expected):
    for field in fields(Results):
        actual, desired = getattr(found, field.name), getattr(expected, field.name)
        np.testing.assert_allclose(actual, desired, rtol=2e-3, atol=5e-3, err_msg=field.name)


def in_blocks(shipped, readings, cuts):
    pipeline, parts = Pipeline(shipped.model), []
    state = pipeline.start()
    for block in np.split(readings, cuts, axis=1):
        results, state = pipeline.advance(block, state)
        parts.append(results)
    return Results.joined(parts, axis=1)


def test_sample_by_sample_agrees_with_the_whole_run(shipped):
    readings = rough(shipped)
    assert_agree(in_blocks(shipped, readings, readings.shape[1]), shipped.diagnose(readings))


@settings(max_examples=6)
@given(cuts=st.sets(st.integers(1, 29), min_size=1, max_size=4))
def test_any_blocks_agree_with_the_whole_run(shipped, cuts):
    readings = rough(shipped)
    assert_agree(in_blocks(shipped, readings, sorted(cuts)), shipped.diagnose(readings))


def test_cutting_a_run_short_changes_no_earlier_result(shipped):
    readings = rough(shipped)
    cut = readings.shape[1] // 2 + 3
    assert_agree(shipped.diagnose(readings[:, :cut]), shipped.diagnose(readings)[:, :cut])


def test_runs_in_a_batch_do_not_affect_each_other(shipped):
    assert_agree(shipped.diagnose(shipped.readings[1:2]), shipped.diagnose(shipped.readings)[1:2])


def test_a_state_can_be_resumed_twice(shipped):
    pipeline, readings = Pipeline(shipped.model), rough(shipped)
    _, checkpoint = pipeline.advance(readings[:, :13], pipeline.start())
    first, _ = pipeline.advance(readings[:, 13:], checkpoint)
    again, _ = pipeline.advance(readings[:, 13:], checkpoint)
    np.testing.assert_array_equal(first.probability, again.probability)
    np.testing.assert_array_equal(first.diagnosis, again.diagnosis)


@settings(max_examples=8)
@given(seed=st.integers(0, 999))
def test_any_numbers_give_finite_results(shipped, seed):
    extremes = np.array([0, -1, 1, 1e30, -1e30, np.inf, np.nan, 1e-30], dtype=np.float32)
    readings = np.random.default_rng(seed).choice(extremes, (1, 30, len(shipped.model.tags)))
    results = shipped.diagnose(readings)
    assert np.isfinite([results.consistency, results.estimate]).all()
    np.testing.assert_allclose(results.probability.sum(axis=2), 1, atol=1e-4)
    assert shipped.finals(results)[0] in ("unknown", "diagnosing")


def test_a_user_can_overrule_a_flag_either_way(shipped):
    pipeline, readings = Pipeline(shipped.model), rough(shipped)
    assert pipeline.run(readings).flagged[0, -1, :2].tolist() == [True, False]
    overrules = np.zeros((1, len(shipped.model.tags)), dtype=np.int8)
    overrules[0, :2] = -1, 1
    results, _ = pipeline.advance(readings, pipeline.start(), overrules)
    assert results.flagged[0, -1, :2].tolist() == [False, True]
    assert abs(results.filtered[0, -1, 0]) < 1e-3


def test_after_a_long_gap_the_networks_start_afresh_in_that_run_alone(shipped):
    stride = shipped.model.design.stride
    readings, resumes = shipped.readings[[0, 2]], 34 * stride
    readings[0, 4 * stride : resumes] = np.nan
    found = shipped.diagnose(readings)
    anew = shipped.diagnose(readings[:1, resumes:])
    np.testing.assert_allclose(found.probability[:1, resumes:], anew.probability, atol=5e-3)
    assert_agree(found[1:], shipped.diagnose(readings[1:]))
    assert_agree(in_blocks(shipped, readings[:1], [resumes - 9, resumes]), found[:1])
