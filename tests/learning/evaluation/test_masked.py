from dataclasses import replace

import numpy as np
import pytest

from npp_console.learning.evaluation.benchmark import Benchmark
from npp_console.learning.evaluation.healthy import as_misled
from npp_console.learning.evaluation.masked import with_masked_symptom
from npp_console.learning.examples import Example
from npp_console.plant.catalog import load_plant
from npp_console.plant.spans import Spans
from npp_console.runs.run import Label

PLANT = load_plant("pwr3").plant
TAGS = [sensor.tag for sensor in PLANT.inputs]


def run_moving(*tags):
    shares = np.full((400, len(TAGS)), 0.3)
    shares[210:, [TAGS.index(tag) for tag in tags]] = 0.6
    return Example(Spans(PLANT.inputs).from_share(shares), Label("loca", start=200), "run")


@pytest.mark.parametrize("is_lost", [False, True])
def test_two_of_three_channels_fail_a_minute_ahead_and_the_run_itself_is_untouched(is_lost):
    run = run_moving("PZR_L_1", "PZR_L_2", "PZR_L_3")
    masked = with_masked_symptom(is_lost, PLANT, run)
    assert [TAGS[column] for column in masked.already_failed] == ["PZR_L_2", "PZR_L_3"]
    rows, columns = np.nonzero(masked.readings != run.readings)
    assert (rows.min(), {*columns}) == (140 if is_lost else 210, {*masked.already_failed})


def test_a_run_in_which_nothing_moves_has_no_symptom_to_mask():
    assert with_masked_symptom(True, PLANT, run_moving()) is None


def test_the_flag_of_a_masked_sensor_is_no_false_one():
    rows = Benchmark(count=4).evaluate(sections=["masked"]).tables["masked"].rows
    assert {name: row["Runs"] for name, row in rows.items()} == {"stuck": 3, "lost": 3}
    assert rows["lost"]["Healthy sensor flagged"].value == 0


def test_a_trip_that_a_trial_would_cut_off_is_not_scored():
    run = replace(run_moving("PZR_L_1"), truth=run_moving().readings)
    early, late = (replace(run, label=Label("unknown", start=start)) for start in (300, 1200))
    assert as_misled(early).already_failed == (TAGS.index("PZR_L_1"),)
    assert as_misled(late) is None
