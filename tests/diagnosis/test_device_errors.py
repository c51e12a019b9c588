"""Errors that CUDA, NCCL and the driver print beside Python's, and the headlines made of them."""

import pytest

from verdict_logs import PEER_LOST, answer, each_line, judge, steps, traceback

ASSERTION = "/src/Loss.cu:250: loss_kernel_2d: block: [0,0,0], thread: [4,0,0] Assertion `t < n` failed.\n"
TRIGGERED = traceback("RuntimeError: CUDA error: device-side assert triggered")
DUPLICATE = "Duplicate GPU detected : rank 1 and rank 0 both on CUDA device 3b000"
INVALID_USAGE = "DistBackendError: NCCL error in: ../c10d/ProcessGroupNCCL.cpp:900, invalid usage, NCCL 2.20"


def tagged(rank, text):
    return each_line(f"[rank{rank}]: ", text)


@pytest.mark.parametrize("assertion_first", [True, False])
def test_an_untagged_assertion_belongs_to_the_rank_that_reports_it(tmp_path, assertion_first):
    parts = [ASSERTION * 3, tagged(1, TRIGGERED)][:: 1 if assertion_first else -1]
    diagnosis = judge(tmp_path, {"console.log": "".join(parts) + tagged(0, traceback(PEER_LOST))})
    assert answer(diagnosis) == ("failed", 1)
    assert diagnosis.verdict.headline.startswith("Rank 1 failed first")


def test_an_untagged_traceback_joins_the_watchdog_that_saw_the_same_error(tmp_path):
    error = "CUDA error: misaligned address"
    watchdog = (
        f"[E ProcessGroupNCCL.cpp:900] [Rank 2] NCCL watchdog thread terminated with exception: {error}\n"
    )
    verdict = judge(tmp_path, {"console.log": traceback(f"RuntimeError: {error}") + watchdog}).verdict
    assert (verdict.headline, verdict.confidence) == (f"Rank 2 failed: RuntimeError: {error}", "medium")


@pytest.mark.parametrize(
    ("after", "outcome"), [("transport/net.cc:900 -> 6", "failed"), ("Connected all rings", "ok")]
)
def test_nccl_passing_an_error_up_is_no_sign_of_life(tmp_path, after, outcome):
    text = f"a:41:52 [0] init.cc:5 NCCL WARN {DUPLICATE}\n" + f"a:41:52 [0] NCCL INFO {after}\n" * 3
    assert judge(tmp_path, {"console.log": text}).verdict.outcome == outcome


def test_nccls_reason_is_part_of_the_error(tmp_path):
    error = (
        f"{INVALID_USAGE}\nncclInvalidUsage: This usually reflects invalid usage.\nLast error:\n{DUPLICATE}"
    )
    assert DUPLICATE in judge(tmp_path, {"console.log": traceback(error)}).verdict.first_failure.summary


@pytest.mark.parametrize("separator", [" ", "\n"])
def test_a_traceback_that_is_an_errors_whole_message_gives_the_error(tmp_path, separator):
    inner = 'Traceback (most recent call last):\n  File "data.py", line 8, in load\nKeyError: 17'
    verdict = judge(tmp_path, {"console.log": traceback(f"KeyError:{separator}{inner}")}).verdict
    assert verdict.headline == "A process failed: KeyError: 17"


@pytest.mark.parametrize(
    ("text", "headline"),
    [
        (ASSERTION, "Assertion `t < n` failed."),
        (traceback(INVALID_USAGE), "DistBackendError: NCCL error, invalid usage, NCCL 2.20"),
        (
            traceback("OSError: (External) CUBLAS error(7).\n  [operator < fc > error]"),
            "CUBLAS error(7) in operator fc",
        ),
        (
            "F0314 09:00:05.120000  4102 a.cc:9] Check failed: cudaSuccess == status_of_call (0 vs. 46) "
            "All devices are busy\n",
            "All devices are busy",
        ),
        ("NVRM: Xid (PCI:0000:3b:00): 31, MMU Fault\n", "NVRM: Xid (PCI:0000:3b:00): 31, MMU Fault"),
    ],
)
def test_a_headline_says_what_went_wrong_and_not_where(tmp_path, text, headline):
    assert judge(tmp_path, {"console.log": text}).verdict.headline == f"A process failed: {headline}"


def test_zsh_has_its_own_word_for_sigill(tmp_path):
    text = steps() + "zsh: illegal hardware instruction  python train.py\n"
    assert "SIGILL" in judge(tmp_path, {"console.log": text}).verdict.headline


def test_a_quiet_rank_is_not_blamed_while_others_were_never_heard(tmp_path):
    text = tagged(7, "loading\n") + "".join(tagged(rank, traceback(PEER_LOST)) for rank in (4, 5))
    assert answer(judge(tmp_path, {"console.log": text})) == ("failed", None)


@pytest.mark.parametrize(
    "text",
    [
        "It says:\nOut of memory error on GPU 1. Cannot allocate 2GB\n",
        "It says:\nEnforceNotMet: enforce allocating <= available failed, 9 > 1\nat [/src/gpu.cc:80]\n`\n",
    ],
)
def test_a_lack_of_gpu_memory_counts_without_its_traceback(tmp_path, text):
    assert judge(tmp_path / "end", {"console.log": text}).verdict.first_failure.kind == "oom"
    assert answer(judge(tmp_path / "on", {"console.log": text + steps()})) == ("ok", None)


def test_an_untagged_assertion_is_no_rival_to_the_ranks_that_report_it(tmp_path):
    verdict = judge(
        tmp_path, {"console.log": ASSERTION + tagged(1, TRIGGERED) + tagged(2, TRIGGERED)}
    ).verdict
    assert verdict.headline.startswith("Ranks 1-2 failed alike")
    assert verdict.first_failure.rank == 1
