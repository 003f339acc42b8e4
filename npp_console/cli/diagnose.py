"""`npp-console diagnose`."""

import json
from contextlib import closing
from typing import TYPE_CHECKING, Annotated

import typer

from npp_console.cli.options import PlantOption
from npp_console.cli.printout import printout
from npp_console.cli.table_options import reads_tables
from npp_console.cli.terminal import warn
from npp_console.plant.errors import InputError

if TYPE_CHECKING:
    from npp_console.plant.layout import TableLayout


@reads_tables()
def diagnose(
    files: Annotated[list[str], typer.Argument(metavar="FILE", help="Recordings or scenarios.")],
    plant: PlantOption = None,
    as_json: Annotated[bool, typer.Option("--json", help="One line of JSON a file.")] = False,
    trace: Annotated[
        bool, typer.Option("--trace", help="With --json: the results of every step too.")
    ] = False,
    *,
    layout: TableLayout,
) -> None:
    """Name each file's event, its procedures and any failed sensors."""
    if trace and not as_json:
        raise InputError("--trace needs --json.")

    from npp_console.session.batch import diagnose_files
    from npp_console.session.batch.processes import collect_garbage_seldom

    collect_garbage_seldom()
    failed = False
    with closing(diagnose_files(files, plant, layout=layout, trace=trace)) as outcomes:
        for outcome in outcomes:
            if isinstance(outcome, InputError):
                failed = True
                warn(str(outcome))
                continue
            for warning in outcome.warnings:
                warn(f"{outcome.file}: {warning}")
            text = json.dumps(outcome.to_dict(), allow_nan=False) if as_json else printout(outcome)
            print(text, flush=True)
    raise typer.Exit(int(failed))
