"""One index of a listing's logs, and the snapshots made from it."""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from ..base.phrases import Phrase
from ..diagnosis.judge import Circumstances
from ..diagnosis.model import Diagnosis
from ..index.builder import LogBuilder
from ..index.excerpts import Excerpter, MarkerTable
from ..index.indexer import Indexer
from ..index.log import Log
from ..notes.library import NoteMatch
from ..parsers.lines.excerpt import Excerpt
from ..progress.silence import Silence
from ..sources.listing import Listing, LogFile
from .assessor import Assessor
from .pulse import silence_at_opening
from .snapshot import Snapshot

_epochs = itertools.count()


class Findings(NamedTuple):
    diagnosis: Diagnosis
    excerpts: tuple[Excerpt, ...]
    notes: tuple[NoteMatch, ...]


class Scan:
    """Indexes the logs of a listing, and has them judged."""

    def __init__(
        self, assessor: Assessor, *, tags_only: bool, block_bytes: int, show_environment: bool = True
    ) -> None:
        self.markers, self.options = assessor.markers, assessor.options
        self.indexer = Indexer(assessor.formats, self.markers, tags_only=tags_only, block_bytes=block_bytes)
        self._assessor, self._show_environment = assessor, show_environment
        self._marker_table = MarkerTable(self.markers)
        self._excerpters: dict[str, Excerpter] = {}
        self._epoch = next(_epochs)

    def track(self, files: Sequence[LogFile]) -> list[LogBuilder]:
        """Index these files from now on. Returns the logs that are new."""
        before = len(self.indexer.builders)
        added = self.indexer.track(files)
        if len(self.indexer.builders) != before + len(added):
            self._epoch = next(_epochs)
        return added

    def freeze(self) -> dict[LogBuilder, Log]:
        return {builder: builder.snapshot() for builder in self.indexer.builders.values()}

    def judge(
        self,
        logs: Mapping[LogBuilder, Log],
        listing: Listing,
        circumstances: Circumstances,
        silence: Silence | None = None,
    ) -> Findings:
        """Assess the logs' excerpts. May run beside the indexer, one call at a time."""
        for builder, log in logs.items():
            if log.name not in self._excerpters or self._excerpters[log.name].builder is not builder:
                self._excerpters[log.name] = Excerpter(builder, self._assessor.formats, self._marker_table)
        shown = sum(not log.file.side_file for log in logs.values())
        excerpts = tuple(self._excerpters[log.name].excerpt(shown, log) for log in logs.values())
        unreadable = {log.name: log.reader.problem for log in logs.values() if log.reader.problem}
        warnings = [
            Phrase("Cannot read {file}: {reason}", file=name, reason=why) for name, why in unreadable.items()
        ]
        listing = replace(listing, gaps=(*listing.gaps, *unreadable), warnings=(*listing.warnings, *warnings))
        diagnosis, notes = self._assessor.assess(excerpts, listing, circumstances, silence)
        return Findings(diagnosis, excerpts, notes)

    def _is_shown(self, file: LogFile, listing: Listing) -> bool:
        if file.side_file or self._show_environment:
            return not file.side_file
        known = self._assessor.knowledge.file_names.match(file.name)
        return not (known and known.holds == "environment") or str(file.path) in listing.roots

    def snapshot(
        self,
        logs: Mapping[LogBuilder, Log],
        findings: Findings,
        listing: Listing,
        silence: Silence | None = None,
    ) -> Snapshot:
        return Snapshot(
            logs=tuple(log for log in logs.values() if self._is_shown(log.file, listing)),
            diagnosis=findings.diagnosis,
            excerpts=findings.excerpts,
            notes=findings.notes,
            listing=listing,
            formats=self._assessor.formats,
            epoch=self._epoch,
            progress=1.0,
            silence=silence
            or silence_at_opening(list(logs.values()), findings.diagnosis, self.options.stall_after),
        )
