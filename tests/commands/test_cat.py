import io
import json
import os
import random
import re
import signal
import subprocess
import sys
from collections import Counter

import pytest
from click.testing import CliRunner

from paddlelogview import InputError
from paddlelogview.commands import cat as cat_command
from paddlelogview.commands.choosing import Extent, LineChooser
from paddlelogview.commands.printing import LinePrinter
from paddlelogview.index.search import SearchPattern
from paddlelogview.runs.run import Run
from paddlelogview.runs.selection import Query
from support import (
    COMMAND,
    RECORDED,
    ROOT,
    SHARED,
    append,
    needs_shared,
    run_command,
    write_logs,
)

LOGS = {
    "workerlog.0": b"I0314 09:00:01.000000  10 a.cc:1] one\r\nbad \xff byte\n"
    b"W0314 09:00:03.000000  11 a.cc:1] half",
    "workerlog.1": b"\x1b[32m2025-03-14 09:00:02,000-INFO: two\x1b[0m\n",
}


@pytest.fixture
def logs(tmp_path):
    return write_logs(tmp_path, LOGS)


def cat(*arguments):
    result = CliRunner().invoke(cat_command.command, [*map(str, arguments)], catch_exceptions=False)
    assert result.exit_code == 0
    return result.stdout_bytes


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
    assert int(cat(logs, "--count", *flags)) == count


def test_label(logs):
    assert cat(logs, "--label", "--rank", "1") == b"[rank 1] " + LOGS["workerlog.1"]


def test_fold_shortens_stacks_and_keeps_the_message():
    logs = RECORDED / "mpirun-check-tagged" / "logs"
    raw, folded = (cat(logs, *flags) for flags in ([], ["--fold"]))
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
    with subprocess.Popen(
        [*COMMAND, "cat", tmp_path], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


@pytest.mark.skipif(os.name == "nt", reason="sends SIGINT")
def test_ctrl_c_ends_following_quietly(logs):
    def allow_interrupts():
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    arguments = [*COMMAND, "cat", logs / "workerlog.1", "--follow"]
    with subprocess.Popen(
        arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE, preexec_fn=allow_interrupts
    ) as process:
        process.stdout.readline()
        process.send_signal(signal.SIGINT)
        assert (process.communicate(timeout=60)[1], process.returncode) == (b"", 130)


def test_each_line_of_a_real_run_is_printed_once():
    for case in RECORDED.iterdir():
        written = Counter()
        for path in (case / "logs").rglob("*"):
            if path.is_file() and not path.is_symlink() and (data := path.read_bytes()):
                written.update(data.removesuffix(b"\n").split(b"\n"))
        assert Counter(cat(case / "logs").split(b"\n")[:-1]) == written, case


@needs_shared
@pytest.mark.parametrize("layout", ["files", "tagged"])
def test_follow_prints_every_step_of_a_live_run_once(tmp_path, layout):
    (tmp_path / "logs").mkdir()
    maker = [sys.executable, SHARED / "tools/make_run.py", tmp_path, "--layout", layout]
    with subprocess.Popen(
        [*COMMAND, "cat", tmp_path / "logs", "--follow"], stdout=subprocess.PIPE
    ) as process:
        try:
            subprocess.run([*maker, "--live", "5000", "--seconds", "3"], check=True)
            truth = json.loads((tmp_path / "truth.json").read_text())
            lines = [process.stdout.readline() for _ in range(truth["lines"])]
        finally:
            process.kill()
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
    assert cat(tmp_path, "--pid", "4101").decode() == lines[1]


def glog(second, text, level="I", tid=7):
    return f"{level}0314 09:{second // 60:02}:{second % 60:02}.500000  {tid} a.cc:1] {text}\n"


@pytest.fixture
def two_ranks(tmp_path):
    even = [glog(20 * at, f"a{at}", "E" if at == 3 else "I") for at in range(6)]
    odd = [glog(20 * at + 10, f"b{at}", tid=8) for at in range(6)]
    return write_logs(tmp_path, {"workerlog.0": "".join(even), "workerlog.1": "".join(odd)})


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--tail 3", "b4 a5 b5"),
        ("--tail 0", ""),
        ("--tail 99 --rank 1 --exclude b1 --exclude b[23]", "b0 b4 b5"),
        ("--since 09:01:30", "b4 a5 b5"),
        ("--until 09:00:20", "a0 b0 a1"),
        ("--since 09:00:50.6 --until 09:01 --tail 9 --rank 0", "a3 a4 a5"),
        ("--since workerlog.0:2 --until workerlog.1:3", "a1 b1 a2 b2"),
        ("--grep a2 -A 1", "a2 a3"),
        ("--grep a0|b5 -B 2", "a0 b3 b4 b5"),
        ("--grep a2|a3 -C 1", "a1 a2 a3 a4"),
        ("--grep a2 -C 2 -A 0", "a0 a1 a2"),
        ("--level error -C 1 --exclude a2", "a1 a3 a4"),
        ("--grep a2 -C 99999999999999999999 --until 09:01:00 --tail 2", "a2 a3"),
    ],
)
def test_flags_combine(two_ranks, flags, words):
    assert (
        " ".join(line.split()[-1] for line in cat(two_ranks, *flags.split()).decode().splitlines()) == words
    )
    assert int(cat(two_ranks, "--count", *flags.split())) == len(words.split())


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--since noon", "is not a time"),
        ("--since 09:01 --until 09:00", "ends before it starts"),
        ("--until 3", "workerlog.0:3"),
        ("--exclude (a", r"\(a: missing"),
        ("--json --fold", "as written"),
    ],
)
def test_flags_that_cannot_be_followed(two_ranks, flags, message):
    with pytest.raises(InputError, match=message):
        cat(two_ranks, *flags.split())


def test_host(tmp_path):
    write_logs(tmp_path, {"job.log": "".join(f"stork-{at % 2} | {glog(at, at)}" for at in range(4))})
    assert cat(tmp_path, "--host", "stork-1").decode() == f"stork-1 | {glog(1, 1)}stork-1 | {glog(3, 3)}"
    assert (
        "stork-0, stork-1" in CliRunner().invoke(cat_command.command, [str(tmp_path), "--host", "x"]).output
    )


@pytest.mark.parametrize("seed", range(6))
def test_following_prints_the_context_that_one_reading_would(tmp_path, seed):
    rng = random.Random(seed)
    lines = [glog(at, rng.choice(["hit", "a", "b", "c", "d", "e"])) for at in range(40)]
    before, after = rng.randrange(4), rng.randrange(1, 4)
    hits = [at for at, line in enumerate(lines) if "hit" in line]
    wanted = [line for at, line in enumerate(lines) if any(hit - before <= at <= hit + after for hit in hits)]
    chooser = LineChooser(Query(include=(SearchPattern("hit"),)), Extent(before=before, after=after))
    path, output = write_logs(tmp_path, {"train.log": lines[0]}) / "train.log", io.BytesIO()
    text, at = "".join(lines), len(lines[0])
    with Run([str(path)]) as run:
        while at < len(text):
            append(path, text[at : (at := at + rng.randrange(20, 200))])
            snapshot = run.load()
            LinePrinter(snapshot, "raw").write(chooser.choose_new(snapshot, is_last=False), output)
    assert output.getvalue().decode() == "".join(wanted)


def test_following_begins_with_the_tail_and_ends_past_until(two_ranks):
    flags = ["--follow", "--tail", "1", "--until", "09:02"]
    with subprocess.Popen([*COMMAND, "cat", two_ranks, *flags], stdout=subprocess.PIPE) as process:
        try:
            assert process.stdout.readline().decode() == glog(110, "b5", tid=8)
            append(two_ranks / "workerlog.0", glog(179, "last") + glog(180, "late"))
            append(two_ranks / "workerlog.1", glog(181, "late"))
            assert process.stdout.read().decode() == glog(179, "last")
        finally:
            process.kill()


def test_json_gives_each_line_its_fields(tmp_path):
    lines = ["start \x9b\x1b[1m 损失\r\n", glog(2, "a", "W"), glog(1, "b", tid=9), "more\n"]
    printed = cat(write_logs(tmp_path, {"workerlog.3": "".join(lines)}), "--json")
    first, *rest = map(json.loads, printed.splitlines())
    assert list(first) == ["file", "line", "time", "level", "rank", "host", "pid", "tid", "text"]
    assert (first["file"], first["rank"], first["time"], first["text"]) == (
        "workerlog.3",
        3,
        None,
        lines[0][:-2],
    )
    assert [(each["line"], each["time"], each["level"], each["tid"]) for each in rest] == [
        (2, "03-14 09:00:02.500000", "warning", 7),
        (3, "03-14 09:00:01.500000", "info", 9),
        (4, "03-14 09:00:02.500000", None, None),
    ]
    assert "\x9b" not in printed.decode()


def test_the_manuals_sql_runs(two_ranks, tmp_path_factory, monkeypatch):
    import duckdb

    query = re.search(r"```sql\n(.*?)```", (ROOT / "docs" / "cat.md").read_text("utf-8"), re.DOTALL)[1]
    folder = write_logs(tmp_path_factory.mktemp("sql"), {"lines.jsonl": cat(two_ranks, "--json")})
    monkeypatch.chdir(folder)
    with duckdb.connect() as database:
        rows = database.sql(query).fetchall()
    assert rows == [(0, 6, 1, "03-14 09:01:40.500000"), (1, 6, 0, "03-14 09:01:50.500000")]
