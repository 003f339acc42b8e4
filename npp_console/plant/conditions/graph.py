"""Many conditions as one graph, in which whatever they share is worked out once."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from npp_console.plant.conditions.operations import OVER_WINDOW, Kind
from npp_console.plant.conditions.parsing import Call, ConditionError, Tree, parse, suggestion

MAX_WINDOW = 3600.0
MAX_MEDIAN_WINDOW = 120.0
_MAX_HOLD = 1e7
_MAX_NESTED_NAMES = 16
_ON_TRUTHS = {"all": "min", "any": "max", "not": "not", "surely": "surely", "latched": "latched"}


class Node(NamedTuple):
    operation: str
    kind: Kind
    operands: tuple[int, ...] = ()
    setting: float = 0
    """A constant's value, an input's column, or a length in steps."""


class Graph:
    """Nodes are numbered so that each comes after its operands."""

    def __init__(
        self, inputs: Sequence[str], definitions: Mapping[str, str | float], step: float
    ) -> None:
        self.nodes: list[Node] = []
        self._numbers: dict[Node, int] = {}
        self._columns = {name: column for column, name in enumerate(inputs)}
        self._definitions = definitions
        self._step = step
        self._named: dict[str, int] = {}
        self._opened: list[str] = []
        self._texts: list[str] = []

    def add(self, text: str) -> int:
        tree = parse(text)
        self._texts.append(text)
        node = self._build(tree)
        self._texts.pop()
        return node

    def _mistake(self, why: str) -> ConditionError:
        return ConditionError(f'In "{" ".join(self._texts[-1].split())}": {why}')

    def convert(self, node: int, kind: Kind) -> int:
        if self.nodes[node].kind == kind:
            return node
        return self._node(f"to_{kind}", kind, node)

    def _node(self, operation: str, kind: Kind, *operands: int, setting: float = 0) -> int:
        node = Node(operation, kind, operands, setting)
        if node not in self._numbers:
            self._numbers[node] = len(self.nodes)
            self.nodes.append(node)
        return self._numbers[node]

    def _constant(self, value: float) -> int:
        return self._node("constant", "number", setting=value)

    def _build(self, tree: Tree) -> int:
        if isinstance(tree, Call):
            return self._call(tree.function, [self._build(each) for each in tree.arguments])
        if isinstance(tree, str):
            if tree not in self._named:
                self._named[tree] = self._name(tree)
            return self._named[tree]
        return self._constant(tree)

    def _name(self, name: str) -> int:
        # A definition may be named after the input that it reads.
        if name in self._definitions and not (name in self._opened and name in self._columns):
            return self._definition(name)
        if name in self._columns:
            return self._node("input", "number", setting=self._columns[name])
        hint = suggestion(name, [*self._columns, *self._definitions])
        raise self._mistake(f"nothing is called {name}.{hint}")

    def _definition(self, name: str) -> int:
        definition = self._definitions[name]
        if not isinstance(definition, str):
            return self._constant(definition)
        if name in self._opened:
            raise self._mistake(f"{name} is defined by itself.")
        if len(self._opened) == _MAX_NESTED_NAMES:
            raise self._mistake(f"definitions are nested more than {_MAX_NESTED_NAMES} deep.")
        self._opened.append(name)
        node = self.add(definition)
        self._opened.pop()
        return node

    def _all_as(self, kind: Kind, nodes: Sequence[int]) -> list[int]:
        return [self.convert(node, kind) for node in nodes]

    def _call(self, function: str, arguments: list[int]) -> int:
        if function in OVER_WINDOW or function in ("rate", "held", "within"):
            return self._over_time(function, *arguments)
        if function in _ON_TRUTHS:
            truths = self._all_as("truth", arguments)
            if function in ("all", "any") and len(truths) == 1:
                return truths[0]
            if function == "latched" and len(truths) == 1:
                truths.append(self._node("constant", "truth"))
            return self._node(_ON_TRUTHS[function], "truth", *truths)
        if function == "count":
            return self._node(function, "number", *self._all_as("truth", arguments))
        if function == "choose":
            condition = self.convert(arguments[0], "truth")
            return self._node(function, "number", condition, *self._all_as("number", arguments[1:]))
        if function == "last":
            value, condition = arguments
            return self._node(
                function, "number", self.convert(value, "number"), self.convert(condition, "truth")
            )
        kind: Kind = "truth" if function in ("less", "equal", "known") else "number"
        return self._node(function, kind, *self._all_as("number", arguments))

    def _over_time(self, function: str, subject: int, duration: int) -> int:
        limits = {"held": _MAX_HOLD, "within": _MAX_HOLD, "median": MAX_MEDIAN_WINDOW}
        limit = limits.get(function, MAX_WINDOW)
        seconds = self.nodes[duration].setting
        if self.nodes[duration].operation != "constant" or not 0 <= seconds <= limit:
            raise self._mistake(f"{function} needs a fixed number of seconds, 0 to {limit:.0f}.")
        exact_steps = round(seconds / self._step, 6)
        if function in ("held", "within"):
            steps = math.ceil(exact_steps) if function == "held" else math.floor(exact_steps)
            return self._node(function, "truth", self.convert(subject, "truth"), setting=steps)
        number = self.convert(subject, "number")
        if function not in ("ago", "rate"):
            return self._node(function, "number", number, setting=math.floor(exact_steps))
        steps = max(math.ceil(exact_steps), 1)
        earlier = self._node("ago", "number", number, setting=steps)
        if function == "ago":
            return earlier
        change = self._node("subtract", "number", number, earlier)
        return self._node("multiply", "number", change, self._constant(1 / (steps * self._step)))
