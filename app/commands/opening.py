"""The arguments and flags of every command that opens a run."""

import functools
import locale
import os
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import click

from ..base.language import say, set_language
from ..config.options import Options
from ..config.settings import load_settings

_Callback = Callable[..., int | None]
_PATH = click.Path(path_type=Path)
_FLAGS = (
    click.option(
        "--no-repair", "repair_pastes", flag_value=False, default=True, help="Read pasted logs as they are."
    ),
    click.option("--attempt", type=click.IntRange(1), metavar="N", help="Judge this attempt, not the last."),
    click.option("--encoding", metavar="NAME", help="Read the logs in this encoding instead of guessing."),
    click.option(
        "--formats",
        "format_files",
        type=_PATH,
        multiple=True,
        metavar="FILE",
        help="Your own formats and failure patterns.",
    ),
    click.option(
        "--notes",
        "note_folders",
        type=_PATH,
        multiple=True,
        metavar="FOLDER",
        help="Your own known-issue notes.",
    ),
    click.option("--one-job", is_flag=True, help="Read the paths as one job; with --each, each path as one."),
    click.option(
        "--language",
        type=click.Choice(["en", "zh"], case_sensitive=False),
        help="Speak this language, whatever the settings say.",
    ),
)
cluster_flag = click.option(
    "--cluster", metavar="ADDRESS", help="Scan the files on the workers of this Dask scheduler."
)
"""Put it above `opens_run`, which gathers it into `Options`."""


def warn(messages: Iterable[str]) -> None:
    """Print on standard error. File names come from outside, so control characters are spelled out."""
    for message in map(say, messages):
        shown = "".join(each if each.isprintable() or each == "\n" else repr(each)[1:-1] for each in message)
        print(f"paddlelogview: {shown}", file=sys.stderr)


def _preferred_language() -> str:
    """The setting's language, or the system's."""
    if (chosen := load_settings().language) != "system":
        return chosen
    if sys.platform == "win32":
        import ctypes

        return locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage(), "en")
    return os.environ.get("LC_ALL") or os.environ.get("LC_MESSAGES") or os.environ.get("LANG", "en")


def opens_run(paths_required: bool = True) -> Callable[[_Callback], _Callback]:
    """Gives the command `paths` and `options`. What the command returns is the exit status."""

    def decorate(callback: _Callback) -> _Callback:
        @functools.wraps(callback)
        def with_options(**values: Any) -> int | None:
            options = Options(
                **{name: values.pop(name) for name in Options.__dataclass_fields__ if name in values}
            )
            set_language(options.language or _preferred_language())
            return callback(options=options, **values)

        command: _Callback = with_options
        for flag in reversed(_FLAGS):
            command = flag(command)
        paths = click.argument("paths", nargs=-1, required=paths_required, type=click.Path(readable=False))
        return paths(command)

    return decorate
