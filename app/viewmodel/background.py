"""Run slow work off the view's thread. The newest request wins."""

import os
import sys
import threading
import time
import weakref
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from queue import SimpleQueue
from typing import Any, Protocol, TypeVar

_Result = TypeVar("_Result")
_Inbox = SimpleQueue[list["Task"] | None]
_PROGRESS_SECONDS, _PATIENCE_SECONDS = 0.05, 10.0
_WORKER_NICENESS = 5
_queues: "weakref.WeakSet[TaskQueue]" = weakref.WeakSet()


class _Pool:
    """Daemon threads that are used again.

    ThreadPoolExecutor and QThreadPool wait for their threads at exit, so a read from a dead mount would keep
    the program alive. A new thread for each task would make the view wait behind every busy thread.
    """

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


class Task:
    """What a running function is given. `cancel` is set once its answer is no longer wanted."""

    def __init__(
        self,
        queue: "TaskQueue",
        function: Callable[["Task"], Any],
        on_done: Callable[[Any], object] | None,
        on_error: Callable[[Exception], object] | None,
    ) -> None:
        self.cancel = threading.Event()
        self._queue, self._function, self._on_done, self._on_error = queue, function, on_done, on_error
        self._reported_at = 0.0

    def report(self, share: float) -> None:
        """Report progress from 0 to 1, as often as is convenient."""
        if time.monotonic() - self._reported_at >= _PROGRESS_SECONDS:
            self._reported_at = time.monotonic()
            self.post(lambda: self._queue._tell_progress(share))

    def post(self, call: Callable[[], object]) -> None:
        """Hand over a partial answer: the view's thread calls this, unless the task is cancelled first."""

        def deliver() -> None:
            if not self.cancel.is_set() and self._queue._is_alive():
                call()

        self._queue._post(deliver)


class TaskQueue:
    """Runs one function at a time on another thread. Call its methods on the view's thread.

    The function must not touch widgets. Callbacks run on the view's thread, and never for a task
    that was cancelled.
    """

    def __init__(self, post: Callable[[Callable[[], None]], object]) -> None:
        """`post` may be called from any thread, and has the view's thread call its argument soon."""
        self._post = post
        self._running: Task | None = None
        self._waiting: Task | None = None
        _queues.add(self)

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
        """Run the function, in place of any request that is waiting.

        An error with no `on_error` is raised on the view's thread.
        With `interrupt=False` the running function finishes and delivers first. Use that for updates
        that come faster than they can be computed, which would otherwise never show.
        """
        task = Task(self, function, on_done, on_error)
        if self._running is None:
            self._start(task)
            self._tell_busy()
        else:
            self._waiting = task
            if interrupt:
                self._running.cancel.set()

    def cancel(self) -> None:
        self._waiting = None
        if self._running is not None:
            self._running.cancel.set()

    def _is_alive(self) -> bool:
        """Whether there is still someone to deliver to. A toolkit may override this and the next two."""
        return True

    def _tell_progress(self, share: float) -> None:
        pass

    def _tell_busy(self) -> None:
        pass

    def _start(self, task: Task) -> None:
        self._running = task
        _pool.run(task)

    def _finish(self, task: Task, result: object, error: Exception | None) -> None:
        waiting, self._running, self._waiting = self._waiting, None, None
        if not self._is_alive():
            return
        if waiting is not None:
            self._start(waiting)
        else:
            self._tell_busy()
        if task.cancel.is_set():
            return
        if error is None:
            if task._on_done is not None:
                task._on_done(result)
        elif task._on_error is None:
            raise error
        else:
            task._on_error(error)


class EventLoop(Protocol):
    """All that a model needs of a view's toolkit."""

    def queue(self) -> TaskQueue: ...

    def later(self, seconds: float, call: Callable[[], object]) -> None:
        """Call this on the view's thread after a while, unless the view is gone by then."""


def _serve(inbox: _Inbox, idle: deque[_Inbox]) -> None:
    if sys.platform == "linux":
        # Here this lowers one thread, and those it starts: with every core busy, the view still gets one.
        with suppress(OSError):
            os.nice(_WORKER_NICENESS)
    while (holder := inbox.get()) is not None:
        _work(holder)
        idle.append(inbox)


def _work(holder: list[Task]) -> None:
    # The task is handed back whole: its callbacks hold widgets, which only the view's thread may free.
    result, error = None, None
    try:
        result = holder[0]._function(holder[0])
    except Exception as caught:
        error = caught
    holder[0]._queue._post(lambda: holder[0]._queue._finish(holder.pop(), result, error))


def stop_all() -> None:
    """Cancel every task and wait for the threads: before the program ends, and after a test."""
    for queue in list(_queues):
        queue.cancel()
    _pool.stop(_PATIENCE_SECONDS)
