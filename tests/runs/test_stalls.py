import os
import time
from contextlib import ExitStack, closing
from dataclasses import replace

import pytest

from paddlelogview.config.options import Options
from paddlelogview.diagnosis.judge import Circumstances
from paddlelogview.runs.assessor import Assessor
from paddlelogview.runs.scan import Scan
from paddlelogview.runs.settling import settling_seconds
from paddlelogview.runs.tailing import Tail
from paddlelogview.sources.listing import Listing, LogFile
from training_logs import TRACEBACK, training


class Job:
    """A tailed log on a clock that the test moves."""

    def __init__(self, folder, text="starting\n", age=0, **options):
        self.path, self.now, self.step = folder / "workerlog.0", 1000.0, 0
        self.path.write_text(text)
        os.utime(self.path, (time.time() - age,) * 2)
        self.listing = Listing(files=(LogFile(name="workerlog.0", path=self.path),))
        self.scan = Scan(Assessor(Options(**options)), tags_only=False, block_bytes=4096)
        self.scan.track(self.listing.files)
        self.scan.indexer.poll()
        self.scan.indexer.read(1)
        logs = self.scan.freeze()
        self.snapshot = self.scan.snapshot(
            logs, self.scan.judge(logs, self.listing, Circumstances()), self.listing
        )
        self.tail = Tail(self.scan, self.snapshot, clock=lambda: self.now)

    def close(self):
        self.tail.close()
        self.scan.indexer.close()

    def wait(self, seconds):
        self.now += seconds
        self.snapshot = self.tail.advance(self.listing, None, settle=True) or self.snapshot
        return self.snapshot.verdict.outcome

    def write(self, text, after=0):
        with self.path.open("a") as file:
            file.write(text)
        return self.wait(after)

    def train(self, *pauses):
        for pause in pauses:
            self.step += 1
            outcome = self.write(f"step {self.step}/40, loss: 1.0\n", pause)
        return outcome

    @property
    def concerns(self):
        return [each.kind for each in self.snapshot.verdict.concerns]


@pytest.fixture
def start(tmp_path):
    with ExitStack() as stack:
        yield lambda *arguments, **options: stack.enter_context(closing(Job(tmp_path, *arguments, **options)))


def test_it_warns_early_acts_late_and_clears_when_the_job_moves(start):
    job = start()
    job.train(*[0.2] * 12)
    assert job.snapshot.live
    assert (job.wait(25), job.concerns) == ("ok", [])
    assert (job.wait(20), job.concerns, settling_seconds(job.snapshot)) == ("ok", ["quiet"], None)
    assert (job.wait(550), job.wait(10), settling_seconds(job.snapshot)) == ("ok", "hung", 3)
    assert (job.train(1), job.concerns) == ("ok", [])


def test_a_job_that_has_paused_long_before_may_do_so_again(start):
    job = start()
    job.train(*[0.2] * 6, 500, *[0.2] * 6)
    assert (job.wait(900), job.concerns, job.wait(500), job.wait(200)) == ("ok", [], "ok", "hung")


@pytest.mark.parametrize("words", ["Saving checkpoint to out/a.pt", "Evaluating", "Compiling the model"])
def test_announced_work_may_take_three_times_as_long(start, words):
    job = start(stall_after=20)
    job.train(*[0.2] * 12)
    job.write(f"{words}\n")
    assert (job.wait(35), job.concerns, job.wait(20), job.wait(10)) == ("ok", [], "ok", "hung")


def test_the_users_limit_overrules_the_runs_pauses(start):
    job = start(stall_after=20)
    job.train(*[15] * 12)
    assert (job.wait(19), job.wait(2)) == ("ok", "hung")


def test_the_silence_after_the_last_step_is_no_stall(start):
    job = start()
    job.train(*[0.2] * 40)
    assert settling_seconds(job.snapshot) == 30
    assert (job.wait(100_000), job.snapshot.verdict.progress.state, job.concerns) == ("ok", "finished", [])


def test_logs_that_never_moved_just_end(start):
    job = start(training(20))
    assert (job.wait(100_000), job.snapshot.live, job.snapshot.verdict.progress.state) == (
        "ok",
        False,
        "ends",
    )


def test_a_job_that_was_already_silent_is_reported_if_output_is_expected(start):
    job = start(training(20), age=4000, expect_output=True)
    assert (job.wait(5), job.wait(6)) == ("ok", "hung")


def test_an_empty_log_is_awaited(start):
    assert start("", age=4000, expect_output=True).wait(4000) == "ok"


def test_a_renamed_folder_is_no_stall(start, tmp_path):
    job = start()
    job.train(*[0.2] * 12)
    moved = tmp_path.rename(tmp_path.with_name(f"{tmp_path.name}-moved"))
    assert (job.wait(1), job.wait(5000), job.concerns) == ("ok", "ok", [])
    moved.rename(tmp_path)
    assert (job.wait(1), job.train(1), job.wait(700)) == ("ok", "ok", "hung")


def test_a_host_that_cannot_be_reached_is_no_stall(start):
    job = start()
    job.train(*[0.2] * 12)
    job.listing = replace(job.listing, gaps=("node2",))
    assert (job.wait(5000), job.concerns, settling_seconds(job.snapshot)) == ("ok", [], None)


def test_an_error_must_outlast_the_jobs_usual_pause(start):
    job = start()
    job.train(*[20] * 12)
    assert job.write(TRACEBACK.format("OSError: bad image")) == "failed"
    assert settling_seconds(job.snapshot) == 40
