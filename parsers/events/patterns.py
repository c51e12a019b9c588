"""Failure signatures and statements: what `resources/causes.toml` and `statements.toml` hold."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from ..lines.excerpt import Marker
from ..lines.formats import FormatError
from .signals import SIGNAL_WORDS

ROLES = ("cause", "victim", "either", "symptom", "stopped", "interrupted", "harmless", "launcher")
KINDS = ("exception", "signal", "oom", "killed", "exit", "nan", "hang")
TROUBLES = ("code", "data", "environment", "memory", "network", "hardware", "scheduler")
SAYINGS = (
    "start", "exit", "stop", "signalled", "success", "end", "banner", "identity", "done", "waiting", "fault",
    "lag", "absent",
)  # fmt: skip
_BEFORE, _AFTER = 400, 4000
"""A pattern is tried on this many characters around its text, so that long lines cost no more."""

Fields = Mapping[str, str]


@dataclass(frozen=True, kw_only=True)
class Pattern:
    id: str
    texts: tuple[str, ...]
    """A line must hold one of these before the expression is tried."""
    expression: str | None = None
    kind: str | None = None
    trouble: str | None = None

    @cached_property
    def compiled(self) -> re.Pattern[str]:
        words = "|".join(SIGNAL_WORDS)
        return re.compile((self.expression or "").replace("{signal}", f"(?P<signal>{words})"), re.MULTILINE)

    def search(self, text: str) -> Fields | None:
        """The named groups that took part, or None if the text does not match."""
        for literal in self.texts or ("",):
            if (at := text.find(literal)) >= 0:
                if self.expression is None:
                    return {}
                if found := self.compiled.search(text, max(0, at - _BEFORE), at + _AFTER):
                    return {name: value for name, value in found.groupdict().items() if value}
        return None


@dataclass(frozen=True, kw_only=True)
class Signature(Pattern):
    """Says what an error means."""

    role: str
    alone: bool = False
    """One such line is an incident, with no traceback around it."""
    weak: bool = False
    """Jobs often outlive it, so it counts only where something else shows that the job failed."""


@dataclass(frozen=True, kw_only=True)
class Statement(Pattern):
    """Reads a fact that is no error of the writer's own: who it is, who exited, how the job ended."""

    says: str
    launcher: str | None = None
    blames: bool = False
    lines: int = 1
    """The expression sees this many lines, joined by spaces."""


def _choice(table: Mapping[str, Any], key: str, allowed: Sequence[str], default: str | None = None) -> Any:
    value = table.get(key, default)
    if value is not None and (value := str(value).strip().lower()) not in allowed:
        raise FormatError(f"{table.get('id')!r} has {key} {value!r}; use one of: {', '.join(allowed)}")
    return value


def _common(table: Mapping[str, Any]) -> dict[str, Any]:
    texts, expression = table.get("text", []), table.get("pattern")
    texts = [texts] if isinstance(texts, str) else texts
    if not isinstance(texts, list) or not all(
        isinstance(text, str) and text.strip() and "\n" not in text for text in texts
    ):
        raise FormatError(f"{table.get('id')!r} needs its text as a string or a list of strings")
    if not isinstance(expression, str | None) or not (texts or expression):
        raise FormatError(f"{table.get('id')!r} needs a text or a pattern, written as a string")
    return {
        "id": str(table.get("id", "unnamed")).strip(),
        "texts": tuple(texts),
        "expression": expression,
        "kind": _choice(table, "kind", KINDS),
        "trouble": _choice(table, "trouble", TROUBLES),
    }


def build_signature(table: Mapping[str, Any]) -> Signature:
    role = _choice(table, "role", ROLES, "cause")
    return Signature(
        **_common(table), role=role, alone=bool(table.get("alone")), weak=bool(table.get("weak"))
    )


def build_statement(table: Mapping[str, Any]) -> Statement:
    if "says" not in table:
        raise FormatError(f"{table.get('id')!r} needs `says`, one of: {', '.join(SAYINGS)}")
    lines = table.get("lines", 1)
    if not isinstance(lines, int) or not 1 <= lines <= 20:
        raise FormatError(f"{table.get('id')!r} needs `lines` from 1 to 20")
    return Statement(
        **_common(table),
        says=_choice(table, "says", SAYINGS),
        launcher=table.get("launcher"),
        blames=bool(table.get("blames")),
        lines=lines,
    )


class PatternSet:
    """Signatures and statements, each in order of preference."""

    def __init__(self, signatures: Sequence[Signature], statements: Sequence[Statement]) -> None:
        self.signatures = tuple(signatures)
        self.statements = tuple(statements)
        self._of_lines: tuple[Pattern, ...] = (*(each for each in signatures if each.alone), *statements)
        self._texts = [(text, order) for order, each in enumerate(self._of_lines) for text in each.texts]
        self._without_text = [order for order, each in enumerate(self._of_lines) if not each.texts]
        self._classified: dict[str, tuple[Signature, Fields] | None] = {}

    def markers(self) -> Iterator[Marker]:
        for each in self._of_lines:
            opens = each.lines > 1 if isinstance(each, Statement) else each.kind in ("signal", "hang")
            yield from (Marker(text, opens) for text in each.texts)
            if not each.texts and each.expression:
                yield Marker(each.compiled.pattern, opens, is_regex=True)

    def classify(self, text: str) -> tuple[Signature, Fields] | None:
        if text not in self._classified:
            if len(self._classified) > 10_000:
                self._classified.clear()
            matches = ((each, each.search(text)) for each in self.signatures)
            self._classified[text] = next(((each, got) for each, got in matches if got is not None), None)
        return self._classified[text]

    def candidates(self, messages: Sequence[str]) -> dict[int, list[Pattern]]:
        """For each message that holds a pattern's text, those patterns. One scan a text, not one a line."""
        joined = "\n".join(messages)
        orders: defaultdict[int, set[int]] = defaultdict(set)
        for text, order in [pair for pair in self._texts if pair[0] in joined]:
            place = start = 0
            while start >= 0 and (at := joined.find(text, start)) >= 0:
                place += joined.count("\n", start, at)
                orders[place].add(order)
                start = joined.find("\n", at)
        for order in self._without_text:
            for place in range(len(messages)):
                orders[place].add(order)
        return {place: [self._of_lines[order] for order in sorted(found)] for place, found in orders.items()}
