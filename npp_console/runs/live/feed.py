"""What any live source offers, and whether it is still alive."""

from dataclasses import dataclass
from typing import Literal, Protocol

import numpy as np

from npp_console.plant.arrays import Floats
from npp_console.plant.catalog import PlantFolder
from npp_console.runs.run import Run

type FeedStatus = Literal["waiting", "live", "stopped", "frozen"]

_STOPPED_SECONDS = 5.0
_STOPPED_INTERVALS = 3
_FROZEN_SECONDS = 30.0
_FROZEN_ROWS = 5


@dataclass(frozen=True)
class Arrival:
    folder: PlantFolder
    rows: Run
    """One or more new rows of all the plant's tags, timed from the first sample of their run."""
    starts_run: bool


class Feed(Protocol):
    def poll(self) -> Arrival | None:
        """What has come since the last call, without waiting for more."""


class FeedWatch:
    """A feed is stale when its rows stop coming, or keep coming with nothing changed in them."""

    def __init__(self) -> None:
        self._arrived_at: float | None = None
        self._interval = 0.0
        self._last_values: Floats | None = None
        self._last_time = 0.0
        self._changed_at = 0.0
        self._unchanged_rows = 0

    def status(self, arrival: Arrival | None, now: float) -> FeedStatus:
        """`now` is in seconds on any steady clock."""
        if arrival is not None:
            self._take(arrival)
            self._arrived_at = now
        if self._arrived_at is None:
            return "waiting"
        if now - self._arrived_at > max(_STOPPED_SECONDS, _STOPPED_INTERVALS * self._interval):
            return "stopped"
        is_frozen = (
            self._unchanged_rows >= _FROZEN_ROWS
            and self._last_time - self._changed_at >= _FROZEN_SECONDS
        )
        return "frozen" if is_frozen else "live"

    def _take(self, arrival: Arrival) -> None:
        time, values = arrival.rows.time, arrival.rows.values
        if arrival.starts_run or self._last_values is None:
            self._changed_at, self._unchanged_rows = float(time[0]), 0
            self._interval = arrival.folder.plant.step
        else:
            time = np.concatenate([[self._last_time], time])
            values = np.vstack([self._last_values, values])
        if len(time) > 1:
            self._interval = float(np.median(np.diff(time)))
        same = (values[1:] == values[:-1]) | (np.isnan(values[1:]) & np.isnan(values[:-1]))
        changes = np.flatnonzero(~same.all(axis=1)) + 1
        if len(changes):
            self._changed_at = float(time[changes[-1]])
            self._unchanged_rows = len(time) - 1 - int(changes[-1])
        else:
            self._unchanged_rows += len(same)
        self._last_time, self._last_values = float(time[-1]), values[-1]
