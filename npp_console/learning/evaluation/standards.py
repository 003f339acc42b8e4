"""The benchmark's data: which events each paper covers, and the targets."""

from functools import cache
from pathlib import Path
from typing import Literal

import polars as pl

from npp_console.plant.files import Schema, read_toml
from npp_console.plant.shipped import shipped_folder


class EventRange(Schema):
    """An event, perhaps at only some of its sizes."""

    event: str
    sizes: tuple[float, float] | None = None

    def holds(self) -> pl.Expr:
        is_event = pl.col("event") == self.event
        return is_event & pl.col("size").is_between(*self.sizes) if self.sizes else is_event


class Target(Schema):
    table: str
    column: str
    row: str | None = None
    """By default, every row of the table."""
    limit: float
    at_least: bool = False


class Standards(Schema):
    type: Literal["benchmarks"] = "benchmarks"
    format: Literal[1] = 1
    paper_1_events: tuple[EventRange, ...]
    paper_2_events: tuple[EventRange, ...]
    nppad_targets: tuple[Target, ...]
    simulated_targets: tuple[Target, ...]


def study_data(name: str) -> Path:
    return shipped_folder("resources") / "studies" / f"{name}.toml"


@cache
def load_standards() -> Standards:
    return read_toml(study_data("benchmarks"), Standards)
