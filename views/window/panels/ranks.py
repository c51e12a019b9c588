"""Chooses whose lines the log shows: a tree, with a grid above it when the ranks are many."""

from dataclasses import dataclass

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QFrame, QGridLayout, QPushButton, QVBoxLayout

from ....base.language import tr
from ....runs.selection import Query
from ....runs.snapshot import Snapshot
from ....viewmodel.ranks_standing import STANDINGS, SUSPECT, Standing, standing_word
from ....viewmodel.ranks_table import MANY_RANKS
from ....viewmodel.roster import Roster, RosterEntry, build_roster, group_by_host, neighbour_rank
from .. import theme
from ..background import Worker
from ..text import plain_label
from ..widgets import button
from .ranks_grid import RanksGrid
from .ranks_tree import RanksTree

_RANKS_BESIDE_GRID = 3
_LEGEND_COLUMNS = 3
_MARGIN = 4


@dataclass(frozen=True)
class _Arranged:
    roster: Roster
    hosts: list[tuple[str | None, list[RosterEntry]]]
    by_standing: dict[Standing, frozenset[int | None]]
    picture: int
    """Stays the same while the grid looks the same."""


def _arrange(snapshot: Snapshot) -> _Arranged:
    roster = build_roster(snapshot)
    by_standing = {
        standing: frozenset(entry.rank for entry in roster.ranks if entry.standing == standing)
        for standing in STANDINGS
    }
    hosts = group_by_host(roster.ranks)
    picture = hash(tuple((host, entry.rank, entry.standing) for host, entries in hosts for entry in entries))
    return _Arranged(roster, hosts, by_standing, picture)


class RanksPanel(QFrame):
    query_chosen = Signal(object)
    height_needed = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.setProperty("look", "page")
        self.query = Query()
        self._arranged: _Arranged | None = None
        self._snapshot: Snapshot | None = None
        self._worker = Worker(self)
        self._pause = QTimer(self, singleShot=True)
        self._pause.timeout.connect(self._refresh)
        self.tree, self.grid = RanksTree(), RanksGrid()
        self.tree.chosen.connect(self.choose)
        self.tree.itemExpanded.connect(self._fit)
        self.tree.itemCollapsed.connect(self._fit)
        self.grid.laid_out.connect(self._fit)
        self.grid.chosen.connect(self._choose_ranks)
        self.legend: dict[Standing, QPushButton] = {
            standing: self._legend_button(standing) for standing in STANDINGS
        }
        self._legend_box = QGridLayout()
        self._legend_box.setContentsMargins(4, 0, 4, 0)
        self._legend_box.setSpacing(0)
        self._footnote = plain_label(tr("* inferred, not stated"), style="muted")
        self._footnote.setContentsMargins(10, 2, 6, 0)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, _MARGIN, 0, _MARGIN)
        column.setSpacing(0)
        column.addLayout(self._legend_box)
        column.addWidget(self.grid, 1)
        column.addWidget(self.tree, 1)
        column.addWidget(self._footnote)
        self.grid.hide()
        self._footnote.hide()
        theme.changed.connect(self._show_legend)

    @property
    def ranks(self) -> tuple[RosterEntry, ...]:
        return self._arranged.roster.ranks if self._arranged else ()

    def show_snapshot(self, snapshot: Snapshot) -> None:
        """List the ranks, even while hidden: the keys that step through them still work."""
        self._snapshot = snapshot
        if not self._pause.isActive():
            self._refresh()

    def show_query(self, query: Query) -> None:
        self.query = query
        if self._arranged is None:
            return
        roster, ranks = self._arranged.roster, self.ranks
        if len(ranks) > MANY_RANKS:
            chosen = query.ranks or frozenset()
            self.grid.select(chosen)
            suspects = frozenset[int | None]().union(*map(self._ranks_in, SUSPECT))
            listed = [group for group in (chosen, suspects) if len(group) <= _RANKS_BESIDE_GRID]
            shown = frozenset[int | None]().union(*listed)
            ranks = tuple(entry for entry in ranks if entry.rank in shown)
        self.tree.show_entries(
            [roster.everyone, *ranks, *roster.others], query, all_listed=ranks is self.ranks
        )
        self._fit()

    def choose(self, query: Query) -> None:
        self.show_query(query)
        self.query_chosen.emit(query)

    def step(self, by: int) -> None:
        """Choose the next rank, or the one before."""
        if entry := neighbour_rank(self.ranks, self.query, by):
            self.choose(entry.query)

    def _refresh(self) -> None:
        snapshot, self._snapshot = self._snapshot, None
        if snapshot is not None:
            self._worker.submit(lambda _: _arrange(snapshot), self._show, interrupt=False)
            # Only counts change from one snapshot to the next, and thousands of them are costly.
            self._pause.start(200 + 2 * len(self.ranks))

    def _show(self, arranged: _Arranged) -> None:
        changed = self._arranged is None or self._arranged.picture != arranged.picture
        self._arranged = arranged
        self.grid.setVisible(len(self.ranks) > MANY_RANKS)
        if len(self.ranks) > MANY_RANKS:
            self.grid.show_hosts(arranged.hosts, repaint=changed)
        if changed:
            self._show_legend()
        self.show_query(self.query)

    def _fit(self) -> None:
        """Ask for the height that shows everything. Beside a grid, the tree takes no more than it needs."""
        inferred = any(entry.inferred for _, entry in self.tree.rows())
        self._footnote.setVisible(inferred)
        height = self.tree.height_needed()
        if self.grid.isHidden():
            self.tree.setMaximumHeight(self.maximumHeight())
        else:
            self.tree.setMaximumHeight(height)
            height += self.grid.height_needed + self._legend_box.sizeHint().height()
        self.height_needed.emit(height + 2 * _MARGIN + inferred * self._footnote.sizeHint().height())

    def _legend_button(self, standing: Standing) -> QPushButton:
        made = button(
            "", lambda: self._choose_ranks(self._ranks_in(standing)), "legend", tr("Show these ranks")
        )
        made.setParent(self)
        made.hide()
        return made

    def _ranks_in(self, standing: Standing) -> frozenset[int | None]:
        return self._arranged.by_standing[standing] if self._arranged else frozenset()

    def _show_legend(self) -> None:
        present = [
            standing for standing in STANDINGS if self._ranks_in(standing) and len(self.ranks) > MANY_RANKS
        ]
        for standing, entry in self.legend.items():
            entry.setVisible(standing in present)
            if standing in present:
                entry.setIcon(theme.role_icon(standing))
                entry.setText(f"{len(self._ranks_in(standing)):,} {standing_word(standing)}")
                self._legend_box.addWidget(entry, *divmod(present.index(standing), _LEGEND_COLUMNS))

    def _choose_ranks(self, ranks: frozenset[int | None]) -> None:
        self.choose(Query(ranks=ranks or None))
