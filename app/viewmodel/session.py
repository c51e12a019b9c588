"""An open run: a thread follows it, and the view is handed only its newest snapshot."""

import threading
import time
from collections.abc import Callable
from dataclasses import replace
from queue import SimpleQueue
from typing import TYPE_CHECKING, Literal

from ..base.errors import InputError
from ..base.phrases import Phrase
from ..config.options import Options
from .background import EventLoop, Task
from .target import Target

if TYPE_CHECKING:
    from ..runs.run import Run
    from ..runs.snapshot import Snapshot

_SHORTEST_GAP_SECONDS = 0.04


class RunFollower:
    """Opens a target and follows it. Both callbacks run on the view's thread."""

    def __init__(
        self,
        target: Target,
        options: Options,
        loop: EventLoop,
        on_snapshot: Callable[["Snapshot"], object],
        on_failure: Callable[[str | Exception], object],
    ) -> None:
        # The launcher's environment files hold secrets and no times, and would bury the logs' ends.
        self.target, self.options = target, replace(options, show_environment=False)
        self.snapshot: Snapshot | None = None
        self.run: Run | None = None
        self._loop, self._on_snapshot, self._on_failure = loop, on_snapshot, on_failure
        self._stop = threading.Event()
        self._wishes: SimpleQueue[Literal["judge", "close"]] = SimpleQueue()
        self._lock = threading.Lock()
        self._newest: Snapshot | None = None
        self._next_at = 0.0
        self._queue = loop.queue()
        self._queue.submit(self._follow, on_error=self._on_error)

    @property
    def stopped(self) -> bool:
        return self._stop.is_set()

    def judge_attempt(self, attempt: int | None) -> None:
        self.options = replace(self.options, attempt=attempt)
        if self.run is not None:
            self.run.judge_attempt(attempt)
            self._wishes.put("judge")

    def stop_reading(self) -> None:
        """Read no further. What has been read stays readable."""
        self._stop.set()

    def close(self) -> None:
        self._queue.cancel()
        self._stop.set()
        self._wishes.put("close")

    def _follow(self, task: Task) -> None:
        from ..runs.run import Run

        with self.target.provide() as paths, Run(paths, self.options) as self.run:
            for snapshot in self.run.follow(self._stop):
                self._offer(task, snapshot)
            # A pipe or an archive has ended, but its lines are still read from the run's scratch files.
            while self._wishes.get() == "judge":
                if not self.stopped:
                    self._offer(task, self.run.load())

    def _offer(self, task: Task, snapshot: "Snapshot") -> None:
        with self._lock:
            waiting, self._newest = self._newest, snapshot
        if waiting is None:
            task.post(lambda: self._loop.later(self._next_at - time.monotonic(), lambda: self._deliver(task)))

    def _deliver(self, task: Task) -> None:
        with self._lock:
            snapshot, self._newest = self._newest, None
        if snapshot is None or task.cancel.is_set():
            return
        self.snapshot, started = snapshot, time.monotonic()
        self._on_snapshot(snapshot)
        # However long a snapshot takes to show, keys and clicks get most of the time.
        self._next_at = started + max(_SHORTEST_GAP_SECONDS, 3 * (time.monotonic() - started))

    def _on_error(self, error: Exception) -> None:
        self._stop.set()
        if isinstance(error, InputError | OSError):
            self._on_failure(error)
            return
        self._on_failure(Phrase("Reading stopped on a bug in paddlelogview: {error}", error=repr(error)))
        raise error
