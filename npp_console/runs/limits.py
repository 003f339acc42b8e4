"""The largest runs that are read. Each limit is well above real use."""

from npp_console.plant.errors import InputError

MAX_FILE_BYTES = 1024**3
MAX_COLUMNS = 20_000
MAX_VALUES = 200_000_000
MAX_DAYS = 7
_SECONDS_PER_DAY = 86_400


def check_file_size(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise InputError(
            f"it holds {size / 1024**3:,.2f} GB, and the limit is {MAX_FILE_BYTES // 1024**3} GB. "
            "Export a shorter time or fewer columns."
        )


def check_shape(rows: int, columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise InputError(f"it has {columns:,} columns, and the limit is {MAX_COLUMNS:,}.")
    if rows * columns > MAX_VALUES:
        raise InputError(
            f"it has {rows:,} rows of {columns:,} columns, and the limit is {MAX_VALUES:,} values."
        )


def check_duration(seconds: float) -> None:
    if seconds > MAX_DAYS * _SECONDS_PER_DAY:
        raise InputError(
            f"its times cover {seconds / _SECONDS_PER_DAY:,.4g} days, and the limit is {MAX_DAYS}. "
            "If they are not in seconds, give the seconds per unit with --time-scale."
        )
