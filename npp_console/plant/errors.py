"""The one error that users are meant to read."""

from collections.abc import Iterator
from contextlib import contextmanager


class InputError(Exception):
    """Something a user gave us cannot be used. The message names the cause, in plain words."""


@contextmanager
def about(source: str) -> Iterator[None]:
    """Put the name of the file being read in front of whatever goes wrong with it."""
    try:
        yield
    except InputError as error:
        error.args = (f"{source}: {error}",)
        raise
    except OSError as error:
        raise InputError(f"{source}: it cannot be read ({error.strerror or error}).") from error
