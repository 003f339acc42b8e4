"""Refusals that a user can settle by saying how the file is to be read."""

from npp_console.plant.errors import InputError


class LayoutError(InputError):
    """The table is ambiguous: an option, or the mapping dialog, settles it."""


class NoPlantError(LayoutError):
    """The table can be read, but its columns or units fit no plant."""
