"""A real job under Paddle's launcher, on the CPU and on loopback, watched from before it starts."""

import contextlib
import importlib.util
import os
import signal
import subprocess
import sys

import pytest

from support import ROOT

PYTHON = os.environ.get("PADDLELOGVIEW_TEST_PADDLE_PYTHON") or (
    importlib.util.find_spec("paddle") and sys.executable
)
PATIENCE_MS = 240_000

pytestmark = pytest.mark.skipif(
    not PYTHON or os.name != "posix",
    reason="needs paddlepaddle, here or in the Python that PADDLELOGVIEW_TEST_PADDLE_PYTHON names",
)


@contextlib.contextmanager
def launched(folder, trigger):
    launch = [PYTHON, "-m", "paddle.distributed.launch", "--host", "127.0.0.1", "--nproc_per_node", "3"]
    environment = {
        "PATH": os.environ["PATH"],
        "HOME": str(folder.parent),
        "GLOO_SOCKET_IFNAME": "lo" if sys.platform == "linux" else "lo0",
        "OMP_NUM_THREADS": "1",
    }
    with (
        (folder / "console.log").open("wb") as console,
        subprocess.Popen(
            [*launch, "--log_dir", "log", ROOT / "tests" / "data" / "jobs" / "paddle_job.py", trigger],
            cwd=folder,
            env=environment,
            stdout=console,
            stderr=console,
            start_new_session=True,
        ) as launcher,
    ):
        try:
            yield launcher
        finally:
            launcher.terminate()  # it then stops its workers
            try:
                launcher.wait(60)
            except subprocess.TimeoutExpired:
                os.killpg(launcher.pid, signal.SIGKILL)


def test_the_window_goes_from_empty_to_live_to_the_right_verdict(start, tmp_path):
    folder, trigger = tmp_path / "run", tmp_path / "fail-now"
    folder.mkdir()
    app = start(folder)

    def is_training():
        ranks = {entry.rank for entry in app.view.ranks.ranks if entry.line_count > 20}
        return ranks == {0, 1, 2} and app.view.header.state.text() == "● Live"

    with launched(folder, trigger) as launcher:
        app.until(lambda: is_training() or launcher.poll() is not None, PATIENCE_MS)
        assert launcher.poll() is None, (folder / "console.log").read_text()
        assert app.view.snapshot.verdict.outcome == "ok"
        trigger.touch()
        app.until(lambda: launcher.poll() is not None, PATIENCE_MS)

    app.until(lambda: app.view.snapshot.verdict.finished)
    verdict = app.view.snapshot.verdict
    assert (verdict.outcome, verdict.first_failure.rank) == ("failed", 1)
    assert app.window.windowTitle().startswith("Rank 1 failed first")
    assert "InvalidArgument" in app.verdict_words()
    app.until(lambda: app.current_line() == ("log/workerlog.1", verdict.first_failure.line))
