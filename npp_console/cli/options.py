"""Options that several commands share."""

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
ForceOption = Annotated[bool, typer.Option("--force", help="Replace a file that already exists.")]
