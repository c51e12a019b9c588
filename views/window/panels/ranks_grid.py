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
from ....viewmodel.ranks_standing import SUSPECT
from ....viewmodel.roster import RosterEntry
from .. import theme
from ..text import plain_tooltip
from .ranks_tree import describe

_MARGIN = 6
_SHAPE = 6
_NARROWEST_CELL, _HOST_GAP = 16, 2
_HEADING_SHARE = 0.28


class _Row(NamedTuple):
    top: int
    cells: range
    """Places in the grid's order."""
    host: range
    """The places of all the ranks of its host."""
    heading: str = ""
    """The host's name, beside its first row."""


class RanksGrid(QAbstractScrollArea):
    chosen = Signal(object)
    """Carries a set of ranks."""
    laid_out = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName(tr("Ranks by host"))
        self.setFrameShape(QAbstractScrollArea.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.setProperty("look", "page")
        self._font = QFont()
        self._font.setPointSizeF(self._font.pointSizeF() * 0.78)
        self._hosts: Sequence[tuple[str | None, Sequence[RosterEntry]]] = ()
        self._entries: list[RosterEntry] = []
        self._rows: list[_Row] = []
        self._selected: frozenset[int | None] = frozenset()
        self._current = 0
        self._columns = self._cell_width = 1
        self._left = _MARGIN
        self.height_needed = 0
        self._cell_height = QFontMetrics(self._font).height() + _SHAPE + 6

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
        metrics, room = QFontMetrics(self._font), self.viewport().width() - 2 * _MARGIN
        named = len(self._hosts) > 1 or any(host for host, _ in self._hosts)
        headings = [(host or tr("Host unknown")) * named for host, _ in self._hosts]
        widest = max(map(metrics.horizontalAdvance, headings), default=0)
        heading_width = min(widest + _MARGIN, round(room * _HEADING_SHARE)) if named else 0
        self._left, room = _MARGIN + heading_width, room - heading_width
        digits = len(str(max((entry.rank or 0 for entry in self._entries), default=0)))
        fitting = max(1, room // max(_NARROWEST_CELL, metrics.horizontalAdvance("0" * digits) + 2))
        fitting = min(fitting, 2 * max((len(entries) for _, entries in self._hosts), default=1) - 1)
        self._columns = 1 << (fitting.bit_length() - 1)  # a power of two, as hosts have devices
        self._cell_width = max(1, room // self._columns)
        self._rows, top, place = [], 0, 0
        for heading, (_, entries) in zip(headings, self._hosts, strict=True):
            host = range(place, place + len(entries))
            for first in host[:: self._columns]:
                cells = range(first, min(host.stop, first + self._columns))
                self._rows.append(_Row(top, cells, host, heading if first == place else ""))
                top += self._cell_height
            top, place = top + _HOST_GAP, host.stop
        self.height_needed = top
        bar = self.verticalScrollBar()
        bar.setRange(0, max(0, top - self.viewport().height()))
        bar.setEnabled(bar.maximum() > 0)
        bar.setPageStep(self.viewport().height())
        bar.setSingleStep(self._cell_height)
        self.viewport().update()
        self.laid_out.emit()

    def _row_at(self, y: int) -> int:
        return max(
            0,
            bisect.bisect_right(self._rows, y + self.verticalScrollBar().value(), key=lambda row: row.top)
            - 1,
        )

    def _cell(self, place: int) -> QRect:
        row = self._rows[bisect.bisect_right(self._rows, place, key=lambda row: row.cells.start) - 1]
        left = self._left + (place - row.cells.start) * self._cell_width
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
        elif self._rows and point.x() < self._left:
            host = self._rows[self._row_at(point.y())].host
            self._selected = frozenset(self._entries[place].rank for place in host)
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
                    box = self._cell(row.cells.start)
                    box.setCoords(_MARGIN + 2, box.top(), self._left, box.bottom())
                    # Hosts' names differ at their ends.
                    name = painter.fontMetrics().elidedText(
                        row.heading, Qt.TextElideMode.ElideLeft, box.width()
                    )
                    painter.drawText(box, Qt.AlignmentFlag.AlignVCenter, name)
                for place in row.cells:
                    self._paint_cell(painter, place)

    def _paint_cell(self, painter: QPainter, place: int) -> None:
        colours, entry = theme.colours(), self._entries[place]
        box = QRectF(self._cell(place)).adjusted(1, 1, -1, -1)
        suspect, selected = entry.standing in SUSPECT, entry.rank in self._selected
        fill = QColor(colours.selection if selected else colours.window)
        painter.setBrush(theme.role_colour(entry.standing) if suspect and entry.standing else fill)
        focused = self.hasFocus() and place == self._current
        if selected or focused:
            painter.setPen(QColor(colours.text if focused else colours.accent))
        else:
            painter.setPen(Qt.PenStyle.NoPen)
        painter.drawRoundedRect(box, 3, 3)
        ink = QColor(colours.base if suspect else colours.muted)
        if entry.standing:
            shape = QRectF(box.center().x() - _SHAPE / 2, box.top() + 3, _SHAPE, _SHAPE)
            theme.paint_role(painter, entry.standing, shape, ink if suspect else None)
        painter.setPen(ink)
        painter.drawText(box.adjusted(-2, _SHAPE + 3, 2, 0), Qt.AlignmentFlag.AlignCenter, str(entry.rank))
