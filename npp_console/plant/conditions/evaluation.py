"""Evaluating conditions over blocks of runs × time.

Nodes with the same operation are worked out in one array call, so a hundred alarms cost little
more per sample than one.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from npp_console.plant.arrays import Bools, Floats, Ints
from npp_console.plant.conditions import operations
from npp_console.plant.conditions.graph import Graph, Node

# Long blocks are cut into pieces of about this many values, which stay in the processor's cache.
_VALUES_AT_ONCE = 1_600_000
_MIN_STEPS_AT_ONCE = 64
_SOURCES = ("input", "constant")


@dataclass(frozen=True)
class ConditionState:
    """What conditions remember. It is never changed, so it is its own snapshot."""

    steps_done: int
    memories: tuple[NDArray[Any], ...]


@dataclass(frozen=True)
class _Batch:
    """Nodes that one array call works out."""

    operation: str
    rows: slice
    operands: Ints
    """Operands × nodes, as rows of the table of values."""
    lengths: Ints
    """Nodes × 1 × 1, in steps."""


class Conditions:
    """Conditions, and optionally numbers, over named inputs sampled every `step` seconds.

    `definitions` name numbers or other expressions, for any of the texts to use.
    """

    def __init__(
        self,
        texts: Sequence[str],
        inputs: Sequence[str],
        step: float,
        definitions: Mapping[str, str | float] | None = None,
        numbers: Sequence[str] = (),
    ) -> None:
        graph = Graph(inputs, definitions or {}, step)
        self._outputs = [graph.convert(graph.add(text), "truth") for text in texts]
        self._outputs += [graph.convert(graph.add(text), "number") for text in numbers]
        self._inputs = tuple(inputs)
        self._nodes = nodes = graph.nodes
        read, constants = (
            [number for number, node in enumerate(nodes) if node.operation == source]
            for source in _SOURCES
        )
        self._columns = np.array([nodes[number].setting for number in read], dtype=np.intp)
        settings = np.array([nodes[number].setting for number in constants], dtype=np.float32)
        self._constants = settings[:, None, None]
        rows = {number: row for row, number in enumerate(read + constants)}
        self._batches = _schedule(nodes, rows)
        self._output_rows = np.array([rows[output] for output in self._outputs], dtype=np.intp)

    def inputs_of(self, output: int) -> tuple[str, ...]:
        """The inputs on which one output depends, through any definitions."""
        seen, waiting = set(), [self._outputs[output]]
        while waiting:
            if (number := waiting.pop()) not in seen:
                seen.add(number)
                waiting.extend(self._nodes[number].operands)
        nodes = [self._nodes[number] for number in sorted(seen)]
        return tuple(self._inputs[int(node.setting)] for node in nodes if node.operation == "input")

    def start(self, runs: int = 1) -> ConditionState:
        memories = (
            operations.empty_memory(each.operation, len(each.lengths), runs, each.lengths.item(0))
            for each in self._batches
            if each.operation not in operations.INSTANT
        )
        return ConditionState(0, tuple(memories))

    def evaluate(
        self, values: Floats, state: ConditionState, trusted: Bools | None = None
    ) -> tuple[Floats, ConditionState]:
        """Turn runs × time × inputs into runs × time × outputs, and the next state.

        An input is unknown where it is NaN or not trusted. A condition comes out as TRUE, FALSE
        or UNKNOWN; after the conditions come the numbers, NaN where unknown.
        """
        runs, steps, _ = values.shape
        read = values.transpose(2, 0, 1)[self._columns]
        if trusted is not None:
            read = np.where(trusted.transpose(2, 0, 1)[self._columns], read, np.nan)
        outputs = np.empty((len(self._outputs), runs, steps), dtype=np.float32)
        piece = max(_VALUES_AT_ONCE // max(runs * len(self._nodes), 1), _MIN_STEPS_AT_ONCE)
        with np.errstate(all="ignore"):
            for first in range(0, steps, piece):
                table, state = self._work_out(read[..., first : first + piece], state)
                outputs[..., first : first + piece] = table[self._output_rows]
        return outputs.transpose(1, 2, 0), state

    def _work_out(self, read: Floats, state: ConditionState) -> tuple[Floats, ConditionState]:
        inputs, runs, length = read.shape
        table = np.empty((len(self._nodes), runs, length), dtype=np.float32)
        table[:inputs] = read
        table[inputs : inputs + len(self._constants)] = self._constants
        steps = np.arange(state.steps_done, state.steps_done + length, dtype=np.int32)
        memories: list[NDArray[Any]] = []
        for batch in self._batches:
            operands = table.take(batch.operands, axis=0)
            if instant := operations.INSTANT.get(batch.operation):
                table[batch.rows] = instant(operands)
            else:
                memory = state.memories[len(memories)]
                table[batch.rows], memory = _remembering(batch, operands, steps, memory)
                memories.append(memory)
        return table, ConditionState(state.steps_done + length, tuple(memories))


def _remembering(
    batch: _Batch, operands: Floats, steps: Ints, memory: NDArray[Any]
) -> tuple[Floats, NDArray[Any]]:
    match batch.operation:
        case "held":
            return operations.held(operands[0], batch.lengths, steps, memory)
        case "within":
            return operations.within(operands[0], batch.lengths, steps, memory)
        case "latched":
            return operations.latched(operands, steps, memory)
        case "last":
            return operations.last(operands, memory)
    return operations.slide(batch.operation, operands[0], memory)


def _batch_key(node: Node) -> tuple[str, float]:
    """Nodes with one key can share an array call."""
    if node.operation in operations.OVER_WINDOW:
        return node.operation, node.setting
    # Repeating an operand changes none of these, so any numbers of operands can share a call.
    paddable = node.operation in ("min", "max", "first_known")
    return node.operation, 0 if paddable else len(node.operands)


def _schedule(nodes: Sequence[Node], rows: dict[int, int]) -> list[_Batch]:
    """Order the work in few batches, and give every node its row in `rows`."""
    users: list[list[int]] = [[] for _ in nodes]
    height = [0] * len(nodes)
    for number in reversed(range(len(nodes))):
        for operand in set(nodes[number].operands):
            users[operand].append(number)
            height[operand] = max(height[operand], height[number] + 1)
    awaited = [len(set(node.operands)) for node in nodes]
    ready: dict[tuple[str, float], list[int]] = {}
    urgency: dict[tuple[str, float], int] = {}
    batches: list[_Batch] = []
    done = list(rows)
    while True:
        for user in (user for number in done for user in users[number]):
            awaited[user] -= 1
            if not awaited[user]:
                key = _batch_key(nodes[user])
                ready.setdefault(key, []).append(user)
                urgency[key] = max(urgency.get(key, 0), height[user])
        if not ready:
            return batches
        # Serving the longest chain first lets the other batches fill up while they wait.
        key = max(urgency, key=urgency.__getitem__)
        done = ready.pop(key)
        del urgency[key]
        batches.append(_batch([nodes[number] for number in done], rows))
        rows.update(zip(done, range(len(rows), len(rows) + len(done)), strict=True))


def _batch(nodes: Sequence[Node], rows: Mapping[int, int]) -> _Batch:
    width = max(len(node.operands) for node in nodes)
    padded = [node.operands + node.operands[-1:] * (width - len(node.operands)) for node in nodes]
    operands = np.array([[rows[operand] for operand in each] for each in padded], dtype=np.intp)
    lengths = np.array([node.setting for node in nodes], dtype=np.int32)[:, None, None]
    place = slice(len(rows), len(rows) + len(nodes))
    return _Batch(nodes[0].operation, place, np.ascontiguousarray(operands.T), lengths)
