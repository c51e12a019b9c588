"""The verdict, across the top of the window."""

from collections.abc import Callable
from pathlib import PurePosixPath

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QFont, QPalette, QResizeEvent
from PySide6.QtWidgets import QFrame, QGridLayout, QHBoxLayout, QLabel, QPushButton, QVBoxLayout, QWidget

from ....annotations.model import Annotations
from ....base.language import say, tr
from ....base.plain_text import blank_controls, clip
from ....base.verdict import SourceFrame
from ....runs.snapshot import Snapshot
from ....viewmodel.banner import BannerText, describe_banner
from .. import theme
from ..text import plain_label, plain_menu_text, plain_tooltip
from ..widgets import ElidedLabel, FittedText, button, set_look

_TICK_MS = 1000
_FEWEST_SUMMARY_LINES, _HEIGHT_PER_SUMMARY_LINE = 3, 175
"""A longer summary scrolls, so that it leaves the log its room."""
_MOST_CONCERNS = 3
"""The Why panel lists them all."""
_LONGEST_FILE_NAME = 40
_TOP = Qt.AlignmentFlag.AlignTop


class _ConcernRow(QWidget):
    def __init__(self, go_to_line: Callable[[int], object]) -> None:
        super().__init__()
        self._line_id = 0
        self.text = ElidedLabel("warning")
        self.link = button(tr("Show the line"), lambda: go_to_line(self._line_id), "link")
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.addWidget(self.text)
        row.addWidget(self.link)
        row.addStretch(1)

    def show_concern(self, text: str, line_id: int | None) -> None:
        self._line_id = line_id or 0
        self.text.setText(blank_controls(text))
        self.link.setVisible(line_id is not None)


class Banner(QFrame):
    go_requested = Signal()
    copy_requested = Signal()
    export_requested = Signal()
    capture_requested = Signal()
    line_requested = Signal(object)
    frame_requested = Signal(object)

    text: BannerText

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("banner")
        self.setAccessibleName(tr("Verdict"))
        self._source: tuple[Snapshot, Annotations] | None = None
        self._drawn: BannerText | None = None
        self._mark = QLabel()
        self.headline = FittedText(tr("Headline"), most_lines=2)
        font = QFont()
        font.setPointSizeF(font.pointSizeF() * 1.15)
        font.setWeight(QFont.Weight.DemiBold)
        self.headline.setFont(font)
        self.summary = FittedText(tr("Error Message Summary"), most_lines=_FEWEST_SUMMARY_LINES)
        self.summary.setFont(theme.log_font())
        self.headline.document().documentLayout().documentSizeChanged.connect(self._fit_summary)
        self.action = plain_label("", self, style="action")
        self.advice = FittedText(tr("What to do next"), most_lines=2)
        self.detail = ElidedLabel("muted")
        self.remark = FittedText(tr("Your summary"), most_lines=2)
        self.chips: list[QLabel] = []
        self.concerns: list[_ConcernRow] = []
        self.frame_button = button("", lambda: self.frame_requested.emit(self.text.frame), "link")
        self.go_button = button(
            tr("Go to"), self.go_requested.emit, "primary", tr("Go to the first failure (V)")
        )
        self.capture_button = button(
            tr("Capture stacks"),
            self.capture_requested.emit,
            tip=tr("Ask each rank where it is, with py-spy"),
        )
        self.copy_button = button(
            tr("Copy"), self.copy_requested.emit, tip=tr("Copy the verdict, with secrets masked")
        )
        self.export_button = button(
            tr("Export…"), self.export_requested.emit, tip=tr("Save a report (Ctrl+E)")
        )
        self._lay_out()
        self.capture_button.hide()
        self._colour()
        theme.changed.connect(self._colour)
        # The age of the last line grows while no snapshot comes.
        self._clock = QTimer(self, interval=_TICK_MS)
        self._clock.timeout.connect(self._refresh)
        self._clock.start()

    def _lay_out(self) -> None:
        top, advice, self._bottom = QHBoxLayout(), QHBoxLayout(), QHBoxLayout()
        top.addWidget(self.headline, 1)
        for each in (self.go_button, self.capture_button, self.copy_button, self.export_button):
            top.addWidget(each, 0, _TOP)
        advice.addWidget(self.action, 0, _TOP)
        advice.addWidget(self.advice, 1)
        self._bottom.addWidget(self.detail, 1)
        self._bottom.addWidget(self.frame_button)
        self._concerns = QVBoxLayout()
        grid = QGridLayout(self)
        grid.setContentsMargins(10, 6, 10, 6)
        grid.setHorizontalSpacing(6)
        grid.setVerticalSpacing(3)
        self._mark.setFixedHeight(self.copy_button.sizeHint().height())
        grid.addWidget(self._mark, 0, 0, _TOP)
        grid.addLayout(top, 0, 1)
        grid.addWidget(self.summary, 1, 1)
        grid.addLayout(self._concerns, 2, 1)
        grid.addLayout(advice, 3, 1)
        grid.addLayout(self._bottom, 4, 1)
        grid.addWidget(self.remark, 5, 1)
        for row in (top, advice, self._bottom):
            row.setSpacing(6)
        self._concerns.setSpacing(0)

    def show_snapshot(self, snapshot: Snapshot, annotations: Annotations) -> None:
        self._source = snapshot, annotations
        self._refresh()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit_summary()

    def _fit_summary(self) -> None:
        """It gives up a line to a headline that wraps."""
        room = max(_FEWEST_SUMMARY_LINES, self.window().height() // _HEIGHT_PER_SUMMARY_LINE)
        self.summary.set_most_lines(room - (self.headline.document().firstBlock().layout().lineCount() > 1))

    def _refresh(self) -> None:
        if self._source is None:
            return
        snapshot, annotations = self._source
        self.text = text = describe_banner(snapshot, annotations)
        self.go_button.setVisible(snapshot.verdict.first_failure is not None)
        self._show_concerns(snapshot)
        if text == self._drawn:
            return
        self._drawn = text
        set_look(self, text.tone)
        self._show_mark()
        self.headline.show_text(text.title)
        self.summary.show_text(text.summary)
        self.action.setText(text.action)
        self.action.setVisible(bool(text.action))
        self.advice.show_text(text.advice)
        self.detail.setText(text.detail)
        self.remark.show_text(text.remark)
        _show_frame(self.frame_button, text.frame)
        self._show_chips()

    def _show_concerns(self, snapshot: Snapshot) -> None:
        concerns = () if snapshot.verdict.first_failure else self.text.concerns[:_MOST_CONCERNS]
        while len(self.concerns) < len(concerns):
            self.concerns.append(_ConcernRow(self.line_requested.emit))
            self._concerns.addWidget(self.concerns[-1])
        for row, concern in zip(self.concerns, concerns, strict=False):
            row.show_concern(say(concern.text), snapshot.line_id(concern.file, concern.line))
        for place, row in enumerate(self.concerns):
            row.setVisible(place < len(concerns))

    def _show_chips(self) -> None:
        while len(self.chips) < len(self.text.chips):
            self.chips.append(plain_label(style="chip"))
            self._bottom.addWidget(self.chips[-1], 0, Qt.AlignmentFlag.AlignVCenter)
        for label, chip in zip(self.chips, self.text.chips, strict=False):
            label.setText(chip.text)
            label.setToolTip(plain_tooltip(chip.meaning))
        for place, label in enumerate(self.chips):
            label.setVisible(place < len(self.text.chips))

    def _show_mark(self) -> None:
        if self._drawn is not None:
            self._mark.setPixmap(theme.role_icon(self._drawn.mark).pixmap(22, 22))

    def _colour(self) -> None:
        self._show_mark()
        for text in (self.headline, self.summary, self.advice, self.remark):
            palette = QPalette()
            palette.setColor(QPalette.ColorRole.Base, Qt.GlobalColor.transparent)
            text.setPalette(palette)


def _show_frame(link: QPushButton, frame: SourceFrame | None) -> None:
    link.setVisible(frame is not None)
    if frame is not None:
        line = f":{frame.line}" if frame.line else ""
        name = clip(PurePosixPath(frame.path.replace("\\", "/")).name, _LONGEST_FILE_NAME)
        link.setText(plain_menu_text(blank_controls(name) + line))
        link.setToolTip(plain_tooltip(tr("Open {place} in the editor", place=frame.path + line)))
