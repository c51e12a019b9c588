"""Tables that sort, and those that a verdict gives: its attempts and its ranks' last collectives."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from ..base.language import say, tr
from ..base.plain_text import blank_controls, clip, natural_order
from ..base.verdict import AttemptSummary, LastCollective, Verdict
from .ranks_standing import OUTCOME_STANDINGS, Standing, job_standing

_LONGEST_CELL = 300


class TableColumn(NamedTuple):
    title: str
    numeric: bool = False


class TableCell(NamedTuple):
    text: str = ""
    order: tuple[Any, ...] = ()
    """What it sorts by."""


@dataclass(frozen=True, kw_only=True)
class TableRow:
    cells: tuple[TableCell, ...]
    standing: Standing | None = None
    """The mark before its first cell."""
    stands_out: bool = False
    group: str | None = None
    is_heading: bool = False
    """It names a group, in its first two cells."""
    ranks: tuple[int, ...] = ()
    file: str | None = None
    line: int | None = None
    attempt: int | None = None
    """Choosing the row leads to this attempt, or else to its line, or else to its ranks."""


@dataclass(frozen=True)
class Table:
    columns: tuple[TableColumn, ...] = ()
    rows: tuple[TableRow, ...] = ()

    def sorted_by(self, column: int, descending: bool = False) -> "Table":
        """Sort the rows, with empty cells last. Groups stay together, each where its first row comes."""
        if not 0 <= column < len(self.columns):
            return self
        plain = [row for row in self.rows if not row.is_heading]
        filled = [row for row in plain if row.cells[column].text]
        filled.sort(key=lambda row: row.cells[column].order, reverse=descending)
        groups: dict[str | None, list[TableRow]] = {}
        for row in (*filled, *(row for row in plain if not row.cells[column].text)):
            groups.setdefault(row.group, []).append(row)
        for heading in (row for row in self.rows if row.is_heading):
            groups[heading.group].insert(0, heading)
        return replace(self, rows=tuple(row for rows in groups.values() for row in rows))


def text_cell(text: str | None) -> TableCell:
    """A cell of log text. Numbers within it sort by their value."""
    shown = blank_controls(clip(text or "", _LONGEST_CELL))
    return TableCell(shown, tuple(natural_order(shown)))


def number_cell(number: int | None) -> TableCell:
    return TableCell() if number is None else TableCell(f"{number:,}", (number,))


def make_table(columns: Sequence[TableColumn], rows: Sequence[TableRow]) -> Table:
    """Make a table, without the columns in which no row has anything."""
    kept = [
        place
        for place in range(len(columns))
        if any(row.cells[place].text for row in rows if not row.is_heading)
    ]
    return Table(
        tuple(columns[place] for place in kept),
        tuple(replace(row, cells=tuple(row.cells[place] for place in kept)) for row in rows),
    )


def attempts_table(verdict: Verdict) -> Table:
    """List every attempt of the job. The one that is judged stands out."""
    columns = (
        TableColumn(tr("Attempt")),
        TableColumn(tr("Started")),
        TableColumn(tr("Ended")),
        TableColumn(tr("Last step"), numeric=True),
        TableColumn(tr("Headline")),
    )
    return make_table(columns, [_attempt_row(attempt, verdict) for attempt in verdict.history])


def _attempt_row(attempt: AttemptSummary, verdict: Verdict) -> TableRow:
    is_judged = attempt.attempt == verdict.attempt
    return TableRow(
        cells=(
            number_cell(attempt.attempt),
            text_cell(attempt.started),
            text_cell(attempt.ended),
            number_cell(attempt.last_step),
            text_cell(say(attempt.headline)),
        ),
        standing=job_standing(verdict) if is_judged else OUTCOME_STANDINGS[attempt.outcome],
        stands_out=is_judged,
        attempt=attempt.attempt,
    )


def collectives_table(verdict: Verdict) -> Table:
    """List each rank's last collective in each group, those that differ from their peers' first."""
    columns = (
        TableColumn(tr("Rank")),
        TableColumn(tr("Group")),
        TableColumn(tr("Sequence"), numeric=True),
        TableColumn(tr("Operation")),
        TableColumn(tr("Sizes")),
        TableColumn(tr("State")),
    )
    odd_first = sorted(verdict.collectives, key=lambda collective: not collective.odd)
    return make_table(columns, [_collective_row(collective) for collective in odd_first])


def _collective_row(collective: LastCollective) -> TableRow:
    words = (collective.operation, collective.sizes, collective.state)
    return TableRow(
        cells=(
            TableCell(str(collective.rank), (collective.rank,)),
            text_cell(say(collective.group)),
            number_cell(collective.sequence),
            *(text_cell(say(each or "")) for each in words),
        ),
        standing="concern" if collective.odd else None,
        stands_out=collective.odd,
        ranks=(collective.rank,),
        file=collective.file,
        line=collective.line,
    )
