import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from npp_console.runs.resampling import Resampler, resample
from npp_console.runs.run import Run

GAPS = st.lists(st.sampled_from([1e-4, 0.2, 0.7, 0.9999, 1.0, 3.0, 40.0]), max_size=40)


def stepped(time, values, step):
    run = Run(np.array(time, dtype=float), ("x",), np.array(values, dtype=np.float32)[:, None])
    return np.nan_to_num(resample(run, step).values[:, 0], nan=-1).tolist()


def test_each_step_takes_the_newest_sample_before_it():
    assert stepped([0, 4, 9, 11, 20.5], [1, 2, 3, 4, 5], 10) == [1, 3, 4]


def test_a_long_gap_stays_a_gap():
    assert stepped([0, 10, 70], [1, 2, 3], 10) == [1, 2, 2, 2, -1, -1, -1, 3]


def test_a_blank_is_filled_only_from_its_own_step():
    assert stepped([0, 5, 10, 20], [1, 2, np.nan, np.nan], 10) == [1, 2, -1]


def test_rounding_in_times_loses_no_sample():
    time = (np.arange(30_000) * np.float32(0.2)).astype(np.float32)
    assert stepped(time, np.arange(30_000), 1.0) == list(range(0, 30_000, 5))


@given(GAPS, st.integers(1, 9), st.integers(0, 1000))
def test_blocks_of_any_size_give_the_same_steps_and_never_look_ahead(gaps, size, seed):
    time = np.cumsum([0, *gaps], dtype=float)
    values = np.column_stack([time, time])
    values[np.random.default_rng(seed).random(values.shape) < 0.3] = np.nan
    whole = Resampler(1.0).advance(time, values)

    resampler = Resampler(1.0)
    blocks = [
        resampler.advance(time[first : first + size], values[first : first + size])
        for first in range(0, len(time), size)
    ]
    assert np.array_equal(np.concatenate(blocks), whole, equal_nan=True)
    assert not (whole > np.arange(len(whole))[:, None] + 0.002).any()
