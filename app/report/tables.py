"""The tables of a verdict: its attempts, and the ranks' last collectives."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from ..base.language import say, tr
from ..base.verdict import LastCollective, Verdict
from .answer import describe_owners, outcome_word


class TableRow(NamedTuple):
    cells: tuple[str, ...]
    marked: bool


class VerdictTable(NamedTuple):
    title: str
    header: tuple[str, ...]
    rows: list[TableRow]
    caption: str
    """What a mark means, and how many rows are left out."""


def verdict_tables(verdict: Verdict, most_rows: int) -> list[VerdictTable]:
    """Make the tables that have something to say."""
    tables = [_collectives(verdict, most_rows)] if verdict.collectives else []
    return [*tables, _history(verdict, most_rows)] if len(verdict.history) > 1 else tables


def _collectives(verdict: Verdict, most_rows: int) -> VerdictTable:
    """Ranks that stand at the same place share a row. Groups with an odd rank come first."""
    ranks: defaultdict[LastCollective, list[int]] = defaultdict(list)
    for each in verdict.collectives:
        ranks[replace(each, rank=0, file=None, line=None)].append(each.rank)
    troubled = {each.group for each in ranks if each.odd}
    ordered = sorted(ranks, key=lambda each: (each.group not in troubled, each.group, not each.odd))
    rows = [
        _row(
            (describe_owners(ranks[each]), each.group, each.sequence, each.operation, each.sizes, each.state),
            each.odd,
        )
        for each in ordered[:most_rows]
    ]
    header = (tr("Ranks"), tr("Group"), tr("Sequence"), tr("Operation"), tr("Sizes"), tr("State"))
    meaning = tr("* is behind its peers, or differs from them.")
    return _table(tr("Last collectives"), header, rows, meaning, len(ordered))


def _history(verdict: Verdict, most_rows: int) -> VerdictTable:
    rows = [
        _row(
            (
                each.attempt,
                outcome_word(each.outcome),
                each.started,
                each.ended,
                each.last_step,
                each.headline,
            ),
            each.attempt == verdict.attempt,
        )
        for each in verdict.history[-most_rows:]
    ]
    header = (tr("Attempt"), tr("Outcome"), tr("Started"), tr("Ended"), tr("Last step"), tr("Headline"))
    return _table(tr("Attempts"), header, rows, tr("* is the attempt judged here."), len(verdict.history))


def _row(values: Sequence[str | int | None], marked: bool) -> TableRow:
    texts = (
        say(value) if isinstance(value, str) else "" if value is None else str(value) for value in values
    )
    return TableRow(tuple(texts), marked)


def _table(title: str, header: Sequence[str], rows: list[TableRow], meaning: str, total: int) -> VerdictTable:
    """Leave out the columns that no row fills, and put a star on the marked rows."""
    filled = [column for column in range(len(header)) if any(row.cells[column] for row in rows)]
    starred = [
        TableRow((row.cells[0] + " *" * row.marked, *(row.cells[each] for each in filled[1:])), row.marked)
        for row in rows
    ]
    caption = [meaning] if any(row.marked for row in rows) else []
    if total > len(rows):
        caption.append(tr("{shown} of {total} rows; the JSON has all.", shown=len(rows), total=total))
    return VerdictTable(title, tuple(header[column] for column in filled), starred, " ".join(caption))
