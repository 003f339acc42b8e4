"""The options that say how a table is read, for every command that reads one."""

from typing import Annotated, Literal

import typer

_PANEL = "How tables are read"

TimeOption = Annotated[
    str | None,
    typer.Option("--time", metavar="COLUMN", help="The time column.", rich_help_panel=_PANEL),
]
TimeScaleOption = Annotated[
    float | None,
    typer.Option(
        "--time-scale",
        metavar="SECONDS",
        min=1e-12,
        max=1e6,
        help="Seconds per unit of the time column.",
        rich_help_panel=_PANEL,
    ),
]
DatesOption = Annotated[
    Literal["day-first", "month-first"] | None,
    typer.Option("--dates", help="The order in dates such as 01/02/2024.", rich_help_panel=_PANEL),
]
DecimalOption = Annotated[
    Literal["point", "comma"] | None,
    typer.Option("--decimal", help="The decimal mark.", rich_help_panel=_PANEL),
]
DuplicatesOption = Annotated[
    Literal["first", "last"] | None,
    typer.Option(
        "--duplicates", help="Which of two columns with one name to read.", rich_help_panel=_PANEL
    ),
]
SheetOption = Annotated[
    str | None,
    typer.Option(
        "--sheet", metavar="NAME", help="The sheet or database table.", rich_help_panel=_PANEL
    ),
]
