import shutil

import numpy as np
import pytest
from typer.testing import CliRunner

from npp_console.cli.main import app
from npp_console.diagnosis.model import Model
from npp_console.learning.own_plant.preparation import prepare
from npp_console.learning.own_plant.request import TrainingRequest
from npp_console.plant.catalog import load_plant
from npp_console.plant.errors import InputError
from npp_console.plant.layout import TableLayout
from npp_console.runs.opening import open_run

TICKS = TableLayout(time="TICKS", time_scale=0.2)
FIRST_TICK = {"Normal": 5, "leak": 155, "Steam Break": 305, "rare": 455}


def write_dump(path, event, size, start=0):
    """A raw dump in miniature: a few measurements among constants, clocks, copies and answers."""
    rng = np.random.default_rng(int(size * 100))
    ticks = np.cumsum(rng.integers(1, 5, 200))
    seconds = (ticks - ticks[0]) * 0.2
    ticks += FIRST_TICK[event]
    on = seconds > start
    grown = size * (1 - np.exp(-(seconds - start).clip(0) / 30))
    leak, steam, rare = (grown * (event == name) for name in ("leak", "Steam Break", "rare"))
    pressure = 155 - 4 * leak - steam + rare + 1e-3 * np.sin(seconds + size)
    columns = {
        "#SYMBOL NAME": 0 * seconds,
        "TICKS": ticks,
        "PRESSURE [bar]": pressure,
        "LEVEL": 55 - 3 * leak - 2 * steam,
        "STEAM": 500 + 20 * steam - 30 * rare,
        "RADIATION": 0.01 * np.exp(leak),
        "CONSTANT": 0 * seconds + 3,
        "PASCAL": pressure * 1e5,
        "CLOCK": ticks * 0.2,
        "SECOND": ticks // 5 % 60,
        "ROW": np.arange(len(ticks)),
        "BREAK_FLOW": on * size * (event == "leak") * pressure / 155,
        "MALFUNCTION": 0 * seconds + list(FIRST_TICK).index(event),
        "JUNK": rng.random(len(ticks)) * 1e-38,
        "TWICE": seconds**2,
        "TWICE ": -seconds,
    }
    path.parent.mkdir(parents=True, exist_ok=True)
    table = np.column_stack(list(columns.values()))
    np.savetxt(path, table, "%.7g", ",", header=",".join(columns), comments="")


@pytest.fixture(scope="module")
def dumps(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dumps")
    for event in FIRST_TICK:
        for size in range(2, 4 if event == "rare" else 10):
            write_dump(folder / event / f"{size}.csv", event, size)
    shutil.copy(folder / "leak/2.csv", folder / "leak/copy.csv")
    write_dump(folder / "leak/misfiled.csv", "Steam Break", 5.5)
    write_dump(folder / "leak/dud.csv", "leak", 0)
    (folder / "leak/blank.csv").touch()
    return folder


@pytest.fixture(scope="module")
def prepared(dumps):
    return prepare(TrainingRequest(dumps, dumps / "rig", TICKS), lambda share: None)


def under(groups, words):
    return [name for sentence, names in groups.items() if words in sentence for name in names]


def test_only_measurements_become_inputs_and_every_other_column_has_its_reason(prepared):
    plant, left_out = prepared.plant, prepared.findings.left_out
    assert [sensor.tag for sensor in plant.inputs] == ["PRESSURE", "LEVEL", "STEAM", "RADIATION"]
    assert under(left_out, "constant") == ["#SYMBOL NAME", "CONSTANT"]
    assert under(left_out, "clocks") == ["CLOCK", "SECOND", "ROW"]
    assert under(left_out, "copies") == ["PASCAL (of PRESSURE)"]
    assert under(left_out, "to be real") == ["JUNK"]
    assert under(left_out, "share the name") == ["TWICE"]
    assert under(prepared.findings.warnings, "like the answer") == ["MALFUNCTION", "BREAK_FLOW"]


def test_the_draft_has_a_step_spans_scales_and_the_folders_names(prepared):
    plant = prepared.plant
    assert (plant.step, plant.layout) == (1, TICKS)
    assert [event.id for event in plant.events] == ["Steam Break", "leak", "rare"]
    pressure = plant.sensor_by_tag["PRESSURE"]
    assert (pressure.unit, pressure.low, pressure.high) == ("bar", 0, 250)
    assert [sensor.tag for sensor in plant.sensors if sensor.scale == "log"] == ["RADIATION"]


def test_doubtful_runs_are_named_and_left_out(prepared):
    warnings = prepared.findings.warnings
    assert under(warnings, "are duplicates") == ["leak/copy.csv (of leak/2.csv)"]
    assert under(warnings, "look mislabelled") == ["leak/misfiled.csv (like Steam Break)"]
    assert under(warnings, "look empty") == ["leak/dud.csv"]
    assert under(warnings, "cannot be read") == ["leak/blank.csv: it is empty"]
    assert under(warnings, "near-identical") == ["normal (8)"]
    assert under(warnings, "Too few") == ["rare (2)"]
    training, held_out = (
        {run.name for run in runs} for runs in (prepared.training, prepared.held_out)
    )
    assert len(training | held_out) == 26
    assert not held_out & (training | {run.name for run in prepared.scaled})
    assert {name.split("/")[0] for name in held_out} == {"Normal", "leak", "Steam Break"}


def test_when_no_run_can_be_read_the_commonest_cause_is_given(tmp_path):
    for size in (2, 3):
        write_dump(tmp_path / f"runs/leak/{size}.csv", "leak", size)
    (tmp_path / "runs/leak/0.csv").touch()
    with pytest.raises(InputError, match="--time-scale"):
        prepare(TrainingRequest(tmp_path / "runs", tmp_path / "rig"), lambda share: None)


def test_starts_come_from_a_table_or_else_from_the_readings(tmp_path):
    for name, event, start in [("a", "leak", 40), ("b", "leak", 20), ("c", "rare", 0)]:
        write_dump(tmp_path / f"{name}.csv", event, 5 + start / 100, start)
    labels = tmp_path / "labels.csv"
    labels.write_text("Run;Event;Start [s]\nA;leak;39,5\nb.csv;Leak;\nc;rare;\n", "utf-8-sig")
    request = TrainingRequest(tmp_path, tmp_path / "rig", TICKS)
    found = {run.name: run.label for run in prepare(request, lambda share: None).training}
    assert [found[f"{name}.csv"].start for name in "abc"] == [39.5, pytest.approx(20, abs=1), 0]
    assert found["b.csv"].event == "leak"

    labels.write_text("file,event\nd,leak\n")
    with pytest.raises(InputError, match="line 2: there is no run called 'd'"):
        prepare(request, lambda share: None)


def test_train_gives_a_plant_that_reads_its_files_and_can_be_edited_and_retrained(dumps, tmp_path):
    def train(*options):
        arguments = ["train", str(dumps), "-o", str(tmp_path / "rig"), "--updates", "2", *options]
        return CliRunner().invoke(app, arguments, catch_exceptions=False)

    with pytest.raises(InputError, match="--time-scale"):
        train()
    assert not (tmp_path / "rig").exists()
    first = train("--time", "TICKS", "--time-scale", "0.2")
    assert "Held-out runs, 3 % noise" in first.stdout
    assert "BREAK_FLOW" in first.stderr
    folder = load_plant(tmp_path / "rig")
    assert open_run(dumps / "leak/3.csv", folder).run.time[-1] == pytest.approx(100, abs=15)
    assert Model.load(folder.model_path).classes[1:-1] == ("Steam Break", "leak", "rare")

    plant_file = tmp_path / "rig/plant.toml"
    edited = plant_file.read_text().replace('tag = "LEVEL",', 'tag = "LEVEL", model_input = false,')
    plant_file.write_text(edited)
    with pytest.raises(InputError, match="already holds a plant"):
        train()
    assert train("--retrain").exit_code == 0
    assert plant_file.read_text() == edited
    assert Model.load(folder.model_path).tags == ("PRESSURE", "STEAM", "RADIATION")


def test_nppads_break_flows_are_warned_of_and_its_starts_are_found(nppad, tmp_path):
    for folder in ("Normal", "LOCA", "SGATR", "SLBIC", "FLB", "RW", "MD"):
        (tmp_path / folder).mkdir()
        for path in sorted((nppad / folder).glob("*.csv"))[::12]:
            shutil.copy(path, tmp_path / folder)
    prepared = prepare(TrainingRequest(tmp_path, tmp_path / "plant"), lambda share: None)
    warned = set(under(prepared.findings.warnings, "like the answer"))
    assert {"WLR", "WBK", "WTRA", "WFLB"} <= warned
    assert not warned & {sensor.tag for sensor in prepared.plant.inputs}
    assert under(prepared.findings.warnings, "Not taught") == ["MD"]
    starts = [run.label.start for run in prepared.training if run.label.event != "normal"]
    assert min(starts) == np.median(starts) == 100
