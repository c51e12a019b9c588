"""Colour and progress bars for a terminal. A file or a pipe gets neither."""

import errno
import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import TextIO

_LONG_WORK_SECONDS = 0.5


def is_terminal(stream: TextIO | None) -> bool:
    return stream is not None and stream.isatty()


def reader_has_left(error: OSError) -> bool:
    """Whether writing failed because the other end of a pipe was closed, as `head` does."""
    on_windows = sys.platform == "win32" and error.errno == errno.EINVAL and error.filename is None
    return on_windows or isinstance(error, BrokenPipeError)


def _obeys_escapes(stream: TextIO | None) -> bool:
    if not is_terminal(stream) or os.environ.get("TERM") == "dumb":
        return False
    if sys.platform == "win32":
        from rich.console import detect_legacy_windows

        return not detect_legacy_windows()
    return True


def has_colour() -> bool:
    """Whether standard output is a terminal that wants colour."""
    return _obeys_escapes(sys.stdout) and not os.environ.get("NO_COLOR")


@contextmanager
def progress_bar(description: str) -> Iterator[Callable[[float], None]]:
    """Gives a function to call with the share that is done, from 0 to 1.

    The bar is drawn on standard error once the work has proved long, and is erased at 1 or with the block.
    """
    due = time.monotonic() + _LONG_WORK_SECONDS
    wanted = _obeys_escapes(sys.stderr)
    draw: Callable[[float], None] | None = None

    def advance(share: float) -> None:
        nonlocal draw
        if share >= 1:
            drawing.close()
            draw = None
        elif wanted and time.monotonic() >= due:
            draw = draw or drawing.enter_context(_drawn_bar(description))
            draw(share)

    with ExitStack() as drawing:
        yield advance


@contextmanager
def _drawn_bar(description: str) -> Iterator[Callable[[float], None]]:
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(description, total=1)
        yield lambda share: bar.update(task, completed=share)
