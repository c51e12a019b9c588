"""The versions, devices and configuration that a run's logs print."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Literal, NamedTuple

from ..base.cache import parse_shipped
from ..base.plain_text import clip
from ..diagnosis.model import Diagnosis
from ..parsers.lines.excerpt import Excerpt
from ..parsers.lines.line import Line
from ..resources import RESOURCES
from .configuration import read_settings

Section = Literal["version", "device", "variable", "setting"]

_SECTIONS: tuple[Section, ...] = ("version", "device", "variable", "setting")
_LONGEST_MESSAGE, _LONGEST_VALUE = 32_768, 600
_MOST_SETTINGS, _MOST_VALUES, _MOST_STREAMS = 2000, 8, 64


@dataclass(frozen=True)
class EnvironmentFact:
    section: Section
    name: str
    value: str
    """Log text: a setting may hold a secret, so redact `name: value` before showing it."""
    ranks: tuple[int, ...]
    """That were seen to print it. Ranks that disagree give one fact for each value."""
    file: str
    line: int


class _FactRule(NamedTuple):
    section: Section
    name: str
    hint: str
    pattern: re.Pattern[str]


@cache
def _knowledge() -> tuple[list[_FactRule], re.Pattern[str], re.Pattern[str]]:
    tables = parse_shipped((RESOURCES / "environment.toml").read_text("utf-8"))
    rules = [_FactRule(t["section"], t["name"], t["hint"], re.compile(t["pattern"])) for t in tables["fact"]]
    assignment = r"""(?:^|Setting |NCCL INFO |[{,"'] ?|name=')([A-Z][A-Za-z0-9_]+)"""
    assignment += r"""(?:=|["']: ["']|', current_value='?| set by environment to )([^\s"']*[^\s"',.])"""
    return rules, re.compile(tables["variables"]), re.compile(assignment)


@lru_cache(maxsize=4096)
def facts_in(message: str) -> tuple[tuple[Section, str, str], ...]:
    rules, variables, assignment = _knowledge()
    found = [
        (rule.section, rule.name, match[1])
        for rule in rules
        if rule.hint in message and (match := rule.pattern.search(message))
    ]
    if "_" in message:
        pairs = assignment.findall(message)
        found += [("variable", name, value) for name, value in pairs if variables.fullmatch(name)]
    return tuple(found)


def _streams(excerpt: Excerpt, diagnosis: Diagnosis) -> Iterable[list[Line]]:
    judged = diagnosis.attempt_lines.get(excerpt.file)
    streams = defaultdict(list)
    for line in excerpt.lines:
        if judged is None or line.number in judged:
            streams[line.prefix.tag].append(line)
    return streams.values()


def _sightings(
    excerpts: Sequence[Excerpt], diagnosis: Diagnosis
) -> Iterator[tuple[Section, str, str, str, Line]]:
    streams_read = 0
    for excerpt in excerpts:
        for stream in _streams(excerpt, diagnosis):
            messages = [line.message[:_LONGEST_MESSAGE] for line in stream]
            for line, message in zip(stream, messages, strict=True):
                for section, name, value in facts_in(message):
                    yield section, name, value, excerpt.file, line
            # Every rank prints the same settings, so a few that do are enough.
            if streams_read < _MOST_STREAMS and (settings := list(read_settings(messages))):
                streams_read += 1
                for place, name, value in settings[:_MOST_SETTINGS]:
                    yield "setting", name, value, excerpt.file, stream[place]


def find_environment(excerpts: Sequence[Excerpt], diagnosis: Diagnosis) -> tuple[EnvironmentFact, ...]:
    """Find the judged attempt's versions, devices, variables and settings, each in the order printed."""
    seen: dict[tuple[Section, str], dict[str, tuple[set[int], str, int]]] = defaultdict(dict)
    for section, name, value, file, line in _sightings(excerpts, diagnosis):
        values, value = seen[section, name], clip(value, _LONGEST_VALUE)
        if value in values or len(values) < _MOST_VALUES:
            ranks, _, _ = values.setdefault(value, (set(), file, line.number))
            if (rank := diagnosis.identify(file, line.prefix.tag, line.prefix.tid).rank) is not None:
                ranks.add(rank)
    facts = (
        EnvironmentFact(section, name, value, tuple(sorted(ranks)), file, line)
        for (section, name), values in seen.items()
        for value, (ranks, file, line) in values.items()
    )
    return tuple(sorted(facts, key=lambda fact: _SECTIONS.index(fact.section)))
