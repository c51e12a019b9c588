"""Start the terminal view, and leave the terminal as it was found."""

import asyncio
import gc
import signal
import sys
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from textual.app import App

from ...base.errors import InputError
from ...base.language import say
from ...base.phrases import Phrase
from ...config.options import Options
from ...viewmodel.background import stop_all
from ...viewmodel.target import SeveralJobs, Target, unless_several_jobs
from .opening_screen import OpeningScreen

_SWITCH_SECONDS = 0.0005
"""A key waits this long for the GIL, again and again, while a worker is busy."""
_WINDOWS_STANDARD_INPUT = -10


class TerminalApp(App[None]):
    ENABLE_COMMAND_PALETTE = False
    CSS = """
    VerdictBanner, RankLine, TabLine, StatusLine { height: 1; }
    Tabs, LogPane, ItemList, Grid, Curve, #side { width: 1fr; height: 1fr; }
    #side.beside { width: 34%; max-width: 72; }
    #side.beside ItemList { margin-bottom: 1; }
    #side.beside Curve { height: 30%; max-height: 14; }
    """

    def __init__(self, target: Target, options: Options) -> None:
        super().__init__(ansi_color=True)
        self.theme = "ansi-dark"  # it leaves the background and the text's colour to the terminal
        self.error: Exception | None = None
        """Why it ended, if not on the user's word."""
        self._target, self._options = target, options

    def on_mount(self) -> None:
        self.push_screen(OpeningScreen(self._target, self._open_run))

    def _open_run(self, glimpse: Sequence[str]) -> None:
        from .run_keys import run_keys
        from .run_screen import RunScreen

        target = unless_several_jobs(self._target, self._options)
        self.switch_screen(RunScreen(target, self._options, self._on_refusal, run_keys, glimpse))

    def _on_refusal(self, reason: str | Exception) -> None:
        if isinstance(reason, SeveralJobs):
            from ...viewmodel.job_table import JobTable
            from .jobs_screen import JobsScreen

            make_table = partial(JobTable, self._target, self._options, finder=reason.finder)
            self.switch_screen(JobsScreen(make_table, self._open_job))
        else:
            self.error = reason if isinstance(reason, Exception) else InputError(reason)
            self.exit()

    def _open_job(self, target: Target) -> None:
        from .keyed_screen import KeyedScreen
        from .run_keys import run_keys
        from .run_screen import RunScreen

        def go_back(reason: str | Exception = "") -> None:
            self.pop_screen()
            if isinstance(self.screen, KeyedScreen):
                self.screen.status.tell(say(reason))

        options = replace(self._options, one_job=True)
        self.push_screen(RunScreen(target, options, go_back, partial(run_keys, go_back=go_back)))

    def _handle_exception(self, error: Exception) -> None:
        # WORKAROUND: Textual has no public hook for this. It would print local variables, and so log text.
        self.error = error
        self.exit()


def run_terminal(target: Target, options: Options) -> int:
    """Show a run, or many jobs, until the user quits. An error is raised once the terminal is restored."""
    if not (sys.stdout.isatty() and sys.stderr.isatty()):
        raise InputError(Phrase("--terminal needs a terminal. For a pipe or a file, use diagnose or cat."))
    if not (sys.stdin and sys.stdin.isatty()):
        _read_keys_from_terminal()
    sys.setswitchinterval(_SWITCH_SECONDS)
    gc.freeze()
    app = TerminalApp(target, options)
    try:
        asyncio.run(_run(app))
    finally:
        stop_all()
    if app.error is not None:
        raise app.error
    return 0


async def _run(app: TerminalApp) -> None:
    if sys.platform != "win32":
        for number in (signal.SIGTERM, signal.SIGHUP, signal.SIGINT):
            asyncio.get_running_loop().add_signal_handler(number, app.exit)
    # Without the mouse, the terminal's own selection still copies, and its wheel sends the arrow keys.
    await app.run_async(mouse=False)


def _read_keys_from_terminal() -> None:
    """Give Textual the keyboard, while descriptor 0 goes on bringing a piped log."""
    try:
        keyboard = open("CONIN$" if sys.platform == "win32" else "/dev/tty", "r+b", 0)  # noqa: SIM115, PTH123
    except OSError as error:
        raise InputError(Phrase("--terminal finds no keyboard: {reason}", reason=error.strerror)) from error
    sys.__stdin__ = keyboard  # type: ignore[assignment,misc]
    if sys.platform == "win32":
        import ctypes
        import msvcrt

        handle = ctypes.c_void_p(msvcrt.get_osfhandle(keyboard.fileno()))
        ctypes.windll.kernel32.SetStdHandle(_WINDOWS_STANDARD_INPUT, handle)
