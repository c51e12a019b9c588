"""Count along one stream of a log in which several are interleaved."""

from collections import Counter
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..parsers.lines.blocks import Indexes
from ..parsers.lines.prefix import UNTAGGED, Tag
from .log import Log

_CHUNK_LINES = 1 << 15


class StreamMap:
    """Converts between line indexes and *places*, which count the lines of one stream only.

    It keeps a count for each chunk of the log, and sorts only the chunks that are asked about.
    """

    def __init__(self, is_one: bool) -> None:
        """`is_one`: all the lines are one stream's, whatever their tags."""
        self._is_one = is_one
        self.numbers: dict[Tag, int] = {}
        self.counts: Counter[Tag] = Counter()
        self._writer_numbers: NDArray[Any] = np.empty(0, np.uint16)
        self._stream_of_writer: NDArray[Any] = np.empty(0, np.uint16)
        self._chunk_counts: list[Indexes] = []
        self._before = np.zeros((0, 0), np.int64)
        self._sorted: dict[int, tuple[Indexes, Indexes]] = {}

    def update(self, log: Log) -> None:
        self.counts = Counter()
        for number, count in log.writer_counts.items():
            self.counts[UNTAGGED if self._is_one else log.writers[number].tag] += count
        for tag in self.counts:
            self.numbers.setdefault(tag, len(self.numbers))
        del self._chunk_counts[max(0, len(self._writer_numbers) - 1) // _CHUNK_LINES :]
        self._writer_numbers, self._sorted = log.writer_numbers, {}
        if len(self.numbers) < 2:
            return
        dtype = np.uint16 if len(self.numbers) <= 1 << 16 else np.uint32
        self._stream_of_writer = np.zeros(max(log.writer_counts) + 1, dtype)
        for number in log.writer_counts:
            self._stream_of_writer[number] = self.numbers[log.writers[number].tag]
        for chunk in range(len(self._chunk_counts), -(-len(log) // _CHUNK_LINES)):
            self._chunk_counts.append(np.bincount(self._streams_in(chunk)))
        self._before = np.zeros((len(self.numbers), len(self._chunk_counts) + 1), np.int64)
        for chunk, counts in enumerate(self._chunk_counts):
            self._before[: len(counts), chunk + 1] = counts
        np.cumsum(self._before, axis=1, out=self._before)

    def last_lines(self) -> Indexes:
        ends = [self.lines(self.numbers[tag], np.array([count - 1])) for tag, count in self.counts.items()]
        return np.concatenate([np.empty(0, np.int64), *ends])

    def streams_of(self, lines: Indexes) -> NDArray[Any]:
        if len(self.numbers) < 2:
            return np.zeros(len(lines), np.uint16)
        return self._stream_of_writer.take(self._writer_numbers.take(lines))

    def places(self, stream: int, lines: Indexes) -> Indexes:
        """`lines` ascend, and belong to the stream."""
        if len(self.numbers) < 2 or not len(lines):
            return lines
        chunks = lines // _CHUNK_LINES
        return np.concatenate(
            [
                np.searchsorted(self._members(stream, chunk), lines[chunks == chunk])
                + self._before[stream, chunk]
                for chunk in sorted(set(chunks.tolist()))
            ]
        )

    def lines(self, stream: int, places: Indexes) -> Indexes:
        """`places` ascend."""
        if len(self.numbers) < 2 or not len(places):
            return places
        before = self._before[stream]
        chunks = np.searchsorted(before, places, side="right") - 1
        return np.concatenate(
            [
                self._members(stream, chunk)[places[chunks == chunk] - before[chunk]]
                for chunk in sorted(set(chunks.tolist()))
            ]
        )

    def _streams_in(self, chunk: int) -> NDArray[Any]:
        return self._stream_of_writer.take(self._writer_numbers[chunk * _CHUNK_LINES :][:_CHUNK_LINES])

    def _members(self, stream: int, chunk: int) -> Indexes:
        if chunk not in self._sorted:
            if len(self._sorted) > 64:
                self._sorted.clear()
            order = np.argsort(self._streams_in(chunk), kind="stable") + chunk * _CHUNK_LINES
            self._sorted[chunk] = order, np.concatenate([[0], np.cumsum(self._chunk_counts[chunk])])
        order, borders = self._sorted[chunk]
        return order[borders[stream] : borders[stream + 1]]
