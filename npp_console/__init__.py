"""Live accident diagnosis and operator training for pressurized water reactors."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from npp_console.plant.errors import InputError
    from npp_console.plant.layout import TableLayout
    from npp_console.session.batch import diagnose_files
    from npp_console.session.interface import diagnose, export, open_session

__all__ = ["InputError", "TableLayout", "diagnose", "diagnose_files", "export", "open_session"]

# Imported on first use, so that the command line and the window start quickly.
_MODULES = {
    "InputError": "plant.errors",
    "TableLayout": "plant.layout",
    "diagnose": "session.interface",
    "diagnose_files": "session.batch",
    "export": "session.interface",
    "open_session": "session.interface",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
