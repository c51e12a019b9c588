"""Choose and read the lines of a log that the diagnosis needs."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ..config.knowledge import load_frame_formats
from ..config.prefixes import load_clues
from ..parsers.lines.blocks import Indexes
from ..parsers.lines.excerpt import Excerpt, Marker
from ..parsers.lines.formats import FormatSet
from ..parsers.lines.learning import HEAD_BYTES, strip_late_prefixes
from ..parsers.lines.line import Line, parse_line
from .builder import LogBuilder
from .hits import HitFinder, MarkerHits
from .log import Log
from .sample import Sampler
from .streams import StreamMap

LINE_LIMIT = 64 * 1024
"""A verdict reads the first and last half of this many bytes of a longer line."""
BLOCK_LIMIT = 250_000
SIDE_FILE_LIMIT = 20_000
_EDGE_BUDGET, _MOST_EDGE_LINES, _FEWEST_EDGE_LINES = 1024, 200, 8
_HIT_BUDGET, _MOST_HITS, _FEWEST_HITS, _FIRST_OF_FLOOD = 8192, 512, 32, 2
"""The budgets are shared among all the streams of a run."""
_LINES_BEFORE_BLOCK, _LONGEST_LEAD, _FLOOD_BLOCK_LIMIT = 6, 64, 200
_TIMED_LINES_AFTER, _UNTIMED_LINES_AFTER = 3, 80


class MarkerTable:
    """A run's markers, and what they say as arrays, made once for all its logs."""

    def __init__(self, markers: Sequence[Marker]) -> None:
        self.all = markers
        self.opens_block = np.array([marker.opens_block for marker in markers])
        self.each_counts = np.array([marker.each_counts for marker in markers])


class Excerpter:
    """Keeps the lines it has parsed, so a tailed log is not read twice and may lose its old text."""

    def __init__(self, builder: LogBuilder, formats: FormatSet, markers: MarkerTable) -> None:
        self.builder = builder
        self._formats = formats
        self._frames = load_frame_formats()
        self._opens_block, self._each_counts = markers.opens_block, markers.each_counts
        self._streams, self._hits = StreamMap(builder.has_one_writer), HitFinder(markers.all)
        self._sampler = Sampler()
        self._parsed: dict[int, Line] = {}
        self._block_ends: dict[tuple[int, int], int] = {}
        self._latest: tuple[Log, Excerpt] | None = None

    def excerpt(self, logs_in_run: int, log: Log | None = None) -> Excerpt:
        """Off the indexer's thread, pass the builder's snapshot as `log`."""
        log = self.builder.snapshot() if log is None else log
        if self._latest and self._latest[0].formats is not log.formats:
            # The log has grown enough to show a prefix, so its lines are read anew.
            self._streams, self._parsed, self._block_ends = StreamMap(self.builder.has_one_writer), {}, {}
        if self._latest is None or self._latest[0] is not log:
            if self._latest and self._latest[0].unfinished:
                self._parsed.pop(len(self._latest[0]) - 1, None)
            self._latest = log, self._make(log, logs_in_run)
        return self._latest[1]

    def _make(self, log: Log, logs_in_run: int) -> Excerpt:
        self._streams.update(log)
        counts = self._streams.counts
        share = max(1, logs_in_run * len(counts))
        edge = min(_MOST_EDGE_LINES, max(_FEWEST_EDGE_LINES, _EDGE_BUDGET // share))
        limit = max(_FEWEST_HITS, _HIT_BUDGET // share)
        limits = np.where(self._each_counts, limit, min(limit, _MOST_HITS))
        hits = self._hits.find(log, limits * len(counts), self._streams.last_lines())
        hit_streams = self._streams.streams_of(hits.lines)
        by_stream = np.argsort(hit_streams, kind="stable")
        borders = np.searchsorted(hit_streams[by_stream], np.arange(len(self._streams.numbers) + 1))
        lines: list[Line] = []
        for tag, count in counts.items():
            stream = self._streams.numbers[tag]
            ends = min(count, SIDE_FILE_LIMIT if log.file.side_file else edge)
            wanted = {*range(ends), *range(count - ends, count)}
            own = by_stream[borders[stream] : borders[stream + 1]]
            if len(own) and len(wanted) < count:
                own_hits = MarkerHits(hits.lines[own], hits.markers[own], hits.floods)
                wanted |= self._marked_places(
                    log, stream, count, own_hits, limits, min(2 * edge, _LONGEST_LEAD)
                )
            places, previous = sorted(wanted), -1
            for place, line in zip(places, self._read(log, stream, places), strict=True):
                if line is not None:
                    skipped, previous = place - previous - 1, place
                    lines.append(
                        line if line.skipped_before == skipped else line._replace(skipped_before=skipped)
                    )
        lines.sort(key=lambda line: line.number)
        self._parsed = {line.number - 1: line for line in lines}
        if log.size > HEAD_BYTES:
            lines = strip_late_prefixes(lines, self._formats, load_clues())
        sample = self._sampler.take(log, lines, logs_in_run)
        counts = Counter(line.prefix.tag for line in lines if line.prefix.tag not in counts) + counts
        return Excerpt(
            log.name,
            tuple(lines),
            dict(counts),
            log.file.host,
            log.file.pasted,
            sample,
            log.modified,
        )

    def _marked_places(
        self, log: Log, stream: int, count: int, hits: MarkerHits, limits: Indexes, lead: int
    ) -> set[int]:
        kept, opens = _thin(hits, limits), self._opens_block[hits.markers]
        places = self._streams.places(stream, hits.lines[kept])
        wanted, openers = set(places.tolist()), places[opens[kept]]
        # A flood would be one endless block: stop at the next opener that was left out, or may have been.
        dropped = hits.lines[opens & ~kept]
        stops = np.append(self._streams.places(stream, dropped), count)
        stops = np.minimum(stops[np.searchsorted(stops, openers, side="right")], openers + BLOCK_LIMIT)
        if (early := openers < count - BLOCK_LIMIT // 10).any():
            early &= np.isin(hits.markers[kept & opens], hits.floods)
            stops[early] = np.minimum(stops, openers + _FLOOD_BLOCK_LIMIT)[early]
        end = 0
        for place, stop in zip(openers.tolist(), stops.tolist(), strict=True):
            # What leads up to the last blocks tells the step at which a rank failed.
            before = lead if place >= openers[-1] - _UNTIMED_LINES_AFTER else _LINES_BEFORE_BLOCK
            first, start = max(end, place - before), max(place, end - _UNTIMED_LINES_AFTER)
            found = self._block_ends.get((stream, start)) or self._block_end(log, stream, start, stop)
            if found < stop:
                self._block_ends[stream, start] = found
            end = max(end, found)
            wanted.update(range(max(0, first), end))
        return wanted

    def _block_end(self, log: Log, stream: int, start: int, stop: int) -> int:
        """A block goes on while frames come, and a little longer, for its message and what follows."""
        timed = untimed = 0
        first, step = start + 1, 12
        while first < stop:
            for place, line in enumerate(
                self._read(log, stream, range(first, min(stop, first + step))), first
            ):
                if line is not None and self._frames.is_frame(line.message):
                    timed = untimed = 0
                elif line is not None and line.prefix.format:
                    timed += 1
                else:
                    untimed += 1
                if timed >= _TIMED_LINES_AFTER or untimed >= _UNTIMED_LINES_AFTER:
                    return place + 1
            first, step = first + step, min(1024, step * 3 // 2)
        return stop

    def _read(self, log: Log, stream: int, places: Sequence[int]) -> list[Line | None]:
        numbers = self._streams.lines(stream, np.array(places, np.int64)).tolist()
        if new := [number for number in numbers if number not in self._parsed]:
            for number, raw in zip(new, log.read_ends(np.array(new), LINE_LIMIT), strict=True):
                if raw is not None:
                    self._parsed[number] = parse_line(raw, number + 1, log.formats)
        return [self._parsed.get(number) for number in numbers]


def _thin(hits: MarkerHits, limits: Indexes) -> NDArray[np.bool_]:
    """Which of a stream's hits to keep: of a flood, the first, the last, and those just before other hits."""
    kept = np.ones(len(hits.lines), np.bool_)
    if len(kept) <= _FEWEST_HITS and not hits.floods:
        return kept
    is_flood = np.bincount(hits.markers, minlength=len(limits)) > limits
    is_flood[hits.floods] = True
    rare = np.flatnonzero(~is_flood.take(hits.markers))
    for marker in np.flatnonzero(is_flood).tolist():
        if len(flood := np.flatnonzero(hits.markers == marker)):
            kept[flood[_FIRST_OF_FLOOD : -max(4, limits[marker] // 8)]] = False
            kept[flood[np.maximum(np.searchsorted(flood, rare) - 1, 0)]] = True
    return kept
