import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from npp_console.diagnosis.model import Model
from npp_console.diagnosis.pipeline import Pipeline
from npp_console.diagnosis.zeroing import find_offsets, nothing_zeroed
from npp_console.plant.catalog import load_plant
from npp_console.simulator.batch import simulate
from npp_console.simulator.scenario import Scenario

BEAT, BEATS = 5.0, 400


def offsets(unexplained, noise=0.001, trust=1.0, cuts=()):
    """Of one sensor."""
    columns = np.broadcast_arrays(unexplained, noise, trust, np.empty(BEATS))[:3]
    state, found = nothing_zeroed(1, 1), []
    for block in np.split(np.array(columns, dtype=np.float32)[..., None, None], cuts, axis=1):
        part, state = find_offsets(*block, BEAT, state)
        found.append(part)
    return np.concatenate(found).ravel()


def test_an_offset_is_taken_off_only_once_an_opening_event_has_had_its_time():
    found = offsets(0.004)
    assert not found[: int(900 / BEAT)].any()
    assert found[-1] == pytest.approx(0.004, rel=0.02)


def test_what_moves_after_the_opening_is_no_offset():
    assert not offsets(0.004 * (np.arange(BEATS) * BEAT >= 100)).any()


def test_no_more_is_taken_off_than_an_instrument_is_usually_out_by():
    assert offsets(-0.3)[-1] == pytest.approx(-0.005)


@pytest.mark.parametrize("doubt", [{"noise": 0.05}, {"trust": 0.0}])
def test_a_noisy_or_distrusted_reading_tells_little_of_its_offset(doubt):
    assert offsets(0.004, **doubt)[-1] < 0.0005


@settings(max_examples=20)
@given(st.sets(st.integers(1, BEATS - 1), max_size=6))
def test_blocks_of_any_length_give_the_same_offsets(cuts):
    unexplained = np.random.default_rng(0).normal(0.002, 0.002, BEATS)
    assert offsets(unexplained, cuts=sorted(cuts)) == pytest.approx(offsets(unexplained), abs=1e-7)


def test_the_shipped_classifier_comes_to_see_little_of_a_flows_offset():
    model = Model.load(load_plant("pwr3").model_path)
    (steady,), flow = simulate([Scenario(duration=5)]), model.tags.index("STEAM_FLOW_A")
    runs = np.tile(steady.columns(model.tags)[0], (2, 1900, 1))
    runs[1, :, flow] += 4
    true, offset = Pipeline(model).run(runs).features[:, [800, -1], flow]
    early, late = np.abs(offset - true)
    assert late < 0.3 * early
