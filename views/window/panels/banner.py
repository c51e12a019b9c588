"""The verdict, across the top of the window."""

import re

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor, QFont, QPalette
from PySide6.QtWidgets import QFrame, QGridLayout, QHBoxLayout, QLabel

from ....annotations.model import Annotations
from ....base.language import say, tr
from ....base.verdict import Role, Verdict
from ....runs.snapshot import Snapshot
from .. import theme
from ..text import plain_label, plain_tooltip
from ..widgets import FittedText, button, set_look

_LONGEST_SUMMARY = 3000
_LOOKS: dict[str, tuple[str, Role]] = {
    "failed": ("error", "cause"),
    "hung": ("warning", "silent"),
    "interrupted": ("warning", "stopped"),
    "ok": ("success", "fine"),
}


class Banner(QFrame):
    go_requested = Signal()
    copy_requested = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("banner")
        self.setAccessibleName(tr("Verdict"))
        self._shown: tuple[Verdict, str] | None = None
        self._role: Role = "stopped"
        self.title = ""
        self._mark = QLabel()
        self.headline = FittedText(tr("Headline"), most_lines=2)
        font = QFont()
        font.setPointSizeF(font.pointSizeF() * 1.3)
        font.setWeight(QFont.Weight.DemiBold)
        self.headline.setFont(font)
        self.summary = FittedText(tr("Error Message Summary"), most_lines=4)
        self.summary.setFont(theme.log_font())
        self.explanation = FittedText(tr("Explanation"), most_lines=3)
        self.remark = FittedText(tr("Your summary"), most_lines=2)
        self.remark.show_text("")
        self.moment, self.trouble, self.confidence = (plain_label("", self, style="chip") for _ in range(3))
        self.go_button = button(
            tr("Go to"), self.go_requested.emit, "primary", tr("Go to the first failure (V)")
        )
        self.copy_button = button(
            tr("Copy"), self.copy_requested.emit, tip=tr("Copy the verdict, with secrets masked")
        )
        self._lay_out()
        theme.changed.connect(self._colour)

    def _lay_out(self) -> None:
        self._top = top = QHBoxLayout()
        top.setSpacing(6)
        top.addWidget(self.headline, 1)
        top.addWidget(self.go_button, 0, Qt.AlignmentFlag.AlignTop)
        top.addWidget(self.copy_button, 0, Qt.AlignmentFlag.AlignTop)
        self._bottom = bottom = QHBoxLayout()
        bottom.setSpacing(6)
        bottom.addWidget(self.explanation, 1)
        grid = QGridLayout(self)
        grid.setContentsMargins(12, 7, 12, 6)
        grid.setHorizontalSpacing(8)
        grid.setVerticalSpacing(3)
        self._mark.setFixedHeight(self.copy_button.sizeHint().height() + 2)
        grid.addWidget(self._mark, 0, 0, Qt.AlignmentFlag.AlignTop)
        grid.addLayout(top, 0, 1)
        grid.addWidget(self.summary, 1, 1)
        grid.addLayout(bottom, 2, 1)
        grid.addWidget(self.remark, 3, 1)

    def show_snapshot(self, snapshot: Snapshot, annotations: Annotations) -> None:
        verdict, failure = snapshot.verdict, snapshot.verdict.first_failure
        remark = annotations.summary
        self.remark.show_text(
            tr("Your summary: {text}", text=remark.text[:_LONGEST_SUMMARY]) if remark else ""
        )
        undecided = _why_undecided(snapshot)
        if self._shown is not None and self._shown[0] is verdict and self._shown[1] == undecided:
            return
        self._shown = verdict, undecided
        self.go_button.setVisible(failure is not None)
        look, self._role = ("neutral", "stopped") if undecided else _LOOKS[verdict.outcome]
        set_look(self, look)
        self.title = undecided or say(verdict.headline)
        self.headline.show_text(self.title)
        summary = say(failure.summary).strip() if failure else ""
        self.summary.show_text(summary[:_LONGEST_SUMMARY] + "…" * (len(summary) > _LONGEST_SUMMARY))
        self.explanation.show_text(say(verdict.explanation))
        # The chips get no row to themselves.
        row = self._bottom if verdict.explanation else self._top
        for place, chip in enumerate((self.moment, self.trouble, self.confidence), 1):
            if row.indexOf(chip) < 0:
                row.insertWidget(place, chip, 0, Qt.AlignmentFlag.AlignVCenter)
        _fill(self.moment, _moment(verdict))
        _fill(self.trouble, *_trouble(verdict))
        _fill(self.confidence, *(_confidence(verdict) if failure and not annotations.cause else ("", "")))
        self._colour()

    def _colour(self) -> None:
        self._mark.setPixmap(theme.role_icon(self._role).pixmap(24, 24))
        for text in (self.headline, self.summary, self.explanation, self.remark):
            palette = QPalette()
            palette.setColor(QPalette.ColorRole.Base, Qt.GlobalColor.transparent)
            if text is self.explanation:
                palette.setColor(QPalette.ColorRole.Text, QColor(theme.colours().muted))
            text.setPalette(palette)


def _why_undecided(snapshot: Snapshot) -> str:
    """The headline in place of the verdict's, until there are lines and all have been read."""
    is_partial = snapshot.progress < 1 or snapshot.listing.fetching
    if snapshot.verdict.outcome != "ok":
        # An earlier failure may lie in the part that is unread.
        return tr("Still reading. So far: {verdict}", verdict=say(snapshot.verdict.headline)) * is_partial
    if is_partial:
        return tr("No failure in what has been read so far")
    if not any(map(len, snapshot.logs)):
        return (
            tr("There are no log lines here")
            if snapshot.listing.closed
            else tr("Waiting for the first log lines")
        )
    return say(snapshot.verdict.headline) if snapshot.listing.gaps else ""


def _fill(chip: QLabel, text: str, tip: str = "") -> None:
    chip.setText(text)
    chip.setToolTip(plain_tooltip(tip))
    chip.setVisible(bool(text))


def _moment(verdict: Verdict) -> str:
    failure = verdict.first_failure
    if failure is None:
        return ""
    # Only a NaN is seen at its step; any other failure comes after the last step that was logged.
    at, after = tr("step {step}", step=failure.step), tr("after step {step}", step=failure.step)
    step = None if failure.step is None else at if failure.kind == "nan" else after
    time = re.sub(r"(\.\d{3})000$", r"\1", failure.time or "")
    return " · ".join(part[:32] for part in (failure.host, time, step) if part)


def _trouble(verdict: Verdict) -> tuple[str, str]:
    return {
        None: ("", ""),
        "code": (tr("Code"), tr("A restart will fail the same way: change the code.")),
        "data": (tr("Data"), tr("Look at the samples and the reader.")),
        "environment": (tr("Environment"), tr("Look at the libraries, drivers and disks of the machine.")),
        "memory": (tr("Memory"), tr("The job needs more memory than it was given.")),
        "network": (tr("Network"), tr("A restart may help; if it happens again, check the links.")),
        "hardware": (tr("Hardware"), tr("Drain the node, and restart on another.")),
        "scheduler": (
            tr("Scheduler"),
            tr("The scheduler ended the job: check its limits and submit it again."),
        ),
    }[verdict.trouble]


def _confidence(verdict: Verdict) -> tuple[str, str]:
    return {
        "high": (tr("High confidence"), tr("The evidence rules out the other answers.")),
        "medium": (tr("Medium confidence"), tr("This is the likeliest answer, but not the only one.")),
        "low": (tr("Low confidence"), tr("The logs do not settle it: read the evidence.")),
    }[verdict.confidence]
