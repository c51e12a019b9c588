"""The dialogs through which a window changes its run's annotations."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from ....annotations.model import Kind
from ....base.language import tr
from ....viewmodel.annotating import RunAnnotator
from ..background import WindowLoop
from .annotation import AnnotationDialog
from .choosing import file_dialog


class Annotator(RunAnnotator, QObject):
    changed = Signal(object)
    """Carries the new `Annotations`."""
    message = Signal(str)

    def __init__(self, window: QWidget) -> None:
        QObject.__init__(self, window)
        RunAnnotator.__init__(self, WindowLoop(self), self._open_dialog, self.changed.emit, self.message.emit)
        self._window = window
        self._cancelled: dict[tuple[Kind, str, str], str] = {}
        """What was typed and not saved, by what the dialog opened with, for the next time it does."""

    def choose_export(self) -> None:
        dialog = self._file_dialog(tr("Export the annotations"), self.export_to)
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix("json")
        dialog.selectFile("annotations.json")
        dialog.open()

    def choose_import(self) -> None:
        dialog = self._file_dialog(tr("Import annotations"), self.import_from)
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
        dialog.open()

    def close(self) -> bool:
        """Save what is waiting or being typed. False if that fails, and the user would rather stay."""
        for dialog in self._window.findChildren(AnnotationDialog):
            if dialog.isVisible() and dialog.text:
                dialog.accept()
        if not self.save_waiting():
            answer = QMessageBox.warning(
                self._window,
                tr("Annotations are not saved"),
                tr("Some annotations could not be written. Free some disk space or export a report first."),
                QMessageBox.StandardButton.Discard | QMessageBox.StandardButton.Cancel,
                QMessageBox.StandardButton.Cancel,
            )
            if answer != QMessageBox.StandardButton.Discard:
                return False
        self.stop()
        return True

    def _file_dialog(self, title: str, on_chosen: Callable[[Path], None]) -> QFileDialog:
        dialog = file_dialog(self._window, title, str(Path.home()), "JSON (*.json)")
        dialog.fileSelected.connect(lambda name: on_chosen(Path(name)))
        return dialog

    def _open_dialog(self, kind: Kind, place: str, text: str, save: Callable[[str], None]) -> None:
        key = kind, place, text
        dialog = AnnotationDialog(kind, place, self._cancelled.pop(key, text), self._window)
        dialog.accepted.connect(lambda: save(dialog.text))
        dialog.rejected.connect(lambda: self._cancelled.update({key: dialog.text or text}))
        dialog.open()
