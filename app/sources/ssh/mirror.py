"""Keep local copies of a host's logs, doing to them what happens to the originals.

A copy only ever holds a prefix of its original, so a transfer that is cut off resumes from the copy's size.
"""

import itertools
import re
import shutil
import sys
import time
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from ...base.plain_text import natural_order
from ..generations import PROOF_BYTES
from ..holes import NUL_RUN
from ..opening import open_regular, read_at
from .link import Link
from .listing import RemoteFile

_OVERLAP_BYTES = 256
"""Each request begins this far back: if those bytes have changed, the file was truncated or replaced."""
_UNSURE_SECONDS = 62.0
"""A listing gives times to the minute, so for this long a file may change without its listing."""
_CHECK_SECONDS, _CHECKS_PER_ROUND, _MOST_HOLES = 1.0, 32, 8


@dataclass(eq=False)
class Copy:
    name: bytes
    """The original's path on the host."""
    entry: RemoteFile
    path: Path
    """In the staging folder until it is published."""
    size: int = 0
    last_bytes: bytes = b""
    synced: RemoteFile | None = None
    """The original as it was listed when the copy last caught up."""
    doubted: bool = False
    """The original is other text now. The next listing shows where ours went, if anywhere."""
    retries: int = 0
    """How many copies of this name in a row were doubted before they had caught up."""
    problem: str | None = None
    """Why the original cannot be read."""
    skipped: str | None = None
    holes: list[int] = field(default_factory=list)
    """Where runs of NULs begin, which NFS may yet fill."""
    changed_at: float = 0.0
    checked_at: float = 0.0

    @property
    def local_name(self) -> str:
        """Not `os.fsdecode`, which on Windows raises for a name that is not UTF-8."""
        return self.name.decode(sys.getfilesystemencoding(), "surrogateescape")

    @property
    def wanting(self) -> bool:
        return self.synced != self.entry and not self.doubted and not self.skipped

    def needs_check(self, now: float) -> bool:
        if not self.size or self.synced != self.entry or self.doubted:
            return False
        is_quiet = now > self.changed_at + _CHECK_SECONDS  # A fetch has just checked its end.
        is_unsure = self.checked_at < min(now - _CHECK_SECONDS, self.changed_at + _UNSURE_SECONDS)
        return is_unsure and (is_quiet or bool(self.holes))


class Mirror:
    def __init__(self, staging: Path) -> None:
        self.copies: dict[bytes, Copy] = {}
        self._staging = staging
        self._numbers = itertools.count()

    def match(self, entries: dict[bytes, RemoteFile]) -> list[Copy]:
        """The copy of each listed file. Those of deleted files are kept, so that their text stays."""
        # An empty copy cannot prove what it is a copy of: the log may have been filled and rotated since.
        for name, copy in list(self.copies.items()):
            if not copy.size and copy.synced and copy.entry != entries.get(name):
                self._discard(self.copies.pop(name))
        self._follow_renames(entries)
        for name, entry in sorted(entries.items(), reverse=True):  # `log.1` is seeded before `log` is reset
            known = self.copies.get(name)
            if known and not known.doubted and not (known.skipped and known.entry.inode != entry.inode):
                known.entry = entry
                continue
            retries = 0 if known is None else 1 if known.synced else known.retries + 1
            copy = Copy(name, entry, self._staged_path(), retries=retries)
            copy.path.touch()
            if known is None or known.synced:  # Else it was seeded already, and wrongly.
                self._seed(copy)
            self._discard(known)
            self.copies[name] = copy
        return [self.copies[name] for name in sorted(entries)]

    def _follow_renames(self, entries: dict[bytes, RemoteFile]) -> None:
        def in_place(name: bytes) -> bool:
            return (
                name in entries
                and name in self.copies
                and entries[name].inode == self.copies[name].entry.inode
            )

        new_names = {entry.inode: name for name, entry in entries.items() if not in_place(name)}
        moved = [
            name for name, copy in self.copies.items() if not in_place(name) and copy.entry.inode in new_names
        ]
        for copy in [self.copies.pop(name) for name in moved]:
            copy.name, copy.doubted = new_names[copy.entry.inode], False
            copy.synced = None  # It may have been truncated and regrown to its size before it was renamed.
            self._discard(self.copies.get(copy.name))
            self.copies[copy.name] = copy

    def _seed(self, copy: Copy) -> None:
        """After copytruncate, most of the new file is here already. The overlap proves it, or not."""
        for separator in re.finditer(rb"[._-](?=[^/]*$)", copy.name):
            log = self.copies.get(copy.name[: separator.start()])
            if log and not log.skipped and _OVERLAP_BYTES < log.size <= copy.entry.size:
                shutil.copyfile(log.path, copy.path)
                copy.size, copy.last_bytes = log.size, log.last_bytes
                log.synced = copy.entry  # Look at the log again, though it may have regrown to its size.

    def _staged_path(self) -> Path:
        return self._staging / str(next(self._numbers))

    def is_staged(self, copy: Copy) -> bool:
        return copy.path.parent == self._staging

    def _discard(self, copy: Copy | None) -> None:
        if copy and self.is_staged(copy):
            copy.path.unlink(missing_ok=True)

    def fetch(self, link: Link, wanted: Iterable[tuple[Copy, int]]) -> None:
        """Bring each copy up to that size, or to the size that was listed."""
        goals = [(copy, max(copy.size, min(goal, copy.entry.size))) for copy, goal in wanted if copy.wanting]
        if not goals:
            return
        link.send(
            (
                "part",
                copy.name,
                copy.size - len(copy.last_bytes) + 1,
                max(1, goal - copy.size + len(copy.last_bytes)),
                # With no overlap to prove it, the inode tells that the file was not rotated just now.
                "" if copy.size or copy.retries > 1 else copy.entry.inode,
            )
            for copy, goal in goals
        )
        for copy, goal in goals:
            whole = self._receive(link, copy, keep=goal > 0) and copy.size >= goal
            reason = link.errors.rpartition(": ")[2].strip()
            failed = reason and (not whole or not goal) and not reason.startswith("No such file")
            copy.problem = reason if failed else None
            copy.doubted = not whole and not failed
            if whole and not failed and copy.size >= copy.entry.size:
                copy.synced, copy.changed_at = copy.entry, time.monotonic()

    def check(self, link: Link, copies: Iterable[Copy]) -> None:
        """Doubt the copies whose originals were rewritten, or had a hole filled, at the same size."""
        now = time.monotonic()
        due = [copy for copy in copies if copy.needs_check(now)]
        due = sorted(due, key=lambda copy: copy.checked_at)[:_CHECKS_PER_ROUND]
        probes = [
            (copy, offset, min(PROOF_BYTES, copy.size - offset))
            for copy in due
            for offset in {0, max(0, copy.size - PROOF_BYTES), *copy.holes}
        ]
        link.send(("part", copy.name, offset + 1, size, "") for copy, offset, size in probes)
        for copy, offset, size in probes:
            theirs, copy.checked_at = b"".join(link.reply()), now
            with open_regular(copy.path) as (file, _):
                differs = theirs != read_at(file, offset, size)
            if differs and link.errors:
                copy.synced = None  # The next fetch tells why it cannot be read.
            elif differs:
                copy.doubted = True

    def _receive(self, link: Link, copy: Copy, keep: bool) -> bool:
        """Whether the reply continues the copy. Without `keep`, it only shows that the file can be read."""
        expected, matches = copy.last_bytes, True
        with copy.path.open("ab") as file:
            for chunk in link.reply():
                overlap, new = chunk[: len(expected)], chunk[len(expected) :]
                matches = matches and expected.startswith(overlap)
                expected = expected[len(overlap) :]
                if matches and new and keep:
                    if run := NUL_RUN.search(new):
                        copy.holes = [*copy.holes, copy.size + run.start()][-_MOST_HOLES:]
                    file.write(new)
                    copy.size += len(new)
                    copy.last_bytes = (copy.last_bytes + new[-_OVERLAP_BYTES:])[-_OVERLAP_BYTES:]
        return matches and not expected

    def publish(self, places: dict[Copy, Path]) -> None:
        """Move caught-up copies to their names. A reader must find `log.1` whole by the time `log` is new."""
        moving = {copy: place for copy, place in places.items() if copy.path != place}
        in_the_way = {copy.path: copy for copy in moving}
        for copy, place in sorted(moving.items(), key=lambda move: natural_order(str(move[1])), reverse=True):
            if (other := in_the_way.get(place)) and other.path == place:
                other.path = place.replace(self._staged_path())
            _clear_the_way(place)
            copy.path = copy.path.replace(place)


def _clear_the_way(place: Path) -> None:
    """What was a file on the host may be a folder now, or the other way round."""
    if place.is_dir():
        shutil.rmtree(place)
    if blocker := next((parent for parent in place.parents if parent.is_file()), None):
        blocker.unlink()
    place.parent.mkdir(parents=True, exist_ok=True)
