"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

PlantOption = Annotated[
    str | None,
    typer.Option(
        "--plant",
        metavar="ID|FOLDER",
        help="A built-in plant or a plant's folder. By default the file's columns choose.",
    ),
]
ModelOption = Annotated[
    Path | None,
    typer.Option("--model", metavar="FILE", help="Score this model instead of the plant's own."),
]
ForceOption = Annotated[bool, typer.Option("--force", help="Replace a file that already exists.")]
