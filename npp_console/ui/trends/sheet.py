"""What a chart shows in one frame, in the user's units. It knows nothing of runs."""

from dataclasses import dataclass, field
from enum import Enum, auto

from npp_console.plant.arrays import Floats
from npp_console.ui.theme import Tone
from npp_console.ui.trends.scales import TimeAxis, ValueAxis
from npp_console.ui.widgets import clock


class Stroke(Enum):
    """In the order in which they are drawn."""

    FAINT = auto()
    DOTTED = auto()
    BOLD = auto()
    DASHED = auto()


@dataclass(frozen=True)
class Trace:
    time: Floats
    values: Floats
    colour: str
    stroke: Stroke
    marker: int | None = None
    """Which shape ties it to its readout, for those who cannot tell the colours apart."""


@dataclass(frozen=True)
class Readout:
    """One line of a strip's legend."""

    label: str
    value: str
    colour: str
    stroke: Stroke = Stroke.BOLD
    marker: int | None = None
    change: str | None = ""
    """The rate, or the difference between the cursors; None leaves no room for either."""
    suspect: bool = False
    tip: str = ""


@dataclass(frozen=True)
class Limit:
    value: float
    label: str


@dataclass(frozen=True)
class Mark:
    time: float
    label: str
    tone: Tone

    @property
    def text(self) -> str:
        return f"{clock(self.time)} {self.label}"


@dataclass
class Strip:
    title: str
    unit: str
    axis: ValueAxis
    traces: list[Trace]
    readouts: list[Readout] = field(default_factory=list)
    limits: list[Limit] = field(default_factory=list)
    rescaled: bool = False
    """Its axis changed a moment ago, which must never go unnoticed."""


@dataclass(frozen=True)
class Sheet:
    axis: TimeAxis
    now: float
    strips: list[Strip]
    marks: list[Mark]
