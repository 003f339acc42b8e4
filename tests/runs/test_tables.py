import csv
import io
import random
import re
import zipfile
from datetime import UTC, datetime, timedelta, timezone
from pathlib import Path
from xml.sax.saxutils import escape

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from npp_console.plant.errors import InputError
from npp_console.plant.layout import TableLayout
from npp_console.runs import limits
from npp_console.runs.errors import LayoutError
from npp_console.runs.opening import open_trends

TIME = [0, 10, 20]
VALUES = [[155.5, 1310.25], [155.25, -310.5], [155.125, 310]]
ROWS = "0,155.5,1310.25\n10,155.25,-310.5\n20,155.125,310\n"
CLEAN = "time,P,T1\n" + ROWS


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("tables") / "run.csv"

    def read(content, **layout):
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return open_trends(path, TableLayout(**layout))

    return read


def with_times(*times, heading="time"):
    rows = (f"{time},{row[0]},{row[1]}\n" for time, row in zip(times, VALUES, strict=True))
    return f"{heading},P,T1\n" + "".join(rows)


def assert_clean(run):
    assert run.time.tolist() == TIME
    assert run.columns(["P", "T1"]).tolist() == VALUES


SAME_TABLE = {
    "tabs": CLEAN.replace(",", "\t"),
    "lined up with spaces": "# " + CLEAN.replace(",", "   "),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "thousands points": "time;P;T1\n0;155,5;1.310,25\n10;155,25;-310,5\n20;155,125;310\n",
    "thousands commas": CLEAN.replace("1310.25", '"1,310.25"'),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "unicode text": CLEAN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
    "doubled carriage returns": CLEAN.replace("\n", "\r\r\n"),
    "typographic minus": CLEAN.replace("-", "−"),
    "quotes and spaces": '"time", "P" , "T1"\n' + ROWS.replace(",", ", "),
    "titles": "Unit 1 export\nSaved:,2024-03-14\n\n,Primary,Primary\n" + CLEAN,
    "empty rows": CLEAN.replace("\n", "\n\n,,\n"),
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "newest first": "time,P,T1\n" + "".join(reversed(ROWS.splitlines(keepends=True))),
    "repeated rows and header": CLEAN + CLEAN,
    "cut short": CLEAN + "30,155",
    "zeros after a crash": CLEAN.encode().ljust(5000, b"\n") + bytes(100),
    "junk first column": "#SYMBOL NAME,time,P,T1\n" + "".join(f"x,{r}\n" for r in ROWS.split()),
    "row numbers": ",time,P,T1\n" + "".join(f"{n},{r}\n" for n, r in enumerate(ROWS.split())),
    "milliseconds": with_times(5000, 15000, 25000, heading="Time [ms]"),
    "unit in the name": with_times(0, 10000, 20000, heading="sim_time_ms"),
    "known ticks": with_times(155, 205, 255, heading="KCNTOMS"),
    "unix milliseconds": with_times(1710410400000, 1710410410000, 1710410420000),
    "spreadsheet days": with_times(*(45365.5 + time / 86400 for time in TIME)),
    "historian": with_times("31-Dec-23 23:59:50", "01-Jan-24 00:00:00", "01-Jan-24 00:00:10"),
    "twelve hours": with_times("3/14/2024 11:59:50 PM", "3/15/2024", "3/15/2024 12:00:10 AM"),
    "either order, one day": with_times(*(f"01/02/2024 10:00:{time:02}" for time in TIME)),
    "summer time": with_times(
        "2024-10-27T02:59:50+02:00", "2024-10-27T02:00:00+01:00", "2024-10-27T01:00:10Z"
    ),
    "past midnight": with_times("23:59:50", "00:00:00", "00:00:10"),
    "minutes and seconds": with_times("00:55.0", "01:05.0", "01:15.0"),
    **{
        f"stamps as {form}": with_times(
            *(
                (datetime(2024, 3, 31, 23, 59, 50) + timedelta(seconds=t)).strftime(form)
                for t in TIME
            )
        )
        for form in (
            "%Y%m%d%H%M%S",
            "%Y%m%dT%H%M%SZ",
            "%Y-%m-%d_%H-%M-%S",
            "%d%b%Y:%H:%M:%S",
            "%a %b %d %H:%M:%S %Y",
            "1899-12-31 %H:%M:%S",
        )
    },
    "date as one number": with_times(
        "20240331,23:59:50", "20240401,00:00:00", "20240401,00:00:10", heading="Date,Time"
    ),
    "rounded minutes": with_times(0, 0.17, 0.33, heading="Time [min]"),
    "rounded days": with_times(*(f"{45365.5 + time / 86400:.5f}" for time in TIME)),
    "per cent signs": CLEAN.replace("5,", "5%,"),
    "fortran exponents": CLEAN.replace("155.5", "1.555D+02"),
    "unnamed stamps": with_times("10:00:00", "10:00:10", "10:00:20", heading="When"),
    "date and time": with_times(
        "13.03.2024,23:59:50", "14.03.2024,00:00:00", "14.03.2024,00:00:10", heading="Date,Time"
    ),
    "long": "Tag,Timestamp,Value,Quality\n"
    + "".join(
        f"{tag},2024-03-14 10:00:{time:02},{row[column]},Good\n"
        for column, tag in enumerate(["P", "T1"])
        for time, row in zip(TIME, VALUES, strict=True)
    ),
}


@pytest.mark.parametrize("name", SAME_TABLE)
def test_a_table_as_people_save_it_reads_like_the_clean_one(read, name):
    assert_clean(read(SAME_TABLE[name]))


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16"])
@pytest.mark.parametrize(
    "top", ["time,P [psig],T1 (°F)\n", "time,P,T1\ns,psig,°F\n", 'time,"P\n[psig]","T1\n(°F)"\n']
)
def test_units_come_from_the_header_or_the_row_below(read, top, encoding):
    run = read((top + ROWS).encode(encoding))
    assert_clean(run)
    assert run.units == {"P": "psig", "T1": "°F"}


def test_status_words_are_missing_values(read):
    run = read("time,P,T1\n0,Bad,No Data\n10,I/O Timeout,2\n20,,inf\n30,4,#N/A\n")
    assert np.isnan(run.values).tolist() == [[1, 1], [1, 0], [1, 1], [0, 1]]
    assert not run.notes


def test_a_spoilt_number_is_missing_and_named(read):
    run = read(CLEAN.replace("155.25", "15x5"))
    assert np.isnan(run.values[1, 0])
    assert "'15x5' under P" in run.notes[0]


def test_a_long_table_holds_a_reading_briefly_and_never_a_bad_one(read):
    pressure = "".join(
        f"P,{time},{time},{'Bad' if time == 20 else ''}\n" for time in range(0, 90, 10)
    )
    run = read("tag,time,value,status\n" + pressure + "T,1,7,\nT,11,8,\n")
    by_time = dict(zip(run.time.tolist(), np.nan_to_num(run.values, nan=-1).tolist(), strict=True))
    assert [by_time[time] for time in (0, 10, 20, 80)] == [[0, -1], [10, 7], [-1, 8], [80, -1]]


def test_a_tag_that_is_logged_on_change_stands_until_it_changes(read):
    moving = "".join(f"P,{time},{time}\n" for time in range(0, 100, 10))
    run = read("tag,time,value\n" + moving + "A,0,1\nB,0,2\nB,40,3\nC,0,4\nC,70,Bad\n")
    assert run.columns(["A", "B"]).T.tolist() == [[1] * 10, [2] * 4 + [3] * 6]
    assert np.isnan(run.columns(["C"])).ravel().tolist() == [False] * 7 + [True] * 3
    assert "only on change" in run.notes[0]


def test_tags_that_stop_in_a_table_with_a_fixed_interval_are_missing(read):
    steady = "".join(f"P,{time},155\n" for time in range(0, 100, 10))
    run = read("tag,time,value\n" + steady + "A,0,1\nB,0,2\nC,0,4\n")
    assert np.isnan(run.columns(["A", "B", "C"])[1:]).all()


@pytest.mark.parametrize(
    ("usual", "last", "rows"),
    [
        ("155.25", "15", 30),
        ("-6.125e-05", "-6.125e-0", 30),
        ("155.25", "155.5", 31),
        ("1", "0", 31),
    ],
)
def test_a_last_row_that_is_cut_inside_its_last_number_is_left_out(read, usual, last, rows):
    run = read("time,P\n" + "".join(f"{time},{usual}\n" for time in range(30)) + f"30,{last}")
    assert len(run.time) == rows
    assert run.notes == (("Line 32 is cut short and was left out.",) if rows == 30 else ())


def test_a_short_row_does_not_hide_a_long_one(read):
    with pytest.raises(InputError, match="line 4 has 4 cells"):
        read("time,P,T\n0,1,2\n1,1\n2,1,5,2\n" + "".join(f"{t},1,2\n" for t in range(3, 20)))


def test_ticks_longer_than_a_second_are_not_rounded(read):
    assert read(with_times(0, 1, 2), time_scale=2.5).time.tolist() == [0, 2.5, 5]


AMBIGUOUS = [
    (
        with_times("01/02/2024 23:59:50", "02/02/2024 00:00:00", "02/02/2024 00:00:10"),
        "--dates",
        {"dates": "day-first"},
    ),
    (with_times(0, 50, 100, heading="tick"), "--time-scale", {"time_scale": 0.2}),
    (with_times("00:00", "00:10", "00:20"), "--time-scale", {"time_scale": 1}),
    (
        with_times("0,5", "10,6", "20,7", heading="time,TIME2").replace("TIME2", "time"),
        "--duplicates",
        {"duplicates": "first"},
    ),
]


@pytest.mark.parametrize(("content", "option", "layout"), AMBIGUOUS)
def test_what_is_ambiguous_names_the_option_that_settles_it(read, content, option, layout):
    with pytest.raises(LayoutError, match=option):
        read(content)
    assert_clean(read(content, **layout))


def test_a_lone_comma_could_be_either_mark(read):
    content = "time\tP\n0\t1,234\n10\t1,250\n"
    with pytest.raises(LayoutError, match="--decimal"):
        read(content)
    assert read(content, decimal="point").values.ravel().tolist() == [1234, 1250]
    assert read(content, decimal="comma").values[1, 0] == 1.25


TWO_RUNS = "time,P\n" + "".join(f"{time},{run}\n" for run in (1, 2) for time in range(30))
NO_SECONDS = "time,P\n" + "".join(f"3/14/2024 10:{row // 6:02},{row}\n" for row in range(30))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty"),
        ("time,P,T1\n", "no rows"),
        (ROWS * 3, "no row of column names"),
        (CLEAN + "30,155,5,310,5\n40,1,2\n", "line 5 has 5 cells"),
        ("time,P,T1,T2\n" + ROWS, "fewer cells"),
        (TWO_RUNS, "two runs"),
        ("time,P\n" + "".join(f"7,{row}\n" for row in range(30)), "never changes.*--time"),
        (NO_SECONDS, "without their seconds"),
        (with_times(0, 1e6, 2e6), "--time-scale"),
        (bytes(range(256)) * 9, "binary"),
        ("time" + ",P" * limits.MAX_COLUMNS + "\n0" + ",1" * limits.MAX_COLUMNS, "limit is 20,000"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 25 else "",
)
def test_an_unusable_table_is_refused_with_its_cause(read, content, cause):
    with pytest.raises(InputError, match=f"^run.csv: .*{cause}"):
        read(content)


def test_a_file_past_the_size_limit_is_refused_unread(tmp_path):
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(limits.MAX_FILE_BYTES + 1)
    with pytest.raises(InputError, match="limit is 1 GB"):
        open_trends(tmp_path / "huge.csv")


def test_numbers_with_no_time_can_still_be_viewed(read):
    run = read("a,b\n1,2\n3,4\n")
    assert run.time.tolist() == [0, 1]
    assert "each row counts as a second" in run.notes[0]


def workbook(**sheets):
    """The least that is an xlsx file. A datetime is stored as Excel does: a styled day count."""

    def cell(value):
        if isinstance(value, datetime):
            return f'<c s="1"><v>{(value - datetime(1899, 12, 30)) / timedelta(days=1)}</v></c>'
        if isinstance(value, str):
            return f'<c t="inlineStr"><is><t>{escape(value)}</t></is></c>'
        return f"<c><v>{value}</v></c>"

    relation = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    listed = "".join(f'<sheet name="{name}" r:id="{name}"/>' for name in sheets)
    links = "".join(
        f'<Relationship Id="{name}" Type="{relation}/worksheet" Target="worksheets/{name}.xml"/>'
        for name in sheets
    )
    book = f'<Relationship Id="b" Type="{relation}/officeDocument" Target="xl/workbook.xml"/>'
    parts = {
        "_rels/.rels": f"<Relationships>{book}</Relationships>",
        "xl/workbook.xml": f'<workbook xmlns:r="{relation}"><sheets>{listed}</sheets></workbook>',
        "xl/_rels/workbook.xml.rels": f"<Relationships>{links}</Relationships>",
        "xl/styles.xml": '<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="22"/>'
        "</cellXfs></styleSheet>",
    }
    for name, rows in sheets.items():
        data = "".join(f"<row>{''.join(map(cell, row))}</row>" for row in rows)
        parts[f"xl/worksheets/{name}.xml"] = f"<worksheet><sheetData>{data}</sheetData></worksheet>"
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, text in parts.items():
            archive.writestr(name, text)
    return packed.getvalue()


def test_a_workbook_keeps_its_dates_and_every_digit(read):
    start = datetime(2024, 3, 14, 23, 59, 50)
    rows = [
        [start + timedelta(seconds=time), *row, 1.2345678e-12]
        for time, row in zip(TIME, VALUES, strict=True)
    ]
    data = [["Unit 1"], ["Time", "P", "T1", "tiny"], *rows]
    run = read(workbook(Cover=[["Notes"]], Empty=[], Data=data))
    assert_clean(run)
    assert run.columns(["tiny"])[0, 0] == np.float32(1.2345678e-12)

    typed = [["time", "P", "Q"], [0, 310, "1.600"], [1, 310, "2,5"]]
    assert read(workbook(Data=typed)).values[0] == pytest.approx([310, 1600])
    with pytest.raises(LayoutError, match=r"One, Two.*--sheet"):
        read(workbook(One=data, Two=data))
    assert_clean(read(workbook(One=data[:3], Two=data), sheet="two"))


def test_an_access_database_without_mdbtools_says_how_to_convert(read, monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(InputError, match=r"mdbtools.*PlotData as CSV"):
        read(b"\x00\x01\x00\x00Standard Jet DB\x00" + bytes(4000))


@given(
    values=arrays(
        np.float32,
        st.tuples(st.integers(2, 12), st.integers(1, 5)),
        elements=st.floats(width=32, allow_infinity=False, allow_nan=False),
    ),
    separator=st.sampled_from(",;\t|"),
    comma=st.booleans(),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    line_end=st.sampled_from(["\n", "\r\n", "\r"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    start=st.none()
    | st.datetimes(datetime(1990, 1, 1), datetime(2090, 1, 1), timezones=st.just(UTC)),
    seed=st.integers(),
)
def test_any_numbers_survive_any_dialect(
    read, values, separator, comma, quoting, line_end, encoding, start, seed
):
    shuffler = random.Random(seed)

    def stamp(seconds):
        if start is None:
            return seconds
        zone = timezone(timedelta(minutes=30 * shuffler.randint(-20, 20)))
        return (start + timedelta(seconds=seconds)).astimezone(zone).isoformat()

    rows = [
        [stamp(7 * number), *(f"{value:.9e}".replace(".", ".,"[comma]) for value in row)]
        for number, row in enumerate(values)
    ]
    shuffler.shuffle(rows)
    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator, quoting=quoting, lineterminator=line_end)
    writer.writerows([["Time", *(f"S{n} [°C]" for n in range(values.shape[1]))], *rows])
    run = read(text.getvalue().encode(encoding))
    assert run.time.tolist() == [7 * number for number in range(len(values))]
    assert np.array_equal(run.values, values)
    assert set(run.units.values()) == {"°C"}


@given(
    st.sampled_from(sorted(SAME_TABLE)),
    st.lists(st.tuples(st.integers(0), st.binary(max_size=3)), max_size=6),
)
def test_a_damaged_table_is_read_or_refused_but_never_crashes(read, name, edits):
    content = SAME_TABLE[name]
    damaged = bytearray(content.encode() if isinstance(content, str) else content)
    for place, replacement in edits:
        damaged[place % len(damaged) : place % len(damaged) + 1] = replacement
    try:
        run = read(bytes(damaged))
    except InputError as error:
        assert str(error).startswith("run.csv: ")
    else:
        assert run.time[0] == 0
        assert (np.diff(run.time) > 0).all()


def test_the_manuals_tables_read_as_it_says(read):
    manual = (Path(__file__).parents[2] / "docs/files.md").read_text("utf-8")
    wide, long = (read(table) for table in re.findall(r"```csv\n(.*?)```", manual, re.DOTALL))
    assert wide.units == {"P": "psig", "TAVG": "°F"}
    for run in (wide, long):
        assert (run.tags, run.time.tolist()) == (("P", "TAVG"), [0, 10])
        assert np.isnan(run.values).tolist() == [[0, 0], [0, 1]]
