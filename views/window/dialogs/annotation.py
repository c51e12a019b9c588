"""The dialog in which an annotation's text is written."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QPlainTextEdit, QVBoxLayout, QWidget

from ....annotations.model import Kind
from ....base.language import tr
from ..text import plain_label


class AnnotationDialog(QDialog):
    def __init__(self, kind: Kind, place: str, text: str = "", parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        if kind == "summary":
            title, hint = tr("Your summary"), tr("What happened, in your own words. Reports begin with it.")
        elif kind == "cause":
            title = tr("This is the real cause")
            hint = tr("It replaces the verdict here and in reports, marked as yours. Say why, if you like.")
        else:
            title, hint = tr("Comment"), tr("It is kept with this run, and appears in reports.")
        self.setWindowTitle(title)
        self.editor = QPlainTextEdit(text)
        self.editor.setAccessibleName(title)
        self.editor.setTabChangesFocus(True)
        self.editor.moveCursor(self.editor.textCursor().MoveOperation.End)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.save_button = buttons.addButton(tr("Save"), QDialogButtonBox.ButtonRole.AcceptRole)
        self.save_button.setProperty("look", "primary")
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        keys = QKeySequence("Ctrl+Return")
        self.save_button.setToolTip(keys.toString(QKeySequence.SequenceFormat.NativeText))
        for each in (keys, QKeySequence("Ctrl+Enter")):
            QShortcut(each, self).activated.connect(self.accept)
        layout = QVBoxLayout(self)
        if place:
            layout.addWidget(plain_label(place, wrap=True, style="heading"))
        layout.addWidget(plain_label(hint, wrap=True, style="muted"))
        layout.addWidget(self.editor, 1)
        layout.addWidget(buttons)
        self.resize(520, 260)

    @property
    def text(self) -> str:
        return self.editor.toPlainText().strip()
