"""Line formats: the patterns that say how a line begins."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import Any

import regex

from .clock import MONTH_NAMES

PREFIX_LIMIT = 256
"""A line's wrappers and prefix are recognised within this many bytes."""


class Level(IntEnum):
    NONE = 0
    DEBUG = 1
    INFO = 2
    WARNING = 3
    ERROR = 4
    FATAL = 5


LEVEL_NAMES = {
    **dict.fromkeys(("V", "D", "DEBUG", "TRACE"), Level.DEBUG),
    **dict.fromkeys(("I", "INFO", "TRAIN", "EVAL", "NOTICE"), Level.INFO),
    **dict.fromkeys(("W", "WARNING", "WARN"), Level.WARNING),
    **dict.fromkeys(("E", "ERROR"), Level.ERROR),
    **dict.fromkeys(("F", "FATAL", "CRITICAL"), Level.FATAL),
}

_CLOCK = r"(?P<hour>\d\d):(?P<minute>\d\d):(?P<second>\d\d)"
_DATE = r"(?P<year>\d{4})[-/](?P<month>\d\d)[-/](?P<day>\d\d)"
_MONTH_NAME = f"(?P<month_name>{'|'.join(MONTH_NAMES)})"
_SHORTHANDS = {
    "{clock}": _CLOCK,
    "{time}": _CLOCK + r"(?:[.,](?P<fraction>\d{1,9}))?",
    "{date}": _DATE,
    "{any_date}": rf"(?:{_DATE}|(?P<month>\d\d)[-/](?P<day>\d\d)(?:/(?P<year>\d{{4}}))?)",
    "{month_name}": _MONTH_NAME,
    "{ctime}": rf"(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun) {_MONTH_NAME} (?P<day>[ \d]?\d) {_CLOCK} (?P<year>\d{{4}})",
    "{level}": f"(?P<level>{'|'.join(name for name in LEVEL_NAMES if len(name) > 1)})",
    "{colour}": r"(?:\x1b\[[\d;]*m)*",
}

ZERO_DIGITS = bytes.maketrans(b"123456789", b"0" * 9)
_TOKEN = re.compile(r"\\x..|\\.|\{[\d,]+\}|\(\?P?<\w+>|\[\^?\]?(?:\\.|[^\]\\])*\]|[0-9]")
TAG_FIELDS = ("rank", "local_rank", "host", "pid", "channel")
_TIME_FIELDS = ("month", "day", "hour", "minute", "second")
_OTHER_FIELDS = ("year", "month_name", "fraction", "zone", "level", "tid", "json", "partial")


class FormatError(ValueError):
    """A format's definition cannot be used; the message says why."""


@dataclass(frozen=True)
class Format:
    name: str
    pattern: regex.Pattern[bytes]
    wrapper: bool = False
    """Something put around another program's line, such as an MPI tag."""
    ambiguous: bool = False
    """Ordinary text can look like this wrapper; only its share of a file's lines proves it."""
    skip: regex.Pattern[bytes] | None = None
    """What lies between the prefix and the message, such as glog's `file:line]`."""

    @property
    def names_rank(self) -> bool:
        return "rank" in self.pattern.groupindex or "local_rank" in self.pattern.groupindex

    @property
    def tags(self) -> bool:
        """It has a say in which stream a line belongs to."""
        return self.wrapper or any(name in self.pattern.groupindex for name in TAG_FIELDS)


def _any_digit(token: re.Match[str]) -> str:
    """Lines are read by their shape, in which all digits are alike."""
    text = token[0]
    if text.startswith("[") and re.search("[0-9]", text) and regex.search(text, "0123456789"):
        return rf"(?:{text}|\d)"
    return r"\d" if text.isdigit() else text


def _compile(name: str, pattern: object) -> regex.Pattern[bytes]:
    if not isinstance(pattern, str):
        raise FormatError(f"format {name!r} needs a pattern, written as a string")
    try:
        pattern = _TOKEN.sub(_any_digit, pattern)
        for shorthand, expansion in _SHORTHANDS.items():
            pattern = pattern.replace(shorthand, expansion)
        return regex.compile(pattern.encode())
    except regex.error as error:
        raise FormatError(f"format {name!r} has a bad pattern: {error}") from None


def build_format(table: Mapping[str, Any]) -> Format:
    """Make a format from one `[[format]]` table."""
    name = str(table.get("name", "unnamed"))
    pattern = _compile(name, table.get("pattern"))
    groups = set(pattern.groupindex)
    if unknown := groups - {*TAG_FIELDS, *_TIME_FIELDS, *_OTHER_FIELDS}:
        raise FormatError(f"format {name!r} has an unknown group: {', '.join(sorted(unknown))}")
    if pattern.match(b""):
        raise FormatError(f"format {name!r} matches every line")
    skip = _compile(name, table["skip"]) if "skip" in table else None
    return Format(name, pattern, bool(table.get("wrapper")), bool(table.get("ambiguous")), skip)


class FormatSet:
    """Formats in order of preference."""

    def __init__(self, formats: Sequence[Format]) -> None:
        self.formats = tuple(formats)
        self._by_first_byte: dict[bytes, tuple[Format, ...]] = {}

    def candidates(self, first_byte: bytes) -> tuple[Format, ...]:
        found = self._by_first_byte.get(first_byte)
        if found is None:
            found = tuple(each for each in self.formats if each.pattern.match(first_byte, partial=True))
            self._by_first_byte[first_byte] = found
        return found

    def layers(self, line: bytes) -> list[tuple[Format, regex.Match[bytes]]]:
        """The line's wrappers, outermost first, and then its logger's prefix if it has one."""
        found: list[tuple[Format, regex.Match[bytes]]] = []
        start = 0
        while True:
            for each in self.candidates(line[start : start + 1]):
                match = each.pattern.match(line, start, PREFIX_LIMIT)
                # Inside a wrapper that names a rank, `3: ` is text.
                if (
                    match
                    and match.end() > start
                    and not (each.ambiguous and any(f.names_rank for f, _ in found))
                ):
                    break
            else:
                return found
            found.append((each, match))
            if not each.wrapper:
                return found
            start = match.end()
