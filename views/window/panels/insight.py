"""What the panels share that work something out from whole logs."""

import time
from collections.abc import Callable
from typing import Any

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QHBoxLayout, QProgressBar, QSizePolicy, QVBoxLayout, QWidget

from ....base.language import say_refusal, tr
from ....insights.scanning import run_key
from ....runs.snapshot import Snapshot
from ..background import Task, Worker
from ..text import plain_label
from ..widgets import button

Job = Callable[[Task], Any]
_SHORTEST_PAUSE_SECONDS, _LONGEST_PAUSE_SECONDS, _PAUSE_PER_WORK = 0.2, 3.0, 4
_LIVE_PAUSE_SECONDS = 1.0
_PROGRESS_AFTER_MS = 500


class InsightPanel(QWidget):
    """A panel that works only while it is shown, on another thread, and rests in proportion to the work.

    A subclass puts its widgets in `header` and `body`, and defines `_job` and `_show`.
    """

    line_requested = Signal(object)

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self._snapshot: Snapshot | None = None
        self._shown_run: object = None
        self._stale = self._stopped = False
        self._worker = Worker(self)
        self._pause = QTimer(self, singleShot=True)
        self._pause.timeout.connect(self._start_if_due)
        self._slow = QTimer(self, singleShot=True, interval=_PROGRESS_AFTER_MS)

        self.header, self.body = QHBoxLayout(), QWidget()
        self.header.setContentsMargins(8, 4, 8, 2)
        self.header.setSpacing(8)
        QVBoxLayout(self.body).setContentsMargins(0, 0, 0, 0)
        self.notice = plain_label(wrap=True, style="muted")
        self.notice.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.notice.setMargin(8)
        self.notice.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self.progress = QProgressBar(textVisible=False)
        self.progress.setMaximumHeight(6)
        self.progress.setAccessibleName(tr("Progress"))
        self.stop_button = button(tr("Cancel"), self._stop_or_resume, "link")
        self._progress_row = QWidget()
        row = QHBoxLayout(self._progress_row)
        row.setContentsMargins(8, 0, 8, 2)
        row.addWidget(self.progress, 1)
        row.addWidget(self.stop_button)

        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addLayout(self.header)
        column.addWidget(self.body, 1)
        column.addWidget(self.notice, 1)
        column.addWidget(self._progress_row)
        self._progress_row.hide()
        self.say_instead(tr("Reading the logs…"))
        self._slow.timeout.connect(self._progress_row.show)
        self._worker.progressed.connect(self._on_progress)
        self._worker.busy_changed.connect(self._on_busy)

    def show_snapshot(self, snapshot: Snapshot) -> None:
        if snapshot is not self._snapshot:
            if self._shown_run is not None and run_key(snapshot) != self._shown_run:
                self._shown_run = None
                self._worker.cancel()
                self.say_instead(tr("Reading the logs…"))
            self._snapshot, self._stale = snapshot, True
            self._start_if_due()

    def refresh(self) -> None:
        """Drop the work in hand and begin again at once, since the user wants something else."""
        self._stale, self._stopped = True, False
        self._pause.stop()
        self._worker.cancel()
        self._start_if_due()

    def say_instead(self, text: str) -> None:
        """Show a sentence in place of the body; with no text, the body again."""
        self.notice.setText(text)
        self.notice.setVisible(bool(text))
        self.body.setVisible(not text)

    def add_to_body(self, widget: QWidget) -> None:
        layout = self.body.layout()
        assert layout is not None
        layout.addWidget(widget)

    def _job(self, snapshot: Snapshot) -> Job | None:
        """What to run on another thread, so it must not touch the panel. None: there is nothing to do."""
        raise NotImplementedError

    def _show(self, result: Any) -> None:
        raise NotImplementedError

    def showEvent(self, event: QShowEvent) -> None:
        self._start_if_due()

    def hideEvent(self, event: QHideEvent) -> None:
        self._stale |= self._worker.busy
        self._worker.cancel()

    def _start_if_due(self) -> None:
        snapshot = self._snapshot
        if not self._stale or self._stopped or self._worker.busy or self._pause.isActive():
            return
        # The verdict and the index come first.
        if snapshot is None or snapshot.preview or snapshot.progress < 1 or not self.isVisible():
            return
        self._stale, self._shown_run, began = False, run_key(snapshot), time.monotonic()

        def on_done(result: object) -> None:
            self._show(result)
            pause = min(_LONGEST_PAUSE_SECONDS, (time.monotonic() - began) * _PAUSE_PER_WORK)
            if not self._worker.busy:
                self._pause.start(
                    int(1000 * max(_LIVE_PAUSE_SECONDS if snapshot.live else _SHORTEST_PAUSE_SECONDS, pause))
                )

        if (job := self._job(snapshot)) is not None:
            self._worker.submit(job, on_done, self._on_error)

    def _on_error(self, error: Exception) -> None:
        self.say_instead(say_refusal(error))

    def _on_progress(self, share: float) -> None:
        self.progress.setRange(0, 100)
        self.progress.setValue(round(100 * share))

    def _on_busy(self, busy: bool) -> None:
        if busy:
            self.progress.setRange(0, 0)
            self.stop_button.setText(tr("Cancel"))
            self._slow.start()
        else:
            self._slow.stop()
            self._progress_row.setVisible(self._stopped)
            if not self._pause.isActive():
                self._pause.start(0)

    def _stop_or_resume(self) -> None:
        if self._stopped:
            self.refresh()
            return
        self._stopped = True
        self._worker.cancel()
        self.stop_button.setText(tr("Resume"))
        self.progress.setRange(0, 100)
        if self.notice.isVisible():
            self.say_instead(tr("Cancelled."))
