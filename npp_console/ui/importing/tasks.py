"""What the dialogs have done in another process. Nothing here imports Qt."""

from collections.abc import Callable
from dataclasses import dataclass
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Protocol

from npp_console.learning.own_plant.request import TrainingRequest
from npp_console.plant.catalog import load_plant
from npp_console.plant.errors import InputError
from npp_console.plant.layout import TableLayout
from npp_console.runs.mappings import ColumnMapping, remember_mapping
from npp_console.runs.opening import headings_of, open_run, open_table
from npp_console.runs.proposal import Pairing, Preview, preview_table, propose_mapping

type Report = Callable[[object], None]


class Task(Protocol):
    def __call__(self, report: Report) -> object: ...


def run_task(task: Task, connection: Connection) -> None:
    try:
        result = task(lambda content: connection.send(("reported", content)))
    except InputError as error:
        connection.send(("failed", str(error)))
    else:
        connection.send(("finished", result))


@dataclass(frozen=True)
class Proposals:
    preview: Preview
    by_plant: dict[str, dict[str, Pairing]]


@dataclass(frozen=True)
class Propose:
    path: Path
    layout: TableLayout
    plants: tuple[str, ...]

    def __call__(self, report: Report) -> Proposals:
        preview = preview_table(self.path, self.layout)
        by_plant = {name: propose_mapping(preview, load_plant(name).plant) for name in self.plants}
        return Proposals(preview, by_plant)


@dataclass(frozen=True)
class Confirm:
    """A mapping is remembered only once the file has been read with it."""

    path: Path
    mapping: ColumnMapping
    remember: bool

    def __call__(self, report: Report) -> ColumnMapping:
        layout = self.mapping.layout
        open_run(self.path, load_plant(self.mapping.plant), layout=layout)
        if self.remember:
            remember_mapping(headings_of(open_table(self.path, layout)), self.mapping)
        return self.mapping


@dataclass(frozen=True)
class Train:
    """Reports a (stage, share) pair for progress, and text for the log."""

    request: TrainingRequest

    def __call__(self, report: Report) -> None:
        from npp_console.learning.own_plant.making import make_plant

        make_plant(self.request, _Relay(report))


@dataclass(frozen=True)
class _Relay:
    report: Report

    def progress(self, stage: str, share: float) -> None:
        self.report((stage, share))

    def warn(self, text: str) -> None:
        self.report(f"Warning: {text}")

    def tell(self, text: str) -> None:
        self.report(text)
