"""A run that is open: it reads, judges, and publishes snapshots."""

import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from typing import Self

from ..config.options import Options
from ..diagnosis.judge import Circumstances
from ..index.indexer import BLOCK_BYTES
from ..sources.catalog import Catalog
from ..sources.jobs.slices import JobSlice
from ..sources.listing import Listing, LogFile
from .assessor import Assessor
from .scan import Scan
from .snapshot import Snapshot
from .tailing import TICK_SECONDS, Tail

_PREVIEW_ABOVE_BYTES = 32 << 20
_PREVIEW_BYTES, _FEWEST_PREVIEW_BYTES = 1 << 20, 4096
_PREVIEW_FILES = 64
"""Judging costs by the file, so the ends of thousands of local ones would come no sooner than the whole."""
_PREVIEW_HEAD_START_SECONDS = 0.3
"""For the window to draw the preview before indexing takes every core."""
_PROGRESS_SECONDS = 0.25
_LISTING_SECONDS = 1.0


def _files_to_preview(files: tuple[LogFile, ...]) -> tuple[LogFile, ...]:
    if sum(not file.side_file for file in files) <= 2 * _PREVIEW_FILES:
        return files
    return tuple(file for file in files if not file.side_file)[:_PREVIEW_FILES]


class Run:
    """One job's logs, open for reading and following.

    Use it from one thread; `judge_attempt` and the snapshots are safe from any.
    """

    def __init__(
        self,
        paths: Sequence[str] | JobSlice,
        options: Options | None = None,
        *,
        verdict_only: bool = False,
        block_bytes: int = BLOCK_BYTES,
        like: Assessor | None = None,
    ) -> None:
        """Raises InputError if nothing can be opened.

        `verdict_only` skips times, levels and threads. With `like`, that one's knowledge is shared.
        """
        self.options = options or Options()
        self.assessor = Assessor(self.options, like)
        self._verdict_only, self._block_bytes = verdict_only, block_bytes
        self._catalog = paths if isinstance(paths, JobSlice) else Catalog(paths, self.options)
        self._scan = self._new_scan()
        self._loaded: Snapshot | None = None
        self._tail: Tail | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._scan.indexer.close()
        self._catalog.close()

    def judge_attempt(self, attempt: int | None) -> None:
        self.options = replace(self.options, attempt=attempt)

    def load(self) -> Snapshot:
        """Read all that is there now, and judge it. Call it again for what has come since."""
        while True:
            listing = self._find(following=False)
            self._scan.indexer.read(float("inf"))
            if not listing.fetching:
                self._loaded = self._judged(self._scan, listing, self.options.attempt)
                return self._loaded
            time.sleep(TICK_SECONDS)

    def read_a_while(self) -> float:
        """Do a little of what `load` would, and give the share that is done. At 1, `load` only judges."""
        indexer = self._scan.indexer
        listing = None if indexer.bytes_waiting else self._find(following=False)
        indexer.read(_PROGRESS_SECONDS)
        if listing and listing.fetching:
            time.sleep(TICK_SECONDS)
            return 0.0
        return indexer.bytes_read / (indexer.bytes_read + indexer.bytes_waiting) if self.is_behind else 1.0

    @property
    def is_behind(self) -> bool:
        return self._scan.indexer.bytes_waiting > 0

    def advance(self, routine: bool) -> Snapshot | None:
        """Take one step of following, for a caller that steps many runs. None if nothing has changed.

        New lines are judged at once if they may hold a failure, and otherwise only if `routine`.
        """
        attempt = self.options.attempt
        self._tail = self._tail or Tail(self._scan, self._loaded or self.load(), attempt, inline=True)
        return self._tail.advance(self._catalog.refresh(following=True), attempt, sweep=True, routine=routine)

    def follow(self, stop: threading.Event, preview: bool = True) -> Iterator[Snapshot]:
        """Snapshots until `stop` is set or nothing more can come. A big run starts with previews."""
        from ..sources.local.watching import FolderWatcher

        while not stop.is_set():
            attempt = self.options.attempt
            snapshot = None
            for snapshot in self._open(stop, preview, attempt):
                yield snapshot
            if snapshot is None or stop.is_set() or snapshot.listing.closed:
                return
            listing, next_listing = snapshot.listing, 0.0
            with closing(Tail(self._scan, snapshot, attempt)) as tail, closing(FolderWatcher()) as watcher:
                while not stop.wait(tail.pause):
                    renamed = watcher.take_change()
                    if renamed or listing.fetching or time.monotonic() >= next_listing:
                        listing = self._catalog.refresh(following=True)
                        next_listing = time.monotonic() + _LISTING_SECONDS
                        watcher.watch(listing.watch_folders)
                        if self.assessor.notes.reload_if_changed():
                            tail.judge_again()
                            if not set(self.assessor.markers) <= set(self._scan.markers):
                                break
                    if changed := tail.advance(listing, self.options.attempt, renamed, settle=listing.closed):
                        yield changed
                    if listing.closed and not tail.behind:
                        return
            if not stop.is_set():
                # A new note looks for text that the first scan did not.
                self._scan.indexer.close()
                self._scan, preview = self._new_scan(), False

    def _new_scan(self) -> Scan:
        return Scan(
            self.assessor,
            tags_only=self._verdict_only,
            block_bytes=self._block_bytes,
            show_environment=self.options.show_environment,
        )

    def _find(self, following: bool) -> Listing:
        listing = self._catalog.refresh(following=following)
        self._scan.track(listing.files)
        self._scan.indexer.poll()
        return listing

    def _judged(
        self, scan: Scan, listing: Listing, attempt: int | None, incomplete: bool = False
    ) -> Snapshot:
        logs = scan.freeze()
        findings = scan.judge(logs, listing, Circumstances(attempt=attempt, incomplete=incomplete))
        return scan.snapshot(logs, findings, listing)

    def _open(self, stop: threading.Event, preview: bool, attempt: int | None) -> Iterator[Snapshot]:
        indexer, listing = self._scan.indexer, self._find(following=True)
        shown: Snapshot | None = None
        previewed: tuple[LogFile, ...] | None = None
        while not stop.is_set() and (listing.fetching or indexer.bytes_waiting):
            is_first = shown is None
            if preview and (shown or listing.fetching or indexer.bytes_waiting > _PREVIEW_ABOVE_BYTES):
                ends = listing.previews or (
                    () if listing.fetching else previewed or _files_to_preview(listing.files)
                )
                if shown is None or ends != previewed:
                    shown, previewed = self._preview(ends, listing), ends
                indexed = indexer.bytes_read / max(1, indexer.bytes_read + indexer.bytes_waiting)
                yield replace(shown, progress=min(0.99, listing.fetched if listing.fetching else indexed))
                if is_first and shown.logs:
                    stop.wait(_PREVIEW_HEAD_START_SECONDS)
            indexer.read(_PROGRESS_SECONDS)
            if listing.fetching and not stop.wait(0 if indexer.bytes_waiting else TICK_SECONDS):
                listing = self._find(following=True)
        if not stop.is_set():
            yield self._judged(self._scan, listing, attempt)

    def _preview(self, files: Sequence[LogFile], listing: Listing) -> Snapshot:
        scan = self._new_scan()
        with closing(scan.indexer):
            for builder in scan.track(files):
                if not builder.file.side_file:
                    builder.reader.skip_to_end(max(_FEWEST_PREVIEW_BYTES, _PREVIEW_BYTES // len(files)))
            scan.indexer.poll()
            scan.indexer.read(float("inf"))
            return replace(self._judged(scan, listing, None, incomplete=True), preview=True)
