"""Several pages of rich text, one under another, that scroll as one."""

import math

from PySide6.QtCore import QEvent, QObject, QPoint, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame, QScrollArea, QTextBrowser, QVBoxLayout, QWidget

_SCROLLING_KEYS = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)


class PageStack(QScrollArea):
    def __init__(self, name: str, *parts: QWidget) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setProperty("look", "page")
        self.setWidgetResizable(True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._content = QFrame()
        self._content.setProperty("look", "page")
        self.setWidget(self._content)
        column = QVBoxLayout(self._content)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        for part in parts:
            column.addWidget(part)
        column.addStretch(1)

    def fit(self, page: QTextBrowser) -> None:
        """Make a page within one of the parts as tall as its text, and scroll in its stead."""
        page.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        page.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        page.document().documentLayout().documentSizeChanged.connect(
            lambda size: page.setFixedHeight(math.ceil(size.height()))
        )
        page.selectionChanged.connect(lambda: self._show_cursor(page))
        page.installEventFilter(self)

    def scroll_to(self, part: QWidget) -> None:
        self.verticalScrollBar().setValue(part.mapTo(self._content, QPoint()).y())

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        is_press = event.type() == QEvent.Type.KeyPress
        if is_press and isinstance(event, QKeyEvent) and event.key() in _SCROLLING_KEYS:
            self.keyPressEvent(event)
            return True
        return super().eventFilter(watched, event)

    def _show_cursor(self, page: QTextBrowser) -> None:
        """Bring the link that Tab has reached into view."""
        if page.textCursor().hasSelection():
            self.ensureVisible(0, page.mapTo(self._content, page.cursorRect().center()).y(), 0, 20)
