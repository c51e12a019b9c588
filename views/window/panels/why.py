"""The evidence for the verdict and the concerns, each linked to its line, and what was not found."""

from collections.abc import Sequence
from html import escape

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent

from ....base.language import language, tr
from ....base.progress import Concern
from ....base.verdict import Evidence
from ....runs.snapshot import Snapshot
from ....viewmodel.reasons import Reason, list_reasons, shortened
from ..dialogs.note_page import NotePage, bullets, heading, link, muted


class WhyPanel(NotePage):
    line_requested = Signal(object)
    note_requested = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName(tr("Why"))
        self.activated.connect(self._on_link)
        self._snapshot: Snapshot | None = None

    def show_snapshot(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        if self.isVisible():
            self.show_html(_page(snapshot), keep_position=True)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if self._snapshot is not None:
            self.show_snapshot(self._snapshot)

    def _on_link(self, scheme: str, target: str) -> None:
        if scheme == "line":
            self.line_requested.emit(int(target))
        elif self._snapshot is not None and self._snapshot.notes:
            self.note_requested.emit(self._snapshot.notes[0].note.id)


def _page(snapshot: Snapshot) -> str:
    verdict = snapshot.verdict
    html = _pieces(snapshot, verdict.evidence)
    if verdict.concerns:
        html += heading(tr("Concerns")) + _pieces(snapshot, verdict.concerns)
    if missing := shortened(verdict.missing_evidence):
        html += heading(tr("Looked for and not found")) + bullets([muted(escape(each)) for each in missing])
    if snapshot.notes and snapshot.notes[0].explains_verdict:
        # The note itself is further down, and on a small screen out of view.
        title = link("note:first", snapshot.notes[0].note.title(language()))
        html = f"<p>{muted(escape(tr('Known issue:')))} {title}</p>{html}"
    return html or f"<p>{muted(escape(tr('When a rank fails or stalls, the evidence appears here.')))}</p>"


def _pieces(snapshot: Snapshot, pieces: Sequence[Evidence | Concern]) -> str:
    rows = [
        f'<tr><td class="muted" style="padding-right: 6px">{number}</td>'
        f'<td style="padding-bottom: 7px">{escape(reason.text)}{_place(reason)}</td></tr>'
        for number, reason in enumerate(list_reasons(snapshot, pieces), 1)
    ]
    return f'<table style="margin-top: 4px">{"".join(rows)}</table>' if rows else ""


def _place(reason: Reason) -> str:
    _, place, line_id = reason
    if not place:
        return ""
    return "<br>" + (muted(escape(place)) if line_id is None else link(f"line:{line_id}", place))
