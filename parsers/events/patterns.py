"""Failure signatures and statements: what `resources/causes.toml` and `statements.toml` hold."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Literal

from ..lines.excerpt import Marker
from ..lines.guarded import GuardedPattern
from ..lines.matching import Detector
from .kinds import FailureKind, Trouble
from .signals import SIGNAL_WORDS

Meaning = Literal["cause", "victim", "either", "symptom", "stopped", "interrupted", "harmless", "launcher"]
Saying = Literal[
    "start", "exit", "stop", "signalled", "success", "end", "banner", "identity", "done", "waiting", "fault",
    "warning", "lag", "absent", "collective", "members", "quote", "epilogue", "suffix",
]  # fmt: skip
Fields = Mapping[str, str]

_BEFORE, _AFTER = 400, 4000
"""A pattern is tried on this many characters around its text, so that long lines cost no more."""
_MOST_REMOVALS = 4
_ONLY_NEAR_ERRORS = ("quote", "epilogue", "suffix")
"""These statements matter only in and after a block that an excerpt holds anyway."""


@dataclass(frozen=True, kw_only=True)
class Pattern:
    id: str = "unnamed"
    text: tuple[str, ...] = ()
    """A line must hold one of these before the expression is tried."""
    pattern: str | None = None
    kind: FailureKind | None = None
    trouble: Trouble | None = None
    weak: bool = False
    """It counts only where something else bears it out."""
    guarded: bool = False
    """A user wrote it, so it may take too long."""

    @cached_property
    def source(self) -> str:
        return (self.pattern or "").replace("{signal}", f"(?P<signal>{'|'.join(SIGNAL_WORDS)})")

    @cached_property
    def compiled(self) -> re.Pattern[str] | GuardedPattern[str]:
        return (GuardedPattern if self.guarded else re.compile)(self.source, re.MULTILINE)

    def search(self, text: str) -> Fields | None:
        """The named groups that took part, or None if the text does not match."""
        for literal in self.text or ("",):
            if (at := text.find(literal)) >= 0:
                if self.pattern is None:
                    return {}
                if found := self.compiled.search(text, max(0, at - _BEFORE), at + _AFTER):
                    return {name: value for name, value in found.groupdict().items() if value}
        return None


@dataclass(frozen=True, kw_only=True)
class Signature(Pattern):
    """Says what an error means."""

    role: Meaning = "cause"
    alone: bool = False
    """One such line is an incident, with no traceback around it."""
    shared: bool = False
    """The rank that reports it need not be the one that caused it."""
    before_start: bool = False
    """The script never began, so whatever stands before it is another run's."""
    peer: str | None = None
    """The label of the processes that a victim lost, if they are no ranks."""
    trouble_if_alone: Trouble | None = None
    """The trouble, if only one rank has the error, and after steps that went well."""


@dataclass(frozen=True, kw_only=True)
class Statement(Pattern):
    """Reads a fact that is no error of the writer's own: who it is, who exited, how the job ended."""

    says: Saying
    launcher: str | None = None
    blames: bool = False
    recap: bool = False
    """It repeats an exit that the launcher has told of already."""
    keeps_files: bool = False
    """It shows that each worker has a file of its own."""
    simultaneous: bool = False
    """All ranks print it at nearly the same moment."""
    lines: int = 1
    """The expression sees this many lines, joined by spaces."""
    lines_before: int = 0
    implies: dict[str, str] = field(default_factory=dict)
    """Fields that every match has."""

    def search(self, text: str) -> Fields | None:
        fields = super().search(text)
        return {**self.implies, **fields} if fields is not None and self.implies else fields


@dataclass(frozen=True, kw_only=True)
class Boilerplate(Pattern):
    """Words of an error that a headline does better without."""

    always: bool = False
    """They are dropped even from an error that is short enough."""

    def remove(self, text: str) -> str:
        """The text without these words."""
        for _ in range(_MOST_REMOVALS):
            if (found := self.compiled.search(text)) is None:
                break
            text = text[: found.start()] + text[found.end() :]
        return text


class PatternSet:
    """Signatures and statements, each in order of preference."""

    def __init__(self, signatures: Sequence[Signature], statements: Sequence[Statement]) -> None:
        self.signatures = tuple(signatures)
        self._of_lines: tuple[Pattern, ...] = (*(each for each in signatures if each.alone), *statements)
        self._texts = [(text, order) for order, each in enumerate(self._of_lines) for text in each.text]
        self._without_text = [order for order, each in enumerate(self._of_lines) if not each.text]
        self.classify = lru_cache(maxsize=10_000)(self._classify)

    @cached_property
    def _detector(self) -> Detector:
        return Detector([Marker(text) for text, _ in self._texts])

    def markers(self) -> Iterator[Marker]:
        for each in self._of_lines:
            if isinstance(each, Statement) and each.says in _ONLY_NEAR_ERRORS:
                continue
            opens = each.lines > 1 if isinstance(each, Statement) else each.kind in ("signal", "hang")
            counts = isinstance(each, Statement) and each.says != "warning"
            yield from (Marker(text, opens, each_counts=counts) for text in each.text)
            if not each.text:
                yield Marker(each.source, opens, is_regex=True, each_counts=counts)

    def _classify(self, text: str) -> tuple[Signature, Fields] | None:
        """The first signature that matches an error's text, and its groups."""
        matches = ((each, each.search(text)) for each in self.signatures)
        return next(((each, fields) for each, fields in matches if fields is not None), None)

    def candidates(self, messages: Sequence[str]) -> dict[str, list[Pattern]]:
        """For each message that holds a pattern's text, those patterns. One scan a text, not one a line."""
        distinct = list(dict.fromkeys(messages))
        joined = "\n".join(distinct)
        orders: defaultdict[int, set[int]] = defaultdict(set)
        present = self._detector.present(memoryview(joined.encode(errors="replace")))
        for text, order in map(self._texts.__getitem__, present):
            place = start = 0
            while start >= 0 and (at := joined.find(text, start)) >= 0:
                place += joined.count("\n", start, at)
                orders[place].add(order)
                start = joined.find("\n", at)
        for order in self._without_text:
            for place in range(len(distinct)):
                orders[place].add(order)
        return {
            distinct[place]: [self._of_lines[order] for order in sorted(found)]
            for place, found in orders.items()
        }
