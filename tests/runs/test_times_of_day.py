"""Long logs with no dates, in which only the order of the rows shows where midnight is."""

import numpy as np
import pytest

from npp_console.runs.opening import open_trends


def minutes_between(first_hour, last_hour):
    return list(range(60 * first_hour, 60 * last_hour, 10))


def time_of_day(minute):
    return f"{minute // 60 % 24:02}:{minute % 60:02}:00"


@pytest.fixture
def read(tmp_path):
    def read(header, rows):
        (tmp_path / "log.csv").write_text("\n".join([header, *rows, ""]))
        return open_trends(tmp_path / "log.csv")

    return read


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(
    "minutes",
    [
        minutes_between(18, 32),
        minutes_between(18, 68),
        minutes_between(14, 40)[::6],
        minutes_between(14, 23) + minutes_between(25, 30),
    ],
    ids=["a night", "two days", "hourly", "a pause over midnight"],
)
def test_a_log_goes_on_past_midnight(read, minutes, order):
    run = read("time,P", [f"{time_of_day(minute)},{minute}" for minute in minutes[::order]])
    assert (minutes[0] + run.time / 60).tolist() == run.values[:, 0].tolist() == minutes


@pytest.mark.parametrize("by_tag", [True, False])
@pytest.mark.parametrize("hours", [(0, 24), (6, 20), (18, 32)])
def test_the_tags_of_a_long_table_share_their_days(read, hours, by_tag):
    minutes = minutes_between(*hours)
    logs = {"LATE": minutes[-12:], "P": minutes, "T": minutes}
    readings = [(minute, tag) for tag, logged in logs.items() for minute in logged]
    rows = [
        f"{tag},{time_of_day(at)},{at}" for at, tag in (readings if by_tag else sorted(readings))
    ]
    run = read("tag,time,value", rows)
    assert (minutes[0] + run.time / 60).tolist() == minutes
    for tag, logged in logs.items():
        np.testing.assert_array_equal(run.columns([tag])[-len(logged) :, 0], logged)
