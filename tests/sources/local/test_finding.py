import os
import random
import shutil
import sys

import pytest

from paddlelogview.base import limits
from paddlelogview.base.errors import InputError
from paddlelogview.sources.local import candidates, walking
from support import write_logs

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs links, pipes and modes")
NOISE = random.Random(1).randbytes(5000)
GLOG = "glog/train.node.user.log.{}.20250314-090000.{}"


def names(listing):
    return [file.name for file in listing.files]


def reasons(listing):
    return {each.name: each.reason for each in listing.skipped}


def timed(*seconds):
    return "".join(f"I0314 09:00:{second:02}.000000  4102 a.cc:1] step\n" for second in seconds)


def test_logs_are_found_at_any_depth_in_natural_order(logs, find):
    write_logs(
        logs, dict.fromkeys(["log/workerlog.10", "log/workerlog.2", "训练 日志.txt", "a b/c/stdout"], "x\n")
    )
    assert names(find(logs).refresh()) == [
        "a b/c/stdout",
        "log/workerlog.2",
        "log/workerlog.10",
        "训练 日志.txt",
    ]


def test_a_pattern_is_expanded_and_later_matches_are_found(logs, find):
    write_logs(logs, {"a/train.log": "x\n", "a/other.log": "x\n"})
    files = find(logs / "*" / "train.*")
    assert names(files.refresh()) == ["a/train.log"]
    write_logs(logs, {"b/train.log": "x\n"})
    assert names(files.refresh()) == ["a/train.log", "b/train.log"]


def test_a_name_with_brackets_is_no_pattern(logs, find):
    write_logs(logs, {"run[1].log": "x\n", "run1.log": "x\n"})
    assert names(find(logs / "run[1].log").refresh()) == ["run[1].log"]


def test_a_folder_and_one_inside_it_give_each_log_once(logs, find):
    write_logs(logs, {"a/b/x.log": "x\n", "a/y.log": "y\n"})
    assert names(find(logs, logs / "a" / "b", logs / "a" / "y.log").refresh()) == ["a/b/x.log", "a/y.log"]


@pytest.mark.parametrize(
    ("name", "message"),
    [("absent", "no such file or folder"), ("*.log", "no file matches"), ("blob", "binary")],
)
def test_it_is_an_error_if_nothing_opens(logs, find, name, message):
    write_logs(logs, {"blob": NOISE})
    with pytest.raises(InputError, match=message):
        find(logs / name)


def test_a_missing_path_is_a_warning_if_another_opens(logs, find):
    write_logs(logs, {"a.log": "x\n"})
    listing = find(logs / "a.log", logs / "nowhere" / "b.log").refresh()
    assert names(listing) == ["a.log"]
    assert listing.warnings == (f"{logs / 'nowhere' / 'b.log'}: no such file or folder",)


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("best.pdparams", "x", "a checkpoint"),
        ("weights", b"\x80\x04\x95" + NOISE, "a checkpoint"),
        ("conv1_weights", b"\x00\x00\x80\x3f" * 999, "a binary file"),
        ("zeros", bytes(5000), "a binary file"),
        ("vdlrecords.1700000000.log", "x", "VisualDL or TensorBoard data"),
        ("events.out.tfevents.1700000000.node.1.0", "x", "VisualDL or TensorBoard data"),
        ("core.4102", "x", "a core dump"),
        ("core-python-11", b"\x7fELF\x02\x01\x01" + bytes(9) + b"\x04\x00" + NOISE, "a core dump"),
        ("a.out", b"\x7fELF" + NOISE, "a binary file"),
        ("train.py", "raise ValueError('x')\n", "source code"),
        ("launch", "#!/bin/sh\necho Killed\n", "source code"),
        ("Config.YAML", "a: 1\n", "a configuration file"),
        ("train_list.txt", "a.jpg 1\n", "a data file"),
        ("report.html", "<!doctype html>", "a document or report"),
        ("verdict.txt", '{\n  "schema": 1,\n  "outcome": "failed"', "a document or report"),
        (".workerlog.0.swp", "x", "hidden"),
    ],
)
def test_what_is_no_log_is_skipped_with_a_reason(logs, find, name, content, reason):
    listing = find(write_logs(logs, {name: content, "workerlog.0": "x\n"})).refresh()
    assert (names(listing), reasons(listing), listing.warnings) == (["workerlog.0"], {name: reason}, ())


@pytest.mark.parametrize(
    "content",
    [
        b"",
        bytes(9000),
        bytes(300_000) + b"step 1 is done\n",
        b"step 1 is done\n" + NOISE,
        b"\x1b[1mstep\x08\x08\r",
    ],
    ids=["empty", "only-nuls", "hole", "printed-blob", "terminal"],
)
def test_an_odd_log_is_still_a_log(logs, find, content):
    assert names(find(write_logs(logs, {"workerlog.0": content})).refresh()) == ["workerlog.0"]


def test_a_binary_file_with_a_logs_name_is_a_gap(logs, find):
    listing = find(write_logs(logs, {"workerlog.0": "x\n", "workerlog.1": NOISE})).refresh()
    assert (listing.gaps, listing.warnings) == (
        ("workerlog.1",),
        ("workerlog.1 was not read: a binary file, or text in an encoding that --encoding must name",),
    )


def test_the_launchers_files_are_kept(logs, find):
    kept = ["0/error.json", "backup_env.0.json", "default.abcdef.log", "endpoints.log", "envlog.0"]
    listing = find(write_logs(logs, dict.fromkeys(kept, "{}\n"))).refresh()
    assert names(listing) == kept
    assert not any(file.side_file for file in listing.files)


def test_a_worker_log_named_alone_brings_its_environment_along(logs, find):
    write_logs(logs, {"workerlog.1": "x\n", "envlog.0": "A=0\n", "envlog.1": "A=1\n"})
    files = find(logs / "workerlog.1").refresh().files
    assert [(file.name, file.side_file) for file in files] == [("workerlog.1", False), ("envlog.1", True)]


def test_a_named_file_is_read_whatever_its_name(logs, find):
    write_logs(logs, {"issue.md": "x\n"})
    assert "by its own name" in find(logs).refresh().warnings[0]
    assert names(find(logs / "issue.md").refresh()) == ["issue.md"]


def test_a_data_set_is_one_entry_and_tools_folders_are_not_entered(logs, find):
    files = {f"data/{number}.jpg": "" for number in range(50)}
    write_logs(logs, files | {".git/logs/HEAD": "x", "env/pyvenv.cfg": "", "env/x.log": "x", "a.log": "x"})
    assert reasons(find(logs).refresh()) == {
        ".git/": "hidden",
        "data/*": "a data file (50 files)",
        "env/": "a Python environment",
    }


@posix_only
def test_pipes_and_links_that_lead_in_circles_are_skipped(logs, find):
    write_logs(logs, {"sub/a.log": "x\n"})
    write_logs(logs.parent, {"outside.log": "x\n", "elsewhere/b.log": "x\n"})
    os.mkfifo(logs / "fifo")
    for link, target in {
        "sub/up": "..", "above": "..", "self": "self", "gone": "nothing", "again": "sub",
        "latest.log": "sub/a.log", "far.log": "../outside.log", "node": "../elsewhere",
    }.items():  # fmt: skip
        (logs / link).symlink_to(target)
    listing = find(logs).refresh()
    assert names(listing) == ["far.log", "node/b.log", "sub/a.log"]
    assert set(reasons(listing)) == {"sub/up/", "above/", "self", "gone", "again/", "latest.log", "fifo"}


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_a_name_in_gb18030_is_shown_in_chinese(logs, find):
    write_logs(logs, {os.fsdecode("训练.log".encode("gb18030")): "x\n", os.fsdecode(b"\xff.log"): "x\n"})
    assert names(find(logs).refresh()) == ["\\xff.log", "训练.log"]


def test_an_unreadable_log_is_a_gap_until_it_can_be_read(logs, find, monkeypatch):
    def refuse(path):  # File modes do not stop root, as whom CI runs.
        raise PermissionError(13, "Permission denied")

    write_logs(logs, {"workerlog.0": "x\n"})
    with monkeypatch.context() as patch:
        patch.setattr(candidates, "open_regular", refuse)
        files = find(logs)
        listing = files.refresh()
    assert (listing.gaps, listing.warnings) == (
        ("workerlog.0",),
        ("workerlog.0 was not read: Permission denied",),
    )
    assert (names(files.refresh()), files.refresh().gaps) == (["workerlog.0"], ())


def test_a_folder_may_be_empty_vanish_and_come_back(logs, find):
    files = find(logs)
    assert (files.refresh().files, files.refresh().warnings) == ((), ())
    shutil.rmtree(logs)
    assert "no such file" in files.refresh().warnings[0]
    write_logs(logs, {"log/workerlog.0": ""})
    assert (names(files.refresh()), files.refresh().warnings) == (["log/workerlog.0"], ())


def test_an_idle_folder_is_seldom_listed_but_a_stale_time_hides_nothing(logs, find, clock, monkeypatch):
    files = find(write_logs(logs, {"a.log": "x\n"}))
    first = files.refresh()
    clock.now = 5
    files.refresh()
    listed, real_list = [], walking._list
    monkeypatch.setattr(walking, "_list", lambda path: listed.append(path) or real_list(path))
    status = logs.stat()
    write_logs(logs, {"b.log": "x\n"})
    os.utime(logs, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert files.refresh() is first
    assert not listed
    clock.now = 60
    assert names(files.refresh()) == ["a.log", "b.log"]


def test_past_the_limit_on_files_the_rest_is_a_gap(logs, find, monkeypatch):
    monkeypatch.setattr(limits, "LOG_FILES", 3)
    write_logs(logs, {"a.txt": "x"} | {f"workerlog.{rank}": "x\n" for rank in range(4)})
    listing = find(logs).refresh()
    assert (names(listing), listing.gaps) == (
        ["workerlog.0", "workerlog.1", "workerlog.2"],
        ("workerlog.3 …",),
    )


def test_past_the_limit_on_entries_the_shallow_logs_still_open(logs, find, monkeypatch):
    monkeypatch.setattr(limits, "FOLDER_ENTRIES", 20)
    write_logs(
        logs, {"log/workerlog.0": "x\n"} | {f"data/{a}/{b}.jpg": "" for a in range(9) for b in range(9)}
    )
    listing = find(logs).refresh()
    assert names(listing) == ["log/workerlog.0"]
    assert "search stopped" in listing.warnings[0]


def test_glogs_copies_are_skipped_unless_they_hold_the_last_words(logs, find):
    write_logs(
        logs,
        {
            GLOG.format("INFO", 7): timed(1, 2, 3),
            GLOG.format("WARNING", 7): timed(2),
            GLOG.format("ERROR", 7): timed(2),
            GLOG.format("INFO", 8): timed(1),
            GLOG.format("WARNING", 8): timed(5),
            GLOG.format("ERROR", 8): timed(5),
        },
    )
    for path in (logs / "glog").iterdir():
        os.utime(path, (0, 0))
    assert names(find(logs).refresh()) == [
        GLOG.format("INFO", 7),
        GLOG.format("INFO", 8),
        GLOG.format("WARNING", 8),
    ]


@pytest.mark.parametrize(
    "oldest_first",
    [
        ["train.log.10", "train.log.2", "train.log.1", "train.log"],
        ["workerlog.0.2", "workerlog.0.1", "workerlog.0"],
        ["train.log.2025-03-13", "train.log.2025-03-14", "train.log"],
        ["out-20250313", "out-20250314", "out"],
    ],
)
def test_a_rotated_set_is_one_log(logs, find, oldest_first):
    write_logs(logs, {name: timed(2 * place, 2 * place + 1) for place, name in enumerate(oldest_first)})
    (file,) = find(logs).refresh().files
    assert [path.name for path in (*file.rotated, file.path)] == oldest_first


@pytest.mark.parametrize(
    "files",
    [
        {"workerlog": "x\n", "workerlog.1": "y\n", "workerlog.10": "z\n"},
        {"log": "x\n", "log.0": "y\n", "log.1": "z\n"},
        {"train.log": timed(1, 5, 9), "train.log.1": timed(2, 5, 9)},
        {"train.log": "x\n", "train.log.rank1": "y\n"},
    ],
)
def test_ranks_are_not_taken_for_rotated_parts(logs, find, files):
    assert names(find(write_logs(logs, files)).refresh()) == list(files)


@pytest.mark.parametrize("rotate", [os.rename, shutil.copy])
def test_a_part_rotated_while_tailing_is_no_new_log(logs, find, rotate):
    files = find(write_logs(logs, {"train.log": timed(1, 9)}))
    before = files.refresh().files
    rotate(logs / "train.log", logs / "train.log.1")
    assert names(files.refresh()) in ([], ["train.log"])
    write_logs(logs, {"train.log": timed(10)})
    assert files.refresh().files == before


def test_unpacked_members_stand_where_their_archive_is(logs, find, tmp_path):
    write_logs(logs, {"log/workerlog.0": timed(5), "log/workerlog.0.1.gz": "", "a.tar.gz": "", "b.zip": ""})
    write_logs(tmp_path, {"1/workerlog.0.1": timed(1), "2/x.log": "a\n", "3/x.log": "b\n"})
    unpacked = {}
    files = find(logs, unpacked=unpacked)
    archives = files.refresh().archives
    unpacked.update(zip(archives, [tmp_path / "2", tmp_path / "3", tmp_path / "1"], strict=True))
    listing = files.refresh()
    assert names(listing) == ["a/x.log", "b/x.log", "log/workerlog.0"]
    assert listing.files[2].rotated == (tmp_path / "1" / "workerlog.0.1",)
