"""The `paddlelogview` command: picks a subcommand, and turns errors into messages."""

import gc
import io
import os
import sys
from importlib import import_module

import click

from ..base.errors import InputError
from ..base.language import say
from ..base.phrases import Phrase
from .console import reader_has_left
from .opening import warn
from .tuning import tune_process

SUBCOMMANDS = ("cat", "diagnose", "metrics", "notes", "report")
"""Each is a module here that defines `command`. Anything else is a path for the window."""
_COMPLETION_VARIABLE = "_PADDLELOGVIEW_COMPLETE"
_ERROR_STATUS = 2
_INTERRUPTED_STATUS = 130


def _load(name: str) -> click.Command:
    command: click.Command = import_module(f"{__package__}.{name}").command
    return command


def _run(arguments: list[str]) -> int:
    if instruction := os.environ.get(_COMPLETION_VARIABLE):
        from .completion import complete

        subcommands = {name: _load(name) for name in SUBCOMMANDS}
        return complete(instruction, _COMPLETION_VARIABLE, _load("window"), subcommands)
    named = bool(arguments) and arguments[0] in SUBCOMMANDS
    command = _load(arguments[0] if named else "window")
    name = f"paddlelogview {arguments[0]}" if named else "paddlelogview"
    # Not `command.main`, which answers a closed pipe with status 1: for `diagnose` that means "failed".
    try:
        with command.make_context(name, arguments[named:], help_option_names=["-h", "--help"]) as context:
            status = command.invoke(context)
    except click.exceptions.Exit as early:
        status = early.exit_code
    sys.stdout.flush()
    return int(status or 0)


def _drop_output() -> None:
    """Or Python would try again to flush it at exit, and complain."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def main() -> None:
    tune_process()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="backslashreplace")
    status = _ERROR_STATUS
    try:
        status = _run(sys.argv[1:])
    except click.ClickException as error:
        error.show()
    except InputError as error:
        warn([say(error)])
    except (click.Abort, KeyboardInterrupt):
        status = _INTERRUPTED_STATUS
    except OSError as error:
        _drop_output()
        if reader_has_left(error):
            status = 0
        else:
            warn([f"{error.filename}: {error.strerror}" if error.filename else error.strerror or str(error)])
    except MemoryError:
        warn([Phrase("not enough memory for these logs; open fewer of them at once")])
    except Exception as error:
        # Python's own status for a crash is 1, which scripts would read as a verdict.
        if os.environ.get("PADDLELOGVIEW_DEBUG"):
            raise
        problem = Phrase(
            "internal error: {error}. Set PADDLELOGVIEW_DEBUG=1 to see where, and please report it",
            error=repr(error),
        )
        warn([problem])
    gc.freeze()  # Or Python would search every module for garbage on its way out.
    sys.exit(status)
