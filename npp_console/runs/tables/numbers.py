"""Numbers as spreadsheets and historians of any country write them."""

from typing import Literal

import numpy as np
import polars as pl

from npp_console.plant.arrays import Floats
from npp_console.runs.errors import LayoutError

type DecimalMark = Literal["point", "comma"]

# G stands for the mark between groups of thousands, and D for the decimal mark.
_GROUPED = r"[1-9][0-9]{0,2}(?:G[0-9]{3})+(?:D[0-9]*)?"
_UNGROUPED = r"[0-9]*(?:D[0-9]*)?(?:[eE][-+]?[0-9]+)?"
_NUMBER = f"^[-+]?(?:{_GROUPED}|{_UNGROUPED})$"
_WITH_POINT = _NUMBER.replace("G", ",").replace("D", r"\.")
_WITH_COMMA = _NUMBER.replace("G", r"\.").replace("D", ",")
_THOUSANDS_GAP = r"[ '’]([0-9]{3})"
_PER_CENT = r"([0-9]) ?%$"
_FORTRAN_EXPONENT = r"([0-9])[dD]([-+][0-9]+)$"
_CELLS_JUDGED = 5000
_SWITCH_WORDS = {"true": 1.0, "on": 1.0, "false": 0.0, "off": 0.0}


def decimal_mark(cells: pl.Series, separator: str) -> DecimalMark:
    """What the cells show; 1,234 alone could be either."""
    with_comma = cells.filter(cells.str.contains(",", literal=True))
    if with_comma.is_empty():
        return "point"
    with_point = cells.filter(cells.str.contains(".", literal=True))
    every = 1 + len(with_comma) // _CELLS_JUDGED
    cells = _plain(pl.concat([with_comma.gather_every(every), with_point.gather_every(every)]))
    point, comma = cells.str.contains(_WITH_POINT), cells.str.contains(_WITH_COMMA)
    only_point, only_comma = (point & ~comma).sum(), (comma & ~point).sum()
    if only_point != only_comma:
        return "point" if only_point > only_comma else "comma"
    unclear = cells.filter(point & comma & cells.str.contains(",", literal=True))
    if unclear.is_empty() or separator == ";":
        return "comma"
    raise LayoutError(
        f"the comma in {unclear[0]} could mark decimals or thousands. "
        "Say which with --decimal comma or --decimal point."
    )


def parse_numbers(cells: pl.Series, mark: DecimalMark) -> Floats:
    """Words, blanks and whatever else is no number become NaN."""
    # With decimal commas a point may mark thousands, so such a cell is made to fail this first try.
    plain = cells if mark == "point" else cells.str.replace_many([",", "."], [".", "?"])
    numbers = plain.cast(pl.Float64, strict=False).to_numpy(writable=True)
    odd = np.isnan(numbers) & cells.is_not_null().to_numpy()
    if odd.any():
        text = pl.col("cell")
        point = pl.when(text.str.contains(_WITH_POINT)).then(text.str.replace_all(",", ""))
        comma = pl.when(text.str.contains(_WITH_COMMA)).then(
            text.str.replace_many([".", ","], ["", "."])
        )
        spelled = pl.coalesce(point, comma) if mark == "point" else pl.coalesce(comma, point)
        switch = text.str.to_lowercase().replace_strict(_SWITCH_WORDS, default=None)
        parsed = pl.coalesce(spelled.cast(pl.Float64, strict=False), switch)
        frame = _plain(cells.filter(odd)).to_frame("cell")
        numbers[odd] = frame.select(parsed).to_series().to_numpy()
    return numbers


def _plain(cells: pl.Series) -> pl.Series:
    cells = cells.str.normalize("NFKC").str.strip_chars().str.replace("−", "-", literal=True)
    cells = cells.str.replace(_PER_CENT, "${1}").str.replace(_FORTRAN_EXPONENT, "${1}e${2}")
    return cells.str.replace_all(_THOUSANDS_GAP, "${1}")
