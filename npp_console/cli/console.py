"""`npp-console [FILE]`: the window."""

from pathlib import Path
from typing import Annotated

import typer

from npp_console.cli.options import PlantOption
from npp_console.cli.terminal import warn
from npp_console.plant.errors import InputError

_SAMPLE = "recordings/tube_rupture.h5"


def open_console(
    file: Annotated[
        Path | None, typer.Argument(metavar="[FILE]", help="A recording, scenario or drill.")
    ] = None,
    plant: PlantOption = None,
    follow: Annotated[
        bool, typer.Option("--follow", help="FILE is a table that is still being written.")
    ] = False,
) -> None:
    """Open the console; this is what no command means."""
    from npp_console.cli.desktop import has_display, require_qt_libraries

    if follow and file is None:
        raise InputError("--follow needs a FILE.")
    if file is not None and not file.suffix and not file.exists():
        raise InputError(f"{file} is neither a command nor a file. See npp-console --help.")
    if not has_display():
        if follow:
            raise InputError("There is no display. `npp-console follow` works in a terminal.")
        _diagnose_instead(file, plant)
    require_qt_libraries()

    from npp_console.ui.app import run_console

    raise typer.Exit(run_console(file, plant, follow))


def _diagnose_instead(file: Path | None, plant: str | None) -> None:
    from npp_console.cli.diagnose import diagnose
    from npp_console.drills.drill import is_drill_file
    from npp_console.plant.shipped import shipped_folder

    if file is not None and is_drill_file(file):
        raise InputError("There is no display, and a drill needs the window.")
    subject = f"the sample {_SAMPLE}" if file is None else file
    warn(f"There is no display, so the window cannot open. Diagnosing {subject} here instead.")
    diagnose(files=[str(file or shipped_folder("sample_runs") / _SAMPLE)], plant=plant)
