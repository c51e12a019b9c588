"""Start Qt, show the window, and keep its thread responsive."""

import gc
import signal
import sys
from collections.abc import Callable
from typing import NoReturn

from PySide6.QtCore import QMessageLogContext, QTimer, QtMsgType, qInstallMessageHandler
from PySide6.QtWidgets import QApplication

from ..options import Options
from ..viewing.target import Target
from . import background
from .main_window import MainWindow
from .preferences import Preferences
from .widgets import icon

# Each event that Qt hands to Python waits this long for the GIL while a worker is busy.
_SWITCH_SECONDS = 0.0005
_COLLECT_EVERY_MS = 250
_SIGNAL_STATUS = 128


def create_application(on_fatal: Callable[[str], NoReturn]) -> QApplication:
    complaints: list[str] = []

    def listen(kind: QtMsgType, _context: QMessageLogContext, message: str) -> None:
        if kind == QtMsgType.QtFatalMsg:
            on_fatal("\n".join(complaints) or message)
        complaints.append(message)

    qInstallMessageHandler(listen)
    application = QApplication(["paddlelogview"])
    qInstallMessageHandler(None)
    application.setApplicationName("paddlelogview")
    application.setWindowIcon(icon("paddlelogview"))
    return application


class Housekeeper(QTimer):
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


def run_window(target: Target | None, options: Options, on_fatal: Callable[[str], NoReturn]) -> int:
    application = create_application(on_fatal)
    Housekeeper(application)
    window = MainWindow(preferences := Preferences(application), options)
    if target is not None:
        window.open(target, options)
    window.show()
    for name in ("SIGINT", "SIGTERM", "SIGHUP"):
        if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) != signal.SIG_IGN:
            signal.signal(getattr(signal, name), lambda number, _: application.exit(_SIGNAL_STATUS + number))
    status = application.exec()
    application.closeAllWindows()
    background.stop_all()
    preferences.finish()
    return status
