"""Choose and read the lines of a log that the diagnosis needs."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ..parsers.excerpt import Excerpt, Marker
from ..parsers.formats import FormatSet
from ..parsers.line import Line, parse_line
from ..parsers.prefix import Tag
from .builder import LogBuilder
from .log import Indexes, Log

LINE_LIMIT = 64 * 1024
"""A verdict reads the first and last half of this many bytes of a longer line."""
BLOCK_LIMIT = 250_000
SIDE_FILE_LIMIT = 20_000
_EDGE_BUDGET, _MOST_EDGE_LINES, _FEWEST_EDGE_LINES = 2048, 200, 8
_HIT_BUDGET, _FEWEST_HITS, _FIRST_OF_FLOOD = 8192, 32, 2
_LINES_BEFORE_BLOCK = 6
_TIMED_LINES_AFTER, _UNTIMED_LINES_AFTER = 3, 80
_FRAME = re.compile(
    r" *(?:@ +(?:0x|\(nil)|File \"|frame #\d|#\d+ |\d+ +\S|\[[\w.-]+:\d+\] )|    \S+ \(\S+\)$"
)


class Excerpter:
    """Keeps the lines it has parsed, so a tailed log is not read twice and may lose its old text."""

    def __init__(self, builder: LogBuilder, formats: FormatSet, markers: Sequence[Marker]) -> None:
        self.builder = builder
        self._formats = formats
        self._opens_block = np.array([marker.opens_block for marker in markers])
        self._parsed: dict[int, Line] = {}
        self._latest: tuple[Log, Excerpt] | None = None

    def excerpt(self, logs_in_run: int) -> Excerpt:
        log = self.builder.snapshot()
        if self._latest is None or self._latest[0] is not log:
            if self._latest and self._latest[0].unfinished:
                self._parsed.pop(len(self._latest[0]) - 1, None)
            self._latest = log, self._make(log, logs_in_run)
        return self._latest[1]

    def _make(self, log: Log, logs_in_run: int) -> Excerpt:
        counts: Counter[Tag] = Counter()
        for number, count in log.writer_counts.items():
            counts[log.writers[number].tag] += count
        tags = list(counts)
        stream_of = np.zeros(
            max(log.writer_counts, default=0) + 1, np.uint16 if len(tags) < 65536 else np.uint32
        )
        for number in log.writer_counts:
            stream_of[number] = tags.index(log.writers[number].tag)
        streams = stream_of[log.writer_numbers]
        order = np.argsort(streams, kind="stable")
        hit_lines, hit_markers = self.builder.hit_lines.values, self.builder.hit_markers.values
        share = max(1, logs_in_run * len(tags))
        edge = min(_MOST_EDGE_LINES, max(_FEWEST_EDGE_LINES, _EDGE_BUDGET // share))
        if log.file.side_file:
            edge = SIDE_FILE_LIMIT
        lines: list[Line] = []
        first = 0
        for stream, tag in enumerate(tags):
            members = order[first : first + counts[tag]]
            first += counts[tag]
            own = streams[hit_lines] == stream
            places, markers = np.searchsorted(members, hit_lines[own]), hit_markers[own]
            kept = _thin(markers, max(_FEWEST_HITS, _HIT_BUDGET // share))
            wanted = {*range(min(edge, len(members))), *range(max(0, len(members) - edge), len(members))}
            wanted.update(places[kept].tolist())
            opens = self._opens_block[markers]
            stops = np.append(np.setdiff1d(places[opens & ~kept], places[kept]), len(members))
            end = 0
            for place in np.unique(places[opens & kept]).tolist():
                stop = int(stops[np.searchsorted(stops, place, side="right")])
                end = max(end, self._block_end(log, members, max(place, end - _UNTIMED_LINES_AFTER), stop))
                wanted.update(range(max(0, place - _LINES_BEFORE_BLOCK), end))
            chosen = sorted(wanted)
            previous = -1
            for place, line in zip(chosen, self._read(log, members[chosen]), strict=True):
                if line is not None:
                    lines.append(line._replace(skipped_before=place - previous - 1))
                    previous = place
        lines.sort(key=lambda line: line.number)
        self._parsed = {line.number - 1: line for line in lines}
        return Excerpt(log.name, tuple(lines), dict(counts), log.file.host, log.file.pasted)

    def _block_end(self, log: Log, members: Indexes, start: int, stop: int) -> int:
        """A block goes on while frames come, and a little longer, for its message and what follows."""
        timed = untimed = 0
        stop = min(stop, start + BLOCK_LIMIT)
        for first in range(start + 1, stop, 32):
            for place, line in enumerate(self._read(log, members[first : min(stop, first + 32)]), first):
                if line is not None and _FRAME.match(line.message):
                    timed = untimed = 0
                elif line is not None and line.prefix.format:
                    timed += 1
                else:
                    untimed += 1
                if timed >= _TIMED_LINES_AFTER or untimed >= _UNTIMED_LINES_AFTER:
                    return place + 1
        return stop

    def _read(self, log: Log, lines: Indexes) -> list[Line | None]:
        numbers = lines.tolist()
        if new := [number for number in numbers if number not in self._parsed]:
            for number, raw in zip(new, log.read_lines(np.array(new)), strict=True):
                if raw is not None:
                    if len(raw) > LINE_LIMIT:
                        raw = raw[: LINE_LIMIT // 2] + b" " + raw[-LINE_LIMIT // 2 :]
                    self._parsed[number] = parse_line(raw, number + 1, self._formats, log.file.encoding)
        return [self._parsed.get(number) for number in numbers]


def _thin(markers: NDArray[np.uint16], limit: int) -> NDArray[np.bool_]:
    """Which of a stream's hits to keep: of a flood, the first, the last, and those just before other hits."""
    kept = np.ones(len(markers), np.bool_)
    floods = np.flatnonzero(np.bincount(markers) > limit)
    rare = np.flatnonzero(~np.isin(markers, floods))
    for marker in floods:
        flood = np.flatnonzero(markers == marker)
        kept[flood[_FIRST_OF_FLOOD : -max(4, limit // 16)]] = False
        kept[flood[np.maximum(np.searchsorted(flood, rare) - 1, 0)]] = True
    return kept
