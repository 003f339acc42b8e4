import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from npp_console.learning.corpus import Recording
from npp_console.learning.straying import Straying
from npp_console.runs.run import Label

SLOW_DRIFT_A_MINUTE = 0.02
GROWING, FIXED, PEGGED = slice(0, 100), slice(100, 200), slice(200, 300)


def recording(event, size, onset):
    """Some sensors move by the event's size, some by the same in every size, some to their end."""
    truth = np.full((200, 300), 0.2, dtype=np.float32)
    truth[onset:, GROWING] += size
    truth[onset:, FIXED] = 0.6 if event == "leak" else 0.1
    truth[onset:, PEGGED] = 1 - size / 1000
    return Recording(truth, truth, Label(event, start=onset), onset, (), 0)


@settings(max_examples=25, derandomize=True, deadline=None)
@given(seed=st.integers(0, 999), onset=st.integers(0, 50), beat=st.sampled_from([1, 5, 10]))
def test_a_sensor_strays_only_where_like_runs_differ_and_too_slowly_for_a_failure(
    seed, onset, beat
):
    runs = [recording("leak", size, onset + lag) for size, lag in ((0.1, 0), (0.3, 9), (0.5, 4))]
    straying = Straying([*runs, recording("trip", 0.1, onset)], beat)

    stray = straying.draw(0, np.arange(200.0), np.random.default_rng(seed))

    assert 0 < np.count_nonzero(stray[-1, GROWING]) < 50
    assert not stray[: onset + 1].any()
    assert not stray[:, FIXED].any()
    assert not stray[:, PEGGED].any()
    assert np.abs(np.diff(stray, axis=0)).max() * 60 / beat < SLOW_DRIFT_A_MINUTE / 2


def test_nothing_strays_in_an_event_of_one_run():
    straying = Straying([recording("leak", 0.1, 5), recording("trip", 0.3, 5)], 10)
    assert not straying.draw(0, np.arange(200.0), np.random.default_rng(0)).any()
