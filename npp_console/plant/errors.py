"""The one error that users are meant to read."""


class InputError(Exception):
    """Something a user gave us cannot be used. The message names the cause, in plain words."""
