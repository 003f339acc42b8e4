"""Many files at once: in several processes, and in batches that narrow as their runs end."""

import operator
import os
import subprocess
import sys
import time
from dataclasses import fields
from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from npp_console import InputError, diagnose_files
from npp_console.diagnosis.model import Model
from npp_console.diagnosis.pipeline import Pipeline
from npp_console.plant.catalog import load_plant
from npp_console.plant.spans import Spans
from npp_console.session.batch.lanes import run_together
from npp_console.session.batch.processes import in_processes
from npp_console.session.batch.shares import rounds_of_shares

# A share is a list of functions, and its results are what they return.
CALL_EACH = partial(partial, map, operator.call)


@pytest.mark.parametrize("plant", ["pctran", "pwr3"])
def test_runs_that_leave_a_batch_change_nothing_for_the_others(plant):
    model = Model.load(load_plant(plant).model_path)
    pipeline, random = Pipeline(model), np.random.default_rng(0)
    normal = Spans(model.sensors).from_share(model.scales.normal.T)
    runs = [
        np.float32(normal * random.normal(1, 0.01, (length, len(model.tags))))
        for length in (93, 61, 58, 22, 1)
    ]
    runs[0][15:, 0] = 0
    for run, together in zip(runs, run_together(pipeline, runs), strict=True):
        alone = pipeline.run(run[None])[0]
        for field in fields(alone):
            found, expected = getattr(together, field.name), getattr(alone, field.name)
            np.testing.assert_allclose(found, expected, rtol=1e-2, atol=1e-2, err_msg=field.name)


@given(st.lists(st.sampled_from(["a.toml", "b.csv", "\0", __file__]), max_size=300))
def test_shares_hold_every_file_once_and_in_order(files):
    shares = [share for shares in rounds_of_shares(files) for share in shares]
    assert all(shares) and [file for share in shares for file in share] == files


def test_shares_are_done_in_other_processes_and_come_back_in_order():
    rounds = [[[os.getpid, partial(int, 2 * n + side)] for side in (0, 1)] for n in range(3)]
    results = list(in_processes(CALL_EACH, rounds))
    assert results[1::2] == list(range(6))
    here, there = set(results[0::4]), set(results[2::4])
    assert here == {os.getpid()} and len(there - here) == 1


def test_an_error_in_another_process_is_raised_here():
    results = in_processes(CALL_EACH, [[[int], [partial(int, "one")]]])
    assert next(results) == 0
    with pytest.raises(ValueError, match="'one'"):
        next(results)


@pytest.mark.skipif(os.name != "posix", reason="it looks for a process with signal 0")
def test_a_caller_that_stops_early_leaves_no_process():
    results = in_processes(CALL_EACH, [[[], [os.getpid]], [[], [partial(time.sleep, 600)]]])
    other = next(results)
    results.close()
    with pytest.raises(ProcessLookupError):
        os.kill(other, 0)


def test_a_script_needs_no_guard_and_bad_files_keep_their_place(steady_table, tmp_path):
    (tmp_path / "short.csv").write_text("\n".join(steady_table.read_text().splitlines()[:9]))
    (tmp_path / "script.py").write_text(
        "import npp_console\nprint('once')\n"
        "for outcome in npp_console.diagnose_files(['short.csv', 'absent.csv'] * 60):\n"
        "    print(getattr(outcome, 'diagnosis', 'bad'))\n"
    )
    done = subprocess.run([sys.executable, "script.py"], cwd=tmp_path, capture_output=True)
    assert (done.stdout.split(), done.stderr) == ([b"once", *[b"normal", b"bad"] * 60], b"")


def test_an_unknown_plant_is_one_error_for_all_files(steady_table):
    with pytest.raises(InputError, match="neither a built-in plant"):
        list(diagnose_files([steady_table] * 2, "bwr"))
