"""Packing what holds a drill's answers. It stops a glance in a text editor, and is no cipher."""

import json
import zlib
from pathlib import Path

from pydantic import ValidationError

from npp_console.plant.errors import InputError, about
from npp_console.plant.files import Schema, check_version, file_size, replacing

_SIGNATURE = b"NPP Console\n"
_LARGEST_BYTES = 64 * 1024**2
_FORMAT = 1


def seal(content: Schema) -> bytes:
    return _SIGNATURE + zlib.compress(content.model_dump_json(exclude_none=True).encode())


def unseal[SchemaT: Schema](data: bytes, schema: type[SchemaT]) -> SchemaT:
    kind = schema.model_fields["type"].default
    if not data.startswith(_SIGNATURE):
        raise InputError(f"it is not an NPP Console {kind} file.")
    try:
        text = zlib.decompressobj().decompress(data.removeprefix(_SIGNATURE), _LARGEST_BYTES)
        header = json.loads(text)
        check_version(header["type"], header["format"], kind, _FORMAT)
        return schema.model_validate_json(text)
    except (zlib.error, ValidationError, ValueError, KeyError, TypeError, RecursionError) as error:
        raise InputError("it is damaged, or was not copied to its end.") from error


def write_sealed(path: Path, content: Schema) -> None:
    with replacing(path) as temporary:
        temporary.write_bytes(seal(content))


def read_sealed[SchemaT: Schema](path: Path, schema: type[SchemaT]) -> SchemaT:
    with about(path.name):
        if file_size(path) > _LARGEST_BYTES:
            raise InputError(f"it is larger than the limit of {_LARGEST_BYTES // 1024**2} MB.")
        return unseal(path.read_bytes(), schema)
