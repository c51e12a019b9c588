"""A run as it stood at a moment. Immutable, so any thread may read it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..base.verdict import Verdict
from ..diagnosis.model import Diagnosis, Identity
from ..index.line_ids import LineIds, make_id, split_by_log, split_id
from ..index.log import Log
from ..index.merge import Timebase
from ..notes.library import NoteMatch
from ..parsers.lines.excerpt import Excerpt
from ..parsers.lines.formats import FormatSet
from ..progress.silence import Silence
from ..sources.listing import Listing


class Member(NamedTuple):
    """One thread of one process, or the lines of a stream that name no thread."""

    identity: Identity
    tid: int | None
    log_number: int
    line_count: int


@dataclass(frozen=True, kw_only=True, eq=False)
class Snapshot:
    logs: tuple[Log, ...]
    diagnosis: Diagnosis
    """The same object again until the run has been judged anew, which may lag behind `logs`."""
    excerpts: tuple[Excerpt, ...]
    notes: tuple[NoteMatch, ...]
    listing: Listing
    formats: FormatSet
    epoch: int
    """Line ids keep their meaning while this stays the same."""
    progress: float
    """The share of the logs that has been read, until it is 1."""
    preview: bool = False
    """These are only the ends of the logs, so their line numbers are not the real ones."""
    live: bool = False
    """The logs have grown lately."""
    silence: Silence = field(default_factory=Silence)
    """As it stood when this was published."""

    @property
    def verdict(self) -> Verdict:
        return self.diagnosis.verdict

    @cached_property
    def log_numbers(self) -> Mapping[str, int]:
        return {log.name: number for number, log in enumerate(self.logs)}

    @cached_property
    def timebase(self) -> Timebase:
        return Timebase(self.logs, self.diagnosis.clock_shifts)

    @cached_property
    def members(self) -> tuple[Member, ...]:
        return tuple(
            Member(
                self.diagnosis.identify(log.name, *log.writers[writer]),
                log.writers[writer].tid,
                number,
                count,
            )
            for number, log in enumerate(self.logs)
            for writer, count in log.writer_counts.items()
        )

    def line_id(self, file: str | None, line: int | None) -> int | None:
        """The id of a line that a verdict names."""
        number = self.log_numbers.get(file or "")
        if number is None or line is None or not 1 <= line <= len(self.logs[number]):
            return None
        return make_id(number, line - 1)

    def locate(self, line_id: int) -> tuple[str, int]:
        """The file and line number that users see."""
        number, index = split_id(line_id)
        return self.logs[number].name, index + 1

    def identify(self, line_id: int) -> Identity:
        number, index = split_id(line_id)
        log = self.logs[number]
        return self.diagnosis.identify(log.name, *log.writers[log.writer_numbers[index]])

    def read(self, line_ids: LineIds, limit: int | None = None) -> list[bytes | None]:
        """Read lines, in any order. It waits on the disk, so never call it on the window's thread."""
        texts = np.empty(len(line_ids), object)
        for number, places, lines in split_by_log(np.asarray(line_ids, np.int64)):
            texts[places] = np.fromiter(self.logs[number].read_lines(lines, limit), object, len(lines))
        return list(texts)
