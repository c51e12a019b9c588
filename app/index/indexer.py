"""Read whatever is new in a run's logs into their columns. Opening and tailing are this one path."""

import os
import time
from collections import defaultdict, deque
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import groupby, pairwise, starmap
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..config.knowledge import launcher_file
from ..config.prefixes import load_clues
from ..parsers.lines.blocks import Bytes, Indexes, line_starts
from ..parsers.lines.columns import PADDING, Columns, no_columns, parser_for
from ..parsers.lines.excerpt import Marker
from ..parsers.lines.formats import PREFIX_LIMIT, FormatSet
from ..parsers.lines.learning import HEAD_BYTES, learn_formats
from ..parsers.lines.matching import Detector
from ..parsers.lines.prefix import parse_prefix
from ..sources.listing import LogFile
from ..sources.reading import follow_renames
from ..sources.segments import Piece
from .builder import LogBuilder, ParsedLines
from .hits import MARKER_BITS, STRETCH_BITS
from .log import Log
from .writers import Writer, WriterTable

BLOCK_BYTES = 3 << 20
_SIBLINGS_THAT_TEACH = 4
_THREADS = min(4, os.cpu_count() or 1)
_detector_for = lru_cache(maxsize=2)(Detector)


@lru_cache(maxsize=1)
def _pool_of(pid: int) -> ThreadPoolExecutor:
    """The threads that all open runs share. A forked child has none of them, and starts its own."""
    return ThreadPoolExecutor(_THREADS, "index")


class _Part(NamedTuple):
    """A piece of a log, in a batch."""

    builder: LogBuilder
    piece: Piece
    at: int
    formats: FormatSet


@dataclass
class _Batch:
    """New bytes of one log or of many: numpy costs the same for ten lines as for a thousand."""

    buffer: Bytes
    used: int = 0
    parts: list[_Part] = field(default_factory=list)


class _Parsed(NamedTuple):
    parts: tuple[_Part, ...]
    starts: Indexes
    """Of the parts' lines in the batch, and then the end of the last."""
    columns: Columns
    sightings: list[list[int]]


class Indexer:
    def __init__(
        self,
        formats: FormatSet,
        markers: Sequence[Marker],
        *,
        tags_only: bool,
        block_bytes: int = BLOCK_BYTES,
    ) -> None:
        """With `tags_only`, threads, levels and times are not indexed; a verdict does without."""
        self.builders: dict[str, LogBuilder] = {}
        self.bytes_read = 0
        self._formats = formats
        self._detector = _detector_for(tuple(markers))
        self._tags_only = tags_only
        self._block_bytes = block_bytes
        self._table = WriterTable()
        self._waiting: dict[LogBuilder, int] = {}
        self._unread: set[LogBuilder] = set()
        self._short_heads: dict[LogBuilder, Piece] = {}
        """The logs that may still teach their formats something, with their first piece."""
        self._learned: defaultdict[bytes, list[FormatSet]] = defaultdict(list)
        """By a name without its digits: what the first such logs taught. If they agree, the rest need not."""
        self._spare: list[Bytes] = []

    def close(self) -> None:
        """Let go of the buffers. Reading may go on, and makes new ones."""
        self._spare.clear()

    @property
    def bytes_waiting(self) -> int:
        return sum(self._waiting.values())

    def track(self, files: Sequence[LogFile]) -> list[LogBuilder]:
        """Logs that a listing no longer has are kept. Returns those that are new, or to be read afresh."""
        added = []
        new_paths = (file.path for file in files if file.name not in self.builders)
        renamed = follow_renames((builder.reader for builder in self.builders.values()), new_paths)
        for file in files:
            known = self.builders.get(file.name)
            if known is None and file.path in renamed:
                continue
            if known is None or (known.file is not file and known.file.path != file.path):
                builder = self.builders[file.name] = LogBuilder(file, self._table)
                builder.formats = self._formats
                added.append(builder)
        self._unread.update(builder for builder in added if _holds_a_log(builder.file))
        return added

    def poll(self, builders: Sequence[LogBuilder] | None = None) -> None:
        for builder in self.builders.values() if builders is None else builders:
            if pending := builder.reader.pending():
                self._waiting[builder] = pending

    def read(self, seconds: float) -> list[LogBuilder]:
        """Index what `poll` found, for about that long, a block of each log in turn. Says which grew."""
        deadline = time.monotonic() + seconds
        grown: dict[LogBuilder, None] = {}
        running: deque[tuple[_Batch, Future[list[_Parsed]]]] = deque()
        while self._waiting:
            batch = self._fill_batch()
            grown |= dict.fromkeys(part.builder for part in batch.parts)
            if not batch.parts:
                self._spare.append(batch.buffer)
                break
            if not running and not self._waiting:
                self._commit(batch, self._parse(batch))
                break
            running.append((batch, _pool_of(os.getpid()).submit(self._parse, batch)))
            if len(running) > _THREADS:
                batch, parsed = running.popleft()
                self._commit(batch, parsed.result())
            if time.monotonic() > deadline:
                break
        for batch, parsed in running:
            self._commit(batch, parsed.result())
        return list(grown)

    def _fill_batch(self) -> _Batch:
        batch = _Batch(self._spare.pop() if self._spare else np.empty(self._block_bytes + PADDING, np.uint8))
        while self._waiting and batch.used <= self._block_bytes // 2:
            builder = next(iter(self._waiting))
            del self._waiting[builder]
            room = memoryview(batch.buffer.data)[batch.used : -PADDING]
            piece = builder.reader.read_new(room)
            while piece and not piece.finished and piece.size == len(room):
                # Pages that are never written cost no memory.
                filled, batch.buffer = (
                    batch.buffer[: batch.used].copy(),
                    np.empty(4 * len(batch.buffer), np.uint8),
                )
                batch.buffer[: batch.used] = filled
                room = memoryview(batch.buffer.data)[batch.used : -PADDING]
                piece = builder.reader.read_new(room)
            if piece is None:
                continue
            formats = self._formats_for(builder, piece, batch.buffer[batch.used : batch.used + piece.size])
            batch.parts.append(_Part(builder, piece, batch.used, formats))
            batch.used += piece.size
            if batch.buffer[batch.used - 1] != 10:
                batch.buffer[batch.used] = 10
                batch.used += 1
            if builder.reader.behind:
                self._waiting[builder] = builder.reader.pending()
        return batch

    def _parse(self, batch: _Batch) -> list[_Parsed]:
        """Parse the pieces, and neighbours with the same formats as one. Runs on any thread."""
        data = batch.buffer[: batch.used]
        starts = line_starts(data)
        borders = np.searchsorted(starts, [*(part.at for part in batch.parts), batch.used]).tolist()
        parsed = []
        for (formats, is_wanted), group in groupby(
            enumerate(batch.parts), key=lambda pair: self._way(pair[1])
        ):
            places, parts = zip(*group, strict=True)
            own = starts[borders[places[0]] : borders[places[-1] + 1] + 1]
            columns = (
                parser_for(formats, self._tags_only).parse(batch.buffer, own)
                if is_wanted
                else no_columns(len(own) - 1)
            )
            sightings = [self._sightings(data, starts, part.piece, part.at) for part in parts]
            parsed.append(_Parsed(parts, own, columns, sightings))
        return parsed

    def _way(self, part: _Part) -> tuple[FormatSet, bool]:
        """Its formats, and whether its prefixes are wanted: a verdict needs no tags in one process's log."""
        return part.formats, not (self._tags_only and part.builder.has_one_writer)

    def _sightings(self, data: Bytes, starts: Indexes, piece: Piece, at: int) -> list[int]:
        stretches = range(piece.offset >> STRETCH_BITS, (piece.offset + piece.size - 1 >> STRETCH_BITS) + 1)
        inner = [(stretch << STRETCH_BITS) - piece.offset + at for stretch in stretches[1:]]
        borders = [at, *(starts[np.searchsorted(starts, inner)].tolist() if inner else ()), at + piece.size]
        return [
            stretch << MARKER_BITS | marker
            for stretch, (start, end) in zip(stretches, pairwise(borders), strict=True)
            if start < end
            for marker in self._detector.present(data.data[start:end])
        ]

    def _commit(self, batch: _Batch, parsed: list[_Parsed]) -> None:
        for parts, starts, columns, sightings in parsed:
            numbers = self._number_writers(batch.buffer, starts, columns, parts[0].formats)
            cuts = np.searchsorted(starts, [*(part.at for part in parts), starts[-1]]).tolist()
            for part, rows, seen in zip(parts, starmap(slice, pairwise(cuts)), sightings, strict=True):
                lines = self._lines(starts[rows] - part.at, numbers, columns, rows, seen)
                part.builder.add(part.piece, lines, self._waiting.get(part.builder, 0))
                self.bytes_read += part.piece.size
                self._keep_learning(part)
        if len(batch.buffer) == self._block_bytes + PADDING:
            self._spare.append(batch.buffer)

    def _number_writers(
        self, buffer: Bytes, starts: Indexes, columns: Columns, formats: FormatSet
    ) -> NDArray[Any]:
        def read_writer(line: int) -> Writer:
            end = starts[line + 1] - 1
            end = end if columns.records[line] else min(end, starts[line] + PREFIX_LIMIT)
            prefix = parse_prefix(buffer[starts[line] : end].tobytes(), formats)
            return Writer(prefix.tag, None if self._tags_only else prefix.tid)

        return self._table.number(columns.writer_keys, read_writer)

    def _lines(
        self, starts: Indexes, numbers: NDArray[Any], columns: Columns, rows: slice, sightings: list[int]
    ) -> ParsedLines:
        if self._tags_only:
            return ParsedLines(starts, numbers[rows], None, None, sightings)
        return ParsedLines(starts, numbers[rows], columns.levels[rows], columns.clocks[rows], sightings)

    def _formats_for(self, builder: LogBuilder, piece: Piece, data: Bytes) -> FormatSet:
        """The log's formats so far. Its first piece teaches them."""
        if builder in self._unread:
            self._unread.remove(builder)
            learned = self._learned[builder.file.name.encode(errors="replace").translate(None, b"0123456789")]
            if len(learned) >= _SIBLINGS_THAT_TEACH and len(set(learned)) == 1:
                builder.formats = learned[0]
                return builder.formats
            builder.formats = learn_formats(data[:HEAD_BYTES].tobytes(), self._formats, load_clues())
            if len(learned) < _SIBLINGS_THAT_TEACH and piece.size >= HEAD_BYTES:
                learned.append(builder.formats)
            if piece.size < HEAD_BYTES:
                self._short_heads[builder] = piece
        return builder.formats

    def _keep_learning(self, part: _Part) -> None:
        """Learn again from a head that has grown, so that the formats do not depend on how it arrived."""
        builder, formats = part.builder, part.builder.formats
        first = self._short_heads.get(builder, part.piece)
        if first is not part.piece:
            log = builder.snapshot()
            if log.size - first.offset >= HEAD_BYTES:
                del self._short_heads[builder]
            if head := _text_of(log, log.line_at(first.offset + HEAD_BYTES)):
                formats = learn_formats(head[:HEAD_BYTES], self._formats, load_clues())
        if formats is not part.formats or formats is not builder.formats:
            self._parse_again(builder, formats)

    def _parse_again(self, builder: LogBuilder, formats: FormatSet) -> None:
        """Read a log's prefixes anew. It is short, since its head was not whole a few pieces ago."""
        log = builder.snapshot()
        if text := _text_of(log, len(log)):
            buffer = np.frombuffer(text + bytes(PADDING), np.uint8)
            starts = line_starts(buffer[: len(text)])
            columns = parser_for(formats, self._tags_only).parse(buffer, starts)
            numbers = self._number_writers(buffer, starts, columns, formats)
            builder.replace_prefixes(formats, self._lines(starts[:-1], numbers, columns, slice(None), []))


def _holds_a_log(file: LogFile) -> bool:
    """A launcher's JSON may read like one record of a log, but is to be read whole."""
    known = launcher_file(file.name) if file.name.endswith(".json") else None
    return not file.side_file and (known is None or known.holds == "log")


def _text_of(log: Log, count: int) -> bytes | None:
    """The first lines, each cut to HEAD_BYTES and with a newline; None if any has left the disk."""
    lines = log.read_lines(np.arange(count), HEAD_BYTES)
    text = b"".join(line + b"\n" for line in lines if line is not None)
    return text if text.count(b"\n") == count else None
