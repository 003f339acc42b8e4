"""`npp-console follow`."""

import json
from contextlib import closing, suppress
from pathlib import Path
from time import sleep
from typing import TYPE_CHECKING, Annotated

import typer

from npp_console.cli.options import PlantOption
from npp_console.cli.table_options import reads_tables
from npp_console.cli.terminal import warn

if TYPE_CHECKING:
    from npp_console.plant.layout import TableLayout

_POLL_SECONDS = 0.1


@reads_tables(sheets=False)
def follow(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A table that is being written.")],
    plant: PlantOption = None,
    record: Annotated[
        Path | None,
        typer.Option(
            "--record", metavar="RUN.sqlite", help="Where to record; by default your data folder."
        ),
    ] = None,
    until_stale: Annotated[
        bool, typer.Option("--until-stale", help="Exit when the feed stops or freezes.")
    ] = False,
    *,
    layout: TableLayout,
) -> None:
    """Diagnose a table while it is written, as lines of JSON, until Ctrl+C."""
    from threadpoolctl import threadpool_limits

    from npp_console.session.feed_lines import FeedLines
    from npp_console.session.requests import FollowFile

    feed = FeedLines(FollowFile(file, plant, layout, record))
    # Further threads would only spin between these small matrices.
    with closing(feed), suppress(KeyboardInterrupt), threadpool_limits(1):
        while not (until_stale and feed.stale):
            pause = _POLL_SECONDS
            for line in feed.poll():
                pause = 0
                print(json.dumps(line, allow_nan=False), flush=True)
                for note in line.get("warnings", ()):
                    warn(f"{file}: {note}")
            sleep(pause)
