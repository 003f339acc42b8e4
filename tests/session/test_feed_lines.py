"""A followed feed says what its whole history would, without keeping it."""

import gc
import tracemalloc
from dataclasses import asdict

import numpy as np
import pytest

from npp_console import open_session
from npp_console.session import feed_lines
from npp_console.session.feed_lines import Commentary
from npp_console.session.steps import Steps
from npp_console.session.summary import call_at


@pytest.mark.parametrize(("silence", "kept"), [(0, 0), (600, 700)])
def test_old_steps_are_dropped_and_the_evidence_stays_the_same(
    nppad, tmp_path, monkeypatch, silence, kept
):
    monkeypatch.setattr(feed_lines, "_ABNORMAL_STEPS_KEPT", kept)
    header, *rows = (nppad / "SGBTR" / "100.csv").read_text().splitlines()
    rows = [row.partition(",")[2] for row in [rows[0]] * 400 + rows + [rows[-1]] * 200]
    rows[400:400] = ["," * rows[0].count(",")] * silence
    lines = [header, *(f"{10 * step},{row}" for step, row in enumerate(rows))]
    (tmp_path / "long.csv").write_text("\n".join(lines) + "\n")
    session = open_session(tmp_path / "long.csv")
    session.advance()
    whole, analyst = session.history.steps, session.analyst

    said = list(Commentary(analyst).on(Steps(whole.time, whole.readings)))
    assert (len(said), said[-1]["diagnosis"]) == (len(whole), "sgtr")
    for step in range(0, len(whole), 7):
        call = asdict(call_at(analyst, whole, whole.guidance.procedures[step], step))
        call["confidence"] = pytest.approx(call["confidence"], abs=1e-3)
        assert said[step] == {**call, "faulty_sensors": []}


def test_memory_does_not_grow_with_the_hours(steady_table):
    session = open_session(steady_table)
    session.advance()
    hour = Steps(session.history.time, session.history.readings)
    commentary, held = Commentary(session.analyst), []
    tracemalloc.start()
    try:
        for _ in range(6):
            assert sum(1 for _ in commentary.on(hour)) == len(hour)
            gc.collect()
            held.append(tracemalloc.get_traced_memory()[0])
    finally:
        tracemalloc.stop()
    assert np.ptp(held[2:]) < hour.readings.nbytes
