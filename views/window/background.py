"""Run slow work off the window's thread. The newest request wins."""

import functools
import os
import sys
import threading
import time
import weakref
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from queue import SimpleQueue
from typing import Any, TypeVar

import shiboken6
from PySide6.QtCore import QCoreApplication, QObject, Qt, Signal

_Result = TypeVar("_Result")
_Inbox = SimpleQueue[list["Task"] | None]
_PROGRESS_SECONDS = 0.05
_WORKER_NICENESS = 5
_workers: "weakref.WeakSet[Worker]" = weakref.WeakSet()


class _Pool:
    """Threads that are used again: starting one makes the caller wait for it, behind every busy thread."""

    def __init__(self) -> None:
        self._threads: list[tuple[threading.Thread, _Inbox]] = []
        self._idle: deque[_Inbox] = deque()

    def run(self, task: "Task") -> None:
        if self._idle:
            self._idle.pop().put([task])
            return
        inbox: _Inbox = SimpleQueue()
        inbox.put([task])
        thread = threading.Thread(
            target=_serve, args=(inbox, self._idle), name="paddlelogview-worker", daemon=True
        )
        self._threads.append((thread, inbox))
        thread.start()

    def stop(self, timeout_seconds: float) -> None:
        threads, self._threads, self._idle = self._threads, [], deque()
        deadline = time.monotonic() + timeout_seconds
        for _, inbox in threads:
            inbox.put(None)
        for thread, _ in threads:
            thread.join(max(0.0, deadline - time.monotonic()))


_pool = _Pool()


class _Courier(QObject):
    """Outlives every widget, so that a thread never emits on an object that has been deleted."""

    posted = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        application = QCoreApplication.instance()
        if application is not None:
            self.moveToThread(application.thread())
        self.posted.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def _deliver(self, call: Callable[[], None]) -> None:
        call()


@functools.cache
def _courier() -> _Courier:
    return _Courier()


def on_window_thread(call: Callable[[], None]) -> None:
    """From any thread: have the window's thread call this soon."""
    _courier().posted.emit(call)


class Task:
    """What a running function is given. `cancel` is set once its answer is no longer wanted."""

    def __init__(
        self,
        worker: "Worker",
        function: Callable[["Task"], Any],
        on_done: Callable[[Any], object] | None,
        on_error: Callable[[Exception], object] | None,
    ) -> None:
        self.cancel = threading.Event()
        self._worker, self._function, self._on_done, self._on_error = worker, function, on_done, on_error
        self._reported_at = 0.0

    def report(self, share: float) -> None:
        """Progress from 0 to 1, as often as is convenient."""
        if time.monotonic() - self._reported_at >= _PROGRESS_SECONDS:
            self._reported_at = time.monotonic()
            self.post(lambda: self._worker.progressed.emit(share))

    def post(self, call: Callable[[], object]) -> None:
        """Hand over a partial answer: the window's thread calls this, unless the task is cancelled first."""

        def deliver() -> None:
            if not self.cancel.is_set() and shiboken6.isValid(self._worker):
                call()

        on_window_thread(deliver)


class Worker(QObject):
    """Runs one function at a time on another thread. Call its methods on the window's thread.

    The function must not touch widgets. Callbacks run on the window's thread, and never for a task
    that was cancelled or whose worker's parent is gone.
    """

    progressed = Signal(float)
    busy_changed = Signal(bool)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._running: Task | None = None
        self._waiting: Task | None = None
        _courier()
        _workers.add(self)

    @property
    def busy(self) -> bool:
        return self._running is not None

    def submit(
        self,
        function: Callable[[Task], _Result],
        on_done: Callable[[_Result], object] | None = None,
        on_error: Callable[[Exception], object] | None = None,
        *,
        interrupt: bool = True,
    ) -> None:
        """Replace any waiting request. An error with no `on_error` is raised on the window's thread.

        With `interrupt=False` the running function finishes and delivers first. Use that for updates
        that come faster than they can be computed, which would otherwise never show.
        """
        task = Task(self, function, on_done, on_error)
        if self._running is None:
            self._start(task)
            self.busy_changed.emit(True)
        else:
            self._waiting = task
            if interrupt:
                self._running.cancel.set()

    def cancel(self) -> None:
        self._waiting = None
        if self._running is not None:
            self._running.cancel.set()

    def _start(self, task: Task) -> None:
        self._running = task
        _pool.run(task)

    def _finish(self, task: Task, result: object, error: Exception | None) -> None:
        waiting, self._running, self._waiting = self._waiting, None, None
        if not shiboken6.isValid(self):
            return
        if waiting is not None:
            self._start(waiting)
        else:
            self.busy_changed.emit(False)
        if task.cancel.is_set():
            return
        if error is None:
            if task._on_done is not None:
                task._on_done(result)
        elif task._on_error is None:
            raise error
        else:
            task._on_error(error)


def _serve(inbox: _Inbox, idle: deque[_Inbox]) -> None:
    if sys.platform == "linux":
        # Here this lowers one thread, and those it starts: with every core busy, the window still gets one.
        with suppress(OSError):
            os.nice(_WORKER_NICENESS)
    while (holder := inbox.get()) is not None:
        _work(holder)
        idle.append(inbox)


def _work(holder: list[Task]) -> None:
    # The task is handed back whole: its callbacks hold widgets, which only the window's thread may free.
    result, error = None, None
    try:
        result = holder[0]._function(holder[0])
    except Exception as caught:
        error = caught
    on_window_thread(lambda: holder[0]._worker._finish(holder.pop(), result, error))


def stop_all(timeout_seconds: float = 10.0) -> None:
    """Cancel every worker and wait for the threads: before the program ends, and after a test."""
    for worker in list(_workers):
        worker.cancel()
    _pool.stop(timeout_seconds)
