"""`npp-console report`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from npp_console.cli.options import ForceOption, PlantOption
from npp_console.cli.table_options import reads_tables
from npp_console.cli.terminal import warn

if TYPE_CHECKING:
    from npp_console.plant.layout import TableLayout


@reads_tables()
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
    *,
    layout: TableLayout,
) -> None:
    """Write an incident report, or the data with its results."""
    from npp_console.plant.files import check_writable
    from npp_console.session.export import check_export_name
    from npp_console.session.interface import export, open_session

    check_export_name(output)
    check_writable(output, force)
    session = open_session(file, plant, layout=layout)
    for note in session.info.notes:
        warn(f"{file}: {note}")
    session.advance()
    export(session, output, units=units, overwrite=force)
