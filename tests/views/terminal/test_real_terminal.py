"""The real command, in a pseudo-terminal."""

import base64
import os
import select
import subprocess
import sys
import time

import pytest

from support import run_command
from verdict_logs import steps, traceback

termios = pytest.importorskip("termios", reason="Windows has no pseudo-terminals of this kind")

ENTER_SCREEN, LEAVE_SCREEN, SHOW_CURSOR = b"\x1b[?1049h", b"\x1b[?1049l", b"\x1b[?25h"
PROGRAM = """
import fcntl, sys, termios
fcntl.ioctl(1, termios.TIOCSCTTY, 0)
sys.modules["PySide6"] = None
from paddlelogview.viewmodel.browser import Browser
Browser.go_to_start = lambda self: 1 / 0
from paddlelogview.commands.main import main
main()
"""
"""It has no Qt, and the key `g` meets a bug."""


def read_until(terminal, wanted):
    seen, deadline = b"", time.monotonic() + 90
    while wanted not in seen:
        assert time.monotonic() < deadline, seen
        if select.select([terminal], [], [], 1)[0]:
            seen += os.read(terminal, 1 << 16)
    return seen


@pytest.mark.parametrize(("last_key", "status"), [(b"q", 0), (b"g", 2)])
def test_a_piped_log_is_shown_and_copied_and_the_terminal_restored(last_key, status, monkeypatch):
    monkeypatch.delenv("PADDLELOGVIEW_DEBUG")
    monkeypatch.setenv("TERM", "xterm-256color")
    ours, theirs = os.openpty()
    termios.tcsetwinsize(theirs, (24, 80))
    modes = termios.tcgetattr(ours)
    command = [sys.executable, "-c", PROGRAM, "--terminal", "--language", "en", "-"]
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=theirs, stderr=theirs, start_new_session=True
    ) as process:
        try:
            process.stdin.write((steps() + "\x1b]0;taken\x07\n" + traceback()).encode())
            process.stdin.close()
            shown = read_until(ours, b"stdin:12")
            assert ENTER_SCREEN in shown
            assert b"]0;taken" not in shown
            os.write(ours, b"Y")
            read_until(ours, b"\x1b]52;c;" + base64.b64encode(b"ValueError: bad batch"))
            os.write(ours, last_key)
            ending = read_until(ours, b"ZeroDivisionError" if status else SHOW_CURSOR)
            assert process.wait(60) == status
            assert LEAVE_SCREEN in ending
            assert SHOW_CURSOR in ending
            assert termios.tcgetattr(ours) == modes
        finally:
            process.kill()
            os.close(ours)
            os.close(theirs)


def test_without_a_terminal_it_says_what_to_use(tmp_path):
    result = run_command("--terminal", tmp_path)
    assert (result.returncode, result.stdout) == (2, b"")
    assert b"needs a terminal" in result.stderr
