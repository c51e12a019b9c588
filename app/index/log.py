"""One log as it stood at a moment."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..parsers.lines.blocks import Indexes
from ..parsers.lines.formats import FormatSet
from ..sources.listing import LogFile
from ..sources.reading import LogReader
from .writers import Writer

_READ_THROUGH_BYTES = 16 * 1024


@dataclass(frozen=True, kw_only=True, eq=False)
class Log:
    """A log's columns, indexed from 0; the line numbers that users see are 1 higher."""

    file: LogFile
    reader: LogReader
    formats: FormatSet
    """The run's, and those learned from this log. Parse its lines with these."""
    low_offsets: NDArray[np.uint32]
    """Each line's offset, modulo 2**32."""
    wraps: tuple[int, ...]
    """The line at which the offset passes each multiple of 2**32."""
    size: int
    """The offset at which the last line ends."""
    times: NDArray[np.int64]
    """`Stamp.clock` plus whole years, never decreasing. A line with no time has the one before, or 0."""
    levels: NDArray[np.uint8]
    writer_numbers: NDArray[Any]
    writers: Sequence[Writer]
    writer_counts: Mapping[int, int]
    """How many lines each writer's number has here."""
    sightings: Indexes
    """Which stretches hold which markers; see `hits`."""
    seams: tuple[int, ...]
    """The lines that do not follow the one before in a file, as after a rotation or truncation."""
    unfinished: bool
    """The last line has no newline yet, and may grow."""

    def __len__(self) -> int:
        return len(self.low_offsets)

    @property
    def name(self) -> str:
        return self.file.name

    @property
    def modified(self) -> float | None:
        """When the original file last grew, by its own time. Unknown for a pipe or paste."""
        return None if self.file.piped or self.file.pasted else self.reader.modified

    def offsets(self, lines: Indexes) -> Indexes:
        """Where each line begins; `len(self)` gives the end."""
        offsets = self.low_offsets.take(lines, mode="clip").astype(np.int64)
        if self.wraps:
            offsets += np.searchsorted(self.wraps, lines, side="right").astype(np.int64) << 32
        offsets[lines >= len(self)] = self.size
        return offsets

    def line_at(self, offset: int) -> int:
        """The first line that begins at or after `offset`."""
        if offset >= self.size or offset >> 32 > len(self.wraps):
            return len(self)
        start, stop = (0, *self.wraps, len(self))[offset >> 32 :][:2]
        return start + int(np.searchsorted(self.low_offsets[start:stop], np.uint32(offset & 0xFFFFFFFF)))

    def read_lines(self, lines: Indexes, limit: int | None = None) -> list[bytes | None]:
        """Ascending lines without their newline, cut to `limit`; None for text that is gone from disk."""
        if not len(lines):
            return []
        starts, ends = self.offsets(lines), self.offsets(lines + 1)
        if limit is None and (texts := self._read_run(lines, int(starts[0]), int(ends[-1]))):
            return texts
        if limit is not None:
            ends = np.minimum(ends, starts + limit)
        apart = starts[1:] - ends[:-1] > _READ_THROUGH_BYTES
        if self.seams:
            apart |= np.diff(np.searchsorted(self.seams, lines, side="right")) > 0
        cuts = [0, *(np.flatnonzero(apart) + 1).tolist(), len(lines)]
        spans = list(zip(starts.tolist(), ends.tolist(), strict=True))
        groups = [spans[first:last] for first, last in itertools.pairwise(cuts)]
        texts = []
        for group, data in zip(groups, self.reader.read([(g[0][0], g[-1][1]) for g in groups]), strict=True):
            base = group[0][0]
            if data is None:
                texts += [None] * len(group)
            else:
                texts += [data[start - base : end - base].removesuffix(b"\n") for start, end in group]
        return texts

    def read_ends(self, lines: Indexes, limit: int) -> list[bytes | None]:
        """As `read_lines`, but of a line longer than `limit` its two ends, with a space between."""
        texts, ends = self.read_lines(lines, limit + 1), self.offsets(lines + 1).tolist()
        for place, text in enumerate(texts):
            if text is not None and len(text) > limit:
                (tail,) = self.reader.read([(ends[place] - limit // 2, ends[place])])
                texts[place] = tail and text[: limit // 2] + b" " + tail.removesuffix(b"\n")
        return texts

    def parts_of(self, line: int, size: int) -> Iterator[bytes]:
        """A long line without its newline, in parts of up to `size`, cut where a progress bar is redrawn."""
        start, end = self.offsets(np.array([line, line + 1])).tolist()
        while start < end and (part := self.reader.read([(start, min(end, start + size))])[0]):
            if start + len(part) < end:
                part = part[: part.rfind(b"\r") + 1] or part
            start += len(part)
            yield part.removesuffix(b"\n")

    def _read_run(self, lines: Indexes, start: int, end: int) -> list[bytes | None]:
        """Lines that follow one another in one file, split at C's speed. Empty for any others."""
        first, last = int(lines[0]), int(lines[-1])
        if (np.diff(lines) != 1).any() or any(first < seam <= last for seam in self.seams):
            return []
        (data,) = self.reader.read([(start, end)])
        texts: list[bytes | None] = [*data.removesuffix(b"\n").split(b"\n")] if data else []
        return texts if len(texts) == len(lines) else []

    def blocks(self, start: int, stop: int, lines_each: int = 16_384) -> Iterator[tuple[int, Indexes, bytes]]:
        """Lines `start` to `stop` in bulk: (first line, offsets in the bytes and their end, the bytes)."""
        cuts = sorted({*range(start, stop, lines_each), *(s for s in self.seams if start < s < stop), stop})
        for first, last in itertools.pairwise(cuts):
            offsets = self.offsets(np.arange(first, last + 1))
            (data,) = self.reader.read([(int(offsets[0]), int(offsets[-1]))])
            if data is not None:
                yield first, offsets - offsets[0], data
