from contextlib import closing

import pytest

from paddlelogview.config.options import Options
from paddlelogview.diagnosis.judge import Circumstances
from paddlelogview.runs.assessor import Assessor
from paddlelogview.runs.scan import Scan
from paddlelogview.runs.tailing import Tail
from paddlelogview.sources.listing import Listing, LogFile


class Job:
    """A tailed log on a clock that the test moves."""

    def __init__(self, folder):
        self.path, self.now, self.step = folder / "workerlog.0", 1000.0, 0
        self.path.write_text("starting\n")
        self.listing = Listing(files=(LogFile(name="workerlog.0", path=self.path),))
        self.scan = Scan(Assessor(Options()), tags_only=False, block_bytes=4096)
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

    def train(self, *pauses):
        for pause in pauses:
            self.step += 1
            with self.path.open("a") as file:
                file.write(f"step {self.step}, loss: 1.0\n")
            outcome = self.wait(pause)
        return outcome


@pytest.fixture
def job(tmp_path):
    with closing(Job(tmp_path)) as job:
        yield job


def test_quick_job_stalls_soon_and_clears_when_it_moves(job):
    job.train(*[0.2] * 12)
    assert job.snapshot.live
    assert (job.wait(5), job.wait(20), job.train(1)) == ("ok", "hung", "ok")


def test_slow_job_may_be_quiet_for_longer(job):
    job.train(*[30] * 12)
    assert (job.wait(200), job.wait(600)) == ("ok", "hung")


def test_pause_as_long_as_an_earlier_checkpoint_is_no_stall(job):
    job.train(*[0.2] * 6, 100, *[0.2] * 6)
    assert (job.wait(150), job.wait(200)) == ("ok", "hung")


def test_logs_that_never_moved_are_not_called_stalled(job):
    assert (job.wait(100_000), job.snapshot.live) == ("ok", False)
