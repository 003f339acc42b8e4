"""What every kind of run file offers before its values are read."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Protocol

from npp_console.runs.limits import MAX_COLUMNS
from npp_console.runs.run import Run

_NAME_AND_UNIT = re.compile(r"(.*?\S)\s*(?:\[([^][]*)\]|\(((?:[^()]|\(\w+\))*)\))")
_LONGEST_HEADING = 300


@dataclass(frozen=True)
class Column:
    heading: str
    """As the file has it: `P [psig]`."""
    name: str
    unit: str = ""


class Table(Protocol):
    @property
    def columns(self) -> Sequence[Column]:
        """All but those that hold the time."""

    @property
    def time_heading(self) -> str | None:
        """None where no column holds a time; the rows are then numbered."""

    def read(self, picked: Sequence[int]) -> Run:
        """The columns at these positions, in the file's own units. Their names may repeat."""


class LoadedTable:
    """A run that is in memory already."""

    def __init__(self, run: Run, time_heading: str = "time") -> None:
        self.run = run
        self.time_heading = time_heading
        self.columns = [Column(tag, tag, run.units.get(tag, "")) for tag in run.tags]

    def read(self, picked: Sequence[int]) -> Run:
        run = self.run
        return replace(
            run,
            tags=tuple(run.tags[index] for index in picked),
            values=run.values[:, picked],
            truth=None if run.truth is None else run.truth[:, picked],
        )


@lru_cache(maxsize=MAX_COLUMNS)
def column_headed(heading: str) -> Column:
    """Split off a unit in brackets. A number in brackets is an array index, and so no unit."""
    parts = _NAME_AND_UNIT.fullmatch(heading) if len(heading) <= _LONGEST_HEADING else None
    if parts is None or re.fullmatch(r"[\d, ]+", unit := (parts[2] or parts[3] or "").strip()):
        return Column(heading, heading)
    return Column(heading, parts[1], unit)


@lru_cache(maxsize=MAX_COLUMNS)
def folded(name: str) -> str:
    """A name without what people vary: letter case, spacing, and a comment or text mark."""
    return " ".join(name.lstrip("#' ").casefold().split())
