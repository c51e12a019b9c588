"""Which lines a view or a command shows, and in what order."""

import threading
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..diagnosis.model import Identity, Incident
from ..index.column import Column
from ..index.line_ids import LineIds
from ..index.log import Log
from ..index.merge import Part, merge
from ..index.search import Cancelled, SearchPattern, searcher_for
from ..parsers.lines.formats import Level
from .snapshot import Snapshot


@dataclass(frozen=True, kw_only=True)
class Query:
    """A line must pass every field that is set."""

    ranks: frozenset[int | None] | None = None
    """None among them stands for the lines of no rank."""
    pids: frozenset[int | None] | None = None
    tids: frozenset[int | None] | None = None
    hosts: frozenset[str | None] | None = None
    labels: frozenset[str | None] | None = None
    files: frozenset[str] | None = None
    level: Level = Level.NONE
    """This and above. The lines of a failure count as errors, whatever their prefix."""
    include: tuple[SearchPattern, ...] = ()
    exclude: tuple[SearchPattern, ...] = ()
    since: int | None = None
    until: int | None = None
    """On the snapshot's timebase; the time itself is left out."""
    judged_attempt_only: bool = False

    @property
    def asks_who(self) -> bool:
        return any(each is not None for each in (self.ranks, self.pids, self.tids, self.hosts, self.labels))

    def admits(self, identity: Identity, tid: int | None) -> bool:
        return (
            (self.ranks is None or identity.rank in self.ranks)
            and (self.pids is None or identity.pid in self.pids)
            and (self.tids is None or tid in self.tids)
            and (self.hosts is None or identity.host in self.hosts)
            and (self.labels is None or identity.label in self.labels)
        )


def names_a_process(incident: Incident) -> bool:
    """Whether the incident tells whose its lines are. A stack on a shared console has no tag to."""
    return incident.identity.rank is not None or incident.identity.pid is not None


def _within(incident: Incident, start: int, stop: int) -> NDArray[np.int64]:
    lines = np.array(incident.lines, np.int64) - 1
    return lines[(lines >= start) & (lines < stop)] - start


class _Filter:
    def __init__(self, snapshot: Snapshot, query: Query, cancel: threading.Event | None) -> None:
        self._snapshot, self._query, self._cancel = snapshot, query, cancel
        self._incidents: dict[str, list[Incident]] = defaultdict(list)
        if query.asks_who or query.level:
            for incident in snapshot.diagnosis.incidents:
                self._incidents[incident.file].append(incident)

    def part(self, number: int, start: int, stop: int) -> Part | None:
        if self._cancel is not None and self._cancel.is_set():
            raise Cancelled
        query, log = self._query, self._snapshot.logs[number]
        if query.files is not None and log.name not in query.files:
            return None
        if query.since is not None:
            start = max(start, int(self._snapshot.timebase.lines_before(number, np.array([query.since]))[0]))
        if query.until is not None:
            stop = min(stop, int(self._snapshot.timebase.lines_before(number, np.array([query.until]))[0]))
        if (
            query.judged_attempt_only
            and (lines := self._snapshot.diagnosis.attempt_lines.get(log.name)) is not None
        ):
            start, stop = max(start, lines.start - 1), min(stop, lines.stop - 1)
        if start >= stop:
            return None
        chosen = None
        for mask in self._masks(log, start, stop):
            chosen = mask if chosen is None else chosen & mask
            if not chosen.any():
                return None
        return Part(number, start, stop, chosen)

    def _masks(self, log: Log, start: int, stop: int) -> Iterator[NDArray[np.bool_]]:
        query = self._query
        if query.asks_who:
            yield self._by_owner(log, start, stop)
        if query.level:
            severe = log.levels[start:stop] >= query.level
            for incident in self._incidents[log.name]:
                if query.level <= (Level.WARNING if incident.role == "fine" else Level.ERROR):
                    severe[_within(incident, start, stop)] = True
            yield severe
        for pattern in query.include:
            yield searcher_for(pattern).mask(log, start, stop, self._cancel)
        for pattern in query.exclude:
            yield ~searcher_for(pattern).mask(log, start, stop, self._cancel)

    def _by_owner(self, log: Log, start: int, stop: int) -> NDArray[np.bool_]:
        admitted = np.zeros(len(log.writers), np.bool_)
        for number in log.writer_counts:
            tag, tid = log.writers[number]
            admitted[number] = self._query.admits(self._snapshot.diagnosis.identify(log.name, tag, tid), tid)
        verdicts = {bool(admitted[number]) for number in log.writer_counts}
        if len(verdicts) == 1:
            mask = np.ones(stop - start, np.bool_) if verdicts.pop() else np.zeros(stop - start, np.bool_)
        else:
            mask = admitted[log.writer_numbers[start:stop]]
        if self._query.tids is None:
            for incident in self._incidents[log.name]:
                if names_a_process(incident):
                    mask[_within(incident, start, stop)] = self._query.admits(incident.identity, None)
        return mask


def choose_parts(
    snapshot: Snapshot, query: Query, ranges: list[tuple[int, int]], cancel: threading.Event | None = None
) -> list[Part]:
    """The chosen lines of each log that has any within its range."""
    line_filter = _Filter(snapshot, query, cancel)
    parts = [line_filter.part(number, *lines) for number, lines in enumerate(ranges) if lines[0] < lines[1]]
    return [part for part in parts if part]


def select(
    snapshot: Snapshot,
    query: Query,
    ranges: list[tuple[int, int]] | None = None,
    cancel: threading.Event | None = None,
) -> Iterator[LineIds]:
    """The ids of the chosen lines, merged by time, in slices. `ranges` limits each log's lines."""
    ranges = [(0, len(log)) for log in snapshot.logs] if ranges is None else ranges
    for ids in merge(choose_parts(snapshot, query, ranges, cancel), snapshot.timebase):
        if cancel is not None and cancel.is_set():
            raise Cancelled
        yield ids


class Selection:
    """A query's answer, kept up to date from the new lines alone. Use it from one worker thread."""

    def __init__(self, query: Query) -> None:
        self.query = query
        self.generation = 0
        """While this stays the same, an update keeps the first `settled` ids and adds to them."""
        self.settled = 0
        self._ids = Column(np.int64)
        self._done: list[int] = []
        self._basis: tuple[object, ...] | None = None

    def _basis_of(self, snapshot: Snapshot) -> tuple[object, ...]:
        """What, if it changes, can change the answer for old lines."""
        diagnosis, query = snapshot.diagnosis, self.query
        asks_incidents = query.asks_who or query.level
        return (
            snapshot.epoch,
            {
                log.name: log.formats
                for log in snapshot.logs
                if len(log) and log.formats is not snapshot.formats
            },
            diagnosis.clock_shifts,
            {key for key, owner in diagnosis.owners.items() if query.admits(owner, key[2])}
            if query.asks_who
            else None,
            [(i.file, i.lines[:1], len(i.lines)) for i in diagnosis.incidents if i.role != "fine"]
            if asks_incidents
            else None,
            {file: lines.start for file, lines in diagnosis.attempt_lines.items()}
            if query.judged_attempt_only
            else None,
        )

    def update(self, snapshot: Snapshot, cancel: threading.Event | None = None) -> LineIds:
        """Raises Cancelled, or InputError for a bad pattern. Lines that arrive later are put last."""
        basis, self._basis = self._basis, None
        if basis != (basis := self._basis_of(snapshot)):
            self._ids, self._done, self.settled = Column(np.int64), [], 0
            self._ids.reserve(sum(map(len, snapshot.logs)) * 9 // 8)
            self.generation += 1
        self._done += [0] * (len(snapshot.logs) - len(self._done))
        self._ids.length = self.settled
        whole = [len(log) - log.unfinished for log in snapshot.logs]
        for ids in select(snapshot, self.query, list(zip(self._done, whole, strict=True)), cancel):
            self._ids.append(ids)
        self.settled, self._done = self._ids.length, whole
        for ids in select(
            snapshot, self.query, [(w, len(log)) for w, log in zip(whole, snapshot.logs, strict=True)], cancel
        ):
            self._ids.append(ids)
        self._basis = basis
        return self._ids.values
