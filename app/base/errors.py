"""The one error that is meant for users."""


class InputError(Exception):
    """What was asked for cannot be done. The message names the cause and is shown as it is."""
