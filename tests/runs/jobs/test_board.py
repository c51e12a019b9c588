import os
import random
import shutil
import threading
import time
from contextlib import closing, contextmanager

import pytest

import paddlelogview
from job_logs import ECC, SWEEP, crash, failed, finished, start, steps, write_old_jobs
from paddlelogview.config.options import Options
from paddlelogview.runs.jobs import board
from paddlelogview.runs.jobs.finder import JobFinder
from paddlelogview.runs.jobs.reader import JobDigest
from support import RECORDED, append, corpus_cases, needs_shared, write_logs


def essentials(verdict):
    """All but what other jobs or the time of copying may change."""
    left_out = ("advice", "progress", "concerns")
    return {name: value for name, value in verdict.to_json().items() if name not in left_out}


@pytest.mark.parametrize("corpus", ["ours", pytest.param("shared", marks=needs_shared)])
def test_every_case_in_one_folder_is_listed_once_with_the_verdict_that_it_gets_alone(tmp_path, corpus):
    cases = sorted(RECORDED.iterdir())
    if corpus == "shared":
        cases = [*corpus_cases("recorded/*"), *corpus_cases("frameworks/*")]
    random.Random(14).shuffle(cases)
    folders = {f"d{number:02}": case / "logs" for number, case in enumerate(cases)}
    for name, logs in folders.items():
        shutil.copytree(logs, tmp_path / name)
    jobs = paddlelogview.diagnose_each(tmp_path).jobs
    assert sorted(job.name for job in jobs) == list(folders)
    for job in jobs:
        alone = paddlelogview.diagnose(folders[job.name])
        assert essentials(job.verdict) == essentials(alone), folders[job.name]


@pytest.mark.parametrize("kind", ["zip", "gztar"])
def test_the_jobs_of_an_archive_are_those_of_its_folder(tmp_path, kind):
    folder = write_old_jobs(tmp_path / "sweep", SWEEP)
    archive = shutil.make_archive(tmp_path / "packed", kind, tmp_path, "sweep")
    packed, plain = (
        {job.name: essentials(job.verdict) for job in paddlelogview.diagnose_each(path).jobs}
        for path in (archive, folder)
    )
    assert packed == plain
    assert set(plain) == set(SWEEP)


def test_a_job_that_cannot_be_read_says_so_and_costs_no_other(tmp_path):
    write_old_jobs(tmp_path, {"exp1": finished(), "exp2": bytes(range(1, 32)) * 99, "exp3": failed(ECC)})
    jobs = {job.name: job for job in paddlelogview.diagnose_each(tmp_path).jobs}
    assert [job.verdict and job.verdict.outcome for job in jobs.values()] == ["ok", None, "failed"]
    assert "binary" in jobs["exp2"].error
    assert jobs["exp2"].to_json()["outcome"] is None


@contextmanager
def following(folder, digester=lambda snapshot: JobDigest(snapshot.verdict)):
    """Gives a function that waits for a state, and returns its jobs by name."""
    stop = threading.Event()
    patience = threading.Timer(60, stop.set)
    patience.start()
    with (
        closing(JobFinder([str(folder)], Options())) as finder,
        closing(board.JobBoard(finder, Options(), digester, follow=True).states(stop)) as states,
    ):

        def until(condition):
            return next(
                jobs for state in states if condition(jobs := {job.found.name: job for job in state.jobs})
            )

        try:
            yield until
        finally:
            patience.cancel()


@pytest.fixture
def quick(monkeypatch):
    monkeypatch.setattr(board, "_SHORTEST_PAUSE_SECONDS", 0.05)
    monkeypatch.setattr(board, "_LONGEST_PAUSE_SECONDS", 0.1)
    monkeypatch.setattr(board, "_REFRESHING_SHARE", 1)


def outcome(job):
    return job and job.digest and job.digest.verdict.outcome


def test_a_job_that_takes_long_delays_no_other(tmp_path):
    write_old_jobs(tmp_path, {f"exp{number}": finished() for number in range(6)})
    os.utime(tmp_path / "exp0" / "console.log", (1.71e9, 1.71e9))
    others_read = threading.Event()

    def digester(snapshot):
        if snapshot.listing.roots[0].endswith("exp0"):
            others_read.wait(60)
        return JobDigest(snapshot.verdict)

    with following(tmp_path, digester) as until:
        jobs = until(lambda jobs: sum(job.is_read for job in jobs.values()) == 5)
        others_read.set()
        assert not jobs["exp0"].is_read


def test_followed_jobs_advance_fail_and_appear_with_no_thread_of_their_own(tmp_path, quick):
    write_logs(tmp_path, {f"exp{number}/console.log": start() + steps(1, 5) for number in range(12)})
    threads = threading.active_count()
    with following(tmp_path) as until:
        until(lambda jobs: all(job.is_read for job in jobs.values()))
        append(tmp_path / "exp3" / "console.log", steps(6, 9))
        until(lambda jobs: jobs["exp3"].digest.verdict.progress.step == 9)
        append(tmp_path / "exp4" / "console.log", crash(ECC))
        until(lambda jobs: outcome(jobs["exp4"]) == "failed")
        write_logs(tmp_path, {"exp99/console.log": failed(ECC)})
        jobs = until(lambda jobs: outcome(jobs.get("exp99")) == "failed")
        assert sum(outcome(job) == "ok" for job in jobs.values()) == 11
        assert threading.active_count() - threads <= 8


def test_a_dead_job_that_is_run_again_comes_back_to_life(tmp_path, quick):
    write_old_jobs(tmp_path, {"exp1": failed(ECC), "exp2": finished()})
    with following(tmp_path) as until:
        until(lambda jobs: all(job.settled for job in jobs.values()))
        write_logs(tmp_path, {"exp1/console.log": start() + steps(1, 5)})
        job = until(lambda jobs: outcome(jobs["exp1"]) == "ok")["exp1"]
        assert not job.settled
        assert job.modified == pytest.approx(time.time(), abs=120)
