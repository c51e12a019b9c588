"""The bar above the log: the filters, and the switches for how lines are shown."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QHBoxLayout, QMenu, QProgressBar, QToolButton, QWidget

from ....base.language import tr
from ....viewmodel.browser import Browser
from ....viewmodel.filters import FILTER_KINDS, Filter, FilterKind, kind_name
from .. import theme
from ..text import plain_label, plain_menu_text
from .buttons import action_button, tool_button
from .chips import FilterChips
from .commands import LogCommands
from .dialogs import FilterDialog, SaveFiltersDialog
from .saved_dialog import SavedFiltersDialog

_PATIENCE_MS = 400


class FilterBar(QWidget):
    def __init__(self, browser: Browser, commands: LogCommands) -> None:
        super().__init__()
        self._browser, self._commands = browser, commands
        self._saved_dialog: SavedFiltersDialog | None = None
        self.chips, self.hidden_label = FilterChips(browser), plain_label(style="muted")
        self._context_button = action_button(commands.filter_context, tr("Context"))
        self.add_button = tool_button(tr("+ Filter"), tr("Add a filter"))
        self.kinds_menu = QMenu(self)
        self.add_button.clicked.connect(self._show_kinds)
        self.follow_button = tool_button(tr("Follow"), tr("Follow the end (End)"), checkable=True)
        self.cancel_button: QToolButton = tool_button(tr("Cancel"), tr("Switch the filters off"))
        self._progress = QProgressBar(minimum=0, maximum=0, textVisible=False)
        self._progress.setFixedSize(70, 6)
        self._progress.setAccessibleName(tr("Filtering"))
        self._patience = QTimer(self, singleShot=True, interval=_PATIENCE_MS)
        self._patience.timeout.connect(self._show_progress)
        row = QHBoxLayout(self)
        row.setContentsMargins(6, 3, 6, 4)
        row.setSpacing(4)
        row.addWidget(self.add_button, 0, Qt.AlignmentFlag.AlignTop)
        row.addWidget(self.chips, 1)
        row.addWidget(self.hidden_label)
        row.addWidget(self._progress)
        switches = action_button(commands.raw, tr("Raw")), action_button(commands.wrap, tr("Wrap"))
        for button in (self.cancel_button, self._context_button, *switches, self.follow_button):
            row.addWidget(button, 0, Qt.AlignmentFlag.AlignTop)
        self.chips.edit_requested.connect(self._edit)
        self.cancel_button.clicked.connect(lambda: browser.lift_filters())
        self.follow_button.clicked.connect(self._on_follow_clicked)
        commands.clear_filters.triggered.connect(lambda: browser.set_filters([]))
        commands.save_filters.triggered.connect(lambda: SaveFiltersDialog(self, browser).open())
        commands.saved_filters.triggered.connect(self._list_saved)
        browser.changed.add(self._show_state)
        browser.moved.add(self._show_following)
        self._show_state()

    def paintEvent(self, event: object) -> None:
        with QPainter(self) as painter:
            painter.fillRect(0, self.height() - 1, self.width(), 1, QColor(theme.colours().border))

    def ask(self, kind: FilterKind, text: str = "") -> None:
        self._open_dialog(Filter(kind, text, ignore_case=True), len(self._browser.filters))

    def _show_state(self) -> None:
        browser = self._browser
        self.hidden_label.setText(browser.hidden_lines_text)
        self._context_button.setVisible(browser.filters_find_lines)
        self._show_following()
        if not browser.is_filtering:
            self._patience.stop()
            self._progress.hide()
            self.cancel_button.hide()
        elif not self._patience.isActive():
            self._patience.start()  # progress shows only for a wait that the user would notice

    def _show_following(self) -> None:
        self.follow_button.setChecked(self._browser.viewport.following)

    def _on_follow_clicked(self, checked: bool) -> None:
        self._browser.take_over()
        for pane in self._browser.panes.shown:
            pane.viewport.set_following(checked)

    def _show_kinds(self) -> None:
        menu, browser = self.kinds_menu, self._browser
        menu.clear()
        for kind in FILTER_KINDS:
            menu.addAction(f"{kind_name(kind)}…").triggered.connect(lambda _=False, k=kind: self.ask(k))
        menu.addSeparator()
        for name, filters in browser.saved.stored.filter_sets.items():
            action = menu.addAction(plain_menu_text(name))
            action.triggered.connect(lambda _=False, chosen=filters: browser.set_filters(chosen))
        menu.addActions([self._commands.save_filters, self._commands.saved_filters])
        menu.popup(self.add_button.mapToGlobal(self.add_button.rect().bottomLeft()))

    def _list_saved(self) -> None:
        self._saved_dialog = self._saved_dialog or SavedFiltersDialog(self, self._browser)
        self._saved_dialog.open()

    def _show_progress(self) -> None:
        self._progress.show()
        self.cancel_button.setVisible(self._browser.is_filtered)

    def _edit(self, at: int) -> None:
        self._open_dialog(self._browser.filters[at], at)

    def _open_dialog(self, start: Filter, at: int) -> None:
        browser, filters = self._browser, self._browser.filters
        if browser.snapshot is not None:
            dialog = FilterDialog(self, browser.snapshot, start)
            dialog.filter_made.connect(
                lambda made: browser.set_filters([*filters[:at], made, *filters[at + 1 :]])
            )
            dialog.open()
