"""A scroll area that draws a viewport."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QAbstractScrollArea, QFrame

from ....viewmodel.pages import Page
from ....viewmodel.viewport import Viewport
from .. import theme
from .layout import GridLayout
from .painting import StripPainter
from .scroll_bar import MarkedScrollBar


class LogArea(QAbstractScrollArea):
    def __init__(self, model: Viewport) -> None:
        super().__init__()
        self.model, self.scroller, self.selection = model, model.scroller, model.selection
        self.grid, self.bar = GridLayout(model.scroller), MarkedScrollBar()
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setVerticalScrollBar(self.bar)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.bar.stepped.connect(model.scroll_by)
        self.bar.dragged.connect(model.scroll_to)
        model.measure.add(self._measure)
        model.moved.add(self._show_place)
        theme.changed.connect(self._repaint)

    @property
    def page(self) -> Page | None:
        return self.scroller.page

    def set_zoom(self, zoom: int) -> None:
        self.grid.set_zoom(zoom)
        self.model.fit()

    def _measure(self) -> None:
        self.grid.gutter.fit(self.page)
        self.grid.width = self.viewport().width()
        self.scroller.height = max(1, self.viewport().height() // self.grid.line_height)
        self.scroller.columns = self.grid.columns

    def _show_place(self) -> None:
        scroller, sideways = self.scroller, self.horizontalScrollBar()
        if scroller.page is not None:
            self.bar.show_place(scroller, scroller.page)
            first_column = scroller.first_column
            sideways.setRange(0, scroller.last_first_column)
            sideways.setValue(first_column)
            sideways.setPageStep(scroller.columns)
            sideways.setSingleStep(4)
            scroller.first_column = sideways.value()
        self._repaint()

    def _repaint(self) -> None:
        self.viewport().update()

    def scrollContentsBy(self, dx: int, dy: int) -> None:
        self.scroller.first_column = self.horizontalScrollBar().value()
        self._repaint()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.model.fit()

    def showEvent(self, event: object) -> None:
        self.model.set_shown(True)

    def hideEvent(self, event: object) -> None:
        self.model.set_shown(self.isVisible())

    def paintEvent(self, event: QPaintEvent) -> None:
        viewport = self.viewport()
        with QPainter(viewport) as painter:
            if self.scroller.rows:
                StripPainter(painter, self.grid, self.model).paint(viewport.height())
            else:
                painter.fillRect(viewport.rect(), QColor(theme.colours().base))
                painter.setPen(QColor(theme.colours().muted))
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(viewport.rect().adjusted(16, 0, -16, 0), flags, self.model.placeholder)
