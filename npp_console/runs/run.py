"""One recorded or simulated run."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from npp_console.plant.arrays import Floats


@dataclass(frozen=True)
class Label:
    """What really happened in a run. Training and scoring read it; diagnosis never does."""

    event: str
    location: str | None = None
    start: float = 0.0
    """Seconds from the first sample to the start of the event."""
    size: float | None = None


@dataclass(frozen=True)
class Run:
    time: Floats
    """Seconds from the first sample, increasing."""
    tags: tuple[str, ...]
    values: Floats
    """Readings, time × tags. NaN is a missing value."""
    units: Mapping[str, str] = field(default_factory=dict)
    plant: str | None = None
    label: Label | None = None
    truth: Floats | None = None
    """True values, shaped like `values`, where a simulator knows them."""
    scenario: str | None = None
    """The text of the scenario that made this run."""
    notes: tuple[str, ...] = ()
    """What the reader wants its user to know about the file."""

    def columns(self, tags: Sequence[str]) -> Floats:
        """Readings in the order of `tags`; a column that the run lacks is all missing."""
        position = {tag: index for index, tag in enumerate(self.tags)}
        picked = self.values[:, [position.get(tag, 0) for tag in tags]]
        picked[:, [tag not in position for tag in tags]] = np.nan
        return picked
