"""Who wrote a run's lines: ranks, their processes and their threads, and whatever is no rank."""

import posixpath
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from ..base.phrases import Phrase
from ..base.verdict import RankState
from ..runs.selection import Query
from ..runs.snapshot import Member, Snapshot
from .ranks_standing import STANDINGS, Standing, standing_of

_Key = TypeVar("_Key")
_MOST_SIDE_BY_SIDE = 4
_WHO = ("ranks", "pids", "tids", "labels")


@dataclass(frozen=True, kw_only=True)
class RosterEntry:
    name: str
    query: Query
    """Selects its lines, and tells it from every other entry."""
    line_count: int | None
    """None while only the ends of the logs have been read."""
    rank: int | None = None
    """Only for the entry of a whole rank."""
    state: RankState | None = None
    standing: Standing | None = None
    host: str | None = None
    inferred: bool = False
    """No line states this number."""
    files: tuple[str, ...] = ()
    children: tuple["RosterEntry", ...] = ()


@dataclass(frozen=True)
class Roster:
    everyone: RosterEntry
    ranks: tuple[RosterEntry, ...] = ()
    others: tuple[RosterEntry, ...] = ()


def _grouped(members: Iterable[Member], key: Callable[[Member], _Key]) -> dict[_Key, list[Member]]:
    groups: dict[_Key, list[Member]] = defaultdict(list)
    for member in members:
        groups[key(member)].append(member)
    return groups


class _RosterBuilder:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        states = snapshot.verdict.ranks
        self._by_rank = {state.rank: state for state in states if state.rank is not None}
        self._by_pid = {pid: state for state in states if state.rank is None for pid in state.pids}
        self._by_label = {state.label: state for state in states if state.rank is None}
        self._concerning = {concern.rank for concern in snapshot.verdict.concerns} - {None}

    def roster(self) -> Roster:
        members = [member for member in self._snapshot.members if member.line_count]
        by_rank = _grouped(members, lambda member: member.identity.rank)
        rankless = by_rank.pop(None, [])
        numbers = sorted(rank for rank in {*by_rank, *self._by_rank} if rank is not None)
        return Roster(
            RosterEntry(
                name=Phrase("All, by time"),
                query=Query(),
                line_count=self._total(map(len, self._snapshot.logs)),
            ),
            tuple(self._rank(rank, by_rank.get(rank, [])) for rank in numbers),
            tuple(self._others(rankless, alone=not numbers)),
        )

    def _total(self, counts: Iterable[int]) -> int | None:
        return None if self._snapshot.preview else sum(counts)

    def _entry(
        self, name: str, query: Query, members: list[Member], state: RankState | None = None, **fields: Any
    ) -> RosterEntry:
        hosts = [state.host if state else None, *(member.identity.host for member in members)]
        return RosterEntry(
            name=name,
            query=query,
            line_count=self._total(member.line_count for member in members),
            state=state,
            standing=self._standing(state, members) if state else None,
            host=next(filter(None, hosts), None),
            files=tuple(dict.fromkeys(self._snapshot.logs[member.log_number].name for member in members)),
            **fields,
        )

    def _standing(self, state: RankState, members: list[Member]) -> Standing:
        job = self._snapshot.verdict.progress.state
        return standing_of(state, job, has_lines=bool(members), has_concern=state.rank in self._concerning)

    def _rank(self, rank: int, members: list[Member]) -> RosterEntry:
        query = Query(ranks=frozenset({rank}))
        return self._entry(
            Phrase("Rank {rank}", rank=rank),
            query,
            members,
            self._by_rank.get(rank),
            rank=rank,
            inferred=_is_inferred("rank", members),
            children=self._below(query, members),
        )

    def _others(self, members: list[Member], alone: bool) -> Iterable[RosterEntry]:
        by_label = _grouped(members, lambda member: member.identity.label)
        unlabelled = by_label.pop(None, [])
        query = Query(ranks=frozenset({None}), labels=frozenset({None}))
        yield from self._processes(query, unlabelled)
        for label, group in sorted(by_label.items(), key=lambda item: str(item[0])):
            labelled = replace(query, labels=frozenset({label}))
            name = Phrase("Launcher") if label == "launcher" else label or ""
            state = self._by_label.get(label) or self._by_pid.get(group[0].identity.pid or -1)
            yield self._entry(name, labelled, group, state, children=self._below(labelled, group))
        if rest := [member for member in unlabelled if member.identity.pid is None]:
            query = replace(query, pids=frozenset({None}))
            name = Phrase("Unnamed process") if alone and len(rest) == len(members) else Phrase("Unassigned")
            yield self._entry(name, query, rest, children=self._threads(query, rest))

    def _below(self, query: Query, members: list[Member]) -> tuple[RosterEntry, ...]:
        loose = [member for member in members if member.identity.pid is None]
        return (*self._processes(query, members), *self._threads(query, loose))

    def _processes(self, query: Query, members: list[Member]) -> Iterable[RosterEntry]:
        by_pid = _grouped(members, lambda member: member.identity.pid)
        for pid in sorted(pid for pid in by_pid if pid is not None):
            own = replace(query, pids=frozenset({pid}))
            yield self._entry(
                Phrase("PID {pid}", pid=pid),
                own,
                by_pid[pid],
                self._by_pid.get(pid) if by_pid[pid][0].identity.rank is None else None,
                inferred=_is_inferred("pid", by_pid[pid]),
                children=self._threads(own, by_pid[pid]),
            )

    def _threads(self, query: Query, members: list[Member]) -> tuple[RosterEntry, ...]:
        by_tid = _grouped(members, lambda member: member.tid)
        return tuple(
            self._entry(Phrase("Thread {tid}", tid=tid), replace(query, tids=frozenset({tid})), by_tid[tid])
            for tid in sorted(tid for tid in by_tid if tid is not None)
        )


def _is_inferred(field: str, members: list[Member]) -> bool:
    return bool(members) and all(field in member.identity.inferred for member in members)


def build_roster(snapshot: Snapshot) -> Roster:
    return _RosterBuilder(snapshot).roster()


def group_by_host(ranks: Sequence[RosterEntry]) -> list[tuple[str | None, list[RosterEntry]]]:
    """Group ranks by host. Where the logs name none, folders that hold several ranks stand for the hosts."""
    folders = [
        min((posixpath.dirname(file) for file in entry.files if "/" in file), default=None) for entry in ranks
    ]
    by_folder = 1 < len(set(folders)) <= len(ranks) // 2
    groups: dict[str | None, list[RosterEntry]] = defaultdict(list)
    for entry, folder in zip(ranks, folders, strict=True):
        groups[entry.host or (folder if by_folder else None)].append(entry)
    return list(groups.items())


def neighbour_rank(ranks: Sequence[RosterEntry], shown: Query, by: int) -> RosterEntry | None:
    """Find the rank after the one that is shown, or for -1 the one before. The list goes round."""
    places = [place for place, entry in enumerate(ranks) if entry.rank in (shown.ranks or ())]
    place = places[0] + by if places else min(by, 0)
    return ranks[place % len(ranks)] if ranks else None


def ranks_to_compare(ranks: Sequence[RosterEntry], shown: Query) -> list[int]:
    """Pick ranks for side by side: those shown, or else the suspect. One alone gets the healthiest other."""
    by_suspicion = sorted(ranks, key=lambda entry: STANDINGS.index(entry.standing or "fine"))
    chosen = [entry for entry in ranks if entry.rank in (shown.ranks or ())] or by_suspicion[:1]
    others = [entry for entry in by_suspicion if entry is not chosen[0] and entry.standing != "unseen"]
    if len(chosen) == 1 and others:
        chosen.append(next(entry for entry in others if entry.standing == others[-1].standing))
    return [entry.rank for entry in chosen[:_MOST_SIDE_BY_SIDE] if entry.rank is not None]


def combine(queries: Sequence[Query]) -> Query:
    """The narrowest query that selects the lines of all these entries."""
    if any(query.labels is not None for query in queries):
        queries = [
            replace(query, labels=query.labels or frozenset({None})) if query.asks_who else query
            for query in queries
        ]
    fields: dict[str, Any] = {}
    for name in _WHO:
        sets = [getattr(query, name) for query in queries]
        fields[name] = None if not sets or None in sets else frozenset().union(*sets)
    return Query(**fields)


def covers(shown: Query, entry: Query) -> bool:
    """Whether every line of the entry is among those shown."""
    for name in _WHO:
        wanted, own = getattr(shown, name), getattr(entry, name)
        if own is None and name == "labels" and entry.asks_who:
            own = frozenset({None})
        if wanted is not None and (own is None or not own <= wanted):
            return False
    return True
