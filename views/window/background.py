"""Run slow work off the window's thread, with Qt's event loop to bring the answers back."""

import functools
from collections.abc import Callable

import shiboken6
from PySide6.QtCore import QCoreApplication, QObject, Qt, QTimer, Signal

from ...viewmodel.background import Task, TaskQueue, stop_all

__all__ = ["Task", "WindowLoop", "Worker", "stop_all"]


class _Courier(QObject):
    """Carries calls to the window's thread. It outlives every widget, so no thread emits on a dead one."""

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


class Worker(TaskQueue, QObject):
    """A task queue that reports by signal, and delivers nothing once its parent is gone."""

    progressed = Signal(float)
    busy_changed = Signal(bool)

    def __init__(self, parent: QObject | None = None) -> None:
        QObject.__init__(self, parent)
        TaskQueue.__init__(self, _courier().posted.emit)

    def _is_alive(self) -> bool:
        return shiboken6.isValid(self)

    def _tell_progress(self, share: float) -> None:
        self.progressed.emit(share)

    def _tell_busy(self) -> None:
        self.busy_changed.emit(self.busy)


class WindowLoop:
    """The `EventLoop` for a model that lives as long as `owner`."""

    def __init__(self, owner: QObject) -> None:
        self._owner = owner

    def queue(self) -> TaskQueue:
        return Worker(self._owner)

    def later(self, seconds: float, call: Callable[[], object]) -> None:
        QTimer.singleShot(max(0, round(seconds * 1000)), self._owner, call)
