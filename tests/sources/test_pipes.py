import gzip
import json
import os
import shutil
import signal
from contextlib import closing

import pytest

from paddlelogview.config.options import Options
from paddlelogview.sources.catalog import Catalog
from remote_support import FAILURE, next_line, started, steps, wait_for
from support import RECORDED, run_command, write_logs

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs named pipes and signals")


def test_without_follow_a_command_reads_to_the_end():
    with started("diagnose", "--json", "-") as process:
        for first in range(0, 60_000, 20_000):  # More than a pipe holds, so the command has begun to read.
            process.stdin.write(steps(first, first + 20_000))
        process.stdin.write(FAILURE.encode())
        process.stdin.close()
        failure = json.load(process.stdout)["first_failure"]
        assert (process.wait(), failure["file"], failure["line"]) == (1, "stdin", 60_004)


def test_cat_gives_back_what_it_was_given():
    assert run_command("cat", "-", input=steps(0, 5000)).stdout == steps(0, 5000)


def test_cat_follows_a_pipe_until_it_ends():
    with started("cat", "--follow", "-") as process:
        for line in ("one\n", "two\n"):
            process.stdin.write(line.encode())
            assert next_line(process.stdout) == line
        process.stdin.write(b"no newline")
        process.stdin.close()
        assert (process.stdout.read(), process.wait()) == (b"no newline\n", 0)


def test_a_named_pipe_is_shown_as_it_comes_only_when_following(tmp_path):
    os.mkfifo(tmp_path / "train.log")
    with closing(Catalog([str(tmp_path / "train.log")], Options())) as catalog:
        assert catalog.refresh(following=True).fetching
        with (tmp_path / "train.log").open("wb", 0) as pipe:
            pipe.write(b"one\n")
            (file,) = wait_for(lambda: catalog.refresh(following=True).files)
            assert (file.name, file.path.read_bytes()) == ("train.log", b"one\n")
            assert not catalog.refresh(following=True).fetching
            assert catalog.refresh().fetching
            pipe.write(b"two\n")
        assert catalog.wait().closed
        assert file.path.read_bytes() == b"one\ntwo\n"


def test_a_pipe_that_never_begins_holds_back_neither_other_logs_nor_closing(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    logs = write_logs(tmp_path / "logs", {"train.log": "hello\n"})
    with closing(Catalog([str(tmp_path / "pipe"), str(logs)], Options())) as catalog:
        listing = catalog.refresh(following=True)
        assert ([file.name for file in listing.files], listing.fetching) == (["train.log"], False)


@pytest.mark.parametrize(
    "data", [gzip.compress(FAILURE.encode()), FAILURE.encode("utf-16")], ids=["gz", "utf-16"]
)
def test_a_pipe_is_unpacked_and_decoded_as_a_file_is(data):
    failure = json.loads(run_command("diagnose", "--json", "-", input=data).stdout)["first_failure"]
    assert (failure["file"], failure["summary"]) == ("stdin", "KeyError: 'label'")


@pytest.mark.parametrize("kind", ["gztar", "zip"])
def test_a_whole_run_can_be_piped_in(tmp_path, kind):
    logs = RECORDED / "paddle-segv" / "logs"
    with open(shutil.make_archive(tmp_path / "run", kind, logs), "rb") as archive:  # noqa: PTH123
        assert run_command("diagnose", "-", stdin=archive).stdout == run_command("diagnose", logs).stdout


def test_an_empty_pipe_is_no_healthy_run():
    done = run_command("diagnose", "-", input="", text=True)
    assert (done.returncode, done.stderr) == (2, "paddlelogview: stdin is empty\n")


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP", "SIGKILL"])
def test_the_spool_is_private_and_goes_however_we_end(scratch_parent, name):
    with started("diagnose", "-", preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as process:
        process.stdin.write(b"hello\n")
        wait_for(lambda: [path for path in scratch_parent.rglob("stdin") if path.stat().st_size])
        (folder,) = scratch_parent.iterdir()
        assert folder.stat().st_mode & 0o077 == 0
        process.send_signal(getattr(signal, name))
        assert b"Traceback" not in process.stderr.read()
        assert not folder.exists()


@pytest.mark.parametrize("source", ["pipe", "archive", "ssh"])
def test_a_full_disk_is_a_clear_message(tmp_path, request, source):
    import resource

    text = steps(0, 30_000)
    write_logs(tmp_path, {"train.log": text, "train.log.gz": gzip.compress(text, 1)})
    if source == "ssh":
        request.getfixturevalue("hosts").add("node")
    path = {"pipe": "-", "archive": tmp_path / "train.log.gz", "ssh": f"node:{tmp_path}/train.log"}[source]
    done = run_command(
        "diagnose",
        path,
        input=text,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (500_000,) * 2),
    )
    assert done.returncode == 2
    assert (
        done.stderr.startswith(b"paddlelogview: Cannot keep a copy of the logs") and b"TMPDIR" in done.stderr
    )
