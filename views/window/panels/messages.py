"""The messages that a run prints most often. One click hides a message from the log, or shows only it."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QFrame, QHeaderView, QTreeWidget, QTreeWidgetItem

from ....base.language import tr
from ....base.plain_text import blank_controls
from ....insights.messages.counting import MessageCounter
from ....insights.messages.frequent import FrequentMessage, most_frequent
from ....insights.scanning import GLIMPSE, is_large
from ....runs.snapshot import Snapshot
from .. import theme
from ..background import Task
from ..text import plain_label, plain_tooltip
from ..widgets import action
from .insight import InsightPanel, Job
from .outline import name_ranks

LINES, SHARE, RANKS, HIDE, ONLY, MESSAGE = range(6)
_FILTERS = {HIDE: "exclude", ONLY: "include"}
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_LINE_ID = Qt.ItemDataRole.UserRole

_Counted = tuple[list[FrequentMessage], bool]
"""And whether they come from a sample."""


class MessagesPanel(InsightPanel):
    filter_requested = Signal(str, str)
    """`exclude` or `include`, and an example of the message."""

    def __init__(self) -> None:
        super().__init__(tr("Messages"))
        self._counter = MessageCounter()
        self._messages: list[FrequentMessage] = []
        self._sample_label = plain_label(tr("Counted in a sample of the logs."), style="muted")
        self._sample_label.hide()
        self._sample_label.setMargin(4)
        self.header.setContentsMargins(0, 0, 0, 0)
        self.header.addWidget(self._sample_label)
        self.tree = QTreeWidget()
        self.tree.setAccessibleName(tr("The most frequent messages"))
        self.tree.setHeaderLabels([tr("Lines"), "%", tr("Ranks"), "", "", tr("Message")])
        self.tree.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.tree.header().setSectionResizeMode(MESSAGE, QHeaderView.ResizeMode.Stretch)
        self.tree.setProperty("look", "table")
        self.tree.setFrameShape(QFrame.Shape.NoFrame)
        self.tree.setUniformRowHeights(True)
        self.tree.setIndentation(14)
        self.tree.setExpandsOnDoubleClick(False)
        self.tree.itemClicked.connect(self._on_clicked)
        self.tree.itemActivated.connect(self._go_to_line)
        self.tree.itemExpanded.connect(self._list_ranks)
        self.tree.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        for column, text, key in (
            (HIDE, tr("Hide this message"), "Del"),
            (ONLY, tr("Show only this message"), "Ins"),
        ):
            entry = action(self.tree, text, partial(self._filter_current, column), key)
            entry.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
            self.tree.addAction(entry)
        self.add_to_body(self.tree)
        theme.changed.connect(self._fill)

    def _job(self, snapshot: Snapshot) -> Job:
        counter, show, glimpse_first = self._counter, self._show, not self._messages and is_large(snapshot)

        def job(task: Task) -> _Counted:
            if glimpse_first:
                first = most_frequent(MessageCounter(GLIMPSE).update(snapshot, task.cancel))
                task.post(lambda: show((first, True)))
            tally = counter.update(snapshot, task.cancel, task.report)
            return most_frequent(tally), tally.sampled

        return job

    def _show(self, result: _Counted) -> None:
        messages, sampled = result
        self._sample_label.setVisible(sampled)
        self.say_instead("" if messages else tr("Nothing has been logged yet."))
        if messages != self._messages:
            self._fill(messages)

    def _fill(self, messages: list[FrequentMessage] | None = None) -> None:
        """List the messages. What the user has opened, chosen and scrolled to stays so."""
        current, position = self._message_of(self.tree.currentItem()), self.tree.verticalScrollBar().value()
        items = map(self.tree.topLevelItem, range(len(self._messages)))
        opened = {
            each.template
            for each, item in zip(self._messages, items, strict=True)
            if item and item.isExpanded()
        }
        self._messages = self._messages if messages is None else messages
        self.tree.clear()
        for message in self._messages:
            self.tree.addTopLevelItem(item := _message_item(message))
            item.setExpanded(message.template in opened)
            if current and current.template == message.template:
                self.tree.setCurrentItem(item)
        self.tree.doItemsLayout()
        self.tree.verticalScrollBar().setValue(position)

    def _message_of(self, item: QTreeWidgetItem | None) -> FrequentMessage | None:
        return self._messages[self.tree.indexOfTopLevelItem(item.parent() or item)] if item else None

    def _list_ranks(self, item: QTreeWidgetItem) -> None:
        message = self._message_of(item)
        for count in message.by_rank if message and not item.childCount() else ():
            who = tr("no rank") if count.rank is None else name_ranks([count.rank])
            child = QTreeWidgetItem(item, [f"{count.lines:,}", "", who])
            child.setTextAlignment(LINES, _RIGHT)
            child.setData(LINES, _LINE_ID, count.first_line_id)

    def _on_clicked(self, item: QTreeWidgetItem, column: int) -> None:
        if item.parent():
            self._go_to_line(item)
        elif column in _FILTERS:
            self._filter_current(column)
        else:
            item.setExpanded(not item.isExpanded())

    def _go_to_line(self, item: QTreeWidgetItem) -> None:
        self.line_requested.emit(item.data(LINES, _LINE_ID))

    def _filter_current(self, column: int) -> None:
        if message := self._message_of(self.tree.currentItem()):
            self.filter_requested.emit(_FILTERS[column], message.example)


def _message_item(message: FrequentMessage) -> QTreeWidgetItem:
    ranks = name_ranks(message.ranks) if message.ranks else ""
    text = blank_controls(message.example)
    item = QTreeWidgetItem(
        [f"{message.lines:,}", f"{100 * message.share:.1f}", ranks, tr("Hide"), tr("Only"), text]
    )
    item.setChildIndicatorPolicy(QTreeWidgetItem.ChildIndicatorPolicy.ShowIndicator)
    item.setData(LINES, _LINE_ID, message.by_rank[0].first_line_id)
    item.setFont(MESSAGE, theme.log_font())
    item.setToolTip(MESSAGE, plain_tooltip(text))
    for column in (LINES, SHARE):
        item.setTextAlignment(column, _RIGHT)
    for column in (SHARE, RANKS, HIDE, ONLY):
        item.setForeground(
            column, QColor(theme.colours().accent if column in _FILTERS else theme.colours().muted)
        )
    return item
