"""Keep the garbage collector and the GIL from stalling or crashing the window."""

import gc
import sys

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

# Each event that Qt hands to Python waits this long for the GIL while a worker is busy.
_SWITCH_SECONDS = 0.0005
_COLLECT_EVERY_MS = 250


class GarbageTimer(QTimer):
    """Collects garbage on the window's thread, a little at a time.

    Left alone, Python collects on whichever thread allocates, and a widget freed on a worker crashes Qt.
    The tick also lets Python run its signal handlers while Qt waits for events.
    """

    _FULL_EVERY_TICKS = 240

    def __init__(self, application: QApplication) -> None:
        super().__init__(application)
        self._ticks = 0
        self._modules = 0
        sys.setswitchinterval(_SWITCH_SECONDS)
        gc.disable()
        self.timeout.connect(self._collect)
        self.start(_COLLECT_EVERY_MS)

    def _collect(self) -> None:
        self._ticks += 1
        if len(sys.modules) != self._modules:
            # What imports make lives for ever, and would take most of each full collection.
            self._modules = len(sys.modules)
            gc.freeze()
        elif self._ticks % self._FULL_EVERY_TICKS == 0:
            gc.collect()
        elif gc.get_count()[0] > gc.get_threshold()[0]:
            gc.collect(1 if gc.get_count()[1] >= 4 else 0)


def reclaim_soon() -> None:
    """Free a closed run: its index may hang from objects that were frozen while it was open."""

    def reclaim() -> None:
        if gc.get_freeze_count():
            gc.unfreeze()
            gc.collect()
            gc.freeze()

    QTimer.singleShot(2000, reclaim)
