"""One pane, or two to four that each show a rank and scroll in step by time."""

from collections.abc import Sequence

from .background import EventLoop
from .listeners import Listeners
from .pages import Beside
from .pane import Pane
from .viewport import Jump

MOST_PANES = 4


class Panes:
    def __init__(self, loop: EventLoop) -> None:
        self.ranks: list[int] = []
        """Empty while there is one pane."""
        self.made: list[Pane] = []
        self.pane_made: Listeners[[Pane]] = Listeners()
        self.ranks_changed: Listeners[[]] = Listeners()
        self.leader_changed: Listeners[[]] = Listeners()
        self._loop, self._leader = loop, 0

    @property
    def shown(self) -> list[Pane]:
        return self.made[: max(1, len(self.ranks))]

    @property
    def active(self) -> Pane:
        """The pane that the user turned to last, which the others follow."""
        return self.shown[min(self._leader, len(self.shown) - 1)]

    def show_ranks(self, ranks: Sequence[int]) -> None:
        self.ranks = list(ranks[:MOST_PANES])
        while len(self.made) < max(1, len(self.ranks)):
            self._make_pane()
        self.ranks_changed()
        self._align(self.shown[0])

    def lead(self, pane: Pane) -> None:
        self._leader = self.made.index(pane)
        self.leader_changed()

    def _align(self, leader: Pane) -> None:
        """Bring the other panes to the time of the leader's current row, as far down the screen as it is."""
        page, anchor = leader.viewport.page, leader.viewport.anchor()
        for pane in self.shown:
            if pane is leader:
                continue
            if leader.viewport.following:
                pane.follow()
            elif page is not None and anchor is not None:
                row, offset = anchor
                pane.jump(Jump(Beside(page.sheet, row.place), max(0, offset)))

    def _make_pane(self) -> None:
        self.made.append(pane := Pane(self._loop))
        pane.viewport.moved_by_user.add(lambda: self._on_user_move(pane))
        pane.viewport.jumped.add(lambda _jump, _page: self._on_jumped(pane))
        self.pane_made(pane)

    def _on_user_move(self, pane: Pane) -> None:
        self.lead(pane)
        self._align(pane)

    def _on_jumped(self, pane: Pane) -> None:
        if pane is self.active:
            self._align(pane)
