"""A generation is one file's worth of a log: bytes that were only ever appended to."""

import os
import re
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from io import FileIO
from pathlib import Path
from typing import NamedTuple, Self

PROOF_BYTES = 1024
_ROTATION_SUFFIX = re.compile(r"[._-](?:(\d{1,4})|\d[\d_.T:-]+|old|bak|prev)")


def read_at(file: FileIO, offset: int, size: int) -> bytes:
    file.seek(offset)
    return file.read(size) or b""


@contextmanager
def open_regular(path: Path) -> Iterator[tuple[FileIO, os.stat_result]]:
    """Raises OSError for a pipe, which a plain open would wait on."""
    with FileIO(path, opener=lambda name, flags: os.open(name, flags | getattr(os, "O_NONBLOCK", 0))) as file:
        status = os.fstat(file.fileno())
        if not stat.S_ISREG(status.st_mode):
            raise OSError("not a regular file")
        yield file, status


class Proof(NamedTuple):
    """The first and last bytes taken from a file. While it has both, it is the text that we indexed."""

    size: int = 0
    head: bytes = b""
    tail: bytes = b""

    @classmethod
    def of(cls, file: FileIO, size: int) -> Self:
        length = min(size, PROOF_BYTES)
        return cls(size, read_at(file, 0, length), read_at(file, size - length, length))

    def holds_in(self, file: FileIO) -> bool:
        if read_at(file, 0, len(self.head)) != self.head:
            return False
        return self.size <= PROOF_BYTES or read_at(file, self.size - PROOF_BYTES, PROOF_BYTES) == self.tail

    def extended(self, start: int, data: memoryview) -> "Proof":
        """With `data`, read at `start`, which is not past `size`."""
        new = data[self.size - start :]
        head = self.head + bytes(new[: PROOF_BYTES - len(self.head)])
        return Proof(self.size + len(new), head, (self.tail + bytes(new[-PROOF_BYTES:]))[-PROOF_BYTES:])


@dataclass
class Generation:
    path: Path
    """Where it was last seen."""
    base: int = 0
    """The log's offset of its first byte."""
    proof: Proof = field(default_factory=Proof)
    inode: int | None = None

    def find_among(self, paths: list[Path], by_content: bool = True) -> Path | None:
        """Rotation renames a file, which keeps its inode, or copies it, which keeps only its text."""
        copy = None
        for path in paths:
            with suppress(OSError), open_regular(path) as (file, status):
                if self.proof.holds_in(file):
                    if status.st_ino == self.inode:
                        return path
                    copy = copy or path
        return copy if by_content and self.proof.size else None


def rotations_of(log: Path) -> list[Path]:
    """The files beside a log that are named as its older parts, oldest first."""
    found = []
    with suppress(OSError), os.scandir(log.parent) as entries:
        for name in (entry.name for entry in entries if entry.name.startswith(log.name)):
            if suffix := _ROTATION_SUFFIX.fullmatch(name, len(log.name)):
                found.append((-int(suffix[1] or 0), name))
    return [log.with_name(name) for _, name in sorted(found)]
