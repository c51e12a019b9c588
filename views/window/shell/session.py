"""An open run: a thread follows it, and the window is handed only its newest snapshot."""

import threading
import time
from dataclasses import replace
from queue import SimpleQueue
from typing import TYPE_CHECKING, Literal

from PySide6.QtCore import QObject, QTimer, Signal

from ....base.errors import InputError
from ....base.phrases import Phrase
from ....config.options import Options
from ....viewmodel.target import Target
from ..background import Task, Worker

if TYPE_CHECKING:
    from ....runs.run import Run
    from ....runs.snapshot import Snapshot

_SHORTEST_GAP_SECONDS = 0.04


class Session(QObject):
    updated = Signal(object)
    failed = Signal(object)
    """Carries the reason, in words."""

    def __init__(self, target: Target, options: Options, parent: QObject) -> None:
        super().__init__(parent)
        # The launcher's environment files hold secrets and no times, and would bury the logs' ends.
        self.target, self.options = target, replace(options, show_environment=False)
        self.snapshot: Snapshot | None = None
        self.run: Run | None = None
        self._stop = threading.Event()
        self._wishes: SimpleQueue[Literal["judge", "close"]] = SimpleQueue()
        self._lock = threading.Lock()
        self._newest: Snapshot | None = None
        self._next_at = 0.0
        self._pause = QTimer(self, singleShot=True)
        self._pause.timeout.connect(self._deliver)
        self._worker = Worker(self)
        self._worker.submit(self._follow, on_error=self._on_error)

    @property
    def stopped(self) -> bool:
        return self._stop.is_set()

    def judge_attempt(self, attempt: int | None) -> None:
        self.options = replace(self.options, attempt=attempt)
        if self.run is not None:
            self.run.judge_attempt(attempt)
            self._wishes.put("judge")

    def stop_reading(self) -> None:
        """What has been read stays readable."""
        self._stop.set()

    def close(self) -> None:
        self._worker.cancel()
        self._pause.stop()
        self._stop.set()
        self._wishes.put("close")

    def _follow(self, task: Task) -> None:
        from ....runs.run import Run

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
            task.post(self._schedule)

    def _schedule(self) -> None:
        self._pause.start(max(0, round((self._next_at - time.monotonic()) * 1000)))

    def _deliver(self) -> None:
        with self._lock:
            self.snapshot, self._newest = self._newest, None
        started = time.monotonic()
        self.updated.emit(self.snapshot)
        # However long a snapshot takes to show, keys and clicks get most of the time.
        self._next_at = started + max(_SHORTEST_GAP_SECONDS, 3 * (time.monotonic() - started))

    def _on_error(self, error: Exception) -> None:
        self._stop.set()
        if isinstance(error, InputError | OSError):
            self.failed.emit(error)
            return
        self.failed.emit(Phrase("Reading stopped on a bug in paddlelogview: {error}", error=repr(error)))
        raise error
