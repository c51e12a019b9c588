from dataclasses import replace

import pytest
from rich.cells import cell_len

from paddlelogview.base.language import set_language
from paddlelogview.base.progress import Concern, Progress
from paddlelogview.base.verdict import Evidence, Failure, NoteSummary, RankState, StackSummary, Verdict
from paddlelogview.report.text import render_text
from report_samples import whole_answer

WHOLE_ANSWER = whole_answer()
VERDICT = Verdict(
    outcome="failed",
    headline="Rank 3 failed first: ValueError in step",
    confidence="high",
    first_failure=Failure(kind="exception", summary="ValueError: bad", rank=3, step=7, file="w.3", line=21),
    explanation="The others followed.",
    evidence=(Evidence(text="It raised.", file="w.3", line=21), Evidence(text="Nobody else did.")),
    ranks=tuple(RankState(rank=rank, role="cause" if rank == 3 else "victim") for rank in range(1024)),
    stacks=(StackSummary(ranks=(3,), pids=(), frames_total=30, frames_shown=("step", "main")),),
    notes=(NoteSummary(id="bad", role="cause", title="A bad value", urls=("https://example.invalid/1",)),),
    progress=Progress(state="failed"),
    warnings=("core: not a log",),
)


def test_the_whole_verdict_is_compact():
    assert render_text(VERDICT).splitlines() == [
        "Rank 3 failed first: ValueError in step",
        "failed, high confidence, step 7",
        "",
        "  ValueError: bad",
        "  w.3:21",
        "",
        "The others followed.",
        "",
        "Evidence",
        "  w.3:21  It raised.",
        "  -       Nobody else did.",
        "",
        "Ranks",
        "  cause    rank 3",
        "  victim   ranks 0-2, 4-1023",
        "",
        "Stack of rank 3 (2 of 30 frames, innermost first)",
        "  step",
        "  main",
        "",
        "Known issue",
        "  A bad value",
        "    paddlelogview notes show bad",
        "    https://example.invalid/1",
        "",
        "Warnings",
        "  - core: not a log",
    ]


def test_a_log_cannot_drive_the_terminal():
    hostile = "a\x1b]0;title\x07\x1b[2J\x1bc\x9b1m\r\x08\u202eb"
    failure = replace(VERDICT.first_failure, summary=hostile, file=hostile, host=hostile)
    text = render_text(replace(VERDICT, headline=hostile, first_failure=failure, warnings=(hostile,)))
    assert text.replace("\n", "").isprintable()


def test_colour_only_on_request():
    assert render_text(VERDICT, colour=True).startswith("\x1b[1;31mRank 3")


def test_a_long_list_of_ranks_is_counted():
    ranks = tuple(RankState(rank=rank, role="victim") for rank in range(0, 1024, 2))
    assert "victim   512 ranks: 0, 2, 4, 6, 8, 10, 12, 14, …\n" in render_text(replace(VERDICT, ranks=ranks))


def test_advice_comes_before_the_evidence_and_ranks_at_one_collective_share_a_row():
    assert render_text(WHOLE_ANSWER).splitlines() == [
        "Rank 2 failed first",
        "failed, high confidence, attempt 2 of 2, host gpu06, device 4",
        "Got as far as step 1,840 of 80,000",
        "Last checkpoint: out/ckpt-1500, step 1,500",
        "",
        "  RuntimeError: ECC",
        "  Your code: train.py:85 in step",
        "",
        "Concerns",
        "  w.2:7  Rank 2 is slow",
        "",
        "What to do",
        "  Drain gpu06",
        "",
        "What to try: A faulty card",
        "  - Ask for `nvidia-smi -q`.",
        "",
        "Looked for and not found",
        "  - No log of rank 3",
        "",
        "Last collectives",
        "  Ranks      Group  Sequence  Operation",
        "  rank 2 *   0      8         broadcast",
        "  ranks 0-1  0      9         all_reduce",
        "  * is behind its peers, or differs from them.",
        "",
        "Attempts",
        "  Attempt  Outcome      Last step  Headline",
        "  1        interrupted  900        Preempted",
        "  2 *      failed       1840       Rank 2 failed first",
        "  * is the attempt judged here.",
        "",
        "Known issue",
        "  A faulty card",
        "    paddlelogview notes show ecc",
        "  Harmless, also in these logs: noise",
    ]


def test_chinese_is_wrapped_and_lined_up_by_its_width():
    set_language("zh")
    lines = render_text(replace(WHOLE_ANSWER, explanation="很长的句子，" * 20), width=60).splitlines()
    assert max(map(cell_len, lines)) <= 60
    assert "处理建议：显卡故障" in lines
    assert not any(line.startswith("，") for line in lines)
    first, second = (next(line for line in lines if text in line) for text in ("被中断", "  1840"))
    assert cell_len(first.partition("900")[0]) == cell_len(second.partition("1840")[0])


@pytest.mark.parametrize(
    ("state", "concerns", "is_green"),
    [
        ("finished", (), True),
        ("running", (), True),
        ("ends", (), False),
        ("running", (Concern(kind="loss", text="The loss diverges"),), False),
    ],
)
def test_green_only_where_the_job_was_seen_to_work(state, concerns, is_green):
    verdict = Verdict(
        outcome="ok",
        headline="No failure seen",
        confidence="low",
        ranks=(RankState(rank=0, role="fine", ending="unseen"),),
        progress=Progress(state=state),
        concerns=concerns,
    )
    assert render_text(verdict, colour=True).count("32m") == is_green


def test_a_victims_advice_does_not_lead_when_a_rank_failed_by_itself():
    notes = (replace(WHOLE_ANSWER.notes[0], role="victim"),)
    assert "What to try" not in render_text(replace(VERDICT, notes=notes))
    assert "What to try" in render_text(replace(VERDICT, notes=notes, ranks=()))
