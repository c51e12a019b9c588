"""The files of a run: which were read, and why the others were not."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor, QShowEvent
from PySide6.QtWidgets import QTreeWidget, QTreeWidgetItem

from ....base.language import say, tr
from ....runs.snapshot import Snapshot
from .. import theme
from ..text import plain_tooltip

_MOST_ROWS = 300


class FilesPanel(QTreeWidget):
    file_chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName(tr("Files"))
        self.setHeaderHidden(True)
        self.setIndentation(14)
        self.setWordWrap(True)
        self.itemClicked.connect(self._choose)
        self.itemActivated.connect(self._choose)
        self._snapshot: Snapshot | None = None
        self._shown: object = None
        theme.changed.connect(self._render)

    def show_snapshot(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        if self.isVisible():
            self._render()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._render()

    def _render(self) -> None:
        if self._snapshot is None:
            return
        listing = self._snapshot.listing
        if self._shown == (shown := (listing.files, listing.skipped, listing.gaps, theme.colours())):
            return
        self._shown = shown
        self.clear()
        logs = [file.name for file in listing.files if not file.side_file]
        side_files = [file.name for file in listing.files if file.side_file]
        self._add(
            tr("Cannot be read ({count:,})", count=len(listing.gaps)), [say(gap) for gap in listing.gaps]
        )
        skipped = [f"{each.name}: {say(each.reason)}" for each in listing.skipped[:_MOST_ROWS]]
        self._add(tr("Skipped ({count:,})", count=len(listing.skipped)), skipped, len(listing.skipped))
        for item in self._add(tr("Logs ({count:,})", count=len(logs)), logs):
            item.setData(0, Qt.ItemDataRole.UserRole, item.text(0))
        self._add(tr("Read for the verdict only ({count:,})", count=len(side_files)), side_files)

    def _add(self, heading: str, rows: Sequence[str], total: int | None = None) -> list[QTreeWidgetItem]:
        if not rows:
            return []
        group = QTreeWidgetItem(self, [heading])
        group.setForeground(0, QColor(theme.colours().muted))
        items = [QTreeWidgetItem(group, [row]) for row in rows[:_MOST_ROWS]]
        for item in items:
            item.setToolTip(0, plain_tooltip(item.text(0)))
        if left := (total or len(rows)) - len(items):
            QTreeWidgetItem(group, [tr("and {count:,} more", count=left)]).setDisabled(True)
        group.setExpanded(True)
        return items

    def _choose(self, item: QTreeWidgetItem) -> None:
        if name := item.data(0, Qt.ItemDataRole.UserRole):
            self.file_chosen.emit(name)
