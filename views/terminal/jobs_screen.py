"""The table of many jobs, with what they have in common above it and the chosen one's verdict below."""

from collections.abc import Callable
from functools import partial

from rich.text import Text as RichText
from textual.app import ComposeResult

from ...base.language import say, tr
from ...base.plain_text import printable
from ...report.job_rows import JobColumn, JobRow, column_titles
from ...viewmodel.background import EventLoop
from ...viewmodel.job_table import JOB_STANDINGS, JobTable
from ...viewmodel.target import Target
from .drawing import fitted, joined, label, sparkline
from .keyed_screen import KeyedScreen, KeyHelp, keys_reminder, list_keys
from .lists import Grid, GridRow, ItemList, ListItem
from .status_line import Question

_COLUMNS: tuple[JobColumn, ...] = ("name", "state", "step", "cause", "advice", "when", "host", "attempts")
"""Those at the end are the first to go on a narrow screen."""
_MOST_FINDINGS, _CURVE_WIDTH = 3, 10
_REDRAW_SECONDS = 3.0


class JobsScreen(KeyedScreen):
    def __init__(
        self, make_table: Callable[[EventLoop], JobTable], open_job: Callable[[Target], object]
    ) -> None:
        super().__init__()
        self._make_table = make_table
        self._rows: list[JobRow] = []
        self.findings, self.chosen, self._keys = ItemList(), ItemList(), ItemList()
        self.grid = Grid(lambda at: open_job(self.table.target_of(self._rows[at])))
        self.chosen.styles.height, self._keys.display = 4, False

    def compose(self) -> ComposeResult:
        self.table = self._make_table(self.loop)
        self.table.changed.add(self._show_table)
        self.table.job_failed.add(self._on_job_failed)
        self.key_groups = {
            tr("Jobs"): [
                KeyHelp("↑ ↓ j k", tr("Choose a job")),
                KeyHelp("enter", tr("Open the job; Esc comes back here")),
                KeyHelp("/ f", tr("Filter the jobs"), [self._ask_filter] * 2),
                KeyHelp(
                    "1 2 3", tr("Only the jobs of a finding"), [partial(self._only, n) for n in range(3)]
                ),
                KeyHelp(
                    "right left", tr("Sort by another column"), [partial(self._sort, n) for n in (1, -1)]
                ),
                KeyHelp("r", tr("Reverse the order"), [self._reverse]),
                KeyHelp("escape", tr("Show all jobs again"), [self._show_all]),
                KeyHelp("?", tr("This list"), [self._toggle_keys]),
                KeyHelp("q", tr("Quit"), [self.app.exit]),
            ]
        }
        yield from (self.findings, self.grid, self.chosen, self._keys, self.status)

    def on_mount(self) -> None:
        self.set_interval(_REDRAW_SECONDS, self._show_table)

    def on_screen_resume(self) -> None:
        self._show_table()

    def on_unmount(self) -> None:
        self.table.close()

    def press(self, key: str) -> bool:
        if self._keys.display:
            return self._keys.press(key)
        was_known = self.grid.press(key)
        self._show_chosen()
        return was_known

    def describe_status(self) -> tuple[RichText, RichText]:
        table, parts = self.table, []
        if (share := table.share_read) is not None:
            parts.append(label(f"{tr('Reading')} {share:.0%}", "blue"))
        if table.filter_text:
            parts.append(RichText(f"/{table.filter_text}", "yellow"))
        return joined([*parts, RichText(tr("Enter opens a job, / filters, ←→ sort"), "dim")]), keys_reminder()

    def _show_table(self) -> None:
        if not self.is_current:
            return
        table, titles = self.table, column_titles()
        # The cursor stays on its job as the rows move, unless it is still at the top.
        name = self._rows[self.grid.cursor].name if self.grid.cursor else None
        self._rows = rows = table.rows
        cells = {column: [row.cell(column) for row in rows] for column in _COLUMNS}
        if table.sorting:
            titles[table.sorting[0]] += "↓" if table.sorting[1] else "↑"
        columns = [(titles[column], texts) for column, texts in cells.items() if any(texts)]
        if any(row.curve for row in rows):
            columns.insert(3, (tr("Loss"), [sparkline(row.curve, _CURVE_WIDTH) for row in rows]))
        lines = zip(rows, *(texts for _, texts in columns), strict=True)
        self.grid.show(
            [title for title, _ in columns],
            [False] * len(columns),
            [GridRow(texts, JOB_STANDINGS[row.state]) for row, *texts in lines],
        )
        if (at := next((at for at, row in enumerate(rows) if row.name == name), 0)) != self.grid.cursor:
            self.grid.move_to(at)
        self._show_findings()
        self._show_chosen()
        self.status.refresh()

    def _show_findings(self) -> None:
        table = self.table
        title = joined([RichText(table.summary or tr("Reading the logs…"), "bold"), say(table.target.name)])
        items = [ListItem(RichText(table.error, "red") if table.error else title)]
        for number, finding in enumerate(table.findings[:_MOST_FINDINGS], 1):
            style = ("red" if finding.is_host else "yellow") + " reverse" * (finding == table.only)
            text = fitted(RichText(finding.text, style), self.size.width - 6)
            items.append(ListItem(text, RichText(f"{number} ", "dim")))
        self.findings.styles.height = len(items) + 1
        self.findings.show(items)

    def _show_chosen(self) -> None:
        words = self.table.describe_selection(self._rows[self.grid.cursor :][:1]) if self._rows else ""
        self.chosen.show(
            [ListItem(RichText("─" * (self.size.width - 4), "dim")), ListItem(RichText(printable(words)))]
        )

    def _on_job_failed(self, name: str, headline: str) -> None:
        self.app.bell()
        if isinstance(screen := self.app.screen, KeyedScreen):
            screen.status.tell(f"{name}: {headline}")

    def _ask_filter(self) -> None:
        question: Question = Question(
            title=tr("Filter"),
            text=self.table.filter_text,
            take=self.table.set_filter,
            on_change=lambda: self.table.set_filter(question.text),
            on_cancel=lambda: self.table.set_filter(""),
        )
        self.status.ask(question)

    def _only(self, number: int) -> None:
        for finding in self.table.findings[number : number + 1]:
            self.table.show_only(None if finding == self.table.only else finding)

    def _sort(self, step: int) -> None:
        choices = (None, *_COLUMNS)
        at = choices.index(self.table.sorting[0] if self.table.sorting else None)
        self.table.sort_by(choices[(at + step) % len(choices)])

    def _reverse(self) -> None:
        column, descending = self.table.sorting or ("state", False)
        self.table.sort_by(column, not descending)

    def _show_all(self) -> None:
        if self._keys.display:
            self._toggle_keys()
        else:
            self.table.show_only(None)
            self.table.set_filter("")

    def _toggle_keys(self) -> None:
        self._keys.display = not self._keys.display
        self.grid.display = self.chosen.display = not self._keys.display
        self._keys.show(list_keys(self.key_groups))
