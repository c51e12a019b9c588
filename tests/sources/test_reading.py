"""Holes, refreshes and late lines, one at a time. test_tailing.py mixes them at random."""

import os

import numpy as np
import pytest

from paddlelogview.sources.holes import HOLD_SECONDS
from paddlelogview.sources.opening import open_regular
from paddlelogview.sources.reading import REFRESH_SECONDS, LogReader, follow_renames
from remote_support import steps
from support import append, load, write_logs


class Lines:
    """What `cat --follow` would print of a file."""

    def __init__(self, path, first, clock):
        path.write_bytes(first)
        self.path, self.reader, self.ranges = path, LogReader(path, clock=clock), []
        self.first = self.new()

    def new(self):
        text, buffer = b"", bytearray(1 << 16)
        while self.reader.pending() and (piece := self.reader.read_new(memoryview(buffer))):
            size = piece.size if piece.finished else buffer.rfind(b"\n", 0, piece.size) + 1
            text += buffer[:size]
            self.ranges += [(piece.offset, piece.offset + size)] if size else []
        return text

    def write_at(self, offset, data):
        """As NFS does it: neither the size nor the time need change."""
        status = self.path.stat()
        with self.path.open("r+b") as file:
            file.seek(offset)
            file.write(data)
        os.utime(self.path, ns=(status.st_atime_ns, status.st_mtime_ns))


@pytest.fixture
def follow(logs, clock):
    return lambda first: Lines(logs / "train.log", first, clock)


def test_lines_wait_for_the_text_of_a_hole_before_them(follow):
    log = follow(b"one\n")
    append(log.path, b"two\nth" + bytes(9) + b"five\n")
    assert log.new() == b"two\n"
    log.write_at(10, b"ree\nfour\n")
    assert log.new() == b"three\nfour\nfive\n"


def test_a_hole_that_is_filled_late_gives_its_lines_then_and_once(follow, clock):
    log = follow(b"one\n")
    append(log.path, bytes(10) + b"four\n" + bytes(5) + b"six\n")
    assert log.new() == b""
    clock.now += HOLD_SECONDS
    shown = log.new()
    assert shown == bytes(10) + b"four\n" + bytes(5) + b"six\n"
    log.write_at(4, b"two\nthree\n")
    assert (log.new(), log.new()) == (b"two\nthree\n", b"")
    assert log.reader.read(log.ranges) == [b"one\n", shown, b"two\nthree\n"]


@pytest.mark.parametrize("hidden", [b"2\n", b"two\nthree\n"])
def test_nuls_at_the_end_of_a_file_that_is_opened_may_become_text(follow, hidden):
    log = follow(steps(0, 99) + bytes(len(hidden)))
    log.write_at(len(log.first), hidden)
    assert (log.first, log.new()) == (steps(0, 99), hidden)


def test_a_slow_copy_over_the_log_gives_only_its_new_lines(follow, clock):
    log, text = follow(steps(0, 500)), steps(0, 500) + b"new\n"
    log.path.write_bytes(b"")
    for start in range(0, len(text) - 4, 3000):
        assert log.new() == b""
        clock.now += REFRESH_SECONDS / 2
        append(log.path, text[start : start + 3000])
    assert (log.new(), log.reader.problem) == (b"new\n", None)


def test_a_rerun_with_the_same_banner_is_shown_once_it_differs_or_stands_still(follow, clock):
    banner = steps(0, 30)
    log = follow(banner + steps(30, 900))
    log.path.write_bytes(banner + steps(30, 99, seed=1))
    assert log.new() == banner + steps(30, 99, seed=1)
    log.path.write_bytes(banner)
    assert log.new() == b""
    clock.now += REFRESH_SECONDS
    assert log.new() == banner


def test_a_log_that_is_moved_to_another_folder_is_followed_once_it_is_listed(follow, logs):
    log, (moved, other) = follow(b"one\n"), (logs / "old" / name for name in "ab")
    moved.parent.mkdir()
    append(log.path.rename(moved), b"two\n")
    other.write_bytes(b"one\n")
    assert (log.new(), log.reader.problem) == (b"", "No such file or directory")
    assert follow_renames([log.reader], [moved, other]) == {moved}
    assert (log.new(), log.reader.problem) == (b"two\n", None)


def test_a_log_can_be_renamed_and_deleted_while_we_have_it_open(logs):
    (logs / "训练.log").write_bytes(b"one\n")
    with open_regular(logs / "训练.log") as (file, _):
        (logs / "训练.log").rename(logs / "old.log").unlink()
        assert file.read() == b"one\n"


def test_a_long_line_is_read_by_its_ends_or_in_parts(logs):
    bar = b"".join(b"\r%d%% loss=0.5" % percent for percent in range(100))
    (log,) = load(write_logs(logs, {"train.log": b"short\n" + bar + b"\n"})).logs
    assert log.read_ends(np.arange(2), 20) == [b"short", bar[:10] + b" " + bar[-9:]]
    parts = list(log.parts_of(1, 100))
    assert b"".join(parts) == bar and all(len(part) <= 100 and part.endswith(b"\r") for part in parts[:-1])
