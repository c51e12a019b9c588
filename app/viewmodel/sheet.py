"""A query's lines in a snapshot, with the lines of each record gathered at its first."""

import bisect
import threading
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from ..diagnosis.model import Diagnosis, Identity
from ..index.line_ids import LineIds
from ..parsers.lines.clock import describe_clock
from ..runs.selection import Query, Selection
from ..runs.snapshot import Snapshot
from .folds import FoldedLines, Folds, SameStack
from .order import Locator, Order, Positions, time_of

Origin = Literal["process", "file"] | None
"""What tells the lines of a sheet apart."""


class Gathering:
    """Where records stand. A record's *anchor* is the position of its first line that is shown."""

    def __init__(self, order: Order, positions: Positions, records: Mapping[int, FoldedLines]) -> None:
        self.positions = positions
        self.anchor_of: dict[int, int] = {}
        """By line id."""
        self.records: dict[int, tuple[FoldedLines, list[int]]] = {}
        """By anchor, with the ids of the lines that are shown."""
        anchors: dict[FoldedLines, int] = {}
        for position in positions.tolist():
            line_id = order[position]
            anchor = self.anchor_of[line_id] = anchors.setdefault(records[line_id], position)
            self.records.setdefault(anchor, (records[line_id], []))[1].append(line_id)
        self.line_ids = np.array([each for _, ids in self.records.values() for each in ids], np.int64)
        self.anchors = np.array([self.anchor_of[each] for each in self.line_ids.tolist()], np.int64)
        """These two list the gathered lines in the order in which they are shown."""
        self._moved: list[int] = [each for each in positions.tolist() if each not in self.records]
        self._stretches = [position - at for at, position in enumerate(self._moved)]

    def skip_moved(self, position: int, step: int) -> int:
        """The nearest position, that way, whose line is not shown at an earlier one."""
        at = bisect.bisect_left(self._moved, position)
        if at == len(self._moved) or self._moved[at] != position:
            return position
        if step > 0:
            return self._moved[bisect.bisect_right(self._stretches, self._stretches[at]) - 1] + 1
        return self._moved[bisect.bisect_left(self._stretches, self._stretches[at])] - 1

    def choose_examples(self, diagnosis: Diagnosis) -> dict[SameStack, FoldedLines]:
        """Of equal stacks, the one to leave open: the fullest, then the first failure's, then the first."""
        best: dict[SameStack, tuple[tuple[bool, int, bool], FoldedLines]] = {}
        for record, _ in self.records.values():
            for stack, same_stack in record.stacks:
                incident = record.incident
                merit = not incident.is_echo, len(stack.frames), incident == diagnosis.first_incident
                if same_stack not in best or merit > best[same_stack][0]:
                    best[same_stack] = merit, record
        return {same_stack: record for same_stack, (_, record) in best.items()}


@dataclass(frozen=True, kw_only=True, eq=False)
class Sheet:
    snapshot: Snapshot
    query: Query
    order: Order
    folds: Folds
    gathering: Gathering
    examples: Mapping[SameStack, FoldedLines]
    origin: Origin
    rank_count: int
    """How many ranks have lines in it."""
    hidden_count: int
    """How many lines the filters leave out."""

    def identify(self, line_id: int) -> Identity:
        """Say whose a line is. For a stack on a shared console, only its incident knows."""
        record = self.folds.record_of.get(line_id)
        if record is not None and record.incident.identity.rank is not None:
            return record.incident.identity
        return self.snapshot.identify(line_id)

    def describe_line(self, line_id: int) -> tuple[str, str]:
        """A line's `file:line`, and its time if it has one. A preview knows no line numbers."""
        (file, line), time = self.snapshot.locate(line_id), time_of(self.snapshot, line_id)
        return file if self.snapshot.preview else f"{file}:{line}", describe_clock(time) if time else ""

    def lines_between(self, first: tuple[int, int], last: tuple[int, int]) -> LineIds:
        """The lines from one (position, id) to another, in the order in which they are shown."""
        line_ids = self.order.between(first[0], last[0] + 1)
        gathering = self.gathering
        if not len(gathering.positions):
            return line_ids
        apart = np.flatnonzero(~self.folds.lines.contains(line_ids))
        anchors, gathered = gathering.anchors, gathering.line_ids
        inside = (anchors > first[0]) | (anchors == first[0]) & (gathered >= first[1])
        inside &= (anchors < last[0]) | (anchors == last[0]) & (gathered <= last[1])
        return np.insert(line_ids[apart], apart.searchsorted(anchors[inside] - first[0]), gathered[inside])

    def without_gathering(self) -> "Sheet":
        nothing = Gathering(self.order, np.empty(0, np.int64), {})
        return replace(self, gathering=nothing, examples={})


def _writers(snapshot: Snapshot, query: Query) -> tuple[Origin, int]:
    """What tells a query's lines apart, and how many ranks wrote them."""
    diagnosis = snapshot.diagnosis
    owners = [(file, owner, tid) for (file, _, tid), owner in diagnosis.owners.items()]
    owners += [(each.file, each.identity, None) for each in diagnosis.incidents]
    shown = [
        (file, (owner.rank, owner.label))
        for file, owner, tid in owners
        if query.admits(owner, tid) and (query.files is None or file in query.files)
    ]
    rank_count = len({rank for _, (rank, _) in shown} - {None})
    if len({process for _, process in shown}) > 1:
        return "process", rank_count
    files = {file for file, _ in shown} if query.asks_who else query.files or snapshot.logs
    return "file" if len(files) > 1 else None, rank_count


class SheetMaker:
    """Makes each snapshot's sheet from the one before. Use it from one worker at a time."""

    def __init__(self, query: Query, gather: bool = True, scope: Query | None = None) -> None:
        """`scope` is the query without the filters, for counting the lines that they hide."""
        self.query, self.scope = query, scope or query
        self._unfiltered = Selection(self.scope)
        self._gather = gather
        self._selection = Selection(query)
        self._locator = Locator()
        self._last: Sheet | None = None

    def make(self, snapshot: Snapshot, cancel: threading.Event) -> Sheet:
        """Give the snapshot's sheet. Raises Cancelled, or InputError for a bad pattern."""
        last, selection = self._last, self._selection
        if last is not None and last.snapshot is snapshot:
            return last
        line_ids = selection.update(snapshot, cancel)
        order = Order(
            line_ids[: selection.settled],
            line_ids[selection.settled :].copy(),
            (selection, selection.generation),
        )
        folds = last.folds if last is not None and last.folds.hold_for(snapshot) else Folds(snapshot)
        positions = np.empty(0, np.int64)
        if self._gather and folds.records:
            positions = self._locator.locate(order, folds.lines, cancel)
        same_places = (
            last is not None
            and last.folds is folds
            and last.order.generation == order.generation
            and np.array_equal(last.gathering.positions, positions)
        )
        same_diagnosis = last is not None and last.snapshot.diagnosis is snapshot.diagnosis
        gathering = last.gathering if last and same_places else Gathering(order, positions, folds.record_of)
        origin, rank_count = (
            (last.origin, last.rank_count) if last and same_diagnosis else _writers(snapshot, self.query)
        )
        self._last = Sheet(
            snapshot=snapshot,
            query=self.query,
            order=order,
            folds=folds,
            gathering=gathering,
            examples=last.examples
            if last and same_places and same_diagnosis
            else gathering.choose_examples(snapshot.diagnosis),
            origin=origin,
            rank_count=rank_count,
            hidden_count=self._count_hidden(snapshot, len(order), cancel),
        )
        return self._last

    def _count_hidden(self, snapshot: Snapshot, shown: int, cancel: threading.Event) -> int:
        if self.scope == self.query:
            return 0
        if self.scope == Query():
            return sum(map(len, snapshot.logs)) - shown
        return max(0, len(self._unfiltered.update(snapshot, cancel)) - shown)
