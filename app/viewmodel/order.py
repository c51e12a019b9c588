"""The lines that a view shows, in order. A line's *position* is its place in that order."""

import bisect
import threading
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..index.column import Column
from ..index.line_ids import LineIds, split_id
from ..index.search import Cancelled
from ..runs.snapshot import Snapshot
from .line_set import LineSet

Positions = NDArray[np.int64]
_SLICE = 1 << 18


def time_of(snapshot: Snapshot, line_id: int) -> int:
    number, index = split_id(line_id)
    return int(snapshot.timebase.of_lines(number, np.array([index]))[0])


@dataclass(frozen=True, eq=False)
class Order:
    settled: LineIds
    unsettled: LineIds
    """The unfinished last lines, which may yet move or drop out."""
    generation: object
    """While this is the same, settled lines keep their positions."""

    def __len__(self) -> int:
        return len(self.settled) + len(self.unsettled)

    def __getitem__(self, position: int) -> int:
        past = position - len(self.settled)
        return int(self.settled[position] if past < 0 else self.unsettled[past])

    def between(self, start: int, stop: int) -> LineIds:
        count = len(self.settled)
        if stop <= count:
            return self.settled[start:stop]
        return np.concatenate([self.settled[start:], self.unsettled[max(0, start - count) : stop - count]])

    def slices(self, start: int, stop: int) -> Iterator[tuple[int, LineIds]]:
        for first in range(start, stop, _SLICE):
            yield first, self.between(first, min(stop, first + _SLICE))

    def find(self, line_id: int, hint: int = 0) -> int | None:
        if hint < len(self) and self[hint] == line_id:
            return hint
        for first, line_ids in self.slices(0, len(self)):
            if len(found := np.flatnonzero(line_ids == line_id)):
                return first + int(found[0])
        return None

    def at_time(self, snapshot: Snapshot, time: int) -> int:
        """The first line at or after a time, or else the last line."""
        return bisect.bisect_left(range(len(self) - 1), time, key=lambda at: time_of(snapshot, self[at]))

    def near(self, snapshot: Snapshot, line_id: int) -> int:
        """Where a line would be if it were shown."""
        return bisect.bisect_left(
            range(len(self) - 1),
            (time_of(snapshot, line_id), line_id),
            key=lambda at: (time_of(snapshot, self[at]), self[at]),
        )


class Locator:
    """Keeps the positions of a set's lines, looking only at the lines that are new."""

    def __init__(self) -> None:
        self._basis: tuple[object, LineSet] | None = None
        self._found = Column(np.int64)
        self._done = 0

    def locate(self, order: Order, lines: LineSet, cancel: threading.Event) -> Positions:
        if self._basis != (order.generation, lines):
            self._basis, self._found, self._done = (order.generation, lines), Column(np.int64), 0
        for first, line_ids in order.slices(self._done, len(order.settled)):
            if cancel.is_set():
                raise Cancelled
            self._found.append(np.flatnonzero(lines.contains(line_ids)) + first)
            self._done = first + len(line_ids)
        last = np.flatnonzero(lines.contains(order.unsettled)) + len(order.settled)
        return np.concatenate([self._found.values, last]) if len(last) else self._found.values
