"""The evidence for the verdict, each piece linked to its line."""

from html import escape

from PySide6.QtCore import QSizeF, QUrl, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QTextBrowser

from ....base.language import say, tr
from ....base.verdict import Evidence
from ....runs.snapshot import Snapshot
from .. import theme

_LONGEST_TEXT = 600
_MOST_PIECES = 60


class WhyPanel(QTextBrowser):
    line_requested = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName(tr("Why"))
        self.setOpenLinks(False)
        self.document().setDocumentMargin(10)
        self.anchorClicked.connect(self._follow)
        self._snapshot: Snapshot | None = None
        self._html = ""
        self.document().documentLayout().documentSizeChanged.connect(self._take_no_more_room)
        theme.changed.connect(self._render)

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
        if self._snapshot is None:
            return
        evidence = self._snapshot.verdict.evidence[:_MOST_PIECES]
        rows = "".join(self._row(self._snapshot, number, piece) for number, piece in enumerate(evidence))
        empty = tr("When a rank fails or stalls, the evidence appears here.")
        html = f"<table>{rows}</table>" if rows else f'<p style="color: {theme.colours().muted}">{empty}</p>'
        if html != self._html:
            self._html, place = html, self.verticalScrollBar().value()
            self.setHtml(html)
            self.verticalScrollBar().setValue(place)

    def _row(self, snapshot: Snapshot, number: int, piece: Evidence) -> str:
        colours, text = theme.colours(), say(piece.text)
        body = escape(text[:_LONGEST_TEXT]) + "…" * (len(text) > _LONGEST_TEXT)
        if piece.file:
            # A preview's line numbers are not the real ones.
            place = escape(
                f"{piece.file}:{piece.line}" if piece.line and not snapshot.preview else piece.file
            )
            if snapshot.line_id(piece.file, piece.line) is None:
                body += f'<br><span style="color: {colours.muted}">{place}</span>'
            else:
                style = f"color: {colours.accent}; text-decoration: none"
                body += f'<br><a href="#{number}" style="{style}">{place}</a>'
        return (
            f'<tr><td style="color: {colours.muted}; padding-right: 6px">{number + 1}</td>'
            f'<td style="padding-bottom: 7px">{body}</td></tr>'
        )

    def _follow(self, link: QUrl) -> None:
        if self._snapshot is not None:
            piece = self._snapshot.verdict.evidence[int(link.fragment())]
            if (line_id := self._snapshot.line_id(piece.file, piece.line)) is not None:
                self.line_requested.emit(line_id)
