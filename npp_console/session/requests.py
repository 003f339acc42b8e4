"""The things that a worker can open. They are light here; their work is done in the worker."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Protocol, TypeAlias

from npp_console.plant.layout import TableLayout

if TYPE_CHECKING:
    from npp_console.session.session import Session
    from npp_console.simulator.scenario import Scenario


class Opener(Protocol):
    def open(self) -> "Session": ...


@dataclass(frozen=True)
class OpenFile:
    """A recording or a scenario."""

    path: Path
    plant: str | None = None
    layout: TableLayout | None = None
    trends_only: bool = False
    """Show any numeric table, with no plant and no diagnosis."""

    def open(self) -> "Session":
        from npp_console.session.opening import open_file

        return open_file(self)


@dataclass(frozen=True)
class Simulate:
    scenario: "Scenario"

    def open(self) -> "Session":
        from npp_console.session.opening import open_scenario

        return open_scenario(self.scenario)


@dataclass(frozen=True)
class FollowFile:
    """A table that another program is still writing."""

    path: Path
    plant: str | None = None
    layout: TableLayout | None = None
    record_to: Path | None = None
    """By default the recording goes to the user's data folder."""


Request: TypeAlias = Opener | FollowFile
