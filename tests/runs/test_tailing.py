"""Random writes, rotations and truncations, checked against a list of what was written."""

import io
import os
import random
import shutil
import threading

import numpy as np
import pytest

from paddlelogview.commands.choosing import Extent, LineChooser
from paddlelogview.commands.printing import LinePrinter
from paddlelogview.config.knowledge import load_knowledge
from paddlelogview.config.options import Options
from paddlelogview.index.indexer import Indexer
from paddlelogview.runs.assessor import Assessor
from paddlelogview.runs.run import Run
from paddlelogview.runs.selection import Query, Selection
from paddlelogview.sources.listing import LogFile
from support import append, write_logs

KNOWLEDGE = load_knowledge()
MARKERS = Assessor(Options()).markers


def print_new(chooser, snapshot, output):
    LinePrinter(snapshot, "raw").write(chooser.choose_new(snapshot, is_last=False), output)


class Reader:
    """An indexer on some files, polled by hand."""

    def __init__(self, *paths, block_bytes=512):
        self.indexer = Indexer(KNOWLEDGE.formats, MARKERS, tags_only=False, block_bytes=block_bytes)
        self.builders = self.indexer.track([LogFile(name=path.name, path=path) for path in paths])

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.indexer.close()

    def poll(self):
        self.indexer.poll()
        self.indexer.read(float("inf"))
        self.log = self.builders[0].snapshot()
        return self.log.read_lines(np.arange(len(self.log)))


class Model:
    """Does things to a log, and remembers which of its files each line went to, in the order of reading."""

    def __init__(self, folder, rng):
        self.folder, self.path, self.rng = folder, folder / "train.log", rng
        self.texts, self.lost, self.moved = [b""], set(), {}
        self.late = []
        """Each line that was added to a renamed file: its place among the others, that file, its text."""
        self.unwritten, self.line_count = b"", 0
        folder.mkdir()

    def _line(self):
        self.line_count += 1
        return f"{self.line_count:05} 已加载 {'x' * self.rng.choice([0, 9, 700])}\n".encode()

    def _next_bytes(self):
        self.unwritten += b"".join(self._line() for _ in range(self.rng.choice([1, 1, 3, 40])))
        cut = self.rng.choice([len(self.unwritten), self.rng.randint(8, len(self.unwritten))])
        data, self.unwritten = self.unwritten[:cut], self.unwritten[cut:]
        self.texts[-1] += data
        return data

    def write(self):
        append(self.path, self._next_bytes())

    def write_over_nfs(self, poll):
        start, data = len(self.texts[-1]), self._next_bytes()
        first = self.rng.randrange(len(data) - 4)
        last = self.rng.randint(first + 4, len(data))
        append(self.path, data[:first] + bytes(last - first) + data[last:])
        poll()
        with self.path.open("r+b") as file:
            file.seek(start + first)
            file.write(data[first:last])

    def refresh(self, poll):
        """As `cp` and `scp` do."""
        self._next_bytes()
        cut = self.rng.choice([0, self.rng.randint(8, len(self.texts[-1]))])
        self.path.write_bytes(self.texts[-1][:cut])
        poll()
        append(self.path, self.texts[-1][cut:])

    def write_late(self, poll):
        """A writer still has the last renamed file open."""
        if (number := len(self.texts) - 2) in self.moved and self.texts[-1] and self.texts[number]:
            whole_lines = sum(len(text.splitlines()) for text in self.texts[:-1]) + self.texts[-1].count(
                b"\n"
            )
            self.late.append((whole_lines + len(self.late), number, line := self._line()))
            append(self.moved[number], line)
            poll()

    def _next_file(self):
        self.texts.append(b"")
        self.unwritten = b""

    def _shift_older_files(self):
        for number in range(len(self.texts), 0, -1):
            if (older := self.folder / f"train.log.{number}").exists():
                older.rename(self.folder / f"train.log.{number + 1}")

    def _move_to(self, name):
        self.moved[len(self.texts) - 1] = self.path.rename(self.folder / name)
        self._next_file()

    def rename(self):
        if self.path.exists():
            self._shift_older_files()
            self._move_to("train.log.1")

    def rename_freely(self, _):
        if self.texts[-1]:
            self._move_to(f"train_old{len(self.texts)}.log")

    def copytruncate(self):
        if self.path.exists():
            self._shift_older_files()
            shutil.copyfile(self.path, self.folder / "train.log.1")
            self.path.write_bytes(b"")
            self._next_file()

    def truncate(self, _):
        self.path.write_bytes(b"")
        self.lost.add(len(self.texts) - 1)
        self._next_file()

    def delete(self, _):
        self.path.unlink(missing_ok=True)
        self.lost.add(len(self.texts) - 1)
        self._next_file()

    def vanish(self, poll):
        away = self.folder.rename(self.folder.with_name("away"))
        assert set(poll()) <= {None}
        away.rename(self.folder)

    def expected(self):
        lines = [(number, line) for number, text in enumerate(self.texts) for line in text.splitlines()]
        for place, number, line in self.late:
            lines.insert(place, (number, line.rstrip(b"\n")))
        return [None if number in self.lost else line for number, line in lines]


AT_ANY_TIME = ["write"] * 6 + ["rename", "copytruncate"]
AFTER_A_POLL = [
    "truncate",
    "delete",
    "vanish",
    "write_over_nfs",
    "refresh",
    "rename_freely",
    *["write_late"] * 3,
]


@pytest.mark.parametrize("seed", range(60))
def test_every_line_is_kept_once_or_known_to_be_gone(tmp_path, seed):
    rng = random.Random(seed)
    model = Model(tmp_path / "logs", rng)
    with Reader(model.path) as reader:
        reader.poll()
        for _ in range(50):
            if rng.random() < 0.6:
                getattr(model, rng.choice(AT_ANY_TIME))()
            else:
                assert reader.poll() == model.expected()
                getattr(model, rng.choice(AFTER_A_POLL))(reader.poll)
        assert reader.poll() == model.expected()
        ends = np.cumsum([len(text.splitlines()) for text in model.texts if text])
        assert model.late or reader.log.seams == tuple(ends[:-1])


@pytest.mark.parametrize("encoding", ["utf-8", "gb18030"])
@pytest.mark.parametrize("name", ["train.log.1", "train_old.log", "old/train.log"])
def test_a_renamed_log_that_is_still_written_to_is_not_listed_again(tmp_path, name, encoding):
    def write(path, *seconds):
        append(
            path,
            "".join(f"2025-03-14 09:00:{each:02} 正在加载训练数据\n" for each in seconds).encode(encoding),
        )

    path, old = tmp_path / "train.log", tmp_path / name
    old.parent.mkdir(exist_ok=True)
    write(path, 1, 2)
    output = io.BytesIO()
    chooser = LineChooser(Query(), Extent())
    with Run([str(tmp_path)]) as run:
        for step in (lambda: None, lambda: write(path.rename(old), 3), lambda: write(path, 4, 5)):
            step()
            print_new(chooser, run.load(), output)
        write(old, 6)
        snapshot = run.load()
        print_new(chooser, snapshot, output)
    assert [line[17:19] for line in output.getvalue().splitlines()] == [b"%02d" % n for n in range(1, 7)]
    assert ([log.name for log in snapshot.logs], snapshot.verdict.warnings) == (["train.log"], ())


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_log_whose_folder_is_gone_is_not_taken_for_silent(tmp_path, encoding):
    def cannot_read(snapshot):
        return bool(snapshot.logs[0].reader.problem or snapshot.listing.gaps)

    logs = write_logs(tmp_path / "logs", {"train.log": "step 1 of many\n".encode(encoding)})
    os.utime(logs / "train.log", (1e9, 1e9))
    with Run([str(logs)]) as run:
        assert run.load().logs[0].modified == 1e9
        logs.rename(tmp_path / "away")
        assert cannot_read(run.load())
        (tmp_path / "away").rename(logs)
        assert not cannot_read(run.load())


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot rename a file that its writer holds open")
def test_writer_that_keeps_the_renamed_file_open_is_still_followed(tmp_path):
    path = tmp_path / "train.log"
    with path.open("wb", buffering=0) as old, Reader(path) as reader:
        old.write(b"one\n")
        reader.poll()
        path.rename(tmp_path / "train.log.1")
        path.touch()
        reader.poll()
        old.write(b"two\n")
        assert reader.poll() == [b"one", b"two"]
        old.write(b"three\n")
        path.write_bytes(b"four\n")
        assert reader.poll() == [b"one", b"two", b"three", b"four"]


def test_regrown_file_with_the_same_banner_is_not_shown_as_the_old_text(tmp_path):
    path, banner = tmp_path / "train.log", b"banner\n" * 300
    path.write_bytes(banner + b"old\n")
    with Reader(path) as reader:
        reader.poll()
        path.write_bytes(banner + b"new\nlonger\n")
        assert reader.poll() == [None] * 301 + [b"banner"] * 300 + [b"new", b"longer"]


def test_flooding_file_does_not_starve_another(tmp_path):
    write_logs(tmp_path, {"flood": "line\n" * 100_000, "quiet": "line\n"})
    with Reader(tmp_path / "flood", tmp_path / "quiet") as reader:
        reader.indexer.poll()
        reader.indexer.read(0)
        reader.indexer.read(0)
        flood, quiet = (len(builder.snapshot()) for builder in reader.builders)
    assert (quiet, flood < 1000) == (1, True)


@pytest.mark.skipif(os.name == "nt", reason="needs a limit on descriptors")
def test_more_files_than_descriptors(tmp_path):
    import resource

    write_logs(tmp_path, {f"workerlog.{rank}": f"rank {rank}\n" for rank in range(400)})
    limits = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (200, limits[1]))
    try:
        with Run([str(tmp_path)]) as run:
            snapshot = run.load()
            texts = snapshot.read(Selection(Query()).update(snapshot))
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, limits)
    assert sorted(texts) == sorted(b"rank %d" % rank for rank in range(400))


class Follower:
    def __init__(self, folder):
        self.stop = threading.Event()
        self.timer = threading.Timer(60, self.stop.set)
        self.run = Run([str(folder)])
        self.snapshots = self.run.follow(self.stop)

    def __enter__(self):
        self.timer.start()
        return self

    def __exit__(self, *_):
        self.timer.cancel()
        self.snapshots.close()
        self.run.close()

    def until(self, condition):
        return next(snapshot for snapshot in self.snapshots if condition(snapshot))


@pytest.mark.parametrize("events", [True, False], ids=["with events", "polling alone"])
def test_empty_folder_gains_files_and_then_a_failure(tmp_path, monkeypatch, events):
    if not events:
        monkeypatch.setattr("paddlelogview.sources.local.watching.FolderWatcher.watch", lambda *_: None)
    with Follower(tmp_path) as follower:
        assert follower.until(lambda _: True).logs == ()
        write_logs(tmp_path, {f"log/workerlog.{rank}": "starting\n" for rank in (0, 1)})
        assert follower.until(lambda snapshot: sum(map(len, snapshot.logs)) == 2).verdict.outcome == "ok"
        with (tmp_path / "log/workerlog.1").open("a") as file:
            file.write('Traceback (most recent call last):\n  File "t.py", line 1, in f\nValueError: bad\n')
        failed = follower.until(lambda snapshot: snapshot.verdict.outcome == "failed")
    assert failed.verdict.first_failure.rank == 1


def test_half_written_line_is_shown_then_replaced_and_printed_once(tmp_path):
    path, text = tmp_path / "workerlog.0", "one\n第二\n".encode()
    path.write_bytes(text[:5])
    selection, output = Selection(Query()), io.BytesIO()
    chooser = LineChooser(Query(), Extent())
    with Follower(tmp_path) as follower:
        early = follower.until(lambda _: True)
        assert early.read(selection.update(early)) == [b"one", text[4:5]]
        print_new(chooser, early, output)
        with path.open("ab") as file:
            file.write(text[5:])
        late = follower.until(lambda snapshot: not snapshot.logs[0].unfinished)
        assert late.read(selection.update(late)) == text.splitlines()
        print_new(chooser, late, output)
    assert output.getvalue() == text


def test_big_run_shows_its_ends_first(tmp_path, monkeypatch):
    monkeypatch.setattr("paddlelogview.runs.run._PREVIEW_ABOVE_BYTES", 1 << 20)
    steps = "".join(f"step {step} of the training\n" for step in range(100_000))
    failure = 'Traceback (most recent call last):\n  File "t.py", line 1, in f\nValueError: bad\n'
    write_logs(tmp_path, {"workerlog.0": steps + failure})
    with Follower(tmp_path) as follower:
        preview = follower.until(lambda _: True)
        whole = follower.until(lambda snapshot: not snapshot.preview)
        shown = preview.read(Selection(Query()).update(preview))
    assert preview.preview and preview.progress < 1 and preview.verdict.confidence != "high"
    assert shown == (steps + failure).encode().splitlines()[-len(shown) :]
    assert (len(whole.logs[0]), whole.progress, whole.epoch != preview.epoch) == (100_003, 1, True)


def test_a_run_of_many_files_is_previewed_from_some_and_judged_from_all(tmp_path, monkeypatch):
    monkeypatch.setattr("paddlelogview.runs.run._PREVIEW_ABOVE_BYTES", 0)
    failure = 'Traceback (most recent call last):\n  File "t.py", line 1, in f\nValueError: bad\n'
    write_logs(tmp_path, {f"workerlog.{rank}": "step\n" + failure * (rank == 199) for rank in range(200)})
    with Follower(tmp_path) as follower:
        preview = follower.until(lambda _: True)
        whole = follower.until(lambda snapshot: not snapshot.preview)
    assert (len(preview.logs), len(whole.logs), whole.verdict.first_failure.rank) == (64, 200, 199)
