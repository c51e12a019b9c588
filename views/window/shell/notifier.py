"""Tell the desktop when a run that is being followed fails or stalls."""

import html
import shutil
import sys

from PySide6.QtCore import QObject, QProcess, Signal
from PySide6.QtWidgets import QApplication, QSystemTrayIcon, QWidget

from ....base.language import say
from ....base.verdict import Verdict


class Notifier(QObject):
    notified = Signal(str, str)

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self.enabled = True
        self._window = window
        self._tray: QSystemTrayIcon | None = None
        self._seen: tuple[str, int] | None = None

    def forget(self) -> None:
        """Forget the last outcome: what a newly opened run holds already is no news."""
        self._seen = None

    def observe(self, run_name: str, verdict: Verdict) -> None:
        if verdict.attempt != verdict.attempts:
            return
        seen, self._seen = self._seen, (verdict.outcome, verdict.attempts)
        if seen not in (None, self._seen) and verdict.outcome != "ok":
            self.send(run_name, say(verdict.headline))

    def send(self, title: str, text: str) -> None:
        if not self.enabled:
            return
        QApplication.alert(self._window)
        self.notified.emit(title, text)
        if QApplication.platformName() == "offscreen":
            return
        # Linux desktops read markup in a notification, and GNOME has no tray.
        body = html.escape(text, quote=False) if sys.platform == "linux" else text
        if program := shutil.which("notify-send"):
            QProcess.startDetached(
                program, ["--app-name=paddlelogview", "--", title, body.replace("\\", "\\\\")]
            )
        elif QSystemTrayIcon.isSystemTrayAvailable():
            if self._tray is None:
                self._tray = QSystemTrayIcon(self._window.windowIcon(), self)
                self._tray.messageClicked.connect(self._window.activateWindow)
                self._tray.activated.connect(self._window.activateWindow)
                self._tray.show()
            self._tray.showMessage(title, body, QSystemTrayIcon.MessageIcon.Critical)
