"""How soon the window appears, and how long its event loop stalls: `python benchmarks/window.py PATH...`

Needs a display, such as Xvfb. Times are from the start of the process, the median of several runs.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time

RUNS = int(os.environ.get("RUNS", "5"))
_SETTLE_SECONDS = 3


def _probe(started: float, paths: list[str]) -> None:
    """In the measured process: the real command, with a timer that watches it."""
    from PySide6.QtCore import Qt, QTimer
    from PySide6.QtWidgets import QApplication, QMainWindow

    marks: dict[str, float] = {}
    last = [0.0]
    run_loop = QApplication.exec

    def tick(window: QMainWindow) -> None:
        now = time.time() - started
        if not window.windowHandle().isExposed():
            return
        marks.setdefault("window", now)
        view = getattr(window, "run_view", None)
        stage = "stall, once lines show" if "lines" in marks else "stall, before"
        marks[stage] = max(marks.get(stage, 0), now - (last[0] or now))
        last[0] = now
        if view and (page := view.log.panes.active.view.page) and page.rows:
            marks.setdefault("lines", now)
            if not view.snapshot.preview:
                marks.setdefault("read", now)
        if not paths or now > marks.get("read", now) + _SETTLE_SECONDS:
            QApplication.exit()

    def watched_loop(*_: object) -> int:
        window = next(each for each in QApplication.topLevelWidgets() if isinstance(each, QMainWindow))
        timer = QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
        timer.timeout.connect(lambda: tick(window))
        timer.start()
        status = run_loop()
        timer.stop()
        print(json.dumps(marks), flush=True)
        return status

    if paths:
        from paddlelogview.commands.main import main

        QApplication.exec = watched_loop
        sys.argv[1:] = paths
        main()
    else:
        _application, window = QApplication([]), QMainWindow()
        window.show()
        watched_loop()


def _measure(paths: list[str]) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as home:
        environment = os.environ | {"PADDLELOGVIEW_CONFIG": home, "PADDLELOGVIEW_DATA": home}
        command = [sys.executable, __file__, "--probe", str(time.time()), *paths]
        return json.loads(subprocess.run(command, env=environment, stdout=subprocess.PIPE, check=True).stdout)


def main() -> None:
    rounds = [(_measure([]), _measure(sys.argv[1:])) for _ in range(RUNS)]
    empty = statistics.median(bare["window"] for bare, _ in rounds)
    print(f"{'empty Qt window':24} {empty * 1000:6.0f} ms")
    for name in ("window", "lines", "read", "stall, before", "stall, once lines show"):
        value = statistics.median(ours[name] for _, ours in rounds)
        print(f"{name:24} {value * 1000:6.0f} ms" + ("" if "stall" in name else f"  {value / empty:.1f}x"))


if __name__ == "__main__":
    if sys.argv[1:2] == ["--probe"]:
        _probe(float(sys.argv[2]), sys.argv[3:])
    else:
        main()
