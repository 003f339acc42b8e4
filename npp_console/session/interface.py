"""The Python interface. `npp_console` itself hands these out, on first use."""

from os import fspath
from pathlib import Path

from npp_console.plant.errors import InputError
from npp_console.plant.files import check_writable
from npp_console.plant.layout import TableLayout
from npp_console.plant.units import UnitSystem
from npp_console.session.batch import File, diagnose_files
from npp_console.session.export import prepare_export
from npp_console.session.requests import OpenFile
from npp_console.session.session import Session
from npp_console.session.summary import Diagnosis


def diagnose(
    file: File, plant: File | None = None, *, layout: TableLayout | None = None
) -> Diagnosis:
    """Diagnose one recording or scenario, with its trace. A bad file raises InputError."""
    (outcome,) = diagnose_files([file], plant, layout=layout, trace=True)
    if isinstance(outcome, InputError):
        raise outcome
    return outcome


def open_session(
    file: File, plant: File | None = None, *, layout: TableLayout | None = None
) -> Session:
    """Open a recording or a scenario at its start, to advance it and give it commands."""
    return OpenFile(Path(file), None if plant is None else fspath(plant), layout).open()


def export(
    source: File | Session, to: File, *, units: UnitSystem = "SI", overwrite: bool = False
) -> None:
    """Write an incident report (.html), or the readings with their results (.csv or .h5).

    A file is diagnosed to its end first; a session is written as far as it has come.
    """
    check_writable(Path(to), overwrite)
    if not isinstance(source, Session):
        source = open_session(source)
        source.advance()
    prepare_export(source, Path(to), units=units)()
