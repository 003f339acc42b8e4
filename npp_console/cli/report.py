"""`npp-console report`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from npp_console.cli.options import ForceOption, PlantOption
from npp_console.cli.table_options import (
    DatesOption,
    DecimalOption,
    DuplicatesOption,
    SheetOption,
    TimeOption,
    TimeScaleOption,
)


def report(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A recording or scenario.")],
    output: Annotated[
        Path,
        typer.Option(
            "--output",
            "-o",
            metavar="OUT",
            help=".html for an incident report; .csv or .h5 for the data with its results.",
        ),
    ],
    plant: PlantOption = None,
    units: Annotated[
        Literal["SI", "US"],
        typer.Option("--units", case_sensitive=False, help="The units of an incident report."),
    ] = "SI",
    force: ForceOption = False,
    time: TimeOption = None,
    time_scale: TimeScaleOption = None,
    dates: DatesOption = None,
    decimal: DecimalOption = None,
    duplicates: DuplicatesOption = None,
    sheet: SheetOption = None,
) -> None:
    """Write an incident report, or the data with its results."""
    from npp_console.cli.terminal import warn
    from npp_console.plant.files import refuse_to_overwrite
    from npp_console.plant.layout import TableLayout
    from npp_console.session.export import check_export_name
    from npp_console.session.interface import export, open_session

    check_export_name(output)
    if not force:
        refuse_to_overwrite(output)
    layout = TableLayout(
        time=time,
        time_scale=time_scale,
        dates=dates,
        decimal=decimal,
        duplicates=duplicates,
        sheet=sheet,
    )
    session = open_session(file, plant, layout=layout)
    for note in session.info.notes:
        warn(f"{file}: {note}")
    session.advance()
    export(session, output, units=units, overwrite=force)
