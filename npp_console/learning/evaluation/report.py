"""What an evaluation or a study found, as data. Text, JSON, page and figures all come from it."""

import math
from typing import Literal

from pydantic import Field

from npp_console.plant.files import Schema

OURS = "NPP Console"
"""What the pipeline is called where it stands beside other classifiers."""
SINCE_START = "Time since the event started (s)"


class Estimate(Schema):
    value: float
    unit: Literal["%", "s", ""] = "%"
    low: float | None = None
    high: float | None = None
    """The ends of a 95 % confidence interval, where one could be found."""
    count: int | None = None
    """How many observations stand behind the value."""
    published: float | None = None


Cell = Estimate | int | str | None
Row = dict[str, Cell]
Setting = str | int | bool


def value_of(cell: Cell) -> float:
    """NaN for a cell that holds no estimate."""
    return cell.value if isinstance(cell, Estimate) else math.nan


class Table(Schema):
    title: str
    heading: str
    """What the rows are."""
    rows: dict[str, Row]
    note: str = ""
    shows_intervals: bool = True

    @property
    def columns(self) -> list[str]:
        """Those with something in them."""
        rows = self.rows.values()
        names = dict.fromkeys(name for row in rows for name in row)
        return [name for name in names if any(row.get(name) is not None for row in rows)]


class Line(Schema):
    x: list[float]
    y: list[float]
    reference: bool = False
    """A published or ideal curve rather than a measured one."""


class Plot(Schema):
    kind: Literal["lines"] = "lines"
    title: str
    x_label: str
    y_label: str
    lines: dict[str, Line]


class Confusion(Schema):
    kind: Literal["confusion"] = "confusion"
    title: str
    true: list[str]
    said: list[str]
    counts: list[list[int]]


class Report(Schema):
    type: Literal["report"] = "report"
    format: Literal[1] = 1
    title: str
    settings: dict[str, Setting] = Field(default_factory=dict)
    warnings: tuple[str, ...] = ()
    notes: list[str]
    tables: dict[str, Table]
    figures: dict[str, Plot | Confusion]
