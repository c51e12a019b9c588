"""The filters that are set, as chips that switch off and come off singly."""

from dataclasses import replace

from PySide6.QtCore import QPoint, QPointF, QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QContextMenuEvent, QKeyEvent, QMouseEvent, QPainter, QPen
from PySide6.QtWidgets import QAbstractButton, QMenu, QSizePolicy, QWidget

from ....base.language import tr
from ....viewmodel.browser import Browser
from ....viewmodel.filters import Filter
from .. import theme
from ..text import plain_tooltip

_WIDEST_LABEL = 260
_SIDE = 22
_GAP = 4


class Chip(QAbstractButton):
    remove_requested = Signal()
    edit_requested = Signal()

    def __init__(self, each: Filter, parent: QWidget) -> None:
        super().__init__(parent)
        label = each.describe()
        self._label = self.fontMetrics().elidedText(label, Qt.TextElideMode.ElideRight, _WIDEST_LABEL)
        self.setCheckable(True)
        self.setChecked(each.enabled)
        self.setAccessibleName(label)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setToolTip(plain_tooltip(f"{label}\n{tr('Click to switch it off or on; right-click to edit')}"))
        self.resize(self.fontMetrics().horizontalAdvance(self._label) + 2 * _SIDE + 4, chip_height(self))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and event.position().x() > self.width() - _SIDE:
            self.remove_requested.emit()
        else:
            super().mousePressEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self.remove_requested.emit()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.edit_requested.emit()
        else:
            super().keyPressEvent(event)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        menu = QMenu(self.window())
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction(tr("Edit…")).triggered.connect(self.edit_requested)
        menu.addAction(tr("Remove")).triggered.connect(self.remove_requested)
        menu.popup(event.globalPos())

    def paintEvent(self, event: object) -> None:
        colours, on, middle = theme.colours(), self.isChecked(), self.height() / 2
        ink = QColor(colours.accent if on else colours.muted)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(
                QPen(ink if on or self.hasFocus() else QColor(colours.border), 1 + self.hasFocus())
            )
            painter.setBrush(QColor(colours.accent_fill if on else colours.window))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(1, 1, -1, -1), middle - 1, middle - 1)
            painter.setPen(QPen(ink, 1.3))
            painter.setBrush(ink if on else Qt.BrushStyle.NoBrush)
            painter.drawEllipse(QPointF(12, middle), 3, 3)
            x = self.width() - 13
            painter.drawLine(QPointF(x - 3, middle - 3), QPointF(x + 3, middle + 3))
            painter.drawLine(QPointF(x - 3, middle + 3), QPointF(x + 3, middle - 3))
            font = self.font()
            font.setStrikeOut(not on)
            painter.setFont(font)
            painter.setPen(QColor(colours.text if on else colours.muted))
            box = QRect(_SIDE, 0, self.width() - 2 * _SIDE + 4, self.height())
            painter.drawText(box, Qt.AlignmentFlag.AlignVCenter, self._label)


def chip_height(widget: QWidget) -> int:
    return widget.fontMetrics().height() + 8


class FilterChips(QWidget):
    """Shows the browser's filters. Chips flow on to further rows when one is full."""

    edit_requested = Signal(int)

    def __init__(self, browser: Browser) -> None:
        super().__init__()
        self._browser = browser
        self.filters: list[Filter] = []
        """Those that the chips show."""
        self.chips: list[Chip] = []
        self.setAccessibleName(tr("Filters"))
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setFixedHeight(chip_height(self))
        browser.changed.add(self._show_filters)

    def minimumSizeHint(self) -> QSize:
        return QSize(60, chip_height(self))

    def set_filters(self, filters: list[Filter]) -> None:
        self._browser.set_filters(filters)

    def _show_filters(self) -> None:
        if self.filters == list(self._browser.filters):
            return
        for chip in self.chips:
            chip.hide()
            chip.deleteLater()
        self.filters = list(self._browser.filters)
        self.chips = [self._make_chip(at) for at in range(len(self.filters))]
        self._arrange()

    def _make_chip(self, at: int) -> Chip:
        chip = Chip(self.filters[at], self)
        chip.toggled.connect(lambda enabled: self._switch(at, enabled))
        chip.remove_requested.connect(lambda: self.set_filters(self.filters[:at] + self.filters[at + 1 :]))
        chip.edit_requested.connect(lambda: self.edit_requested.emit(at))
        chip.show()
        return chip

    def _switch(self, at: int, enabled: bool) -> None:
        self.filters[at] = replace(self.filters[at], enabled=enabled)
        self.set_filters(self.filters)

    def _arrange(self) -> None:
        corner = QPoint(0, 0)
        for chip in self.chips:
            if corner.x() and corner.x() + chip.width() > self.width():
                corner = QPoint(0, corner.y() + chip.height() + _GAP)
            chip.move(corner)
            corner += QPoint(chip.width() + _GAP, 0)
        self.setFixedHeight(corner.y() + chip_height(self))

    def resizeEvent(self, event: object) -> None:
        self._arrange()
