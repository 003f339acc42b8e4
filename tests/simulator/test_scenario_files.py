"""Scenario files, the samples, and the commands that run them."""

import csv
import re
from pathlib import Path

import numpy as np
import pytest
from typer.testing import CliRunner

from npp_console.cli.main import app
from npp_console.plant.errors import InputError
from npp_console.plant.files import parse_toml, write_toml
from npp_console.plant.shipped import shipped_folder
from npp_console.runs.opening import open_run
from npp_console.simulator import dataset
from npp_console.simulator.commands import simulated_controls, simulated_plant
from npp_console.simulator.events import EVENTS, FAILURES
from npp_console.simulator.hidden import HIDDEN_NAMES
from npp_console.simulator.sampling import Mix
from npp_console.simulator.scenario import Scenario, load_scenario
from npp_console.simulator.simulation import Simulation

SAMPLES = sorted((shipped_folder("sample_runs") / "scenarios").glob("*.toml"))
MANUAL = (Path(__file__).parents[2] / "docs" / "scenarios.md").read_text(encoding="utf-8")
SHORT = """
format = 1
plant = "pwr3"
duration = 20
seed = 1
noise = 0.01

[[malfunction]]
event = "loca"
at = 5
size = 10
"""


def parse(text):
    return parse_toml(text, Scenario, source="mine.toml")


def run(*arguments):
    return CliRunner().invoke(app, [str(one) for one in arguments], catch_exceptions=False)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('[[malfunction]]\nevent = "lcoa"', ["malfunction 1", "event", "'loca'"]),
        ('[[malfunction]]\nevent = "sgtr"\nsize = 50', ["size", "to 10 tubes"]),
        ('[[malfunction]]\nevent = "atws"\nsize = 5', ["size", "has none"]),
        ('[[malfunction]]\nevent = "sgtr"\nlocation = "D"', ["location", "A, B, C"]),
        ('[[malfunction]]\nevent = "letdown"\nlocation = "A"', ["location", "has none"]),
        ('[[malfunction]]\nevent = "loca"\nmode = "leg"', ["mode", "cold_leg, hot_leg"]),
        ('[[malfunction]]\nevent = "loca"\nwhen = "RSC_P < 3"', ["when", "'RCS_P'"]),
        ('[[action]]\ncontrol = "rods"\nvalue = "up"', ["action 1", "auto, hold, in, out"]),
        ('[[action]]\ncontrol = "spray"\nvalue = 150', ["0 to 100", "auto"]),
        ('[[action]]\ncontrol = "spray"\nvalue = true', ["value"]),
        ('[[sensor_fault]]\ntag = "PZR_P"\nkind = "stuck"', ["tag", "PZR_P_"]),
        ('[[failure]]\nsystem = "scram"', ["system", "reactor_trip"]),
        ('[[malfunction]]\nevent = "loca"\nsize = true', ["size", "should be a number"]),
        ('[[malfunction]]\nevent = "loca"\nseed = 3', ["seed", "above the first"]),
        ("noise = 5", ["noise", "0.01 is 1 %"]),
        ("[initial]\npower = 10", ["power", "30"]),
        ('plant = "pctran"', ["plant", "pwr3"]),
    ],
)
def test_a_mistake_is_named_with_its_key_and_what_is_allowed(text, words):
    with pytest.raises(InputError) as raised:
        parse(text)
    assert all(word in str(raised.value) for word in ["mine.toml", *words]), raised.value


def test_an_empty_file_is_not_a_scenario(tmp_path):
    (tmp_path / "empty.toml").write_text("# nothing yet\n")
    with pytest.raises(InputError, match="empty"):
        load_scenario(tmp_path / "empty.toml")


def test_letter_case_does_not_change_a_run():
    typed = """noise = "Plant-Like"
        malfunction = [{ event = "SGTR", location = "b", mode = "Tubes" }]
        action = [{ control = "MSIV_B", value = "Shut" }]
    """
    blocks = [Simulation([parse(text)]).advance(3) for text in (typed, typed.lower())]
    assert np.array_equal(blocks[0].readings, blocks[1].readings)


def test_every_event_has_a_sample_and_samples_survive_saving(tmp_path):
    samples = [load_scenario(path) for path in SAMPLES]
    assert {one.event for sample in samples for one in sample.malfunction} == set(EVENTS)
    for sample in samples:
        assert sample.title and sample.description
        write_toml(tmp_path / "saved.toml", sample)
        assert load_scenario(tmp_path / "saved.toml") == parse(sample.as_text()) == sample


def test_the_recorded_samples_open_as_the_built_in_plant():
    paths = sorted((shipped_folder("sample_runs") / "recordings").iterdir())
    assert {path.suffix for path in paths} == {".csv", ".h5"}
    for path in paths:
        assert open_run(path).run.tags == simulated_plant().plant.tags


def test_the_manual_lists_every_name_and_its_examples_load():
    names = [*EVENTS, *FAILURES, *HIDDEN_NAMES]
    names += [mode.id for spec in EVENTS.values() for mode in spec.modes]
    names += [control.id for control in simulated_controls().controls]
    for name in names:
        assert f"`{name}`" in MANUAL or f"`{re.sub('_[abcABC12]$', '_x', name)}`" in MANUAL, name
    examples = re.findall(r"```toml\n(.*?)```", MANUAL, flags=re.DOTALL)
    assert all(parse(example).commands for example in examples)


def test_simulate_writes_both_formats_and_keeps_an_existing_file(tmp_path):
    source = tmp_path / "leak.toml"
    source.write_text(SHORT)
    for name in ("run.csv", "run.h5"):
        assert run("simulate", source, "-o", tmp_path / name).exit_code == 0
    table, full = (open_run(tmp_path / name).run for name in ("run.csv", "run.h5"))
    header = (tmp_path / "run.csv").read_text().splitlines()[0]
    assert header.split(",") == ["time", *simulated_plant().plant.tags]
    assert np.array_equal(table.values, full.values)
    assert (full.label.event, full.time[-1]) == ("loca", 20)
    assert parse(full.scenario) == parse(SHORT)
    with pytest.raises(InputError, match="--force"):
        run("simulate", source, "-o", tmp_path / "run.h5")


def test_dataset_writes_labelled_runs_and_spares_a_used_folder(tmp_path):
    options = ("-o", tmp_path, "--runs", 2, "--seconds", 10, "--event", "sgtr", "--event", "normal")
    assert run("dataset", *options).exit_code == 0
    with (tmp_path / "labels.csv").open() as file:
        rows = list(csv.DictReader(file))
    assert [row["event"] for row in rows] == ["sgtr", "normal"] * 2
    label = open_run(tmp_path / rows[0]["file"]).run.label
    assert (label.start, label.location) == (float(rows[0]["start"]), rows[0]["location"])
    with pytest.raises(InputError, match="not empty"):
        run("dataset", *options)


def test_a_data_set_is_the_same_in_several_batches_as_in_one(tmp_path, monkeypatch):
    mix = Mix(("sgtr", "normal"), start=(5, 10), after=10, noise=0.01)
    whole, parts = tmp_path / "whole", tmp_path / "parts"
    assert list(dataset.write_dataset(whole, 5, 0, mix, ".h5")) == [5]
    monkeypatch.setattr(dataset, "_PLANT_SECONDS_IN_A_BATCH", 40)
    assert list(dataset.write_dataset(parts, 5, 0, mix, ".h5")) == [2, 4, 5]
    assert (parts / "labels.csv").read_bytes() == (whole / "labels.csv").read_bytes()
    for name in ("sgtr/00002.h5", "normal/00003.h5", "sgtr/00004.h5"):
        one, other = (open_run(folder / name).run.values for folder in (whole, parts))
        np.testing.assert_allclose(one, other, rtol=1e-5, atol=1e-5)
