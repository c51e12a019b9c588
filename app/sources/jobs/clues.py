"""What a log's name and its two ends say about the job that wrote it."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Any, Literal

from ...base.cache import parse_shipped
from ...resources import RESOURCES
from ..opening import open_regular, read_at
from .timespans import TimeSpan, find_span

NameKind = Literal["inner", "member", "rank_file", "run", "setting", "beside", "system"]

END_BYTES = 8 << 10
_MUST_AGREE = ("output", "job", "endpoint", "port", "world", "launcher")
_LOG_SUFFIX = re.compile(r"\.(?:log|out|err|txt|stdout|stderr)\b.*", re.IGNORECASE)


class JobFacts(dict[str, set[str]]):
    """The values seen of each fact that resources/jobs.toml names."""

    def __init__(self, parts: Iterable["JobFacts"] = ()) -> None:
        super().__init__()
        for part in parts:
            self.add(part)

    def __missing__(self, name: str) -> set[str]:
        return set()

    def note(self, name: str, value: str) -> None:
        self.setdefault(name, set()).add(value)

    def add(self, other: "JobFacts") -> None:
        for name, values in other.items():
            self.setdefault(name, set()).update(values)

    def shares(self, other: "JobFacts", name: str) -> bool:
        return not self[name].isdisjoint(other[name])

    def contradicts(self, other: "JobFacts") -> bool:
        return any(self[name] and other[name] and not self.shares(other, name) for name in _MUST_AGREE)

    def shares_a_rank(self, other: "JobFacts") -> bool:
        kinds = ("rank", "failed_rank")
        return any(not self[ours].isdisjoint(other[theirs]) for ours in kinds for theirs in kinds)

    def holds_other_ranks(self, other: "JobFacts") -> bool:
        """Whether the two are known to hold different ranks, as the nodes of one job do."""
        both_failed = self["failed_rank"] and other["failed_rank"]
        two_nodes = both_failed and (self["later_node"] or other["later_node"])
        return bool((self["rank"] and other["rank"]) or two_nodes) and not self.shares_a_rank(other)

    @property
    def is_whole(self) -> bool:
        """The logs cover a whole job, which so has no other node."""
        if self["nodes"]:
            return self["nodes"] == {"1"}
        return bool(self["world"]) and len(self["rank"]) >= max(map(float, self["world"]))

    @property
    def has_console(self) -> bool:
        """What the launcher or the scheduler itself printed is among the logs."""
        return bool(self["console"] or self["output"])


@dataclass(frozen=True)
class JobClue:
    source: str
    hint: str = ""
    launcher: str | None = None

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        return re.compile(self.source, re.ASCII)

    def note(self, match: re.Match[str], facts: JobFacts) -> None:
        for name, value in match.groupdict().items():
            if value is not None:
                facts.note(name, value)
        if self.launcher:
            facts.note("launcher", self.launcher)


@cache
def _document() -> dict[str, Any]:
    return parse_shipped((RESOURCES / "jobs.toml").read_text("utf-8"))


@cache
def _clues(where: Literal["file", "text"]) -> list[JobClue]:
    tables = [table for table in _document()["clue"] if where in table]
    return [JobClue(table[where], table.get("hint", ""), table.get("launcher")) for table in tables]


@lru_cache(maxsize=4096)
def is_named(kind: NameKind, name: str) -> bool:
    return re.fullmatch(_document()["names"][kind], name, re.IGNORECASE | re.VERBOSE) is not None


@lru_cache(maxsize=4096)
def facts_in_name(file_name: str) -> JobFacts:
    facts = JobFacts()
    for clue in _clues("file"):
        if match := clue.pattern.fullmatch(file_name):
            clue.note(match, facts)
    return facts


def facts_in_text(text: str) -> JobFacts:
    facts = JobFacts()
    for clue in _clues("text"):
        for match in clue.pattern.finditer(text) if clue.hint in text else ():
            clue.note(match, facts)
    for launcher in facts["launcher"]:
        facts.note("console", launcher)
    return facts


class JobLog:
    """One file, of which no more than the ends are read, and those only when they are asked for."""

    def __init__(self, name: str, path: str) -> None:
        """`name` is its path, with `/`, from the folder that holds all that was opened."""
        self.name, self.path = name, path
        self.folder, _, self.base_name = name.rpartition("/")
        self.stem = _LOG_SUFFIX.sub("", self.base_name)
        self._facts: JobFacts | None = None
        self._span: TimeSpan | None = None
        self._bytes_read = 0

    @property
    def facts(self) -> JobFacts:
        if self._facts is None:
            head, tail = self._read_ends()
            self._span = find_span(head, tail)
            self._facts = facts_in_text((head + tail).decode("latin-1"))
        return self._facts

    @property
    def span(self) -> TimeSpan | None:
        _ = self.facts
        return self._span

    def forget_if_grown(self) -> bool:
        """Whether a log that was read just after its start has grown since. It is then read again."""
        if self._facts is not None and self._bytes_read < END_BYTES:
            with suppress(OSError):
                if Path(self.path).stat().st_size > 2 * self._bytes_read:
                    self._facts = None
                    return True
        return False

    def _read_ends(self) -> tuple[bytes, bytes]:
        """Without NULs, which leaves enough of UTF-16 for the clues: they are all ASCII."""
        with suppress(OSError), open_regular(self.path) as (file, status):
            head = read_at(file, 0, END_BYTES)
            tail = read_at(file, max(len(head), status.st_size - END_BYTES), END_BYTES)
            self._bytes_read = len(head)
            return head.replace(b"\0", b""), tail.replace(b"\0", b"")
        return b"", b""
