"""What passes between a client and its worker: plain data only."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from npp_console.plant.files import Schema
from npp_console.plant.units import UnitSystem
from npp_console.session.commands import Role
from npp_console.session.history import Chunk, ModelNames, SourceInfo
from npp_console.session.requests import Job, Request

if TYPE_CHECKING:
    from npp_console.diagnosis.evidence import Explanation
    from npp_console.diagnosis.flags import Flag
    from npp_console.guidance.handbook import Handbook


@dataclass(frozen=True)
class Open:
    request: Request


@dataclass(frozen=True)
class Advance:
    """Simulate up to this time."""

    time: float


@dataclass(frozen=True)
class Submit:
    command: Schema
    shown_step: int
    by: Role


@dataclass(frozen=True)
class Backtrack:
    step: int


@dataclass(frozen=True)
class Explain:
    step: int
    units: UnitSystem


@dataclass(frozen=True)
class Ask:
    job: Job


@dataclass(frozen=True)
class Sync:
    """Sent back once all earlier orders are carried out."""

    number: int


type Order = Open | Advance | Submit | Backtrack | Explain | Ask | Sync


@dataclass(frozen=True)
class Opened:
    """A session has begun. A live feed that starts a new run sends another."""

    request: Request
    info: SourceInfo
    model: ModelNames | None
    handbook: Handbook | None
    first: Chunk


@dataclass(frozen=True)
class OpenFailed:
    """The session that was open still is."""

    request: Request
    text: str
    unmatched: bool = False
    """The table can be read, but it is ambiguous or fits no plant."""
    details: str = ""


@dataclass(frozen=True)
class Explained:
    step: int
    explanation: Explanation
    flags: tuple[Flag, ...]
    """Every flag raised up to this step."""


@dataclass(frozen=True)
class Exported:
    path: Path


@dataclass(frozen=True)
class Done:
    job: Job
    result: object


@dataclass(frozen=True)
class FeedStatus:
    status: str
    """waiting, live, stopped or frozen."""


@dataclass(frozen=True)
class Problem:
    text: str
    details: str = ""
    """For the log: the traceback of an error that is ours rather than the user's."""
    fatal: bool = False
    """The session computes no more; what it has computed can still be viewed."""
    job: Job | None = None
    """The job that failed, if one did."""


Notice = Opened | OpenFailed | Exported | Done | Problem
"""What `SessionClient.poll` hands on to be told. A plain union, which `isinstance` takes."""
type Reply = Notice | Chunk | Explained | FeedStatus | Sync
