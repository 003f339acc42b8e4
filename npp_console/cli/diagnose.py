"""`npp-console diagnose`."""

import json
import sys
from typing import Annotated

import typer

from npp_console.cli.options import PlantOption
from npp_console.cli.table_options import (
    DatesOption,
    DecimalOption,
    DuplicatesOption,
    SheetOption,
    TimeOption,
    TimeScaleOption,
)
from npp_console.plant.errors import InputError


def diagnose(
    files: Annotated[list[str], typer.Argument(metavar="FILE", help="Recordings or scenarios.")],
    plant: PlantOption = None,
    as_json: Annotated[bool, typer.Option("--json", help="One line of JSON a file.")] = False,
    trace: Annotated[
        bool, typer.Option("--trace", help="With --json: the results of every step too.")
    ] = False,
    time: TimeOption = None,
    time_scale: TimeScaleOption = None,
    dates: DatesOption = None,
    decimal: DecimalOption = None,
    duplicates: DuplicatesOption = None,
    sheet: SheetOption = None,
) -> None:
    """Name each file's event, its procedures and any failed sensors."""
    if trace and not as_json:
        raise InputError("--trace needs --json.")

    from npp_console.cli.terminal import print_diagnosis, warn
    from npp_console.plant.layout import TableLayout
    from npp_console.session.batch import diagnose_files

    layout = TableLayout(
        time=time,
        time_scale=time_scale,
        dates=dates,
        decimal=decimal,
        duplicates=duplicates,
        sheet=sheet,
    )
    failed = False
    for outcome in diagnose_files(files, plant, layout=layout, trace=trace):
        if isinstance(outcome, InputError):
            failed = True
            warn(str(outcome))
            continue
        for warning in outcome.warnings:
            warn(f"{outcome.file}: {warning}")
        if as_json:
            print(json.dumps(outcome.to_dict(), allow_nan=False))
        else:
            print_diagnosis(outcome)
        sys.stdout.flush()
    raise typer.Exit(int(failed))
