"""What a worker can open or be asked. These are light; their work is done in the worker."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from npp_console.plant.errors import InputError
from npp_console.plant.layout import TableLayout
from npp_console.plant.units import UnitSystem

if TYPE_CHECKING:
    from npp_console.session.session import Session
    from npp_console.simulator.scenario import Scenario


class Opener(Protocol):
    def open(self) -> Session: ...


@dataclass(frozen=True)
class OpenFile:
    """A recording or a scenario."""

    path: Path
    plant: str | None = None
    layout: TableLayout | None = None
    trends_only: bool = False
    """Show any numeric table, with no plant and no diagnosis."""

    def open(self) -> Session:
        from npp_console.session.opening import open_file

        return open_file(self)


@dataclass(frozen=True)
class Simulate:
    scenario: Scenario
    concealed: bool = False
    """Keep the instructor's commands and the true values from the operator."""

    def open(self) -> Session:
        from npp_console.session.opening import open_scenario

        return open_scenario(self.scenario, concealed=self.concealed)


@dataclass(frozen=True)
class FollowFile:
    """A table that another program is still writing."""

    path: Path
    plant: str | None = None
    layout: TableLayout | None = None
    record_to: Path | None = None
    """By default the recording goes to the user's data folder."""


type Request = Opener | FollowFile


class Job(Protocol):
    def prepare(self, session: Session | None) -> Callable[[], object]:
        """Take what is needed from the open session. The function returned runs beside it."""


@dataclass(frozen=True)
class Export:
    path: Path
    until: float | None
    units: UnitSystem

    def prepare(self, session: Session | None) -> Callable[[], object]:
        from npp_console.session.export import prepare_export

        if session is None:
            raise InputError("Nothing is open to export.")
        return prepare_export(session, self.path, self.until, self.units)
