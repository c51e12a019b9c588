"""The small forms that belong to the log: a filter, a name for filters, a place to go to or save to."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QFormLayout,
    QLineEdit,
    QWidget,
)

from ....base.errors import InputError
from ....base.language import say_refusal, tr
from ....parsers.lines.formats import Level
from ....runs.snapshot import Snapshot
from ....viewmodel.browser import Browser
from ....viewmodel.copying import Copier
from ....viewmodel.filters import FILTER_EXAMPLES, FILTER_KINDS, Filter, FilterKind, checked, kind_name
from ....viewmodel.saving import folder_for_saving
from ....viewmodel.scopes import ADDRESS_EXAMPLES
from ..background import Worker
from ..dialogs.choosing import file_dialog
from ..text import plain_label


class _Form(QDialog):
    def __init__(self, parent: QWidget, title: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(440)
        self.form = QFormLayout(self)
        self.error_label = plain_label(wrap=True, style="error")

    def _finish_form(self, on_ok: Callable[[], None]) -> None:
        buttons = QDialogButtonBox(
            QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel
        )
        buttons.button(QDialogButtonBox.StandardButton.Ok).setProperty("look", "primary")
        for button in buttons.buttons():
            button.setIcon(QIcon())
        buttons.accepted.connect(on_ok)
        buttons.rejected.connect(self.reject)
        self.form.addRow(self.error_label)
        self.form.addRow(buttons)

    def _show_error(self, error: Exception) -> None:
        self.error_label.setText(say_refusal(error))


class _Question(_Form):
    """Asks for one line of text. `take` raises InputError for a bad answer."""

    def __init__(
        self, parent: QWidget, title: str, label: str, hint: str, take: Callable[[str], None]
    ) -> None:
        super().__init__(parent, title)
        self._take = take
        self.edit = QLineEdit()
        self.edit.setAccessibleName(label)
        self.form.addRow(label, self.edit)
        self.form.addRow("", plain_label(hint, wrap=True, style="muted"))
        self._finish_form(self._try)
        self.edit.setFocus()

    def _try(self) -> None:
        try:
            self._take(self.edit.text())
        except InputError as error:
            self._show_error(error)
        else:
            self.accept()


class GoToDialog(_Question):
    def __init__(self, parent: QWidget, go: Callable[[str], None]) -> None:
        super().__init__(parent, tr("Go to line or time"), tr("Line or time"), ADDRESS_EXAMPLES, go)


class SaveFiltersDialog(_Question):
    def __init__(self, parent: QWidget, browser: Browser) -> None:
        listed = ", ".join(each.describe() for each in browser.filters)
        super().__init__(parent, tr("Save the filters"), tr("Name"), listed, browser.save_filters)


class FilterDialog(_Form):
    filter_made = Signal(object)

    def __init__(self, parent: QWidget, snapshot: Snapshot, start: Filter) -> None:
        super().__init__(parent, tr("Filter"))
        self._snapshot, self._start, self._worker = snapshot, start, Worker(self)
        self.kind = QComboBox()
        self.kind.addItems([kind_name(kind) for kind in FILTER_KINDS])
        self.level = QComboBox()
        self.level.addItems([level.name for level in Level if level])
        self.level.setCurrentText(start.text if start.kind == "level" and start.text else Level.WARNING.name)
        self.text, self.until = QLineEdit(start.text), QLineEdit(start.until)
        self.until.setPlaceholderText("04:05")
        self.regex, self.case = QCheckBox(tr("Regular expression")), QCheckBox(tr("Match case"))
        self.regex.setChecked(start.is_regex)
        self.case.setChecked(not start.ignore_case)
        self._text_label = plain_label()
        self._text_label.setBuddy(self.text)
        self.form.addRow(tr("Filter"), self.kind)
        self.form.addRow(tr("Level"), self.level)
        self.form.addRow(self._text_label, self.text)
        self.form.addRow(tr("Until"), self.until)
        self.form.addRow("", self.regex)
        self.form.addRow("", self.case)
        self._finish_form(self._check)
        self.kind.setCurrentIndex(FILTER_KINDS.index(start.kind))
        self.kind.currentIndexChanged.connect(self._show_fields)
        self._show_fields()
        (self.level if start.kind == "level" else self.text).setFocus()
        self.text.selectAll()

    @property
    def _kind(self) -> FilterKind:
        return FILTER_KINDS[self.kind.currentIndex()]

    def _show_fields(self) -> None:
        kind = self._kind
        labels = {
            "ranks": tr("Ranks"),
            "hosts": tr("Hosts"),
            "pids": "PID",
            "tids": "TID",
            "time": tr("From"),
        }
        self._text_label.setText(labels.get(kind, tr("Text")))
        self.text.setPlaceholderText(FILTER_EXAMPLES.get(kind, ""))
        self.form.setRowVisible(self.level, kind == "level")
        self.form.setRowVisible(self.text, kind != "level")
        self.form.setRowVisible(self.until, kind == "time")
        for box in (self.regex, self.case):
            self.form.setRowVisible(box, kind in ("include", "exclude"))
        self.error_label.clear()
        self.adjustSize()

    def _check(self) -> None:
        kind, text, snapshot = self._kind, self.text.text(), self._snapshot
        if kind in ("include", "exclude"):
            title = self._start.title if text == self._start.text else ""
            made = Filter(kind, text, "", self.regex.isChecked(), not self.case.isChecked(), title=title)
        else:
            text = self.level.currentText() if kind == "level" else text.strip()
            made = Filter(kind, text, self.until.text().strip() if kind == "time" else "")
        self._worker.submit(lambda _: checked(made, snapshot), self._hand_over, self._show_error)

    def _hand_over(self, made: Filter) -> None:
        self.filter_made.emit(made)
        self.accept()


def choose_file_for_lines(parent: QWidget, browser: Browser, copier: Copier) -> None:
    if browser.snapshot is not None:
        folder = folder_for_saving(browser.snapshot.listing)
        chooser = file_dialog(parent, tr("Save the lines on view"), str(folder), "*")
        chooser.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        chooser.selectFile("lines.log")
        chooser.fileSelected.connect(lambda name: copier.save(browser.viewport, Path(name)))
        chooser.open()
