"""A run's ranks as a table: how each stands, where it runs, and how far it has got."""

from collections import Counter
from collections.abc import Sequence

from ..base.language import tr
from ..base.verdict import RankState
from .ranks_standing import STANDINGS, SUSPECT, standing_word
from .roster import RosterEntry, group_by_host
from .tables import Table, TableCell, TableColumn, TableRow, make_table, number_cell, text_cell

MANY_RANKS = 32
"""More than these are grouped by host."""


def ranks_table(ranks: Sequence[RosterEntry]) -> Table:
    """Make the table of a roster's ranks."""
    columns = (
        TableColumn(tr("Rank")),
        TableColumn(tr("State")),
        TableColumn(tr("Host")),
        TableColumn(tr("Device")),
        TableColumn(tr("Last step"), numeric=True),
        TableColumn(tr("Step time"), numeric=True),
        TableColumn(tr("Last output")),
        TableColumn(tr("Lines"), numeric=True),
    )
    hosts = group_by_host(ranks)
    if len(ranks) <= MANY_RANKS or len(hosts) == 1:
        return make_table(columns, [_rank_row(entry) for entry in ranks])
    rows = []
    for host, entries in hosts:
        name = host or tr("Host unknown")
        rows.append(_host_row(name, entries, len(columns)))
        rows += [_rank_row(entry, name) for entry in entries]
    return make_table(columns, rows)


def _rank_row(entry: RosterEntry, group: str | None = None) -> TableRow:
    rank, standing = entry.rank or 0, entry.standing or "ends"
    state = entry.state or RankState(rank=rank, role="fine")
    pace = state.seconds_per_step
    return TableRow(
        cells=(
            TableCell(str(rank), (rank,)),
            TableCell(standing_word(standing), (STANDINGS.index(standing),)),
            text_cell(entry.host),
            text_cell(state.device),
            number_cell(state.last_step),
            TableCell() if pace is None else TableCell(tr("{seconds:.3f} s", seconds=pace), (pace,)),
            text_cell(state.last_output),
            number_cell(entry.line_count),
        ),
        standing=standing,
        stands_out=standing in SUSPECT,
        group=group,
        ranks=(rank,),
    )


def _host_row(host: str, entries: Sequence[RosterEntry], width: int) -> TableRow:
    counts = Counter(entry.standing or "ends" for entry in entries)
    summary = ", ".join(f"{counts[each]:,} {standing_word(each)}" for each in STANDINGS if each in counts)
    cells = (text_cell(host), TableCell(summary))
    return TableRow(
        cells=cells + (TableCell(),) * (width - len(cells)),
        group=host,
        is_heading=True,
        ranks=tuple(entry.rank for entry in entries if entry.rank is not None),
    )
