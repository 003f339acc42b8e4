"""The event log: every change in stored results that a crew would write down."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

import numpy as np

from npp_console.guidance.results import AS_READ, TRUSTING, GuidanceResults, Outcome, standing
from npp_console.plant.arrays import Bools, true_cells
from npp_console.plant.units import UnitSystem

if TYPE_CHECKING:
    from npp_console.guidance.handbook import Handbook

LogKind = Literal["alarm", "cleared", "trip", "injection", "safety", "procedure"]

_PRIORITY_OF_COLOUR = {"red": 1, "orange": 2, "yellow": 3}


@dataclass(frozen=True)
class LogEntry:
    step: int
    time: float
    kind: LogKind
    text: str
    priority: int | None = None


def _changes(states: Bools, since: int) -> Iterator[tuple[int, int, bool]]:
    """Step, column and new state. `states` begins one step before `since`, unless that is 0."""
    if since == 0:
        states = np.concatenate((np.zeros_like(states[:1]), states))
    for row, column in true_cells(states[1:] != states[:-1]):
        yield since + row, column, bool(states[row + 1, column])


def log_entries(
    handbook: Handbook,
    results: GuidanceResults,
    since: int,
    last: int,
    use_flags: bool,
    units: UnitSystem,
) -> list[LogEntry]:
    entries: list[LogEntry] = []
    steps = slice(max(since - 1, 0), last + 1)

    def add(step: int, kind: LogKind, text: str, priority: int | None = None) -> None:
        entries.append(LogEntry(step, step * handbook.plant.step, kind, text, priority))

    for step, _, _ in _changes(results.tripped[steps, None], since):
        if first_out := handbook.first_out(results, step):
            add(step, "trip", f"Reactor trip. First out: {first_out.text}", 1)
    for step, _, started in _changes(results.injection[steps, None], since):
        if started:
            add(step, "injection", "Safety injection", 1)

    for step, index, raised in _changes(standing(results.alarms[steps]), since):
        alarm = handbook.alarms[index]
        suspects = handbook.suspects(alarm, results, step) if raised and use_flags else ()
        source = f" (from flagged {', '.join(suspects)})" if suspects else ""
        add(step, "alarm" if raised else "cleared", alarm.text + source, alarm.priority)

    trees = handbook.trees
    columns = [trees.column(path) for _, path in trees.paths]
    met = results.checks[steps, TRUSTING if use_flags else AS_READ][:, columns] == Outcome.MET.value
    for step, index, raised in _changes(met, since):
        function, path = trees.paths[index]
        if raised:
            text = f"{function.name} {path.colour}: {handbook.wording(units).fill(path.text)}"
            add(step, "safety", text, _PRIORITY_OF_COLOUR[path.colour])

    moves = np.diff(results.place[steps], prepend=[-1] if since == 0 else []).nonzero()[0]
    for step in (since + moves).tolist():
        place = handbook.place(results, step)
        add(
            step, "procedure", f"{place.procedure} step {place.step}" if place else "Procedure left"
        )
    return sorted(entries, key=lambda entry: entry.step)
