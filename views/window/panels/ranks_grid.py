"""Many ranks at a glance: a cell each, grouped by host. Only the rows in view are painted."""

import bisect
from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QEvent, QPoint, QRect, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetrics,
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
)
from PySide6.QtWidgets import QAbstractScrollArea, QToolTip

from ....base.language import tr
from ....viewmodel.roster import RosterEntry
from .. import theme
from ..text import plain_tooltip
from .ranks_tree import describe

_MARGIN = 6
_SHAPE = 8


class _Row(NamedTuple):
    top: int
    cells: range
    """Places in the grid's order; none in a host's heading."""
    heading: str = ""


class RanksGrid(QAbstractScrollArea):
    chosen = Signal(object)
    """Carries a set of ranks."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName(tr("Ranks by host"))
        self.setFrameShape(QAbstractScrollArea.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self._font = QFont()
        self._font.setPointSizeF(self._font.pointSizeF() * 0.78)
        self._hosts: Sequence[tuple[str | None, Sequence[RosterEntry]]] = ()
        self._entries: list[RosterEntry] = []
        self._rows: list[_Row] = []
        self._selected: frozenset[int | None] = frozenset()
        self._current = 0
        self._columns = self._cell_width = 1
        self._cell_height = QFontMetrics(self._font).height() + _SHAPE + 9

    def show_hosts(self, hosts: Sequence[tuple[str | None, Sequence[RosterEntry]]], *, repaint: bool) -> None:
        self._hosts = hosts
        self._entries = [entry for _, entries in hosts for entry in entries]
        self._current = min(self._current, max(0, len(self._entries) - 1))
        if repaint:
            self._lay_out()

    def select(self, ranks: frozenset[int | None]) -> None:
        changed, self._selected = ranks != self._selected, ranks
        if changed and self._entries and self._entries[self._current].rank not in ranks:
            places = (place for place, entry in enumerate(self._entries) if entry.rank in ranks)
            if (place := next(places, None)) is not None:
                self._reveal(place)
        if changed:
            self.viewport().update()

    def cell_of(self, rank: int) -> QRect:
        return self._cell(next(place for place, entry in enumerate(self._entries) if entry.rank == rank))

    def _lay_out(self) -> None:
        digits = len(str(max((entry.rank or 0 for entry in self._entries), default=0)))
        room = self.viewport().width() - 2 * _MARGIN
        fitting = max(1, room // max(22, QFontMetrics(self._font).horizontalAdvance("0" * digits) + 4))
        self._columns = 1 << (fitting.bit_length() - 1)  # as hosts have devices
        self._cell_width = max(1, room // self._columns)
        self._rows, top, place = [], 2, 0
        for host, entries in self._hosts:
            if host is not None or len(self._hosts) > 1:
                self._rows.append(_Row(top, range(place, place), host or tr("Host unknown")))
                top += QFontMetrics(self._font).height() + 5
            end = place + len(entries)
            for first in range(place, end, self._columns):
                self._rows.append(_Row(top, range(first, min(end, first + self._columns))))
                top += self._cell_height
            place = end
        bar = self.verticalScrollBar()
        bar.setRange(0, max(0, top + _MARGIN - self.viewport().height()))
        bar.setPageStep(self.viewport().height())
        bar.setSingleStep(self._cell_height)
        self.viewport().update()

    def _row_at(self, y: int) -> int:
        return max(
            0,
            bisect.bisect_right(self._rows, y + self.verticalScrollBar().value(), key=lambda row: row.top)
            - 1,
        )

    def _cell(self, place: int) -> QRect:
        row = self._rows[bisect.bisect_right(self._rows, place, key=lambda row: row.cells.start) - 1]
        left = _MARGIN + (place - row.cells.start) * self._cell_width
        return QRect(left, row.top - self.verticalScrollBar().value(), self._cell_width, self._cell_height)

    def _place_at(self, point: QPoint) -> int | None:
        cells = self._rows[self._row_at(point.y())].cells if self._rows else range(0)
        return next((place for place in cells if self._cell(place).contains(point)), None)

    def _reveal(self, place: int) -> None:
        self._current, bar = place, self.verticalScrollBar()
        if not self.viewport().rect().contains(cell := self._cell(place)):
            bar.setValue(bar.value() + cell.center().y() - self.viewport().height() // 2)

    def _choose(self, place: int, modifiers: Qt.KeyboardModifier) -> None:
        ranks = frozenset({self._entries[place].rank})
        if modifiers & Qt.KeyboardModifier.ControlModifier:
            ranks ^= self._selected
        elif modifiers & Qt.KeyboardModifier.ShiftModifier:
            first, last = sorted((place, self._current))
            ranks = self._selected | {entry.rank for entry in self._entries[first : last + 1]}
        self._reveal(place)
        self._selected = ranks
        self.viewport().update()
        self.setAccessibleDescription(describe(self._entries[place]))
        self.chosen.emit(ranks)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._lay_out()
        if self._entries:
            self._reveal(self._current)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point = event.position().toPoint()
        if (place := self._place_at(point)) is not None:
            if event.button() == Qt.MouseButton.LeftButton or self._entries[place].rank not in self._selected:
                self._choose(place, event.modifiers())
        elif self._rows and (row := self._rows[self._row_at(point.y())]).heading:
            first = self._entries[row.cells.start]
            group = next(entries for _, entries in self._hosts if entries[0] is first)
            self._selected = frozenset(entry.rank for entry in group)
            self.viewport().update()
            self.chosen.emit(self._selected)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        steps: dict[int, int] = {
            Qt.Key.Key_Left: -1,
            Qt.Key.Key_Right: 1,
            Qt.Key.Key_Up: -self._columns,
            Qt.Key.Key_Down: self._columns,
            Qt.Key.Key_Space: 0,
            Qt.Key.Key_Return: 0,
        }
        if event.key() in steps and self._entries:
            self._choose(
                min(max(0, self._current + steps[event.key()]), len(self._entries) - 1), event.modifiers()
            )
        else:
            super().keyPressEvent(event)

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            place = self._place_at(event.pos())
            QToolTip.showText(
                event.globalPos(), "" if place is None else plain_tooltip(describe(self._entries[place]))
            )
            return True
        return super().viewportEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(self._font)
            for row in self._rows[self._row_at(0) : self._row_at(self.viewport().height()) + 1]:
                if row.heading:
                    painter.setPen(QColor(theme.colours().muted))
                    baseline = row.top - self.verticalScrollBar().value() + painter.fontMetrics().ascent() + 4
                    painter.drawText(_MARGIN + 1, baseline, row.heading)
                for place in row.cells:
                    self._paint_cell(painter, place)

    def _paint_cell(self, painter: QPainter, place: int) -> None:
        colours, entry = theme.colours(), self._entries[place]
        box = QRectF(self._cell(place)).adjusted(1, 1, -1, -1)
        suspect, selected = entry.role in ("cause", "silent"), entry.rank in self._selected
        fill = QColor(colours.selection if selected else colours.window)
        painter.setBrush(theme.role_colour(entry.role) if suspect and entry.role else fill)
        focused = self.hasFocus() and place == self._current
        if selected or focused:
            painter.setPen(QColor(colours.text if focused else colours.accent))
        else:
            painter.setPen(Qt.PenStyle.NoPen)
        painter.drawRoundedRect(box, 3, 3)
        ink = QColor(colours.base if suspect else colours.text)
        if entry.role:
            shape = QRectF(box.center().x() - _SHAPE / 2, box.top() + 4, _SHAPE, _SHAPE)
            theme.paint_role(painter, entry.role, shape, ink if suspect else None)
        painter.setPen(ink)
        painter.drawText(box.adjusted(-2, _SHAPE + 4, 2, 0), Qt.AlignmentFlag.AlignCenter, str(entry.rank))
