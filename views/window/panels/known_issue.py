"""The side panel with the run's known-issue notes."""

from collections.abc import Callable, Sequence
from html import escape
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QDialog, QFrame, QVBoxLayout, QWidget

from ....base.language import language, say, tr
from ....diagnosis.model import Diagnosis
from ....notes.links import IssueSearch, SourceLink, issue_search, source_links
from ....notes.model import NoteMatch
from ....report.answer import is_beside_the_point
from ....runs.snapshot import Snapshot
from ....viewmodel.reasons import leading_note, note_heading
from ..background import Task, Worker
from ..dialogs import note_page as page

_Links = tuple[IssueSearch | None, tuple[SourceLink, ...]]


class KnownIssuePanel(QFrame):
    line_requested = Signal(object)

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setProperty("look", "section")
        self.note_folders: Sequence[Path] = ()
        """Those that `--notes` named."""
        self.selected_lines: Callable[[], Sequence[int]] = tuple
        """Gives the ids of the lines that a new note starts from."""
        self._snapshot: Snapshot | None = None
        self._drawn: tuple[Diagnosis, tuple[NoteMatch, ...]] | None = None
        self._chosen: str | None = None
        self._harmless_shown = False
        self._links: _Links = (None, ())
        self._worker = Worker(self)
        self.page = page.NotePage()
        self.page.setFrameShape(QFrame.Shape.NoFrame)
        self.page.setAccessibleName(tr("Known issue"))
        self.page.activated.connect(self._follow)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 1, 0, 0)
        layout.addWidget(self.page)

    def show_snapshot(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        if self.isVisible():
            self._refresh()

    def show_note(self, note_id: str) -> None:
        """Open this one of the run's notes in place of the first."""
        self._chosen = note_id
        self._draw(keep_position=False)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._refresh()

    def write_note(self) -> None:
        from ..dialogs.note_editor import NoteEditor

        if self._snapshot is not None:
            editor = NoteEditor(self._snapshot, self.selected_lines(), self.note_folders, self.window())
            editor.saved.connect(self._choose_saved)
            self._open(editor)

    def list_notes(self) -> None:
        from ..dialogs.note_list import NoteListDialog

        self._open(NoteListDialog(self.note_folders, self.window()))

    @staticmethod
    def _open(dialog: QDialog) -> None:
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.show()

    def _choose_saved(self, path: Path) -> None:
        self.show_note(path.stem)

    def _refresh(self) -> None:
        snapshot = self._snapshot
        if snapshot is None:
            return
        if self._drawn and self._drawn[0] is snapshot.diagnosis and self._drawn[1] is snapshot.notes:
            return
        if not self._drawn or self._drawn[0].verdict.first_failure != snapshot.verdict.first_failure:
            self._links = (None, ())
        self._drawn = snapshot.diagnosis, snapshot.notes
        self._draw()

        def find_links(_: Task) -> tuple[Diagnosis, _Links]:
            diagnosis = snapshot.diagnosis
            return diagnosis, (issue_search(diagnosis), source_links(diagnosis, snapshot.excerpts))

        if snapshot.verdict.first_failure:
            self._worker.submit(find_links, self._take_links, interrupt=False)

    def _take_links(self, found: tuple[Diagnosis, _Links]) -> None:
        if self._snapshot and self._snapshot.verdict.first_failure == found[0].verdict.first_failure:
            self._links = found[1]
            self._draw()

    @staticmethod
    def _is_explained(snapshot: Snapshot) -> bool:
        return bool(snapshot.notes) and snapshot.notes[0].explains_verdict

    def _draw(self, keep_position: bool = True) -> None:
        if (snapshot := self._snapshot) is None:
            return
        opened, explained = leading_note(snapshot, self._chosen), self._is_explained(snapshot)
        if opened:
            note = opened.note
            html = page.muted(escape(note_heading(opened))) + page.title_html(note)
            html += "" if note.fallback else page.standing_html(note)
            if not opened.explains_verdict and note.role == "cause" and not note.fallback:
                html += f"<p>{page.muted(escape(tr('This matched, but not on the first failure.')))}</p>"
            html += page.body_html(note, page.reasons_html(opened, numbered=not snapshot.preview))
        elif snapshot.verdict.outcome == "ok":
            html = ""
        else:
            html = f"<p><b>{escape(tr('No note explains this failure.'))}</b></p>"
        html += self._links_html(offer_search=not explained)
        html += self._others_html(snapshot, [match for match in snapshot.notes if match is not opened])
        offers = page.link("write:", tr("Write a note…")), page.link("list:", tr("All notes…"))
        html += f'<p style="margin-top: 12px">{page.muted(" · ").join(offers)}</p>'
        self.page.show_html(html, keep_position)

    def _others_html(self, snapshot: Snapshot, others: list[NoteMatch]) -> str:
        """List the other notes. Beside a failure, the harmless ones are only counted until asked for."""
        items = [
            f"{page.link(f'note:{snapshot.notes.index(match)}', match.note.title(language()))}<br>"
            + page.muted(escape(say(match.note.role_phrase)))
            for match in others
            if self._harmless_shown or not is_beside_the_point(match.note.role, snapshot.verdict)
        ]
        if folded := len(others) - len(items):
            items.append(page.link("harmless:", tr("Harmless messages: {count}", count=folded)))
        return page.heading(tr("Also in these logs")) + page.bullets(items) if items else ""

    def _links_html(self, offer_search: bool) -> str:
        search, sources = self._links
        html = ""
        if search and offer_search:
            offer = page.link(search.url, tr("Search GitHub issues"))
            html += f"<p>{offer}<br>{page.muted(escape(page.breakable(search.query)))}</p>"
        if sources:
            version = sources[0].version
            where = tr("At {version}, as in the logs.", version=version)
            if version is None:
                where = tr(
                    "The logs give no version, so this is the develop branch; the line may have moved."
                )
            html += page.heading(tr("Paddle's source"))
            html += page.bullets([page.link(each.url, page.breakable(each.location)) for each in sources])
            html += f"<p>{page.muted(escape(where))}</p>"
        return html

    def _follow(self, scheme: str, number: str) -> None:
        if self._snapshot is None:
            return
        if scheme == "write":
            self.write_note()
        elif scheme == "harmless":
            self._harmless_shown = True
            self._draw()
        elif scheme == "list":
            self.list_notes()
        elif scheme == "note":
            self.show_note(self._snapshot.notes[int(number)].note.id)
        elif self._snapshot and (match := leading_note(self._snapshot, self._chosen)):
            reason = match.reasons[int(number)]
            if (line_id := self._snapshot.line_id(reason.file, reason.line)) is not None:
                self.line_requested.emit(line_id)
