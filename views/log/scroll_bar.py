"""A scroll bar that marks where the errors and the search's hits are."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QScrollBar, QStyle, QStyleOptionSlider

from ...viewing.marks import Marks
from .. import theme

_MARK_WIDTH, _MARK_HEIGHT = 4, 3


class MarkedScrollBar(QScrollBar):
    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Vertical)
        self._errors: Marks | None = None
        self._hits: Marks | None = None
        self._length = 0

    def show_marks(self, errors: Marks | None, hits: Marks | None, length: int) -> None:
        self._errors, self._hits, self._length = errors, hits, length
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.maximum():
            return
        super().paintEvent(event)
        option = QStyleOptionSlider()
        self.initStyleOption(option)
        groove = self.style().subControlRect(
            QStyle.ComplexControl.CC_ScrollBar, option, QStyle.SubControl.SC_ScrollBarGroove, self
        )
        colours = theme.colours()
        with QPainter(self) as painter:
            for marks, left, colour in (
                (self._errors, 0, colours.error),
                (self._hits, self.width() - _MARK_WIDTH, colours.warning),
            ):
                for part in (
                    marks.shares(self._length, max(1, groove.height() // _MARK_HEIGHT)) if marks else ()
                ):
                    top = groove.top() + part * _MARK_HEIGHT
                    painter.fillRect(left, top, _MARK_WIDTH, _MARK_HEIGHT, QColor(colour))
