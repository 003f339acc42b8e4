import re
from dataclasses import replace
from pathlib import Path

import h5py
import numpy as np
import pytest
from typer.testing import CliRunner

from npp_console.cli.main import app
from npp_console.diagnosis.model import Model
from npp_console.learning.evaluation import Benchmark, Report, as_markdown
from npp_console.learning.evaluation.baselines import our_baselines
from npp_console.learning.evaluation.standards import load_standards
from npp_console.learning.evaluation.writing import as_html, as_json
from npp_console.learning.examples import fingerprint
from npp_console.learning.nppad import read_nppad
from npp_console.plant.catalog import load_plant
from npp_console.plant.errors import InputError

FOLDER = load_plant("pctran")
GUIDE = Path(__file__).parents[3] / "docs" / "evaluation.md"


def command(*arguments):
    return CliRunner().invoke(app, ["evaluate", *map(str, arguments)], catch_exceptions=False)


class Recorder:
    """Always says that the first event is certain, and notes what it is shown."""

    def __init__(self, shown, columns=3):
        self.note, self.columns = shown.append, columns

    def fit(self, windows, events):
        self.note(windows)

    def predict_proba(self, windows):
        self.note(windows)
        return np.eye(self.columns)[[0] * len(windows)]


def test_the_guides_example_runs(like_nppad, monkeypatch, capsys):
    (example,) = re.findall(r"```python\n(.*?)```", GUIDE.read_text(encoding="utf-8"), re.DOTALL)
    monkeypatch.chdir(like_nppad.parent)
    exec(example, {})
    printed = capsys.readouterr().out
    assert len(example.splitlines()) <= 20
    assert "Mine, 300 s" in printed
    assert float(printed.split()[-1]) == 0
    assert Path("report.html").read_text(encoding="utf-8").count("data:image/svg+xml") == 7


def test_a_classifier_gets_the_arrays_that_are_exported(like_nppad, tmp_path):
    benchmark, shown = Benchmark(like_nppad, fold=1, conditions=["3 faults"]), []
    report = benchmark.evaluate({"First": Recorder(shown)}, sections=["conditions"])
    command(like_nppad, "--fold", 1, "--condition", "3-faults", "--export", tmp_path / "a.h5")
    with h5py.File(tmp_path / "a.h5") as file:
        names = [
            f"{side}/windows_{seconds}" for side in ("training", "test") for seconds in (60, 300)
        ]
        assert all(
            np.array_equal(file[name], seen) for name, seen in zip(names, shown, strict=True)
        )
        assert not {*file["training/run"]} & {*file["test/run"]}
        assert file["training/windows_60"].shape == (9 * 7, 16, len(file["tags"]))
    assert report.tables["error"].rows["3 faults"]["First, 60 s"].value == pytest.approx(200 / 3)


def test_a_window_ends_at_its_horizon(like_nppad):
    windows = Benchmark(like_nppad, fold=1, conditions=["clean"]).test_windows()
    ramp = windows.values[60][windows.samples["run"].to_list().index("LOCA/1.csv"), :, 0]
    assert (ramp[0] - ramp) / 0.11 == pytest.approx(
        [0] * 10 + [0.1, 0.2, 0.3, 0.4, 0.5, 0.6], abs=1e-3
    )


def test_a_trial_does_not_depend_on_what_else_is_scored(like_nppad):
    def first_run(**options):
        windows = Benchmark(like_nppad, **options).test_windows()
        samples = windows.samples.select("run", "condition").rows()
        return windows.values[300][samples.index(("LOCA/1.csv", "3 faults"))]

    assert np.array_equal(first_run(), first_run(count=1, conditions=["3-faults"]))
    assert not np.array_equal(first_run(count=1), first_run(count=1, seed=1))


def test_the_baselines_learn_plain_events(like_nppad):
    benchmark = Benchmark(like_nppad, fold=2, conditions=["clean"])
    row = benchmark.evaluate(our_baselines(), sections=["conditions"]).tables["error"].rows["clean"]
    assert row["Boosted trees, 300 s"].value == row["Paper 1's recipe, 300 s"].value == 0


def test_runs_that_the_model_was_trained_on_are_owned_up_to(like_nppad, tmp_path):
    examples = read_nppad(like_nppad, FOLDER)
    model = replace(Model.load(FOLDER.model_path), seen=frozenset(map(fingerprint, examples[:8])))
    model.save(tmp_path / "seen.h5")
    printed = command(like_nppad, "--section", "whole", "--model", tmp_path / "seen.h5")
    assert "WARNING: The model was trained on 8 of these 12 runs" in printed.stdout
    assert "trained on 8 of these 12 runs" in printed.stderr
    assert "Targets" not in printed.stdout


def test_the_command_writes_what_it_prints(like_nppad, tmp_path):
    files = ("-o", tmp_path / "r.json", "-o", tmp_path / "r.md")
    printed = command(like_nppad, "--runs", 3, "--json", *files).stdout
    report = Report.model_validate_json(printed)
    assert (tmp_path / "r.json").read_text(encoding="utf-8") == printed
    assert (tmp_path / "r.md").read_text(encoding="utf-8") == as_markdown(report)
    assert "was trained on" not in printed
    assert {row["Runs"] for row in report.tables["error"].rows.values()} == {3}
    targets = [target for target in load_standards().nppad_targets if target.table != "untaught"]
    assert len(report.tables["targets"].rows) == len(targets)


def test_subfolders_name_events_and_new_ones_are_untaught(tmp_path, write_run):
    strange = "<b>$x|ÿ$"
    write_run(tmp_path / "Loca" / "a.csv", range(4), -0.1)
    write_run(tmp_path / "normal" / "a.csv")
    write_run(tmp_path / strange / "plain.csv", range(4, 20), 0.2)
    write_run(tmp_path / strange / "faint.csv", range(4, 6), 0.2)
    report = Benchmark(tmp_path, conditions=["clean"]).evaluate()
    assert [*report.tables["events"].rows] == ["loca", "normal", "all events"]
    assert report.tables["untaught-events"].rows[strange]["Runs"] == 1
    assert report.tables["untaught"].rows["clean"]["Ends unknown"].value == 100
    assert "<b>$x\\|ÿ$" in as_markdown(report)
    assert "<b>" not in as_html(report)
    assert Report.model_validate_json(as_json(report).encode("ascii")) == report


def test_the_shipped_model_says_that_it_has_seen_nppad(nppad):
    report = Benchmark(nppad, fold=2, count=8).evaluate(sections=["whole"])
    assert report.warnings[0].startswith("The model was trained on 8 of these 8 runs")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--condition", "noise-2"], "is not one of"),
        (["--section", "hole"], "Did you mean 'whole'"),
        (["--section", "pairs"], "None of these runs suits"),
        (["--fold", "4"], "There is no fold 4"),
        (["--baselines"], "Score one fold"),
        (["--model", "absent.h5"], "absent.h5 is missing"),
        (["-o", "r.pdf"], "ends in .html or .json or .md"),
        (["-o", "absent/r.md"], "there is no folder"),
        (["-o", "kept.md"], "already exists"),
        (["--export", "a.h5", "--json"], "scores nothing"),
    ],
)
def test_mistakes_are_named(like_nppad, tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    Path("kept.md").write_text("mine")
    with pytest.raises(InputError, match=message):
        command(like_nppad, *arguments)
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("kept.md", "mine")]


def test_a_classifier_with_too_few_columns_is_refused(like_nppad):
    with pytest.raises(InputError, match="Odd: predict_proba should give 3 × 3"):
        Benchmark(like_nppad, fold=0).evaluate({"Odd": Recorder([], columns=2)})


def test_simulated_runs_fill_the_built_in_plants_tables():
    benchmark = Benchmark(count=4, conditions=["noise-1", "1-fault"])
    report = benchmark.evaluate(sections=["conditions", "pairs", "manoeuvres", "long"], hours=0.05)
    assert report.warnings == ()
    assert report.tables["paper-1"].rows["noise 1 %"]["Runs"] == 2
    assert report.tables["paper-2"].rows["1 fault"]["Met"].count >= 2
    assert report.tables["pairs"].rows["noise 1 %"]["Ends unknown"].count >= 1
    assert report.tables["manoeuvres"].rows["steam lines isolated"]["Event stands"].count == 2
    assert "manoeuvres: Event stands" in report.tables["targets"].rows
    assert report.tables["long"].rows["0.05 hours, plant-like"]["Event named"].count == 64
    assert "paper-2: Met, 1 fault" in report.tables["targets"].rows


def test_second_events_and_odd_ones_have_tables_of_their_own():
    report = Benchmark(count=10, conditions=["noise-1"]).evaluate(sections=["sequels", "odd"])
    assert [*report.tables["odd"].rows] == [
        f"{kind}, noise 1 %" for kind in ("cleared", "large", "slow", "small")
    ]
    assert report.tables["odd"].rows["large, noise 1 %"]["Runs"] == 2
    by_event = report.tables["sequels-events"].rows.values()
    assert (
        report.tables["sequels"].rows["noise 1 %"]["Runs"] == sum(r["Runs"] for r in by_event) > 1
    )


def test_a_healthy_plant_is_scored_apart_by_what_was_done_to_it():
    report = Benchmark(count=96, conditions=["clean"]).evaluate(sections=["healthy"])
    rows = dict(report.tables["healthy"].rows)
    operated = [rows.pop(f"{kind}, clean") for kind in ("left alone", "line-up changed", "upset")]
    assert sum(row["Runs"] for row in operated) == 24
    assert operated[0]["Ends unknown"].value == 0
    assert [*rows] == ["controller misled, clean", "tripped by a controller, clean"]
    assert [row["Healthy sensor flagged"].value for row in rows.values()] == [0, 0]
    assert "healthy: Event named" in report.tables["targets"].rows


def test_only_the_events_that_a_model_lacks_are_simulated_as_untaught(tmp_path):
    model = Model.load(load_plant("pwr3").model_path)
    renamed = {"reactor_trip": "scram"}
    events = {renamed.get(event, event): places for event, places in model.design.events.items()}
    replace(model, design=model.design.model_copy(update={"events": events})).save(
        tmp_path / "m.h5"
    )
    benchmark = Benchmark(count=2, conditions=["clean"])
    report = benchmark.evaluate(model=tmp_path / "m.h5", sections=["untaught"])
    row = report.tables["untaught-events"].rows["reactor_trip"]
    assert (row["Wrong event confirmed"].value, row["Otherwise ends as"]) == (100, "scram 2")
