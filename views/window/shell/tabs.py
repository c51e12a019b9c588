"""Tabs that fold away while their panel has nothing to say."""

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QHBoxLayout, QTabWidget, QWidget

_WIDEST_CORNER, _CORNER_GAP = 580, 16


class _Corner(QWidget):
    """Takes the room that the tabs leave, which a corner widget does not by itself."""

    def __init__(self, tabs: QTabWidget) -> None:
        super().__init__()
        self._tabs = tabs

    def sizeHint(self) -> QSize:
        bar = self._tabs.tabBar().sizeHint()
        room = min(_WIDEST_CORNER, self._tabs.width() - bar.width() - _CORNER_GAP)
        return QSize(max(room, self.minimumSizeHint().width()), bar.height())


class FoldingTabs(QTabWidget):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.tabBar().setAccessibleName(name)
        self._asked_for: set[QWidget] = set()

    def place_beside_tabs(self, wide: QWidget, last: QWidget) -> None:
        corner = _Corner(self)
        row = QHBoxLayout(corner)
        row.setContentsMargins(0, 2, 6, 1)
        row.addWidget(wide, 1)
        row.addWidget(last)
        self.setCornerWidget(corner)

    def offer(self, page: QWidget, has_content: bool) -> None:
        """Show the page's tab if it has content, or if the user has opened it."""
        index = self.indexOf(page)
        visible = has_content or page in self._asked_for or index == self.currentIndex()
        if index >= 0 and visible != self.isTabVisible(index):
            self.setTabVisible(index, visible)

    def reveal(self, widget: QWidget) -> None:
        """Open the page that holds the widget, if one does."""
        for index in range(self.count()):
            if (page := self.widget(index)) is not None and page.isAncestorOf(widget):
                self._asked_for.add(page)
                self.setTabVisible(index, True)
                self.setCurrentIndex(index)
