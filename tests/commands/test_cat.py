import io
import json
import os
import re
import signal
import subprocess
import sys
from collections import Counter

import pytest

from paddlelogview.commands.printing import LinePrinter
from paddlelogview.runs.selection import Query
from support import COMMAND, RECORDED, SHARED, corpus_cases, load, needs_shared, run_command, write_logs

LOGS = {
    "workerlog.0": b"I0314 09:00:01.000000  10 a.cc:1] one\r\nbad \xff byte\n"
    b"W0314 09:00:03.000000  11 a.cc:1] half",
    "workerlog.1": b"\x1b[32m2025-03-14 09:00:02,000-INFO: two\x1b[0m\n",
}


@pytest.fixture
def logs(tmp_path):
    return write_logs(tmp_path, LOGS)


def test_lines_come_out_byte_for_byte_merged_by_time(logs):
    first, bad, half = LOGS["workerlog.0"].split(b"\n")
    assert run_command("cat", logs).stdout == b"%s\n%s\n%s%s\n" % (first, bad, LOGS["workerlog.1"], half)


@pytest.mark.parametrize(
    ("flags", "count"),
    [
        ([], 4),
        (["--rank", "1"], 1),
        (["--rank", "0-1,5"], 4),
        (["--tid", "11"], 1),
        (["--pid", "999"], 0),
        (["--level", "warning"], 1),
        (["--grep", "one|half|two"], 3),
        (["--grep", "one|half|two", "--rank", "0"], 2),
    ],
)
def test_count(logs, flags, count):
    assert int(run_command("cat", logs, "--count", *flags).stdout) == count


def test_label(logs):
    assert run_command("cat", logs, "--label", "--rank", "1").stdout == b"[rank 1] " + LOGS["workerlog.1"]


def test_fold_shortens_stacks_and_keeps_the_message():
    logs = RECORDED / "mpirun-check-tagged" / "logs"
    raw, folded = (run_command("cat", logs, *flags).stdout for flags in ([], ["--fold"]))
    assert folded.count(b"\n") < raw.count(b"\n")
    assert b"Check failed" in folded


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--grep", "(a"], b"Bad regular expression"),
        (["--rank", "x"], b"0-3,17"),
        (["--level", "x"], b"warning"),
    ],
)
def test_bad_flags_are_explained(logs, flags, message):
    done = run_command("cat", logs, *flags)
    assert (done.returncode, message in done.stderr, b"Traceback" in done.stderr) == (2, True, False)


def test_missing_path(tmp_path):
    done = run_command("cat", tmp_path / "absent")
    assert (done.returncode, b"absent" in done.stderr) == (2, True)


def test_closed_pipe_ends_it_quietly(tmp_path):
    write_logs(tmp_path, {"train.log": "line\n" * 200_000})
    with subprocess.Popen([*COMMAND, "cat", tmp_path], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as cat:
        cat.stdout.readline()
        cat.stdout.close()
        assert (cat.stderr.read(), cat.wait()) == (b"", 0)


@pytest.mark.skipif(os.name == "nt", reason="sends SIGINT")
def test_ctrl_c_ends_following_quietly(logs):
    def allow_interrupts():
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    arguments = [*COMMAND, "cat", logs, "--follow"]
    with subprocess.Popen(
        arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE, preexec_fn=allow_interrupts
    ) as cat:
        cat.stdout.readline()
        cat.send_signal(signal.SIGINT)
        assert (cat.communicate(timeout=60)[1], cat.returncode) == (b"", 130)


@needs_shared
@pytest.mark.parametrize(
    "case", [case for case in corpus_cases() if "pasted" not in case.name], ids=lambda c: c.name
)
def test_each_line_of_a_real_run_is_printed_once(case):
    written = Counter()
    for path in (case / "logs").rglob("*"):
        if path.is_file() and not path.is_symlink() and (data := path.read_bytes()):
            written.update(data.removesuffix(b"\n").split(b"\n"))
    output = io.BytesIO()
    LinePrinter(output, Query()).print_new(load(case / "logs"), last=True)
    assert Counter(output.getvalue().split(b"\n")[:-1]) == written


@needs_shared
@pytest.mark.parametrize("layout", ["files", "tagged"])
def test_follow_prints_every_step_of_a_live_run_once(tmp_path, layout):
    (tmp_path / "logs").mkdir()
    maker = [sys.executable, SHARED / "tools/make_run.py", tmp_path, "--layout", layout]
    with subprocess.Popen([*COMMAND, "cat", tmp_path / "logs", "--follow"], stdout=subprocess.PIPE) as cat:
        try:
            subprocess.run([*maker, "--live", "5000", "--seconds", "3"], check=True)
            truth = json.loads((tmp_path / "truth.json").read_text())
            lines = [cat.stdout.readline() for _ in range(truth["lines"])]
        finally:
            cat.kill()
    steps = [
        tuple(map(int, found)) for found in re.findall(rb"rank: (\d+), global_step: (\d+)", b"".join(lines))
    ]
    assert sorted(steps) == [
        (rank, step + 1) for rank, last in enumerate(truth["steps"]) for step in range(last)
    ]


def test_pid_chooses_one_process_of_a_shared_console(tmp_path):
    lines = [
        f"W0314 09:00:0{device}.000000  410{device} gpu_resources.cc:119] Please NOTE: device: {device}\n"
        for device in range(3)
    ]
    write_logs(tmp_path, {"console.log": "".join(lines)})
    assert run_command("cat", tmp_path, "--pid", "4101").stdout.decode() == lines[1]
