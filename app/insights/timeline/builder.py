"""A lane a rank: when it wrote, warned and failed. Made from the index alone, so no text is read."""

import threading
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ...base.verdict import Role
from ...index.line_ids import make_id
from ...parsers.lines.blocks import Indexes
from ...parsers.lines.clock import DAY, SECOND, describe_clock
from ...parsers.lines.formats import Level
from ...runs.snapshot import Snapshot
from ..scanning import LineLabels, raise_if_cancelled, run_key
from .lanes import (
    CHUNK_LINES,
    Lane,
    extents_of,
    is_told_by_time,
    lanes_of_writers,
    placed_lines,
    positions_of,
)
from .marks import Mark, find_marks

__all__ = ["Lane", "Mark", "Timeline", "TimelineBuilder", "build_timeline", "line_near"]

_MOST_BINS, _FEWEST_BINS, _MOST_CELLS = 1024, 128, 1 << 20
_DRAWING_ORDER: tuple[Role, ...] = ("fine", "stopped", "silent", "victim", "cause")


@dataclass(frozen=True, kw_only=True, eq=False)
class Timeline:
    """Positions are times on the snapshot's timebase or, unless `timed`, lines into the attempt."""

    lanes: tuple[Lane, ...]
    timed: bool
    start: int
    bin_width: int
    counts: NDArray[np.uint32]
    """Lines, by lane and bin."""
    levels: NDArray[np.uint8]
    """The worst level, by lane and bin, where that is WARNING or more; else 0."""
    marks: tuple[Mark, ...]
    """In drawing order: the first failure is last."""

    @property
    def stop(self) -> int:
        return self.start + self.bin_width * int(self.counts.shape[1])

    def describe(self, position: float, precise: bool = False) -> str:
        """A time of day, with the date if the run is long; or a line's number."""
        if not self.timed:
            return str(int(position) + 1)
        text, span = describe_clock(int(position)), self.stop - self.start
        if span > DAY:
            return text[:18] if precise else text[:14].removesuffix(":00")
        return text[6:18] if precise or (position % SECOND and span < 10 * SECOND) else text[6:14]


class TimelineBuilder:
    """Counts only the new lines of a growing run. Use it from one thread at a time."""

    def __init__(self, by_line: bool = False, window: tuple[int, int] | None = None) -> None:
        """`window` is the range of positions to show, if not all."""
        self.by_line, self._window = by_line, window
        self._basis: tuple[object, ...] = ()
        self._owners: list[dict[int, Lane]] = []
        self._done: dict[int, range] = {}
        self._width = 1
        self._counts, self._levels = np.zeros((0, 0), np.uint32), np.zeros((0, 0), np.uint8)

    def update(self, snapshot: Snapshot, cancel: threading.Event | None = None) -> Timeline:
        owners = lanes_of_writers(snapshot)
        timed = not self.by_line and is_told_by_time(snapshot, owners)
        spans = placed_lines(snapshot, timed)
        extents = extents_of(snapshot, spans, timed)
        named = {lane for number in spans for lane in owners[number].values()}
        named.update(Lane(state.rank) for state in snapshot.verdict.ranks if state.rank is not None)
        lanes = {lane: row for row, lane in enumerate(sorted(named, key=lambda lane: lane.order))}
        firsts, lasts = zip(*extents.values(), strict=True) if extents else ((0,), (0,))
        start, stop = self._window or (min(firsts), max(lasts) + 1)
        basis = (run_key(snapshot), timed, start, tuple(lanes), dict(snapshot.diagnosis.clock_shifts))
        if not self._continues(basis, owners, spans) or stop - start > self._width * self._counts.shape[1]:
            bins = max(_FEWEST_BINS, min(_MOST_BINS, _MOST_CELLS // max(1, len(lanes))))
            self._width, self._done = -(-(stop - start) // bins), {}
            # Twice the room, so that a growing run is counted anew only each time it doubles.
            self._counts = np.zeros((len(lanes), 2 * bins), np.uint32)
            self._levels = np.zeros(self._counts.shape, np.uint8)
        self._basis, self._owners = (), owners
        for number, lines in spans.items():
            rows = {writer: lanes[lane] for writer, lane in owners[number].items()}
            first = self._done[number].stop if number in self._done else lines.start
            log = snapshot.logs[number]
            last = max(first, min(lines.stop, len(log) - log.unfinished))
            for at in range(first, last, CHUNK_LINES):
                raise_if_cancelled(cancel)
                chunk = np.arange(at, min(last, at + CHUNK_LINES))
                positions = np.maximum(positions_of(snapshot, number, chunk, timed), extents[number][0])
                self._count(snapshot, number, at, (positions - start) // self._width, rows)
            self._done[number] = range(lines.start, last)
        self._basis = basis
        used = -(-(stop - start) // self._width)
        counts, levels = self._counts[:, :used].copy(), self._levels[:, :used].copy()
        marks = find_marks(snapshot, lanes, owners, extents, timed, stop - 1)
        return Timeline(
            lanes=tuple(lanes),
            timed=timed,
            start=start,
            bin_width=self._width,
            counts=counts,
            levels=levels,
            marks=tuple(sorted(marks, key=lambda m: (m.is_first_failure, _DRAWING_ORDER.index(m.role)))),
        )

    def _continues(
        self, basis: tuple[object, ...], owners: list[dict[int, Lane]], spans: dict[int, range]
    ) -> bool:
        return basis == self._basis and all(
            number in spans
            and spans[number].start == done.start
            and spans[number].stop >= done.stop
            and self._owners[number].items() <= owners[number].items()
            for number, done in self._done.items()
        )

    def _count(self, snapshot: Snapshot, number: int, at: int, bins: Indexes, rows: dict[int, int]) -> None:
        log, width = snapshot.logs[number], self._counts.shape[1]
        first, last = np.searchsorted(bins, [0, width]).tolist()
        if first == last:
            return
        cells = LineLabels(log, rows).of(at + first, at + last).astype(np.int64) * width + bins[first:last]
        lowest = int(cells.min())
        counts = np.bincount(cells - lowest)
        self._counts.reshape(-1)[lowest : lowest + len(counts)] += counts.astype(np.uint32)
        levels = log.levels[at + first : at + last]
        severe = np.flatnonzero(levels >= Level.WARNING)
        np.maximum.at(self._levels.reshape(-1), cells[severe], levels[severe])


def build_timeline(snapshot: Snapshot) -> Timeline:
    return TimelineBuilder().update(snapshot)


def line_near(snapshot: Snapshot, timeline: Timeline, lanes: range, position: int, reach: int) -> int | None:
    """The line that a click means: the worst of these lanes' within reach, or else their nearest."""
    wanted = set(timeline.lanes[lanes.start : lanes.stop])
    owners = lanes_of_writers(snapshot)
    best: tuple[int, int, int] | None = None
    for number, span in placed_lines(snapshot, timeline.timed).items():
        log, writers = snapshot.logs[number], [w for w, lane in owners[number].items() if lane in wanted]
        if not writers:
            continue
        middle = span.start + position
        if timeline.timed:
            middle = int(snapshot.timebase.lines_before(number, np.array([position]))[0])
        middle = min(max(middle, span.start), span.stop)
        start, stop = max(span.start, middle - CHUNK_LINES), min(span.stop, middle + CHUNK_LINES)
        lines = np.flatnonzero(np.isin(log.writer_numbers[start:stop], writers)) + start
        if len(lines):
            distances = np.abs(positions_of(snapshot, number, lines, timeline.timed) - position)
            levels = log.levels[lines].astype(np.int64) if len(log.levels) else np.zeros_like(lines)
            levels *= (levels >= Level.WARNING) & (distances <= reach)
            worst = np.flatnonzero(levels == levels.max())
            place = worst[distances[worst].argmin()]
            candidate = -int(levels[place]), int(distances[place]), make_id(number, int(lines[place]))
            best = min(best or candidate, candidate)
    return best[2] if best else None
