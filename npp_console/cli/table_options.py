"""The options that say how a table is read, for every command that reads one."""

from annotationlib import Format
from collections.abc import Callable
from functools import wraps
from inspect import Parameter, signature
from typing import Annotated, Literal

import typer

type Command = Callable[..., None]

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

_OPTIONS = {
    "time": TimeOption,
    "time_scale": TimeScaleOption,
    "dates": DatesOption,
    "decimal": DecimalOption,
    "duplicates": DuplicatesOption,
    "sheet": SheetOption,
}


def reads_tables(*, sheets: bool = True) -> Callable[[Command], Command]:
    """Offer these options in place of a command's `layout`, which is then made from them."""
    options = {name: kind for name, kind in _OPTIONS.items() if sheets or name != "sheet"}

    def with_options(command: Command) -> Command:
        @wraps(command)
        def run(**arguments: object) -> None:
            from npp_console.plant.layout import TableLayout

            given = {name: arguments.pop(name, None) for name in options}
            command(**arguments, layout=TableLayout.model_validate(given))

        own = signature(command, annotation_format=Format.FORWARDREF)
        parameters = [one for one in own.parameters.values() if one.name != "layout"] + [
            Parameter(name, Parameter.KEYWORD_ONLY, default=None, annotation=kind)
            for name, kind in options.items()
        ]
        # Typer learns a command's options from these two.
        vars(run)["__signature__"] = own.replace(parameters=parameters)
        run.__annotations__ = {one.name: one.annotation for one in parameters}
        return run

    return with_options
