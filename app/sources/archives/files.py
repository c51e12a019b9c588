"""Local files, with the archives among them read as if they had been unpacked where they lie."""

import os
import shutil
import threading
import time
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from ...base.phrases import Phrase
from ...config.options import Options
from ..listing import Listing, Skipped
from ..local.files import LocalFiles
from ..local.roots import readable_name
from ..scratch import Scratch
from ..triage import reason_not_to_unpack

if TYPE_CHECKING:
    from .unpacking import Unpacked

_MOST_NESTED = 3
_REST_SECONDS = 2.0
"""An archive that changes while it is tailed is unpacked again once it has been left alone this long."""

_Stamp = tuple[int, int]


@dataclass
class _Archive:
    stamp: _Stamp
    depth: int
    job: "Future[Unpacked] | None" = None
    unpacked: "Unpacked | None" = None
    skipped: str | None = None
    changing: tuple[_Stamp, float] | None = None


class Files:
    """Lists local logs and those in archives. Use it from one thread; it unpacks on another."""

    def __init__(self, paths: Sequence[str], options: Options, scratch: Scratch, *, required: bool) -> None:
        self._paths, self._options, self._scratch = paths, options, scratch
        self._folders: dict[Path, Path] = {}
        self._archives: dict[Path, _Archive] = {}
        self._local = self._new_local(required)
        self._opened = False
        self._used_bytes = 0
        self._stop = threading.Event()
        self._pool = ThreadPoolExecutor(1, "unpack")

    def _new_local(self, required: bool) -> LocalFiles:
        return LocalFiles(
            self._paths, self._options, self._scratch.new_folder, unpacked=self._folders, required=required
        )

    def close(self) -> None:
        self._stop.set()
        self._pool.shutdown(cancel_futures=True)

    @property
    def awaits_logs(self) -> bool:
        """There is a folder in which some may yet appear."""
        return any(Path(path).expanduser().is_dir() for path in self._paths)

    def refresh(self, following: bool) -> Listing:
        for path, archive in self._archives.items():
            if archive.job and archive.job.done():
                self._take(path, archive, archive.job.result())
        busy = any(archive.job for archive in self._archives.values())
        if busy and not self._opened:
            return self._waiting()
        listing = self._local.refresh()
        named = set(map(Path, listing.roots)) if listing.archives else set()
        for path in listing.archives:
            self._examine(path, path in named)
        busy = any(archive.job for archive in self._archives.values())
        if not self._opened:
            if busy:
                return self._waiting()
            self._opened = True
            if self._folders:  # Begin again, now that every part of each rotated set is there.
                self._local = self._new_local(False)
                listing = self._local.refresh()
        if not self._archives:
            return listing
        closed = bool(named) and named <= self._archives.keys() and not busy
        return self._with_remarks(replace(listing, fetching=busy and not following, closed=closed))

    def _waiting(self) -> Listing:
        sizes = [(archive.stamp[0], archive.job is None) for archive in self._archives.values()]
        done = sum(size for size, finished in sizes if finished)
        return Listing(fetching=True, fetched=done / max(1, sum(size for size, _ in sizes)))

    def _examine(self, path: Path, named: bool) -> None:
        try:
            status = os.stat(path)  # noqa: PTH116 - pathlib doubles the cost of polling
        except OSError:
            return
        stamp, archive = (status.st_size, status.st_mtime_ns), self._archives.get(path)
        if archive is None:
            outer = (
                each
                for each in self._archives.values()
                if each.unpacked and each.unpacked.folder in path.parents
            )
            archive = self._archives[path] = _Archive(
                stamp, 1 + max((each.depth for each in outer), default=0)
            )
        elif archive.stamp == stamp or archive.job:
            return
        elif not archive.changing or archive.changing[0] != stamp:
            archive.changing = stamp, time.monotonic()
            return
        elif time.monotonic() - archive.changing[1] < _REST_SECONDS:
            return
        archive.stamp = stamp
        archive.skipped = None if named else reason_not_to_unpack(path.name, status.st_size)
        if archive.depth > _MOST_NESTED:
            archive.skipped = Phrase(
                "an archive inside others, past the limit of {limit} levels; unpack it yourself",
                limit=_MOST_NESTED,
            )
        if not archive.skipped:
            archive.job = self._pool.submit(self._unpack, path, archive.unpacked)

    def _unpack(self, path: Path, earlier: "Unpacked | None") -> "Unpacked":
        from .unpacking import unpack

        self._used_bytes -= earlier.size if earlier and earlier.problem else 0
        unpacked = unpack(
            path, self._scratch.new_folder(), self._used_bytes, self._stop, self._local.encoding
        )
        self._used_bytes += unpacked.size
        return unpacked

    def _take(self, path: Path, archive: _Archive, unpacked: "Unpacked") -> None:
        # One that was whole has been rotated away, and its lines are still on view.
        if archive.unpacked and archive.unpacked.problem:
            shutil.rmtree(archive.unpacked.folder, ignore_errors=True)
        archive.job, archive.unpacked = None, unpacked
        alone = len(self._paths) == len(self._archives) == 1 and not self.awaits_logs
        self._folders[path] = unpacked.folder / unpacked.top if alone and unpacked.top else unpacked.folder

    def _with_remarks(self, listing: Listing) -> Listing:
        skipped, warnings, gaps = list(listing.skipped), list(listing.warnings), list(listing.gaps)
        for path in listing.archives:
            archive, name = self._archives.get(path), readable_name(path.name)
            if archive and archive.skipped:
                skipped.append(Skipped(name, archive.skipped))
                if archive.depth > _MOST_NESTED or not listing.files:
                    warnings.append(
                        Phrase("{name} was not read: {reason}", name=name, reason=archive.skipped)
                    )
            elif archive and archive.unpacked and archive.unpacked.problem:
                gaps.append(name)
                warnings.append(
                    Phrase(
                        "{name} was not read to its end: {reason}", name=name, reason=archive.unpacked.problem
                    )
                )
        return replace(listing, skipped=tuple(skipped), warnings=tuple(warnings), gaps=tuple(gaps))
