"""Finding the separator, the column names and their units among the first lines of a table."""

import csv
import io
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import islice

from npp_console.plant.errors import InputError
from npp_console.plant.units import is_common_unit
from npp_console.runs import limits
from npp_console.runs.tables.clock import names_time
from npp_console.runs.tables.table import Column, column_headed

type Row = tuple[str, ...]

BLANKS = " "
"""The separator of a table whose cells are lined up with any number of spaces."""

_MOST_LINES_ABOVE = 200
_PROBED_LINES = 5
_FULL_ROW = 0.7
_VALUE = re.compile(
    r"(?!1/[a-z])[-+−]?[.,]?\d[\d\s.,:/+\-eETZ]*([AP]M|UTC|%|[dD][-+]\d+)?|.*\d:\d\d:\d\d.*"
)
_QUOTED = re.compile(rb'"[^"]*"')


class NoRowsError(InputError):
    """The table has no data yet."""


@dataclass(frozen=True)
class Header:
    separator: str
    columns: tuple[Column, ...]
    first_row: Row
    lines: int
    """How many lines lie above the first row of data."""
    size: int
    """The same in bytes."""


def read_header(data: bytes, time_name: str | None) -> Header:
    lines = list(islice(io.BytesIO(data), _PROBED_LINES * 2))
    separator, width = _separator_and_width(lines)
    first = tuple(split_line(lines[0], separator)) if lines else ()
    if not (_is_heading_row(first, width) and _names_a_time(first, time_name) and width > 1):
        lines = list(islice(io.BytesIO(data), _MOST_LINES_ABOVE))
        separator, width = _separator_and_width(lines)
    limits.check_shape(1, width)
    if width < 2:
        raise NoRowsError("it holds no rows of numbers." if data.strip() else "it is empty.")

    above: list[Row] = []
    for number, line in enumerate(lines):
        row = tuple(split_line(line, separator))
        if _is_heading_row(row, width):
            above.append(row)
        elif above and len(row) >= _FULL_ROW * width and any(map(is_value, row)):
            size = sum(map(len, lines[:number]))
            return Header(separator, _columns(tuple(above), time_name), row, number, size)
    if above:
        raise NoRowsError("it has column names but no rows of numbers below them.")
    if len(lines) < _PROBED_LINES:
        raise NoRowsError("it has no column names with rows of numbers below them.")
    raise InputError("it has no row of column names above its numbers.")


def split_line(line: bytes, separator: str) -> list[str]:
    text = line.decode().replace("\r", "").rstrip("\n")
    if separator == BLANKS:
        text = text.strip().removeprefix("# ")
    if '"' not in text:
        return text.split() if separator == BLANKS else [*map(str.strip, text.split(separator))]
    try:
        cells = next(csv.reader([text], delimiter=separator, skipinitialspace=True))
    except csv.Error as error:
        raise InputError("it is not a table: a quoted cell never ends.") from error
    return [cell.strip() for cell in cells]


def is_value(cell: str) -> bool:
    """Whether a cell looks like a number or a time."""
    return _VALUE.fullmatch(cell) is not None


def _separator_and_width(lines: Sequence[bytes]) -> tuple[str, int]:
    """Judged by the last of these lines, which are the likeliest to be data."""
    probed = [line for line in lines if re.search(rb"\d", line)][-_PROBED_LINES:]
    if not probed:
        return ",", 0
    bare = [_QUOTED.sub(b"", line) for line in probed]
    counts = {mark: _typical([line.count(mark.encode()) for line in bare]) for mark in "\t;|,"}
    for mark, count in counts.items():
        # Decimal and thousands commas can outnumber the true separator, but not by much.
        if count and count * 3 >= counts[","]:
            return mark, count + 1
    return BLANKS, _typical([len(line.split()) for line in probed])


def _typical(counts: list[int]) -> int:
    return sorted(counts)[len(counts) // 2]


# Many files, and every poll of a followed one, have the same headings.
@lru_cache(maxsize=16)
def _is_heading_row(row: Row, width: int) -> bool:
    """Names or units: words in much of the row. Data may be all words too, but for its time."""
    filled = [cell for cell in row if cell]
    if len(filled) < 2 or len(filled) * 2 < width * _FULL_ROW:
        return False
    if is_value(filled[0]) or any(":" in cell and is_value(cell) for cell in filled):
        return False
    values = sum(is_value(cell) for cell in filled if not cell[0].isalpha())
    return values == 0 or (values * 10 < len(filled) and len(set(filled)) * 2 > len(filled))


def _names_a_time(row: Row, time_name: str | None) -> bool:
    return any(names_time(column_headed(cell), time_name) for cell in row)


def _is_units_row(row: Row) -> bool:
    filled = [cell for cell in row if cell]
    known = sum(cell[0] in "[(-" or is_common_unit(cell) for cell in filled)
    return known * 2 >= len(filled)


@lru_cache(maxsize=4)
def _columns(rows: tuple[Row, ...], time_name: str | None) -> tuple[Column, ...]:
    """Of several rows of words, take the one with the names, and units from a row below it."""

    def likelihood(position: int) -> tuple[bool, bool, int, int]:
        row = rows[position]
        return _names_a_time(row, time_name), not _is_units_row(row), len({*row} - {""}), -position

    position = max(range(len(rows)), key=likelihood) if len(rows) > 1 else 0
    columns = [column_headed(cell) for cell in rows[position]]
    while not columns[-1].heading:
        columns.pop()
    for units in filter(_is_units_row, rows[position + 1 :]):
        for index, cell in enumerate(units[: len(columns)]):
            unit = cell[1:-1].strip() if cell[:1] + cell[-1:] in ("[]", "()") else cell
            if unit.strip("-") and not columns[index].unit:
                columns[index] = replace(columns[index], unit=unit)
    return tuple(columns)
