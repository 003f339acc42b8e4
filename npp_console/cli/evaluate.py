"""`npp-console evaluate`: score a model on labelled runs."""

from pathlib import Path
from typing import Annotated, cast

import typer

from npp_console.cli.options import ForceOption, ModelOption, PlantOption
from npp_console.cli.terminal import printable, show_progress, warn
from npp_console.plant.errors import InputError


def evaluate(
    folder: Annotated[
        Path | None,
        typer.Argument(
            metavar="[FOLDER]",
            help="NPPAD's folder, or labelled runs. Without it, new runs are simulated.",
        ),
    ] = None,
    plant: PlantOption = None,
    model: ModelOption = None,
    fold: Annotated[
        int | None,
        typer.Option(metavar="0-3", help="Score one fold of FOLDER; baselines train on the rest."),
    ] = None,
    runs: Annotated[
        int | None,
        typer.Option(min=1, max=100_000, metavar="COUNT", help="How many runs to score."),
    ] = None,
    repeats: Annotated[
        int,
        typer.Option(min=1, max=100, metavar="COUNT", help="Draws of noise and faults for a run."),
    ] = 1,
    seed: Annotated[
        int, typer.Option(min=0, metavar="NUMBER", help="Chooses those draws, and simulated runs.")
    ] = 0,
    condition: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME",
            help="Only this one, of clean, noise-1, noise-3, noise-5, plant-like, 1-fault and "
            "3-faults. May be repeated.",
        ),
    ] = None,
    section: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME",
            help="Only this one, of conditions, whole, cut, masked, untaught, pairs, sequels, odd, "
            "manoeuvres, healthy and long. May be repeated.",
        ),
    ] = None,
    hours: Annotated[
        float, typer.Option(min=0.1, max=23, metavar="HOURS", help="The length of a long run.")
    ] = 8.0,
    baselines: Annotated[
        bool,
        typer.Option("--baselines", help="Train boosted trees and paper 1's recipe beside it."),
    ] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON instead of tables.")] = False,
    output: Annotated[
        list[Path] | None,
        typer.Option(
            "-o",
            "--output",
            metavar="FILE",
            help="Also write .html, .json or .md. May be repeated.",
        ),
    ] = None,
    export: Annotated[
        Path | None,
        typer.Option(metavar="FILE.h5", help="Write training and test arrays instead of scoring."),
    ] = None,
    force: ForceOption = False,
) -> None:
    """Score a model under noise, failed sensors and events that it never saw."""
    from npp_console.learning.evaluation import Benchmark, as_markdown, write_report, writing
    from npp_console.learning.evaluation.benchmark import SECTIONS
    from npp_console.learning.evaluation.cases import Section
    from npp_console.plant.files import check_writable

    if export and (output or as_json or baselines or model):
        raise InputError(
            "--export scores nothing, so it takes no -o, --json, --baselines or --model."
        )
    for path in output or ():
        writing.format_of(path)
    for path in [export] if export else output or ():
        check_writable(path, force)
    benchmark = Benchmark(
        folder, plant, fold=fold, count=runs, conditions=condition or (), repeats=repeats, seed=seed
    )
    if export:
        benchmark.export(export)
        return

    classifiers = None
    if baselines:
        from npp_console.learning.evaluation.baselines import our_baselines

        classifiers = our_baselines()
    sections = cast(list[Section], section) or SECTIONS
    report = benchmark.evaluate(
        classifiers, model=model, sections=sections, hours=hours, progress=show_progress
    )
    if as_json:
        print(writing.as_json(report), end="", flush=True)
    else:
        print(*map(printable, as_markdown(report).splitlines()), sep="\n", flush=True)
    # The tables have scrolled the report's own copy of these out of sight.
    for warning in report.warnings:
        warn(warning)
    for path in output or ():
        write_report(report, path)
