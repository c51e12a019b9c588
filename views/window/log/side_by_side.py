"""The panes next to each other, each under a choice of its rank."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QComboBox, QHBoxLayout, QSplitter, QToolButton, QWidget

from ....base.language import tr
from ....diagnosis.model import Diagnosis
from ....viewmodel.pane import Pane
from ....viewmodel.side_by_side import MOST_PANES, Panes
from .buttons import tool_button
from .pane import PaneWidget


class _Header(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.chooser = QComboBox()
        self.chooser.setAccessibleName(tr("Rank of this pane"))
        self.chooser.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.add_button: QToolButton = tool_button("+", tr("Add a rank"))
        self.close_button: QToolButton = tool_button("×", tr("Close this pane"))
        row = QHBoxLayout(self)
        row.setContentsMargins(6, 3, 6, 3)
        row.addWidget(self.chooser)
        row.addStretch()
        row.addWidget(self.add_button)
        row.addWidget(self.close_button)

    def offer(self, ranks: Sequence[int], chosen: int) -> None:
        self.chooser.clear()
        for rank in sorted({*ranks, chosen}):
            self.chooser.addItem(tr("Rank {rank}", rank=rank), rank)
        self.chooser.setCurrentIndex(self.chooser.findData(chosen))


class PaneSplitter(QSplitter):
    view_made = Signal(object)

    def __init__(self, panes: Panes) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setChildrenCollapsible(False)
        self.shown: list[PaneWidget] = []
        self._panes = panes
        self._widgets: list[PaneWidget] = []
        self._headers: list[_Header] = []
        self._diagnosis: Diagnosis | None = None
        self._known_ranks: list[int] = []
        panes.pane_made.add(self._add_widget)
        panes.ranks_changed.add(self._show_ranks)
        panes.leader_changed.add(self._focus_leader)
        self._add_widget(panes.made[0])
        self._show_ranks()

    @property
    def active(self) -> PaneWidget:
        return self._widgets[self._panes.made.index(self._panes.active)]

    def know_ranks(self, diagnosis: Diagnosis) -> None:
        """Offer the ranks that have lines."""
        if diagnosis is not self._diagnosis:
            self._diagnosis = diagnosis
            ranks = sorted({owner.rank for owner in diagnosis.owners.values() if owner.rank is not None})
            if ranks != self._known_ranks:
                self._known_ranks = ranks
                self._fill_choosers()

    def _show_ranks(self) -> None:
        ranks, before = self._panes.ranks, self.shown
        self.shown = self._widgets[: len(self._panes.shown)]
        for number, (widget, header) in enumerate(zip(self._widgets, self._headers, strict=True)):
            widget.setVisible(widget in self.shown)
            header.setVisible(bool(ranks))
            header.add_button.setVisible(number + 1 == len(ranks) < MOST_PANES)
            header.close_button.setVisible(len(ranks) > 2)
        self._fill_choosers()
        if self.shown != before:
            self.setSizes([10_000] * len(self._widgets))

    def _focus_leader(self) -> None:
        if any(each.view.hasFocus() for each in self.shown):
            self.active.setFocus()

    def _fill_choosers(self) -> None:
        for header, rank in zip(self._headers, self._panes.ranks, strict=False):
            header.offer(self._known_ranks, rank)

    def _add_widget(self, pane: Pane) -> None:
        number, header = len(self._widgets), _Header()
        self._widgets.append(widget := PaneWidget(pane, header))
        self._headers.append(header)
        self.addWidget(widget)
        header.chooser.activated.connect(lambda: self._replace(number, [header.chooser.currentData()]))
        header.add_button.clicked.connect(self._add_rank)
        header.close_button.clicked.connect(lambda: self._replace(number, []))
        widget.view.focused.connect(lambda: self._panes.lead(pane))
        self.view_made.emit(widget.view)

    def _replace(self, number: int, new_ranks: Sequence[int]) -> None:
        ranks = self._panes.ranks
        self._panes.show_ranks([*ranks[:number], *new_ranks, *ranks[number + 1 :]])

    def _add_rank(self) -> None:
        ranks = self._panes.ranks
        unused = (rank for rank in self._known_ranks if rank not in ranks)
        self._panes.show_ranks([*ranks, next(unused, ranks[-1])])
