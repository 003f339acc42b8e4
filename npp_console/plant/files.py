"""Reading and writing our TOML formats, and writing any file safely."""

import math
import os
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from numbers import Integral
from pathlib import Path
from typing import get_args

from pydantic import BaseModel, ConfigDict, ValidationError

from npp_console.plant.errors import InputError, about
from npp_console.plant.typed_input import (
    describe_problem,
    describe_syntax_error,
    in_schema_spelling,
    quoted,
)
from npp_console.plant.typed_input import not_one_of as not_one_of

MAX_TOML_BYTES = 4 * 1024**2

# A lone degree sign is valid in most code pages, so only the Western one is a candidate.
# Tags and numbers are ASCII in the others too, and come through it unharmed.
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252", "latin_1"]


class Schema(BaseModel):
    """Base of every table in our TOML formats: unknown keys are mistakes, not extensions."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)


def read_toml[SchemaT: Schema](path: Path, schema: type[SchemaT]) -> SchemaT:
    return parse_toml(read_text(path), schema, source=path.name)


def read_text(path: Path) -> str:
    """The text of a file that a person may have typed."""
    with about(path.name):
        if file_size(path) > MAX_TOML_BYTES:
            raise InputError(f"it is larger than the limit of {MAX_TOML_BYTES // 1024**2} MB.")
        return decode(path.read_bytes()).replace("\r\n", "\n").replace("\r", "\n")


def parse_toml[SchemaT: Schema](text: str, schema: type[SchemaT], source: str) -> SchemaT:
    with about(source):
        try:
            content = tomllib.loads(text)
        except tomllib.TOMLDecodeError as error:
            raise InputError(describe_syntax_error(error, text)) from error
        except (RecursionError, ValueError) as error:
            raise InputError("it nests too deeply, or holds a number that is too long.") from error
        with suppress(ValidationError):
            return schema.model_validate(content)
        return _validate_as_typed(content, schema)


def _validate_as_typed[SchemaT: Schema](content: object, schema: type[SchemaT]) -> SchemaT:
    content = in_schema_spelling(content, schema)
    fields = schema.model_fields
    if isinstance(content, dict) and "format" in fields:
        kind = fields["type"].default if "type" in fields else schema.__name__.lower()
        newest = max(get_args(fields["format"].annotation), default=1)
        check_version(content.get("type", kind), content.get("format", newest), kind, newest)
    try:
        return schema.model_validate(content)
    except ValidationError as error:
        # A misspelt key is also reported as a missing one; the misspelling says more.
        problem = min(error.errors(), key=lambda found: found["type"] != "extra_forbidden")
        raise InputError(describe_problem(problem, schema)) from error


def check_version(found_type: object, found_format: object, wanted_type: str, newest: int) -> None:
    """The one version check, for every format of ours."""
    if not isinstance(found_type, str) or found_type != wanted_type:
        other = f": its type is {quoted(found_type)}" if isinstance(found_type, str) else ""
        raise InputError(f"it is not an NPP Console {wanted_type} file{other}.")
    if not isinstance(found_format, Integral) or int(found_format) < 1:
        raise InputError(f"format: should be the whole number {newest}, without quotes.")
    if int(found_format) > newest:
        raise InputError(
            f"it is in format {found_format}, from a newer version of NPP Console. This version "
            f"reads {wanted_type} files up to format {newest}: upgrade to open it."
        )


def file_size(path: Path) -> int:
    """The size of a file, after checking that it is one."""
    if path.is_dir():
        raise InputError("it is a folder, not a file.")
    if not path.is_file():
        raise InputError("it is not a regular file." if path.exists() else "there is no such file.")
    return path.stat().st_size


def decode(data: bytes) -> str:
    if data.isascii() and b"\0" not in data:
        return data.decode()
    from charset_normalizer import from_bytes

    readings = from_bytes(data, cp_isolation=_ENCODINGS, threshold=math.inf)
    if not readings:
        raise InputError("it is not text. Save it as UTF-8.")
    # A table has too few words to judge by, so the first encoding that fits is taken.
    return str(min(readings, key=lambda reading: _ENCODINGS.index(reading.encoding)))


def write_toml(path: Path, content: Schema) -> None:
    import tomli_w

    plain = content.model_dump(mode="json", exclude_none=True, by_alias=True)
    write_text(path, tomli_w.dumps(plain))


def write_text(path: Path, text: str) -> None:
    with replacing(path) as temporary:
        temporary.write_text(text, encoding="utf-8")


def check_writable(path: Path, overwrite: bool) -> None:
    """Call it before the work, so that none is lost at the last step."""
    _require_folder_of(path)
    if path.is_dir():
        raise InputError(f"Cannot write {path}: it is a folder.")
    if not overwrite:
        refuse_to_overwrite(path)


def refuse_to_overwrite(path: Path) -> None:
    if path.exists():
        raise InputError(f"{path} already exists. Choose another name, or replace it with --force.")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a temporary name that becomes `path` on success: a crash never leaves half a file."""
    _require_folder_of(path)
    temporary = path.with_name(f".{path.stem}.{os.getpid()}.part{path.suffix}")
    try:
        yield temporary
        temporary.replace(path)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror or error}") from error
    finally:
        with suppress(OSError):
            temporary.unlink()


def _require_folder_of(path: Path) -> None:
    if not path.parent.is_dir():
        raise InputError(f"Cannot write {path}: there is no folder {path.parent}.")
