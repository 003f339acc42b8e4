"""Diagnosing many files: shared out among processes, and through the pipeline in batches.

Nothing heavy is imported here, so that the other processes start while this one still loads.
"""

import os
from collections.abc import Generator, Iterable
from functools import partial
from typing import TYPE_CHECKING

from npp_console.session.batch.processes import in_processes
from npp_console.session.batch.shares import rounds_of_shares

if TYPE_CHECKING:
    from npp_console.plant.layout import TableLayout
    from npp_console.session.batch.diagnoser import Diagnoser, Outcome

type File = str | os.PathLike[str]


def diagnose_files(
    files: Iterable[File],
    plant: File | None = None,
    *,
    layout: TableLayout | None = None,
    trace: bool = False,
) -> Generator[Outcome]:
    """One outcome for each file, in order: its diagnosis, or why it could not be read."""
    if isinstance(files, str):
        raise TypeError("diagnose_files takes a list of files. For one, use diagnose.")
    prepare = partial(_diagnoser, None if plant is None else os.fspath(plant), layout, trace)
    return in_processes(prepare, rounds_of_shares(os.fspath(file) for file in files))


def _diagnoser(plant: str | None, layout: TableLayout | None, trace: bool) -> Diagnoser:
    from npp_console.session.batch.diagnoser import Diagnoser

    return Diagnoser(plant, layout, trace)
