import pytest

from paddlelogview.base.verdict import AttemptSummary, LastCollective, RankState, Verdict
from paddlelogview.runs.selection import Query
from paddlelogview.viewmodel.ranks_standing import standing_of
from paddlelogview.viewmodel.ranks_table import ranks_table
from paddlelogview.viewmodel.roster import RosterEntry
from paddlelogview.viewmodel.tables import attempts_table, collectives_table


def entry(rank, standing="running", host=None, **facts):
    state = RankState(rank=rank, role="fine", **facts)
    return RosterEntry(
        name="", query=Query(), line_count=None, rank=rank, state=state, standing=standing, host=host
    )


def texts(table):
    return [[cell.text for cell in row.cells] for row in table.rows]


@pytest.mark.parametrize(
    ("job", "has_lines", "has_concern", "expected"),
    [
        ("running", True, False, "running"),
        ("running", True, True, "concern"),
        ("finished", True, False, "finished"),
        ("finished", False, False, "unseen"),
        ("ends", True, False, "ends"),
        ("failed", True, False, "ends"),
    ],
)
def test_a_rank_is_green_only_where_it_was_seen_to_work(job, has_lines, has_concern, expected):
    state = RankState(rank=0, role="fine", ending="quiet")
    assert standing_of(state, job, has_lines=has_lines, has_concern=has_concern) == expected


def test_empty_columns_are_left_out_and_empty_cells_sort_last():
    table = ranks_table([entry(0, last_step=1000), entry(1), entry(2, "cause", last_step=99)])
    assert [column.title for column in table.columns] == ["Rank", "State", "Last step"]
    assert texts(table.sorted_by(2)) == [
        ["2", "cause", "99"],
        ["0", "running", "1,000"],
        ["1", "running", ""],
    ]
    assert [row.ranks for row in table.sorted_by(2, descending=True).rows] == [(0,), (2,), (1,)]
    assert table.sorted_by(1).rows[0].ranks == (2,)


def test_many_ranks_are_grouped_by_host_and_the_slowest_brings_its_host_first():
    paces = [2.0 if rank == 77 else 0.4 for rank in range(96)]
    table = ranks_table(
        [entry(rank, host=f"gpu{rank // 8}", seconds_per_step=pace) for rank, pace in enumerate(paces)]
    )
    by_pace = table.sorted_by(3, descending=True)
    assert texts(by_pace)[:2] == [["gpu9", "8 running", "", ""], ["77", "running", "gpu9", "2.000 s"]]
    assert by_pace.rows[0].ranks == tuple(range(72, 80))
    assert [row.group for row in table.sorted_by(2).rows if row.is_heading][-3:] == ["gpu9", "gpu10", "gpu11"]


def test_attempts_and_collectives_mark_the_row_that_matters():
    verdict = Verdict(
        outcome="ok",
        headline="",
        confidence="high",
        attempt=2,
        history=(
            AttemptSummary(attempt=1, outcome="failed", headline="Rank 1\x1b died", last_step=900),
            AttemptSummary(attempt=2, outcome="ok", headline="No failure seen"),
        ),
        collectives=tuple(
            LastCollective(rank=rank, group="0", sequence=21 - rank, odd=rank == 1) for rank in range(2)
        ),
    )
    attempts, collectives = attempts_table(verdict), collectives_table(verdict)
    assert texts(attempts) == [["1", "900", "Rank 1  died"], ["2", "", "No failure seen"]]
    assert [(row.standing, row.stands_out) for row in attempts.rows] == [("cause", False), ("ends", True)]
    assert texts(collectives) == [["1", "0", "20"], ["0", "0", "21"]]
    assert [row.stands_out for row in collectives.rows] == [True, False]
