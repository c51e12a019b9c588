import subprocess
import sys
import threading

import shiboken6
from PySide6.QtCore import QObject

from paddlelogview.views.window.background import Worker, stop_all


def test_the_newest_request_wins(qtbot):
    worker, answers = Worker(), []
    worker.submit(lambda task: task.cancel.wait(30) and "first", answers.append)
    worker.submit(lambda _: "second", answers.append)
    worker.submit(lambda _: threading.current_thread() is not threading.main_thread(), answers.append)
    qtbot.waitUntil(lambda: not worker.busy)
    assert answers == [True]


def test_without_interrupting_the_running_one_delivers_too(qtbot):
    worker, answers = Worker(), []
    for number in range(3):
        worker.submit(lambda _, number=number: number, answers.append, interrupt=False)
    qtbot.waitUntil(lambda: not worker.busy)
    assert answers == [0, 2]


def test_progress_and_errors_reach_the_window(qtbot):
    worker, heard = Worker(), []
    worker.progressed.connect(heard.append)
    worker.submit(lambda task: (task.report(0.5), 1 / 0), on_error=lambda error: heard.append(type(error)))
    qtbot.waitUntil(lambda: not worker.busy)
    assert heard == [0.5, ZeroDivisionError]


def test_nothing_is_delivered_to_a_widget_that_is_gone(qapp):
    parent, answers = QObject(), []
    Worker(parent).submit(lambda task: task.post(lambda: answers.append("part")), answers.append)
    shiboken6.delete(parent)
    stop_all()
    qapp.processEvents()
    assert answers == []


def test_no_qt_class_is_left_for_a_worker_to_make(monkeypatch):
    monkeypatch.delenv("PYSIDE6_OPTION_LAZY")
    program = (
        "import paddlelogview.views.window.shell.application; from PySide6 import QtWidgets;"
        "print([name for name in dir(QtWidgets) if name.isidentifier()"
        " and name[0] == 'Q' and name not in vars(QtWidgets)])"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "[]"
