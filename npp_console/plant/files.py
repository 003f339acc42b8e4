"""Reading and writing our TOML formats, and writing any file safely."""

import os
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

from npp_console.plant.errors import InputError


class Schema(BaseModel):
    """Base of every table in our TOML formats: unknown keys are mistakes, not extensions."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)


SchemaT = TypeVar("SchemaT", bound=Schema)


def read_toml(path: Path, schema: type[SchemaT]) -> SchemaT:
    try:
        return schema.model_validate(tomllib.loads(path.read_text(encoding="utf-8-sig")))
    except (OSError, UnicodeDecodeError, tomllib.TOMLDecodeError, ValidationError) as error:
        raise InputError(f"{path.name}: {error}") from error


def write_toml(path: Path, content: Schema) -> None:
    import tomli_w

    with replacing(path) as temporary:
        text = tomli_w.dumps(content.model_dump(mode="json", exclude_none=True, by_alias=True))
        temporary.write_text(text, encoding="utf-8")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a temporary name that becomes `path` on success, so a crash never leaves half a file."""
    temporary = path.with_name(f".{path.stem}.{os.getpid()}.part{path.suffix}")
    try:
        yield temporary
        temporary.replace(path)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror or error}") from error
    finally:
        temporary.unlink(missing_ok=True)
