"""Ends of logs that are torn, escaped or only look like failures, and the words said of them."""

import pytest

from paddlelogview.config.knowledge import load_knowledge
from paddlelogview.diagnosis.judge import Circumstances, Judge
from support import load, write_logs
from verdict_logs import (
    PEER_LOST,
    answer,
    banner,
    judge,
    sigterm,
    steps,
    torchrun_failure,
    traceback,
    workerlogs,
)

QUEUE_KILLED = "(Fatal) Blocking queue is killed because the data reader raises an exception.\n"


def side_traceback(path, function, error="OSError: [Errno 16] Device or resource busy"):
    return f'Traceback (most recent call last):\n  File "{path}", line 9, in {function}\n    run()\n{error}\n'


@pytest.mark.parametrize(
    "end",
    [
        side_traceback("/lib/multiprocessing/util.py", "_run_finalizers"),
        side_traceback("/lib/multiprocessing/resource_tracker.py", "main", "KeyError: '/psm_1'"),
        "Exception in thread Status:\n" + side_traceback("/lib/wandb/sdk/wandb_run.py", "check_status"),
        "epoch: 1, best_loss: inf, lr: 0.001\n",
        "run.sh: line 2: module: command not found\n",
    ],
)
def test_a_healthy_run_stays_ok(tmp_path, end):
    assert answer(judge(tmp_path, {"train.log": steps() + end})) == ("ok", None)


@pytest.mark.parametrize(
    "line",
    [
        "run.sh: line 9: torchrun: command not found",
        "Config use_gpu cannot be set as true while your paddle is not compiled with cuda !",
        "[2025/03/14 09:00:01] ppocr ERROR: No Images in train dataset, please ensure",
    ],
)
def test_a_job_that_gives_up_in_one_line_has_failed(tmp_path, line):
    verdict = judge(tmp_path, {"train.log": f"loading\n{line}\n"}).verdict
    assert (verdict.outcome, verdict.first_failure.line) == ("failed", 2)


def test_a_traceback_torn_by_the_loaders_workers_still_counts(tmp_path):
    noise = "[2025/03/14 09:02:00] ppocr ERROR: When parsing line a.jpg\n, error happened with msg: bad\n"
    head = traceback().removesuffix("ValueError: bad batch\n")
    text = head + noise * 20 + "SystemError: " + noise + QUEUE_KILLED + noise * 20
    found = judge(tmp_path, workerlogs(text))
    assert answer(found) == ("failed", 0)
    assert "Blocking queue is killed" in found.verdict.first_failure.summary


def test_frames_written_at_once_are_no_message(tmp_path):
    head = traceback().removesuffix("ValueError: bad batch\n")
    text = head + '^^^^  File "/app/data.py", line 4, in read\n^^\n\nValueError: bad batch\n'
    verdict = judge(tmp_path, {"job.err": text + torchrun_failure(0, 1, 4101)}).verdict
    assert verdict.headline.endswith("ValueError: bad batch")


def test_an_exception_with_no_message_takes_none_from_the_next_line(tmp_path):
    verdict = judge(tmp_path, workerlogs(traceback("AssertionError") + "closing the files\n")).verdict
    assert verdict.first_failure.summary == "AssertionError"


def test_a_key_error_of_a_loaders_worker_is_unescaped(tmp_path):
    inner = "DataLoader worker(0) caught KeyError with message:\n" + traceback("KeyError: 'label'")
    thread = side_traceback("/lib/dataloader_iter.py", "_thread_loop", f"KeyError: {inner!r}")
    text = "Exception in thread Thread-2:\n" + thread + traceback(f"SystemError: {QUEUE_KILLED}")
    assert judge(tmp_path, workerlogs(text)).verdict.headline == "Rank 0 failed: KeyError: 'label'"


def test_a_suites_signal_handler_shows_a_stop(tmp_path):
    texts = [
        banner(pid) + steps() + f"main proc {pid} exit, kill process group 4090\n" for pid in (4101, 4102)
    ]
    assert answer(judge(tmp_path, workerlogs(*texts))) == ("interrupted", None)


@pytest.mark.parametrize("other", [traceback(PEER_LOST), sigterm(4101)], ids=["victim", "stopped"])
def test_silence_names_nobody_while_part_is_unread(tmp_path, other):
    snapshot = load(write_logs(tmp_path, workerlogs(steps() + other, steps())))
    partial = Judge(load_knowledge()).diagnose(snapshot.excerpts, Circumstances(incomplete=True))
    assert (answer(snapshot.diagnosis), answer(partial)) == (("failed", 1), ("failed", None))


def test_paddles_console_alone_does_not_say_who_was_first(tmp_path):
    text = (
        "LAUNCH INFO 2025-03-14 09:00:00,000 Run Pod: abc, replicas 4, status ready\n"
        "LAUNCH ERROR 2025-03-14 09:07:40,000 Container failed !!!\n"
        "Container rank 2 status failed cmd ['python'] code 1 log log/workerlog.2\n" + traceback()
    )
    verdict = judge(tmp_path, {"console.log": text}).verdict
    assert verdict.headline == "Rank 2 failed: ValueError: bad batch"
    assert "open the log folder" in verdict.explanation


@pytest.mark.parametrize(
    ("files", "headline"),
    [
        (workerlogs(traceback(), traceback()), "Same failure on both ranks: ValueError: bad batch"),
        (
            workerlogs("/opt/conda/envs/vision/bin/python: can't open file 'tools/train.py': [Errno 2]\n"),
            "Rank 0 failed: /opt/conda/envs/vision/bin/python: can't open file 'tools/train.py': [Errno 2]",
        ),
        (
            workerlogs(
                traceback("RuntimeError: (PreconditionNotMet) Cannot load cudnn shared library.")
                + "  [operator < cast > error]\n"
            ),
            "Rank 0 failed: Cannot load cudnn shared library.",
        ),
        (
            {"job.err": "srun: error: node-a: task 4: Out Of Memory\n"},
            "Rank 4 was killed for running out of host memory",
        ),
        (
            {"job.err": "slurmstepd: error: Detected 1 oom_kill event in StepId=77.batch.\n"},
            "A process was killed for running out of host memory",
        ),
        (
            {"job.err": "srun: error: node-a: tasks 1-3: Exited with exit code 2\n"},
            "Ranks 1-3 ended with exit code 2, and printed no traceback",
        ),
        (
            {"job.err": traceback("RuntimeError: DataLoader worker (pid 42) is killed by signal: Hangup.")},
            "Stopped from outside: SIGHUP (Hangup)",
        ),
    ],
)
def test_headlines_say_what_matters(tmp_path, files, headline):
    assert judge(tmp_path, files).verdict.headline == headline


@pytest.mark.parametrize(
    "line",
    [
        "RuntimeError: [pair.cc:584] TIMEOUT self_rank = 4294967296 pair_rank = 2",
        "[rank4294967296]: KeyError: 'label'",
        "Container rank 4294967296 status failed code 1",
    ],
)
def test_a_number_too_large_for_a_rank_does_not_make_the_world_that_large(tmp_path, line):
    verdict = judge(tmp_path, {"job.log": traceback(line)}).verdict
    assert verdict.outcome == "failed"
    assert len(verdict.ranks) <= 2
