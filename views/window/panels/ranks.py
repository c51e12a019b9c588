"""Chooses whose lines the log shows: a tree, with a grid above it when the ranks are many."""

from dataclasses import dataclass

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QFrame, QGridLayout, QPushButton, QSplitter, QVBoxLayout

from ....base.language import tr
from ....base.verdict import Role
from ....runs.selection import Query
from ....runs.snapshot import Snapshot
from ....viewmodel.roster import Roster, RosterEntry, build_roster, group_by_host
from .. import theme
from ..background import Worker
from ..text import plain_label
from ..widgets import button
from .ranks_grid import RanksGrid
from .ranks_tree import RanksTree

GRID_PAST = 32
_RANKS_BESIDE_GRID = 8


@dataclass(frozen=True)
class _Arranged:
    roster: Roster
    hosts: list[tuple[str | None, list[RosterEntry]]]
    by_role: dict[Role, frozenset[int | None]]
    picture: int
    """Stays the same while the grid looks the same."""


def _arrange(snapshot: Snapshot) -> _Arranged:
    roster = build_roster(snapshot)
    by_role = {
        role: frozenset(entry.rank for entry in roster.ranks if entry.role == role) for role in theme.ROLES
    }
    hosts = group_by_host(roster.ranks)
    picture = hash(tuple((host, entry.rank, entry.role) for host, entries in hosts for entry in entries))
    return _Arranged(roster, hosts, by_role, picture)


class RanksPanel(QFrame):
    query_chosen = Signal(object)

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
        self.tree.itemExpanded.connect(self._show_footnote)
        self.grid.chosen.connect(self._choose_ranks)
        self.legend: dict[Role, QPushButton] = {role: self._legend_button(role) for role in theme.ROLES}
        self._legend_box = QGridLayout()
        self._legend_box.setContentsMargins(4, 0, 4, 0)
        self._legend_box.setSpacing(0)
        self._footnote = plain_label(tr("* inferred, not stated"), wrap=True, style="muted")
        self._footnote.setContentsMargins(10, 2, 6, 6)
        splitter = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        splitter.addWidget(self.grid)
        splitter.addWidget(self.tree)
        splitter.setSizes([700, 300])
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 4, 0, 0)
        column.setSpacing(0)
        column.addLayout(self._legend_box)
        column.addWidget(splitter, 1)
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
        if len(ranks) > GRID_PAST:
            chosen = query.ranks or frozenset()
            self.grid.select(chosen)
            suspects = self._arranged.by_role["cause"] | self._arranged.by_role["silent"]
            listed = [group for group in (chosen, suspects) if len(group) <= _RANKS_BESIDE_GRID]
            shown = frozenset[int | None]().union(*listed)
            ranks = tuple(entry for entry in ranks if entry.rank in shown)
        self.tree.show_entries([roster.everyone, *ranks, *roster.others], query)
        self._show_footnote()

    def choose(self, query: Query) -> None:
        self.show_query(query)
        self.query_chosen.emit(query)

    def step(self, by: int) -> None:
        """Choose the next rank, or the one before."""
        if self.ranks:
            places = [
                place for place, entry in enumerate(self.ranks) if entry.rank in (self.query.ranks or ())
            ]
            place = places[0] + by if places else min(by, 0)
            self.choose(self.ranks[place % len(self.ranks)].query)

    def ranks_to_compare(self) -> list[int]:
        """Pick ranks for side by side: those selected, or else the suspect beside the healthiest other."""
        by_suspicion = sorted(self.ranks, key=lambda entry: theme.ROLES.index(entry.role or "fine"))
        chosen = [entry for entry in self.ranks if entry.rank in (self.query.ranks or ())] or by_suspicion[:1]
        others = [entry for entry in by_suspicion if entry is not chosen[0]]
        if len(chosen) == 1 and others:
            chosen.append(next(entry for entry in others if entry.role == others[-1].role))
        return [entry.rank for entry in chosen[:4] if entry.rank is not None]

    def _refresh(self) -> None:
        snapshot, self._snapshot = self._snapshot, None
        if snapshot is not None:
            self._worker.submit(lambda _: _arrange(snapshot), self._show, interrupt=False)
            # Only counts change from one snapshot to the next, and thousands of them are costly.
            self._pause.start(200 + 2 * len(self.ranks))

    def _show(self, arranged: _Arranged) -> None:
        changed = self._arranged is None or self._arranged.picture != arranged.picture
        self._arranged = arranged
        self.grid.setVisible(len(self.ranks) > GRID_PAST)
        if len(self.ranks) > GRID_PAST:
            self.grid.show_hosts(arranged.hosts, repaint=changed)
        if changed:
            self._show_legend()
        self.show_query(self.query)

    def _show_footnote(self) -> None:
        self._footnote.setVisible(any(entry.inferred for _, entry in self.tree.rows()))

    def _legend_button(self, role: Role) -> QPushButton:
        made = button("", lambda: self._choose_ranks(self._ranks_in(role)), "legend", tr("Show these ranks"))
        made.setParent(self)
        made.hide()
        return made

    def _ranks_in(self, role: Role) -> frozenset[int | None]:
        return self._arranged.by_role[role] if self._arranged else frozenset()

    def _show_legend(self) -> None:
        present = [role for role in theme.ROLES if self._ranks_in(role) and len(self.ranks) > GRID_PAST]
        for role, entry in self.legend.items():
            entry.setVisible(role in present)
            if role in present:
                entry.setIcon(theme.role_icon(role))
                entry.setText(f"{len(self._ranks_in(role)):,} {theme.role_word(role)}")
                self._legend_box.addWidget(entry, *divmod(present.index(role), 2))

    def _choose_ranks(self, ranks: frozenset[int | None]) -> None:
        self.choose(Query(ranks=ranks or None))
