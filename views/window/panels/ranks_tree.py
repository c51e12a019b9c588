"""Ranks, their processes and their threads, as a tree."""

from collections.abc import Iterator, Sequence

from PySide6.QtCore import QItemSelectionModel, QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QColor, QIcon
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTreeWidget, QTreeWidgetItem

from ....base.language import say, tr
from ....runs.selection import Query
from ....viewmodel.ranks_standing import standing_word
from ....viewmodel.roster import RosterEntry, combine, covers
from .. import theme
from ..text import plain_tooltip

_MOST_ROWS = 200


def describe(entry: RosterEntry) -> str:
    """Describe an entry, for tooltips and screen readers."""
    lines = [say(entry.name) + (f": {standing_word(entry.standing)}" if entry.standing else "")]
    if entry.inferred:
        lines.append(tr("No line states this number: it is inferred."))
    if entry.host:
        lines.append(tr("Host: {host}", host=entry.host))
    if entry.line_count is not None:
        lines.append(tr("Lines: {count:,}", count=entry.line_count))
    return "\n".join([*lines, *entry.files[:5]])


class _Item(QTreeWidgetItem):
    entry: RosterEntry | None = None
    """None for the row that says how many more there are."""


class RanksTree(QTreeWidget):
    chosen = Signal(object)
    """Carries a query."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName(tr("Ranks, processes and threads"))
        self.setColumnCount(2)
        self.setHeaderHidden(True)
        self.setIndentation(14)
        self.setUniformRowHeights(True)
        self.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.header().setStretchLastSection(False)
        self.header().setMinimumSectionSize(0)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.header().setSectionResizeMode(1, QHeaderView.ResizeMode.ResizeToContents)
        self._query = Query()
        self.itemExpanded.connect(self._on_expanded)
        self.itemSelectionChanged.connect(self._on_selected)
        theme.changed.connect(self._recolour)

    def keyboardSearch(self, search: str) -> None:
        """Do nothing: letters are the window's keys, not a search in the tree."""

    def show_entries(self, entries: Sequence[RosterEntry], query: Query, *, all_listed: bool) -> None:
        self._query = query
        with QSignalBlocker(self):
            self._fill(self.invisibleRootItem(), entries)
            if all_listed:
                self._open_lone_entry()
            self._select()

    def _open_lone_entry(self) -> None:
        """Open a run's only process, since its threads are all there is to choose from."""
        item = self.topLevelItem(1)
        if self.topLevelItemCount() == 2 and item is not None and not item.childCount():
            self._on_expanded(item)
            item.setExpanded(True)

    def rows(self, parent: QTreeWidgetItem | None = None) -> Iterator[tuple[QTreeWidgetItem, RosterEntry]]:
        parent = parent or self.invisibleRootItem()
        for item in map(parent.child, range(parent.childCount())):
            if isinstance(item, _Item) and item.entry is not None:
                yield item, item.entry
                yield from self.rows(item)

    def height_needed(self) -> int:
        """The height of the rows that are not folded away."""
        count, item = 0, self.topLevelItem(0)
        while item is not None:
            count, item = count + 1, self.itemBelow(item)
        return count * self.sizeHintForRow(0)

    def minimumSizeHint(self) -> QSize:
        return QSize(100, 2 * self.fontMetrics().height())

    def _fill(self, parent: QTreeWidgetItem, entries: Sequence[RosterEntry]) -> None:
        """List entries under a parent, keeping its rows so that what is open stays open in a live run."""
        shown = entries[:_MOST_ROWS]
        wanted = {entry.query for entry in shown}
        for row in reversed(range(parent.childCount())):
            old = parent.child(row)
            if not isinstance(old, _Item) or old.entry is None or old.entry.query not in wanted:
                parent.takeChild(row)
        for row, entry in enumerate(shown):
            item = parent.child(row)
            if not isinstance(item, _Item) or item.entry is None or item.entry.query != entry.query:
                parent.insertChild(row, item := _Item())
            if item.entry is not entry:
                self._show_entry(item, entry)
                if item.childCount():
                    self._fill(item, entry.children)
        while parent.childCount() > len(shown):
            parent.takeChild(len(shown))
        if len(entries) > len(shown):
            more = _Item([tr("{count:,} more: use a filter", count=len(entries) - len(shown))])
            more.setFlags(Qt.ItemFlag.NoItemFlags)
            parent.addChild(more)

    def _show_entry(self, item: _Item, entry: RosterEntry) -> None:
        item.entry = entry
        item.setText(0, say(entry.name) + " *" * entry.inferred)
        standing = entry.standing
        item.setIcon(0, theme.role_icon(standing) if standing else QIcon())
        count = "" if entry.line_count is None else f"{entry.line_count:,}"
        item.setText(1, standing_word(standing) if standing else count)
        item.setForeground(1, theme.role_colour(standing) if standing else QColor(theme.colours().muted))
        item.setTextAlignment(1, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        description = describe(entry)
        item.setData(0, Qt.ItemDataRole.AccessibleDescriptionRole, description)
        for column in (0, 1):
            item.setToolTip(column, plain_tooltip(description))
        policy = QTreeWidgetItem.ChildIndicatorPolicy
        item.setChildIndicatorPolicy(policy.ShowIndicator if entry.children else policy.DontShowIndicator)

    def _select(self) -> None:
        covered: set[int] = set()
        first = None
        for item, entry in self.rows():
            inside = id(item.parent()) in covered
            if covers(self._query, entry.query):
                covered.add(id(item))
            selected = (
                id(item) in covered and not inside and (self._query.asks_who or not entry.query.asks_who)
            )
            item.setSelected(selected)
            first = first or (item if selected else None)
        current = self.currentItem()
        if first is not None and (current is None or not current.isSelected()):
            self.setCurrentItem(first, 0, QItemSelectionModel.SelectionFlag.NoUpdate)

    def _on_expanded(self, item: QTreeWidgetItem) -> None:
        if isinstance(item, _Item) and item.entry is not None:
            self._fill(item, item.entry.children)

    def _on_selected(self) -> None:
        if queries := [entry.query for item, entry in self.rows() if item.isSelected()]:
            self.chosen.emit(combine(queries))

    def _recolour(self) -> None:
        for item, entry in self.rows():
            assert isinstance(item, _Item)
            self._show_entry(item, entry)
