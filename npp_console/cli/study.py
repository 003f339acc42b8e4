"""`npp-console study`: repeat one of the two papers on the built-in plant."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from npp_console.cli.options import ModelOption
from npp_console.cli.terminal import show_progress


def study(
    name: Annotated[
        Literal["noise", "sensor-faults"],
        typer.Argument(metavar="noise|sensor-faults", help="Paper 1 or paper 2."),
    ],
    output: Annotated[
        Path | None,
        typer.Option(
            "-o",
            "--output",
            metavar="FOLDER",
            help="For tables and figures. By default study-NAME.",
        ),
    ] = None,
    model: ModelOption = None,
    last_row: Annotated[
        bool,
        typer.Option(
            "--last-row", help="In a finished study's folder, redo only our model's rows."
        ),
    ] = False,
    quick: Annotated[
        bool, typer.Option("--quick", help="Go through every step in seconds, on next to no data.")
    ] = False,
    force: Annotated[
        bool, typer.Option("--force", help="Write into a folder that already holds files.")
    ] = False,
) -> None:
    """Repeat a paper on the built-in plant, and print its tables beside the published ones."""
    from npp_console.learning.evaluation import as_markdown
    from npp_console.learning.studies.noise.study import NoiseStudy
    from npp_console.learning.studies.sensor_faults.study import SensorFaultStudy
    from npp_console.learning.studies.study import renew_last_rows, run_study

    chosen = NoiseStudy(quick) if name == NoiseStudy.name else SensorFaultStudy(quick)
    output = output or Path(f"study-{name}")
    if last_row:
        report = renew_last_rows(chosen, output, model, show_progress)
    else:
        report = run_study(chosen, output, model, force, show_progress)
    print(as_markdown(report), end="", flush=True)
    show_progress(f"The tables and figures are in {output}.")
