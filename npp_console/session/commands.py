"""What a user can do to any session.

A journal also takes `runs.faults.SensorFault`, the commands of `guidance.commands` and, in a
simulation, those of `simulator.scenario`.
"""

from dataclasses import dataclass
from typing import Literal

from pydantic import Field

from npp_console.plant.files import Schema
from npp_console.runs.noise import Noise

type Role = Literal["operator", "instructor"]
_LONGEST_NOTE = 2000


class SetNoise(Schema):
    """Add this noise to the source's readings from now on, in place of any added before."""

    noise: Noise = Field(default_factory=Noise)
    seed: int = Field(default=0, ge=0)


class RepairSensor(Schema):
    """End the faults that were added to one sensor, or to all of them."""

    tag: str | None = None


class Overrule(Schema):
    """Call a sensor failed or sound whatever the model says, or leave it to the model again."""

    tag: str
    verdict: Literal["failed", "sound", "model"]


class Declare(Schema):
    """What the operator makes of the plant. It replaces their last declaration, whole."""

    event: str | None = None
    location: str | None = None
    procedure: str | None = None
    distrusted: tuple[str, ...] = ()


class Bookmark(Schema):
    note: str = Field(default="", max_length=_LONGEST_NOTE)


class TakeHint(Schema):
    """The trainee asked for the drill's next hint."""


class Backtracked(Schema):
    """Left in the journal by a backtrack, so that it stays on record."""

    from_time: float
    withdrawn: tuple[Declare, ...] = ()


NOTES = (Declare, Bookmark, TakeHint, Backtracked)
"""Commands that change no reading and no result."""


@dataclass(frozen=True)
class Entry:
    """One line of a journal."""

    step: int
    """The first step that the command affects."""
    time: float
    command: Schema
    by: Role = "operator"
