"""The log and the pages that take its place, or stand beside it on a wide screen."""

from collections.abc import Callable
from typing import Literal, get_args

from rich.text import Text as RichText
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical

from ...base.language import tr
from ...viewmodel.background import EventLoop
from ...viewmodel.browser import Browser
from ...viewmodel.pane import Pane
from ...viewmodel.tables import Table, TableRow
from .curve import Curve
from .drawing import Canvas, label
from .lists import Grid, GridRow, ItemList
from .log_pane import LogPane

NumberedTab = Literal["log", "ranks", "why", "note", "loss", "marks", "attempts", "collectives"]
Tab = NumberedTab | Literal["filters", "original", "keys"]
NUMBERED_TABS: tuple[NumberedTab, ...] = get_args(NumberedTab)
_WIDE = 140
"""From this many columns on, the evidence, the note and the loss stand beside the log."""


def tab_title(tab: Tab) -> str:
    return {
        "log": tr("Log"),
        "ranks": tr("Ranks"),
        "why": tr("Why"),
        "note": tr("Note"),
        "loss": tr("Loss"),
        "marks": tr("Marks"),
        "attempts": tr("Attempts"),
        "collectives": tr("Collectives"),
        "filters": tr("Filters"),
        "original": tr("Original"),
        "keys": tr("Keys"),
    }[tab]


class TabLine(Canvas):
    def __init__(self) -> None:
        super().__init__()
        self._state: tuple[list[NumberedTab], Tab, str] = [], "log", ""

    def show(self, offered: list[NumberedTab], current: Tab, about: str) -> None:
        """`about` names the run, at the right end."""
        if (offered, current, about) != self._state:
            self._state = offered, current, about
            self.refresh()

    def draw(self, y: int) -> RichText:
        offered, current, about = self._state
        line = RichText.assemble(("─", "dim"))
        for tab in offered:
            number, title = str(NUMBERED_TABS.index(tab) + 1), tab_title(tab)
            unchosen = RichText.assemble(" ", (number, "dim"), f" {title} ")
            line += label(f"{number} {title}", "bold blue") if tab == current else unchosen
        if current not in offered:
            line += label(tab_title(current), "bold blue")
        name = RichText(f" {about} ─")
        room = self.size.width - line.cell_len
        name = name if name.cell_len < room else RichText()
        return RichText.assemble(line, ("─" * (room - name.cell_len) + name.plain, "dim"))


class TableGrid(Grid):
    """Draws one of the view model's tables. The arrow keys left and right choose the column to sort by."""

    def __init__(self, choose: Callable[[TableRow], object]) -> None:
        super().__init__(lambda at: choose(self.rows[at]))
        self.rows: tuple[TableRow, ...] = ()
        self._table, self._column, self._descending = Table(), -1, False

    def show_table(self, table: Table) -> None:
        self._table, self.rows = table, table.sorted_by(self._column, self._descending).rows
        arrow = "↓" if self._descending else "↑"
        self.show(
            [each.title + arrow * (at == self._column) for at, each in enumerate(table.columns)],
            [each.numeric for each in table.columns],
            [
                GridRow([cell.text for cell in row.cells], row.standing, row.stands_out, row.is_heading)
                for row in self.rows
            ],
        )

    def press(self, key: str) -> bool:
        if key in ("left", "right") and self._table.columns:
            self._column = max(-1, self._column + (1 if key == "right" else -1))
            self._column %= len(self._table.columns)
        elif key == "r":
            self._column, self._descending = max(0, self._column), not self._descending
        else:
            return super().press(key)
        self.show_table(self._table)
        return True


class Tabs(Horizontal):
    def __init__(self, browser: Browser, loop: EventLoop, choose_row: Callable[[TableRow], object]) -> None:
        super().__init__()
        self.current: Tab = "log"
        self._browser = browser
        self.panes = [LogPane(pane) for pane in browser.panes.made]
        self.why, self.note, self.curve = ItemList(), ItemList(), Curve(loop)
        self.page = ItemList()
        """For the tabs that have no widget of their own."""
        self.tables = {tab: TableGrid(choose_row) for tab in ("ranks", "attempts", "collectives")}
        self._logs, self._side = Horizontal(*self.panes), Vertical(self.why, self.note, self.curve, id="side")
        self._own: dict[str, ItemList | Curve | Grid] = {
            "why": self.why,
            "note": self.note,
            "loss": self.curve,
        }
        self._own |= self.tables
        browser.panes.pane_made.add(self._add_pane)
        browser.panes.ranks_changed.add(self.lay_out)
        browser.panes.leader_changed.add(self._name_panes)

    @property
    def has_side(self) -> bool:
        """Whether the evidence, the note and the loss stand beside the log."""
        return self.current == "log" and self.app.size.width >= _WIDE and not self._browser.panes.ranks

    def compose(self) -> ComposeResult:
        yield from (self._logs, self._side, self.page, *self.tables.values())

    def press(self, key: str) -> bool:
        if self.current == "log":
            panes = self._browser.panes
            return self.panes[panes.made.index(panes.active)].press(key)
        return self._own.get(self.current, self.page).press(key)

    def lay_out(self) -> None:
        current, has_side = self.current, self.has_side
        self._logs.display = current == "log"
        self._side.display = has_side or current in ("why", "note", "loss")
        self._side.set_class(has_side, "beside")
        self.page.display = current != "log" and current not in self._own
        for tab, widget in self._own.items():
            widget.display = tab == current or (has_side and tab not in self.tables)
        self.why.shows_cursor = self.note.shows_cursor = not has_side
        self.fit_evidence()
        self._name_panes()

    def fit_evidence(self) -> None:
        """Beside the log, leave the note whatever room the evidence does not need."""
        self.why.styles.max_height = max(1, self.why.line_count) if self.has_side else None

    def _name_panes(self) -> None:
        panes = self._browser.panes
        for number, widget in enumerate(self.panes):
            widget.display = widget.pane in panes.shown
            rank = panes.ranks[number] if number < len(panes.ranks) else None
            widget.show_rank(rank, widget.pane is panes.active)

    def _add_pane(self, pane: Pane) -> None:
        self.panes.append(LogPane(pane))
        self._logs.mount(self.panes[-1])
