"""Logs that are known to belong together, and how two such parts are related."""

import re
from collections.abc import Iterable, Sequence
from enum import IntEnum
from functools import cached_property

from ...parsers.lines.clock import are_separate_runs
from .clues import JobFacts, JobLog, NameKind, facts_in_name, is_named
from .timespans import TimeSpan

_DIGITS = re.compile(r"\d+")
_SAMPLED_FILES = 4
_START_SECONDS = 10
"""The nodes of one job print their first lines about this close together."""


class Part:
    """A job, or a piece of one. Its logs are read only if something has to be decided about it."""

    def __init__(self, name: str, logs: Sequence[JobLog], label: str | None = None) -> None:
        self.name, self.logs = name, list(logs)
        self.label = name.rpartition("/")[2] if label is None else label
        """The last piece of its name; of a file, without the suffix."""
        self.names = [name]
        """Of the sibling folders or files that it is made of."""
        self.is_leftover = False
        """It lies beside jobs and belongs to none, but shows no sign of being one."""
        self.unclear: list[str] = []
        """The names of parts that may or may not be of the same job."""

    def copy(self) -> "Part":
        twin = Part(self.name, self.logs, self.label)
        twin.names, twin.unclear, twin.is_leftover = [*self.names], [*self.unclear], self.is_leftover
        return twin

    def take(self, other: "Part", rename: bool = True) -> None:
        self.logs += other.logs
        self.names += other.names if rename else ()
        self.unclear += other.unclear
        known = vars(self)
        if "facts" in known:
            self.facts.add(other.facts)
        if "shapes" in known:
            self.shapes.update(other.shapes)
        if "span" in known:
            self.span = _cover([self.span, other.span])

    @cached_property
    def shapes(self) -> set[str]:
        """The names of its files, without their numbers."""
        return {_DIGITS.sub("#", log.base_name) for log in self.logs}

    @cached_property
    def facts(self) -> JobFacts:
        by_name = [facts_in_name(log.base_name) for log in self.logs]
        return JobFacts([*by_name, *(log.facts for log in self._samples())])

    @cached_property
    def span(self) -> TimeSpan | None:
        return _cover(log.span for log in self._samples())

    def _samples(self) -> list[JobLog]:
        """The first file of each kind, nearest the top first."""
        firsts: dict[str, JobLog] = {}
        for log in sorted(self.logs, key=lambda log: (log.name.count("/"), len(log.name), log.name)):
            if not is_named("system", log.stem):
                firsts.setdefault(_DIGITS.sub("#", log.base_name), log)
        return list(firsts.values())[:_SAMPLED_FILES]


def _cover(spans: Iterable[TimeSpan | None]) -> TimeSpan | None:
    known = [span for span in spans if span]
    return TimeSpan(min(span.first for span in known), max(span.last for span in known)) if known else None


class Relation(IntEnum):
    """Of two parts; the greater, the closer."""

    APART = 0
    UNCLEAR = 1
    """They may be two jobs or two nodes of one."""
    UNOPPOSED = 2
    """Nothing suggests two jobs, unless they lie among other jobs."""
    TOGETHER = 3
    SAME_LAUNCH = 4


def lie_apart(one: Part, other: Part) -> bool:
    ours, theirs = one.span, other.span
    return bool(ours and theirs and are_separate_runs(-ours.overlap(theirs), ours.first - theirs.first))


def began_together(one: Part, other: Part) -> bool:
    return bool(one.span and other.span and abs(one.span.first - other.span.first) < _START_SECONDS)


def relate(one: Part, other: Part, labels: tuple[str, str]) -> Relation:
    """Weigh what the logs state before what the parts are called. `labels` are the names to go by."""

    def both_named(kind: NameKind) -> bool:
        return all(is_named(kind, label) for label in labels)

    if both_named("inner"):
        return Relation.TOGETHER
    ours, theirs = one.facts, other.facts
    # A console repeats the ranks of the folder beside it, so only like can clash with like.
    alike = not one.shapes.isdisjoint(other.shapes) or (ours.has_console and theirs.has_console)
    if alike and ours.is_whole and theirs.is_whole:
        return Relation.APART
    # After an elastic restart, a node may have the ranks that another had before.
    if alike and ours.shares_a_rank(theirs) and not both_named("member"):
        return Relation.APART
    if ours.shares(theirs, "pod"):
        return Relation.SAME_LAUNCH
    if ours.contradicts(theirs):
        return Relation.APART
    if ours.shares(theirs, "job") or ours.shares(theirs, "output"):
        return Relation.SAME_LAUNCH
    if both_named("member"):
        return Relation.TOGETHER
    if lie_apart(one, other) or (alike and (ours.is_whole or theirs.is_whole)):
        return Relation.APART
    if ours.shares(theirs, "endpoint"):
        return Relation.SAME_LAUNCH
    if ours.holds_other_ranks(theirs):
        return Relation.TOGETHER
    if both_named("setting") or (alike and both_named("run")):
        return Relation.APART
    if not alike and any(is_named("beside", label) or is_named("system", label) for label in labels):
        return Relation.TOGETHER
    could_be_two = alike or bool((ours or theirs) and (ours or one.span) and (theirs or other.span))
    if all(map(str.isdigit, labels)) or not could_be_two:
        return Relation.UNOPPOSED
    return Relation.UNCLEAR
