"""The growing columns of one log."""

from collections import Counter
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..config.knowledge import launcher_file
from ..parsers.lines.blocks import Indexes
from ..parsers.lines.clock import DAY, YEAR
from ..parsers.lines.formats import FormatSet
from ..sources.listing import LogFile
from ..sources.reading import LogReader
from ..sources.segments import Piece
from .column import Column
from .log import Log
from .writers import WriterTable

_FIRST_YEAR = 4 * YEAR
"""Keeps times positive, so that 0 can mean "none yet"."""
_LONGEST_STEP_BACK = 30 * DAY
"""A time that seems to go further back than this is in the next year."""


class ParsedLines(NamedTuple):
    starts: Indexes
    """From the start of the piece."""
    writer_numbers: NDArray[Any]
    levels: NDArray[np.uint8] | None
    clocks: NDArray[np.int64] | None
    sightings: list[int]


class LogBuilder:
    def __init__(self, file: LogFile, table: WriterTable) -> None:
        self.file = file
        named = launcher_file(file.name)
        self.has_one_writer = named is not None and named.is_of_one_process
        self.reader = LogReader(file.path, file.rotated, awaits_holes=not file.piped)
        self.formats = FormatSet(())
        """Set by the indexer, which learns them from the first lines."""
        self._sightings = Column(np.int64)
        self._table = table
        self._offsets, self._writers = Column(np.uint32), Column(np.uint16)
        self._times, self._levels = Column(np.int64), Column(np.uint8)
        self._wraps: list[int] = []
        self._seams: list[int] = []
        self._size = 0
        self._unfinished_at: int | None = None
        self._counts: Counter[int] = Counter()
        self._counted = 0
        self._log: Log | None = None

    def add(self, piece: Piece, lines: ParsedLines, bytes_to_come: int) -> None:
        if piece.offset == self._unfinished_at:
            self._drop_last_line()
        first = self._offsets.length
        if piece.after_seam and first and first not in self._seams[-1:]:
            self._seams.append(first)
        offsets = lines.starts + piece.offset
        while offsets[-1] >> 32 > len(self._wraps):
            self._wraps.append(first + int(np.searchsorted(offsets, (len(self._wraps) + 1) << 32)))
        columns = [(self._offsets, offsets.astype(np.uint32)), (self._writers, lines.writer_numbers)]
        if lines.levels is not None and lines.clocks is not None:
            columns += [(self._levels, lines.levels), (self._times, self._continue_times(lines.clocks))]
        for column, values in columns:
            if not first:
                column.reserve(int(len(offsets) * (1 + 1.2 * bytes_to_come / piece.size)))
            column.append(values)
        if lines.sightings:
            self._sightings.append(np.array(lines.sightings))
        self._size = piece.offset + piece.size
        self._unfinished_at = None if piece.finished else int(offsets[-1])
        self._log = None

    def replace_prefixes(self, formats: FormatSet, lines: ParsedLines) -> None:
        """Take every line's writer, level and time as other formats read them. Old snapshots keep theirs."""
        self.formats = formats
        self._writers, self._times, self._levels = Column(np.uint16), Column(np.int64), Column(np.uint8)
        self._writers.append(lines.writer_numbers)
        if lines.levels is not None and lines.clocks is not None:
            self._levels.append(lines.levels)
            self._times.append(self._continue_times(lines.clocks))
        self._counts, self._counted, self._log = Counter(), 0, None

    def _drop_last_line(self) -> None:
        last = self._offsets.length - 1
        if self._counted > last:
            self._counts -= Counter([int(self._writers.values[last])])
            self._counted = last
        for column in (self._offsets, self._writers, self._times, self._levels):
            column.length = min(column.length, last)

    def _continue_times(self, clocks: NDArray[np.int64]) -> NDArray[np.int64]:
        previous = int(self._times.values[-1]) if self._times.length else 0
        latest = int(clocks.max())
        if latest < 0:
            return np.full(len(clocks), previous)
        timed = clocks >= 0
        anchor = previous or _FIRST_YEAR + int(clocks[timed.argmax()])
        earliest = int(clocks.view(np.uint64).min())
        year_start = anchor - anchor % YEAR
        if max(latest, anchor % YEAR) - min(earliest, anchor % YEAR) < _LONGEST_STEP_BACK:
            times = (clocks + year_start) * timed
        else:
            steps = np.diff(clocks[timed], prepend=anchor % YEAR)
            times = np.zeros(len(clocks), np.int64)
            times[timed] = anchor + np.cumsum((steps + _LONGEST_STEP_BACK) % YEAR - _LONGEST_STEP_BACK)
        times[0] = max(times[0], previous)
        return np.maximum.accumulate(times, out=times)

    def snapshot(self) -> Log:
        """The same object again while nothing has been added."""
        if self._log is None:
            for start in range(self._counted, self._writers.length, 1 << 20):
                counts = np.bincount(self._writers.values[start : start + (1 << 20)])
                for number in counts.nonzero()[0].tolist():
                    self._counts[number] += int(counts[number])
            self._counted = self._writers.length
            self._log = Log(
                file=self.file,
                reader=self.reader,
                formats=self.formats,
                low_offsets=self._offsets.values,
                wraps=tuple(self._wraps),
                size=self._size,
                times=self._times.values,
                levels=self._levels.values,
                writer_numbers=self._writers.values,
                writers=self._table.writers,
                writer_counts=dict(self._counts),
                sightings=self._sightings.values,
                seams=tuple(self._seams),
                unfinished=self._unfinished_at is not None,
            )
        return self._log
