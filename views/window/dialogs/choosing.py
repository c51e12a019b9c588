"""The ways to name what to open: dialogs, the clipboard, and what is dropped on the window."""

import os
from collections.abc import Callable

from PySide6.QtCore import QMimeData, Qt
from PySide6.QtWidgets import QFileDialog, QInputDialog, QSplitter, QTreeView, QWidget

from ....base.language import tr
from ....base.plain_text import split_words
from ....viewmodel.target import Target, from_paste, from_paths
from ..widgets import resize_on_screen

_Opener = Callable[[Target], object]
_LONGEST_PATH = 1024


def target_in(data: QMimeData | None) -> Target | None:
    """Files that were copied or dragged, the path of one, or the text of a log."""
    if data is None:
        return None
    if paths := [url.toLocalFile() for url in data.urls() if url.isLocalFile()]:
        return from_paths(paths)
    text = data.text()
    line = text.strip()
    if len(line) < _LONGEST_PATH and os.path.isabs(line) and os.path.exists(line):  # noqa: PTH110, PTH117
        return from_paths([line])
    return from_paste(text) if line else None


def file_dialog(parent: QWidget, title: str, start: str = "", names: str = "") -> QFileDialog:
    """Make a file dialog that deletes itself. Where it is Qt's own, it is made roomy and translated."""
    dialog = QFileDialog(parent, title, start, names)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    if (files := dialog.findChild(QTreeView, "treeView")) and (splitter := dialog.findChild(QSplitter)):
        dialog.setLabelText(QFileDialog.DialogLabel.LookIn, tr("Look in:"))
        dialog.setLabelText(QFileDialog.DialogLabel.FileType, tr("Files of type:"))
        resize_on_screen(dialog, 880, 540)
        splitter.setSizes([140, 720])
        for column, width in enumerate((330, 100, 110, 140)):
            files.setColumnWidth(column, width)
    return dialog


def choose_local(parent: QWidget, start: str, on_chosen: _Opener, *, folder: bool) -> None:
    title = tr("Open a folder of logs") if folder else tr("Open logs or archives")
    dialog = file_dialog(parent, title, start)
    dialog.setFileMode(QFileDialog.FileMode.Directory if folder else QFileDialog.FileMode.ExistingFiles)
    dialog.accepted.connect(lambda: on_chosen(from_paths(dialog.selectedFiles())))
    dialog.open()


def _split(text: str) -> list[str]:
    try:
        return [word for word in split_words(text) if word]
    except ValueError:  # a quote that is part of the name
        return [text.strip()]


def choose_address(parent: QWidget, on_chosen: _Opener) -> None:
    dialog = QInputDialog(parent)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setWindowTitle(tr("Open over ssh"))
    dialog.setLabelText(
        tr(
            "Host and path, such as {example}\nYour own ssh settings and keys apply.",
            example="node{01..16}:/data/log",
        )
    )
    dialog.resize(480, dialog.sizeHint().height())
    dialog.textValueSelected.connect(lambda text: (paths := _split(text)) and on_chosen(from_paths(paths)))
    dialog.open()
