from dataclasses import replace

import numpy as np
import pytest

from npp_console.diagnosis.filters import Filter
from npp_console.diagnosis.model import Design
from npp_console.diagnosis.unrest import describe_load, no_load_yet
from npp_console.learning.bounds import fit_envelope, fit_precedents, fit_ranges, fit_reach
from npp_console.learning.corpus import fit_scales, pooled
from npp_console.learning.decoys import Decoys
from npp_console.learning.examples import Example
from npp_console.plant.definition import Sensor
from npp_console.plant.spans import Spans
from npp_console.runs.run import Label

SENSORS = tuple(Sensor(tag=tag, name=tag, low=0, high=100) for tag in "abcdef")
DESIGN = Design(sensors=SENSORS, step=10, filter=Filter(seconds=20), events={"leak": ()})


def recordings(event, runs):
    examples = [Example(run.astype(np.float32), Label(event, start=100)) for run in runs]
    return pooled(examples, Spans(SENSORS), step=10, stride=1)


def leak(moves):
    return 50 + np.outer(np.arange(60) > 10, moves)


def load_change(before, after):
    load = np.interp(np.arange(60), [20, 40], [before, after])
    return 50 + np.outer(load, [1, 1, -1, 0.5, 0, 0])


def test_the_envelope_holds_a_new_load_change_is_narrow_at_rest_and_takes_many_runs():
    loads = np.random.default_rng(0).uniform(-30, 30, (300, 2))
    calm = recordings("normal", [load_change(*pair) for pair in loads])
    scales = fit_scales(calm, Spans(SENSORS), 1)
    assert fit_envelope(calm[:-1], DESIGN, scales) is None
    leaks = [leak([0, 0, 0, 0, 20, witness]) for witness in (0, 12, 12, 12)]
    leaks = recordings("leak", np.random.default_rng(0).normal(leaks, 1))
    envelope = fit_envelope(calm + leaks, DESIGN, scales)
    assert envelope.lone_shares[DESIGN.classes.index("leak")] == 0.25
    new = np.float32(load_change(20, -10) / 100)[..., None]
    centre_terms, width_terms, _ = describe_load(scales, new, no_load_yet(1))
    width = envelope.width @ width_terms
    assert (np.abs(envelope.centre @ centre_terms - new) <= width + 1e-4).all()
    assert width[:20].max() < 0.01
    assert width[:, 4:].max() < 0.001


def test_a_healthy_plant_reaches_as_far_as_its_line_ups_and_no_event_counts():
    loads = np.random.default_rng(0).uniform(-30, 30, (300, 2))
    calm = recordings("normal", [load_change(*pair) for pair in loads])
    scales = fit_scales(calm, Spans(SENSORS), 1)
    (lined_up,) = recordings("normal", [leak([0, 0, 0, 0, 6, 0])])
    runs = [*calm, replace(lined_up, lined_up=True), *recordings("leak", [leak([20] * 6)])]
    reach = fit_reach(runs, scales, fit_envelope(runs, DESIGN, scales))
    assert reach.highest[0, 4] > 5
    assert max(reach.highest[0, 5], -reach.lowest[0, 4]) < 1


def test_an_event_is_held_to_its_range_only_by_the_word_of_many_runs():
    runs = recordings("leak", [leak([size, 0, 0, 0, 0, 0]) for size in np.linspace(10, 30, 100)])
    few, many = fit_ranges(runs[:-1], DESIGN), fit_ranges(runs, DESIGN)
    assert (few.lowest == 0).all()
    assert (few.highest == 1).all()
    assert many.lowest[1, :2] == pytest.approx([0.6, 0.5])
    assert many.highest[1, :2] == pytest.approx([0.8, 0.5])


def test_the_range_of_normal_running_takes_in_the_calm_before_events():
    runs = recordings("normal", [load_change(0, after) for after in np.linspace(-20, 10, 100)])
    ranges = fit_ranges(runs + recordings("leak", [leak([40] * 6) - 5]), DESIGN)
    assert ranges.lowest[0, [0, 5]] == pytest.approx([0.3, 0.45])
    assert ranges.highest[0, [0, 5]] == pytest.approx([0.6, 0.5])


def test_precedents_span_an_events_slight_runs_and_take_many():
    slight = [leak([size, size / 10, 0, 0, 0, 0]) for size in np.linspace(1, 5, 99)]
    runs = recordings("leak", [*slight, leak([30, 30, 30, 30, 0, 0])])
    assert np.isnan(fit_precedents(runs[:-1], DESIGN).moves).all()
    moves = fit_precedents(runs, DESIGN).moves[DESIGN.classes.index("leak")]
    assert [moves[:, 0].min(), moves[:, 0].max()] == pytest.approx([0.01, 0.05], abs=0.001)
    assert moves[:, 1] == pytest.approx(moves[:, 0] / 10, abs=1e-4)
    assert moves[:, 2:] == pytest.approx(0)


def test_precedents_say_nothing_of_a_sensor_that_training_lacked():
    runs = recordings("leak", [leak([size, np.nan, 0, 0, 0, 0]) for size in np.linspace(1, 5, 100)])
    moves = fit_precedents(runs, DESIGN).moves[DESIGN.classes.index("leak")]
    assert np.isnan(moves).any(axis=0).tolist() == [False, True, False, False, False, False]


def test_decoys_imitate_the_leading_symptoms_of_small_events_alone():
    small, violent, cycling = [20, -5, 2, 0, 0, 0], [0, 30, 30, 30, 0, 30], [0, 0, 0, 0, 9, 0]
    runs = recordings("leak", map(leak, (small, violent, cycling)))
    decoys, rng = Decoys(DESIGN, runs, erratic=np.arange(6) == 4), np.random.default_rng(0)
    runs_down = {"slow_drift_down", "rapid_drift_down"}
    drawn = {decoys.draw(rng) for _ in range(200)}
    assert {(column, sign) for column, _, sign in drawn} == {(0, 1), (1, -1)}
    assert {column for column, kind, _ in drawn if kind in runs_down} == {1}
