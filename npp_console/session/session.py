"""A session: a source, a journal of timed commands, and the history that the two give."""

from bisect import insort
from collections import deque
from collections.abc import Iterable
from copy import deepcopy
from dataclasses import dataclass, replace
from operator import attrgetter
from typing import Any

import numpy as np

from npp_console.plant.errors import InputError
from npp_console.plant.files import Schema
from npp_console.plant.spans import Spans
from npp_console.runs.noise import NoiseSource
from npp_console.session.analyst import Analyst, AnalystState
from npp_console.session.commands import (
    NOTES,
    Backtracked,
    Declare,
    Entry,
    Overrule,
    Role,
    SetNoise,
    TakeHint,
)
from npp_console.session.history import TIME_TOLERANCE, Chunk, History, Present
from npp_console.session.packing import Packed
from npp_console.session.sources import Source
from npp_console.session.steps import Steps

# A backtrack computes at most this many steps again, however far it goes.
_STEPS_BETWEEN_CHECKPOINTS = {"recording": 180, "simulation": 6, "live": 10}
_STEPS_BETWEEN_TREND_CHECKPOINTS = 10_000
# The analyst's state is large, and it catches up on stored readings far faster than the
# simulator makes them. So only the checkpoints at multiples of this keep one.
_STEPS_BETWEEN_ANALYST_STATES = 60


@dataclass(frozen=True)
class _Checkpoint:
    """The state before a step, and before the commands given at that step."""

    source: object
    noise: NoiseSource | None


class Session:
    """Computes on demand. The same source and journal always give the same history."""

    def __init__(
        self, source: Source[Any], analyst: Analyst | None, journal: Iterable[Entry] = ()
    ) -> None:
        self.source, self.analyst, self.info = source, analyst, source.info
        self.block_length = (
            _STEPS_BETWEEN_CHECKPOINTS[self.info.kind]
            if self.info.folder
            else _STEPS_BETWEEN_TREND_CHECKPOINTS
        )
        self._journal = sorted(journal, key=attrgetter("step"))
        self._spans = Spans(self.info.sensors)
        self._noise: NoiseSource | None = None
        self._analyst_state = analyst.start() if analyst else None
        self._checkpoints: dict[int, _Checkpoint] = {}
        self._analyst_states: dict[int, Packed[AnalystState]] = {}
        self._position = 0
        self._keep_checkpoint()
        self._restore(0)
        first = Chunk(0, self._next_block(1), self._present())
        names, handbook = (analyst.names, analyst.guide.handbook) if analyst else (None, None)
        self.history = History(self.info, names, handbook, first)
        self.advance_to(self.info.start)

    def advance(self, steps: int | None = None) -> None:
        """Compute that many more steps; by default, all that the source has."""
        wanted = len(self.source) if steps is None else len(self.history) + steps
        self._compute(wanted, keep=len(self.history))

    def advance_to(self, seconds: float) -> None:
        self.advance(int((seconds + TIME_TOLERANCE) / self.info.step) + 1 - len(self.history))

    def submit(self, command: Schema, step: int | None = None, by: Role = "operator") -> None:
        """Give a command at the newest step or, in a recording, at `step`."""
        newest = len(self.history) - 1
        if step is None or self.info.kind != "recording":
            step = newest
        step = min(step, newest)
        time = float(self.history.time[step])
        if self.info.kind == "simulation" and self._goes_to_source(command):
            # What the plant has already done stands: it feels the command from its next step.
            step += 1
        entry = Entry(step, time, command, by)
        if not self._has_effect(command):
            self._record(entry)
        elif step == self._position:
            self._apply_due()
            self._apply(entry)
            self._record(entry)
        else:
            self._try_out(entry)
            self._record(entry)
            self._recompute(step, stop=min(newest + 1, step + self.block_length))

    def backtrack(self, step: int) -> None:
        """Make `step` the newest, and forget what was done to the plant after it."""
        newest = len(self.history) - 1
        step = min(step, newest)
        time = float(self.history.time[step])
        if self.info.kind == "simulation":
            later = [entry for entry in self._journal if entry.step > step]
            withdrawn = [entry.command for entry in later if isinstance(entry.command, Declare)]
            record = Backtracked(from_time=float(self.history.time[-1]), withdrawn=(*withdrawn,))
            self._journal = [
                *(entry for entry in self._journal if entry.step <= step),
                *(
                    replace(entry, step=step, time=time)
                    for entry in later
                    if isinstance(entry.command, TakeHint | Backtracked)
                ),
                Entry(step, time, record),
            ]
        else:
            self._journal = [
                entry
                for entry in self._journal
                if entry.step < step or not self._has_effect(entry.command)
            ]
        self._recompute(step, stop=step + 1)

    def save(self) -> None:
        """A worker calls this after each change, for the sessions that keep a record."""

    def close(self) -> None:
        """Release what the session holds outside itself."""

    def _has_effect(self, command: Schema) -> bool:
        return not isinstance(command, NOTES) or self._goes_to_analyst(command)

    def _goes_to_analyst(self, command: Schema) -> bool:
        return self.analyst is not None and self.analyst.takes(command)

    def _goes_to_source(self, command: Schema) -> bool:
        return not isinstance(command, (*NOTES, SetNoise)) and not self._goes_to_analyst(command)

    def _record(self, entry: Entry) -> None:
        insort(self._journal, entry, key=attrgetter("step"))
        self.history.apply(Chunk(len(self.history), self.history.steps[:0], self._present()))

    def _try_out(self, entry: Entry) -> None:
        """Raise what the command would raise, so that a refused one changes nothing."""
        before, analyst_state = self._snapshot(), self._analyst_state
        try:
            self._apply(entry)
        finally:
            self._load(before)
            self._analyst_state = analyst_state

    def _apply(self, entry: Entry) -> None:
        command = entry.command
        if isinstance(command, SetNoise):
            self._noise = NoiseSource(command.noise, self._spans, command.seed)
        elif self.analyst and self._analyst_state and self.analyst.takes(command):
            self._analyst_state = self.analyst.apply(command, self._analyst_state)
        elif isinstance(command, Overrule):
            raise InputError("Nothing is being diagnosed, so there are no flags to overrule.")
        else:
            self.source.apply(command, entry.time)

    def _apply_due(self) -> None:
        while self._due and self._due[0].step <= self._position:
            self._apply(self._due.popleft())

    def _recompute(self, step: int, stop: int) -> None:
        self._restore(step)
        self._compute(stop, keep=step)

    def _compute(self, stop: int, keep: int) -> None:
        """Run on to `stop`. Stored steps before `keep` stay as they are."""
        while self._position < min(stop, len(self.source)):
            start = self._position
            block = self._next_block(stop)
            first_new = max(start, keep)
            if self._position > first_new or not len(block):
                self.history.apply(Chunk(first_new, block[first_new - start :], self._present()))

    def _next_block(self, stop: int) -> Steps:
        self._apply_due()
        next_checkpoint = (self._position // self.block_length + 1) * self.block_length
        next_command = self._due[0].step if self._due else stop
        stop = min(stop, next_checkpoint, next_command, len(self.source))
        block = self.source.read(self._position, stop)
        if not len(block):
            return self.history.steps[:0]
        if self._noise is not None:
            block = replace(block, readings=self._noise.apply(block.readings[np.newaxis])[0])
        if self.analyst and self._analyst_state:
            block, self._analyst_state = self.analyst.advance(block, self._analyst_state)
        self._position += len(block)
        if self._position == next_checkpoint:
            self._keep_checkpoint()
        return block

    def _present(self) -> Present:
        complete = self.info.kind != "live" and self._position >= len(self.source)
        return replace(self.source.present(), journal=tuple(self._journal), complete=complete)

    def _keep_checkpoint(self) -> None:
        self._checkpoints[self._position] = self._snapshot()
        if self._analyst_state and self._position % _STEPS_BETWEEN_ANALYST_STATES == 0:
            self._analyst_states[self._position] = Packed(self._analyst_state)

    def _restore(self, step: int) -> None:
        """Return to the last checkpoint at or before `step`."""
        self._position = _drop_after(self._checkpoints, step)
        self._load(self._checkpoints[self._position])
        if self.analyst:
            self._analyst_state = self._caught_up(self.analyst)
        self._due = deque(
            entry
            for entry in self._journal
            if entry.step >= self._position and self._has_effect(entry.command)
        )

    def _caught_up(self, analyst: Analyst) -> AnalystState:
        """The analyst's last kept state, taken on to the present position."""
        start = _drop_after(self._analyst_states, self._position)
        state = self._analyst_states[start].unpacked()
        commands: list[tuple[int, Schema | None]] = [
            (entry.step, entry.command)
            for entry in self._journal
            if start <= entry.step < self._position and analyst.takes(entry.command)
        ]
        for stop, command in (*commands, (self._position, None)):
            if stop > start:
                _, state = analyst.advance(self.history.steps[start:stop], state)
                start = stop
            if command is not None:
                state = analyst.apply(command, state)
        return state

    def _snapshot(self) -> _Checkpoint:
        return _Checkpoint(self.source.snapshot(), self._copied(self._noise))

    def _load(self, checkpoint: _Checkpoint) -> None:
        self.source.restore(checkpoint.source)
        self._noise = self._copied(checkpoint.noise)

    def _copied(self, noise: NoiseSource | None) -> NoiseSource | None:
        """The spans never change, so all copies share them."""
        return deepcopy(noise, {id(self._spans): self._spans})


def _drop_after(kept: dict[int, Any], step: int) -> int:
    """Forget what was kept for later steps, and return the last step that is left."""
    last: int
    while (last := next(reversed(kept))) > step:
        del kept[last]
    return last
