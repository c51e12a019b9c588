"""Read a log by offset, though its file is rotated, truncated or replaced meanwhile.

A log is a sequence of *generations*, each a file that only ever grew. Offsets run on from one to the
next. No file is kept open, so there may be more logs than descriptors, and a writer is never blocked.
"""

import os
import stat
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from io import FileIO
from pathlib import Path
from typing import NamedTuple

_PROOF_BYTES = 1024


def _read_at(file: FileIO, offset: int, size: int) -> bytes:
    file.seek(offset)
    return file.read(size) or b""


class Proof(NamedTuple):
    """The first and last bytes taken from a file. While it has both, it is the text that we indexed."""

    size: int = 0
    head: bytes = b""
    tail: bytes = b""

    def holds_in(self, file: FileIO) -> bool:
        if _read_at(file, 0, len(self.head)) != self.head:
            return False
        return (
            self.size <= len(self.head)
            or _read_at(file, self.size - len(self.tail), len(self.tail)) == self.tail
        )

    def extended(self, start: int, data: memoryview) -> "Proof":
        """With `data`, read at `start`, which is not past `size`."""
        new = data[self.size - start :]
        head = self.head + bytes(new[: _PROOF_BYTES - len(self.head)])
        return Proof(self.size + len(new), head, (self.tail + bytes(new[-_PROOF_BYTES:]))[-_PROOF_BYTES:])


@dataclass
class Generation:
    path: Path
    base: int = 0
    """The log's offset of this file's first byte."""
    proof: Proof = Proof()  # noqa: RUF009 - immutable
    inode: int | None = None
    retired: bool = False
    """Another file has, or will have, the log's name."""


class Piece(NamedTuple):
    """Bytes just read. They begin a line."""

    offset: int
    size: int
    finished: bool = True
    """False if the writer may yet add to the last line, which then comes again."""
    after_seam: bool = False
    """The first bytes of a later generation."""


class LogReader:
    """One thread calls `pending` and `read_new`; any may call `read`."""

    def __init__(self, path: Path, rotated: Sequence[Path] = ()) -> None:
        self.path = path
        self.problem: str | None = None
        self.missing = False
        self.modified_ns = 0
        self._queue = [*rotated, path]
        self._generations: list[Generation] = []
        self._next = 0
        """Where the first line that has not been handed over whole begins, in the last generation."""
        self._seen: tuple[int, int, int] | None = None
        self._begin_generation()

    def _begin_generation(self) -> None:
        last = self._generations[-1] if self._generations else None
        path = self._queue.pop(0) if self._queue else self.path
        self._generations.append(
            Generation(path, last.base + last.proof.size if last else 0, retired=bool(self._queue))
        )
        self._next, self._seen = 0, None

    def skip_to_end(self, keep_bytes: int) -> None:
        """For a preview: read only the last whole lines of the newest file."""
        self._queue, self._generations = [], [Generation(self.path)]
        with suppress(OSError), FileIO(self.path) as file:
            start = os.fstat(file.fileno()).st_size - keep_bytes
            if start > _PROOF_BYTES:
                self._next = start + _read_at(file, start, keep_bytes).find(b"\n") + 1
                tail = _read_at(file, self._next - _PROOF_BYTES, _PROOF_BYTES)
                self._generations[0].proof = Proof(self._next, _read_at(file, 0, _PROOF_BYTES), tail)

    def pending(self) -> int:
        """About how many bytes wait to be read; above 0 whenever `read_new` has work."""
        current = self._generations[-1]
        try:
            status = os.stat(current.path)  # noqa: PTH116 - pathlib doubles the cost of polling
        except OSError:
            return int(not self.missing or current.retired)
        if not current.retired and self._seen == (status.st_ino, status.st_size, status.st_mtime_ns):
            return 0
        return max(1, status.st_size - current.proof.size)

    @property
    def behind(self) -> bool:
        """The last read stopped short of the end."""
        return self._seen is None and not self.missing

    def read_new(self, into: memoryview) -> Piece | None:
        """Read on. A piece of size `len(into)` that is not finished means: try a larger buffer."""
        while True:
            current = self._generations[-1]
            try:
                piece = self._read_generation(current, into)
            except FileNotFoundError:
                if current.retired:
                    self._abandon(current)
                elif not self._find_elsewhere(current):
                    self.missing, self._seen = True, None
                    return None
                continue
            except OSError as error:
                self.problem, self.missing = error.strerror or str(error), True
                with suppress(OSError):
                    status = current.path.stat()
                    self._seen = (status.st_ino, status.st_size, status.st_mtime_ns)
                if current.retired:
                    self._abandon(current)
                    continue
                return None
            if piece is not None or (current is self._generations[-1] and not current.retired):
                return piece

    def _read_generation(self, current: Generation, into: memoryview) -> Piece | None:
        if not stat.S_ISREG(os.stat(current.path).st_mode):  # noqa: PTH116
            raise OSError("no longer a regular file")
        with FileIO(current.path) as file:
            status = os.fstat(file.fileno())
            self.problem, self.missing, self.modified_ns = None, False, status.st_mtime_ns
            replaced = current.inode not in (None, status.st_ino) and not current.retired
            if replaced and self._find_elsewhere(current, by_inode=True):
                return None
            file.seek(self._next)
            count = file.readinto(into) or 0
            # Checked after reading, so that a truncation between the two is noticed too.
            if self._next + count < min(
                current.proof.size, self._next + len(into)
            ) or not current.proof.holds_in(file):
                if current.retired or not self._find_elsewhere(current):
                    self._abandon(current)
                return None
        current.inode = status.st_ino
        at_end = count < len(into)
        self._seen = (status.st_ino, status.st_size, status.st_mtime_ns) if at_end else None
        return self._take(current, into[:count], at_end)

    def _take(self, current: Generation, data: memoryview, at_end: bool) -> Piece | None:
        start, whole = self._next, _whole_lines(data)
        if not at_end and not whole:
            return Piece(current.base + start, len(data), finished=False)
        size = len(data) if at_end else whole
        is_new = start + size > current.proof.size
        after_seam = current.proof.size == 0 and current.base > 0
        if is_new:
            current.proof = current.proof.extended(start, data[:size])
        self._next = start + whole
        sealed = at_end and current.retired
        if sealed:
            self._begin_generation()
        if not is_new:
            return None
        return Piece(current.base + start, size, sealed or size == whole, after_seam)

    def _abandon(self, current: Generation) -> None:
        current.retired = True
        self._begin_generation()

    def _find_elsewhere(self, generation: Generation, by_inode: bool = False) -> bool:
        """Look beside the log for its text: rotation renames or copies a file to a longer name."""
        taken = {each.path for each in self._generations[-1:] if each is not generation}
        try:
            names = sorted(entry.name for entry in os.scandir(self.path.parent) if entry.is_file())
        except OSError:
            return False
        for name in names:
            path = self.path.with_name(name)
            if path in (self.path, generation.path, *taken) or not is_rotation_of(name, self.path.name):
                continue
            with suppress(OSError), FileIO(path) as file:
                same_inode = os.fstat(file.fileno()).st_ino == generation.inode
                if (same_inode or (generation.proof.size and not by_inode)) and generation.proof.holds_in(
                    file
                ):
                    generation.path, generation.retired = path, True
                    return True
        return False

    def read(self, ranges: Sequence[tuple[int, int]]) -> list[bytes | None]:
        """The bytes from each start to its end, or None where they are no longer on disk."""
        found: list[bytes | None] = [None] * len(ranges)
        for generation in tuple(self._generations):
            base, end = generation.base, generation.base + generation.proof.size
            wanted = [
                (place, start, stop) for place, (start, stop) in enumerate(ranges) if base <= start < end
            ]
            if wanted and not self._read_from(generation, wanted, found):
                moved = Generation(generation.path, base, generation.proof, generation.inode)
                if self._find_elsewhere(moved):
                    self._read_from(moved, wanted, found)
        return found

    def _read_from(
        self, generation: Generation, wanted: list[tuple[int, int, int]], found: list[bytes | None]
    ) -> bool:
        with suppress(OSError), FileIO(generation.path) as file:
            texts = [_read_at(file, start - generation.base, stop - start) for _, start, stop in wanted]
            if generation.proof.holds_in(file):
                for (place, _, _), text in zip(wanted, texts, strict=True):
                    found[place] = text
                return True
        return False


def is_rotation_of(name: str, log_name: str) -> bool:
    """`train.log.1` and `train.log-20250314` are; `workerlog.10` is not one of `workerlog.1`."""
    return name.startswith(log_name) and name[len(log_name) : len(log_name) + 1] in (".", "-", "_", "~")


def _whole_lines(data: memoryview) -> int:
    """How many bytes lie up to and including the last newline."""
    end = len(data)
    while end:
        start = max(0, end - 4096)
        at = bytes(data[start:end]).rfind(b"\n")
        if at >= 0:
            return start + at + 1
        end = start
    return 0
