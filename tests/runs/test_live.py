import subprocess
import sys
import time

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from npp_console.plant.catalog import PlantFolder
from npp_console.plant.definition import Plant, Sensor
from npp_console.runs.live.feed import FeedWatch
from npp_console.runs.live.followed import FollowedTable
from npp_console.runs.live.recording import Recording
from npp_console.runs.opening import open_run

SENSORS = tuple(Sensor(tag=tag, name=tag, unit="bar", low=0, high=1000) for tag in "PQ")
FOLDER = PlantFolder(Plant(id="rig", name="Rig", step=1, sensors=SENSORS), None)
HEADER = "time,P,Q\n"


def rows(first, end, offset=0):
    return "".join(f"{second},{second + offset},7.25\n" for second in range(first, end))


@pytest.fixture
def path(tmp_path):
    return tmp_path / "feed.csv"


def append(path, text):
    with path.open("a") as file:
        file.write(text)


def seen(feed):
    """Whether each waiting arrival starts a run, and its values of P."""
    return [(new.starts_run, new.rows.values[:, 0].tolist()) for new in iter(feed.poll, None)]


def test_a_half_written_row_waits(path):
    feed = FollowedTable(path, FOLDER)
    assert seen(feed) == []
    append(path, "time,P")
    assert seen(feed) == []
    append(path, ",Q\n0,5,6\n1,5,6")
    assert seen(feed) == [(True, [5])]
    append(path, "00\n")
    assert feed.poll().rows.values.tolist() == [[5, 600]]


@pytest.mark.parametrize("rows_a_poll", [1, 25])
def test_times_of_day_make_one_run_for_more_than_a_day(path, rows_a_poll):
    lines = [f"{(8 + n // 2) % 24:02}:{n % 2 * 3}0:00,{n},1\n" for n in range(60)]
    path.write_text(HEADER)
    feed, times = FollowedTable(path, FOLDER), []
    for first in range(0, len(lines), rows_a_poll):
        append(path, "".join(lines[first : first + rows_a_poll]))
        times += feed.poll().rows.time.tolist()
    assert times == [1800 * n for n in range(60)]


def test_a_row_with_no_time_costs_no_other_row(path):
    path.write_text(HEADER + rows(0, 1) + "Bad,1,2\n")
    feed = FollowedTable(path, FOLDER)
    assert seen(feed) == [(True, [0])]
    append(path, rows(2, 4))
    assert seen(feed) == [(False, [2, 3])]


@pytest.mark.parametrize("length", [2, 50])
def test_a_file_that_is_truncated_or_replaced_starts_a_new_run(path, length):
    path.write_text(HEADER + rows(0, 5))
    feed = FollowedTable(path, FOLDER)
    seen(feed)
    path.write_text(HEADER + rows(0, length, offset=100))
    assert seen(feed) == [(True, list(range(100, 100 + length)))]
    path.unlink()
    assert seen(feed) == []
    path.write_text(HEADER + rows(8, 10))
    assert feed.poll().rows.time.tolist() == [0, 1]


def test_a_writer_that_resumes_goes_on_and_one_that_restarts_begins_a_run(path):
    path.write_text(HEADER + rows(0, 5))
    feed = FollowedTable(path, FOLDER)
    seen(feed)
    append(path, "5,5" + HEADER + rows(3, 7) + HEADER + rows(0, 2, offset=100))
    assert seen(feed) == [(False, [5, 6]), (True, [100, 101])]


@given(st.lists(st.integers(1, 60), min_size=1, max_size=8))
def test_however_the_bytes_come_the_rows_are_those_of_the_whole_file(tmp_path_factory, sizes):
    path = tmp_path_factory.mktemp("feed") / "feed.csv"
    lines = [f"14.03.2024 10:00:{second:02};{second},5;Bad\r\n" for second in range(4)]
    data = ("Rig export\r\nTime;P [MPa];Q\r\n" + "".join(lines)).encode("utf-8-sig")
    feed, arrivals = FollowedTable(path, FOLDER), []
    for end in [*np.cumsum(sizes), len(data) + sum(sizes)]:
        with path.open("ab") as file:
            file.write(data[file.tell() : end])
        arrivals += iter(feed.poll, None)
    whole = open_run(path, FOLDER).run
    assert [arrival.starts_run for arrival in arrivals].count(True) == 1
    for name in ("time", "values"):
        joined = np.concatenate([getattr(arrival.rows, name) for arrival in arrivals])
        assert np.array_equal(joined, getattr(whole, name), equal_nan=True)


def test_a_feed_that_stops_or_freezes_is_stale(path):
    feed, watch = FollowedTable(path, FOLDER), FeedWatch()
    assert watch.status(feed.poll(), now=0) == "waiting"
    append(path, HEADER + rows(0, 5))
    assert watch.status(feed.poll(), now=1) == "live"
    assert watch.status(feed.poll(), now=4) == "live"
    assert watch.status(feed.poll(), now=7) == "stopped"
    append(path, "".join(f"{second},4,7.25\n" for second in range(5, 40)))
    assert watch.status(feed.poll(), now=8) == "frozen"
    append(path, rows(40, 41))
    assert watch.status(feed.poll(), now=9) == "live"


WRITER = """
import sys, time
with open(sys.argv[1], "a") as file:
    for second in range(int(sys.argv[2]), 10_000):
        for piece in (f"{second},{second % 900}", ",7.25\\n"):
            print(piece, end="", file=file, flush=True)
            time.sleep(0.001)
"""


def test_the_recording_of_a_writer_that_is_killed_and_restarted_equals_the_feed(path, tmp_path):
    path.write_text(HEADER)
    feed, live, recording = FollowedTable(path, FOLDER), [], None
    deadline = time.monotonic() + 60
    for first in (0, 5000):
        writer = subprocess.Popen([sys.executable, "-c", WRITER, path, str(first)])
        while (not live or live[-1].time[-1] < first + 20) and time.monotonic() < deadline:
            time.sleep(0.01)
            if arrival := feed.poll():
                assert arrival.starts_run == (recording is None)
                recording = recording or Recording(tmp_path / "feed.sqlite", arrival.rows)
                recording.append(arrival.rows)
                live.append(arrival.rows)
        writer.kill()
        writer.wait()
    replayed = open_run(tmp_path / "feed.sqlite", FOLDER).run
    recording.close()
    assert replayed.time[-1] >= 5020
    assert np.array_equal(replayed.time, np.concatenate([rows.time for rows in live]))
    assert replayed.values.tolist() == [[second % 900, 7.25] for second in replayed.time]


CRASHER = """
import os, sys, pathlib, numpy as np
from npp_console.runs.live.recording import Recording
from npp_console.runs.run import Run
rows = Run(np.arange(3.0), ("P", "Q"), np.ones((3, 2)))
recording = Recording(pathlib.Path(sys.argv[1]), rows)
recording.append(rows)
recording._database.executemany("INSERT INTO samples VALUES (9, ?)", [(bytes(99_999),)] * 50)
os._exit(1)
"""


def test_a_recording_survives_a_crash_in_mid_write(tmp_path):
    subprocess.run([sys.executable, "-c", CRASHER, tmp_path / "feed.sqlite"], check=False)
    assert (tmp_path / "feed.sqlite-journal").exists()
    assert open_run(tmp_path / "feed.sqlite", FOLDER).run.time.tolist() == [0, 1, 2]
