"""How a plant's tables are read."""

from pydantic import Field

from npp_console.plant.files import Schema


class TableLayout(Schema):
    time: str | None = None
    """The time column; found by its name when not given."""
    time_scale: float | None = Field(default=None, gt=0)
    """Seconds per unit of the time column."""
