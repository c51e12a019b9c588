"""The terminal view in a real pseudo-terminal: how soon it shows lines, and how soon it answers a key.

`python benchmarks/terminal.py BIG_RUN` needs a display, such as Xvfb, for the window that it is set against.
Opening times are from the start of the process; each figure is the median of `ROUNDS` (5).
"""

import json
import os
import select
import statistics
import subprocess
import sys
import tempfile
import termios
import time
from itertools import cycle, islice
from pathlib import Path

from measuring import OURS, report, warm

ROUNDS = int(os.environ.get("ROUNDS", "5"))
SIZE = 40, 120
GUTTER = "│".encode(), "┃".encode()
"""One of these is in every row of the log."""
LOGGED = b"global_step", b"Error"
"""One of these is near the end of each log."""
SCROLLING_KEYS, KEYS_A_ROUND = (b"k", b"j", b"b", b" "), 40
_PAUSE_SECONDS, _PATIENCE_SECONDS = 0.1, 20


def _wait_for(terminal: int, *texts: bytes) -> float:
    """Read until one of the texts has been drawn. Gives the seconds that it took."""
    started, seen = time.monotonic(), b""
    while not any(text in seen for text in texts):
        if not select.select([terminal], [], [], _PATIENCE_SECONDS)[0]:
            sys.exit(f"the terminal view never drew {texts}; it ended on {seen[-600:]!r}")
        seen += os.read(terminal, 1 << 16)
    return time.monotonic() - started


def _answer(terminal: int, key: bytes, *texts: bytes) -> float:
    """Press a key after a pause, as a person does, and time the screen's answer."""
    resume = time.monotonic() + _PAUSE_SECONDS
    while select.select([terminal], [], [], max(0, resume - time.monotonic()))[0]:
        os.read(terminal, 1 << 16)
    os.write(terminal, key)
    return _wait_for(terminal, *texts)


def _slow_answer(terminal: int) -> float:
    """The 95th percentile of the answers to scrolling keys."""
    answers = [_answer(terminal, key, *GUTTER) for key in islice(cycle(SCROLLING_KEYS), KEYS_A_ROUND)]
    return sorted(answers)[len(answers) * 95 // 100 - 1]


def _play(run: Path) -> dict[str, float]:
    ours, theirs = os.openpty()
    termios.tcsetwinsize(theirs, SIZE)
    with tempfile.TemporaryDirectory() as home:
        environment = {**os.environ, "PADDLELOGVIEW_CONFIG": home, "PADDLELOGVIEW_DATA": home}
        command = [*OURS, "--terminal", "--language", "en", run]
        process = subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs, env=environment)
        try:
            figures = {"first lines": _wait_for(ours, *LOGGED)}
            _wait_for(ours, *GUTTER)
            figures["A scrolling key just after opening, p95"] = _slow_answer(ours)
            _answer(ours, b"ag", b":1 ", b":1\x1b")  # line numbers come when all has been read
            figures["A scrolling key once all is read, p95"] = _slow_answer(ours)
            _answer(ours, b"G", *GUTTER)
            figures["A jump to the start of all ranks"] = _answer(ours, b"g", b":1 ", b":1\x1b")
            _answer(ours, b"q", b"\x1b[?1049l")
        finally:
            process.kill()
            process.wait()
    os.close(ours)
    os.close(theirs)
    return figures


def _first_lines_of_window(run: Path) -> float:
    probe = [sys.executable, Path(__file__).with_name("window_probe.py"), "open", str(time.time()), run]
    return float(json.loads(subprocess.check_output(probe))["First lines on screen"])


def main() -> None:
    run = warm(Path(sys.argv[1]))
    rounds = [{"window": _first_lines_of_window(run), **_play(run)} for _ in range(ROUNDS)]
    median = {name: statistics.median(each[name] for each in rounds) for name in rounds[0]}
    window, lines = median.pop("window"), median.pop("first lines")
    figure = f"{lines:.2f} s, {lines / window:.2f} times the window's {window:.2f} s"
    report("First lines in the terminal", figure, "1 time", lines <= window)
    for name, seconds in median.items():
        report(name, f"{seconds * 1000:.0f} ms", "50 ms", seconds <= 0.05)


if __name__ == "__main__":
    main()
