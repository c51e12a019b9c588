"""Write the logs of an archive into a scratch folder, within limits."""

import os
import re
import shutil
import threading
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from ...base import limits
from ...base.phrases import Phrase
from ..local.roots import ARCHIVE_SUFFIX
from ..scratch import needing_room, place_in
from ..triage import HEAD_BYTES, reason_not_to_copy
from .reading import ArchiveMember, ArchiveReader

UNPACKED_BYTES = 32 << 30
"""Of all the archives of a run together."""
_MOST_STAND_INS = 1000
_MEANINGFUL_FOLDER = re.compile(r"(?:.*(?:rank|node|host|worker|attempt)[._-]?)?\d+|\.?", re.IGNORECASE)


class Unpacked(NamedTuple):
    folder: Path
    size: int
    top: str | None
    """A folder that holds all the rest and whose name tells nothing about them."""
    problem: str | None


class _LimitReached(Exception):
    pass


def unpack(
    archive: Path, folder: Path, used_bytes: int, stop: threading.Event, encoding: str | None = None
) -> Unpacked:
    reader, writer = ArchiveReader(archive), _Writer(folder, used_bytes, stop, encoding)
    tops = set()
    try:
        for member in reader.members():
            name = member.name or ARCHIVE_SUFFIX.sub("", archive.name)
            if not name.startswith(("__MACOSX/", "._")):
                tops.add(name.partition("/")[0] if "/" in name else "")
                writer.add(name, member)
    except _LimitReached as limit:
        writer.problem = limit.args[0]
    if reader.problem and not writer.size:  # An empty log would pass for a quiet one.
        shutil.rmtree(folder)
        folder.mkdir()
    top = tops.pop() if len(tops) == 1 else ""
    plain = not _MEANINGFUL_FOLDER.fullmatch(top) and (folder / top).is_dir() and top != ".."
    return Unpacked(folder, writer.size, top if plain else None, writer.problem or reader.problem)


class _Writer:
    def __init__(self, folder: Path, used_bytes: int, stop: threading.Event, encoding: str | None) -> None:
        self.size = 0
        self.problem: str | None = None
        self._folder, self._stop, self._encoding = folder, stop, encoding
        self._room = UNPACKED_BYTES - used_bytes
        self._members = self._logs = self._stand_ins = 0

    def add(self, name: str, member: ArchiveMember) -> None:
        self._members += 1
        if self._members > limits.FOLDER_ENTRIES or self._logs >= limits.LOG_FILES or self._stop.is_set():
            raise _LimitReached(Phrase("unpacking stopped after {count} files", count=self._members - 1))
        head = b""
        while len(head) < HEAD_BYTES and (chunk := next(member.chunks, b"")):
            head += chunk
        chunks: Iterator[bytes] = chain([head], member.chunks)
        if reason_not_to_copy(name, head, encoding=self._encoding):
            # Its first bytes are enough to have it listed as skipped, with the reason.
            self._stand_ins += 1
            chunks = iter([head[:HEAD_BYTES]])
            if self._stand_ins > _MOST_STAND_INS:
                return
        else:
            self._logs += 1
        path = place_in(self._folder, name)
        try:
            with needing_room():
                self._write(path, chunks)
        except OSError as error:
            self.problem = f"{name[:200]}: {error.strerror}"
        if member.modified:
            with suppress(OSError, OverflowError, ValueError):
                os.utime(path, (member.modified, member.modified))

    def _write(self, path: Path, chunks: Iterator[bytes]) -> None:
        if len(path.parts) > len(self._folder.parts) + limits.FOLDER_DEPTH:
            raise OSError(None, Phrase("too many levels of folders"))
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("wb") as file:
            for chunk in chunks:
                self.size += file.write(chunk[: max(0, self._room - self.size)])
                if self.size >= self._room or self._stop.is_set():
                    raise _LimitReached(
                        Phrase(
                            "unpacking stops at {limit} GB; unpack it yourself", limit=UNPACKED_BYTES >> 30
                        )
                    )
