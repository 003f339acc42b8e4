from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from npp_console.plant.definition import Event, Plant, Sensor
from npp_console.plant.errors import InputError
from npp_console.plant.files import MAX_TOML_BYTES, parse_toml, read_toml, replacing, write_toml

PLANT = """format = 1
id = "rig"
name = "Prüfstand 2"
step = 0.5

[[sensors]]
tag = "P"
name = "Pressure"
low = 1
high = 200

[[sensors]]
tag = "R"
name = "Radiation"
low = 0.1
high = 100
scale = "log"
"""
EXPECTED = parse_toml(PLANT, Plant, "plant.toml")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_notepads_encodings_and_any_letter_case_are_read(tmp_path, encoding):
    typed = PLANT.replace("step", "Step").replace("sensors", "SENSORS").replace("log", "Log")
    (tmp_path / "plant.toml").write_text(typed, encoding, newline="\r\n")
    assert read_toml(tmp_path / "plant.toml", Plant) == EXPECTED


@pytest.mark.parametrize("key", ["needed_for", "causes", "Causes"])
def test_a_stored_plant_keeps_the_events_that_a_sensor_is_needed_for(key):
    stored = PLANT.replace("low = 1\n", f'low = 1\nsteers = true\n{key} = ["leak"]\n')
    assert parse_toml(stored, Plant, "plant.toml").sensors[0].needed_for == ("leak",)


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        ("high = 100", "hihg = 100", "sensors 2: the key 'hihg' is not one of .* mean 'high'"),
        ('"log"', '"logg"', "sensors 2: scale: 'logg' is not one of linear, log. Did you mean"),
        ("high = 200\n", "", "sensors 1: high: is missing"),
        ("step = 0.5", "step = -1", "step: should be greater than 0, not -1"),
        ("step = 0.5", "step = 0,5", "line 4, 'step = 0,5': it has a comma in a number"),
        ("step = 0.5", "step = 0.5 s", "takes no unit"),
        ('"rig"', "“rig”", "curly quotes"),
        ('"rig"', "rig", "needs quotes"),
        ("low = 1\n", "low = 300\n", "sensors 1: P: low must be below high"),
        ("low = 1\n", 'low = 1\nmoves = ["P"]\n', "P: moves needs steers = true"),
        ("low = 1\n", 'low = 1\nsteers = true\nmoves = ["Q"]\n', "P moves Q, which is not a"),
        ("low = 1\n", 'low = 1\nsteers = true\nmoves = ["P"]\n', "P moves P, which is not a"),
        ("format = 1", "format = 2\nnovelty = 1", "newer version"),
        ("format = 1", 'type = "drill"', "not an NPP Console plant file: its type is 'drill'"),
        ("step = 0.5", "step = " + "[" * 2000, "nests too deeply"),
    ],
    ids=lambda text: text[:12],
)
def test_a_mistake_is_named_with_its_place(right, wrong, message):
    with pytest.raises(InputError, match=f"^plant.toml: .*{message}"):
        parse_toml(PLANT.replace(right, wrong), Plant, "plant.toml")


def test_a_file_past_the_limit_is_refused(tmp_path):
    (tmp_path / "plant.toml").write_text("#" * (MAX_TOML_BYTES + 1))
    with pytest.raises(InputError, match="limit of 4 MB"):
        read_toml(tmp_path / "plant.toml", Plant)


def test_a_failed_write_leaves_the_old_file_whole(tmp_path):
    path = tmp_path / "plant.toml"
    write_toml(path, EXPECTED)
    with pytest.raises(RuntimeError), replacing(path) as temporary:
        temporary.write_text("half")
        raise RuntimeError
    assert list(tmp_path.iterdir()) == [path]
    assert read_toml(path, Plant) == EXPECTED


@given(st.integers(0, len(PLANT)), st.integers(0, 9), st.text('[]{}=",.\n 1e-x', max_size=5))
def test_any_typing_gives_a_plant_or_one_line(place, removed, typed):
    try:
        assert parse_toml(PLANT[:place] + typed + PLANT[place + removed :], Plant, "p").sensors
    except InputError as error:
        assert "\n" not in str(error)


def test_the_manuals_plant_file_is_valid():
    manual = (Path(__file__).parents[2] / "docs/formats.md").read_text("utf-8")
    plant = parse_toml(manual.split("```toml")[1].split("```")[0], Plant, "formats.md")
    assert plant.layout.units == {"P": "psig"}
    assert all(f"`{key}`" in manual for key in (*Sensor.model_fields, *Event.model_fields))
