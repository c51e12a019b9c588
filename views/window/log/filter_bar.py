"""The bar above the log: the filters, and the switches for how lines are shown."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QHBoxLayout, QMenu, QProgressBar, QToolButton, QWidget

from ....base.language import tr
from ....insights.templates import pattern_for, template_of
from ....runs.snapshot import Snapshot
from ....viewmodel.filters import FILTER_KINDS, Filter, FilterKind
from .. import theme
from .buttons import action_button, tool_button
from .chips import FilterChips
from .commands import LogCommands
from .dialogs import FilterDialog, kind_name

_PATIENCE_MS = 400


class FilterBar(QWidget):
    def __init__(self, commands: LogCommands) -> None:
        super().__init__()
        self.snapshot: Snapshot | None = None
        self.chips = FilterChips()
        self.add_button = tool_button(tr("+ Filter"), tr("Add a filter"))
        self.kinds_menu = QMenu(self)
        for kind in FILTER_KINDS:
            action = self.kinds_menu.addAction(f"{kind_name(kind)}…")
            action.triggered.connect(lambda _=False, chosen=kind: self.ask(chosen))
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
        row.addWidget(self._progress)
        switches = action_button(commands.raw, tr("Raw")), action_button(commands.wrap, tr("Wrap"))
        for button in (self.cancel_button, *switches, self.follow_button):
            row.addWidget(button, 0, Qt.AlignmentFlag.AlignTop)
        self.set_waiting(False)
        self.chips.edit_requested.connect(self._edit)
        self.cancel_button.clicked.connect(self.chips.switch_all_off)
        commands.clear_filters.triggered.connect(lambda: self.chips.set_filters([]))

    def paintEvent(self, event: object) -> None:
        with QPainter(self) as painter:
            painter.fillRect(0, self.height() - 1, self.width(), 1, QColor(theme.colours().border))

    def set_waiting(self, waiting: bool) -> None:
        """Progress shows only for a wait that the user would notice."""
        if not waiting:
            self._patience.stop()
            self._progress.hide()
            self.cancel_button.hide()
        elif not self._patience.isActive():
            self._patience.start()

    def ask(self, kind: FilterKind, text: str = "") -> None:
        self._open_dialog(Filter(kind, text, ignore_case=True), len(self.chips.filters))

    def add_alike(self, kind: FilterKind, message: str) -> None:
        pattern = pattern_for(message)
        title = template_of(message) or tr("blank lines")
        made = Filter(kind, pattern.text, "", pattern.is_regex, pattern.ignore_case, title=title)
        self.chips.set_filters([*self.chips.filters, made])

    def _show_kinds(self) -> None:
        self.kinds_menu.popup(self.add_button.mapToGlobal(self.add_button.rect().bottomLeft()))

    def _show_progress(self) -> None:
        self._progress.show()
        self.cancel_button.setVisible(any(each.enabled for each in self.chips.filters))

    def _edit(self, at: int) -> None:
        self._open_dialog(self.chips.filters[at], at)

    def _open_dialog(self, start: Filter, at: int) -> None:
        if self.snapshot is not None:
            filters = self.chips.filters
            dialog = FilterDialog(self, self.snapshot, start)
            dialog.filter_made.connect(
                lambda made: self.chips.set_filters([*filters[:at], made, *filters[at + 1 :]])
            )
            dialog.open()
