"""`paddlelogview [PATH...]`"""

import os
import sys
from contextlib import nullcontext
from importlib import import_module
from importlib.util import find_spec
from typing import NoReturn

import click

from ..base.errors import InputError
from ..base.language import say, tr
from ..config.options import Options
from ..viewmodel.target import from_paths, the_demo
from .display import NO_DISPLAY, explain_missing_qt, explain_qt_failure, has_display
from .main import SUBCOMMANDS
from .opening import opens_run

_ERROR_STATUS = 2


class _WindowCommand(click.Command):
    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands, which need no display (paddlelogview COMMAND --help)"):
            commands = {name: import_module(f"{__package__}.{name}").command for name in SUBCOMMANDS}
            formatter.write_dl([(name, command.get_short_help_str(66)) for name, command in commands.items()])


def _print_verdict(paths: tuple[str, ...], options: Options, demo: bool) -> None:
    from ..redaction.redactor import redact_verdict
    from ..report.text import render_text
    from ..runs.demo import demo_run
    from ..runs.loading import open_snapshot

    with (
        demo_run(live=False) if demo else nullcontext(paths) as opened,
        open_snapshot(opened, options, verdict_only=True) as snapshot,
    ):
        click.echo(render_text(redact_verdict(snapshot.verdict, snapshot.excerpts)))


@click.command(cls=_WindowCommand)
@click.option("--terminal", is_flag=True, help="Show the viewer in this terminal, not in a window.")
@click.option("--demo", is_flag=True, help="Replay a recorded job that fails, live.")
@click.option(
    "--install-menu-entry",
    "menu_entry",
    is_flag=True,
    help="Add paddlelogview to this Linux desktop's menu, and exit.",
)
@click.version_option(package_name="paddlelogview", message="paddlelogview %(version)s")
@opens_run(paths_required=False)
def command(paths: tuple[str, ...], options: Options, terminal: bool, demo: bool, menu_entry: bool) -> int:
    """Open logs in the window: which rank failed first, and why.

    A path is a folder, a file, an archive, host:/path, or - for standard input.
    With no display, the verdict is printed instead, and --terminal gives the viewer.
    """
    if demo and paths:
        raise click.UsageError("--demo takes no path.")
    if menu_entry:
        from .desktop import install_menu_entry

        for path in install_menu_entry():
            click.echo(tr("Wrote {path}", path=path))
        return 0
    if terminal:
        if not (paths or demo):
            raise click.UsageError("--terminal needs a path.")
        from ..views.terminal.application import run_terminal

        return run_terminal(the_demo() if demo else from_paths(paths), options)
    return _open_in_window(paths, options, demo)


def _open_in_window(paths: tuple[str, ...], options: Options, demo: bool) -> int:
    def do_without_window(reason: str) -> int:
        if not (paths or demo):
            raise InputError(reason)
        _print_verdict(paths, options, demo)
        click.echo(f"\n{say(reason)}", err=True)
        return 0 if reason == NO_DISPLAY else _ERROR_STATUS

    def on_fatal(complaint: str) -> NoReturn:
        """Qt aborts the process if this returns."""
        try:
            do_without_window(explain_qt_failure(complaint))
        except InputError as error:
            click.echo(f"paddlelogview: {say(error)}", err=True)
        finally:
            sys.stdout.flush()
            os._exit(_ERROR_STATUS)

    if not has_display():
        return do_without_window(NO_DISPLAY)
    if find_spec("PySide6") is None:
        return do_without_window(explain_missing_qt())
    try:
        from ..views.window.shell.application import run_window
    except ImportError as error:
        return do_without_window(explain_qt_failure(str(error)))
    return run_window(the_demo() if demo else from_paths(paths) if paths else None, options, on_fatal)
