"""Choose the lines that `cat` prints from each snapshot of a run, so that none comes twice."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ..base.errors import InputError
from ..base.phrases import Phrase
from ..index.line_ids import INDEX_MASK, LineIds, split_id
from ..index.merge import Part, merge
from ..parsers.lines.blocks import Indexes
from ..parsers.lines.formats import Level
from ..runs.selection import Query, choose_parts
from ..runs.snapshot import Snapshot
from ..viewmodel.order import time_of
from ..viewmodel.scopes import parse_line_address
from ..viewmodel.times import parse_time, run_span

_NO_LINES = np.empty(0, np.int64)


@dataclass(frozen=True, kw_only=True)
class Extent:
    """How much is printed around and among the lines that a query chooses."""

    since: str | None = None
    until: str | None = None
    """A time or a line's address, as it was typed."""
    before: int = 0
    after: int = 0
    tail: int | None = None


class _Moment(NamedTuple):
    times: range
    line_id: int | None = None
    """The line by which it was named."""


class _Context:
    """Adds a log's neighbouring lines to its matches, as the log arrives in pieces."""

    def __init__(self, before: int, after: int) -> None:
        self._before, self._after = min(before, INDEX_MASK), min(after, INDEX_MASK)
        self._held = _NO_LINES
        """The latest lines that were not printed, which the next match may want."""
        self._owed = 0
        """How many of the next lines follow the last match closely enough."""

    def widen(self, matches: Indexes, lines: Indexes) -> Indexes:
        """The new `lines` that are among the `matches` or near one, after any earlier ones that are."""
        lines = np.concatenate([self._held, lines])
        places = np.flatnonzero(np.isin(lines, matches))
        begun = np.bincount(np.maximum(places - self._before, 0), minlength=len(lines) + 1)
        ended = np.bincount(np.minimum(places + self._after + 1, len(lines)), minlength=len(lines) + 1)
        wanted = np.cumsum(begun - ended)[:-1] > 0
        wanted[: self._owed] = True
        reach = int(places[-1]) + self._after + 1 if len(places) else self._owed
        self._owed = max(0, reach - len(lines))
        self._held = lines[max(reach, len(lines) - self._before) :]
        chosen: Indexes = lines[wanted]
        return chosen


class LineChooser:
    def __init__(self, query: Query, extent: Extent) -> None:
        self._query, self._extent = query, extent
        self._moments: tuple[_Moment | None, _Moment | None] | None = None
        self._done: dict[str, int] = {}
        self._contexts: dict[str, _Context] = {}

    def choose_new(self, snapshot: Snapshot, is_last: bool) -> Iterator[LineIds]:
        """The lines that came since the last call, merged. A half-written one waits for the last call."""
        extent = self._extent
        is_first = self._moments is None
        if is_first and (extent.since or extent.until) and not (is_last or snapshot.timebase.end):
            return iter(())  # A job that has just started has no times yet.
        since, until = self._moments = self._moments or _read_moments(extent, snapshot)
        query = replace(
            self._query,
            since=since.times.start if since else None,
            until=until.times.stop if until else None,
        )
        ranges = self._new_ranges(snapshot, is_last)
        if since and since.line_id is not None:
            number, line = split_id(since.line_id)
            ranges[number] = max(ranges[number][0], line), ranges[number][1]
        if until and until.line_id is not None:
            number, line = split_id(until.line_id)
            ranges[number] = ranges[number][0], min(ranges[number][1], line + 1)
        parts = choose_parts(snapshot, query, ranges)
        if extent.before or extent.after:
            parts = self._with_context(snapshot, query, ranges, parts)
        if is_first and extent.tail is not None:
            return iter([_last_lines(snapshot, parts, extent.tail)])
        return merge(parts, snapshot.timebase)

    def is_past_its_end(self, snapshot: Snapshot) -> bool:
        """Whether every log that has times has gone beyond `until`, so that no line to come can be chosen."""
        if self._moments is None or (until := self._moments[1]) is None:
            return False
        timed = [(number, log) for number, log in enumerate(snapshot.logs) if log.times[-1:].any()]
        stop = np.array([until.times.stop])
        return all(snapshot.timebase.lines_before(number, stop)[0] < len(log) for number, log in timed)

    def _new_ranges(self, snapshot: Snapshot, is_last: bool) -> list[tuple[int, int]]:
        ranges = []
        for log in snapshot.logs:
            start, stop = self._done.get(log.name, 0), len(log) - (log.unfinished and not is_last)
            ranges.append((start, stop))
            self._done[log.name] = max(start, stop)
        return ranges

    def _with_context(
        self, snapshot: Snapshot, query: Query, ranges: list[tuple[int, int]], matching: list[Part]
    ) -> list[Part]:
        """Context comes from a match's own log, and passes every filter but the pattern and the level."""
        matches = {part.log_number: part.lines() for part in matching}
        parts = []
        for part in choose_parts(snapshot, replace(query, include=(), level=Level.NONE), ranges):
            name = snapshot.logs[part.log_number].name
            context = self._contexts.setdefault(name, _Context(self._extent.before, self._extent.after))
            if len(lines := context.widen(matches.get(part.log_number, _NO_LINES), part.lines())):
                parts.append(Part.of_lines(part.log_number, lines))
        return parts


def _last_lines(snapshot: Snapshot, parts: list[Part], count: int) -> LineIds:
    if not count:
        return _NO_LINES
    ends = [Part.of_lines(part.log_number, part.lines()[-count:]) for part in parts]
    return np.concatenate([_NO_LINES, *merge(ends, snapshot.timebase)])[-count:]


def _read_moments(extent: Extent, snapshot: Snapshot) -> tuple[_Moment | None, _Moment | None]:
    """Of several days, `since` means the last, and `until` the one nearest to that."""
    since = None if extent.since is None else _read_moment(extent.since, snapshot, snapshot.timebase.end)
    near = since.times.start if since else snapshot.timebase.end
    until = None if extent.until is None else _read_moment(extent.until, snapshot, near)
    if since and until and until.times.stop <= since.times.start:
        raise InputError(Phrase("The range ends before it starts"))
    return since, until


def _read_moment(text: str, snapshot: Snapshot, near: int) -> _Moment:
    if text.strip().isdigit() and len(snapshot.logs) > 1:
        example = f"{snapshot.logs[0].name}:{text.strip()}"
        raise InputError(Phrase("There are several logs, so name one, as in {example}", example=example))
    line_id = parse_line_address(text, snapshot, 0)
    if line_id is None:
        return _Moment(parse_time(text, run_span(snapshot), near))
    time = time_of(snapshot, line_id)
    return _Moment(range(time, time + 1), line_id)
