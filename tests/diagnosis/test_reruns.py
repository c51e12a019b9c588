"""Folders that hold several runs, and stale files of older ones."""

import pytest

from verdict_logs import EPOCH, answer, banner, judge, sigterm, steps, torchrun_failure, traceback, workerlogs

NO_SCRIPT = "python: can't open file 'train.py': [Errno 2] No such file or directory\n"
NO_MODULE = traceback("ModuleNotFoundError: No module named 'yaml'")


def joined(pid, rank, world, time="0314 09:00:04"):
    return (
        f"I{time}.100000 {pid:5} nccl_context.cc:74] "
        f"init nccl context nranks: {world} local rank: {rank} gpu id: {rank} ring id: 0\n"
    )


def no_device(pid, time):
    return f"E0314 {time}.100000 {pid:5} pybind.cc:1584] Invalid CUDAPlace(1), must inside [0, 1)\n"


@pytest.mark.parametrize("before", [traceback(), sigterm(4101)], ids=["error", "stop"])
@pytest.mark.parametrize(
    ("last", "summary"),
    [
        (NO_SCRIPT, "can't open file"),
        ("usage: train.py [-h]\ntrain.py: error: unrecognized arguments: --fast\n", "--fast"),
        ('  File "train.py", line 3\n    def f(:\n          ^\nSyntaxError: invalid syntax\n', "SyntaxError"),
    ],
)
def test_a_script_that_never_ran_is_a_run_of_its_own(tmp_path, before, last, summary):
    verdict = judge(tmp_path, workerlogs(banner(4101) + steps() + before + last)).verdict
    assert (verdict.outcome, verdict.attempts) == ("failed", 2)
    assert summary in verdict.first_failure.summary


def test_an_error_after_a_missing_script_is_the_next_runs(tmp_path):
    verdict = judge(tmp_path, workerlogs(NO_SCRIPT + traceback())).verdict
    assert verdict.first_failure.summary == "ValueError: bad batch"


def test_the_main_thread_ends_only_once(tmp_path):
    found = judge(tmp_path, workerlogs(banner(4101) + traceback() + traceback("KeyboardInterrupt")))
    assert (found.verdict.outcome, found.verdict.attempts) == ("interrupted", 2)


def test_each_process_that_cannot_start_is_a_run(tmp_path):
    found = judge(tmp_path, workerlogs(no_device(4101, "09:00:00") + no_device(4201, "09:05:00")))
    assert (found.verdict.attempts, found.verdict.first_failure.line) == (2, 2)


@pytest.mark.parametrize(
    ("name", "end"),
    [("log/workerlog.0", sigterm(4101)), ("nohup.out", "run.sh: line 3: 4101 Killed python train.py\n")],
)
def test_steps_that_count_anew_after_a_death_are_a_rerun(tmp_path, name, end):
    verdict = judge(tmp_path, {name: steps() + end + steps(minute="2025-03-14 10:01")}).verdict
    assert (verdict.outcome, verdict.attempts) == ("ok", 2)


def test_a_rerun_on_another_device_has_its_own_pid(tmp_path):
    text = banner(4101) + steps() + banner(5101, "0314 12:00:05", device=3) + traceback()
    verdict = judge(tmp_path, workerlogs(text)).verdict
    assert (verdict.attempts, verdict.first_failure.pid) == (2, 5101)


def test_a_run_that_starts_after_another_was_stopped_is_not_its_culprit(tmp_path):
    stopped = banner(4102, "0314 09:07:30", device=1) + sigterm(4102, EPOCH)
    assert answer(judge(tmp_path, workerlogs(banner(5101, "0314 09:14:00"), stopped))) == ("ok", None)


def test_files_beyond_the_stated_world_are_stale(tmp_path):
    files = workerlogs(
        NO_MODULE + joined(4101, 0, 2) + steps() + sigterm(4101),
        NO_MODULE + joined(4102, 1, 2) + traceback(),
        NO_MODULE,
        NO_MODULE,
    )
    found = judge(tmp_path, files)
    assert (answer(found), found.verdict.tied_ranks) == (("failed", 1), ())


def test_a_worker_that_died_on_import_had_no_part_in_a_run_that_trained_on(tmp_path):
    rerun = NO_MODULE + banner(4101) + steps()
    assert answer(judge(tmp_path / "a", workerlogs(rerun, NO_MODULE))) == ("ok", None)
    assert answer(judge(tmp_path / "b", workerlogs(rerun + sigterm(4101), NO_MODULE * 2))) == ("failed", 1)


def test_a_start_whose_opening_lines_lie_apart_is_cut_once(tmp_path):
    def run(pid, minute):
        opening = "loading the settings now\n\n\n\n\nchecking the machine now\n"
        return opening + banner(pid, f"0314 09:{minute}:00")

    text = run(4101, 10) + traceback() + run(4201, 20) + run(4301, 30) + steps(minute="2025-03-14 09:31")
    history = judge(tmp_path, workerlogs(text)).verdict.history
    assert [each.started for each in history] == [f"03-14 09:{minute}:00.120000" for minute in (10, 20, 30)]


@pytest.mark.parametrize(("count", "outcome"), [(20, "failed"), (900, "ok")])
def test_more_steps_after_the_launchers_last_word_than_a_buffer_holds_are_a_rerun(tmp_path, count, outcome):
    later = "".join(f"step {step}/5000 loss={1 / step:.5f}\n" for step in range(1, count))
    verdict = judge(tmp_path, {"out.log": traceback() + torchrun_failure(0, 1, 4101) + later}).verdict
    assert verdict.outcome == outcome


def test_a_banner_that_threads_keep_printing_begins_no_attempt(tmp_path):
    text = "".join(banner(pid, f"0314 09:{10 + at}:00") for at, pid in enumerate([4101, 4132, 4133, 4133]))
    assert judge(tmp_path, workerlogs(text + steps(minute="2025-03-14 09:31"))).verdict.attempts == 1
