"""The status bar: what the run holds, progress that can be cancelled, and switches for the panels."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QProgressBar, QStatusBar, QToolButton

from ....base.language import tr
from ..text import plain_label
from ..widgets import button

if TYPE_CHECKING:
    from ....runs.snapshot import Snapshot

_STEPS = 1000
_MESSAGE_MS = 6000


class StatusBar(QStatusBar):
    cancel_requested = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setSizeGripEnabled(False)
        self.setContentsMargins(6, 0, 8, 0)
        self.activity, self.totals = plain_label(style="muted"), plain_label(style="muted")
        self.progress = QProgressBar()
        self.progress.setAccessibleName(tr("Progress"))
        self.progress.setFixedWidth(160)
        self.progress.setTextVisible(False)
        self.cancel_button = button(tr("Cancel"), self.cancel_requested.emit, "link")
        self.cancel_button.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # the File menu has it, with a key
        self.setMinimumHeight(self.cancel_button.sizeHint().height() + 5)
        for widget in (self.activity, self.progress, self.cancel_button, self.totals):
            self.addPermanentWidget(widget)
        self._switches: list[QToolButton] = []
        self.show_progress("")

    def show_actions(self, actions: Sequence[QAction]) -> None:
        """Show a run's switches, in place of the last run's and its totals."""
        self.totals.clear()
        for switch in self._switches:
            self.removeWidget(switch)
            switch.deleteLater()
        self._switches = [QToolButton() for _ in actions]
        for switch, action in zip(self._switches, actions, strict=True):
            switch.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            switch.setDefaultAction(action)
            self.addPermanentWidget(switch)

    def tell(self, message: str) -> None:
        self.showMessage(message, _MESSAGE_MS)

    def show_progress(self, activity: str, share: float | None = None) -> None:
        """Show the progress bar, or hide it for no activity. No share means that the end is not known."""
        self.activity.setText(activity)
        self.progress.setRange(0, 0 if activity and share is None else _STEPS)
        self.progress.setValue(int((share or 0) * _STEPS))
        for widget in (self.activity, self.progress, self.cancel_button):
            widget.setVisible(bool(activity))

    def show_snapshot(self, snapshot: "Snapshot") -> None:
        if snapshot.listing.fetching:
            self.show_progress(tr("Fetching"))
        elif snapshot.progress < 1:
            self.show_progress(
                tr("Reading; these are the ends of the logs") if snapshot.preview else tr("Reading"),
                snapshot.progress,
            )
        else:
            self.show_progress("")
        lines = sum(map(len, snapshot.logs))
        totals = tr("Files: {files:,}    Lines: {lines:,}", files=len(snapshot.logs), lines=lines)
        self.totals.setText("" if snapshot.preview else totals)
