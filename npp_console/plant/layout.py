"""How a plant's tables are read."""

from typing import Literal, Self

from pydantic import Field

from npp_console.plant.files import Schema


class TableLayout(Schema):
    """Whatever is not given is worked out from the file, or asked for if that would be a guess."""

    time: str | None = None
    """The time column; found by its name when not given."""
    time_scale: float | None = Field(default=None, gt=0)
    """Seconds per unit of the time column."""
    dates: Literal["day-first", "month-first"] | None = None
    decimal: Literal["point", "comma"] | None = None
    duplicates: Literal["first", "last"] | None = None
    """Which of several columns with one name is read."""
    sheet: str | None = None
    columns: dict[str, str] | None = None
    """The file's name for a sensor, by tag, where the two differ. An empty name means absent."""
    units: dict[str, str] | None = None
    """The file's unit for a sensor, by tag. It overrides the header's."""

    def overridden_by(self, other: Self | None) -> Self:
        if other is None:
            return self
        return self.model_copy(update=other.model_dump(exclude_none=True))
