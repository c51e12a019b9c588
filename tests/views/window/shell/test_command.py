"""`paddlelogview [PATH...]` as a process."""

import os
import signal
import subprocess
import sys
from importlib.metadata import version

import pytest

from paddlelogview import InputError
from paddlelogview.commands import display, window
from paddlelogview.commands.main import SUBCOMMANDS
from paddlelogview.config.window_state import load_window_state
from support import COMMAND, run_command
from window_driver import DEMO

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")


def run_without_display(*arguments, **variables):
    hidden = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    environment = {name: value for name, value in os.environ.items() if name not in hidden}
    return run_command(*arguments, env=environment | variables, text=True)


def test_help_lists_the_commands_and_version_is_the_packages():
    text = run_command("--help", text=True).stdout
    assert all(f"\n  {name} " in text for name in SUBCOMMANDS)
    assert run_command("--version", text=True).stdout == f"paddlelogview {version('paddlelogview')}\n"


@linux_only
def test_with_no_display_the_verdict_is_printed():
    done = run_without_display("--demo")
    assert done.returncode == 0
    assert "Rank 2 failed first" in done.stdout
    assert "paddle-shape-mismatch" in done.stdout
    assert "--terminal" in done.stderr


@linux_only
def test_with_no_display_and_no_path_it_says_what_to_do():
    done = run_without_display()
    assert (done.returncode, done.stdout) == (2, "")
    assert "no display" in done.stderr


@linux_only
def test_when_qt_gives_up_it_says_why_instead_of_aborting():
    done = run_without_display(DEMO, QT_QPA_PLATFORM="absent")
    assert done.returncode == 2
    assert "Rank 2 failed first" in done.stdout
    assert "The window " in done.stderr


@linux_only
def test_a_missing_library_is_named_with_its_package(monkeypatch):
    monkeypatch.setattr(display, "_loads", lambda library: library != "libxcb-cursor.so.0")
    advice = display.explain_qt_failure("")
    assert "apt-get install libxcb-cursor0\n" in advice
    assert advice.endswith("dnf install xcb-util-cursor")


def test_without_qt_it_says_how_to_add_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "PySide6", None)
    with pytest.raises(InputError, match=r"(?s)--terminal.*pip install PySide6-Essentials pyqtgraph$"):
        window.command.main([], standalone_mode=False)


@linux_only
def test_the_menu_entry_starts_this_very_python_and_has_its_icon(monkeypatch, tmp_path):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    monkeypatch.setattr(sys, "executable", "/my env/100% $x/python")
    assert window.command.main(["--install-menu-entry"], standalone_mode=False) == 0
    lines = (tmp_path / "applications" / "paddlelogview.desktop").read_text("utf-8").splitlines()
    assert r'Exec="/my env/100%% \\$x/python" -P -m paddlelogview %F' in lines
    assert b"<svg" in (tmp_path / "icons/hicolor/scalable/apps/paddlelogview.svg").read_bytes()


def test_the_window_needs_neither_numpy_nor_the_engine_to_appear():
    modules = "paddlelogview.commands.window, paddlelogview.views.window.shell.application"
    script = f"import sys, {modules}; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert not {"numpy", "pyqtgraph", "paddlelogview.runs.run"} & set(loaded.split())


@pytest.mark.skipif(os.name != "posix", reason="needs signals")
def test_ctrl_c_closes_the_window_quietly(qtbot):
    # A suite that runs as a background job ignores SIGINT. A child inherits that, but never a handler.
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
    process = subprocess.Popen([*COMMAND, DEMO], stderr=subprocess.PIPE, text=True)
    signal.signal(signal.SIGINT, inherited)
    with process:
        try:
            qtbot.waitUntil(lambda: bool(load_window_state().recent), timeout=60_000)
            process.send_signal(signal.SIGINT)
            assert "Traceback" not in process.communicate(timeout=60)[1]
        finally:
            process.kill()
    assert process.returncode == 130
    assert "geometry" in load_window_state().layout
