from dataclasses import replace

from paddlelogview.base.verdict import Evidence, Failure, NoteSummary, RankState, StackSummary, Verdict
from paddlelogview.report.text import render_text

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
