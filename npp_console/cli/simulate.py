"""`npp-console simulate` and `npp-console dataset`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from npp_console.cli.options import ForceOption
from npp_console.cli.terminal import progress_bar, warn
from npp_console.plant.errors import InputError


def simulate(
    scenario_file: Annotated[Path, typer.Argument(metavar="SCENARIO.toml")],
    output: Annotated[
        Path,
        typer.Option(
            "--output",
            "-o",
            metavar="RUN.h5|RUN.csv",
            help="HDF5 keeps true values, the label and the scenario; CSV only the readings.",
        ),
    ],
    force: ForceOption = False,
) -> None:
    """Run a scenario on the built-in plant, and write the run."""
    from npp_console.plant.files import check_writable
    from npp_console.runs.writing import HDF5_SUFFIXES, write_run
    from npp_console.simulator import batch
    from npp_console.simulator.scenario import load_scenario

    scenario = load_scenario(scenario_file)
    if output.suffix.lower() not in (*HDF5_SUFFIXES, ".csv"):
        raise InputError(f"Cannot write {output}: a run's name must end in .h5 or .csv.")
    check_writable(output, force)
    with progress_bar() as bar:
        task = bar.add_task("Simulating", total=scenario.duration)
        (run,) = batch.simulate([scenario], lambda done: bar.update(task, completed=done))
    write_run(run, output)
    for note in run.notes:
        warn(note)
    print(f"Wrote {output}: {run.time[-1]:g} s of {len(run.tags)} instruments.")


def dataset(
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FOLDER", help="A new or empty folder.")
    ],
    runs: Annotated[
        int, typer.Option(min=1, max=10_000, metavar="COUNT", help="Runs of each event.")
    ] = 20,
    events: Annotated[
        list[str] | None,
        typer.Option(
            "--event",
            metavar="ID",
            help="An event, or 'normal'; repeat it for more. By default all of them.",
        ),
    ] = None,
    seconds: Annotated[
        int,
        typer.Option(min=10, max=28_800, metavar="S", help="From the event to the end of a run."),
    ] = 900,
    noise: Annotated[
        float, typer.Option(min=0, max=0.5, metavar="SHARE", help="0.01 is 1 % of each reading.")
    ] = 0.0,
    crews: Annotated[
        float, typer.Option(min=0, max=1, metavar="SHARE", help="Runs in which a crew responds.")
    ] = 0.0,
    failed_channels: Annotated[
        float,
        typer.Option(min=0, max=1, metavar="SHARE", help="Runs with a failed control channel."),
    ] = 0.0,
    seed: Annotated[int, typer.Option(min=0, metavar="NUMBER")] = 0,
    file_format: Annotated[Literal["h5", "csv"], typer.Option("--format")] = "h5",
) -> None:
    """Write a labelled data set of random scenarios, on all cores."""
    import math

    from npp_console.plant.files import not_one_of
    from npp_console.simulator.dataset import LABELS_FILE, write_dataset
    from npp_console.simulator.sampling import Mix

    if math.isnan(noise + crews + failed_channels):
        raise InputError("--noise, --crews and --failed-channels take numbers.")
    known = Mix().events
    for event in events or ():
        if event not in known:
            raise InputError(f"--event: {not_one_of(event, known)}")
    mix = Mix(
        events=tuple(dict.fromkeys(events or known)),
        after=seconds,
        noise=noise,
        crews=crews,
        failed_channels=failed_channels,
    )
    count = runs * len(mix.events)
    with progress_bar() as bar:
        task = bar.add_task("Simulating", total=count)
        for written in write_dataset(output, count, seed, mix, f".{file_format}"):
            bar.update(task, completed=written)
    print(f"Wrote {count} runs and {LABELS_FILE} to {output}.")
