"""The evidence for the verdict, each piece linked to its line."""

from html import escape

from PySide6.QtCore import QSizeF, Signal
from PySide6.QtGui import QShowEvent

from ....base.language import say, tr
from ....base.plain_text import clip
from ....base.verdict import Evidence
from ....runs.snapshot import Snapshot
from ..dialogs.note_page import NotePage, link, muted

_LONGEST_TEXT = 600
_MOST_PIECES = 60


class WhyPanel(NotePage):
    line_requested = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName(tr("Why"))
        self.activated.connect(lambda _, line_id: self.line_requested.emit(int(line_id)))
        self._snapshot: Snapshot | None = None
        self.document().documentLayout().documentSizeChanged.connect(self._take_no_more_room)

    def show_snapshot(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        if self.isVisible():
            self._render()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._render()

    def _take_no_more_room(self, size: QSizeF) -> None:
        self.setMaximumHeight(max(self.minimumSizeHint().height(), int(size.height()) + 2))

    def _render(self) -> None:
        if snapshot := self._snapshot:
            pieces = enumerate(snapshot.verdict.evidence[:_MOST_PIECES], 1)
            rows = "".join(_row(snapshot, number, piece) for number, piece in pieces)
            empty = muted(tr("When a rank fails or stalls, the evidence appears here."))
            self.show_html(f"<table>{rows}</table>" if rows else empty, keep_position=True)


def _row(snapshot: Snapshot, number: int, piece: Evidence) -> str:
    body = escape(clip(say(piece.text), _LONGEST_TEXT))
    if piece.file:
        # A preview's line numbers are not the real ones.
        place = f"{piece.file}:{piece.line}" if piece.line and not snapshot.preview else piece.file
        line_id = snapshot.line_id(piece.file, piece.line)
        body += "<br>" + (muted(escape(place)) if line_id is None else link(f"line:{line_id}", place))
    return (
        f'<tr><td class="muted" style="padding-right: 6px">{number}</td>'
        f'<td style="padding-bottom: 7px">{body}</td></tr>'
    )
