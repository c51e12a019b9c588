from itertools import groupby

import pytest

from log_desk import glog, steps
from paddlelogview.runs.selection import Query
from paddlelogview.viewmodel.rows import RowKind
from paddlelogview.views.window import theme
from support import SHARED, needs_shared

FRAMES = (
    "(unknown)",
    "_ZN6paddle6memory6detail11MemoryBlock5SplitEPNS1_13MetadataCacheEm",
    "paddle::operators::RpnTargetAssignKernel<float>::Compute()",
    "PyObject_Call",
    "PyEval_EvalFrameEx",
    "PyEval_EvalCodeEx",
    "Py_Main",
    "__libc_start_main",
)


def crash(rank, second=50):
    tid = 700 + rank
    heading = f"*** SIGSEGV (@0x0) received by PID {tid} (TID 0x7f00) from PID 0; stack trace: ***"
    frames = [f"    @     0x7f{rank}0000{n}a0 {symbol}" for n, symbol in enumerate(FRAMES)]
    return [f"[1,{rank}]<stdout>:" + glog(second, text, "W", tid) for text in (heading, *frames)]


@pytest.fixture
def desk(open_logs):
    """Three ranks that crash at once, a line of each in turn."""
    return open_logs(
        {"job.log": "".join(line for turn in zip(*map(crash, range(3)), strict=True) for line in turn)}
    )


def test_interleaved_stacks_are_pulled_apart_grouped_and_demangled(desk):
    assert [origin for origin, _ in groupby(filter(None, (row.origin for row in desk.rows())))] == [
        "rank 0",
        "rank 1",
        "rank 2",
    ]
    groups = [row for row in desk.rows() if row.place.kind == RowKind.STACK]
    assert [row.text.plain for row in groups] == ["8 frames, same stack on ranks 0-2"] * 3
    assert sum(row.is_open for row in groups) == 1
    shown = "\n".join(desk.messages_shown())
    assert shown.count("paddle::memory::detail::MemoryBlock::Split") == 1
    assert "PyEval" not in shown
    assert theme.colours().ansi[4] in desk.colours_in("Split")


def test_a_click_opens_and_closes_a_fold(desk):
    label = [row.text.plain for row in desk.rows() if row.place.kind == RowKind.FRAMES][-1]
    desk.click(label)
    assert "  PyEval_EvalFrameEx" in desk.messages_shown()
    desk.click(label)
    assert "  PyEval_EvalFrameEx" not in desk.messages_shown()


def test_one_key_shows_the_raw_lines_and_keeps_the_current_one(desk):
    desk.click("MemoryBlock::Split")
    line = desk.view.selection.current.line_number
    desk.press("R")
    assert [row.text.plain for row in desk.view.page.rows] == (
        desk.folder / "job.log"
    ).read_text().splitlines()
    assert desk.view.selection.current.line_number == line
    assert FRAMES[1] in desk.current


def test_search_and_links_look_inside_folds(desk):
    desk.search("EvalCodeEx")
    assert sum(row.hit_count for row in desk.rows()) == 2
    desk.press("Return")
    origins = []
    for _ in range(3):
        assert "PyEval_EvalCodeEx" in desk.current
        origins.append(desk.view.selection.current.origin)
        desk.press("N")
    assert sorted(origins) == ["rank 0", "rank 1", "rank 2"]
    desk.search("0x7f200001a0")
    assert FRAMES[1] in desk.current
    desk.go_to("job.log", 27)
    assert "__libc_start_main" in desk.current


def test_a_rank_alone_shows_its_stack_and_who_shares_it(desk):
    desk.panel.set_base_query(Query(ranks=frozenset([2])))
    desk.settle()
    assert desk.find("same stack on ranks 0-2")[0].row.is_open
    desk.find("MemoryBlock::Split")


def test_copying_a_fold_gives_its_lines_pulled_apart(desk):
    desk.press("Ctrl+A")
    assert desk.copied() + "\n" == "".join(line for rank in range(3) for line in crash(rank))


def test_a_filter_leaves_only_its_frames_of_a_stack(desk):
    desk.press("F")
    desk.answer("AssignKernel")
    assert [(row.origin, "AssignKernel" in row.text.plain) for row in desk.rows()] == [
        (f"rank {n}", True) for n in range(3)
    ]


def test_a_frame_links_to_its_note(desk, qtbot):
    with qtbot.waitSignal(desk.panel.note_requested) as asked:
        desk.click_badge("MemoryBlock::Split", "note")
    assert asked.args[0] in [match.summary.id for match in desk.snapshot.notes]


def test_the_first_failure_is_marked_and_python_is_highlighted(open_logs):
    traceback = 'Traceback (most recent call last):\n  File "train.py", line 9, in step\n    check("███")\n'
    desk = open_logs({"workerlog.0": steps(3) + traceback + "ValueError: bad shape\n"})
    assert [row.text.plain for row in desk.rows() if row.is_failure] == ["ValueError: bad shape"]
    assert theme.colours().error_fill in desk.colours_in("bad shape")
    assert theme.colours().ansi[2] in desk.colours_in("███")


@needs_shared
@pytest.mark.parametrize("form", ["", "-pasted"])
@pytest.mark.parametrize(
    ("case", "wanted"),
    [
        ("dali-segv-4-ranks", ["PyInit_backend_impl", "same stack on ranks 0-3"]),
        ("fleet-mpi-rpc-abort", ["distributed_lookup_table", "prefetch_core"]),
        (
            "maskrcnn-allocator-segv",
            ["MemoryBlock::Split", "Tensor::mutable_data", "GenerateProposalLabelsKernel"],
        ),
        ("npu-dataloader-hang", ["MultiDeviceFeedReader"]),
        ("run-check-segv", ["Error Message Summary"]),
    ],
)
def test_the_founding_reports_show_what_matters_on_the_first_screen(open_logs, case, wanted, form):
    desk = open_logs(SHARED / "corpus" / "founding" / (case + form) / "logs")
    failure = desk.snapshot.verdict.first_failure
    desk.go_to(failure.file, failure.line)
    shown = "\n".join(desk.messages_shown())
    assert [text for text in wanted if text not in shown] == []


def test_a_stack_below_the_failure_stays_on_a_screen_that_shrinks(open_logs):
    before = "".join(f"[1,0]<stdout>:{line}" for line in steps(50).splitlines(True))
    desk = open_logs({"job.log": before + "".join(crash(0))})
    desk.press("G")
    desk.go_to("job.log", 51)
    desk.window.resize(1100, 230)
    desk.settle()
    desk.find("SIGSEGV")
    desk.find("AssignKernel")
