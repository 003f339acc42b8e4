"""Putting rows in order of time, one row for each time."""

import numpy as np

from npp_console.plant.arrays import Floats
from npp_console.plant.errors import InputError
from npp_console.runs.errors import LayoutError

_MOST_CLASHES = 10
_MINUTE = 60.0


def in_time_order(time: Floats, values: Floats) -> tuple[Floats, Floats, list[str]]:
    """Of rows that share a time the first counts, as it would in a live feed."""
    gaps = np.diff(time)
    if (gaps > 0).all():
        return time, values, []
    if (gaps < 0).sum() > (gaps > 0).sum():
        time, values = time[::-1], values[::-1]
    order = np.argsort(time, kind="stable")
    time, values = time[order], values[order]
    is_first = np.concatenate([[True], np.diff(time) > 0])
    repeats = np.flatnonzero(~is_first)
    slots = np.cumsum(is_first)[repeats] - 1
    kept, repeated = values[is_first], values[repeats]
    clashes = repeats[(np.abs(kept[slots] - repeated) > 0).any(axis=1)]
    rows, columns = (
        index[::-1] for index in np.nonzero(np.isnan(kept[slots]) & ~np.isnan(repeated))
    )
    kept[slots[rows], columns] = repeated[rows, columns]

    if (order[clashes] - order[clashes - 1] > 1).sum() > _MOST_CLASHES:
        raise InputError(
            f"its clock passes the same times twice with different values, first at "
            f"{time[clashes[0]] - time[0]:g} s. It may hold two runs, or a change of summer time: "
            "save each run on its own, with times in seconds or UTC."
        )
    if len(kept) == 1 and len(clashes) > _MOST_CLASHES:
        raise LayoutError(
            "its time never changes. If another column holds the time, name it with --time."
        )
    if len(clashes) > max(len(kept), _MOST_CLASHES) and not ((time - time[0]) % _MINUTE).any():
        raise InputError(
            "many different rows share each time, as when a spreadsheet saves times without their "
            "seconds. Save it again with seconds shown."
        )
    notes = [f"{len(clashes)} rows repeat a time with other values; the first of each was kept."]
    return time[is_first], kept, notes if len(clashes) else []
