"""The one error that is meant for users."""

from .phrases import Phrase


class InputError(Exception):
    """What was asked for cannot be done. The message names the cause and is shown as it is."""


def describe_error(error: Exception) -> str:
    """Why reading stopped: on bad input, or on a bug of ours."""
    if isinstance(error, InputError):
        return error.args[0] if isinstance(error.args[0], str) else str(error)
    if isinstance(error, OSError):
        return str(error)
    return Phrase("Reading stopped on a bug in paddlelogview: {error}", error=repr(error))
