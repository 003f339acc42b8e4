"""`npp-console [FILE]`: the window."""

from pathlib import Path
from typing import Annotated

import typer

from npp_console.cli.options import PlantOption
from npp_console.plant.errors import InputError


def open_console(
    file: Annotated[
        Path | None, typer.Argument(metavar="[FILE]", help="A recording, scenario or drill.")
    ] = None,
    plant: PlantOption = None,
) -> None:
    """Open the console; this is what no command means."""
    from npp_console.cli.desktop import has_display, require_qt_libraries

    if file is not None and not file.suffix and not file.exists():
        raise InputError(f"{file} is neither a command nor a file. See npp-console --help.")
    if not has_display():
        raise InputError("There is no display, so the window cannot open.")
    require_qt_libraries()

    from npp_console.ui.app import run_console

    raise typer.Exit(run_console(file, plant))
