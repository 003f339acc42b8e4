from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from npp_console.diagnosis.model import Model
from npp_console.diagnosis.pipeline import Pipeline
from npp_console.diagnosis.results import NO_LOCATION
from npp_console.learning.evaluation import estimates
from npp_console.learning.evaluation.cases import batches, is_visible, with_lead
from npp_console.learning.evaluation.manoeuvres import manoeuvre_columns
from npp_console.learning.evaluation.sequels import sequel_columns, shows_in_time
from npp_console.learning.examples import Example
from npp_console.learning.outcomes import never_sustained, outcomes, true_classes
from npp_console.learning.simulated import ManoeuvredExample
from npp_console.learning.trials import CONDITIONS, Trials, make_trials, trials_with
from npp_console.plant.catalog import load_plant
from npp_console.plant.spans import Spans
from npp_console.runs.faults import SensorFault
from npp_console.runs.run import Label

FOLDER = load_plant("pctran")
SENSORS = FOLDER.plant.inputs
STEPS = 101


@pytest.fixture(scope="module")
def model():
    return Model.load(FOLDER.model_path)


def steady(steps=STEPS):
    return Spans(SENSORS).from_share(np.full((steps, len(SENSORS)), 0.5, dtype=np.float32))


def staged(model, label, faults=()):
    """A trial, and results to fill in that say normal throughout and flag nothing."""
    trials = trials_with(steady()[None], [label], [faults], SENSORS, 10.0)
    results = Pipeline(model).run(trials.readings)
    results.diagnosis[:], results.location[:] = 0, NO_LOCATION
    results.flagged[:], results.estimate[:] = False, trials.truth
    return trials, results


@pytest.mark.parametrize(
    ("labelled", "said", "place", "first_step", "is_wrong", "wait"),
    [
        ("A", "sgtr", "A", 23, False, 30),
        ("A", "sgtr", None, 23, False, 30),
        (None, "sgtr", "B", 23, False, 30),
        ("A", "sgtr", "B", 23, True, 30),
        ("A", "sgtr", "A", 19, True, 0),
        ("A", "loca", None, 23, True, np.inf),
        ("A", "unknown", None, 23, False, np.inf),
    ],
)
def test_wrong_advice_and_the_wait(model, labelled, said, place, first_step, is_wrong, wait):
    trials, results = staged(model, Label("sgtr", labelled, 200.0))
    results.diagnosis[0, first_step:] = model.verdicts.index(said)
    if place:
        results.location[0, first_step:] = model.locations.index(place)
    found = outcomes(model, trials, results)
    assert (found.wrong_advice[0], found.confirmed_after[0]) == (is_wrong, wait)


@pytest.mark.parametrize(
    ("flagged", "is_late", "blames_healthy"),
    [
        (slice(36, None), False, False),
        (slice(37, None), True, False),
        (slice(29, None), False, True),
        (slice(10, 20), True, True),
    ],
)
def test_a_fault_is_flagged_in_time_late_or_too_soon(model, flagged, is_late, blames_healthy):
    fault = SensorFault(tag=model.tags[0], kind="step", at=300, size=20)
    trials, results = staged(model, Label("normal"), [fault])
    results.flagged[0, flagged, 0] = True
    results.estimate[0, -1, 0] += 0.03 * (SENSORS[0].high - SENSORS[0].low)
    found = outcomes(model, trials, results)
    assert found.flagged_late.tolist() == [is_late]
    assert found.healthy_flagged[0] == blames_healthy
    assert found.estimate_error == pytest.approx([0.03], abs=1e-5)


@pytest.mark.parametrize(
    ("confirmed", "stood", "stands"),
    [
        (range(25, STEPS), True, True),
        (range(25, STEPS - 1), True, False),
        ([*range(25, 50), *range(60, STEPS)], True, False),
        (range(33, STEPS), False, False),
    ],
)
def test_an_event_stands_only_if_it_never_gives_way(model, confirmed, stood, stands):
    trials, results = staged(model, Label("loca", start=200.0))
    results.diagnosis[0, confirmed] = model.verdicts.index("loca")
    example = ManoeuvredExample(steady(), Label("loca"), manoeuvre="trip", seconds_into_event=120)
    assert manoeuvre_columns(model, [example], trials, results).rows() == [("trip", stood, stands)]


def test_a_sensor_without_a_signal_is_not_a_healthy_one(model):
    trials, results = staged(model, Label("normal"))
    results.flagged[0, 5:, :2] = results.missing[0, :, 0] = True
    assert outcomes(model, trials, results).healthy_left_flagged[0] == 1
    results.flagged[0, :, 1] = False
    assert not outcomes(model, trials, results).healthy_flagged[0]


@pytest.mark.parametrize(
    ("first", "last", "is_missed"), [(25, 55, False), (25, 54, True), (5, 45, True)]
)
def test_the_criterion_needs_300_s_on_end_after_the_start(model, first, last, is_missed):
    trials, _ = staged(model, Label("loca", start=200.0))
    truth = true_classes(trials, model.classes)
    probability = np.zeros((1, STEPS, len(model.classes)))
    probability[0, first:last, truth[0]] = 0.81
    assert never_sustained(trials, probability, truth)[0] == is_missed


@given(seed=st.integers(0, 1000), start=st.sampled_from([0.0, 100.0, 600.0]))
def test_trials_follow_the_benchmarks_timing(seed, start):
    example = Example(steady(200), Label("loca", start=start))
    trials = make_trials([example], SENSORS, 10.0, CONDITIONS[-1], seed)
    lead = trials.labels[0].start
    assert 100 <= lead <= 400
    assert (trials.lengths[0] - 1) * 10 == lead + 900
    assert len({fault.tag for fault in trials.faults[0]}) == 3
    assert all(lead - 70 <= fault.at <= lead + 500 for fault in trials.faults[0])


def test_joined_trials_keep_each_run():
    parts = [
        make_trials([Example(steady(), Label("loca"))], SENSORS, 10.0, CONDITIONS[-1], seed)
        for seed in range(3)
    ]
    joined = Trials.joined(parts)
    for run, part in enumerate(parts):
        assert np.array_equal(joined.readings[run, : joined.lengths[run]], part.readings[0])
        assert joined.faults[run] == part.faults[0]


@pytest.mark.parametrize(
    ("lead", "first_row", "length"), [(0, 10, 91), (-300, 40, 61), (3600, 0, 451)]
)
def test_a_run_can_be_given_another_beginning(lead, first_row, length):
    example = Example(np.arange(STEPS, dtype=float)[:, None], Label("loca", start=100.0))
    shaped = with_lead(lead, 10.0, example)
    assert (shaped.readings[0, 0], len(shaped.readings)) == (first_row, length)
    assert shaped.label.start == max(lead, 0)
    assert with_lead(lead, 10.0, replace(example, label=Label("normal"))) is None


@pytest.mark.parametrize(
    ("moved", "by", "expected"), [(4, 0.04, True), (3, 0.4, False), (9, 0.02, False)]
)
def test_an_untaught_event_counts_once_it_moves_four_instruments(moved, by, expected):
    shares = np.full((STEPS, len(SENSORS)), 0.5, dtype=np.float32)
    shares[50:, :moved] += by
    example = Example(Spans(SENSORS).from_share(shares), Label("new", start=100.0))
    assert is_visible(example, FOLDER.plant) == expected


@given(st.lists(st.sampled_from([10, 100_000, 2_000_000, 9_000_000]), max_size=150))
def test_batches_keep_every_run_within_their_bounds(sizes):
    examples = [Example(np.broadcast_to(0.0, (size, 1)), Label("loca")) for size in sizes]
    cut = [[len(example.readings) for example in batch] for batch in batches(examples)]
    assert [size for batch in cut for size in batch] == sizes
    assert all(len(batch) == 1 or max(batch) * len(batch) <= 5_000_000 for batch in cut)
    assert all(len(batch) <= 64 for batch in cut)


def test_repeats_do_not_narrow_an_interval():
    once = pl.DataFrame({"run": [*"abcdefghij"], "wrong": [True] + [False] * 9})
    first, repeated = (estimates.share(pl.concat([once] * n), pl.col("wrong")) for n in (1, 5))
    assert (first.value, first.low, first.high) == pytest.approx((10, 1.79, 40.42), abs=0.01)
    assert (repeated.low, repeated.high, repeated.count) == (first.low, first.high, 50)


def test_a_wait_that_never_ends_is_no_number():
    waits = pl.DataFrame({"run": [*"abcd"], "wait": [10.0, 20.0, 30.0, np.inf]})
    assert estimates.quantile(waits, "wait", 0.5).value == 20
    assert estimates.quantile(waits, "wait", 0.9) == "never"


@pytest.mark.parametrize("overstated", [0.0, 0.2])
def test_calibration_error_is_the_gap_between_claim_and_record(overstated):
    rng = np.random.default_rng(0)
    confidence = rng.uniform(0.3, 1, 50_000)
    right = rng.random(len(confidence)) < confidence - overstated
    guesses = pl.DataFrame(
        {"run": rng.integers(200, size=len(right)), "confidence": confidence, "right": right}
    )
    found = estimates.calibration_error(guesses)
    assert found.value == pytest.approx(100 * overstated, abs=1)
    assert found.low <= found.value <= found.high


@pytest.mark.parametrize(
    ("confirmed", "found"),
    [
        (range(25, 68), (True, True, False)),
        (range(25, 69), (True, False, False)),
        ([*range(25, 55), *range(90, STEPS)], (True, False, True)),
        (range(41, STEPS), (False, False, True)),
    ],
)
def test_a_first_event_has_three_minutes_to_give_way_once_a_second_shows(model, confirmed, found):
    trials, results = staged(model, Label("unknown", start=200.0))
    results.diagnosis[0, confirmed] = model.verdicts.index("loca")
    both = steady()
    both[40:, :3] *= 1.5
    example = Example(both, Label("unknown"), parts=("loca", "sgtr"), first_alone=steady())
    assert not shows_in_time(example, FOLDER.plant)
    both[50:, 3] *= 1.5
    assert shows_in_time(example, FOLDER.plant)
    assert sequel_columns(model, [example], trials, results).rows() == [("sgtr", *found)]
