"""A run that is open: it reads, judges, and publishes snapshots."""

import threading
import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Self

from .assessor import Assessor
from .diagnosis.judge import Circumstances
from .diagnosis.model import Diagnosis
from .index.excerpts import Excerpter
from .index.indexer import BLOCK_BYTES, Indexer
from .notes.library import NoteMatch
from .options import Options
from .parsers.excerpt import Excerpt
from .snapshot import Snapshot
from .sources.catalog import Catalog
from .sources.listing import Listing

_POLL_SECONDS = 0.05


class Run:
    """Use it from one thread; `judge_attempt` and the snapshots are safe from any."""

    def __init__(
        self,
        paths: Sequence[str],
        options: Options | None = None,
        *,
        verdict_only: bool = False,
        block_bytes: int = BLOCK_BYTES,
    ) -> None:
        """Raises InputError if nothing can be opened. `verdict_only` skips times, levels and threads."""
        self.options = options or Options()
        self.assessor = Assessor(self.options)
        self._catalog = Catalog(paths, self.options)
        self._indexer = Indexer(
            self.assessor.formats, self.assessor.markers, tags_only=verdict_only, block_bytes=block_bytes
        )
        self._excerpters: dict[str, Excerpter] = {}
        self._listing = Listing()
        self._epoch = 0
        self._judged_options: Options | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._indexer.close()
        self._catalog.close()

    def judge_attempt(self, attempt: int | None) -> None:
        self.options = replace(self.options, attempt=attempt)

    def load(self) -> Snapshot:
        """Read all that is there now, and judge it. Call it again for what has come since."""
        self._catch_up()
        while self._listing.fetching:
            time.sleep(_POLL_SECONDS)
            self._catch_up()
        return self._snapshot()

    def follow(self, stop: threading.Event) -> Iterator[Snapshot]:
        """Snapshots as the logs are read, and then as they change, until `stop` is set."""
        yield self.load()
        while not self._listing.closed and not stop.wait(_POLL_SECONDS):
            if self._catch_up() or self._judged_options != self.options:
                yield self._snapshot()

    def _catch_up(self) -> bool:
        self._listing = self._catalog.refresh()
        added = self._indexer.track(self._listing.files)
        self._indexer.poll()
        return self._indexer.read(float("inf")) or added

    def _diagnose(self) -> tuple[Diagnosis, tuple[Excerpt, ...], tuple[NoteMatch, ...]]:
        for name, builder in self._indexer.builders.items():
            if name not in self._excerpters or self._excerpters[name].builder is not builder:
                self._epoch += name in self._excerpters
                self._excerpters[name] = Excerpter(builder, self.assessor.formats, self.assessor.markers)
        logs = sum(not each.builder.file.side_file for each in self._excerpters.values())
        excerpts = tuple(each.excerpt(logs) for each in self._excerpters.values())
        self._judged_options = self.options
        diagnosis, notes = self.assessor.assess(
            excerpts, self._listing, Circumstances(attempt=self.options.attempt)
        )
        return diagnosis, excerpts, notes

    def _snapshot(self) -> Snapshot:
        diagnosis, excerpts, notes = self._diagnose()
        return Snapshot(
            logs=tuple(
                each.snapshot() for each in self._indexer.builders.values() if not each.file.side_file
            ),
            diagnosis=diagnosis,
            excerpts=excerpts,
            notes=notes,
            listing=self._listing,
            formats=self.assessor.formats,
            epoch=self._epoch,
            progress=1.0,
        )
