"""A table with one column for each sensor, or one row for each reading."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from npp_console.plant.arrays import Bools, Floats
from npp_console.plant.errors import InputError
from npp_console.plant.layout import TableLayout
from npp_console.plant.typed_input import quoted
from npp_console.runs.errors import LayoutError
from npp_console.runs.run import Run
from npp_console.runs.tables.clock import find_clock, read_seconds
from npp_console.runs.tables.header import read_header
from npp_console.runs.tables.long_format import LongColumns, find_long_columns, pivot
from npp_console.runs.tables.numbers import DecimalMark, decimal_mark, parse_numbers
from npp_console.runs.tables.ordering import in_time_order
from npp_console.runs.tables.rows import read_rows
from npp_console.runs.tables.table import LoadedTable, Table, folded

_MOST_UNTIMED_SHARE = 0.1
_MOST_FOOTER_ROWS = 5
_STARTS_AS_A_NUMBER = r"^[^#\[\pL]*\d"


class TextTable:
    def __init__(self, data: bytes, layout: TableLayout, usual: TableLayout | None = None) -> None:
        """`usual` is how the plant's files are laid out; `layout` is said of this very file."""
        self._data = data
        self.layout = (usual or TableLayout()).overridden_by(layout)
        self.header = read_header(data, self.layout.time)
        everything = self.header.columns
        if usual and usual.time and not layout.time:
            names = {
                folded(name) for column in everything for name in (column.heading, column.name)
            }
            if folded(usual.time) not in names:
                own_clock = {"time": None, "time_scale": layout.time_scale}
                self.layout = self.layout.model_copy(update=own_clock)
        self.clock = find_clock(everything, self.header.first_row, self.layout)
        self.time_heading = self.clock.column.heading if self.clock else None
        taken = self.clock.all_positions if self.clock else ()
        self._positions = [
            index for index, column in enumerate(everything) if column.name and index not in taken
        ]
        self.columns = [everything[index] for index in self._positions]
        self.long_columns = find_long_columns(everything)

    def as_wide(self) -> Table:
        """This table, turned on its side first if it has a row for each reading."""
        if (long := self.long_columns) is None or self.time_heading is None:
            return self
        time, values, words, notes = self._read([long.value], long)
        run = pivot(time, values[:, 0], words, long)
        return LoadedTable(replace(run, notes=(*notes, *run.notes)), self.time_heading)

    def read(self, picked: Sequence[int]) -> Run:
        time, values, _, notes = self._read([self._positions[index] for index in picked])
        time, values, order_notes = in_time_order(time, values)
        tags = tuple(self.columns[index].name for index in picked)
        return Run(time - time[0], tags, values, notes=(*notes, *order_notes))

    def read_as_written(self, picked: Sequence[int]) -> tuple[Floats, Floats]:
        """Times and values in the order of the file's rows."""
        time, values, _, _ = self._read([self._positions[index] for index in picked])
        return time, values

    def _read(
        self, positions: Sequence[int], long: LongColumns | None = None
    ) -> tuple[Floats, Floats, pl.DataFrame, list[str]]:
        """Times, values and cells of the rows that have a time, and notes on what was dropped."""
        rows = read_rows(self._data, self.header)
        as_words = long.described_by if long else ()
        as_text = (*as_words, *(self.clock.all_positions if self.clock else ()))
        try:
            cells = rows.cells([*positions, *as_text], as_text)
        except pl.exceptions.PolarsError as error:
            raise InputError("its rows do not all have the same number of cells.") from error
        names = [str(position) for position in positions]
        mark = self.layout.decimal or "point"
        if rows.has_commas and not self.layout.decimal:
            mark = decimal_mark(_stacked(cells, cells.columns), self.header.separator)

        notes = list(rows.notes)
        values = self._values(cells, names, mark, notes)
        if self.clock is None:
            return np.arange(len(values), dtype=np.float64), values, cells, notes
        tags = cells.get_column(str(long.tag)) if long else None
        time = read_seconds(self.clock, cells, tags, self.layout, mark)
        timed = np.isfinite(time)
        if not timed.all():
            notes += self._account_for_untimed(timed, values, cells)
            time, values, cells = time[timed], values[timed], cells.filter(timed)
        return time, values, cells, notes

    def _values(
        self, cells: pl.DataFrame, names: list[str], mark: DecimalMark, notes: list[str]
    ) -> Floats:
        values = np.empty((cells.height, len(names)), dtype=np.float32, order="F")
        types = dict(zip(cells.columns, cells.dtypes, strict=True))
        is_text = np.array([isinstance(types[name], pl.String) for name in names], dtype=bool)
        worded, plain = np.flatnonzero(is_text).tolist(), np.flatnonzero(~is_text).tolist()
        if plain:
            values[:, plain] = cells[[names[index] for index in plain]].to_numpy()
        if worded:
            text = _stacked(cells, [names[index] for index in worded])
            numbers = parse_numbers(text, mark).reshape(len(worded), -1)
            with np.errstate(over="ignore"):
                values[:, worded] = numbers.T
            notes += self._account_for_garbled(text, numbers, [names[index] for index in worded])
        values[np.isinf(values)] = np.nan
        return values

    def _account_for_garbled(self, text: pl.Series, numbers: Floats, names: list[str]) -> list[str]:
        """Status words are plainly missing values; a spoilt number deserves a mention."""
        missing = np.isnan(numbers)
        suspects = np.flatnonzero(missing & ~missing.all(axis=1, keepdims=True))
        is_spoilt = text.gather(suspects).str.contains(_STARTS_AS_A_NUMBER).fill_null(False)
        if not len(garbled := suspects[is_spoilt.to_numpy()]):
            return []
        column = self.header.columns[int(names[garbled[0] // numbers.shape[1]])]
        return [
            f"Cells that are not plain numbers count as missing ({len(garbled)} in all), "
            f"such as {quoted(text[int(garbled[0])])} under {column.heading}."
        ]

    def _account_for_untimed(self, timed: Bools, values: Floats, cells: pl.DataFrame) -> list[str]:
        assert self.clock is not None
        lost = np.flatnonzero(~timed & ~np.isnan(values).all(axis=1))
        if timed.any() and not len(lost):
            return []
        cell = cells.get_column(str(self.clock.positions[0]))[int(lost[0]) if len(lost) else 0]
        if not timed.any() or len(lost) > max(_MOST_FOOTER_ROWS, _MOST_UNTIMED_SHARE * len(timed)):
            raise LayoutError(
                f"{quoted(cell or '')} under {self.clock.column.heading} is not a time. "
                "If another column holds the time, name it with --time."
            )
        return [f"Rows with no time were left out ({len(lost)} in all): {quoted(cell or '')}."]


def _stacked(cells: pl.DataFrame, names: Sequence[str]) -> pl.Series:
    """Columns end to end: one long column parses far faster than thousands of short ones."""
    return pl.concat([cells.get_column(name) for name in names], rechunk=True)
