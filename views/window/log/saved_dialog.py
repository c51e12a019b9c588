"""The list of saved filters and highlighters."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QIcon, QPixmap
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QListWidget, QListWidgetItem, QVBoxLayout, QWidget

from ....base.language import tr
from ....viewmodel.browser import Browser
from .. import theme
from ..text import plain_label


class SavedFiltersDialog(QDialog):
    """Make one and open it as often as wanted: it keeps up with the browser's saved filters."""

    def __init__(self, parent: QWidget, browser: Browser) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Saved filters and highlighters"))
        self.resize(520, 320)
        self._browser = browser
        self._removers: list[Callable[[], None]] = []
        self.list = QListWidget()
        self.list.setAccessibleName(self.windowTitle())
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        buttons.buttons()[0].setIcon(QIcon())
        self.remove_button = buttons.addButton(tr("Remove"), QDialogButtonBox.ButtonRole.ActionRole)
        self.use_button = buttons.addButton(tr("Use"), QDialogButtonBox.ButtonRole.AcceptRole)
        self.use_button.setProperty("look", "primary")
        hint = tr(
            "Save the filters that are set from the Search menu. Shift+M highlights a text in every run."
        )
        box = QVBoxLayout(self)
        for widget in (self.list, plain_label(hint, wrap=True, style="muted"), buttons):
            box.addWidget(widget)
        self.use_button.setDefault(True)
        buttons.accepted.connect(self._use)
        buttons.rejected.connect(self.reject)
        self.list.itemDoubleClicked.connect(self._use)
        self.list.currentRowChanged.connect(self._enable_buttons)
        self.remove_button.clicked.connect(lambda: self._removers[self.list.currentRow()]())
        browser.saved.changed.add(self._fill)
        self._fill()

    def _fill(self) -> None:
        saved = self._browser.saved
        self.list.clear()
        self._removers.clear()
        for name in saved.stored.filter_sets:
            item = QListWidgetItem(saved.describe_set(name), self.list)
            item.setData(Qt.ItemDataRole.UserRole, name)
            self._removers.append(partial(saved.remove_set, name))
        for each in saved.stored.highlighters:
            swatch = QPixmap(12, 12)
            swatch.fill(QColor(theme.colours().ansi[each.colour % 8]))
            QListWidgetItem(QIcon(swatch), each.describe(), self.list)
            self._removers.append(partial(saved.toggle_highlighter, each.pattern))
        self.list.setCurrentRow(0)
        self._enable_buttons()

    def _chosen_set(self) -> str | None:
        item = self.list.currentItem()
        return item.data(Qt.ItemDataRole.UserRole) if item else None

    def _enable_buttons(self) -> None:
        self.remove_button.setEnabled(self.list.currentRow() >= 0)
        self.use_button.setEnabled(self._chosen_set() is not None)

    def _use(self) -> None:
        if (name := self._chosen_set()) is not None:
            self._browser.set_filters(self._browser.saved.stored.filter_sets[name])
            self.accept()
