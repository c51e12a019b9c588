"""Write a note for a failure, and see while typing what it would match."""

from collections.abc import Sequence
from html import escape
from pathlib import Path

import numpy as np
from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QIcon, QTextCursor
from PySide6.QtWidgets import (
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QHBoxLayout,
    QLineEdit,
    QMessageBox,
    QPlainTextEdit,
    QSplitter,
    QVBoxLayout,
    QWidget,
)

from ....base.language import language, say, say_refusal, tr
from ....index.line_ids import split_id
from ....notes.drafting import NoteDraft, draft_note, save_note
from ....notes.library import own_folder, team_folders
from ....notes.trial import Trial, TrialResult
from ....parsers.lines.line import parse_line
from ....redaction.redactor import Redactor
from ....runs.snapshot import Snapshot
from .. import theme
from ..background import Worker
from ..text import plain_label
from ..widgets import resize_on_screen
from .note_page import NotePage, body_html, link, muted, reasons_html, standing_html, title_html

_PAUSE_MILLISECONDS = 120
_MOST_SELECTED_LINES, _LONGEST_LINE = 500, 4096


def _prepare(
    snapshot: Snapshot, line_ids: Sequence[int], note_folders: Sequence[Path], written_in: str
) -> tuple[NoteDraft, list[Path]]:
    """Gather what a new note starts from. It reads the disk, so not on the window's thread."""
    ids = [int(each) for each in line_ids[:_MOST_SELECTED_LINES]]
    texts = snapshot.read(np.array(ids, np.int64), _LONGEST_LINE)
    selected = {
        snapshot.locate(line_id): parse_line(
            raw or b"", 0, snapshot.logs[split_id(line_id)[0]].formats
        ).message
        for line_id, raw in zip(ids, texts, strict=True)
    }
    # Notes are made to be shared.
    redactor = Redactor()
    redactor.learn_excerpts(snapshot.excerpts)
    draft = draft_note(snapshot.diagnosis, snapshot.excerpts, selected, written_in, redactor.redact)
    folders = [folder for folder in team_folders(note_folders) if not folder.is_file()]
    return draft, list(dict.fromkeys([*folders, own_folder()]))


def _status_html(result: TrialResult, numbered: bool) -> str:
    html = ""
    for fault in result.faults:
        place = link(f"line:{fault.line}", tr("Line {number}", number=fault.line))
        html += f'<p class="error">{place}: {escape(say(fault.problem))}</p>'
    if result.note is None:
        return html
    if match := result.match:
        above = result.matches[: result.matches.index(match)]
        said = tr("It matches this run, and comes first.")
        if above:
            said = tr("It matches this run, after “{title}”.", title=above[-1].note.title(language()))
        html += f'<p class="success"><b>{escape(said)}</b></p>'
        html += reasons_html(match, linked=False, numbered=numbered)
    else:
        why = tr("A cause's note needs a run that failed, and a line that training did not get past.")
        html += f'<p class="victim"><b>{escape(tr("It matches nothing in this run."))}</b></p>'
        html += f"<p>{muted(escape(why))}</p>" if result.note.role == "cause" else ""
    return f"{html}<hr>{title_html(result.note)}{standing_html(result.note)}{body_html(result.note)}"


class NoteEditor(QDialog):
    saved = Signal(object)
    """The file's path. An open run picks the note up by itself."""

    def __init__(
        self,
        snapshot: Snapshot,
        line_ids: Sequence[int] = (),
        note_folders: Sequence[Path] = (),
        parent: QWidget | None = None,
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Write a note for this failure"))
        resize_on_screen(self, 1080, 680)
        self._trial = Trial(snapshot.diagnosis, snapshot.excerpts, snapshot.notes)
        self._numbered = not snapshot.preview
        self._worker, self._saver = Worker(self), Worker(self)
        self._timer = QTimer(self, singleShot=True, interval=_PAUSE_MILLISECONDS)
        self.name = QLineEdit()
        self.folder = QComboBox()
        self.folder.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.text = QPlainTextEdit(readOnly=True)
        self.text.setFont(theme.log_font())
        self.text.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.text.setTabChangesFocus(True)
        self.text.setAccessibleName(tr("The note's text"))
        self.preview = NotePage()
        self.preview.setAccessibleName(tr("What the note would match"))
        self.problem = plain_label(wrap=True, selectable=True, style="error")
        choices = QDialogButtonBox.StandardButton
        self._buttons = QDialogButtonBox(choices.Save | choices.Cancel)
        self.save_button = self._buttons.button(choices.Save)
        self.save_button.setProperty("look", "primary")
        self.save_button.setEnabled(False)
        for button in self._buttons.buttons():
            button.setIcon(QIcon())
        self._lay_out()
        self.text.textChanged.connect(self._timer.start)
        self.name.textChanged.connect(self.problem.clear)
        self._timer.timeout.connect(self._try)
        self.preview.activated.connect(self._go_to_line)
        self._buttons.accepted.connect(self._save)
        self._buttons.rejected.connect(self.reject)
        written_in = language()
        self._worker.submit(lambda _: _prepare(snapshot, line_ids, note_folders, written_in), self._start)

    def _lay_out(self) -> None:
        top, bottom, splitter = QHBoxLayout(), QHBoxLayout(), QSplitter()
        for title, field in ((tr("Name"), self.name), (tr("Save in"), self.folder)):
            label = plain_label(title)
            label.setBuddy(field)
            field.setAccessibleName(title)
            top.addWidget(label)
            top.addWidget(field, 1)
        splitter.addWidget(self.text)
        splitter.addWidget(self.preview)
        splitter.setSizes([680, 400])
        bottom.addWidget(self.problem, 1)
        bottom.addWidget(self._buttons)
        layout = QVBoxLayout(self)
        layout.addLayout(top)
        layout.addWidget(splitter, 1)
        layout.addLayout(bottom)

    def reject(self) -> None:
        choices = QMessageBox.StandardButton
        if self.text.document().isModified():
            question = tr("Discard this note?")
            answer = QMessageBox.question(
                self, self.windowTitle(), question, choices.Discard | choices.Cancel, choices.Cancel
            )
            if answer != choices.Discard:
                return
        super().reject()

    def _start(self, prepared: tuple[NoteDraft, list[Path]]) -> None:
        draft, folders = prepared
        self.name.setText(draft.name)
        self.folder.addItems([str(folder) for folder in folders])
        self.text.setPlainText(draft.text)
        self.text.setReadOnly(False)
        self.text.setFocus()
        self._try()

    def _try(self) -> None:
        self._timer.stop()
        trial, text, path = self._trial, self.text.toPlainText(), Path(f"{self.name.text()}.md")
        self._worker.submit(lambda _: trial.run(text, path), self._show_result)

    def _show_result(self, result: TrialResult) -> None:
        self.save_button.setEnabled(result.note is not None)
        self.preview.show_html(_status_html(result, self._numbered), keep_position=result.note is not None)

    def _go_to_line(self, _scheme: str, number: str) -> None:
        self.text.setTextCursor(QTextCursor(self.text.document().findBlockByNumber(int(number) - 1)))
        self.text.setFocus()

    def _save(self) -> None:
        folder, name, text = Path(self.folder.currentText()), self.name.text(), self.text.toPlainText()
        if not self._saver.busy:
            self._saver.submit(lambda _: save_note(folder, name, text), self._finish, self._refuse)

    def _finish(self, path: Path) -> None:
        self.saved.emit(path)
        self.accept()

    def _refuse(self, error: Exception) -> None:
        self.problem.setText(say_refusal(error))
