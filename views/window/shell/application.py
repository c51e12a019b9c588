"""Start Qt, show the window, and end cleanly."""

import signal
from collections.abc import Callable
from typing import NoReturn

from PySide6.QtCore import QMessageLogContext, QtMsgType, qInstallMessageHandler
from PySide6.QtWidgets import QApplication

from ....config.options import Options
from ....viewmodel.target import Target
from .. import background
from ..garbage import GarbageTimer
from ..widgets import icon
from .main_window import MainWindow
from .preferences import Preferences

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
    application.setDesktopFileName("paddlelogview")
    application.setWindowIcon(icon("paddlelogview"))
    return application


def run_window(target: Target | None, options: Options, on_fatal: Callable[[str], NoReturn]) -> int:
    application = create_application(on_fatal)
    GarbageTimer(application)
    window = MainWindow(preferences := Preferences(application, options.language), options)
    if target is not None:
        window.open(target, options)
    window.show()
    for name in ("SIGINT", "SIGTERM", "SIGHUP"):
        if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) != signal.SIG_IGN:
            signal.signal(getattr(signal, name), lambda number, _: application.exit(_SIGNAL_STATUS + number))
    status = application.exec()
    # After a signal: Qt would close the dialogs first, and a comment that is being typed would be lost.
    for widget in application.topLevelWidgets():
        if isinstance(widget, MainWindow) and widget.isVisible():
            widget.close()
    background.stop_all()
    preferences.finish()
    return status
