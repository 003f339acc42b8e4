"""Turning what is wrong with a hand-typed file into a sentence that says how to put it right."""

import difflib
import re
import tomllib
from collections.abc import Iterable, Mapping, Sequence
from typing import Annotated, Literal, TypeAliasType, get_args, get_origin

from pydantic import BaseModel
from pydantic_core import ErrorDetails

_MOST_LISTED = 30
_LONGEST_QUOTED = 60

# What a line that TOML rejects may show, and the cause to name for it. The first match wins.
_SYNTAX_CAUSES = (
    (r"[“”„\u2018’«»]", 'it has curly quotes, as word processors type them. Use straight ones: "'),
    (r"[\u00a0\u202f\u200b]", "it has a non-breaking space. Use an ordinary one"),
    (r"=\s*[−–—]", "it has a dash for a minus sign. Use -"),
    (r"=\s*-?\d+,\d", "it has a comma in a number. Write decimals as 0.5, and thousands as 1000"),
    (r"=\s*-?(\.\d|\d+\.\s*$)", "a decimal point needs a digit on each side, as in 0.5"),
    (r"(?i)=\s*(true|false|yes|no)\s*(#.*)?$", "write true or false, in small letters"),
    (r"=\s*-?[\d.]+\s*(%|[A-Za-z°]\S*)\s*(#.*)?$", "a number takes no unit. Give the number alone"),
    (r'=\s*"[^"]*\\', "a backslash needs single quotes around the text, or write / for it"),
    (r"=\s*[A-Za-z]", 'text needs quotes around it, as in name = "text"'),
    (r"^\s*\w+\s*:", "write key = value, with an equals sign"),
)

_EXPECTED = {
    "missing": "is missing",
    "model_type": "should be a table, written [name] or { key = value }",
    "dict_type": "should be a table, written [name] or { key = value }",
    "tuple_type": "should be a list, written [a, b], or as [[name]] for tables",
    "list_type": "should be a list, written [a, b], or as [[name]] for tables",
    "string_type": "should be text in quotes",
    "float_parsing": "should be a number, such as 0.5",
    "int_parsing": "should be a whole number",
}


def not_one_of(value: object, allowed: Iterable[str]) -> str:
    """Say that `value` is not allowed, what is, and which of those was probably meant."""
    names = list(allowed)
    listed = ", ".join(names) if len(names) <= _MOST_LISTED else f"the {len(names)} known names"
    by_folded = {folded(name): name for name in names}
    close = difflib.get_close_matches(folded(str(value)), by_folded, n=1)
    guess = f" Did you mean '{by_folded[close[0]]}'?" if close else ""
    return f"{quoted(value)} is not one of {listed}.{guess}"


def quoted(value: object) -> str:
    text = repr(value)
    return text if len(text) <= _LONGEST_QUOTED else f"{text[:_LONGEST_QUOTED]}..."


def describe_syntax_error(error: tomllib.TOMLDecodeError, text: str) -> str:
    place = re.search(r" \(at (?:line (\d+), column \d+|end of document)\)", str(error))
    if place is None:
        return f"it is not valid TOML: {error}."
    lines = text.split("\n")
    number = int(place[1] or len(lines))
    line = lines[number - 1].strip()
    complaint = str(error)[: place.start()]
    if complaint.startswith(("Cannot overwrite", "Cannot declare")):
        cause = "this is given twice. A table that repeats takes double brackets: [[name]]"
    else:
        causes = (cause for pattern, cause in _SYNTAX_CAUSES if re.search(pattern, line))
        cause = next(causes, f"it is not valid TOML ({complaint.lower()})")
    return f"line {number}, {quoted(line)}: {cause}."


def describe_problem(problem: ErrorDetails, schema: type[BaseModel]) -> str:
    """One of pydantic's findings, as `malfunction 2: size: should be ...`."""
    kind, place, given = problem["type"], problem["loc"], problem["input"]
    if kind == "extra_forbidden":
        if len(place) > 1 and place[-1] in schema.model_fields:
            return _at(place[:-1], f"{place[-1]} belongs at the top, above the first [table].")
        keys = _keys_at(schema, place[:-1])
        return _at(place[:-1], f"the key {not_one_of(place[-1], keys)}")
    if kind == "literal_error" and (allowed := re.findall(r"'([^']*)'", problem["msg"])):
        return _at(place, not_one_of(given, allowed))
    sentence = _EXPECTED.get(kind) or re.sub(r"^(Value error, |Input )", "", problem["msg"])
    if kind not in ("missing", "value_error") and not isinstance(given, dict | list):
        sentence += f", not {quoted(given)}"
    return _at(place, sentence if sentence.endswith((".", "?")) else f"{sentence}.")


def in_schema_spelling(content: object, annotation: object) -> object:
    """Respell keys and fixed words that differ from the schema's only in case or punctuation."""
    options = _options(annotation)
    if isinstance(content, list):
        items = [get_args(option)[0] for option in options if get_origin(option) in (tuple, list)]
        return [in_schema_spelling(item, items) for item in content]
    if isinstance(content, str):
        fixed = [option for option in options if get_origin(option) is Literal]
        words = {folded(str(word)): word for option in fixed for word in get_args(option)}
        return content if str in options else words.get(folded(content), content)
    if isinstance(content, dict):
        return _table_in_schema_spelling(content, options)
    return content


def _table_in_schema_spelling(table: Mapping[str, object], options: list[object]) -> object:
    fields = _fields(options)
    entries = [get_args(option)[1] for option in options if get_origin(option) is dict]
    respelled: dict[str, object] = {}
    for key, value in table.items():
        if key not in fields and not entries:
            alike = (name for name in fields if folded(name) == folded(key))
            key = next((name for name in alike if name not in {*table, *respelled}), key)
        respelled[key] = in_schema_spelling(value, fields.get(key, entries))
    return respelled


def _options(annotation: object) -> list[object]:
    """The types that an annotation, or a list of them, allows."""
    if isinstance(annotation, list):
        return [option for member in annotation for option in _options(member)]
    if isinstance(annotation, TypeAliasType):
        return _options(annotation.__value__)
    origin = get_origin(annotation)
    if origin is Annotated:
        return _options(get_args(annotation)[0])
    if origin is None or origin in (Literal, tuple, list, dict):
        return [annotation]
    return _options(list(get_args(annotation)))


def _fields(options: list[object]) -> dict[str, list[object]]:
    fields: dict[str, list[object]] = {}
    for option in options:
        if isinstance(option, type) and issubclass(option, BaseModel):
            for name, field in option.model_fields.items():
                for key in getattr(field.validation_alias, "choices", [field.alias or name]):
                    fields.setdefault(key, []).append(field.annotation)
    return fields


def _keys_at(schema: type[BaseModel], place: Sequence[int | str]) -> list[str]:
    options: list[object] = [schema]
    for part in place:
        inner = [
            get_args(option)[-1 if get_origin(option) is dict else 0]
            for option in options
            if get_origin(option) in (tuple, list, dict)
        ]
        options = _options(_fields(options).get(str(part), inner)) or options
    return list(_fields(options))


def _at(place: Sequence[int | str], sentence: str) -> str:
    path = "".join(f" {part + 1}" if isinstance(part, int) else f": {part}" for part in place)
    return f"{path}: {sentence}".removeprefix(": ")


def folded(name: str) -> str:
    return re.sub(r"[\s_-]+", "_", name.strip().casefold())
