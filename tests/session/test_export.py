import csv
import re

import h5py
import numpy as np
import pytest

from npp_console import InputError, diagnose, export, open_session
from npp_console.runs.faults import SensorFault
from npp_console.session.commands import Bookmark
from npp_console.session.export import prepare_export
from npp_console.session.reports.charts import Series, percent_chart
from npp_console.session.requests import OpenFile


@pytest.fixture(scope="module")
def faulted(steady_table):
    session = open_session(steady_table)
    session.advance(100)
    session.submit(SensorFault(tag="TAVG", kind="failed_high"))
    session.submit(Bookmark(note="<script>alert(1)</script> 김민준"))
    session.advance()
    return session


@pytest.mark.parametrize("name", ["run.csv", "run.h5"])
def test_an_export_opens_again_with_the_same_results(faulted, tmp_path, name):
    export(faulted, tmp_path / name)
    again = diagnose(tmp_path / name)
    assert [sensor.tag for sensor in again.faulty_sensors] == ["TAVG"]
    expected = faulted.history.results.probability[:, 0]
    np.testing.assert_allclose(again.trace.probability["normal"], expected, atol=1e-3)


def test_exports_hold_the_results_of_each_step(faulted, tmp_path):
    prepare_export(faulted, tmp_path / "part.csv", until=2000)()
    with (tmp_path / "part.csv").open(encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    assert (len(rows), rows[0]["result:faulty_sensors"]) == (201, "")
    assert (rows[-1]["result:faulty_sensors"], rows[-1]["TAVG"]) == ("TAVG", "370.0")
    assert float(rows[-1]["estimate:TAVG"]) < 330
    export(faulted, tmp_path / "run.h5")
    with h5py.File(tmp_path / "run.h5") as file:
        assert file["results/faulty_sensors"].asstr()[-1] == "TAVG"
        assert file["results/probability"].shape == (361, len(file["results/classes"]))


def test_a_report_stands_alone_and_keeps_text_as_text(faulted, tmp_path):
    export(faulted, tmp_path / "report.html", units="US")
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "&lt;script&gt;alert(1)&lt;/script&gt; 김민준" in page
    assert "TAVG flagged: failed high" in page and "°F" in page
    assert not re.search(r"<script|src=|href=|\bnan\b", page)


def test_column_names_cannot_become_formulas_or_markup(tmp_path):
    (tmp_path / "odd.csv").write_text("time,=1+1,<b>\n0,1,2\n1,2,3\n")
    session = OpenFile(tmp_path / "odd.csv", trends_only=True).open()
    session.advance()
    export(session, tmp_path / "out.csv")
    export(session, tmp_path / "out.html")
    assert (tmp_path / "out.csv").read_text("utf-8-sig").startswith("time,'=1+1,<b>\n")
    assert "<b>" not in (tmp_path / "out.html").read_text("utf-8")


def test_nothing_is_overwritten_unasked_and_never_the_source(faulted, steady_table, tmp_path):
    (tmp_path / "mine.csv").write_text("mine")
    with pytest.raises(InputError, match="already exists"):
        export(faulted, tmp_path / "mine.csv")
    with pytest.raises(InputError, match="is the file that is open"):
        export(faulted, steady_table, overwrite=True)


def test_a_long_trace_keeps_its_spike_and_its_gap():
    values = np.zeros(20_000)
    values[7], values[9_000:11_000] = 1, np.nan
    chart = percent_chart("", np.arange(20_000.0), [Series("", values)], [])
    path, top = chart.lines[0].path, chart.y_ticks[-1][0]
    assert path.count("M") == 2 and f" {top}" in path and len(path) < 12_000
