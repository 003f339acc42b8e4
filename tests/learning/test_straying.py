import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from npp_console.learning.straying import draw_stray

SLOW_DRIFT_A_MINUTE = 0.02


@settings(max_examples=25, derandomize=True, deadline=None)
@given(seed=st.integers(0, 999), onset=st.integers(0, 50), beat=st.sampled_from([1, 5, 10]))
def test_a_stray_follows_only_what_the_event_moves_and_is_too_slow_for_a_failure(seed, onset, beat):
    rng = np.random.default_rng(seed)
    calm = np.full(400, 0.5, dtype=np.float32)
    truth = np.tile(calm, (200, 1))
    truth[onset:, :200] = rng.uniform(0.05, 0.95, 200)
    truth[onset:, 200:300] = 1

    stray = draw_stray(truth, calm, onset, beat, rng)

    assert 0 < np.count_nonzero(stray[-1]) < 50
    assert not stray[: onset + 1].any()
    assert not stray[:, 200:].any()
    assert np.abs(np.diff(stray, axis=0)).max() * 60 / beat < SLOW_DRIFT_A_MINUTE / 2
