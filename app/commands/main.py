"""The `paddlelogview` command: picks a subcommand, and turns errors into messages."""

import io
import os
import sys
from importlib import import_module

import click

from ..errors import InputError

SUBCOMMANDS = ("cat", "diagnose", "metrics", "notes", "report")
"""Each is a module here that defines `command`. Anything else is a path for the window."""
_ERROR_STATUS = 2
_INTERRUPTED_STATUS = 130


def _run(arguments: list[str]) -> int:
    named = bool(arguments) and arguments[0] in SUBCOMMANDS
    command: click.Command = import_module(f"{__package__}.{arguments[0] if named else 'window'}").command
    name = f"paddlelogview {arguments[0]}" if named else "paddlelogview"
    status = command.main(arguments[named:], name, standalone_mode=False, help_option_names=["-h", "--help"])
    sys.stdout.flush()
    return int(status or 0)


def main() -> None:
    # We use no linear algebra, and starting OpenBLAS's threads delays every command.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    try:
        status = _run(sys.argv[1:])
    except click.ClickException as error:
        error.show()
        status = _ERROR_STATUS
    except InputError as error:
        print(f"paddlelogview: {error}", file=sys.stderr)
        status = _ERROR_STATUS
    except (click.Abort, KeyboardInterrupt):
        status = _INTERRUPTED_STATUS
    sys.exit(status)
