"""The log view's answers to the mouse and the keyboard."""

from PySide6.QtCore import QEvent, QPoint, QPointF, Qt, QTimer, Signal
from PySide6.QtGui import QContextMenuEvent, QHelpEvent, QKeyEvent, QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QApplication, QToolTip

from ....base.language import say, tr
from ....parsers.lines.clock import describe_clock
from ....viewmodel.order import time_of
from ....viewmodel.pages import START
from ....viewmodel.rows import Row, RowKind
from ....viewmodel.scrolling import Strip
from ..text import plain_tooltip
from .area import Jump, LogArea
from .layout import MARK_WIDTH, Badge

_Key = Qt.Key
_SHIFT = Qt.KeyboardModifier.ShiftModifier
_DRAG_SCROLL_MS = 40
_LONGEST_DESCRIPTION = 500


class LogView(LogArea):
    row_chosen = Signal(object)
    """The user made this Row the current one."""
    note_requested = Signal(str)
    bookmark_clicked = Signal(object)
    comment_activated = Signal(object)
    zoom_requested = Signal(int)
    menu_requested = Signal(QPoint)

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.viewport().setMouseTracking(True)
        self._dragging: QPointF | None = None
        self._by_rows = False
        self._wheel = [0.0, 0.0]
        """What a fine wheel or a touchpad has turned, across and down, short of a whole step."""
        self._drag_timer = QTimer(self, interval=_DRAG_SCROLL_MS)
        self._drag_timer.timeout.connect(self._drag_past_edge)
        self._third_click = QTimer(self, singleShot=True)
        self.jumped.connect(self._describe_current)

    def go_to_start(self) -> None:
        self.jump(Jump(START, select=True))
        self.scrolled_by_user.emit()

    def _strip_at(self, point: QPointF, nearest: bool = False) -> tuple[Strip, Badge | None] | None:
        strips, number = list(self.scroller.strips()), int(point.y() // self.grid.line_height)
        if not strips or not (nearest or 0 <= number < len(strips)):
            return None
        strip = strips[min(max(number, 0), len(strips) - 1)]
        badges = self.grid.badges(strip, number * self.grid.line_height)
        links = (each for each in badges if each.kind in ("note", "more") and each.box.contains(point))
        return strip, next(links, None)

    def _is_on_fold(self, strip: Strip, x: float) -> bool:
        right = self.grid.x_of(strip, strip.end) + self.grid.cell
        return strip.row.is_open is not None and x <= max(right, self.grid.gutter_width)

    def _chosen(self) -> None:
        self.set_following(False)
        self._describe_current()
        self.viewport().update()
        self.row_chosen.emit(self.selection.current)

    def _describe_current(self) -> None:
        if row := self.selection.current:
            parts = (row.origin, str(row.line_number or ""), row.text.plain[:_LONGEST_DESCRIPTION])
            self.setAccessibleDescription(" ".join(filter(None, parts)))

    def _activate(self, row: Row, link: str | None = None) -> None:
        if row.note_id and (link == "note" or (link is None and row.is_open is None)):
            self.note_requested.emit(row.note_id)
        elif row.is_open is not None or row.bytes_cut:
            self.set_open(row, not row.is_open)
        elif row.place.kind == RowKind.COMMENT:
            self.comment_activated.emit(row.place.line_id)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point, extend = event.position(), bool(event.modifiers() & _SHIFT)
        if (found := self._strip_at(point, nearest=True)) is None:
            return
        strip, link = found
        row = strip.row
        if event.button() != Qt.MouseButton.LeftButton:
            if event.button() == Qt.MouseButton.RightButton and self.selection.within(row) is None:
                self.selection.move(row)
                self._chosen()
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
        self._chosen()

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
        if (found := self._strip_at(point)) and (found[1] or self._is_on_fold(found[0], point.x())):
            shape = Qt.CursorShape.PointingHandCursor
        self.viewport().setCursor(shape)

    def _drag_past_edge(self) -> None:
        if (point := self._dragging) is None:
            return
        down = min(point.y(), 0) or max(point.y() - self.viewport().height(), 0)
        across = min(point.x() - self.grid.gutter_width, 0) or max(point.x() - self.grid.width, 0)
        if down:
            self.scroll_by(int(down / self.grid.line_height) + (1 if down > 0 else -1))
        if across and not self._by_rows:
            self.horizontalScrollBar().setValue(self.grid.first_column + int(across / self.grid.cell))
        if down or across:
            self._select_to(point)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._dragging = None
        self._drag_timer.stop()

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
        self.horizontalScrollBar().setValue(self.grid.first_column + columns)
        if strips:
            self.scroll_by(strips)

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
        file, line = sheet.snapshot.locate(line_id)
        identity, time = sheet.identify(line_id), time_of(sheet.snapshot, line_id)
        parts = (
            file if sheet.snapshot.preview else f"{file}:{line}",
            say(identity.label or "") if identity.rank is None else tr("rank {rank}", rank=identity.rank),
            "" if identity.pid is None else f"PID {identity.pid}",
            identity.host,
            describe_clock(time) if time else "",
        )
        return "\n".join(filter(None, parts))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, shift, row = event.key(), bool(event.modifiers() & _SHIFT), self.selection.current
        page = max(1, self.scroller.height - 1)
        if key in (_Key.Key_Down, _Key.Key_Up):
            self._step(1 if key == _Key.Key_Down else -1, shift)
        elif key in (_Key.Key_J, _Key.Key_K):
            self.scroll_by(1 if key == _Key.Key_J else -1)
        elif key in (_Key.Key_PageUp, _Key.Key_B) or (key == _Key.Key_Space and shift):
            self.scroll_by(-page)
        elif key in (_Key.Key_PageDown, _Key.Key_Space):
            self.scroll_by(page)
        elif key == _Key.Key_Home:
            self.go_to_start()
        elif key == _Key.Key_End:
            self.set_following(True)
            self.scrolled_by_user.emit()
        elif key in (_Key.Key_Return, _Key.Key_Enter) and row is not None:
            self._activate(row)
        else:
            super().keyPressEvent(event)

    def _step(self, step: int, extend: bool) -> None:
        """Move the current row; if it is off screen, start from the nearest edge."""
        page, current, strips = self.page, self.selection.current, list(self.scroller.strips())
        if page is None or not strips:
            return
        shown = [strip.row for strip in strips[: self.scroller.height]]
        if current in shown and (index := page.index_of(current.place)) is not None:
            index = min(max(index + step, 0), len(page.rows) - 1)
        else:
            index = page.rows.index(shown[0 if step > 0 else -1])
        row = page.rows[index]
        if extend:
            self.selection.select_rows(row, extend=True)
        else:
            self.selection.move(row)
        self._chosen()
        if self.scroller.offset_of(row) is None:
            pieces = min(len(self.scroller.breaks(row)), self.scroller.height)
            self.scroller.put((index, 0), 0 if step < 0 else pieces - self.scroller.height)
            self.scroll_by(0)
