import os
import signal
import subprocess
import sys
import time

import numpy as np
import pytest

from npp_console import open_session
from npp_console.runs.faults import SensorFault
from npp_console.session import client as client_module
from npp_console.session.messages import Exported, Opened, OpenFailed, Problem
from npp_console.session.requests import FollowFile, OpenFile
from npp_console.simulator.scenario import Action


def opened(client, path):
    client.open(OpenFile(path))
    assert [type(notice) for notice in client.wait()] == [Opened]


def poll_until(client, condition):
    deadline, notices = time.monotonic() + 60, []
    while not condition():
        assert time.monotonic() < deadline
        notices += client.poll()
        time.sleep(0.02)
    return notices


def test_the_window_gets_what_the_session_computed(client, steady_table):
    opened(client, steady_table)
    client.seek(1000)
    revision = client.history.revision
    fault = SensorFault(tag="TAVG", kind="failed_low")
    client.submit(fault)
    client.seek(2000)
    client.wait()
    client.explain()
    client.wait()

    direct = open_session(steady_table)
    direct.advance()
    direct.submit(fault, step=100)
    direct.advance()
    np.testing.assert_array_equal(client.history.readings, direct.history.readings)
    np.testing.assert_array_equal(client.history.results.flagged, direct.history.results.flagged)
    assert client.history.rewritten_since(revision) == 100
    assert [flag.tag for flag in client.explained.flags] == ["TAVG"]
    client.seek(500)
    assert client.explained is None


def test_playing_stops_at_the_end(client, steady_table):
    opened(client, steady_table)
    client.seek(3580)
    client.speed = 100
    client.play()
    poll_until(client, lambda: not client.playing)
    assert client.at_end and client.time == 3600


def test_a_bad_file_leaves_the_session_open(client, steady_table, tmp_path):
    opened(client, steady_table)
    history = client.history
    other = tmp_path / "other.csv"
    other.write_text("time,rain\n0,1\n1,2\n")
    client.open(OpenFile(other))
    (failure,) = client.wait()
    assert isinstance(failure, OpenFailed) and failure.unmatched and "other.csv" in failure.text
    client.export(tmp_path / "still.csv")
    assert client.wait() == [Exported(tmp_path / "still.csv")]
    assert client.history is history and client.opening is None


def test_a_simulation_runs_as_far_as_the_playhead(client, scenario_file):
    opened(client, scenario_file)
    client.seek(15)
    client.wait()
    client.submit(Action(control="letdown", value="shut"))
    client.step_by(3)
    client.wait()
    assert (len(client.history), client.history.present.controls["letdown"]) == (19, "shut")
    client.backtrack(12)
    client.wait()
    assert (len(client.history), client.history.present.controls["letdown"]) == (13, "open")


def test_a_live_feed_restarts_and_equals_its_recording(client, steady_table, tmp_path):
    header, *rows = steady_table.read_text().splitlines(keepends=True)
    table, recording = tmp_path / "live.csv", tmp_path / "live.sqlite"
    table.write_text("".join([header, *rows[:3], rows[3][:20]]))
    client.open(FollowFile(table, record_to=recording))
    poll_until(client, lambda: client.opening is None and len(client.history) == 3)
    with table.open("a") as file:
        file.write("".join([rows[3][20:], *rows[4:30]]))
    poll_until(client, lambda: len(client.history) == 30 and "frozen" in client.stale)
    live = client.history

    table.write_text("".join([header, *rows[:2]]))
    poll_until(client, lambda: client.history is not live and len(client.history) == 2)
    assert client.history.info.path == tmp_path / "live-2.sqlite"
    replay = open_session(recording)
    replay.advance()
    np.testing.assert_allclose(
        live.results.probability, replay.history.results.probability, atol=1e-4
    )


@pytest.mark.skipif(sys.platform == "win32", reason="stops a process with a POSIX signal")
def test_a_stalled_or_dead_worker_is_reported_and_replaced(client, steady_table, monkeypatch):
    opened(client, steady_table)
    monkeypatch.setattr(client_module, "STALL_SECONDS", 0.1)
    worker = client._link.process
    os.kill(worker.pid, signal.SIGSTOP)
    client.explain()
    poll_until(client, lambda: "stopped responding" in client.stale)
    monkeypatch.undo()
    worker.kill()
    (problem,) = poll_until(client, lambda: "has ended" in client.stale)
    assert isinstance(problem, Problem) and problem.fatal and len(client.history) == 361
    worker.join()
    opened(client, steady_table)
    assert not client.stale


def test_the_window_side_imports_nothing_heavy():
    code = "import sys, npp_console.session.client; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"torch", "polars", "h5py", "scipy", "jinja2", "PySide6"} & set(loaded)


def test_closing_lets_an_export_finish(steady_table, tmp_path, monkeypatch):
    monkeypatch.setattr(client_module, "_SECONDS_TO_CLOSE", 0)
    client = client_module.SessionClient()
    opened(client, steady_table)
    client.export(tmp_path / "last.html")
    client.close()
    assert (tmp_path / "last.html").read_text(encoding="utf-8").rstrip().endswith("</html>")
