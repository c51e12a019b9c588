"""The status bar: what the run holds, and progress that can be cancelled."""

from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QProgressBar, QStatusBar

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
        self.show_progress("")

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
