"""The bar above the verdict: which run and attempt, whether it is live, search and export."""

import time
from collections.abc import Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QComboBox, QFrame, QHBoxLayout, QWidget

from ....base.language import tr
from ....runs.snapshot import Snapshot
from ....sources.listing import RunChoice
from ..text import plain_label, plain_tooltip
from ..widgets import ElidedLabel, button, set_look


class Toolbar(QFrame):
    attempt_chosen = Signal(object)
    """From 1, or None for whichever is last."""
    run_chosen = Signal(object)
    """Carries the paths of another run in the same folder."""
    export_requested = Signal()

    def __init__(self, run_name: str, search_box: QWidget) -> None:
        super().__init__()
        self.setProperty("look", "bar")
        self.name = ElidedLabel("heading")
        self.name.setText(run_name)
        self.runs = QComboBox()
        self.runs.setAccessibleName(tr("Run"))
        self.runs.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.runs.setMaximumWidth(280)
        self.runs.activated.connect(lambda index: self.run_chosen.emit(self._runs[index].paths))
        self._runs: Sequence[RunChoice] = ()
        self.attempts = QComboBox()
        self.attempts.setAccessibleName(tr("Attempt"))
        self.attempts.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.attempts.activated.connect(self._on_attempt)
        self.state = plain_label(style="chip")
        self.export_button = button(
            tr("Export…"), self.export_requested.emit, tip=tr("Save a report (Ctrl+E)")
        )
        search_box.setMaximumWidth(560)
        row = QHBoxLayout(self)
        row.setContentsMargins(14, 6, 12, 7)
        row.setSpacing(10)
        row.addWidget(self.name)
        row.addWidget(self.runs)
        row.addWidget(self.attempts)
        row.addWidget(self.state, 0, Qt.AlignmentFlag.AlignVCenter)
        row.addStretch(1)
        row.addWidget(search_box, 2)
        row.addWidget(self.export_button)
        self._attempt = (0, 0)

    def show_runs(self, runs: Sequence[RunChoice]) -> None:
        self.runs.setVisible(bool(runs))
        if [(run.name, run.opened) for run in runs] != [(run.name, run.opened) for run in self._runs]:
            self.runs.clear()
            self.runs.setPlaceholderText(tr("Choose one of {count} runs", count=len(runs)))
            self.runs.addItems(
                [
                    f"{run.name}  ·  {time.strftime('%m-%d %H:%M', time.localtime(run.modified))}"
                    for run in runs
                ]
            )
            opened = [index for index, run in enumerate(runs) if run.opened]
            self.runs.setCurrentIndex(opened[0] if len(opened) == 1 else -1)
        self._runs = runs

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

    def _on_attempt(self, index: int) -> None:
        self.attempt_chosen.emit(None if index == self.attempts.count() - 1 else index + 1)
