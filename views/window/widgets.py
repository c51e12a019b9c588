"""Small parts that the window's panels share."""

import math
from collections.abc import Callable

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import (
    QAction,
    QIcon,
    QKeySequence,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QTextCursor,
    QTextOption,
)
from PySide6.QtWidgets import QFrame, QLabel, QPushButton, QSizePolicy, QTextEdit, QWidget

from ...resources import RESOURCES
from .text import plain_menu_text, plain_tooltip


def icon(name: str) -> QIcon:
    return QIcon(str(RESOURCES / "icon" / f"{name}.svg"))


def set_look(widget: QWidget, look: str) -> None:
    """Choose among the rules of the style sheet."""
    if widget.property("look") != look:
        widget.setProperty("look", look)
        widget.style().unpolish(widget)
        widget.style().polish(widget)


def resize_on_screen(window: QWidget, width: int, height: int) -> None:
    """Resize a window, to no more than the screen, less a title bar."""
    window.resize(QSize(width, height).boundedTo(window.screen().availableSize() - QSize(20, 60)))


def action(
    parent: QWidget, text: str, call: Callable[[], object], *keys: str, checked: bool | None = None
) -> QAction:
    made = QAction(text, parent)
    made.setShortcuts([QKeySequence(key) for key in keys])
    made.setCheckable(checked is not None)
    made.setChecked(bool(checked))
    made.triggered.connect(lambda: call())
    return made


def button(text: str, call: Callable[[], object], look: str | None = None, tip: str = "") -> QPushButton:
    made = QPushButton(plain_menu_text(text))
    made.setProperty("look", look)
    made.setToolTip(plain_tooltip(tip))
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    made.clicked.connect(lambda: call())
    return made


class ElidedLabel(QLabel):
    """One line of plain text that gives way when there is no room, and is whole in its tooltip."""

    def __init__(self, look: str | None = None) -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setProperty("look", look)

    def setText(self, text: str) -> None:
        if text != self.text():
            super().setText(text)
            self.setToolTip(plain_tooltip(text))

    def minimumSizeHint(self) -> QSize:
        return QSize(min(40, self.sizeHint().width()), self.sizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        box = self.contentsRect()
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, box.width() + 1)
        with QPainter(self) as painter:
            painter.drawText(box, Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine, text)


class FittedText(QTextEdit):
    """Selectable text that wraps anywhere and is as tall as it needs, up to some lines; then it scrolls."""

    def __init__(self, name: str, most_lines: int) -> None:
        super().__init__()
        self._most_lines = most_lines
        self._text: str | None = None
        self.setAccessibleName(name)
        self.setReadOnly(True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.viewport().setAutoFillBackground(False)
        self.setWordWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Maximum)
        self.document().setDocumentMargin(0)
        self.document().documentLayout().documentSizeChanged.connect(self.updateGeometry)

    def show_text(self, text: str) -> None:
        """Show the text, or hide if there is none. The same text again keeps the selection."""
        if text != self._text:
            self._text = text
            self.setPlainText(text)
            self.moveCursor(QTextCursor.MoveOperation.Start)
            self.setVisible(bool(text))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.verticalScrollBar().setValue(0)

    def set_most_lines(self, count: int) -> None:
        self._most_lines = count
        self.updateGeometry()

    def sizeHint(self) -> QSize:
        # Measured, since Chinese falls back to a font with taller lines.
        layout = self.document().firstBlock().layout()
        line = layout.lineAt(0).height() if layout.lineCount() else self.fontMetrics().lineSpacing()
        needed, most = self.document().size().height(), line * self._most_lines
        return QSize(100, math.ceil(needed if needed < most + line * 0.9 else most))

    def minimumSizeHint(self) -> QSize:
        return QSize(100, min(self.sizeHint().height(), self.fontMetrics().height()))
