"""A list of log text under headings that fold. A click or Enter on a row asks for its line."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRect, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QFont, QFontMetrics, QKeyEvent, QKeySequence, QPainter, QResizeEvent
from PySide6.QtWidgets import (
    QApplication,
    QFrame,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTreeWidget,
    QTreeWidgetItem,
)

from ....base.language import tr
from ....base.ranges import describe_ranges
from ....base.verdict import Role
from ....insights.messages.counting import Message
from .. import theme
from ..text import plain_tooltip

Look = Literal["heading", "log", "alarm", "muted"]
_Index = QModelIndex | QPersistentModelIndex
_PADDING, _ICON, _GAP = 3, 12, 16
_ONE_LINE_FROM, _MOST_LINES, _LONGEST_RANGES = 560, 3, 18
# Chinese falls back to a taller font, and clipping would then cut off underscores.
_FLAGS = Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine | Qt.TextFlag.TextDontClip


class OutlineRow(NamedTuple):
    text: str
    detail: str = ""
    look: Look = "log"
    line_id: int | None = None
    children: tuple["OutlineRow", ...] = ()
    is_open: bool = False
    """Until the user chooses."""
    role: Role | None = None


def name_ranks(ranks: Sequence[int]) -> str:
    listed = describe_ranges(ranks)
    if len(listed) > _LONGEST_RANGES:
        return tr("{count} ranks", count=len(ranks))
    return tr("rank {rank}", rank=listed) if len(ranks) == 1 else tr("ranks {ranks}", ranks=listed)


def message_row(message: Message, links: bool = True) -> OutlineRow:
    times = tr("{count} times", count=message.count_of_lines) if message.count_of_lines > 1 else ""
    detail = " · ".join(filter(None, (name_ranks(message.ranks) if message.ranks else "", times)))
    return OutlineRow(
        message.example, detail, "alarm" if message.is_alarming else "log", message.line_id if links else None
    )


def sample_row() -> OutlineRow:
    return OutlineRow(
        tr("From a sample of the logs: a rare message may be listed wrongly, or missed."), look="muted"
    )


def section(title: str, rows: Sequence[OutlineRow], is_open: bool = True) -> OutlineRow:
    return OutlineRow(title, str(len(rows)) if rows else tr("none"), "heading", None, tuple(rows), is_open)


class _OutlineItem(QTreeWidgetItem):
    def __init__(self, row: OutlineRow, path: tuple[object, ...]) -> None:
        super().__init__([row.text])
        self.row, self.path = row, path
        whole = "\n".join(filter(None, (row.text, row.detail)))
        self.setToolTip(0, plain_tooltip(whole) if row.look != "heading" or row.role else "")
        self.setData(0, Qt.ItemDataRole.AccessibleTextRole, whole)
        if row.children:
            self.setChildIndicatorPolicy(QTreeWidgetItem.ChildIndicatorPolicy.ShowIndicator)


class _Painter(QStyledItemDelegate):
    """Draws a row: its detail goes beside the text where there is room, and otherwise under it."""

    def __init__(self, outline: "Outline") -> None:
        super().__init__(outline)
        self._outline = outline
        self._log_font = theme.log_font()

    def _font(self, row: OutlineRow) -> QFont:
        font = QFont(self._log_font if row.look in ("log", "alarm") else self._outline.font())
        font.setBold(row.look == "heading")
        return font

    def _wrapped(self, item: _OutlineItem) -> list[str] | None:
        """Wrap a row's text into lines; None for a row that is drawn on one."""
        width = self._outline.viewport().width()
        if width >= _ONE_LINE_FROM or item.row.look == "heading":
            return None
        width -= self._outline.indentation() * len(item.path) + 2 * _PADDING
        metrics, rest = QFontMetrics(self._font(item.row)), " ".join(item.row.text.split())
        lines: list[str] = []
        while True:
            line = metrics.elidedText(rest, Qt.TextElideMode.ElideRight, max(40, width))
            if line == rest or len(lines) == _MOST_LINES - 1:
                return [*lines, line]
            space = line.rfind(" ")
            cut = space if space > len(line) // 2 else max(1, len(line) - 1)
            lines.append(rest[:cut])
            rest = rest[cut:].lstrip()

    def sizeHint(self, option: QStyleOptionViewItem, index: _Index) -> QSize:
        item = self._outline.item_at(index)
        lines = self._wrapped(item)
        count = 1 if lines is None else len(lines) + bool(item.row.detail)
        padding = _PADDING * (4 if item.row.look == "heading" else 2)
        return QSize(1, count * self._outline.fontMetrics().height() + padding)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: _Index) -> None:
        item, colours, outline = self._outline.item_at(index), theme.colours(), self._outline
        row, lines = item.row, self._wrapped(item)
        outline.style().drawPrimitive(QStyle.PrimitiveElement.PE_PanelItemViewItem, option, painter, outline)
        box: QRect = option.rect.adjusted(_PADDING, _PADDING, -_PADDING, -_PADDING)
        painter.save()
        if row.role:
            theme.paint_role(
                painter, row.role, QRectF(box.x(), box.center().y() - _ICON / 2 + 1, _ICON, _ICON)
            )
            box.setLeft(box.left() + _ICON + 2 * _PADDING)
        painter.setFont(self._font(row))
        painter.setPen(QColor({"alarm": colours.error, "muted": colours.muted}.get(row.look, colours.text)))
        if lines is None:
            wanted = outline.fontMetrics().horizontalAdvance(row.detail) + _GAP if row.detail else 0
            box.setLeft(box.left() + _draw(painter, box, row.text, min(wanted, box.width() // 3)) + _GAP)
        else:
            box.setHeight(outline.fontMetrics().height())
            for line in lines:
                painter.drawText(box, _FLAGS, line)
                box.translate(0, box.height())
        painter.setFont(outline.font())
        painter.setPen(QColor(colours.muted))
        _draw(painter, box, row.detail)
        painter.restore()


def _draw(painter: QPainter, box: QRect, text: str, reserved: int = 0) -> int:
    metrics = painter.fontMetrics()
    shown = metrics.elidedText(" ".join(text.split()), Qt.TextElideMode.ElideRight, box.width() - reserved)
    painter.drawText(box, _FLAGS, shown)
    return metrics.horizontalAdvance(shown)


class Outline(QTreeWidget):
    line_requested = Signal(object)

    def __init__(self, name: str) -> None:
        super().__init__()
        self._rows: tuple[OutlineRow, ...] = ()
        self._chosen_open: dict[tuple[object, ...], bool] = {}
        self.setAccessibleName(name)
        self.setHeaderHidden(True)
        self.setIndentation(14)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setExpandsOnDoubleClick(False)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollMode(QTreeWidget.ScrollMode.ScrollPerPixel)
        self.setItemDelegate(_Painter(self))
        self.itemClicked.connect(self._activate)
        self.itemExpanded.connect(self._on_toggled)
        self.itemCollapsed.connect(self._on_toggled)

    def item_at(self, index: _Index) -> _OutlineItem:
        item = self.itemFromIndex(index)
        assert isinstance(item, _OutlineItem)
        return item

    def show_rows(self, rows: Sequence[OutlineRow]) -> None:
        """Show these rows. What the user has opened, chosen and scrolled to stays so."""
        if tuple(rows) == self._rows:
            return
        self._rows = tuple(rows)
        current, position = self.currentItem(), self.verticalScrollBar().value()
        path, current_text = (
            (current.path, current.text(0)) if isinstance(current, _OutlineItem) else ((), "")
        )
        self.clear()
        self._fill(self.invisibleRootItem(), self._rows, ())
        for item in self.findItems(current_text, Qt.MatchFlag.MatchRecursive) if path else ():
            if isinstance(item, _OutlineItem) and item.path == path:
                self.setCurrentItem(item)
        self.doItemsLayout()
        self.verticalScrollBar().setValue(position)

    def _fill(self, parent: QTreeWidgetItem, rows: Sequence[OutlineRow], path: tuple[object, ...]) -> None:
        items = [_OutlineItem(row, (*path, (row.text, row.line_id))) for row in rows]
        parent.addChildren(items)
        for item in items:
            if item.row.children and self._chosen_open.get(item.path, item.row.is_open):
                item.setExpanded(True)

    def _on_toggled(self, item: _OutlineItem) -> None:
        """Make the children when they are first seen: a fold may hold thousands of frames."""
        self._chosen_open[item.path] = item.isExpanded()
        if item.isExpanded() and not item.childCount():
            self._fill(item, item.row.children, item.path)

    def _activate(self, item: _OutlineItem) -> None:
        if item.row.children:
            item.setExpanded(not item.isExpanded())
        elif item.row.line_id is not None:
            self.line_requested.emit(item.row.line_id)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        item = self.currentItem()
        if isinstance(item, _OutlineItem) and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._activate(item)
        elif isinstance(item, _OutlineItem) and event.matches(QKeySequence.StandardKey.Copy):
            QApplication.clipboard().setText(item.row.text)
        else:
            super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():
            self.scheduleDelayedItemsLayout()
