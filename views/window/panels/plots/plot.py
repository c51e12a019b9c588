"""What the timeline and the metrics share. Importing pyqtgraph takes long, so import this late."""

from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QApplication, QFrame, QToolTip

from .....base.language import tr
from ... import theme
from ...text import plain_tooltip

REACH_PIXELS = 9
_ZOOM_STEP = 0.6


class Plot(pg.PlotWidget):  # type: ignore[misc]
    """The wheel zooms and a drag pans. A subclass keeps the same items for life, and only sets their data."""

    zoomed = Signal()
    """The range in view was changed by the user."""

    def __init__(self, name: str) -> None:
        super().__init__(enableMenu=False)
        self.is_zoomed = False
        self._pressed_at: QPointF | None = None
        self.box: Any = self.plotItem.vb
        self.box.disableAutoRange()
        self.box.setMouseEnabled(x=True, y=False)
        self.box.sigRangeChangedManually.connect(self._on_moved)
        self.plotItem.hideButtons()
        self.plotItem.layout.setContentsMargins(2, 4, 10, 0)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName(name)
        self.setAccessibleDescription(
            tr("Arrow keys move, Enter goes to the line, + and - zoom, 0 shows all")
        )
        for side in ("left", "bottom"):
            axis = self.plotItem.getAxis(side)
            axis.enableAutoSIPrefix(False)
            axis.setStyle(tickLength=3, maxTickLevel=0, hideOverlappingLabels=side == "bottom")
        self._dress()
        theme.changed.connect(self._on_theme)

    def sizeHint(self) -> QSize:
        return QSize(300, 120)

    def minimumSizeHint(self) -> QSize:
        return QSize(80, 50)

    def redraw(self) -> None:
        raise NotImplementedError

    def describe_at(self, at: QPointF) -> str:
        """`at` is in the plot's units, here and below."""
        raise NotImplementedError

    def choose_at(self, at: QPointF) -> None:
        raise NotImplementedError

    def move_cursor(self, across: int, down: int) -> tuple[QPointF, str] | None:
        """Returns where the cursor is now, and what is there."""
        raise NotImplementedError

    def choose_cursor(self) -> None:
        raise NotImplementedError

    def show_all(self) -> None:
        self.is_zoomed = False
        self.redraw()
        self.zoomed.emit()

    def bring_into_view(self, at: QPointF) -> None:
        if self.is_zoomed and not self.box.viewRect().contains(at):
            shift = at - self.box.viewRect().center()
            self.box.translateBy(x=shift.x(), y=shift.y() if self.box.mouseEnabled()[1] else 0)
            self._on_moved()

    def pixel_of(self, at: QPointF) -> Any:
        return self.mapFromScene(self.box.mapViewToScene(at))

    def _place_of(self, pixel: QPointF) -> QPointF:
        place: QPointF = self.box.mapSceneToView(self.mapToScene(pixel.toPoint()))
        return place

    def _dress(self) -> None:
        colours = theme.colours()
        self.setBackground(QColor(colours.base))
        for side in ("left", "bottom"):
            self.plotItem.getAxis(side).setPen(colours.border)
            self.plotItem.getAxis(side).setTextPen(colours.muted)

    def _on_theme(self) -> None:
        self._dress()
        self.redraw()

    def _on_moved(self, *_: object) -> None:
        self.is_zoomed = True
        self.redraw()
        self.zoomed.emit()

    def _zoom(self, steps: float, around: QPointF | None, vertically: bool = False) -> None:
        factor = _ZOOM_STEP**steps
        self.box.scaleBy((1, factor) if vertically else (factor, 1), around)
        self._on_moved()

    def wheelEvent(self, event: QWheelEvent) -> None:
        vertically = self.box.mouseEnabled()[1] and event.modifiers() & Qt.KeyboardModifier.ControlModifier
        self._zoom(event.angleDelta().y() / 120, self._place_of(event.position()), bool(vertically))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed_at = event.position() if event.button() == Qt.MouseButton.LeftButton else None
        super().mousePressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        pressed, self._pressed_at = self._pressed_at, None
        if (
            pressed is not None
            and (event.position() - pressed).manhattanLength() < QApplication.startDragDistance()
        ):
            self.choose_at(self._place_of(event.position()))

    def viewportEvent(self, event: Any) -> bool:
        if event.type() != QEvent.Type.ToolTip:
            return bool(super().viewportEvent(event))
        text = self.describe_at(self._place_of(QPointF(event.pos())))
        QToolTip.showText(event.globalPos(), plain_tooltip(text), self)
        return True

    def event(self, event: Any) -> bool:
        # While a plot has the focus, its keys win over the window's shortcuts.
        if event.type() == QEvent.Type.ShortcutOverride and event.text() in ("+", "=", "-", "0"):
            event.setAccepted(not event.modifiers() & Qt.KeyboardModifier.ControlModifier)
        return bool(super().event(event))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key
        moves = {key.Key_Left: (-1, 0), key.Key_Right: (1, 0), key.Key_Up: (0, -1), key.Key_Down: (0, 1)}
        if move := next((move for each, move in moves.items() if each == event.key()), None):
            if found := self.move_cursor(*move):
                QToolTip.showText(self.mapToGlobal(self.pixel_of(found[0])), plain_tooltip(found[1]), self)
        elif event.key() in (key.Key_Return, key.Key_Enter):
            self.choose_cursor()
        elif event.text() in ("+", "=", "-"):
            cursor = self.move_cursor(0, 0)
            self._zoom(-1 if event.text() == "-" else 1, cursor[0] if cursor else None)
        elif event.text() == "0":
            self.show_all()
        else:
            event.ignore()
