"""Roles, attempts, time and honesty."""

import pytest

from paddlelogview.base.errors import InputError
from paddlelogview.base.phrases import Phrase
from paddlelogview.config.knowledge import load_knowledge
from paddlelogview.diagnosis.judge import Circumstances, Judge
from support import RECORDED, load, write_logs
from verdict_logs import (
    EPOCH,
    PEER_LOST,
    answer,
    banner,
    each_line,
    judge,
    roles,
    segv,
    sigterm,
    steps,
    torchrun_failure,
    traceback,
    watchdog,
    workerlogs,
)

CAUGHT = traceback().replace("<module>", "fetch")


def logged(time, error="ValueError: bad batch"):
    return f"{time},000-ERROR: training stopped\n" + traceback(error)


def again(folder, **circumstances):
    return Judge(load_knowledge()).diagnose(load(folder).excerpts, Circumstances(**circumstances)).verdict


HEALTHY = {
    "retried": steps() + "2025-03-14 09:01:06,000-WARNING: fetch failed, retrying\n" + CAUGHT,
    "outlived": steps() + CAUGHT + steps(6, 9),
    "caught-at-the-top": steps() + traceback() + steps(6, 19),
    "ignored": steps() + "Exception ignored in: <function f>\n" + CAUGHT,
    "at-exit": steps() + "Error in atexit._run_exitfuncs:\n" + CAUGHT,
    "after-the-end": steps() + "Training finished\nProcess Process-1:\n" + CAUGHT,
    "helper-thread": "Exception in thread Thread-2:\n" + CAUGHT + steps(),
    "own-child": banner(4101) + steps() + sigterm(4230, sender=4101),
    "passing-nan": steps() + steps(6, 6, loss="nan") + steps(7, 9),
    "scary-text": steps()
    + "sample: 'Segmentation fault (core dumped)'\nFound inf or nan, current scale is: 2\n",
    "early-retries": "not ready endpoints:['a:1']\n" * 20 + steps(),
}


@pytest.mark.parametrize("name", HEALTHY)
def test_healthy_runs_stay_ok(tmp_path, name):
    assert answer(judge(tmp_path, workerlogs(HEALTHY[name]))) == ("ok", None)


@pytest.mark.parametrize("before", [steps(), banner(4101), "loading\n"])
@pytest.mark.parametrize("text", [traceback(), CAUGHT])
def test_a_traceback_that_ends_the_log_is_a_failure(tmp_path, before, text):
    assert answer(judge(tmp_path, workerlogs(before + text))) == ("failed", 0)


def test_a_wrappers_traceback_is_not_outlived_by_a_trackers_summary(tmp_path):
    text = steps() + "Error executing job\n" + CAUGHT + "wandb: syncing\n" * 30
    assert answer(judge(tmp_path, {"out.log": text})) == ("failed", None)


def test_empty_logs_are_called_empty(tmp_path):
    assert judge(tmp_path, workerlogs("", "")).verdict.headline == "No failure seen: the logs are empty"


def test_buffered_steps_after_a_traceback_do_not_hide_it(tmp_path):
    printed = [f"step {step} loss: 0.5000 acc: 0.1\n" for step in range(30)]
    text = "".join([*printed[:10], traceback(), *printed[10:]])
    assert answer(judge(tmp_path, {"nohup.out": text})) == ("failed", None)


def test_a_dead_reader_thread_is_the_cause_of_its_symptom(tmp_path):
    reader = "Exception in thread Thread-1:\n" + traceback("KeyError: 'image'", "_thread_loop")
    symptom = traceback("SystemError: (Fatal) Blocking queue is killed because the data reader raises.")
    failure = judge(tmp_path, workerlogs(sigterm(1), reader + symptom)).verdict.first_failure
    assert (failure.rank, failure.summary) == (1, "KeyError: 'image'")


def test_a_cause_comes_before_a_victim_whatever_the_clocks_say(tmp_path):
    found = judge(
        tmp_path, workerlogs(logged("2025-03-14 09:07:39", PEER_LOST), logged("2025-03-14 09:07:41"))
    )
    assert roles(found) == {0: "victim", 1: "cause"}


def test_causes_that_overlap_in_time_are_a_tie(tmp_path):
    verdict = judge(tmp_path, workerlogs(steps() + traceback("KeyError: 1"), steps() + traceback())).verdict
    assert (verdict.tied_ranks, verdict.confidence) == ((0, 1), "low")


def test_new_years_eve_without_a_year(tmp_path):
    fatal = "F{}.100200 {} demo.cc:88] Check failed: {}\n".format
    found = judge(tmp_path, workerlogs(fatal("0101 00:00:01", 1, "a"), fatal("1231 23:59:58", 2, "b")))
    assert (answer(found), found.verdict.tied_ranks) == (("failed", 1), ())


@pytest.mark.parametrize(("minute", "shift"), [("17:01", -8 * 3600), ("09:03", -120)])
def test_zones_and_skew_are_measured_by_common_steps(tmp_path, minute, shift):
    files = {
        "a/workerlog.0": steps() + logged("2025-03-14 09:01:30", "KeyError: 1"),
        "a/envlog.0": "PADDLE_LOCAL_RANK=0\nPADDLE_TRAINER_ID=0\n",
        "b/workerlog.0": steps(minute=f"2025-03-14 {minute}") + logged(f"2025-03-14 {minute}:20"),
        "b/envlog.0": "PADDLE_LOCAL_RANK=0\nPADDLE_TRAINER_ID=1\n",
    }
    found = judge(tmp_path, files)
    assert answer(found) == ("failed", 1)
    assert found.clock_shifts == {"b/workerlog.0": shift * 1_000_000}
    assert found.verdict.first_failure.time == f"2025-03-14 {minute}:20"


def test_a_rank_whose_log_is_missing_is_the_suspect(tmp_path):
    files = workerlogs(traceback(PEER_LOST), "", traceback(PEER_LOST))
    del files["log/workerlog.1"]
    found = judge(tmp_path, files)
    assert (answer(found), found.verdict.confidence) == (("failed", 1), "low")
    assert "not in these logs" in found.verdict.headline


def test_several_silent_ranks_are_not_guessed_between(tmp_path):
    found = judge(tmp_path, workerlogs(watchdog(0), steps(), steps()))
    assert (answer(found), found.verdict.tied_ranks) == (("failed", None), (1, 2))


def test_a_rank_that_finished_early_is_a_suspect(tmp_path):
    found = judge(tmp_path, workerlogs(traceback(PEER_LOST), steps() + "Training finished\n"))
    assert (answer(found), found.verdict.first_failure.kind) == (("failed", 1), "exit")


def test_the_only_rank_without_a_sigterm_died_first(tmp_path):
    assert answer(judge(tmp_path, workerlogs(sigterm(1), sigterm(2), steps()))) == ("failed", 2)


def test_a_network_error_is_a_cause_only_if_there_is_no_other(tmp_path):
    reset = traceback("OSError: (External) NCCL error(2), unhandled system error.")
    assert answer(judge(tmp_path / "a", workerlogs(reset, traceback()))) == ("failed", 1)
    alone = judge(tmp_path / "b", workerlogs(reset, sigterm(2)))
    assert (answer(alone), alone.verdict.trouble) == (("failed", 0), "network")


def test_a_time_limit_is_an_interruption_unless_a_rank_failed_before(tmp_path):
    limit = "slurmstepd: error: *** JOB 77 ON a CANCELLED AT 2025-03-14T09:07:40 DUE TO TIME LIMIT ***\n"
    error = each_line("[rank1]: ", traceback())
    stopped = judge(tmp_path / "a", {"slurm-77.out": steps() + limit + error})
    assert (answer(stopped), stopped.verdict.trouble) == (("interrupted", None), "scheduler")
    assert answer(judge(tmp_path / "b", {"slurm-77.out": steps() + error + limit})) == ("failed", 1)


def test_nan_is_flagged_with_its_first_step_and_rank(tmp_path):
    files = workerlogs(steps(1, 7) + steps(8, 9, loss="nan"), steps(1, 6) + steps(7, 9, loss="nan"))
    failure = judge(tmp_path, files).verdict.first_failure
    assert (failure.kind, failure.rank, failure.step, failure.line) == ("nan", 1, 7, 7)


def rerun(pid):
    return banner(pid, "0315 10:00:05") + steps(minute="2025-03-15 10:01")


def test_yesterdays_traceback_is_an_earlier_attempt(tmp_path):
    files = workerlogs(
        banner(1) + sigterm(1) + rerun(11), banner(2) + traceback() + rerun(12), banner(3) + segv(3)
    )
    last = judge(tmp_path, files)
    assert (answer(last), last.verdict.attempt, last.verdict.attempts) == (("ok", None), 2, 2)
    assert last.attempt_lines["log/workerlog.1"].start == 8
    assert not last.attempt_lines["log/workerlog.2"]
    assert {each.attempt for each in last.incidents} == {1}
    assert judge(tmp_path, {}, attempt=1).verdict.outcome == "failed"
    with pytest.raises(InputError, match="no attempt 3"):
        judge(tmp_path, {}, attempt=3)


def test_a_rerun_that_dies_before_it_prints_a_time(tmp_path):
    files = workerlogs(
        banner(1) + sigterm(1) + sigterm(11, EPOCH + 900, 7),
        banner(2) + traceback() + traceback("NameError: x"),
    )
    found = judge(tmp_path, files)
    assert (found.verdict.attempts, found.verdict.first_failure.summary) == (2, "NameError: x")


def test_a_file_that_marks_no_restart_still_belongs_to_the_last_attempt(tmp_path):
    unmarked = steps() + steps(minute="2025-03-15 10:01") + traceback()
    files = workerlogs(banner(1) + sigterm(1) + rerun(11) + sigterm(11, EPOCH + 89_700), unmarked)
    assert answer(judge(tmp_path, files)) == ("failed", 1)


def test_another_threads_banner_is_no_restart(tmp_path):
    text = (
        banner(1)
        + steps()
        + banner(9, "0314 09:01:30")
        + "I0314 09:01:31.1 1 a.cc:1] saved\n"
        + steps(40, 45)
    )
    assert judge(tmp_path, workerlogs(text)).verdict.attempts == 1


def test_torchrun_restarts_in_one_console(tmp_path):
    first = each_line("[rank0]: ", traceback()) + torchrun_failure(0, 1, 4101).splitlines(True)[0]
    resumed = steps(minute="2025-03-14 09:08")
    assert answer(judge(tmp_path / "a", {"out.log": first + resumed})) == ("ok", None)
    second = each_line("[rank1]: ", traceback()) + torchrun_failure(1, 1, 4202, time="09:09:00")
    assert answer(judge(tmp_path / "b", {"out.log": first + resumed + second})) == ("failed", 1)


def test_a_stall_is_a_hang_unless_the_run_has_finished_or_failed(tmp_path):
    endings = {"": "hung", "Training finished\n": "ok", traceback(): "failed"}
    for ending, outcome in endings.items():
        folder = write_logs(tmp_path / outcome, workerlogs(steps() + ending))
        assert again(folder, stalled_seconds=90).outcome == outcome


def test_what_was_not_read_rules_out_high_confidence():
    folder = RECORDED / "paddle-segv" / "logs"
    assert again(folder).confidence == "high"
    assert again(folder, incomplete=True).confidence == again(folder, gaps=("node-b",)).confidence == "medium"


def test_the_launchers_blame_and_echoes_are_explained():
    found = load(RECORDED / "paddle-segv" / "logs").diagnosis
    verdict = found.verdict
    assert "The launcher names rank 0" in verdict.explanation
    assert all(
        isinstance(text, Phrase)
        for text in (verdict.headline, verdict.explanation, *(each.text for each in verdict.evidence))
    )
    echoes = [each for each in found.incidents if each.file == "console.log"]
    assert echoes and all(each.is_echo and each.identity.rank == 0 for each in echoes)
    assert verdict.finished


def test_an_error_that_the_job_keeps_outliving_is_no_failure_at_the_end(tmp_path):
    caught = 'Traceback (most recent call last):\n  File "a.py", line 3, in score\nTypeError: no answer\n'
    habit = "".join(steps(step, step + 3) + caught for step in range(1, 40, 4))
    assert answer(judge(tmp_path / "a", {"out.log": habit})) == ("ok", None)
    assert answer(judge(tmp_path / "b", {"out.log": steps() + caught})) == ("failed", None)


def test_a_warning_at_start_up_is_no_evidence_once_much_has_followed(tmp_path):
    warning = "b:412:470 [0] init.cc:9 NCCL WARN NET/OFI no such symbol\n"
    end = "slurmstepd: error: *** JOB 7 ON a CANCELLED AT 2025-03-14T09:01:06 ***\n"
    assert "warning" in judge(tmp_path / "a", {"out.log": warning + end}).verdict.headline
    assert (
        "warning" not in judge(tmp_path / "b", {"out.log": warning + "answer\n" * 900 + end}).verdict.headline
    )


def test_errors_that_name_no_rank_are_every_ranks_if_there_is_one_for_each(tmp_path):
    start = "".join(f"process 410{rank} spawned with command: ['--local_rank={rank}']\n" for rank in range(3))
    verdict = judge(tmp_path, {"out.log": start + traceback("Oops: no") * 3}).verdict
    assert ([each.role for each in verdict.ranks], verdict.advice.action) == (["cause"] * 3, "fix")


def test_the_pieces_of_tracebacks_that_tore_each_other_are_one_error(tmp_path):
    whole = traceback("KeyError: 'text'")
    torn = "".join(whole.splitlines(keepends=True)[:3]) + " > reading the index\n" + whole
    verdict = judge(tmp_path, {"out.log": torn + torchrun_failure(1, 1, 4101)}).verdict
    assert verdict.headline.endswith("KeyError: 'text'")
