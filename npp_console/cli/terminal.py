"""Warnings and progress, which go to standard error."""

import sys
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.progress import Progress


def printable(text: str) -> str:
    """One line, in which a name from a user's file cannot send the terminal commands."""
    return "".join(letter if letter.isprintable() else " " for letter in text)


def warn(text: str) -> None:
    print(f"npp-console: {printable(text)}", file=sys.stderr, flush=True)


def show_progress(text: str) -> None:
    print(printable(text), file=sys.stderr, flush=True)


def progress_bar() -> Progress:
    from rich.console import Console
    from rich.progress import Progress

    return Progress(console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty())
