import json
import os
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path

import pytest

from paddlelogview import InputError
from paddlelogview.base.folders import data_folder
from paddlelogview.commands.diagnose import command
from paddlelogview.config.options import Options
from paddlelogview.runs.capture import capturing, machines
from paddlelogview.runs.loading import open_snapshot
from remote_support import wait_for

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs /proc")
needs_py_spy = pytest.mark.skipif(
    not Path(sys.executable).with_name("py-spy").exists(), reason="needs py-spy"
)

# Each ends when its standard input is closed.
TRAINER = """
import os, sys
def all_reduce(): sys.stdin.read()
def read_batch(): sys.stdin.read()
rank = int(sys.argv[1])
print(f"[rank {rank}] step 7/100 loss=1.5", flush=True)
read_batch() if rank == 1 else all_reduce()
"""


@pytest.fixture
def stuck(tmp_path):
    """Starts three ranks that write into a folder, and dates their logs back."""
    script = tmp_path / "train.py"
    script.write_text(TRAINER)

    def start(folder, piped=False):
        folder.mkdir()
        logs = [folder / ("console.log" if piped else f"workerlog.{rank}") for rank in range(3)]
        processes = []
        if piped:
            with logs[0].open("a") as log:
                output = stack.enter_context(
                    subprocess.Popen(["cat"], stdin=subprocess.PIPE, stdout=log)
                ).stdin
        for rank, path in enumerate(logs):
            with path.open("a") as log:
                process = subprocess.Popen(
                    [sys.executable, "-S", script, str(rank)],
                    stdin=subprocess.PIPE,
                    stdout=output if piped else log,
                    env=os.environ | ({"RANK": str(rank)} if piped else {}),
                )
            processes.append(stack.enter_context(process))
        wait_for(lambda: sum(path.read_text().count("step") for path in set(logs)) == 3)
        for path in logs:
            os.utime(path, (time.time() - 100,) * 2)
        return processes

    with ExitStack() as stack:
        yield start


def capture(path):
    with open_snapshot([str(path)], Options()) as snapshot:
        return capturing.capture_stacks(snapshot)


def dumped_pids(found):
    return [int(path.read_text().split()[1].rstrip(":")) for path in sorted(found.folder.iterdir())]


@needs_py_spy
def test_the_odd_rank_is_named_and_another_jobs_processes_are_left_alone(stuck, tmp_path, capsys):
    ours, _ = stuck(tmp_path / "logs"), stuck(tmp_path / "logs-other")
    status = command.main([str(tmp_path / "logs"), "--capture-stacks", "--json"], standalone_mode=False)
    verdict = json.loads(capsys.readouterr().out)
    assert (status, verdict["outcome"], verdict["first_failure"]["rank"]) == (1, "hung", 1)
    assert "read_batch" in verdict["headline"]
    (folder,) = (data_folder() / "stacks").iterdir()
    assert dumped_pids(capturing.Capture(folder, ())) == [each.pid for each in ours]
    assert len(list((tmp_path / "logs").iterdir())) == 3


@needs_py_spy
def test_ranks_behind_a_pipe_on_an_ssh_host(stuck, hosts):
    processes = stuck(hosts.add("node") / "my logs", piped=True)
    assert dumped_pids(capture("node:my logs")) == [each.pid for each in processes]


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (machines.NO_PY_SPY, "py-spy is not installed on this machine"),
        ("Permission Denied: Try running again with elevated permissions", "ptrace_scope"),
        ("Error: Unsupported version of Python: 3.99", "cannot read process .* Unsupported version"),
    ],
)
def test_what_keeps_py_spy_from_working_is_named(stuck, tmp_path, monkeypatch, answer, message):
    monkeypatch.setattr(machines.Machine, "dump", lambda *_: answer)
    stuck(tmp_path / "logs")
    with pytest.raises(InputError, match=message):
        capture(tmp_path / "logs")


@pytest.mark.parametrize(
    ("step", "age", "message"), [(7, 0, "not stuck"), (7, 99, "No Python process"), (100, 99, "is over")]
)
def test_a_job_that_moves_is_gone_or_is_over(tmp_path, step, age, message):
    (tmp_path / "train.log").write_text(f"step {step}/100 loss=1.5\n")
    os.utime(tmp_path / "train.log", (time.time() - age,) * 2)
    with pytest.raises(InputError, match=message):
        capture(tmp_path)
