import numpy as np
import pytest

from npp_console.plant.catalog import load_plant
from npp_console.plant.errors import InputError
from npp_console.plant.layout import TableLayout
from npp_console.runs.mappings import ColumnMapping, remember_mapping
from npp_console.runs.opening import LayoutError, NoPlantError, open_run
from npp_console.runs.proposal import preview_table, propose_mapping

PCTRAN = load_plant("pctran")
NORMAL = {sensor.tag: sensor.normal for sensor in PCTRAN.plant.sensors}


@pytest.fixture
def table(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))

    def table(*rows):
        """Each row is a dict or a list of (heading, value)."""
        rows = [list(row.items()) if isinstance(row, dict) else row for row in rows]
        lines = [["TIME", *(heading for heading, _ in rows[0])]]
        lines += [[10 * number, *(value for _, value in row)] for number, row in enumerate(rows)]
        path = tmp_path / "run.csv"
        path.write_text("".join(",".join(map(str, line)) + "\n" for line in lines), "utf-8")
        return path

    return table


def in_unit(unit, convert):
    sensors = PCTRAN.plant.sensors
    return NORMAL | {
        sensor.tag: convert(sensor.normal) for sensor in sensors if sensor.unit == unit
    }


def assert_normal(run):
    assert run.columns(list(NORMAL))[0] == pytest.approx(list(NORMAL.values()), rel=1e-4)


def test_columns_choose_the_plant_in_any_case_and_order(table):
    path = table({f" {tag.lower()} ": value for tag, value in reversed(NORMAL.items())} | {"X": 5})
    opened = open_run(path)
    assert opened.folder.plant.id == "pctran"
    assert_normal(opened.run)
    assert opened.run.columns(["X"]) == 5
    assert open_run(path, plant_columns_only=True).run.tags == PCTRAN.plant.tags

    sensors = load_plant("pwr3").plant.sensors
    other = table({s.tag: s.high / 2 if s.normal is None else s.normal for s in sensors})
    assert open_run(other).folder.plant.id == "pwr3"
    with pytest.raises(NoPlantError, match="not a run of this plant"):
        open_run(other, PCTRAN)


def test_a_few_missing_columns_are_named_and_many_are_refused(table):
    run = open_run(table(dict(list(NORMAL.items())[3:]))).run
    assert run.notes == ("The file has no column for P, TAVG, THA.",)
    with pytest.raises(NoPlantError, match="10 of the 36 instruments"):
        open_run(table(dict(list(NORMAL.items())[:10])))


def test_units_in_the_header_are_converted(table):
    others = {tag: value for tag, value in NORMAL.items() if tag not in ("P", "TAVG")}
    assert_normal(open_run(table(others | {"P [psig]": 2240.64, "TAVG (°F)": 590})).run)
    with pytest.raises(NoPlantError, match="'kg/s' cannot be converted to 'bar'"):
        open_run(table(others | {"P [kg/s]": 155}))


@pytest.mark.parametrize(
    ("unit", "convert", "guess"),
    [
        ("bar", lambda bar: bar * 14.504, "psia"),
        ("bar", lambda bar: bar / 10, "MPa"),
        ("degC", lambda celsius: celsius * 1.8 + 32, "degF"),
        ("degC", lambda celsius: celsius + 273.15, "kelvin"),
        ("t/h", lambda flow: flow / 3.6, "kg/s"),
        ("%", lambda level: level / 100, "fraction"),
    ],
)
def test_other_units_that_are_not_declared_are_refused(table, unit, convert, guess):
    with pytest.raises(NoPlantError, match=f"fits {guess} and not {unit}"):
        open_run(table(in_unit(unit, convert)))


@pytest.mark.parametrize("convert", [lambda bar: bar / 10, lambda bar: bar * 14.504 - 14.7])
def test_other_units_are_refused_in_a_run_that_starts_in_an_accident(table, convert):
    pressures = {"P": 60, "PSGA": 45, "PSGB": 45, "PRB": 3}
    open_run(table(NORMAL | pressures))
    with pytest.raises(NoPlantError, match="other units"):
        open_run(table(NORMAL | {tag: convert(bar) for tag, bar in pressures.items()}))


def gauge(row):
    pressures = (sensor.tag for sensor in PCTRAN.plant.sensors if sensor.unit == "bar")
    return row | {tag: row[tag] - 1.01325 for tag in pressures}


@pytest.mark.parametrize("state", [{}, {"P": 120, "PSGA": 75, "PSGB": 75}])
def test_gauge_pressures_are_refused_until_they_are_declared(table, state):
    row = gauge(NORMAL | state)
    with pytest.raises(NoPlantError, match=r"gauge.*'PRB \[barg\]'"):
        open_run(table(row))
    containment = row.pop("PRB")
    assert open_run(table(row | {"PRB [barg]": containment})).run.columns(["PRB"]) > 1
    assert open_run(table(row | {"PRB [bar]": containment})).run.notes == ()


@pytest.mark.parametrize("state", [{"PRB": 0}, {"PRB": 0.03}, {"PRB": 0, "P": 120}])
def test_a_containment_pressure_that_has_failed_low_is_not_refused(table, state):
    (note,) = open_run(table(NORMAL | state)).run.notes
    assert "has failed, or reads gauge pressure" in note


def test_flows_in_other_units_are_refused_after_a_trip_and_pumps_that_run_down_are_not(table):
    tripped = in_unit("t/h", lambda flow: 0) | {"WRCA": 14_500, "WRCB": 29_000, "WHPI": 110}
    slow = tripped | {tag: tripped[tag] / 3.6 for tag in ("WRCA", "WRCB", "WHPI")}
    open_run(table(tripped))
    open_run(table(slow, slow | {"WRCA": 1500, "WRCB": 3000}))
    with pytest.raises(NoPlantError, match="fits kg/s and not t/h"):
        open_run(table(slow, slow))


def test_pressures_that_have_all_met_in_a_large_break_are_not_taken_for_gauge_ones(table):
    sensors = load_plant("pwr3").plant.sensors
    row = {s.tag: s.high / 2 if s.normal is None else s.normal for s in sensors}
    row |= {sensor.tag: 0.35 for sensor in sensors if sensor.unit == "MPa"}
    assert open_run(table(row)).folder.plant.id == "pwr3"


def test_a_unit_may_follow_the_tag_without_brackets(table):
    others = {tag: value for tag, value in NORMAL.items() if tag not in ("P", "TAVG")}
    assert_normal(open_run(table(others | {"P_psig": 2240.64, "tavg deg F": 590, "P_C": 1})).run)


def test_another_plant_with_the_same_tags_is_refused(table):
    with pytest.raises(NoPlantError, match="another plant"):
        open_run(table({tag: value * 7 + 1 for tag, value in NORMAL.items()}))


@pytest.mark.parametrize("reading", [0, 200, -9999, 1e6])
def test_failed_sensors_and_accident_values_are_not_refused(table, reading):
    failed = NORMAL | {"P": reading, "PSGA": reading, "PSGB": reading}
    wild = dict.fromkeys(NORMAL, 1e6)
    assert open_run(table(failed, wild)).run.columns(["P"]).ravel().tolist() == [reading, 1e6]


def test_two_columns_with_one_name_matter_only_if_they_differ_and_are_read(table):
    assert_normal(open_run(table([*NORMAL.items(), ("p", NORMAL["P"]), ("X", 1), ("X", 2)])).run)
    path = table([*NORMAL.items(), ("P", 150)])
    with pytest.raises(LayoutError, match=r"named P.*--duplicates"):
        open_run(path)
    assert open_run(path, layout=TableLayout(duplicates="last")).run.columns(["P"]) == 150


def test_minutes_that_are_not_declared_are_refused(table):
    path = table(*[NORMAL] * 12)
    heading, *rows = path.read_text().splitlines()
    rows = [f"{number / 6:.4f},{row.partition(',')[2]}" for number, row in enumerate(rows)]
    path.write_text("\n".join([heading, *rows]))
    with pytest.raises(LayoutError, match="look like minutes"):
        open_run(path)
    run = open_run(path, layout=TableLayout(time_scale=60)).run
    assert run.time[-1] == pytest.approx(110, abs=0.01)


def test_milliseconds_that_are_not_declared_are_refused_and_slow_rows_are_named(table):
    path = table(*[NORMAL] * 12)
    heading, *rows = path.read_text().splitlines()
    path.write_text("\n".join([heading, *(row.replace(",", "000,", 1) for row in rows)]))
    with pytest.raises(LayoutError, match="look like milliseconds"):
        open_run(path)
    assert "60 s apart" in open_run(path, layout=TableLayout(time_scale=0.006)).run.notes[0]


def test_a_proposed_mapping_is_remembered(table):
    names = {
        "P": "RCS press",
        "TAVG": "U1.TAVG.PV",
        "PSGA": "SG A pressure",
        "PSGB": "SG B pressure",
    }
    fahrenheit = in_unit("degC", lambda celsius: celsius * 1.8 + 32)
    path = table({names.get(tag, f"Unit1:{tag}"): value for tag, value in fahrenheit.items()})
    with pytest.raises(NoPlantError):
        open_run(path)

    preview = preview_table(path, TableLayout())
    pairings = propose_mapping(preview, PCTRAN.plant)
    layout = TableLayout(
        columns={tag: preview.columns[pair.position].heading for tag, pair in pairings.items()},
        units={tag: pair.unit for tag, pair in pairings.items()},
    )
    headings = ["TIME", *(column.heading for column in preview.columns)]
    remember_mapping(headings, ColumnMapping(plant="pctran", layout=layout))
    run = open_run(path).run
    assert_normal(run)
    assert "remembered" in run.notes[0]


@pytest.mark.parametrize(("scale", "unit"), [(1, "barg"), (14.504, "psig")])
def test_containment_is_proposed_in_the_gauge_unit_of_the_other_pressures(table, scale, unit):
    path = table(in_unit("bar", lambda bar: (bar - 1.01325) * scale))
    assert propose_mapping(preview_table(path, TableLayout()), PCTRAN.plant)["PRB"].unit == unit


def test_a_folder_or_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match="is a folder"):
        open_run(tmp_path)
    with pytest.raises(InputError, match=r"gone.csv: there is no such file"):
        open_run(tmp_path / "gone.csv")


def test_nppad_opens_as_published(nppad):
    for folder in sorted(nppad.iterdir()):
        path = min(folder.glob("*.csv"))
        published = np.genfromtxt(path, delimiter=",", names=True, max_rows=20)
        run = open_run(path).run
        assert (run.plant, run.notes) == ("pctran", ())
        assert run.time[:20].tolist() == published["TIME"].tolist()
        assert run.columns(["RM3"])[:20, 0] == pytest.approx(published["RM3"])
