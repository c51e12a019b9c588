"""A scroll bar that marks where the errors and the search's hits are."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QScrollBar, QStyle, QStyleOptionSlider

from ....viewmodel.marks import Marks
from ....viewmodel.pages import END, Page
from ....viewmodel.scrolling import Scroller
from .. import theme

_MARK_WIDTH, _MARK_HEIGHT = 4, 3
_MOST_STEPS = 1 << 30
_Action = QScrollBar.SliderAction


class MarkedScrollBar(QScrollBar):
    stepped = Signal(int)
    """By that many strips."""
    dragged = Signal(float)
    """To that position."""

    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Vertical)
        self._errors: Marks | None = None
        self._hits: Marks | None = None
        self._length = self._strips = 0
        self._scale = 1.0
        self._syncing = False
        self.actionTriggered.connect(self._on_action)
        self.valueChanged.connect(self._on_value)

    def show_place(self, scroller: Scroller, page: Page) -> None:
        if self.isSliderDown():
            return
        length, self._strips = len(page.sheet.order), scroller.height
        self._scale = scale = min(1024, _MOST_STEPS / max(1, length))
        last = scroller.position_of(scroller.lowest_top)
        self._syncing = True
        self.setRange(0, round(scale * (last if page.has_end else max(last + 1, length - scroller.height))))
        self.setPageStep(max(1, round(scale * scroller.height)))
        self.setSingleStep(max(1, round(scale)))
        self.setValue(round(scale * scroller.position_of(scroller.top)))
        self._syncing = False

    def _on_action(self, action: int) -> None:
        strips = {
            _Action.SliderSingleStepAdd: 1,
            _Action.SliderSingleStepSub: -1,
            _Action.SliderPageStepAdd: self._strips,
            _Action.SliderPageStepSub: -self._strips,
        }.get(_Action(action))
        if strips:
            self.setSliderPosition(self.value())
            self.stepped.emit(strips)

    def _on_value(self, value: int) -> None:
        if not self._syncing:
            self.dragged.emit(END.position if value == self.maximum() else value / self._scale)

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
