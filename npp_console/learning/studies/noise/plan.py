"""The contents of the study's data file."""

from typing import Literal

from npp_console.learning.evaluation.recurrent import Schedule
from npp_console.learning.studies.sheets import Sheet
from npp_console.plant.files import Schema


class Effort(Schema):
    training_runs: int
    test_runs: int
    """Both are for each event."""
    schedule: Schedule
    short_schedule: Schedule
    """For the many networks of Tables 4 and 5."""


class Plan(Schema):
    type: Literal["noise-study"] = "noise-study"
    format: Literal[1] = 1
    title: str
    plant: str
    seconds: int
    components: int
    nodes: tuple[int, ...]
    dropouts: tuple[float, ...]
    """The first of these and of `nodes` make the base model."""
    noise: tuple[int, ...]
    augmentations: tuple[int, ...]
    """Both are in per cent."""
    widths: tuple[int, ...]
    """In seconds. The last is the one that the paper settles on."""
    traced: str
    """The sensor whose filtered readings are drawn."""
    full: Effort
    quick: Effort
    tables: dict[str, Sheet]
