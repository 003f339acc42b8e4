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
TimeOption = Annotated[
    str | None, typer.Option("--time", metavar="COLUMN", help="The column that holds the time.")
]
TimeScaleOption = Annotated[
    float | None,
    typer.Option(
        "--time-scale", metavar="SECONDS_PER_UNIT", help="Seconds in one unit of the time column."
    ),
]
ForceOption = Annotated[bool, typer.Option("--force", help="Replace a file that already exists.")]
