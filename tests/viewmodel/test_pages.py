import threading
from dataclasses import replace

import numpy as np
import pytest

from log_desk import glog
from paddlelogview.index.line_ids import make_id
from paddlelogview.index.search import SearchPattern
from paddlelogview.parsers.lines.clock import DAY, SECOND
from paddlelogview.runs.selection import Query
from paddlelogview.viewmodel.line_set import LineSet
from paddlelogview.viewmodel.order import Order
from paddlelogview.viewmodel.pages import END, START, AtPlace, AtPosition, Pager
from paddlelogview.viewmodel.rows import Look, RowKind, RowPlace
from paddlelogview.viewmodel.scrolling import Scroller
from paddlelogview.viewmodel.sheet import SheetMaker
from paddlelogview.viewmodel.times import describe_time, parse_time
from support import RECORDED, corpus_cases, load, write_logs
from verdict_logs import PEER_LOST, traceback, workerlogs

CASES = sorted(RECORDED.iterdir()) + corpus_cases("founding/*")


def sheet_of(snapshot, query=None, gather=True):
    return SheetMaker(query or Query(), gather).make(snapshot, threading.Event())


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_folding_hides_no_line_for_good(case):
    sheet, pager = sheet_of(load(case / "logs")), Pager()
    line_ids = sheet.order.between(0, len(sheet.order)).tolist()
    raw = pager.page(sheet, Look(raw=True), START, 10**6).rows
    assert [row.place.line_id for row in raw] == line_ids
    rows = pager.page(sheet, Look(), START, 10**6).rows
    assert [row.place for row in rows] == sorted({row.place for row in rows})
    assert sorted(sheet.lines_between((0, -1), (len(line_ids) - 1, 2**62))) == sorted(line_ids)
    for line_id in sorted(
        set(line_ids) - {row.place.line_id for row in rows if row.place.kind == RowKind.LINE}
    )[::3]:
        page = pager.page(sheet, Look(), AtPlace(RowPlace(0, line_id), sheet.snapshot, reveal=True), 0)
        assert page.rows[page.focus].place.key == (line_id, RowKind.LINE, 0)


def test_a_hundred_million_rows_can_all_be_reached(tmp_path):
    sheet = sheet_of(load(write_logs(tmp_path, {"a.log": "line\n"})))
    count = 100_000_000
    sheet = replace(sheet, order=Order(np.broadcast_to(np.int64(0), count), np.empty(0, np.int64), 1))
    scroller = Scroller()
    for aim, position in ((END, count - 1), (AtPosition(77_777_777), 77_777_777)):
        scroller.page = page = Pager().page(sheet, Look(fold_repeats=False), aim, 50)
        assert len(page.rows) <= 101
        assert scroller.position_of((page.focus, 0)) == position


def test_a_message_that_only_ends_the_same_is_no_repeat(tmp_path):
    lines = [glog(n, "1") for n in range(4)] + [glog(4, "loss 1")]
    page = Pager().page(sheet_of(load(write_logs(tmp_path, {"a.log": "".join(lines)}))), Look(), START, 9)
    assert [row.text.message for row in page.rows] == ["1", "repeated 3 more times", "loss 1"]


def test_context_in_a_shared_stream_is_that_of_the_same_rank(tmp_path):
    text = "".join(f"[1,{rank}]<stdout>:{rank} says {n}\n" for n in range(5) for rank in range(3))
    snapshot = load(write_logs(tmp_path, {"job.log": text}))
    sheet = sheet_of(snapshot, Query(include=(SearchPattern("1 says [23]", is_regex=True),)), gather=False)
    rows = Pager().page(sheet, Look(context=1), START, 9).rows
    assert [(row.text.message[-8:], row.is_dim) for row in rows] == [
        (f"1 says {n}", n in (1, 4)) for n in range(1, 5)
    ]


def test_a_line_set_keeps_its_members_as_logs_grow():
    lines = LineSet([range(10)])
    lines.put(np.array([9]))
    lines.fit([range(50_000), range(5)])
    lines.put(np.array([make_id(1, 4)]))
    asked = np.array([8, 9, 10**9, make_id(1, 4), make_id(1, 9), make_id(7, 4)])
    assert lines.contains(asked).tolist() == [False, True, False, True, False, False]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("23:30", "01-11 23:30"),
        ("0:10:05.5", "01-12 00:10:05.5"),
        ("0112 00:20", "01-12 00:20"),
        ("2025-01-11T23:59:59", "01-11 23:59:59"),
    ],
)
def test_a_time_without_a_date_falls_within_a_run_that_passes_midnight(text, expected):
    span = 11 * DAY - 3600 * SECOND, 11 * DAY + 3600 * SECOND
    assert describe_time(parse_time(text, span, span[0])) == expected


def test_a_preview_marks_no_line_as_the_first_failure():
    snapshot = load(RECORDED / "paddle-segv" / "logs")
    for preview in (False, True):
        rows = Pager().page(sheet_of(replace(snapshot, preview=preview)), Look(), START, 10**6).rows
        assert any(row.is_failure for row in rows) != preview


@pytest.mark.parametrize(("error", "is_first"), [("ValueError: bad batch", True), (PEER_LOST, False)])
def test_a_victim_that_stands_in_for_a_missing_culprit_is_not_called_first(tmp_path, error, is_first):
    snapshot = load(write_logs(tmp_path, workerlogs(traceback(error), traceback(PEER_LOST))))
    rows = Pager().page(sheet_of(snapshot, gather=False), Look(), START, 10**6).rows
    assert [row.is_first for row in rows if row.is_failure] == [is_first]


def test_a_passage_that_each_rank_prints_in_turn_is_shown_once(tmp_path):
    files = {f"workerlog.{n}": glog(1, "init") + "no time\n" + glog(2, f"loss {n}") for n in range(3)}
    sheet, pager = sheet_of(load(write_logs(tmp_path, files))), Pager()
    for aim in (START, AtPosition(3), END):
        rows = pager.page(sheet, Look(), aim, 20).rows
        assert [(row.text.message, row.printed_by) for row in rows] == [
            ("init", "× 3 ranks"),
            ("no time", "× 3 ranks"),
            *((f"loss {n}", "") for n in range(3)),
        ]
    opened = pager.page(sheet, Look(opened={rows[1].fold_key: True}), START, 20).rows
    assert [row.text.message for row in opened].count("no time") == 3
