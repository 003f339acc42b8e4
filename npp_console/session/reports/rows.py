"""One line of a timeline."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Row:
    time: float
    kind: str
    text: str
