"""Every known-issue note, to search and read."""

from collections.abc import Sequence
from html import escape
from pathlib import Path

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import (
    QDialog,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QSplitter,
    QVBoxLayout,
    QWidget,
)

from ....base.language import language, say, tr
from ....base.verdict import NoteRole, Role
from ....notes.library import NoteLibrary
from ....notes.model import Note
from .. import theme
from ..background import Task, Worker
from ..text import plain_label, plain_tooltip
from ..widgets import resize_on_screen
from .note_page import NotePage, body_html, muted, rules_html, standing_html, title_html

_RELOAD_MILLISECONDS = 1000
_MOST_PROBLEMS = 4
_LOOKS: dict[NoteRole, Role] = {"cause": "cause", "victim": "victim", "harmless": "fine"}


class NoteListDialog(QDialog):
    def __init__(self, note_folders: Sequence[Path] = (), parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Known-issue notes"))
        resize_on_screen(self, 980, 640)
        self._folders = tuple(note_folders)
        self._library: NoteLibrary | None = None
        self._notes: dict[str, Note] = {}
        self._worker = Worker(self)
        self._timer = QTimer(self, interval=_RELOAD_MILLISECONDS)
        self.search = QLineEdit(placeholderText=tr("Search titles, text, messages and frames"))
        self.search.setClearButtonEnabled(True)
        self.search.setAccessibleName(tr("Search the notes"))
        self.list = QListWidget()
        self.list.setAccessibleName(tr("Known-issue notes"))
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setIconSize(QSize(14, 14))
        self.page = NotePage()
        self.page.setAccessibleName(tr("The chosen note"))
        self.count = plain_label(style="muted")
        self.problems = plain_label(wrap=True, selectable=True, style="error")
        splitter = QSplitter()
        splitter.addWidget(self.list)
        splitter.addWidget(self.page)
        splitter.setSizes([420, 560])
        layout = QVBoxLayout(self)
        layout.addWidget(self.search)
        layout.addWidget(splitter, 1)
        layout.addWidget(self.count)
        layout.addWidget(self.problems)
        self.problems.hide()
        self.search.textChanged.connect(self._fill)
        self.search.returnPressed.connect(self.list.setFocus)
        self.list.currentItemChanged.connect(self._show_current)
        self._timer.timeout.connect(self._reload)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._reload()
        self._timer.start()

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        self._timer.stop()

    def _reload(self) -> None:
        library, folders = self._library, self._folders

        def load(_: Task) -> NoteLibrary | None:
            if library is None:
                return NoteLibrary(folders)
            return library if library.reload_if_changed() else None

        if not self._worker.busy:
            self._worker.submit(load, self._take)

    def _take(self, library: NoteLibrary | None) -> None:
        if library is None:
            return
        self._library, self._notes = library, dict(library.notes)
        problems = [say(problem) for problem in library.problems[:_MOST_PROBLEMS]]
        if more := len(library.problems[_MOST_PROBLEMS:]):
            problems.append(tr("{count} more; `paddlelogview notes check` lists them all", count=more))
        self.problems.setText("\n".join(problems))
        self.problems.setVisible(bool(problems))
        self._fill()

    def _current(self) -> Note | None:
        item = self.list.currentItem()
        return self._notes.get(item.data(Qt.ItemDataRole.UserRole)) if item else None

    def _fill(self) -> None:
        current = self._current()
        found = [note for note in self._notes.values() if note.mentions(self.search.text())]
        found.sort(key=lambda note: (note.shipped, list(_LOOKS).index(note.role)))
        self.list.clear()
        for note in found:
            item = QListWidgetItem(theme.role_icon(_LOOKS[note.role]), note.title(language()), self.list)
            item.setData(Qt.ItemDataRole.UserRole, note.id)
            item.setToolTip(plain_tooltip(f"{note.id}\n{say(note.standing)}"))
        rows = (row for row, note in enumerate(found) if current and note.id == current.id)
        self.list.setCurrentRow(next(rows, 0))
        self.count.setText(tr("{shown} of {total} notes", shown=len(found), total=len(self._notes)))
        self._show_current()

    def _show_current(self) -> None:
        if note := self._current():
            origin = muted(escape(note.id if note.shipped else str(note.path)))
            html = title_html(note) + standing_html(note) + body_html(note) + rules_html(note)
            self.page.show_html(f"{html}<p><br>{origin}</p>")
        else:
            self.page.show_html(f"<p>{muted(escape(tr('No note holds all these words.')))}</p>")
