"""A repaired log, as it came."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QPlainTextEdit, QTabWidget, QVBoxLayout, QWidget

from ....base.errors import InputError
from ....base.language import say, tr
from ....base.textfiles import read_text
from ....sources.listing import LogFile
from .. import theme
from ..background import Worker
from ..text import plain_menu_text
from ..widgets import action, resize_on_screen

_MOST_CHARACTERS = 200_000
_MOST_FILES = 16


def _read(file: LogFile) -> str:
    try:
        return read_text(file.original or file.path)
    except InputError as error:
        return say(error)


class OriginalDialog(QDialog):
    def __init__(self, files: Sequence[LogFile], parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("The text before it was repaired"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        resize_on_screen(self, 900, 600)
        self.addAction(action(self, tr("Close"), self.reject, "O"))
        self.tabs = QTabWidget(tabBarAutoHide=True)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        buttons.rejected.connect(self.reject)
        column = QVBoxLayout(self)
        column.addWidget(self.tabs)
        column.addWidget(buttons)
        Worker(self).submit(lambda _: {file.name: _read(file) for file in files[:_MOST_FILES]}, self._show)

    def _show(self, texts: dict[str, str]) -> None:
        for name, text in texts.items():
            page = QPlainTextEdit(readOnly=True)
            page.setAccessibleName(name)
            page.setFont(theme.log_font())
            page.setPlainText(text[:_MOST_CHARACTERS])
            if len(text) > _MOST_CHARACTERS:
                page.appendPlainText(
                    tr("[Only the first {count:,} characters are shown.]", count=_MOST_CHARACTERS)
                )
            self.tabs.addTab(page, plain_menu_text(name))
