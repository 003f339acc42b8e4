"""From the text of a condition to a checked tree. Python's parser reads it; nothing runs it."""

import ast
import re
import warnings
from dataclasses import dataclass
from difflib import get_close_matches
from functools import lru_cache
from typing import Annotated

from pydantic import AfterValidator

from npp_console.plant.errors import InputError

MAX_LENGTH = 2000
MAX_DEPTH = 40
_MAX_NUMBER = 1e30
_MANY = 64

# The least and the most arguments that each function takes.
FUNCTIONS = {
    "abs": (1, 1),
    "log10": (1, 1),
    "min": (1, _MANY),
    "max": (1, _MANY),
    "middle": (1, _MANY),
    "first_known": (2, _MANY),
    "any": (1, _MANY),
    "all": (1, _MANY),
    "count": (1, _MANY),
    "known": (1, 1),
    "surely": (1, 1),
    "held": (2, 2),
    "within": (2, 2),
    "latched": (1, 2),
    "last": (2, 2),
    "rate": (2, 2),
    "ago": (2, 2),
    "mean": (2, 2),
    "median": (2, 2),
    "highest": (2, 2),
    "lowest": (2, 2),
}
_ARITHMETIC = {
    ast.Add: "add",
    ast.Sub: "subtract",
    ast.Mult: "multiply",
    ast.Div: "divide",
    ast.Pow: "power",
}
_WORDS = {"true": 1.0, "false": 0.0}
_QUOTED_NAME = re.compile(r"`([^`]+)`")


class ConditionError(InputError, ValueError):
    """A condition cannot be used. Being a ValueError, it names its field inside a schema."""


@dataclass(frozen=True)
class Call:
    function: str
    arguments: tuple[Tree, ...]


Tree = Call | str | float
"""A call, a name or a number."""


def suggestion(name: str, choices: list[str]) -> str:
    by_folded = {choice.casefold(): choice for choice in choices}
    close = get_close_matches(name.casefold(), by_folded, n=1)
    return f" Did you mean {by_folded[close[0]]}?" if close else ""


@lru_cache(maxsize=4096)
def parse(text: str) -> Tree:
    if len(text) > MAX_LENGTH:
        raise ConditionError(f"A condition may have {MAX_LENGTH} characters, not {len(text)}.")
    source = _QUOTED_NAME.sub(lambda quoted: f"_({quoted[1]!r})", " ".join(text.split()))
    try:
        with warnings.catch_warnings(action="error"):
            return _convert(ast.parse(source, mode="eval").body, MAX_DEPTH)
    except (SyntaxError, RecursionError, MemoryError, ValueError) as error:
        raise ConditionError(f'Cannot read the condition "{text}": {_why(error, text)}') from None


def _why(error: Exception, text: str) -> str:
    if isinstance(error, ConditionError):
        return str(error)
    if not text.strip():
        return "it is empty."
    if re.search(r"(?<![<>=!])=(?![=<>])", text):
        return "write == to compare."
    if re.search(r"&&|\|\||!(?!=)|\b(AND|OR|NOT)\b", text):
        return "join conditions with and, or and not, in lower case."
    if re.search(r"\d\s*(%|(?!and\b|or\b|if\b|else\b|[eE][-+\d])[A-Za-z°]+\b)", text):
        return "look for a unit after a number, or a missing operator."
    return f"{error.msg}." if isinstance(error, SyntaxError) else "it is nested too deeply."


def _convert(node: ast.expr, room: int) -> Tree:
    if room == 0:
        raise ConditionError(f"it is nested more than {MAX_DEPTH} deep.")

    def call(function: str, *arguments: ast.expr) -> Call:
        return Call(function, tuple(_convert(argument, room - 1) for argument in arguments))

    match node:
        case ast.Constant(value=int() | float() as number) if abs(number) < _MAX_NUMBER:
            return float(number)
        case ast.Name(id=name):
            return _WORDS.get(name, name)
        case ast.Attribute(value=owner) if isinstance(prefix := _convert(owner, room - 1), str):
            return f"{prefix}.{node.attr}"
        case ast.Call(func=ast.Name(id="_"), args=[ast.Constant(value=str() as name)]):
            return name
        case ast.Call(func=ast.Name(id=function), args=arguments, keywords=[]):
            _check_call(function, len(arguments))
            return call(function, *arguments)
        case ast.BoolOp(op=operator, values=values):
            return call("all" if isinstance(operator, ast.And) else "any", *values)
        case ast.BinOp(left=left, op=operator, right=right) if type(operator) in _ARITHMETIC:
            return call(_ARITHMETIC[type(operator)], left, right)
        case ast.UnaryOp(op=ast.Not(), operand=operand):
            return call("not", operand)
        case ast.UnaryOp(op=ast.USub(), operand=operand):
            negated = _convert(operand, room - 1)
            return -negated if isinstance(negated, float) else Call("subtract", (0.0, negated))
        case ast.UnaryOp(op=ast.UAdd(), operand=operand):
            return _convert(operand, room - 1)
        case ast.IfExp(test=test, body=body, orelse=otherwise):
            return call("choose", test, body, otherwise)
        case ast.Compare(left=left, ops=comparisons, comparators=others):
            sides = [_convert(side, room - 1) for side in (left, *others)]
            return Call(
                "all", tuple(map(_compare, comparisons, sides[:-1], sides[1:], strict=True))
            )
        case ast.Tuple():
            raise ConditionError("a comma stands outside a function. Write decimals with a point.")
    raise ConditionError(f"{ast.unparse(node)} is not part of the language.")


def _check_call(function: str, arguments: int) -> None:
    if function not in FUNCTIONS:
        hint = suggestion(function, list(FUNCTIONS))
        raise ConditionError(f"there is no function called {function}.{hint}")
    least, most = FUNCTIONS[function]
    if not least <= arguments <= most:
        wanted = str(least) if least == most else f"{least} to {most}"
        raise ConditionError(f"{function} takes {wanted} argument(s), not {arguments}.")


def _compare(comparison: ast.cmpop, left: Tree, right: Tree) -> Tree:
    match comparison:
        case ast.Lt():
            return Call("less", (left, right))
        case ast.Gt():
            return Call("less", (right, left))
        case ast.LtE():
            return Call("not", (Call("less", (right, left)),))
        case ast.GtE():
            return Call("not", (Call("less", (left, right)),))
        case ast.Eq():
            return Call("equal", (left, right))
        case ast.NotEq():
            return Call("not", (Call("equal", (left, right)),))
    raise ConditionError("compare with <, <=, >, >=, == or !=.")


@lru_cache(maxsize=4096)
def names_in(text: str) -> tuple[str, ...]:
    """The names that a condition reads, in order of first mention."""
    names: dict[str, None] = {}
    waiting = [parse(text)]
    while waiting:
        tree = waiting.pop()
        if isinstance(tree, Call):
            waiting.extend(reversed(tree.arguments))
        elif isinstance(tree, str):
            names[tree] = None
    return tuple(names)


def _checked(text: str) -> str:
    parse(text)
    return text


ConditionText = Annotated[str, AfterValidator(_checked)]
"""A schema's field that holds a condition: its syntax is checked when the file is read."""
