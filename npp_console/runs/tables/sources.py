"""Every kind of table as UTF-8 text, so that one parser serves them all."""

import re
import shutil
import subprocess
import zipfile
import zlib
from pathlib import Path

import polars as pl

from npp_console.plant.errors import InputError
from npp_console.plant.files import decode, not_one_of
from npp_console.runs import limits
from npp_console.runs.errors import LayoutError

_PCTRAN_TABLE = "PlotData"
_MDB_SECONDS = 120
_START_BYTES = 4096
_HEADER_BYTES = 256 * 1024
# A spreadsheet quotes a heading that has its unit on a second line.
_WRAPPED_HEADING = re.compile(rb'(?<![^,;\t\n])"([^",;\t\r\n]{1,99})\r?\n([^",;\t\r\n]{1,99})"')
_SHEET_EXTENT = re.compile(rb'<dimension ref="[A-Z]+\d+:([A-Z]{1,3})(\d{1,7})"')


def as_utf8(data: bytes) -> bytes:
    if b"\0" not in data[:_START_BYTES]:
        # A writer that crashed can leave its file padded with zeros.
        data = data.rstrip(b"\0")
    if not data.isascii() or b"\0" in data:
        data = decode(data).encode()
    if b"\0" in data:
        raise InputError("it is not a table: it holds binary data.")
    if b"\n" not in data or b"\r\r" in data[: data.index(b"\n")]:
        data = re.sub(rb"\r+\n?", b"\n", data)
    if data.find(b'"', 0, _HEADER_BYTES) < 0:
        return data
    return _WRAPPED_HEADING.sub(rb'"\1 \2"', data[:_HEADER_BYTES]) + data[_HEADER_BYTES:]


def workbook_text(path: Path, sheet: str | None) -> bytes:
    import fastexcel

    try:
        _check_unpacked_size(path)
        workbook = fastexcel.read_excel(path.read_bytes())
        numbers = {
            name: workbook.load_sheet(name, header_row=None, dtypes="float").to_polars()
            for name in workbook.sheet_names
        }
        counts = {
            name: int(cells.count().to_numpy().sum()) if cells.width else 0
            for name, cells in numbers.items()
        }
        # A cover sheet may hold a few numbers too.
        large = [name for name, count in counts.items() if count * 10 > max(counts.values())]
        name = _choose(sheet, list(counts), large or list(counts)[:1], "sheet")
        words = workbook.load_sheet(name, header_row=None, dtypes="string").to_polars()
    except (
        fastexcel.FastExcelError,
        pl.exceptions.PanicException,
        zipfile.BadZipFile,
        zlib.error,
        NotImplementedError,
        RuntimeError,
        EOFError,
        ValueError,
    ) as error:
        raise InputError("it is not an Excel workbook, or is damaged or locked.") from error
    # As text, numbers come rounded to nine decimals; as numbers, dates come as day counts.
    cells = [
        exact.cast(pl.String).zip_with(
            (text.cast(pl.Float64, strict=False) != exact).fill_null(False), text
        )
        for text, exact in zip(words, numbers[name], strict=True)
    ]
    return as_utf8(pl.DataFrame(cells).write_csv(include_header=False, separator="\t").encode())


def database_text(path: Path, table: str | None) -> bytes:
    if not (shutil.which("mdb-tables") and shutil.which("mdb-export")):
        raise InputError(
            "reading an Access database needs mdbtools (apt install mdbtools, or brew install "
            f"mdbtools). Or open it in Access or Excel and save its table {_PCTRAN_TABLE} as CSV."
        )
    file = str(path.resolve())
    names = decode(_run_mdbtools("mdb-tables", "-1", file)).splitlines()
    likely = [_PCTRAN_TABLE] if _PCTRAN_TABLE in names else names
    name = _choose(table, names, likely, "table")
    return as_utf8(_run_mdbtools("mdb-export", "-T", "%Y-%m-%d %H:%M:%S", "--", file, name))


def _run_mdbtools(*command: str) -> bytes:
    try:
        return subprocess.run(command, capture_output=True, check=True, timeout=_MDB_SECONDS).stdout
    except (subprocess.SubprocessError, ValueError) as error:
        raise InputError("this Access database is damaged: mdbtools cannot read it.") from error


def _choose(given: str | None, names: list[str], likely: list[str], kind: str) -> str:
    if given is not None:
        for name in names:
            if name.casefold() == given.casefold():
                return name
        raise LayoutError(f"the {kind} {not_one_of(given, names)}")
    if not likely:
        raise InputError(f"it holds no {kind}.")
    if len(likely) > 1:
        raise LayoutError(
            f"more than one {kind} holds data ({', '.join(likely)}). Choose one with --sheet."
        )
    return likely[0]


def _check_unpacked_size(path: Path) -> None:
    """A small workbook can unpack to far more than fits in memory."""
    if not zipfile.is_zipfile(path):
        return
    with zipfile.ZipFile(path) as archive:
        limits.check_file_size(sum(part.file_size for part in archive.infolist()))
        for name in archive.namelist():
            if name.startswith("xl/worksheets/"):
                with archive.open(name) as sheet:
                    extent = _SHEET_EXTENT.search(sheet.read(_START_BYTES))
                if extent:
                    letters = enumerate(reversed(extent[1]))
                    columns = sum((letter - ord("A") + 1) * 26**place for place, letter in letters)
                    limits.check_shape(int(extent[2]), columns)
