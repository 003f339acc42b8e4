"""A study's table before it is filled in: its wording and the paper's figures."""

from collections.abc import Mapping

from pydantic import Field

from npp_console.learning.evaluation.report import Estimate, Row, Table
from npp_console.plant.files import Schema

PUBLISHED_NOTE = "Square brackets hold the published figures."

Rows = dict[str, Row]


class Sheet(Schema):
    title: str
    heading: str
    note: str = ""
    columns: tuple[str, ...] = ()
    published: dict[str, tuple[float, ...]] = Field(default_factory=dict)
    """For some rows, the paper's figures for the first of `columns`."""

    def filled(self, rows: Mapping[str, Row]) -> Table:
        beside = {label: dict(row) for label, row in rows.items()}
        for label, figures in self.published.items():
            for column, figure in zip(self.columns, figures, strict=False):
                if isinstance(cell := beside[label][column], Estimate):
                    beside[label][column] = cell.model_copy(update={"published": figure})
        return Table(
            title=self.title,
            heading=self.heading,
            rows=beside,
            note=self.note,
            shows_intervals=False,
        )
