"""One pane, or two to four that each show a rank and scroll in step by time."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QApplication, QComboBox, QHBoxLayout, QSplitter, QToolButton, QWidget

from ....base.language import tr
from ....viewmodel.pages import Beside
from ....viewmodel.rows import Row
from .area import Jump
from .buttons import tool_button
from .pane import Pane

MOST_PANES = 4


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


class Panes(QSplitter):
    pane_made = Signal(object)
    ranks_changed = Signal()
    moved_by_user = Signal()

    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setChildrenCollapsible(False)
        self.ranks: list[int] = []
        """Empty while there is one pane."""
        self._made: list[Pane] = []
        self._headers: list[_Header] = []
        self._known_ranks: Sequence[int] = ()
        self._leader = 0

    @property
    def shown(self) -> list[Pane]:
        return self._made[: max(1, len(self.ranks))]

    @property
    def active(self) -> Pane:
        """The one that has the keyboard, or that the user moved last."""
        focused = (pane for pane in self.shown if pane.view is QApplication.focusWidget())
        return next(focused, self.shown[min(self._leader, len(self.shown) - 1)])

    def show_ranks(self, ranks: Sequence[int]) -> None:
        before, self.ranks = len(self.shown), list(ranks[:MOST_PANES])
        while len(self._made) < max(1, len(self.ranks)):
            self._make_pane()
        for number, (pane, header) in enumerate(zip(self._made, self._headers, strict=True)):
            pane.setVisible(pane in self.shown)
            header.setVisible(bool(self.ranks))
            header.add_button.setVisible(number + 1 == len(self.ranks) < MOST_PANES)
            header.close_button.setVisible(len(self.ranks) > 2)
        self._fill_choosers()
        if len(self.shown) != before:
            self.setSizes([10_000] * len(self._made))
        self.ranks_changed.emit()
        self.align(self.shown[0], self.shown[0].view.anchor())

    def know_ranks(self, ranks: Sequence[int]) -> None:
        if ranks != self._known_ranks:
            self._known_ranks = ranks
            self._fill_choosers()

    def lead(self, pane: Pane) -> None:
        if any(each.view is QApplication.focusWidget() for each in self.shown):
            pane.setFocus()
        self._leader = self._made.index(pane)

    def align(self, leader: Pane, anchor: tuple[Row, int] | None) -> None:
        """Bring the other panes to the time of a row, as far down the screen as it is."""
        page = leader.view.page
        for pane in self.shown:
            if pane is leader:
                continue
            if leader.view.following:
                pane.follow()
            elif page is not None and anchor is not None:
                row, offset = anchor
                pane.jump(Jump(Beside(page.sheet, row.place), max(0, offset)))

    def _fill_choosers(self) -> None:
        for header, rank in zip(self._headers, self.ranks, strict=False):
            header.offer(self._known_ranks, rank)

    def _make_pane(self) -> None:
        number, pane, header = len(self._made), Pane(), _Header()
        self._made.append(pane)
        self._headers.append(header)
        pane.box.insertWidget(0, header)
        self.addWidget(pane)
        header.chooser.activated.connect(lambda: self._choose(number, header.chooser.currentData()))
        header.add_button.clicked.connect(self._add_rank)
        header.close_button.clicked.connect(
            lambda: self.show_ranks(self.ranks[:number] + self.ranks[number + 1 :])
        )
        pane.view.scrolled_by_user.connect(lambda: self._on_user_move(pane))
        pane.view.row_chosen.connect(lambda: self._on_user_move(pane))
        pane.view.jumped.connect(lambda: self._on_jumped(pane))
        self.pane_made.emit(pane)

    def _choose(self, number: int, rank: int) -> None:
        self.show_ranks([*self.ranks[:number], rank, *self.ranks[number + 1 :]])

    def _add_rank(self) -> None:
        unused = (rank for rank in self._known_ranks if rank not in self.ranks)
        self.show_ranks([*self.ranks, next(unused, self.ranks[-1])])

    def _on_user_move(self, pane: Pane) -> None:
        self.lead(pane)
        self.align(pane, pane.view.anchor())
        self.moved_by_user.emit()

    def _on_jumped(self, pane: Pane) -> None:
        if pane is self._made[self._leader]:
            self.align(pane, pane.view.anchor())
