"""The head of the sidebar: which run and attempt is on show, and whether it is live."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QComboBox, QFrame, QGridLayout

from ....base.language import tr
from ....runs.snapshot import Snapshot
from ..text import plain_label, plain_menu_text, plain_tooltip
from ..widgets import ElidedLabel, button, set_look


class RunHeader(QFrame):
    attempt_chosen = Signal(int)
    back_requested = Signal()

    def __init__(self, run_name: str) -> None:
        super().__init__()
        self.setProperty("look", "bar")
        self._attempt = (0, 0)
        self.back_button = button("", self.back_requested.emit, "link")
        self.name = ElidedLabel("heading")
        self.name.setText(run_name)
        self.state = plain_label(style="chip")
        self.attempts = QComboBox()
        self.attempts.setAccessibleName(tr("Attempt"))
        self.attempts.activated.connect(lambda index: self.attempt_chosen.emit(index + 1))
        grid = QGridLayout(self)
        grid.setContentsMargins(10, 6, 8, 6)
        grid.setVerticalSpacing(4)
        grid.addWidget(self.back_button, 0, 0, 1, 2, Qt.AlignmentFlag.AlignLeft)
        grid.addWidget(self.name, 1, 0)
        grid.addWidget(self.state, 1, 1, Qt.AlignmentFlag.AlignVCenter)
        grid.addWidget(self.attempts, 2, 0, 1, 2)
        grid.setColumnStretch(0, 1)
        self.back_button.hide()

    def show_back(self, text: str) -> None:
        """Offer a way back to where the run was chosen; none for no text."""
        self.back_button.setText(plain_menu_text(text))
        self.back_button.setVisible(bool(text))

    def show_snapshot(self, snapshot: Snapshot, stopped: bool) -> None:
        verdict = snapshot.verdict
        if self._attempt != (verdict.attempt, verdict.attempts):
            self._attempt = verdict.attempt, verdict.attempts
            self.attempts.clear()
            numbers = range(1, verdict.attempts + 1)
            self.attempts.addItems(
                [tr("Attempt {number} of {count}", number=n, count=verdict.attempts) for n in numbers]
            )
            self.attempts.setCurrentIndex(verdict.attempt - 1)
            self.attempts.setVisible(verdict.attempts > 1)
        self.attempts.setEnabled(not stopped)
        live = snapshot.live and not (stopped or verdict.finished or snapshot.listing.closed)
        if live:
            word, tip = tr("● Live"), tr("The logs are growing.")
        elif stopped:
            word, tip = tr("Not following"), tr("Reload to read on (F5).")
        elif verdict.finished or snapshot.listing.closed:
            word, tip = tr("Ended"), tr("The job or its input has ended.")
        else:
            word, tip = tr("Watching"), tr("New lines and files will appear by themselves.")
        self.state.setText(word)
        self.state.setToolTip(plain_tooltip(tip))
        set_look(self.state, "live" if live else "chip")
