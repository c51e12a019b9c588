"""The process that jobs.py measures: the real command, with a timer that plays a scene in it."""

import json
import os
import sys
import tempfile
import threading
import time

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QMainWindow

import paddlelogview.views.window  # noqa: F401 - it sets PySide up, as in the real command
from paddlelogview.commands.main import main

SCENE, PATH = sys.argv[1:]
TICK_MS, SETTLING_SECONDS, IDLE_SECONDS = 10, 10, 30
figures = {}


def until(condition):
    """Each `yield` is a turn of the event loop, and gives the milliseconds until the next."""
    while not condition():
        yield TICK_MS
    yield 0  # For it to be painted.


def shows_lines(window):
    page = window.run_view and window.run_view.log.browser.viewport.page
    return page and page.rows


def run(window):
    yield from until(lambda: shows_lines(window))
    figures["opened"] = time.process_time()


def rows(window):
    yield from until(lambda: window.jobs and any(row.verdict for row in window.jobs.table.rows))
    figures["opened"] = time.process_time()


def idle(window):
    yield from until(lambda: window.jobs and window.jobs.table.share_read is None)
    yield SETTLING_SECONDS * 1000
    wall, cpu = time.monotonic(), time.process_time()
    yield IDLE_SECONDS * 1000
    figures["cores"] = (time.process_time() - cpu) / (time.monotonic() - wall)
    figures["threads"] = threading.active_count()
    cpu = time.process_time()
    window.page.view.choose_current()
    yield from until(lambda: shows_lines(window))
    figures["enter"] = time.process_time() - cpu
    yield 2000
    cpu = time.process_time()
    window.show_jobs()
    yield 0
    figures["back"] = time.process_time() - cpu


def watched_loop(*_, run_loop=QApplication.exec):
    window = next(each for each in QApplication.topLevelWidgets() if isinstance(each, QMainWindow))
    scene, timer = {"run": run, "rows": rows, "idle": idle}[SCENE](window), QTimer(singleShot=True)
    timer.timeout.connect(
        lambda: QApplication.exit() if (wait := next(scene, None)) is None else timer.start(wait)
    )
    timer.start(0)
    status = run_loop()
    print(json.dumps(figures), flush=True)
    return status


QApplication.exec, sys.argv[1:] = watched_loop, [PATH]
with tempfile.TemporaryDirectory() as home:
    os.environ.update(PADDLELOGVIEW_CONFIG=home, PADDLELOGVIEW_DATA=home)
    main()
