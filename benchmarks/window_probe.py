"""The process that window.py measures: the real command, with a timer that plays a scene in it."""

import json
import os
import sys
import tempfile
import time

if sys.argv[1] != "empty":
    import paddlelogview.views.window  # noqa: F401 - it sets PySide up, as in the real command

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication, QMainWindow

SCENE, STARTED, PATHS = sys.argv[1], float(sys.argv[2]), sys.argv[3:]
TICK_MS, STEADY_SECONDS = 4, 15
figures = {}


def until(condition, then_seconds=0.0, each_tick=lambda: None):
    """Each `yield` is a turn of the event loop. Gives the longest wait for one."""
    longest, last, end = 0.0, time.monotonic(), None
    while end is None or last < end:
        yield
        longest, last = max(longest, time.monotonic() - last), time.monotonic()
        each_tick()
        if end is None and condition():
            end = last + then_seconds
    return longest


def rows(window):
    page = window.run_view and window.run_view.log.browser.viewport.page
    return page.rows if page else ()


def empty(window, _timer):
    yield from until(window.windowHandle().isExposed)
    figures["empty"] = time.time() - STARTED


def opening(window, _timer):
    yield from until(window.windowHandle().isExposed)
    figures["Window appears"] = time.time() - STARTED
    stall = yield from until(lambda: window.run_view or window.page.lines.text())
    figures["First lines on screen"] = time.time() - STARTED
    figures["Longest stall before the verdict"] = max(stall, (yield from until(lambda: rows(window))))
    figures["verdict"] = time.time() - STARTED
    view, log = window.run_view, window.run_view.log
    figures["Longest stall while indexing"] = yield from until(lambda: not view.snapshot.preview, 3)

    from paddlelogview.index.search import SearchPattern
    from paddlelogview.runs.selection import Query

    log.search_box.edit.setText("loss")
    log.search_box.edit.textEdited.emit("loss")
    figures["Longest stall while searching"] = yield from until(lambda: log.browser.search.hits, 1)
    log.set_base_query(Query(exclude=(SearchPattern("step: 1", False, False),)))
    figures["Longest stall while filtering"] = yield from until(
        lambda: log.browser.panes.active.is_settled, 1
    )


def cores_used(timer):
    """With the probe's own timer at rest."""
    timer.setInterval(STEADY_SECONDS * 1000)
    wall, cpu = time.monotonic(), time.process_time()
    yield
    figures["cores"] = (time.process_time() - cpu) / (time.monotonic() - wall)


def tail(window, timer):
    yield from until(lambda: rows(window), 5)
    ages = []

    def note_age():
        _, mark, written = rows(window)[-1].text.plain.rpartition("@")
        if mark and written:
            ages.append(time.time() - float(written))

    figures["stall"] = yield from until(lambda: True, STEADY_SECONDS, note_age)
    figures["age"] = sorted(ages)[len(ages) * 99 // 100]
    yield from cores_used(timer)


def idle(window, timer):
    yield from until(lambda: rows(window), STEADY_SECONDS)
    yield from cores_used(timer)


def watched_loop(*_, run_loop=QApplication.exec):
    window = next(each for each in QApplication.topLevelWidgets() if isinstance(each, QMainWindow))
    timer = QTimer(interval=TICK_MS, timerType=Qt.TimerType.PreciseTimer)
    scene = {"empty": empty, "open": opening, "tail": tail, "idle": idle}[SCENE](window, timer)
    timer.timeout.connect(lambda: next(scene, True) and QApplication.exit())
    timer.start()
    status = run_loop()
    timer.stop()
    print(json.dumps(figures), flush=True)
    return status


if SCENE == "empty":
    application, bare = QApplication([]), QMainWindow()
    bare.show()
    watched_loop()
else:
    from paddlelogview.commands.main import main

    QApplication.exec, sys.argv[1:] = watched_loop, PATHS
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(PADDLELOGVIEW_CONFIG=home, PADDLELOGVIEW_DATA=home)
        main()
