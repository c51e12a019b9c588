"""The log view's answers to the mouse and the keyboard."""

from PySide6.QtCore import QEvent, QPoint, QPointF, Qt, QTimer, Signal
from PySide6.QtGui import QContextMenuEvent, QFocusEvent, QHelpEvent, QKeyEvent, QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QApplication, QToolTip

from ....base.language import say, tr
from ....viewmodel.rows import Row, RowKind
from ....viewmodel.scrolling import Strip
from ....viewmodel.styling import Badge
from ....viewmodel.syntax import link_in
from ....viewmodel.viewport import Viewport
from ..text import plain_tooltip
from .area import LogArea
from .layout import MARK_WIDTH

_Key = Qt.Key
_SHIFT = Qt.KeyboardModifier.ShiftModifier
_LINKS = ("note", "more", "ranks")
_SIDE_BUTTONS = {Qt.MouseButton.BackButton: -1, Qt.MouseButton.ForwardButton: 1}
_DRAG_SCROLL_MS = 40
_LONGEST_DESCRIPTION = 500


class LogView(LogArea):
    note_requested = Signal(str)
    bookmark_clicked = Signal(object)
    comment_activated = Signal(object)
    frame_requested = Signal(object)
    retrace_requested = Signal(int)
    start_requested = Signal()
    end_requested = Signal()
    focused = Signal()
    zoom_requested = Signal(int)
    menu_requested = Signal(QPoint)

    def __init__(self, name: str, model: Viewport) -> None:
        super().__init__(model)
        self.setAccessibleName(name)
        self.viewport().setMouseTracking(True)
        self._dragging: QPointF | None = None
        self._by_rows = False
        self._wheel = [0.0, 0.0]
        """What a fine wheel or a touchpad has turned, across and down, short of a whole step."""
        self._drag_timer = QTimer(self, interval=_DRAG_SCROLL_MS)
        self._drag_timer.timeout.connect(self._drag_past_edge)
        self._third_click = QTimer(self, singleShot=True)
        model.jumped.add(lambda _jump, _page: self._describe_current())
        model.row_chosen.add(lambda _row: self._describe_current())

    def _strip_at(self, point: QPointF, nearest: bool = False) -> tuple[Strip, Badge | None] | None:
        strips, number = list(self.scroller.strips()), int(point.y() // self.grid.line_height)
        if not strips or not (nearest or 0 <= number < len(strips)):
            return None
        strip = strips[min(max(number, 0), len(strips) - 1)]
        badges = self.grid.badges(strip, number * self.grid.line_height)
        links = (badge for badge, box in badges if badge.kind in _LINKS and box.contains(point))
        return strip, next(links, None)

    def _is_on_fold(self, strip: Strip, x: float) -> bool:
        right = self.grid.x_of(strip, strip.end) + self.grid.cell
        return strip.row.is_open is not None and x <= max(right, self.grid.gutter_width)

    def _is_on_frame_link(self, strip: Strip, x: float) -> bool:
        text = strip.row.text
        is_on_text = strip.row.source is not None and x >= self.grid.gutter_width
        return is_on_text and text.cells.index_at(self.grid.column_at(strip, x)) in link_in(text.plain)

    def _describe_current(self) -> None:
        if row := self.selection.current:
            parts = (row.origin, str(row.line_number or ""), row.text.plain[:_LONGEST_DESCRIPTION])
            self.setAccessibleDescription(" ".join(filter(None, parts)))

    def _activate(self, row: Row, link: str | None = None) -> None:
        if row.note_id and (link == "note" or (link is None and row.is_open is None)):
            self.note_requested.emit(row.note_id)
        elif row.can_open:
            self.model.toggle(row)
        elif row.source is not None:
            self.frame_requested.emit(row.source)
        elif row.place.kind == RowKind.COMMENT:
            self.comment_activated.emit(row.place.line_id)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point, extend = event.position(), bool(event.modifiers() & _SHIFT)
        if event.button() in _SIDE_BUTTONS:
            self.retrace_requested.emit(_SIDE_BUTTONS[event.button()])
            return
        if (found := self._strip_at(point, nearest=True)) is None:
            return
        strip, link = found
        row = strip.row
        if event.button() != Qt.MouseButton.LeftButton:
            if event.button() == Qt.MouseButton.RightButton and self.selection.within(row) is None:
                self.selection.move(row)
                self.model.confirm_choice()
            return
        is_on_row = not extend and self._strip_at(point) is not None
        is_third = self._third_click.isActive() and row is self.selection.current
        self._by_rows = point.x() < self.grid.gutter_width or is_third
        if is_on_row and (link or self._is_on_fold(strip, point.x())):
            self.selection.move(row)
            self._activate(row, link.kind if link else "fold")
        elif is_on_row and point.x() < MARK_WIDTH and row.place.kind == RowKind.LINE:
            self.selection.move(row)
            self.bookmark_clicked.emit(row.place.line_id)
        else:
            self._dragging = point
            self._select_to(point, extend)
        self.model.confirm_choice()

    def _select_to(self, point: QPointF, extend: bool = True) -> None:
        if found := self._strip_at(point, nearest=True):
            strip = found[0]
            if self._by_rows:
                self.selection.select_rows(strip.row, extend)
            else:
                is_below = point.y() > 0 and self._strip_at(point) is None
                character = strip.end if is_below else self.grid.index_near(strip, point.x())
                self.selection.move(strip.row, character, extend)
            self.viewport().update()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point = event.position()
        if self._dragging is not None:
            self._dragging = point
            self._select_to(point)
            if not self._drag_timer.isActive():
                self._drag_timer.start()
            return
        shape = (
            Qt.CursorShape.ArrowCursor if point.x() < self.grid.gutter_width else Qt.CursorShape.IBeamCursor
        )
        if found := self._strip_at(point):
            strip, link = found
            if link or self._is_on_fold(strip, point.x()) or self._is_on_frame_link(strip, point.x()):
                shape = Qt.CursorShape.PointingHandCursor
        self.viewport().setCursor(shape)

    def _drag_past_edge(self) -> None:
        if (point := self._dragging) is None:
            return
        down = min(point.y(), 0) or max(point.y() - self.viewport().height(), 0)
        across = min(point.x() - self.grid.gutter_width, 0) or max(point.x() - self.grid.width, 0)
        if down:
            self.model.scroll_by(int(down / self.grid.line_height) + (1 if down > 0 else -1))
        if across and not self._by_rows:
            self.horizontalScrollBar().setValue(self.scroller.first_column + int(across / self.grid.cell))
        if down or across:
            self._select_to(point)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        was_click = self._dragging is not None and self.selection.ends is None
        self._dragging = None
        self._drag_timer.stop()
        found = self._strip_at(event.position())
        if was_click and found and self._is_on_frame_link(found[0], event.position().x()):
            self.frame_requested.emit(found[0].row.source)

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        self.focused.emit()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        point = event.position()
        if event.button() != Qt.MouseButton.LeftButton or (found := self._strip_at(point)) is None:
            return
        strip, row = found[0], found[0].row
        if row.place.kind == RowKind.COMMENT:
            self._activate(row)
        elif row.place.kind == RowKind.LINE and point.x() >= self.grid.gutter_width and not found[1]:
            self.selection.select_word(row, row.text.cells.index_at(self.grid.column_at(strip, point.x())))
            self._third_click.start(QApplication.doubleClickInterval())
            self.viewport().update()

    def wheelEvent(self, event: QWheelEvent) -> None:
        notches = event.angleDelta()
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self._wheel[1] += notches.y() / 120
            steps, self._wheel[1] = int(self._wheel[1]), self._wheel[1] - int(self._wheel[1])
            self.zoom_requested.emit(steps)
            return
        lines = QApplication.wheelScrollLines() / 120
        across, down = notches.x() * lines * 2, notches.y() * lines
        if event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            across, down = across or down * 2, 0
        self._wheel = [self._wheel[0] - across, self._wheel[1] - down]
        columns, strips = map(int, self._wheel)
        self._wheel = [self._wheel[0] - columns, self._wheel[1] - strips]
        self.horizontalScrollBar().setValue(self.scroller.first_column + columns)
        if strips:
            self.model.scroll_by(strips)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self.menu_requested.emit(event.globalPos())

    def viewportEvent(self, event: QEvent) -> bool:
        if not isinstance(event, QHelpEvent):
            return super().viewportEvent(event)
        found = self._strip_at(QPointF(event.pos())) if event.x() < self.grid.gutter_width else None
        QToolTip.showText(event.globalPos(), plain_tooltip(self._whose(found[0].row) if found else ""), self)
        return True

    def _whose(self, row: Row) -> str:
        assert self.page is not None
        sheet, line_id = self.page.sheet, row.place.line_id
        identity, (place, time) = sheet.identify(line_id), sheet.describe_line(line_id)
        parts = (
            place,
            say(identity.label or "") if identity.rank is None else tr("rank {rank}", rank=identity.rank),
            "" if identity.pid is None else f"PID {identity.pid}",
            identity.host,
            time,
        )
        return "\n".join(filter(None, parts))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, shift, row = event.key(), bool(event.modifiers() & _SHIFT), self.selection.current
        if key in (_Key.Key_Down, _Key.Key_Up):
            self.model.step(1 if key == _Key.Key_Down else -1, shift)
        elif key in (_Key.Key_J, _Key.Key_K):
            self.model.scroll_by(1 if key == _Key.Key_J else -1)
        elif key in (_Key.Key_PageUp, _Key.Key_B) or (key == _Key.Key_Space and shift):
            self.model.scroll_pages(-1)
        elif key in (_Key.Key_PageDown, _Key.Key_Space):
            self.model.scroll_pages(1)
        elif key == _Key.Key_Home:
            self.start_requested.emit()
        elif key == _Key.Key_End:
            self.end_requested.emit()
        elif key in (_Key.Key_Return, _Key.Key_Enter) and row is not None:
            self._activate(row)
        else:
            super().keyPressEvent(event)
