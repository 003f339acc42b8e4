"""The command line, and the examples in the docs."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from npp_console import diagnose, diagnose_files, open_session
from npp_console.cli import desktop
from npp_console.cli.main import main
from npp_console.plant.errors import InputError

DOCS = Path(__file__).parents[2] / "docs"


@pytest.fixture
def run(monkeypatch, capsys):
    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["npp-console", *map(str, arguments)])
        with pytest.raises(SystemExit) as stopped:
            main()
        return stopped.value.code, *capsys.readouterr()

    return run


def strict(line):
    return json.loads(line, parse_constant=pytest.fail)


def test_a_real_tube_rupture_as_json(run, nppad):
    file = nppad / "SGBTR" / "100.csv"
    code, out, _ = run("diagnose", "--json", "--trace", file)
    result = strict(out)
    assert (code, result["file"], result["plant"]) == (0, str(file), "pctran")
    assert (result["diagnosis"], result["location"], result["faulty_sensors"]) == ("sgtr", "B", [])
    first, *_, last = result["timeline"]
    assert (first["time"], first["diagnosis"], first["procedures"]) == (0, "normal", [])
    assert last["procedures"] == result["procedures"] and last["evidence"]
    trace = result["trace"]
    assert trace["time"][:2] == [0, 10] and len(trace["consistency"]) == 36
    series = [*trace["probability"].values(), *trace["estimate"].values()]
    assert {len(values) for values in series} == {len(trace["time"])}


def test_a_file_gets_the_same_result_alone_in_a_batch_or_cut_short(nppad, tmp_path):
    files = [
        nppad / "SGBTR" / "100.csv",
        next((nppad / "LOCA").glob("*.csv")),
        tmp_path / "cut.csv",
    ]
    files[2].write_text("".join(files[0].read_text().splitlines(keepends=True)[:41]))

    def calls(result, until=1e9):
        return [(c.time, c.diagnosis, c.procedures) for c in result.timeline if c.time <= until]

    whole, other, cut = diagnose_files(files)
    assert calls(other) == calls(diagnose(files[1]))
    assert calls(cut) == calls(whole, until=cut.duration)


def test_bad_files_get_one_line_each_and_the_others_are_diagnosed(run, steady_table, tmp_path):
    (tmp_path / "damaged.h5").write_bytes(b"\x89HDF\r\n\x1a\n" + bytes(100))
    bad = [tmp_path / "damaged.h5", tmp_path, tmp_path / "absent.csv"]
    code, out, err = run("diagnose", "--json", bad[0], steady_table, *bad[1:], steady_table)
    assert code == 1
    assert [strict(line)["diagnosis"] for line in out.splitlines()] == ["normal", "normal"]
    assert all(sum(f" {path}: " in line for line in err.splitlines()) == 1 for path in bad)


def test_missing_values_are_strict_json_and_a_warning(run, steady_table, tmp_path):
    header, *rows = steady_table.read_text().splitlines()
    (tmp_path / "gap.csv").write_text("\n".join([header, *rows[:20], *rows[60:80]]) + "\n")
    code, out, err = run("diagnose", "--json", "--trace", tmp_path / "gap.csv")
    assert code == 0 and len(strict(out)["trace"]["time"]) == 80
    assert "too many readings were missing" in err


def test_a_tripped_plant_is_never_called_normal_and_scenarios_run_together(tmp_path):
    files = [tmp_path / "trip.toml", tmp_path / "absent.toml", tmp_path / "quiet.toml"]
    files[0].write_text('duration = 40\n[[malfunction]]\nevent = "Reactor-Trip"\nat = 30')
    files[2].write_text("duration = 50")
    tripped, absent, quiet = diagnose_files(files)
    assert (tripped.duration, quiet.duration, type(absent)) == (40, 50, InputError)
    assert (tripped.procedures[0], quiet.procedures, quiet.diagnosis) == ("E-0", [], "normal")
    assert not any(call.procedures for call in tripped.timeline if call.diagnosis == "normal")
    session = open_session(files[0])
    session.advance()
    history = session.history
    assert history.model.verdicts[history.results.diagnosis[-1]] == tripped.diagnosis
    assert history.results.diagnosis[history.guidance.tripped].all()


@pytest.mark.parametrize("sound_rows", [0, 20])
def test_rules_are_withheld_only_from_readings_that_never_were_the_plants(
    steady_table, tmp_path, sound_rows
):
    header, *rows = steady_table.read_text().splitlines()
    zeros = [row.split(",")[0] + ",0" * row.count(",") for row in rows[sound_rows:240]]
    (tmp_path / "zeros.csv").write_text("\n".join([header, *rows[:sound_rows], *zeros]) + "\n")
    assert bool(diagnose(tmp_path / "zeros.csv").procedures) == bool(sound_rows)
    session = open_session(tmp_path / "zeros.csv")
    session.advance()
    guidance = session.history.guidance
    assert guidance.tripped[-1] == guidance.alarms[-1].any() == bool(sound_rows)


def test_options_settle_how_a_table_is_read(run, steady_table, tmp_path):
    (tmp_path / "ticks.csv").write_text(steady_table.read_text().replace("TIME", "COUNTER"))
    arguments = "--time", "COUNTER", "--time-scale", 0.5, "--plant", "pctran"
    _, out, _ = run("diagnose", "--json", *arguments, tmp_path / "ticks.csv")
    assert strict(out)["duration"] == 1800


def test_a_scenario_is_simulated_and_diagnosed(run, scenario_file):
    code, out, _ = run("diagnose", scenario_file)
    assert code == 0 and "Built-in three-loop PWR, 1:00 long" in out
    code, out, err = run("diagnose", "--plant", "pctran", scenario_file)
    assert (code, out) == (1, "") and "runs on pwr3" in err


def test_report_refuses_to_overwrite(run, steady_table, tmp_path):
    assert run("report", steady_table, "-o", tmp_path / "r.html")[0] == 0
    assert "already exists" in run("report", steady_table, "-o", tmp_path / "r.html")[0]


def test_a_shipped_drill_is_found_by_its_name(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert run("drill", "lesson", "01-first-watch.toml", "-o", "a.npplesson")[0] == 0
    assert "no such file" in run("drill", "lesson", "absent.toml", "-o", "b.npplesson")[0]


def test_follow_prints_each_step_and_says_when_it_is_stale(run, steady_table, tmp_path):
    code, out, _ = run("follow", steady_table, "--record", tmp_path / "r.sqlite", "--until-stale")
    first, status, *steps = map(strict, out.splitlines())
    assert (code, first["plant"], status["status"]) == (0, "pctran", "frozen")
    assert [step["time"] for step in steps] == [10.0 * index for index in range(361)]
    assert diagnose(tmp_path / "r.sqlite").duration == 3600


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_with_no_display_it_diagnoses_in_the_terminal(run, steady_table, monkeypatch):
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"):
        monkeypatch.delenv(name, raising=False)
    code, out, err = run(steady_table)
    assert code == 0 and "no display" in err and "Normal operation" in out


@pytest.mark.skipif(sys.platform != "linux", reason="Qt brings its own libraries elsewhere")
def test_a_missing_library_gets_its_install_line(monkeypatch):
    monkeypatch.setitem(desktop._QT_LIBRARIES, "libabsent.so.0", ("absent0",) * 3)
    with pytest.raises(InputError, match=r"\n    sudo \S+ \S+ .*absent0"):
        desktop.require_qt_libraries()


def test_help_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "npp_console", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "diagnose" in done.stdout
    assert not re.search(r"\| +(numpy|pydantic|rich)$", done.stderr, re.MULTILINE)


def test_the_python_examples_run(nppad, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    shutil.copy(nppad / "SGBTR" / "100.csv", "run.csv")
    names = {}
    manual = (DOCS / "python.md").read_text(encoding="utf-8")
    for example in re.findall(r"```python\n(.*?)```", manual, re.DOTALL):
        exec(example, names)
    assert capsys.readouterr().out.startswith("sgtr B")
    assert Path("report.html").exists()
