"""Dates and times of day, as ISO 8601, spreadsheets and historians write them."""

import numpy as np
import polars as pl

from npp_console.plant.arrays import Floats
from npp_console.plant.layout import TableLayout
from npp_console.runs.errors import LayoutError

SECONDS_PER_DAY = 86_400
_CELLS_JUDGED = 200
_MOST_OUT_OF_ORDER = 0.01
_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec"
_MONTH_NUMBERS = {name: str(number) for number, name in enumerate(_MONTHS.split(), start=1)}
_PART = r"[0-9]{1,4}|(?:" + _MONTHS.replace(" ", "|") + ")[a-z]*"
_DATE = rf"(?P<a>{_PART})[-/. ]+(?P<b>{_PART})[-/., ]+(?P<c>[0-9]{{1,4}})(?:[t_,. ]|$)"
# Stamps that leave out their punctuation, and how each reads with it.
_YEAR_MONTH_DAY = ("((?:19|20)[0-9]{2})", "(0[1-9]|1[0-2])", "([0-3][0-9])")
_BARE_TIME = r"([0-2][0-9])[-.]?([0-5][0-9])[-.]?([0-5][0-9])([^0-9]|$)"
_SPELT_OUT = {
    rf"^\s*{'[-/.]?'.join(_YEAR_MONTH_DAY)}[-t_ ]?{_BARE_TIME}": "$1-$2-$3 $4:$5:$6$7",
    rf"^\s*{''.join(_YEAR_MONTH_DAY)}([t_ ]|$)": "$1-$2-$3$4",
    r"^\s*([0-9]{1,2})[-/]?([a-z]{3})[-/]?([0-9]{4}|[0-9]{2})(?:[: ]|$)": "$1-$2-$3 ",
    r"^\s*[a-z]{3} ([a-z]{3} +[0-9]{1,2}) (.*) ([0-9]{4})\s*$": "$1 $3 $2",
    # Excel and Access put a time of day that has no date on their day zero.
    r"^1899-12-3[01] ": "",
}
_TIME_OF_DAY = (
    r"(?P<hours>[0-9]+):(?P<minutes>[0-9]{2}(?:[.,][0-9]+)?)"
    r"(?::(?P<seconds>[0-9]{2}(?:[.,][0-9]+)?))?\s*(?P<half>[ap]m)?"
    r"\s*(?:utc|gmt)?(?:(?P<sign>[-+])(?P<zone_hours>[0-9]{2}):?(?P<zone_minutes>[0-9]{2})?)?"
)


def looks_like_stamps(cells: pl.Series) -> bool:
    stamps = _spelt_out(cells.drop_nulls().gather_every(1 + len(cells) // _CELLS_JUDGED))
    return stamps.str.contains(rf"[0-9]:[0-9]|^\s*{_DATE}").sum() * 2 > len(stamps)


def parse_stamps(
    times: pl.Series, dates: pl.Series | None, tags: pl.Series | None, layout: TableLayout
) -> Floats:
    """Seconds from the earliest stamp; NaN for a cell that is none."""
    times = _spelt_out(times)
    dates = times if dates is None else _spelt_out(dates)
    date_parts = dates.str.extract_groups(_DATE).struct.unnest()
    has_dates = date_parts.get_column("a").count() > 0
    seconds = _time_of_day(times, has_dates, layout)
    if not has_dates:
        return _from_earliest(_past_midnight(seconds, tags))
    # Excel writes midnight as a bare date.
    seconds = np.where(times.str.contains(f"{_DATE}$").fill_null(False).to_numpy(), 0, seconds)
    orders = [layout.dates] if layout.dates else ["day-first", "month-first"]
    readings = [
        _from_earliest(_days(date_parts, order == "day-first") * SECONDS_PER_DAY + seconds)
        for order in orders
    ]
    unread = [int(np.isnan(reading).sum()) for reading in readings]
    if unread[0] == unread[-1] and not np.array_equal(readings[0], readings[-1], equal_nan=True):
        raise LayoutError(
            f"dates such as {dates.drop_nulls()[0].strip()} could have the day or the month first. "
            "Say which with --dates day-first or --dates month-first."
        )
    return readings[int(np.argmin(unread))]


def _spelt_out(cells: pl.Series) -> pl.Series:
    cells = cells.str.to_lowercase()
    for pattern, spelling in _SPELT_OUT.items():
        cells = cells.str.replace(pattern, spelling)
    return cells.str.strip_chars()


def _time_of_day(times: pl.Series, has_dates: bool, layout: TableLayout) -> Floats:
    parts = times.str.extract_groups(_TIME_OF_DAY).struct.unnest()

    def number(name: str) -> pl.Expr:
        return pl.col(name).str.replace(",", ".").cast(pl.Float64, strict=False)

    half, hours = pl.col("half"), number("hours")
    hours = pl.when(half.is_null()).then(hours).otherwise(hours % 12 + (half == "pm") * 12)
    zone = number("zone_hours") * 60 + number("zone_minutes").fill_null(0)
    zone = pl.when(pl.col("sign") == "-").then(-zone).otherwise(zone).fill_null(0)
    minutes = hours * 60 + number("minutes") - zone
    total = minutes * 60 + number("seconds").fill_null(0)
    seconds: Floats = parts.select(total).to_series().to_numpy()
    if has_dates or parts.get_column("seconds").count() or not parts.get_column("hours").count():
        return seconds
    if layout.time_scale is None and not parts.get_column("minutes").str.contains("[.,]").any():
        raise LayoutError(
            f"times such as {times.drop_nulls()[-1].strip()} could be hours and minutes or minutes "
            "and seconds. Give --time-scale 60 for the first, or --time-scale 1 for the second."
        )
    return seconds / 60 * (layout.time_scale or 1.0)


def _days(parts: pl.DataFrame, day_first: bool) -> Floats:
    """Days since 1970. The order matters only where neither a year nor a month's name shows it."""

    def number(name: str) -> pl.Expr:
        month = pl.col(name).str.head(3).replace_strict(_MONTH_NUMBERS, default=pl.col(name))
        return month.cast(pl.Int32, strict=False)

    a, b, c = number("a"), number("b"), number("c")
    named = {name: pl.col(name).str.contains("[a-z]") for name in "ab"}
    year_first = a > 31
    month_leads = named["a"] | (~named["b"] & ~year_first & (not day_first))
    year = pl.when(year_first).then(a).otherwise(c)
    month = pl.when(month_leads).then(a).otherwise(b)
    day = pl.when(year_first).then(c).when(month_leads).then(b).otherwise(a)
    iso = pl.format("{}-{}-{}", pl.when(year < 100).then(year + 2000).otherwise(year), month, day)
    days = iso.str.to_date("%Y-%m-%d", strict=False).cast(pl.Float64)
    return parts.select(days).to_series().to_numpy()


def _past_midnight(seconds: Floats, tags: pl.Series | None) -> Floats:
    """With no dates, times of day that lie over half a day before all others are the next day's.

    In a longer run, only the order of the rows shows where midnight is.
    """
    timed = ~np.isnan(seconds)
    known = np.unique(seconds[timed])
    gaps = np.diff(known)
    if not len(gaps) or known[-1] >= SECONDS_PER_DAY:
        return seconds
    if gaps.max() > SECONDS_PER_DAY / 2:
        return np.where(seconds <= known[gaps.argmax()], seconds + SECONDS_PER_DAY, seconds)
    starts = [] if tags is None else _starts_of_tags(tags.filter(timed))
    clocks = [np.unwrap(part, period=SECONDS_PER_DAY) for part in np.split(seconds[timed], starts)]
    moves = np.concatenate([np.diff(clock) for clock in clocks])
    if min((moves > 0).sum(), (moves < 0).sum()) > _MOST_OUT_OF_ORDER * len(moves):
        return seconds
    # A tag may be first logged on another day than the others.
    middle = np.median(max(clocks, key=len))
    for clock in clocks:
        clock += SECONDS_PER_DAY * np.round((middle - np.median(clock)) / SECONDS_PER_DAY)
    ordered = seconds.copy()
    ordered[timed] = np.concatenate(clocks)
    return ordered


def _starts_of_tags(tags: pl.Series) -> list[int]:
    """The rows at which the clock starts again, if the table lists one tag after another."""
    starts: list[int] = tags.rle().struct.field("len").cum_sum().to_list()[:-1]
    return starts if len(starts) < tags.n_unique() else []


def _from_earliest(seconds: Floats) -> Floats:
    return seconds if np.isnan(seconds).all() else np.round(seconds - np.nanmin(seconds), 5)
