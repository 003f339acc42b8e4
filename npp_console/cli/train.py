"""`npp-console train`: a plant folder from a folder of labelled runs."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from npp_console.cli.table_options import reads_tables
from npp_console.cli.terminal import printable
from npp_console.plant.errors import InputError

if TYPE_CHECKING:
    from npp_console.plant.layout import TableLayout


class _Terminal:
    """Progress rewrites one line on a terminal, and takes a line for each quarter in a log."""

    def __init__(self) -> None:
        self._is_live = sys.stderr.isatty()
        self._shown = ""

    def progress(self, stage: str, share: float) -> None:
        steps = 100 if self._is_live else 4
        text = f"{stage}: {int(share * steps) * 100 // steps} %"
        if text != self._shown:
            self._shown = text
            end = "\r" if self._is_live else "\n"
            print(f"{text:<20}" if self._is_live else text, end=end, file=sys.stderr, flush=True)

    def warn(self, text: str) -> None:
        print(f"Warning: {_printable_lines(text)}", file=sys.stderr, flush=True)

    def tell(self, text: str) -> None:
        if self._is_live:
            print(" " * len(self._shown), end="\r", file=sys.stderr, flush=True)
        print(_printable_lines(text), flush=True)


def _printable_lines(text: str) -> str:
    return "\n".join(map(printable, text.split("\n")))


@reads_tables()
def train(
    folder: Annotated[
        Path,
        typer.Argument(
            metavar="FOLDER", help="One subfolder of runs for each event; 'normal' has no event."
        ),
    ],
    output: Annotated[
        Path, typer.Option("-o", "--output", metavar="PLANT_FOLDER", help="Where the plant goes.")
    ],
    labels: Annotated[
        Path | None,
        typer.Option(
            metavar="TABLE",
            help="Each run's file, event and start. By default FOLDER/labels.csv, if there is one.",
        ),
    ] = None,
    retrain: Annotated[
        bool, typer.Option("--retrain", help="Keep the edited plant.toml, and replace its model.")
    ] = False,
    force: Annotated[
        bool, typer.Option("--force", help="Replace a plant that is already there.")
    ] = False,
    updates: Annotated[
        int | None,
        typer.Option(min=1, metavar="COUNT", help="How long to train. Time grows in proportion."),
    ] = None,
    filter_kind: Annotated[
        Literal["gaussian", "moving_average", "triangular", "savitzky_golay"] | None,
        typer.Option("--filter", help="The smoothing filter; gaussian by default."),
    ] = None,
    repair: Annotated[
        Literal["estimate", "decay"] | None,
        typer.Option(help="What replaces a failed sensor: its estimate, or GRU-D's decay."),
    ] = None,
    *,
    layout: TableLayout,
) -> None:
    """Draft a plant from your own runs, train its model and score it."""
    from npp_console.learning.own_plant.making import make_plant
    from npp_console.learning.own_plant.request import USUAL_UPDATES, TrainingRequest

    if retrain and force:
        raise InputError("--retrain keeps plant.toml and --force replaces it. Give only one.")
    request = TrainingRequest(
        folder,
        output,
        layout,
        labels,
        if_present="retrain" if retrain else "replace" if force else "refuse",
        updates=updates or USUAL_UPDATES,
        filter=filter_kind,
        repair=repair,
    )
    make_plant(request, _Terminal())
