"""Read the judged attempt's lines in batches: each line once, and only a sample of a run too big."""

import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..index.line_ids import LineIds, make_id
from ..index.log import Log
from ..index.search import Cancelled
from ..parsers.lines.excerpt import Excerpt
from ..parsers.lines.line import parse_line
from ..runs.snapshot import Snapshot

NO_RANK = -1
WHOLE = 1 << 62
"""A budget that no run exceeds."""
GLIMPSE = 8 << 20
ReportShare = Callable[[float], None]

_BATCH_BYTES = 512 << 10
"""Small enough that no one call on a batch holds the GIL for more than a few milliseconds."""
_SAMPLE_WINDOWS, _FEWEST_WINDOWS, _FEWEST_WINDOW_LINES = 2048, 8, 8
_LIVE_BYTES_A_SECOND, _LIVE_WINDOWS = 1 << 20, 2
"""A run that writes faster than this is sampled, or reading along would take a core."""
_LONG_LINE_BYTES = 4 << 20
"""A longer line, which is a progress bar as a rule, is never held whole."""
_OPENING_LOGS, _OPENING_LINES, _OPENING_LINE_BYTES = 3, 1000, 32_768


class Batch(NamedTuple):
    """Lines of one log or of many: numpy costs the same for ten lines as for a thousand."""

    data: bytes
    """Each line ends with a newline."""
    line_ids: LineIds
    ranks: NDArray[np.int32]


def raise_if_cancelled(cancel: threading.Event | None) -> None:
    if cancel is not None and cancel.is_set():
        raise Cancelled


def run_key(snapshot: Snapshot) -> object:
    """Line ids keep their meaning while this stays equal, even if another run has been opened."""
    return snapshot.epoch, snapshot.preview, [log.reader for log in snapshot.logs[:1]]


def is_large(snapshot: Snapshot) -> bool:
    """Reading it all takes long enough that a sample is worth showing meanwhile."""
    return sum(log.size for log in snapshot.logs) > 8 * GLIMPSE


def judged_lines(snapshot: Snapshot, log: Log) -> range:
    """The indexes of a log's lines in the attempt that was judged."""
    numbers = snapshot.diagnosis.attempt_lines.get(log.name)
    if numbers is None:
        return range(len(log))
    return range(max(0, numbers.start - 1), min(len(log), numbers.stop - 1))


def attempt_starts(snapshot: Snapshot) -> dict[int, int]:
    """The ids of the lines at which a later attempt begins, each with the attempt's number."""
    return {
        line_id: attempt
        for file, starts in snapshot.diagnosis.attempt_starts.items()
        for line, attempt in starts.items()
        if (line_id := snapshot.line_id(file, line)) is not None
    }


def first_lines(snapshot: Snapshot) -> Iterator[Excerpt]:
    """How the judged attempt begins in a few logs: the lowest ranks', and the longest of no rank."""
    lowest = {log: min(_ranks_of_writers(snapshot, log).values(), default=NO_RANK) for log in snapshot.logs}
    ranked = sorted((log for log in lowest if lowest[log] != NO_RANK), key=lowest.__getitem__)
    others = sorted((log for log in lowest if lowest[log] == NO_RANK), key=len, reverse=True)
    for log in (*ranked[:_OPENING_LOGS], *others[:_OPENING_LOGS]):
        span = judged_lines(snapshot, log)[:_OPENING_LINES]
        raws = zip(span, log.read_lines(np.arange(span.start, span.stop), _OPENING_LINE_BYTES), strict=True)
        lines = (parse_line(raw, at + 1, log.formats) for at, raw in raws if raw)
        yield Excerpt(log.name, tuple(lines), {})


class LineLabels:
    """Gives each line of a log the label of its writer."""

    def __init__(self, log: Log, by_writer: dict[int, int]) -> None:
        self._log = log
        # Writers are numbered across the run, so a table for each of thousands of logs would be large.
        self._table = np.array([*set(by_writer.values())], np.int32)
        if len(self._table) > 1:
            self._table = np.zeros(max(by_writer) + 1, np.int32)
            self._table[list(by_writer)] = list(by_writer.values())

    def of(self, start: int, stop: int) -> NDArray[np.int32]:
        return self._table.take(self._log.writer_numbers[start:stop], mode="clip")


def _ranks_of_writers(snapshot: Snapshot, log: Log) -> dict[int, int]:
    ranks = {n: snapshot.diagnosis.identify(log.name, *log.writers[n]).rank for n in log.writer_counts}
    return {writer: NO_RANK if rank is None else rank for writer, rank in ranks.items()}


def _size(log: Log, lines: range) -> int:
    return len(lines) * log.size // len(log) if lines else 0


def _windows(lines: range, share: float, most: int, landmark: int | None) -> list[range]:
    """Evenly spread runs of lines, with the first, the last, and those that lead up to a landmark."""
    wanted = max(int(len(lines) * share), _FEWEST_WINDOWS * _FEWEST_WINDOW_LINES)
    if wanted >= len(lines):
        return [lines]
    count = min(most, wanted // _FEWEST_WINDOW_LINES)
    width = wanted // count
    starts = np.linspace(lines.start, lines.stop - width, count).astype(np.int64).tolist()
    if landmark is not None and landmark in lines:
        starts.append(max(lines.start, landmark + 1 - width))
    windows, end = [], lines.start
    for start in sorted(starts):
        windows.append(range(max(start, end), start + width))
        end = start + width
    return windows


class BatchReader:
    """Reads the judged attempt or all, and remembers how far. Use it from one thread at a time."""

    def __init__(self, budget_bytes: int, *, every_attempt: bool = False, only_ends: bool = False) -> None:
        """A long line comes in parts that have the same id or, with `only_ends`, as its end alone."""
        self.sampled = False
        self._only_ends = only_ends
        self._every_attempt = every_attempt
        self._budget = budget_bytes
        self._moved_at = 0.0
        self._run: object = None
        self._covered: dict[int, range] = {}
        self._ranks: list[dict[int, int]] = []
        self._labels: dict[int, LineLabels] = {}
        self._waiting: deque[tuple[int, range]] = deque()

    @property
    def lines_waiting(self) -> int:
        return sum(len(lines) for _, lines in self._waiting)

    def move_to(self, snapshot: Snapshot) -> bool:
        """Plan the reading of what is new. False: all that was read before is void, and comes again."""
        ranks = [_ranks_of_writers(snapshot, log) for log in snapshot.logs]
        spans = [self._span(snapshot, log) for log in snapshot.logs]
        continues = run_key(snapshot) == self._run and all(
            number < len(spans)
            and spans[number].start == covered.start
            and spans[number].stop >= covered.stop
            and all(ranks[number].get(writer, rank) == rank for writer, rank in self._ranks[number].items())
            for number, covered in self._covered.items()
        )
        if not continues:
            self.sampled, self._covered, self._waiting = False, {}, deque()
        self._run, self._ranks, self._labels = run_key(snapshot), ranks, {}
        new: dict[int, range] = {}
        for number, (log, span) in enumerate(zip(snapshot.logs, spans, strict=True)):
            start = self._covered[number].stop if number in self._covered else span.start
            if lines := range(start, min(span.stop, len(log) - log.unfinished)):
                new[number], self._covered[number] = lines, range(span.start, lines.stop)
        before, self._moved_at = self._moved_at, time.monotonic()
        if continues and snapshot.live:
            live_budget = int(_LIVE_BYTES_A_SECOND * max(0.25, self._moved_at - before))
            self._plan(snapshot, new, min(self._budget // 4, live_budget), _LIVE_WINDOWS)
        else:
            self._plan(snapshot, new, self._budget, max(_FEWEST_WINDOWS, _SAMPLE_WINDOWS // max(1, len(new))))
        return continues

    def _span(self, snapshot: Snapshot, log: Log) -> range:
        return range(len(log)) if self._every_attempt else judged_lines(snapshot, log)

    def _plan(self, snapshot: Snapshot, new: dict[int, range], budget: int, most_windows: int) -> None:
        total = sum(_size(snapshot.logs[number], lines) for number, lines in new.items())
        if total <= budget:
            self._waiting.extend(new.items())
            return
        self.sampled = True
        failure = snapshot.verdict.first_failure
        for number, lines in new.items():
            holds_failure = failure is not None and failure.file == snapshot.logs[number].name
            landmark = failure.line - 1 if holds_failure and failure and failure.line else None
            windows = _windows(lines, budget / total, most_windows, landmark)
            self._waiting.extend((number, window) for window in windows if window)

    def new_lines(
        self, snapshot: Snapshot, cancel: threading.Event | None = None, progress: ReportShare | None = None
    ) -> Iterator[Batch]:
        """Raises Cancelled between batches, so that the next call goes on from there."""
        total, done = self.lines_waiting, 0
        while self._waiting:
            raise_if_cancelled(cancel)
            parts: list[Batch] = []
            room = _BATCH_BYTES
            while self._waiting and room > 0:
                number, lines = self._waiting.popleft()
                log = snapshot.logs[number]
                count = max(1, room * len(log) // max(1, log.size))
                if lines[count:]:
                    self._waiting.appendleft((number, lines[count:]))
                done += len(lines[:count])
                for part in self._read(log, number, lines[:count], self._only_ends):
                    if room <= 0 and parts:
                        yield _join(parts)
                        parts = []
                    parts.append(part)
                    room -= len(part.data)
            if parts:
                yield _join(parts)
            if progress is not None:
                progress(done / total)

    def unfinished_lines(self, snapshot: Snapshot) -> Iterator[Batch]:
        """Last lines that may yet grow, as a progress bar's does. They are never counted as read."""
        parts = [
            part
            for number, log in enumerate(snapshot.logs)
            if log.unfinished and len(log) - 1 in self._span(snapshot, log)
            for part in self._read(log, number, range(len(log) - 1, len(log)), only_ends=True)
        ]
        if parts:
            yield _join(parts)

    def _read(self, log: Log, number: int, lines: range, only_ends: bool) -> Iterator[Batch]:
        if number not in self._labels:
            self._labels[number] = LineLabels(log, self._ranks[number])
        offsets, start = log.offsets(np.arange(lines.start, lines.stop + 1)), lines.start
        for place in np.flatnonzero(np.diff(offsets) > _LONG_LINE_BYTES).tolist():
            line, end = lines[place], int(offsets[place + 1])
            yield from self._read_whole(log, number, range(start, line))
            parts = (
                log.reader.read([(end - _LONG_LINE_BYTES, end)])
                if only_ends
                else log.parts_of(line, _BATCH_BYTES)
            )
            ids, ranks = np.array([make_id(number, line)]), self._labels[number].of(line, line + 1)
            yield from (Batch(part.removesuffix(b"\n") + b"\n", ids, ranks) for part in parts if part)
            start = line + 1
        yield from self._read_whole(log, number, range(start, lines.stop))

    def _read_whole(self, log: Log, number: int, lines: range) -> Iterator[Batch]:
        for first, offsets, data in log.blocks(lines.start, lines.stop):
            last = first + len(offsets) - 1
            whole = data if data.endswith(b"\n") else data + b"\n"
            # The count is off if the middle of the file has been rewritten since it was indexed.
            if np.count_nonzero(np.frombuffer(whole, np.uint8) == 10) == last - first:
                ids = np.arange(first, last) + make_id(number, 0)
                yield Batch(whole, ids, self._labels[number].of(first, last))


def _join(parts: list[Batch]) -> Batch:
    data, line_ids, ranks = zip(*parts, strict=True)
    return Batch(b"".join(data), np.concatenate(line_ids), np.concatenate(ranks))
