"""The small forms that belong to the log: a filter, and a place to go to."""

from collections.abc import Callable

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QCheckBox, QComboBox, QDialog, QDialogButtonBox, QFormLayout, QLineEdit, QWidget

from ....base.errors import InputError
from ....base.language import say_refusal, tr
from ....parsers.lines.formats import Level
from ....runs.snapshot import Snapshot
from ....viewmodel.filters import FILTER_KINDS, Filter, FilterKind, checked
from ..background import Worker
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


class GoToDialog(_Form):
    def __init__(self, parent: QWidget, go: Callable[[str], None]) -> None:
        """`go` raises InputError for text that leads nowhere."""
        super().__init__(parent, tr("Go to line or time"))
        self._go = go
        self.edit = QLineEdit()
        self.edit.setAccessibleName(tr("Line or time"))
        self.form.addRow(tr("Line or time"), self.edit)
        self.form.addRow("", plain_label("212,  workerlog.3:212,  04:02:33,  12-25 04:02", style="muted"))
        self._finish_form(self._try)
        self.edit.setFocus()

    def _try(self) -> None:
        try:
            self._go(self.edit.text())
        except InputError as error:
            self._show_error(error)
        else:
            self.accept()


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
        label, example = {
            "ranks": (tr("Ranks"), "0-3,17"),
            "hosts": (tr("Hosts"), "node-1, node-2"),
            "pids": ("PID", "4121"),
            "tids": ("TID", "4295"),
            "time": (tr("From"), "12-25 04:02:33"),
        }.get(kind, (tr("Text"), ""))
        self._text_label.setText(label)
        self.text.setPlaceholderText(example)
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


def kind_name(kind: FilterKind) -> str:
    return {
        "include": tr("Only lines with a text"),
        "exclude": tr("Hide lines with a text"),
        "level": tr("Level"),
        "ranks": tr("Ranks"),
        "hosts": tr("Hosts"),
        "pids": tr("Processes (PID)"),
        "tids": tr("Threads (TID)"),
        "time": tr("Time range"),
    }[kind]
