"""Filters as the user sets them, and the query that they add up to."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from functools import lru_cache
from typing import Any, Literal, TypeVar, get_args

import msgspec

from ..base.errors import InputError
from ..base.language import tr
from ..base.phrases import Phrase
from ..base.ranges import parse_ranges
from ..index.search import SearchPattern, searcher_for
from ..insights.templates import pattern_for, template_of
from ..parsers.lines.formats import LEVEL_NAMES
from ..runs.selection import Query
from ..runs.snapshot import Snapshot
from .times import describe_time, parse_time, run_span

FilterKind = Literal["include", "exclude", "level", "ranks", "hosts", "pids", "tids", "time"]
FILTER_KINDS: tuple[FilterKind, ...] = get_args(FilterKind)
FILTER_EXAMPLES: dict[FilterKind, str] = {
    "level": "WARNING",
    "ranks": "0-3,17",
    "hosts": "node-1, node-2",
    "pids": "4121",
    "tids": "4295",
    "time": "12-25 04:02:33",
}
_Member = TypeVar("_Member")
_numbers = lru_cache(maxsize=32)(parse_ranges)


@dataclass(frozen=True)
class Filter:
    kind: FilterKind
    text: str
    """For a time range, its start; either end may be empty."""
    until: str = ""
    is_regex: bool = False
    ignore_case: bool = False
    enabled: bool = True
    title: str = ""
    """What to call a pattern that the user did not type."""

    @property
    def pattern(self) -> SearchPattern:
        return SearchPattern(self.text, self.is_regex, self.ignore_case)

    def describe(self) -> str:
        text = self.title or (f"/{self.text}/" if self.is_regex else self.text)
        return {
            "include": tr("Only: {text}", text=text),
            "exclude": tr("Hide: {text}", text=text),
            "level": tr("{level} and above", level=text),
            "ranks": tr("Ranks {ranks}", ranks=text),
            "hosts": tr("Host {host}", host=text),
            "pids": f"PID {text}",
            "tids": f"TID {text}",
            "time": f"{self.text or '…'} – {self.until or '…'}",
        }[self.kind]


def kind_name(kind: FilterKind) -> str:
    return {
        "include": tr("Only lines with a text"),
        "exclude": tr("Hide lines with a text"),
        "level": tr("Level"),
        "ranks": tr("Ranks"),
        "hosts": tr("Hosts"),
        "pids": tr("Processes (PID)"),
        "tids": tr("Threads (TID)"),
        "time": tr("Time range"),
    }[kind]


def filter_for_message(kind: FilterKind, message: str) -> Filter:
    """A filter for the lines that say the same as this message, whatever their numbers."""
    pattern, title = pattern_for(message), template_of(message) or tr("blank lines")
    return Filter(kind, pattern.text, "", pattern.is_regex, pattern.ignore_case, title=title)


def _narrow(old: frozenset[_Member] | None, new: Iterable[_Member]) -> frozenset[_Member]:
    return frozenset(new) if old is None else old.intersection(new)


def _narrow_time(query: Query, each: Filter, snapshot: Snapshot) -> Query:
    end = snapshot.timebase.end
    since, until = query.since, query.until
    if each.text:
        since = max(since or 0, parse_time(each.text, (end, end), end).start)
    if each.until:
        stop = parse_time(each.until, (end, end), end).stop
        until = min(until or stop, stop)
    return replace(query, since=since, until=until)


def _with_dates(each: Filter, snapshot: Snapshot) -> Filter:
    """Give a time range its dates, so that it does not come to mean the next day as a run goes on."""
    span = run_span(snapshot)
    since = parse_time(each.text, span, span[1]) if each.text else None
    until = parse_time(each.until, span, since.start if since else span[1]) if each.until else None
    if since and until and until.stop <= since.start:
        raise InputError(Phrase("The range ends before it starts"))
    return replace(
        each, text=describe_time(since) if since else "", until=describe_time(until) if until else ""
    )


def _add(query: Query, each: Filter, snapshot: Snapshot) -> Query:
    match each.kind:
        case "include":
            return replace(query, include=(*query.include, each.pattern))
        case "exclude":
            return replace(query, exclude=(*query.exclude, each.pattern))
        case "level":
            if each.text.upper() not in LEVEL_NAMES:
                raise InputError(Phrase("{text} is not a level", text=repr(each.text)))
            return replace(query, level=max(query.level, LEVEL_NAMES[each.text.upper()]))
        case "ranks":
            return replace(query, ranks=_narrow(query.ranks, _numbers(each.text)))
        case "pids":
            return replace(query, pids=_narrow(query.pids, _numbers(each.text)))
        case "tids":
            return replace(query, tids=_narrow(query.tids, _numbers(each.text)))
        case "hosts":
            names = each.text.replace("，", " ").replace(",", " ").split()
            return replace(query, hosts=_narrow(query.hosts, names))
        case "time":
            return _narrow_time(query, each, snapshot)


def checked(each: Filter, snapshot: Snapshot) -> Filter:
    """Give the filter ready to use, or raise InputError. It compiles patterns, which can take a while."""
    if not (each.text or each.until):
        raise InputError(Phrase("Type something to filter by"))
    query = _add(Query(), each, snapshot)
    for pattern in (*query.include, *query.exclude):
        searcher_for(pattern)
    return _with_dates(each, snapshot) if each.kind == "time" else each


def apply_filters(filters: Sequence[Filter], query: Query, snapshot: Snapshot) -> Query:
    """Narrow a query by the filters that are on. Raises InputError for one that cannot be read."""
    for each in filters:
        if each.enabled:
            query = _add(query, each, snapshot)
    return query


def filters_to_json(filters: Sequence[Filter]) -> list[dict[str, Any]]:
    return [asdict(each) for each in filters]


def filters_from_json(saved: object) -> list[Filter]:
    """Read stored filters, leaving out whatever is not one."""
    filters = []
    for each in saved if isinstance(saved, list) else ():
        with suppress(msgspec.ValidationError):
            filters.append(msgspec.convert(each, Filter))
    return filters
