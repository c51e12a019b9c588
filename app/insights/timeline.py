"""A lane a rank: when it wrote, warned and failed. Made from the index alone, so no text is read."""

import threading
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..diagnosis.model import Identity
from ..index.line_ids import make_id, split_id
from ..parsers.blocks import Indexes
from ..parsers.clock import DAY, SECOND, describe_clock
from ..parsers.formats import Level
from ..phrases import Phrase
from ..snapshot import Snapshot
from ..verdict import Role
from .scanning import judged_lines, label_lines, raise_if_cancelled, run_key

_CHUNK_LINES = 1 << 19
_MOST_BINS, _FEWEST_BINS, _MOST_CELLS = 1024, 128, 1 << 20
_DRAWING_ORDER: tuple[Role, ...] = ("fine", "stopped", "silent", "victim", "cause")


class Lane(NamedTuple):
    """A rank; failing that a label, such as "launcher"; failing that a process; or all other lines."""

    rank: int | None = None
    label: str | None = None
    pid: int | None = None

    @classmethod
    def of(cls, identity: Identity) -> "Lane":
        if identity.rank is not None:
            return cls(identity.rank)
        return cls(label=identity.label) if identity.label else cls(pid=identity.pid)

    @property
    def name(self) -> str:
        if self.rank is not None:
            return str(self.rank)
        return self.label or (Phrase("other") if self.pid is None else f"pid {self.pid}")

    @property
    def order(self) -> tuple[bool, int, bool, str, int]:
        return self.rank is None, self.rank or 0, self == Lane(), self.label or "", self.pid or 0


class Mark(NamedTuple):
    lane: int
    position: int
    role: Role
    """`fine` for an incident that the process outlived."""
    text: str
    line_id: int
    is_first_failure: bool = False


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


def _lanes_of_writers(snapshot: Snapshot) -> list[dict[int, Lane]]:
    identify = snapshot.diagnosis.identify
    return [
        {writer: Lane.of(identify(log.name, *log.writers[writer])) for writer in log.writer_counts}
        for log in snapshot.logs
    ]


def _has_times(snapshot: Snapshot, number: int, lines: range) -> bool:
    times = snapshot.logs[number].times
    return bool(lines and len(times) and times[lines[-1]])


def _positions(snapshot: Snapshot, number: int, lines: Indexes, timed: bool) -> NDArray[np.int64]:
    if timed:
        return snapshot.timebase.of_lines(number, lines)
    return lines - judged_lines(snapshot, snapshot.logs[number]).start


def _placed_lines(snapshot: Snapshot, timed: bool) -> dict[int, range]:
    """Each log's lines that have a place. A stack dump has no time, nor a reason to be a lane's end."""
    spans = {number: judged_lines(snapshot, log) for number, log in enumerate(snapshot.logs)}
    return {n: lines for n, lines in spans.items() if (_has_times(snapshot, n, lines) if timed else lines)}


def _first_timed(snapshot: Snapshot, number: int, lines: range) -> int:
    """A later attempt's untimed first lines have inherited the last time of the one before."""
    times = snapshot.logs[number].times
    inherited = times[lines.start - 1] if lines.start else 0
    return min(lines[-1], max(lines.start, int(np.searchsorted(times, inherited, side="right"))))


def _extents(snapshot: Snapshot, spans: dict[int, range], timed: bool) -> dict[int, tuple[int, int]]:
    extents = {}
    for number, lines in spans.items():
        ends = np.array([_first_timed(snapshot, number, lines) if timed else lines[0], lines[-1]])
        first, last = _positions(snapshot, number, ends, timed).tolist()
        extents[number] = first, last
    return extents


def _is_told_by_time(snapshot: Snapshot, owners: list[dict[int, Lane]]) -> bool:
    """A launcher's times say nothing of ranks whose own lines have none."""
    ranked = {n for n, lanes in enumerate(owners) if any(lane.rank is not None for lane in lanes.values())}
    extents = _extents(snapshot, _placed_lines(snapshot, True), True)
    return any(first < last for number, (first, last) in extents.items() if number in ranked or not ranked)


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
        owners = _lanes_of_writers(snapshot)
        timed = not self.by_line and _is_told_by_time(snapshot, owners)
        spans = _placed_lines(snapshot, timed)
        extents = _extents(snapshot, spans, timed)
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
            for at in range(first, last, _CHUNK_LINES):
                raise_if_cancelled(cancel)
                chunk = np.arange(at, min(last, at + _CHUNK_LINES))
                positions = np.maximum(_positions(snapshot, number, chunk, timed), extents[number][0])
                self._count(snapshot, number, at, (positions - start) // self._width, rows)
            self._done[number] = range(lines.start, last)
        self._basis = basis
        used = -(-(stop - start) // self._width)
        counts, levels = self._counts[:, :used].copy(), self._levels[:, :used].copy()
        marks = _marks(snapshot, lanes, owners, extents, timed, stop - 1)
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
        cells = label_lines(log, rows, at + first, at + last).astype(np.int64) * width + bins[first:last]
        lowest = int(cells.min())
        counts = np.bincount(cells - lowest)
        self._counts.reshape(-1)[lowest : lowest + len(counts)] += counts.astype(np.uint32)
        levels = log.levels[at + first : at + last]
        severe = np.flatnonzero(levels >= Level.WARNING)
        np.maximum.at(self._levels.reshape(-1), cells[severe], levels[severe])


def _marks(
    snapshot: Snapshot,
    lanes: dict[Lane, int],
    owners: list[dict[int, Lane]],
    extents: dict[int, tuple[int, int]],
    timed: bool,
    end: int,
) -> Iterator[Mark]:
    def mark(lane: Lane, line_id: int, role: Role, text: str, is_first: bool) -> Mark:
        number, index = split_id(line_id)
        position = end
        if number in extents:
            position = max(extents[number][0], int(_positions(snapshot, number, np.array([index]), timed)[0]))
        return Mark(lanes[lane], position, role, text.strip().partition("\n")[0], line_id, is_first)

    diagnosis, failure = snapshot.diagnosis, snapshot.verdict.first_failure
    marked = set()
    for incident in diagnosis.incidents:
        lane, line_id = Lane.of(incident.identity), snapshot.line_id(incident.file, incident.line)
        if incident.attempt != snapshot.verdict.attempt or incident.is_echo or line_id is None:
            continue
        lane = lane if lane in lanes else Lane.of(snapshot.identify(line_id))
        if lane in lanes:
            is_first = incident == diagnosis.first_incident
            marked.update([lane] if is_first or incident.role != "fine" else [])
            yield mark(lane, line_id, "cause" if is_first else incident.role, incident.summary, is_first)
    # A rank that ended without a word is marked at its last line.
    wordless: dict[Lane, Role] = {
        Lane(state.rank): state.role
        for state in snapshot.verdict.ranks
        if state.rank is not None and state.role != "fine" and Lane(state.rank) not in marked
    }
    suspect = None
    if failure is not None and diagnosis.first_incident is None:
        suspect = Lane.of(Identity(failure.rank, failure.pid))
        line_id = snapshot.line_id(failure.file, failure.line)
        if line_id is not None and suspect in lanes and Lane.of(snapshot.identify(line_id)) == suspect:
            wordless.pop(suspect, None)
            yield mark(suspect, line_id, "cause", failure.summary, True)
    for lane, line_id in _last_lines(snapshot, set(wordless), owners, extents).items():
        text = failure.summary if failure and lane == suspect else Phrase("Its last line")
        yield mark(lane, line_id, wordless[lane], text, lane == suspect)


def _last_lines(
    snapshot: Snapshot, wanted: set[Lane], owners: list[dict[int, Lane]], extents: dict[int, tuple[int, int]]
) -> dict[Lane, int]:
    found: dict[Lane, int] = {}
    for number in sorted(extents, key=lambda number: -extents[number][1]):
        log, lanes = snapshot.logs[number], owners[number]
        lines, missing = judged_lines(snapshot, log), wanted.intersection(lanes.values()) - found.keys()
        stop, count = lines.stop, 256
        while missing and stop > lines.start:
            start = max(lines.start, stop - count)
            writers, from_end = np.unique(log.writer_numbers[start:stop][::-1], return_index=True)
            for back, writer in sorted(zip(from_end.tolist(), writers.tolist(), strict=True)):
                if lanes.get(writer) in missing:
                    missing.remove(lanes[writer])
                    found[lanes[writer]] = make_id(number, stop - 1 - back)
            stop, count = start, min(4 * count, _CHUNK_LINES)
    return found


def build_timeline(snapshot: Snapshot) -> Timeline:
    return TimelineBuilder().update(snapshot)


def line_near(snapshot: Snapshot, timeline: Timeline, lanes: range, position: int, reach: int) -> int | None:
    """The line that a click means: the worst of these lanes' within reach, or else their nearest."""
    wanted = set(timeline.lanes[lanes.start : lanes.stop])
    owners = _lanes_of_writers(snapshot)
    best: tuple[int, int, int] | None = None
    for number, span in _placed_lines(snapshot, timeline.timed).items():
        log, writers = snapshot.logs[number], [w for w, lane in owners[number].items() if lane in wanted]
        if not writers:
            continue
        middle = span.start + position
        if timeline.timed:
            middle = int(snapshot.timebase.lines_before(number, np.array([position]))[0])
        middle = min(max(middle, span.start), span.stop)
        start, stop = max(span.start, middle - _CHUNK_LINES), min(span.stop, middle + _CHUNK_LINES)
        lines = np.flatnonzero(np.isin(log.writer_numbers[start:stop], writers)) + start
        if len(lines):
            distances = np.abs(_positions(snapshot, number, lines, timeline.timed) - position)
            levels = log.levels[lines].astype(np.int64) if len(log.levels) else np.zeros_like(lines)
            levels *= (levels >= Level.WARNING) & (distances <= reach)
            worst = np.flatnonzero(levels == levels.max())
            place = worst[distances[worst].argmin()]
            candidate = -int(levels[place]), int(distances[place]), make_id(number, int(lines[place]))
            best = min(best or candidate, candidate)
    return best[2] if best else None
