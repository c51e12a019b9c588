"""Read whatever is new in a run's logs into their columns. Opening and tailing are this one path."""

import os
import time
from collections import deque
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise

import numpy as np

from ..parsers.lines.blocks import Bytes, Indexes, line_starts
from ..parsers.lines.columns import PADDING, ColumnParser, Columns
from ..parsers.lines.excerpt import Marker
from ..parsers.lines.formats import PREFIX_LIMIT, FormatSet
from ..parsers.lines.matching import Detector
from ..parsers.lines.prefix import parse_prefix
from ..sources.listing import LogFile
from ..sources.reading import Piece
from .builder import LogBuilder, ParsedLines
from .hits import MARKER_BITS, STRETCH_BITS
from .writers import Writer, WriterTable

BLOCK_BYTES = 8 << 20
_THREADS = min(4, os.cpu_count() or 1)
_detector_for = lru_cache(maxsize=2)(Detector)


@lru_cache(maxsize=1)
def _pool_of(pid: int) -> ThreadPoolExecutor:
    """The threads that all open runs share. A forked child has none of them, and starts its own."""
    return ThreadPoolExecutor(_THREADS, "index")


@dataclass
class _Batch:
    """New bytes of one log or of many: numpy costs the same for ten lines as for a thousand."""

    buffer: Bytes
    used: int = 0
    pieces: list[tuple[LogBuilder, Piece, int]] = field(default_factory=list)


_Parsed = tuple[Indexes, Columns, list[list[int]]]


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
        self._parser = ColumnParser(formats, tags_only)
        self._detector = _detector_for(tuple(markers))
        self._tags_only = tags_only
        self._block_bytes = block_bytes
        self._table = WriterTable()
        self._waiting: dict[LogBuilder, int] = {}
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
        for file in files:
            known = self.builders.get(file.name)
            if known is None or (known.file is not file and known.file.path != file.path):
                self.builders[file.name] = LogBuilder(file, self._table)
                added.append(self.builders[file.name])
        return added

    def poll(self, builders: Sequence[LogBuilder] | None = None) -> None:
        for builder in self.builders.values() if builders is None else builders:
            if pending := builder.reader.pending():
                self._waiting[builder] = pending

    def read(self, seconds: float) -> list[LogBuilder]:
        """Index what `poll` found, for about that long, a block of each log in turn. Says which grew."""
        deadline = time.monotonic() + seconds
        grown: dict[LogBuilder, None] = {}
        running: deque[tuple[_Batch, Future[_Parsed]]] = deque()
        while self._waiting:
            batch = self._fill_batch()
            grown |= dict.fromkeys(builder for builder, _, _ in batch.pieces)
            if not batch.pieces:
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
                batch.buffer = np.concatenate([batch.buffer, np.empty(3 * len(batch.buffer), np.uint8)])
                room = memoryview(batch.buffer.data)[batch.used : -PADDING]
                piece = builder.reader.read_new(room)
            if piece is None:
                continue
            batch.pieces.append((builder, piece, batch.used))
            batch.used += piece.size
            if batch.buffer[batch.used - 1] != 10:
                batch.buffer[batch.used] = 10
                batch.used += 1
            if builder.reader.behind:
                self._waiting[builder] = builder.reader.pending()
        return batch

    def _parse(self, batch: _Batch) -> _Parsed:
        """Runs on any thread."""
        data = batch.buffer[: batch.used]
        starts = line_starts(data)
        columns = self._parser.parse(batch.buffer, starts[:-1])
        return starts, columns, [self._sightings(data, starts, piece, at) for _, piece, at in batch.pieces]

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

    def _commit(self, batch: _Batch, parsed: _Parsed) -> None:
        starts, columns, sightings = parsed

        def read_writer(line: int) -> Writer:
            end = min(starts[line + 1] - 1, starts[line] + PREFIX_LIMIT)
            prefix = parse_prefix(batch.buffer[starts[line] : end].tobytes(), self._formats)
            return Writer(prefix.tag, None if self._tags_only else prefix.tid)

        numbers = self._table.number(columns.writer_keys, read_writer)
        cuts = np.searchsorted(starts, [*(at for _, _, at in batch.pieces), batch.used]).tolist()
        for place, (builder, piece, at) in enumerate(batch.pieces):
            rows = slice(cuts[place], cuts[place + 1])
            lines = ParsedLines(
                starts[rows] - at,
                numbers[rows],
                None if self._tags_only else columns.levels[rows],
                None if self._tags_only else columns.clocks[rows],
                sightings[place],
            )
            builder.add(piece, lines, self._waiting.get(builder, 0))
            self.bytes_read += piece.size
        if len(batch.buffer) == self._block_bytes + PADDING:
            self._spare.append(batch.buffer)
