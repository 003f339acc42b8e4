"""The contents of the study's data file."""

from typing import Literal

from npp_console.learning.evaluation.recurrent import Schedule
from npp_console.learning.evaluation.standards import EventRange
from npp_console.learning.studies.sheets import Sheet
from npp_console.plant.files import Schema
from npp_console.runs.faults import FaultKind


class Accident(Schema):
    name: str
    events: tuple[EventRange, ...]
    training_runs: int
    test_runs: int


class Effort(Schema):
    most_runs: int | None = None
    """Of each accident."""
    seconds: int
    classifier_schedule: Schedule
    index_schedule: Schedule
    imputation_rows: int
    trees: int


class Plan(Schema):
    type: Literal["sensor-fault-study"] = "sensor-fault-study"
    format: Literal[1] = 1
    title: str
    plant: str
    stride: int
    """The paper's networks read one sample in so many."""
    parameters: tuple[str, ...]
    targets: dict[str, str]
    """The sensors that fail, by the paper's names for them."""
    modes: dict[str, FaultKind]
    latest_failure: int
    """Seconds after the event starts."""
    accidents: tuple[Accident, ...]
    full: Effort
    quick: Effort
    tables: dict[str, Sheet]
