"""Which lines are shown together as one record, and which stacks are the same."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from ..base.phrases import Phrase
from ..base.ranges import describe_ranges
from ..diagnosis.model import Diagnosis, Incident
from ..index.line_ids import make_id
from ..index.log import Log
from ..parsers.stacks.model import Stack
from ..runs.snapshot import Snapshot
from .line_set import LineSet

_LONGEST_RANGES = 40
_WIDEST_GAP = 5000
"""Lines further apart than this are not pulled together."""


@dataclass(eq=False)
class SameStack:
    """The incidents that print one stack."""

    incidents: list[Incident] = field(default_factory=list)

    @cached_property
    def description(self) -> Phrase | None:
        originals = [each for each in self.incidents if not each.is_echo]
        ranks = {each.identity.rank for each in originals if each.identity.rank is not None}
        if len(ranks) > 1:
            listed = describe_ranges(ranks)
            if len(listed) > _LONGEST_RANGES:
                listed = f"{listed[:_LONGEST_RANGES].rpartition(',')[0]}, … ({len(ranks)})"
            return Phrase("same stack on ranks {ranks}", ranks=listed)
        if len(originals) > 1:
            return Phrase("same stack {count} times", count=len(originals))
        return None


@dataclass(frozen=True, eq=False)
class FoldedLines:
    """Lines of one incident that have only other processes' lines between them."""

    incident: Incident
    log_number: int
    lines: tuple[int, ...]
    stacks: tuple[tuple[Stack, SameStack], ...]

    def id_of(self, line: int) -> int:
        return make_id(self.log_number, line - 1)


def fold_name(folded_as: str) -> Phrase:
    """A kind of noise frame, in a form that can be translated."""
    return Phrase(folded_as.replace("{", "{{").replace("}", "}}"))


def _signature(stack: Stack) -> Hashable:
    return tuple((f.symbol, f.location if stack.language == "python" else "") for f in stack.frames)


def _group_numbers(diagnosis: Diagnosis) -> dict[Hashable, int]:
    """Map each stack's signature to its group. A stack that was cut short joins its incident's group."""
    numbers: dict[Hashable, int] = {}
    for number, group in enumerate(diagnosis.stack_groups):
        symbols = {frame.symbol for frame in group.stack.frames}
        numbers[_signature(group.stack)] = number
        for incident in group.incidents:
            alike = [stack for stack in incident.stacks if stack.language == group.stack.language]
            if alike:
                best = min(alike, key=lambda stack: len(symbols ^ {frame.symbol for frame in stack.frames}))
                numbers.setdefault(_signature(best), number)
    return numbers


def _extent(stack: Stack) -> range:
    lines = [line for frame in stack.frames for line in frame.lines]
    return range(min(lines), max(lines) + 1) if lines else range(0)


def _pieces(lines: list[int], extents: list[range], log: Log, claimed: set[int]) -> Iterator[list[int]]:
    """Cut an incident's lines where its process wrote something else, so that their order is kept."""
    start = 0
    if lines[-1] - lines[0] >= len(lines):
        writers = np.unique(log.writer_numbers[np.array(lines) - 1])
        for at in (np.flatnonzero(np.diff(lines) > 1) + 1).tolist():
            before, after = lines[at - 1], lines[at]
            if after - before <= _WIDEST_GAP:
                if any(before in extent and after in extent for extent in extents):
                    continue
                own = np.flatnonzero(np.isin(log.writer_numbers[before : after - 1], writers)) + before + 1
                if claimed.issuperset(own.tolist()):
                    continue
            yield lines[start:at]
            start = at
    yield lines[start:]


class Folds:
    """The records of a snapshot, and which record each line belongs to."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._basis = self._basis_of(snapshot)
        self.records = list(self._find_records(snapshot))
        self.record_of = {record.id_of(line): record for record in self.records for line in record.lines}
        self.lines = LineSet(snapshot.logs)
        self.lines.put(np.fromiter(self.record_of, np.int64, len(self.record_of)))

    @staticmethod
    def _basis_of(snapshot: Snapshot) -> tuple[object, ...]:
        diagnosis = snapshot.diagnosis
        return snapshot.epoch, snapshot.preview, diagnosis.incidents, diagnosis.stack_groups

    def hold_for(self, snapshot: Snapshot) -> bool:
        return self._basis == self._basis_of(snapshot)

    @staticmethod
    def _find_records(snapshot: Snapshot) -> Iterator[FoldedLines]:
        groups = _group_numbers(snapshot.diagnosis)
        same_stacks: dict[Hashable, SameStack] = defaultdict(SameStack)
        claimed: dict[str, set[int]] = defaultdict(set)
        taken: dict[str, set[int]] = defaultdict(set)
        for incident in snapshot.diagnosis.incidents:
            claimed[incident.file].update(incident.lines)
        for incident in snapshot.diagnosis.incidents:
            number = snapshot.log_numbers.get(incident.file)
            if number is None:
                continue
            log = snapshot.logs[number]
            lines = [line for line in incident.lines if 0 < line <= len(log) and line not in taken[log.name]]
            if not lines:
                continue
            taken[log.name].update(lines)
            stacks = []
            for stack in incident.stacks:
                signature = _signature(stack)
                stacks.append((stack, same_stacks[groups.get(signature, signature)]))
                stacks[-1][1].incidents.append(incident)
            extents = [_extent(stack) for stack in incident.stacks]
            for piece in _pieces(lines, extents, log, claimed[log.name]):
                inside = [
                    pair
                    for pair, extent in zip(stacks, extents, strict=True)
                    if extent.start <= piece[-1] and piece[0] < extent.stop
                ]
                yield FoldedLines(incident, number, tuple(piece), tuple(inside))
