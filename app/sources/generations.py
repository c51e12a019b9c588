"""A generation is one file's worth of a log: bytes that were only ever appended to."""

import os
import re
from contextlib import suppress
from dataclasses import dataclass, field
from io import FileIO
from pathlib import Path
from typing import NamedTuple, Self

from .holes import Holes
from .opening import open_regular, read_at

PROOF_BYTES = 1024
_SAMPLE_BYTES = 64
_ROTATION_SUFFIX = re.compile(r"[._-](?:(\d{1,4})|\d[\d_.T:-]+|old|bak|prev)")


class Proof(NamedTuple):
    """The first and last bytes taken from a file. While it has both, it is the text that we indexed."""

    size: int = 0
    head: bytes = b""
    tail: bytes = b""
    samples: tuple[bytes, ...] = ()
    """A few bytes from offsets that double, to know a part of the text by."""

    @classmethod
    def of(cls, file: FileIO, size: int) -> Self:
        length = min(size, PROOF_BYTES)
        return cls(size, read_at(file, 0, length), read_at(file, size - length, length))

    def holds_in(self, file: FileIO) -> bool:
        if not _is_at(file, 0, self.head):
            return False
        return self.size <= PROOF_BYTES or _is_at(file, self.size - PROOF_BYTES, self.tail)

    def begins_in(self, file: FileIO, size: int) -> bool:
        """Whether this shorter file has the same text as far as it goes."""
        places = [(0, self.head), *((PROOF_BYTES << n, each) for n, each in enumerate(self.samples))]
        places.append((self.size - len(self.tail), self.tail))
        return all(_is_at(file, offset, text[: size - offset]) for offset, text in places if offset < size)

    def extended(self, start: int, data: memoryview) -> "Proof":
        """With `data`, read at `start`, which is not past `size`."""
        new, samples = data[self.size - start :], self.samples
        while (at := (PROOF_BYTES << len(samples)) - self.size) < len(new):
            samples += (bytes(new[at : at + _SAMPLE_BYTES]) if at >= 0 else b"",)
        head = self.head + bytes(new[: PROOF_BYTES - len(self.head)])
        tail = (self.tail + bytes(new[-PROOF_BYTES:]))[-PROOF_BYTES:]
        return Proof(self.size + len(new), head, tail, samples)


def _is_at(file: FileIO, offset: int, text: bytes) -> bool:
    """Whether the file has the text there. A NUL in it may have become any byte since."""
    found = read_at(file, offset, len(text))
    if found == text or len(found) < len(text):
        return found == text
    return all(old in (0, new) for old, new in zip(text, found, strict=True))


@dataclass(eq=False)
class Generation:
    path: Path
    """Where it was last seen."""
    proof: Proof = field(default_factory=Proof)
    inode: int | None = None
    next_line: int = 0
    """The offset in the file of the first line that has not been handed over whole."""
    holes: Holes = field(default_factory=Holes)

    def find_among(self, paths: list[Path], by_content: bool = True) -> Path | None:
        """Where it is now. Rotation renames a file, which keeps its inode, or copies it."""
        copy = None
        for path in paths:
            with suppress(OSError), open_regular(path) as (file, status):
                if self.proof.holds_in(file):
                    if status.st_ino == self.inode:
                        return path
                    copy = copy or path
        return copy if by_content and self.proof.size else None

    def find_beside(self, log: Path) -> Path | None:
        """Where it has gone in the folder of `log`: to any name if renamed, or to a rotation's if copied."""
        places = rotations_of(log)
        if self.proof.size:  # The inode alone could be another file's by now.
            with suppress(OSError), os.scandir(log.parent) as entries:
                places += [log.with_name(entry.name) for entry in entries if entry.inode() == self.inode]
        return self.find_among([path for path in places if path != self.path])


def rotations_of(log: Path) -> list[Path]:
    """The files beside a log that are named as its older parts, oldest first."""
    found = []
    with suppress(OSError), os.scandir(log.parent) as entries:
        for name in (entry.name for entry in entries if entry.name.startswith(log.name)):
            if suffix := _ROTATION_SUFFIX.fullmatch(name, len(log.name)):
                found.append((-int(suffix[1] or 0), name))
    return [log.with_name(name) for _, name in sorted(found)]
