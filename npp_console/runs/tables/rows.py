"""Cutting a table's rows into cells."""

import io
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
import polars as pl

from npp_console.plant.arrays import Bools, Ints
from npp_console.plant.errors import InputError
from npp_console.runs import limits
from npp_console.runs.tables.header import BLANKS, Header, NoRowsError, is_value, split_line

_TIDY_SEPARATOR = "\x1f"
_ROWS_COMPARED = 20


@dataclass(frozen=True)
class Rows:
    """Lines that all have as many cells as there are columns, and no quotes."""

    data: bytes
    skipped_lines: int
    separator: str
    header: Header
    notes: tuple[str, ...] = ()

    def cells(self, picked: Sequence[int], as_text: Collection[int]) -> pl.DataFrame:
        """The picked columns, named by position: numbers where all is plain, else text."""
        first = self.header.first_row
        if not self.has_commas:
            words = {index for index in picked if index < len(first) and first[index][:1].isalpha()}
            try:
                return self._read(picked, frozenset((*as_text, *words)))
            except pl.exceptions.ComputeError:
                pass
        return self._read(picked, frozenset(picked))

    @property
    def has_commas(self) -> bool:
        """Whether any cell holds a comma, which changes what a point means."""
        start = self.header.size if self.skipped_lines else 0
        return self.separator != "," and self.data.find(b",", start) >= 0

    def _read(self, picked: Sequence[int], as_text: frozenset[int]) -> pl.DataFrame:
        return pl.read_csv(
            self.data,
            has_header=False,
            skip_lines=self.skipped_lines,
            separator=self.separator,
            quote_char=None,
            schema=_schema(len(self.header.columns), as_text),
            columns=sorted(set(picked)),
        )


def read_rows(data: bytes, header: Header) -> Rows:
    body = np.frombuffer(data, dtype=np.uint8, offset=header.size)
    width = len(header.columns)
    starts = np.append(0, np.flatnonzero(body[:-1] == ord("\n")) + 1)
    lines = len(starts)
    limits.check_shape(lines, width)
    if lines > _ROWS_COMPARED and _ends_inside_a_number(data, header.separator):
        rows = read_rows(data[: data.rindex(b"\n") + 1], header)
        cut = f"Line {header.lines + lines} is cut short and was left out."
        return replace(rows, notes=(*rows.notes, cut))
    is_regular = (
        header.separator != BLANKS
        and _all_lines_have(width - 1, body == ord(header.separator), starts)
        and len(header.first_row) == width
        and data.find(b'"', header.size) < 0
    )
    return Rows(data, header.lines, header.separator, header) if is_regular else _tidy(data, header)


def _all_lines_have(count: int, marks: Bools, starts: Ints) -> bool:
    """Polars lets a long line pass when it reads only some columns, and a short one always."""
    # Sums that wrap round in a byte are many times quicker, and the total covers for them.
    by_line = np.add.reduceat(marks.view(np.uint8), starts, dtype=np.uint8)
    return np.count_nonzero(marks) == count * len(starts) and bool((by_line == count % 256).all())


def _ends_inside_a_number(data: bytes, separator: str) -> bool:
    """With no line end, a last cell that lacks much of what those above it have was cut.

    A cut that leaves half the digits and the exponent changes too little to matter.
    """
    if data.endswith((b"\n", b"\r")):
        return False
    lines = data.rsplit(b"\n", _ROWS_COMPARED + 1)[1:]
    *above, last = ("".join(split_line(line, separator)[-1:]).lower() for line in lines)
    if not last or last[0].isalpha() or not all(map(is_value, above)):
        return False
    has_exponents = all("e" in cell for cell in above)
    if has_exponents:
        return len(last.partition("e")[2]) < min(len(cell.partition("e")[2]) for cell in above)
    return len(last) * 2 <= min(map(len, above))


def _tidy(data: bytes, header: Header) -> Rows:
    width = len(header.columns)
    tidy = io.BytesIO()
    whole = 0
    short: list[int] = []
    for number, line in enumerate(data[header.size :].splitlines(), start=header.lines + 1):
        row = split_line(line.replace(_TIDY_SEPARATOR.encode(), b" "), header.separator)
        if not any(map(is_value, row)) or (len(row) != width and row[0].startswith("#")):
            continue
        if any(row[width:]):
            raise InputError(_too_many_cells(number, len(row), header))
        if len(row) < width:
            short.append(number)
        else:
            tidy.write(f"{_TIDY_SEPARATOR.join(row[:width])}\n".encode())
            whole += 1
    if len(short) > max(whole, 1):
        raise InputError(
            f"line {short[0]} and most others have fewer cells than there are column names "
            f"({width}), so values cannot be matched to names."
        )
    if not whole:
        raise NoRowsError("it has column names but no complete row below them.")
    more = f", as were {len(short) - 1} more" if len(short) > 1 else ""
    notes = (f"Line {short[0]} is cut short and was left out{more}.",) if short else ()
    return Rows(tidy.getvalue(), 0, _TIDY_SEPARATOR, header, notes)


def _too_many_cells(line: int, cells: int, header: Header) -> str:
    problem = f"line {line} has {cells} cells, but there are {len(header.columns)} column names."
    if header.separator != ",":
        return problem
    return f"{problem} If numbers have decimal commas, separate the cells with semicolons."


@lru_cache(maxsize=8)
def _schema(width: int, as_text: frozenset[int]) -> pl.Schema:
    return pl.Schema(
        {str(index): pl.String() if index in as_text else pl.Float32() for index in range(width)}
    )
