"""The search's hits and the errors: what the scroll bar marks and the keys step through."""

import threading
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from ..index.line_ids import LineIds, make_id, split_by_log
from ..index.search import SearchPattern
from ..parsers.lines.formats import Level
from ..runs.selection import Query
from ..runs.snapshot import Snapshot
from .line_set import LineSet
from .order import Locator, Positions
from .rows import RowPlace
from .sheet import Sheet, SheetMaker


@dataclass(frozen=True, eq=False)
class Marks:
    """The positions of the errors or the hits in a sheet."""

    lines: LineSet
    positions: Positions
    generation: object
    """That of the order which the positions are in."""

    def next(self, sheet: Sheet, place: tuple[int, int], step: int) -> RowPlace | None:
        """The first mark past a position and id, in the order in which lines are shown."""
        gathering, (position, line_id) = sheet.gathering, place
        found = []
        at = int(self.positions.searchsorted(position, "right" if step > 0 else "left"))
        reach = len(gathering.positions) + 1
        near = self.positions[at : at + reach] if step > 0 else self.positions[max(0, at - reach) : at][::-1]
        near = near[~np.isin(near, gathering.positions) & (near < len(sheet.order))]
        if len(near):
            found.append(RowPlace(int(near[0]), sheet.order[int(near[0])]))
        anchors, line_ids = (gathering.anchors - position) * step, (gathering.line_ids - line_id) * step
        past = (anchors > 0) | (anchors == 0) & (line_ids > 0)
        for at in np.flatnonzero(past & self.lines.contains(gathering.line_ids))[::step][:1].tolist():
            found.append(RowPlace(int(gathering.anchors[at]), int(gathering.line_ids[at])))
        return (min if step > 0 else max)(found, default=None)

    def shares(self, length: int, count: int) -> list[int]:
        """Which of `count` equal parts of a sheet hold a mark."""
        edges = np.ceil(np.linspace(0, length, count + 1)).astype(np.int64)
        parts: list[int] = np.flatnonzero(np.diff(self.positions.searchsorted(edges))).tolist()
        return parts


class _Errors:
    """Lines logged as errors, and of each incident only its summary."""

    def __init__(self) -> None:
        self._basis: tuple[object, ...] = ()
        self._lines = LineSet()
        self._done: list[int] = []

    def update(self, sheet: Sheet) -> LineSet:
        snapshot, folds = sheet.snapshot, sheet.folds
        failure = snapshot.verdict.first_failure
        basis = folds, failure
        if basis != self._basis:
            self._basis, self._lines, self._done = basis, LineSet(snapshot.logs), []
            named = [(each.file, each.line) for each in snapshot.diagnosis.incidents]
            named += [(failure.file or "", failure.line or 0)] if failure else []
            line_ids = [each for where in named if (each := snapshot.line_id(*where)) is not None]
            self._lines.put(np.array(line_ids, np.int64))
        self._lines.fit(snapshot.logs)
        self._done += [0] * (len(snapshot.logs) - len(self._done))
        for number, (log, done) in enumerate(zip(snapshot.logs, self._done, strict=True)):
            if done < len(log):
                severe = np.flatnonzero(log.levels[done:] >= np.uint8(Level.ERROR))
                if len(severe):
                    severe += make_id(number, done)
                    self._lines.put(severe[~folds.lines.contains(severe)])
                self._done[number] = len(log) - log.unfinished
        return self._lines


class MarkFinder:
    """Finds the marks of one view. Use it from one worker at a time."""

    def __init__(self) -> None:
        self._errors = _Errors()
        self._error_locator, self._hit_locator = Locator(), Locator()

    def errors(self, sheet: Sheet, cancel: threading.Event) -> Marks:
        lines = self._errors.update(sheet)
        return Marks(lines, self._error_locator.locate(sheet.order, lines, cancel), sheet.order.generation)

    def hits(self, sheet: Sheet, lines: LineSet, cancel: threading.Event) -> Marks:
        """Locate a search's lines, which must be from the sheet's snapshot or a later one."""
        return Marks(lines, self._hit_locator.locate(sheet.order, lines, cancel), sheet.order.generation)


@dataclass(frozen=True, kw_only=True, eq=False)
class SearchHits:
    pattern: SearchPattern
    sheet: Sheet
    lines: LineSet
    counts: Mapping[int | None, int]
    """By rank."""


class Search:
    """A pattern's lines among those of a query, kept up to date. Use it from one worker at a time."""

    def __init__(self, query: Query, pattern: SearchPattern) -> None:
        self.query, self.pattern = query, pattern
        self._maker = SheetMaker(replace(query, include=(*query.include, pattern)), gather=False)
        self._generation: object = None
        self._lines = LineSet()
        self._done = 0
        self._unsettled: LineIds = np.empty(0, np.int64)
        self._by_writer: Counter[tuple[int, int]] = Counter()

    def update(self, snapshot: Snapshot, cancel: threading.Event) -> SearchHits:
        """Search the lines that are new. Raises Cancelled, or InputError for a bad pattern."""
        sheet = self._maker.make(snapshot, cancel)
        order = sheet.order
        if order.generation != self._generation:
            self._generation, self._lines, self._done = order.generation, LineSet(), 0
            self._unsettled, self._by_writer = order.unsettled, Counter()
        self._lines.fit(snapshot.logs)
        self._lines.put(self._unsettled, member=False)
        for _, line_ids in order.slices(self._done, len(order.settled)):
            self._lines.put(line_ids)
            self._by_writer += _count_writers(sheet, line_ids)
        self._done, self._unsettled = len(order.settled), order.unsettled
        self._lines.put(order.unsettled)
        return SearchHits(
            pattern=self.pattern, sheet=sheet, lines=self._lines, counts=self._count_ranks(sheet)
        )

    def _count_ranks(self, sheet: Sheet) -> Counter[int | None]:
        snapshot = sheet.snapshot
        counts: Counter[int | None] = Counter()
        for (number, writer), count in (self._by_writer + _count_writers(sheet, self._unsettled)).items():
            log = snapshot.logs[number]
            counts[snapshot.diagnosis.identify(log.name, *log.writers[writer]).rank] += count
        in_records = np.fromiter(sheet.folds.record_of, np.int64)
        for line_id in in_records[self._lines.contains(in_records)].tolist():
            counts[snapshot.identify(line_id).rank] -= 1
            counts[sheet.identify(line_id).rank] += 1
        return +counts


def _count_writers(sheet: Sheet, line_ids: LineIds) -> Counter[tuple[int, int]]:
    counts: Counter[tuple[int, int]] = Counter()
    for number, _, lines in split_by_log(line_ids):
        writers, each = np.unique(sheet.snapshot.logs[number].writer_numbers[lines], return_counts=True)
        counts.update({(number, w): n for w, n in zip(writers.tolist(), each.tolist(), strict=True)})
    return counts
