import gzip
import json
import os
import random
import shutil
from contextlib import closing, suppress

import pytest

from paddlelogview import InputError
from paddlelogview.config.options import Options
from paddlelogview.runs.run import Run
from paddlelogview.sources.catalog import Catalog
from paddlelogview.sources.ssh import link
from remote_support import FAILURE, next_line, started, steps, texts, wait_for
from support import append, load, run_command, write_logs


def wait_for_texts(run, expected):
    def arrived():
        found[:] = [texts(run.load())]
        return found[0] == expected

    found = []
    try:
        wait_for(arrived, 30)
    finally:
        assert found[0] == expected


def test_several_hosts_are_one_run_over_one_connection_each(hosts):
    for number in (1, 2):
        home = hosts.add(f"node0{number}", greeting="Welcome, and no newline")
        write_logs(home, {"log/workerlog.0": steps(0, 9, number), "more/train.log": b"hello\n"})
    with Run(["node{01..02}:log", "node01:~/more"]) as run:
        snapshot = run.load()
        assert texts(snapshot) == {
            "node01/log/workerlog.0": steps(0, 9, 1),
            "node01/more/train.log": b"hello\n",
            "node02/workerlog.0": steps(0, 9, 2),
        }
    assert [log.file.host for log in snapshot.logs] == ["node01", "node01", "node02"]
    assert [relay.connections for relay in hosts.relays.values()] == [1, 1]


def test_a_disk_that_the_hosts_share_is_read_once(hosts, tmp_path):
    for name in "abc":
        hosts.add(f"node-{name}")
    write_logs(tmp_path, {"workerlog.0": steps(0, 9), "workerlog.1": steps(0, 9, 1)})
    snapshot = load(f"node-{{a,b,c}}:{tmp_path}")
    assert [(log.name, log.file.host) for log in snapshot.logs] == [
        ("workerlog.0", None),
        ("workerlog.1", None),
    ]


def test_hosts_with_equal_logs_on_their_own_disks_are_both_read(hosts):
    for name in ("node1", "node2"):
        write_logs(hosts.add(name), {"log/workerlog.0": b"starting\n"})
    assert len(load("node[1-2]:log").logs) == 2


AWKWARD = [
    "-rf",
    "it's",
    'say "x"',
    "a b",
    "new\nline",
    "$(touch made)",
    "`touch made`",
    "; touch made",
    "*",
    "\\",
    "日志",
]


def test_paths_stay_data(hosts):
    home = hosts.add("node")
    write_logs(home, {f"{name}/{name}.log": f"{number}\n" for number, name in enumerate(AWKWARD)})
    with Run([f"node:{name}" for name in AWKWARD]) as run:
        assert texts(run.load()) == {f"{name}/{name}.log": b"%d\n" % n for n, name in enumerate(AWKWARD)}
    with Run([f"node:{name}/{name}.log" for name in AWKWARD]) as run:
        assert len(run.load().logs) == len(AWKWARD)
    assert not list(home.rglob("made"))


def test_a_file_name_cannot_forge_a_listing_or_leave_the_scratch_folder(hosts):
    home = hosts.add("node")
    forged = "log/x\n7 -rw-r--r-- 1 0 0 5 Jan  1  2020 ./a.log"
    write_logs(home, {forged: b"one\n", os.fsdecode(b"log/\xff\xfe.log"): b"two\n", "sub/x": b""})
    with closing(Catalog(["node:sub/../../home/log"], Options())) as catalog:
        files = catalog.wait().files
        assert sorted(file.path.read_bytes() for file in files) == [b"one\n", b"two\n"]
        assert all(catalog.is_copy(file.path.resolve()) for file in files)


def test_a_folder_reads_as_it_does_locally(hosts):
    folder = write_logs(
        hosts.add("node") / "log",
        {
            "workerlog.0": steps(5, 9),
            "workerlog.0.1.gz": gzip.compress(steps(0, 5)),
            "windows.log": "训练 hello\r\n".encode("utf-16"),
            "app.host.log.INFO.20250101-000000.7": b"glog\n",
            "empty.log": b"",
            "train.py": b"print()\n",
            ".git/logs/HEAD": b"hidden\n",
        },
    )
    (folder / "app.INFO").symlink_to("app.host.log.INFO.20250101-000000.7")
    (folder / "outside.log").symlink_to(write_logs(folder.parent, {"far.log": b"far\n"}) / "far.log")
    os.mkfifo(folder / "fifo.log")
    with Run([str(folder)]) as here, Run(["node:log"]) as there:
        assert texts(there.load()) == texts(here.load())
        assert len(there.load().logs) == 5


def test_a_name_that_is_not_utf8_is_read_with_the_strict_decoding_of_windows(hosts, monkeypatch):
    write_logs(hosts.add("node"), {os.fsdecode("log/训练.log".encode("gb18030")): b"hello\n"})
    with monkeypatch.context() as windows:
        windows.setattr(os, "fsdecode", lambda name: os.fsencode(name).decode(errors="surrogatepass"))
        with Run(["node:log"]) as run:
            assert list(texts(run.load()).values()) == [b"hello\n"]


def test_a_named_file_brings_its_rank_but_not_its_neighbours(hosts):
    write_logs(
        hosts.add("node"), dict.fromkeys(["workerlog.1", "workerlog.10", "workerlog.1.1", "envlog.1"], b"x\n")
    )
    assert [file.name for file in load("node:workerlog.1").listing.files] == ["workerlog.1", "envlog.1"]


def test_only_new_bytes_travel_and_checkpoints_never_do(hosts):
    noise = random.Random(0).randbytes(2_000_000)
    home = write_logs(
        hosts.add("node"), {"train.log": steps(0, 40_000), "model.pdparams": noise, "step_100": noise}
    )
    relay = hosts.relays["node"]
    with Run(["node:"]) as run:
        assert {each.name for each in run.load().listing.skipped} == {"model.pdparams", "step_100"}
        assert 600_000 < relay.sent < 1_500_000
        before = relay.sent
        append(home / "train.log", b"one more\n")
        wait_for(lambda: len(run.load().logs[0]) == 40_001)
        assert relay.sent - before < 100_000


def test_the_ends_come_first(hosts):
    write_logs(
        hosts.add("node"), {"workerlog.0": steps(0, 60_000) + FAILURE.encode(), "workerlog.1": b"short\n"}
    )
    relay = hosts.relays["node"]
    relay.pause_at = 400_000
    with closing(Catalog(["node:"], Options())) as catalog:
        listing = wait_for(lambda: (listing := catalog.refresh()).previews and listing)
        assert listing.fetching and listing.fetched < 1 and not listing.files
        long, short = (file.path.read_bytes() for file in listing.previews)
        assert long.startswith(b"step 0 ") and long.endswith(FAILURE.encode()) and short == b"short\n"
        relay.pause_at = None
        assert catalog.wait().files[0].path.read_bytes() == steps(0, 60_000) + FAILURE.encode()


def test_diagnose_gives_an_early_verdict_while_it_waits(hosts):
    write_logs(hosts.add("node"), {"workerlog.0": steps(0, 60_000) + FAILURE.encode()})
    relay = hosts.relays["node"]
    relay.pause_at = 400_000
    with started("diagnose", "node:", "--json") as process:
        early = next_line(process.stderr)
        relay.pause_at = None
        assert "From the ends of the logs" in early and "KeyError" in early
        assert json.load(process.stdout)["first_failure"]["line"] > 60_000


def test_a_link_cut_mid_line_while_opening_loses_nothing(hosts):
    logs = {"workerlog.0": steps(0, 30_000), "workerlog.1": steps(0, 30_000, 1)}
    write_logs(hosts.add("node"), logs)
    relay = hosts.relays["node"]
    relay.cut_at = 900_000
    with Run(["node:"]) as run:
        snapshot = run.load()
        assert texts(snapshot) == logs
    assert not snapshot.listing.gaps
    assert relay.connections == 2
    assert relay.sent < 2_000_000, "it began again instead of resuming"


def test_a_link_cut_mid_line_while_tailing_is_shown_and_resumed(hosts):
    home = write_logs(hosts.add("node"), {"train.log": steps(0, 5)})
    relay, long_line = hosts.relays["node"], random.Random(0).randbytes(400_000).hex().encode() + b"\n"
    with Run(["node:"]) as run:
        mirror = run.load().logs[0].file.path
        relay.pause_at = relay.sent + 200_000
        append(home / "train.log", long_line)
        wait_for(lambda: mirror.stat().st_size > 100_000)
        relay.down = True
        snapshot = wait_for(lambda: (snapshot := run.load()).listing.gaps and snapshot)
        assert snapshot.logs[0].unfinished
        assert snapshot.listing.gaps == ("node",)
        assert snapshot.verdict.warnings[-1].startswith("The link to node dropped")
        append(home / "train.log", steps(5, 9))
        relay.down, relay.pause_at = False, None
        wait_for_texts(run, {"train.log": steps(0, 5) + long_line + steps(5, 9)})
        wait_for(lambda: not run.load().listing.gaps)


def test_a_host_that_stops_answering_is_dropped_and_tried_again(hosts, monkeypatch):
    home = write_logs(hosts.add("node"), {"train.log": b"one\n"})
    relay = hosts.relays["node"]
    with Run(["node:"]) as run:
        run.load()
        relay.pause_at = 0
        with monkeypatch.context() as patch:
            patch.setattr(link, "_SILENCE_SECONDS", 0.3)
            wait_for(lambda: "no answer" in "".join(run.load().listing.warnings))
        relay.pause_at = None
        append(home / "train.log", b"two\n")
        wait_for_texts(run, {"train.log": b"one\ntwo\n"})


def rename_rotate(log):
    for old, new in (("train.log.1", "train.log.2"), ("train.log", "train.log.1")):
        if log.with_name(old).exists():
            log.with_name(old).rename(log.with_name(new))


def copy_and_truncate(log):
    if log.with_name("train.log.1").exists():
        log.with_name("train.log.1").rename(log.with_name("train.log.2"))
    shutil.copy(log, log.with_name("train.log.1"))
    log.write_bytes(b"")


@pytest.mark.parametrize("rotate", [rename_rotate, copy_and_truncate])
@pytest.mark.parametrize("path", ["", "train.log"])
@pytest.mark.parametrize("link_down", [False, True])
def test_rotation_on_the_host_loses_and_doubles_nothing(hosts, rotate, path, link_down):
    expected = steps(0, 8000)
    log = write_logs(hosts.add("node"), {"train.log": expected}) / "train.log"
    relay = hosts.relays["node"]
    with Run([f"node:{path}"]) as run:
        run.load()
        before = relay.sent
        for first in (8000, 8100):
            if link_down:
                relay.down = True
                wait_for(lambda: run.load().listing.gaps)
            append(log, steps(first, first + 30))
            rotate(log)
            append(log, steps(first + 30, first + 100))
            relay.down = False
            expected += steps(first, first + 30) + steps(first + 30, first + 100)
            wait_for_texts(run, {"train.log": expected})
        assert len(run.load().logs[0].seams) == 2
        # A poll between copying and truncating finds a new file, and rightly fetches it.
        if link_down or rotate is not copy_and_truncate:
            assert relay.sent - before < 120_000, "the rotated file was fetched again"


@pytest.mark.parametrize("new", [b"short\n", steps(0, 200, seed=1)], ids=["shorter", "longer"])
@pytest.mark.parametrize("deleted", [False, True])
def test_a_log_that_is_begun_anew_is_never_spliced_onto_the_old_text(hosts, new, deleted):
    log = write_logs(hosts.add("node"), {"train.log": steps(0, 100)}) / "train.log"
    with Run(["node:"]) as run:
        run.load()
        if deleted:
            log.unlink()
        log.write_bytes(new)
        wait_for_texts(run, {"train.log": new})
        assert run.load().logs[0].seams == (100,)


def test_new_files_and_a_late_folder_are_found(hosts):
    write_logs(hosts.add("node1"), {"log/workerlog.0": b"one\n"})
    late = hosts.add("node2")
    with Run(["node{1,2}:log"]) as run:
        assert run.load().listing.gaps == ("node2:log",)
        write_logs(late, {"log/workerlog.0": b"two\n"})
        wait_for_texts(run, {"node1/workerlog.0": b"one\n", "node2/workerlog.0": b"two\n"})
        assert not run.load().listing.gaps


def test_an_unreachable_host_is_a_gap_in_the_verdict(hosts):
    write_logs(hosts.add("node1"), {"log/workerlog.0": steps(0, 9)})
    snapshot = load("node{1..2}:log")
    assert [log.name for log in snapshot.logs] == ["node1/workerlog.0"]
    assert snapshot.listing.gaps == ("node2",)
    assert snapshot.verdict.confidence != "high"
    assert any("Cannot reach node2" in each and "refused" in each for each in snapshot.verdict.warnings)


def test_a_host_that_comes_up_later_joins_the_run(hosts):
    for name in ("node1", "node2"):
        write_logs(hosts.add(name), {"workerlog.0": f"{name}\n"})
    hosts.relays["node2"].down = True
    with Run(["node1:", "node2:"]) as run:
        assert run.load().listing.gaps == ("node2",)
        hosts.relays["node2"].down = False
        wait_for_texts(run, {"node1/workerlog.0": b"node1\n", "node2/workerlog.0": b"node2\n"})


def test_a_refused_login_is_not_tried_again(hosts):
    hosts.add("node", key="stranger")
    with pytest.raises(InputError, match=r"Cannot reach node: .*Permission denied"):
        load("node:log")
    assert hosts.relays["node"].connections == 1


def test_nothing_to_read_is_an_error_that_names_the_cause(hosts, monkeypatch, tmp_path):
    hosts.add("node")
    done = run_command("diagnose", "node:nowhere", text=True)
    assert (done.returncode, done.stderr) == (
        2,
        "paddlelogview: node:nowhere was not read: no such file or folder\n",
    )
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(InputError, match="cannot run ssh"):
        load("node:log")


def test_a_port_can_be_given(hosts):
    write_logs(hosts.add("node"), {"train.log": b"hello\n"})
    other = write_logs(hosts.add("other"), {"other.log": b"hello\n"})
    for path in (
        f"ssh://node:{hosts.relays['other'].port}/~",
        f"ssh://node:{hosts.relays['other'].port}{other}",
    ):
        assert [log.name for log in load(path).logs] == ["other.log"]
    assert hosts.relays["node"].connections == 0


@pytest.mark.parametrize("missing", ["find", "tail"])
def test_a_host_that_lacks_a_tool_is_a_gap_and_not_an_empty_folder(hosts, tmp_path, missing):
    for tool in {"sh", "ls", "find", "tail", "head"} - {missing}:
        (tmp_path / tool).symlink_to(shutil.which(tool))
    write_logs(hosts.add("node", path=tmp_path), {"log/train.log": b"hello\n"})
    listing = load("node:log").listing
    assert listing.gaps and "not found" in listing.warnings[0]


@pytest.mark.skipif(not shutil.which("busybox"), reason="BusyBox is not installed")
def test_a_host_with_only_busybox(hosts, tmp_path):
    for tool in ("sh", "ls", "find", "tail", "head"):
        (tmp_path / tool).symlink_to(shutil.which("busybox"))
    logs = {"a b/workerlog.0": steps(0, 20_000), "workerlog.1": b"hello\n"}
    write_logs(hosts.add("node", path=tmp_path), logs)
    with Run(["node:"]) as run:
        assert texts(run.load()) == logs


@pytest.mark.parametrize("seed", [0, 1, 17, 30])
def test_random_writes_rotations_and_cuts_lose_nothing(hosts, seed):
    chance = random.Random(seed)
    log = write_logs(hosts.add("node"), {"train.log": steps(0, 20)}) / "train.log"
    relay, expected = hosts.relays["node"], steps(0, 20)
    with Run(["node:"]) as run:
        run.load()
        for turn in range(1, 16):
            new = steps(1000 * turn, 1000 * turn + chance.choice([1, 30, 900]))
            if chance.random() < 0.4:
                relay.cut_at = relay.sent + chance.randrange(len(new))
            cut = chance.randrange(len(new))
            append(log, new[:cut])
            run.load()
            append(log, new[cut:])
            expected += new
            if chance.random() < 0.4:
                for number in range(turn, 0, -1):
                    with suppress(FileNotFoundError):
                        log.with_name(f"train.log.{number}").rename(f"{log}.{number + 1}")
                chance.choice([shutil.copy, shutil.move])(log, f"{log}.1")
                log.write_bytes(b"")
            if chance.random() < 0.5:
                wait_for_texts(run, {"train.log": expected})
        wait_for_texts(run, {"train.log": expected})


@pytest.mark.parametrize("new", [b"9" + steps(0, 200)[1:], steps(0, 200, seed=1)], ids=["its start", "all"])
def test_a_rewrite_of_the_same_size_within_the_minute_is_seen(hosts, new):
    log = write_logs(hosts.add("node"), {"train.log": steps(0, 200)}) / "train.log"
    with Run(["node:"]) as run:
        run.load()
        with log.open("r+b") as file:
            file.write(new)
        wait_for_texts(run, {"train.log": new})


def test_a_hole_on_the_host_that_is_filled_later_loses_no_line(hosts):
    before, hidden, after = steps(0, 50), steps(50, 55), steps(55, 99)
    log = write_logs(hosts.add("node"), {"train.log": before + bytes(len(hidden)) + after}) / "train.log"
    with Run(["node:"]) as run:
        run.load()
        with log.open("r+b") as file:
            file.write(before + hidden)
        wait_for_texts(run, {"train.log": before + bytes(len(hidden)) + after + hidden})


def test_a_renamed_folder_or_deleted_log_on_the_host_is_a_gap(hosts):
    home = write_logs(hosts.add("node"), {"log/a.log": b"one\n", "log/b.log": b"two\n"})
    with Run(["node:log"]) as run:
        run.load()
        (home / "log/b.log").unlink()
        wait_for(lambda: run.load().listing.gaps == ("node:log/b.log",))
        (home / "log").rename(home / "away")
        wait_for(lambda: run.load().listing.gaps == ("node:log",))


def test_dumps_and_json_lines_are_fetched_and_other_json_is_not(hosts):
    record = b'{"time": "2025-03-14T09:00:00", "level": "INFO", "message": "step 1"}\n'
    files = {"fr_0.json": b'{"pg_config": {}}', "out.jsonl": record, "data.jsonl": b'{"text": "a"}\n'}
    write_logs(hosts.add("node"), files)
    assert [log.name for log in load("node:").logs] == ["fr_0.json", "out.jsonl"]
