"""A verdict says no more than its logs show."""

import pytest

from paddlelogview.diagnosis.explain.wording import shorten
from support import RECORDED, load
from verdict_logs import (
    PEER_LOST,
    answer,
    judge,
    py_spy_dumps,
    steps,
    torchrun_failure,
    traceback,
    watchdog,
    workerlogs,
)


def test_the_rank_that_notices_different_collectives_is_no_sure_culprit(tmp_path):
    error = "RuntimeError: Detected mismatch between collectives on ranks. Rank 1 is running collective: A"
    files = workerlogs(traceback(PEER_LOST), traceback(error)) | {"console.log": torchrun_failure(1, 1, 4101)}
    diagnosis = judge(tmp_path, files)
    assert (answer(diagnosis), diagnosis.verdict.confidence) == (("failed", 1), "medium")


@pytest.mark.parametrize(
    ("level", "after", "outcome"), [("E", "", "hung"), ("I", "", "ok"), ("E", steps(6, 9), "ok")]
)
def test_word_of_another_ranks_timeout_is_a_hang(tmp_path, level, after, outcome):
    word = (
        f"[{level}314 09:17:39.482119928 ProcessGroupNCCL.cpp:900] [PG 0 Rank 3] "
        "Last enqueued NCCL work: 20, last completed NCCL work: 20.\n"
    )
    assert answer(judge(tmp_path, {"console.log": steps() + word + after})) == (outcome, None)


@pytest.mark.parametrize(("before", "outcome"), [("", "failed"), ("loading plugins\n", "ok")])
def test_a_log_cut_just_before_an_exception_is_not_healthy(tmp_path, before, outcome):
    text = before + "RuntimeError: the pool is closed\n" + "\n" * 3 + "-" * 30 + "\ncleaning up\n"
    assert judge(tmp_path, {"console.log": text}).verdict.outcome == outcome


def test_a_silent_ranks_summary_is_said_to_be_a_peers(tmp_path):
    verdict = judge(tmp_path, workerlogs(steps() + traceback(PEER_LOST), steps())).verdict
    assert verdict.first_failure.rank == 1
    assert "another process's reaction" in verdict.explanation


def test_ranks_that_a_nan_reached_are_not_said_to_have_timed_out():
    explanation = load(RECORDED / "paddle-nan-spreads" / "logs").verdict.explanation
    assert "got the NaN" in explanation
    assert "timed out" not in explanation


def test_different_stacks_are_not_said_to_wait_in_one_place(tmp_path):
    dumps = py_spy_dumps("read (t.py:5)", "save (t.py:5)", "evaluate (t.py:5)")
    verdict = judge(tmp_path, dumps).verdict
    assert (verdict.outcome, verdict.first_failure.rank) == ("hung", None)
    assert not verdict.headline.startswith("All")


def test_a_process_with_no_rank_is_listed_by_its_label(tmp_path):
    files = {"log/serverlog.1": traceback(), "log/workerlog.0": steps()}
    states = judge(tmp_path, files).verdict.ranks
    assert [each.label for each in states if each.role == "cause"] == ["server 1"]


def test_a_long_error_loses_its_middle_and_is_cut_between_words_where_it_has_any():
    assert shorten("Loss is nan, stopping training", 24) == "Loss is nan…training"
    assert shorten("损失" * 20, 5) == "损失损…失"


def test_native_frames_among_pythons_show_who_is_in_a_collective(tmp_path):
    dumps = py_spy_dumps(
        "0x7f7b00444f16 (libc.so.6)\n    gloo::transport::tcp::UnboundBuffer::waitRecv (libphi.so)",
        "open64 (libc.so.6)\n    read_index (data.py:48)",
        "gloo::transport::tcp::UnboundBuffer::waitSend (libphi.so)",
    )
    diagnosis = judge(tmp_path, dumps)
    assert answer(diagnosis) == ("hung", 1)
    assert not any(frame.startswith("0x") for each in diagnosis.verdict.stacks for frame in each.frames_shown)


def test_a_send_and_its_receive_do_not_differ(tmp_path):
    text = watchdog(0, operation="SEND") + watchdog(1, operation="RECV") + watchdog(2, operation="RECV")
    assert answer(judge(tmp_path, {"out.log": text})) == ("failed", None)
