"""The box that a search is typed in."""

from PySide6.QtCore import QEvent, QObject, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QHBoxLayout, QLineEdit, QMenu, QWidget

from ....base.language import tr
from ....index.search import SearchPattern
from ....viewmodel.live_search import LiveSearch
from ..text import plain_label, plain_menu_text, plain_tooltip
from .buttons import tool_button

_TYPING_PAUSE_MS = 120
_WIDEST_MESSAGE = 300


class SearchBox(QWidget):
    entered = Signal(int)
    dismissed = Signal()

    def __init__(self, search: LiveSearch) -> None:
        super().__init__()
        self._search = search
        self._announced: SearchPattern | None = None
        self.edit = QLineEdit()
        self.edit.setPlaceholderText(tr("Search all ranks  ( / )"))
        self.edit.setAccessibleName(tr("Search"))
        self.edit.setClearButtonEnabled(True)
        self.edit.setMinimumWidth(170)
        self.edit.installEventFilter(self)
        self.case_button = tool_button("Aa", tr("Match case"), checkable=True)
        self.regex_button = tool_button(".*", tr("Regular expression"), checkable=True)
        self.previous_button = tool_button("↑", tr("Find previous"))
        self.next_button = tool_button("↓", tr("Find next"))
        self.history_button = tool_button("…", tr("Earlier searches"))
        self.history_menu = QMenu(self)
        self.count_label = plain_label(style="muted")
        self.error_label = plain_label(style="error")
        self.error_label.hide()
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.setSpacing(2)
        row.addWidget(self.count_label)
        row.addWidget(self.error_label)
        row.addSpacing(6)
        row.addWidget(self.edit, 1)
        buttons = self.case_button, self.regex_button, self.previous_button, self.next_button
        for button in (*buttons, self.history_button):
            row.addWidget(button)
        self.setFocusProxy(self.edit)
        self._pause = QTimer(self, singleShot=True, interval=_TYPING_PAUSE_MS)
        self._pause.timeout.connect(self._announce)
        self.edit.textChanged.connect(self._on_typed)
        self.case_button.toggled.connect(self._on_typed)
        self.regex_button.toggled.connect(self._on_typed)
        self.previous_button.clicked.connect(lambda: self.step(-1))
        self.next_button.clicked.connect(lambda: self.step(1))
        self.history_button.clicked.connect(self._show_history)
        search.status_changed.add(self._show_status)

    @property
    def pattern(self) -> SearchPattern | None:
        text = self.edit.text()
        return (
            SearchPattern(text, self.regex_button.isChecked(), not self.case_button.isChecked())
            if text
            else None
        )

    def set_pattern(self, pattern: SearchPattern) -> None:
        self.edit.setText(pattern.text)
        self.regex_button.setChecked(pattern.is_regex)
        self.case_button.setChecked(not pattern.ignore_case)
        self._announce()

    def step(self, step: int) -> None:
        if self._search.pattern is None:
            self.begin()
        else:
            self._search.step(step)

    def begin(self, words: str = "") -> None:
        if words:
            self.set_pattern(SearchPattern(words, False, not self.case_button.isChecked()))
        self.edit.setFocus(Qt.FocusReason.ShortcutFocusReason)
        self.edit.selectAll()

    def _show_status(self) -> None:
        count, error = self._search.status, self._search.error
        metrics = self.error_label.fontMetrics()
        self.count_label.setText(count)
        self.error_label.setText(metrics.elidedText(error, Qt.TextElideMode.ElideRight, _WIDEST_MESSAGE))
        self.error_label.setToolTip(plain_tooltip(error))
        self.error_label.setVisible(bool(error))
        self.edit.setAccessibleDescription(error or count)

    def _on_typed(self) -> None:
        self._pause.start()

    def _announce(self) -> None:
        self._pause.stop()
        if self.pattern != self._announced:
            self._announced = self.pattern
            self._search.set_pattern(self._announced)

    def _show_history(self) -> None:
        menu = self.history_menu
        menu.clear()
        for pattern in self._search.history.patterns:
            action = menu.addAction(plain_menu_text(pattern.text[:80]))
            action.triggered.connect(lambda _=False, chosen=pattern: self.set_pattern(chosen))
        if menu.isEmpty():
            menu.addAction(tr("No earlier searches")).setEnabled(False)
        menu.popup(self.history_button.mapToGlobal(self.history_button.rect().bottomLeft()))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent) or event.type() != QEvent.Type.KeyPress:
            return False
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._announce()
            self.entered.emit(-1 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 1)
        elif event.key() == Qt.Key.Key_Escape:
            self.dismissed.emit()
        elif event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            step = 1 if event.key() == Qt.Key.Key_Up else -1
            if recalled := self._search.history.recall(step, self.pattern):
                self.set_pattern(recalled)
        else:
            return False
        return True

    def clear(self) -> None:
        self.edit.clear()
        self._announce()
