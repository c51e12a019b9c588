"""Line formats: the patterns that say how a line begins."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import Any, NamedTuple

import regex

from .clock import MONTH_NAMES
from .guarded import GuardedPattern, PatternError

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
    **dict.fromkeys(("E", "ERROR", "SEVERE"), Level.ERROR),
    **dict.fromkeys(("F", "FATAL", "CRITICAL"), Level.FATAL),
}

_SHORTHANDS = {  # Each may use those below it.
    "{any_time}": (
        r"(?:{any_date}(?:[T_-]| +)|(?P<year>\d{4})(?P<month>\d\d)(?P<day>\d\d)[ T_-]"
        r"|(?P<day>\d\d)\.(?P<month>\d\d)\.(?P<year>\d{4}) "
        r"|(?P<year>\d{4})[-/](?:(?P<month>\d\d?)|{month_name})[-/](?P<day>\d\d?) "
        r"|(?:{weekday},? )?(?:{month_name} +(?P<day>\d\d?)(?:,? (?P<year>\d{4}))?"
        r"|(?P<day>\d\d?)[ /-]{month_name}[ /-](?P<year>\d{4}))[ :])"
        r"{time}(?:(?P<zone>Z|[+-]\d\d:?\d\d)| (?P<zone>[+-]\d{4})(?!\d))?"
    ),
    "{epoch}": r"(?P<epoch>\d{10})(?:\.(?P<fraction>\d{1,9})|(?P<fraction>(?:\d{3}){1,3}))?(?!\d)",
    "{ctime}": r"{weekday} {month_name} (?P<day>[ \d]?\d) {clock} (?P<year>\d{4})",
    "{any_date}": r"(?:{date}|(?P<month>\d\d)[-/](?P<day>\d\d)(?:/(?P<year>\d{4}))?)",
    "{date}": r"(?P<year>\d{4})[-/](?P<month>\d\d)[-/](?P<day>\d\d)",
    "{time}": r"{clock}(?:[.,](?P<fraction>\d{1,9}))?",
    "{clock}": r"(?P<hour>\d\d):(?P<minute>\d\d):(?P<second>\d\d)",
    "{weekday}": "(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)",
    "{month_name}": f"(?P<month_name>{'|'.join(MONTH_NAMES)})",
    "{level}": f"(?P<level>{'|'.join(name for name in LEVEL_NAMES if len(name) > 1)})",
    "{colour}": r"(?:(?:\x1b|\\u\d{3}b)\[[\d;]*m)*",
}

ZERO_DIGITS = bytes.maketrans(b"123456789", b"0" * 9)
_TOKEN = re.compile(r"\\x..|\\.|\{[\d,]+\}|\(\?P?<\w+>|\[\^?\]?(?:\\.|[^\]\\])*\]|[0-9]")
TAG_FIELDS = ("rank", "local_rank", "host", "pid", "channel", "source")
TIME_FIELDS = ("epoch", "month", "day", "hour", "minute", "second", "fraction")
_OTHER_FIELDS = ("year", "month_name", "zone", "level", "tid", "json", "partial", "record")


class FormatError(ValueError):
    """A format's definition cannot be used; the message says why."""


@dataclass(frozen=True, eq=False)
class Format:
    name: str
    pattern: GuardedPattern[bytes]
    wrapper: bool = False
    """Something put around another program's line, such as an MPI tag."""
    ambiguous: bool = False
    """Ordinary text can look like this wrapper; only its share of a file's lines proves it."""
    skip: GuardedPattern[bytes] | None = None
    """What lies between the prefix and the message, such as glog's `file:line]`."""
    once: bool = False
    """A line has this wrapper once at most; a second match is the message."""
    keeps_text: bool = False
    """Its fields are read, but what it matches stays in the message."""

    def has(self, *fields: str) -> bool:
        """Whether it gives any of these fields."""
        return not self.pattern.compiled.groupindex.keys().isdisjoint(fields)

    @property
    def tags(self) -> bool:
        """It has a say in which stream a line belongs to."""
        return self.wrapper or self.has(*TAG_FIELDS, "record")


def _any_digit(token: re.Match[str]) -> str:
    """Lines are read by their shape, in which all digits are alike."""
    text = token[0]
    if text.startswith("[") and re.search("[0-9]", text) and regex.search(text, "0123456789"):
        return rf"(?:{text}|\d)"
    return r"\d" if text.isdigit() else text


def expand(pattern: str) -> bytes:
    """The pattern with its shorthands written out."""
    for shorthand, expansion in _SHORTHANDS.items():
        pattern = pattern.replace(shorthand, expansion)
    return pattern.encode()


def _compile(name: str, pattern: object) -> GuardedPattern[bytes]:
    if not isinstance(pattern, str):
        raise FormatError(f"format {name!r} needs a pattern, written as a string")
    try:
        return GuardedPattern(expand(_TOKEN.sub(_any_digit, pattern)), is_knowledge=True)
    except (PatternError, regex.error) as error:
        raise FormatError(f"format {name!r} has a bad pattern: {error}") from None


def build_format(table: Mapping[str, Any]) -> Format:
    """Make a format from one `[[format]]` table."""
    name = str(table.get("name", "unnamed"))
    pattern = _compile(name, table.get("pattern"))
    if unknown := pattern.compiled.groupindex.keys() - {*TAG_FIELDS, *TIME_FIELDS, *_OTHER_FIELDS}:
        raise FormatError(f"format {name!r} has an unknown group: {', '.join(sorted(unknown))}")
    if pattern.match(b""):
        raise FormatError(f"format {name!r} matches every line")
    skip = _compile(name, table["skip"]) if "skip" in table else None
    wrapper = bool(table.get("wrapper"))
    keeps_text = bool(table.get("keeps_text")) and not wrapper
    return Format(name, pattern, wrapper, bool(table.get("ambiguous")), skip, keeps_text=keeps_text)


Layer = tuple[Format, regex.Match[bytes]]


class RecordLayout(NamedTuple):
    """Where a log's JSON or logfmt records keep what a prefix would hold."""

    fields: "tuple[tuple[bytes, FormatSet], ...]"
    """Each key as it is written, up to its value, and the formats that read the value. The last one wins."""
    message_key: bytes | None
    inner: "FormatSet"
    """Reads a message, which may be another program's line, with its tags and its logger's prefix."""
    detail_keys: str
    """A pattern for the keys that are shown beside the message."""


class FormatSet:
    """Formats in order of preference."""

    def __init__(self, formats: Sequence[Format], records: RecordLayout | None = None) -> None:
        self.formats = tuple(formats)
        self.records = records
        self._by_first_byte: dict[bytes, tuple[Format, ...]] = {}
        self._extended: dict[Format, FormatSet] = {}

    def with_format(self, learned: Format) -> "FormatSet":
        """These formats and another, between the wrappers and the loggers. The same object each time."""
        if learned not in self._extended:
            place = next((at for at, each in enumerate(self.formats) if not each.wrapper), len(self.formats))
            self._extended[learned] = FormatSet([*self.formats[:place], learned, *self.formats[place:]])
        return self._extended[learned]

    def slow_patterns(self) -> list[str]:
        """The patterns that took too long, and match nothing since."""
        patterns = (pattern for each in self.formats for pattern in (each.pattern, each.skip) if pattern)
        return [pattern.source.decode() for pattern in patterns if pattern.too_slow]

    def candidates(self, first_byte: bytes) -> tuple[Format, ...]:
        found = self._by_first_byte.get(first_byte)
        if found is None:
            found = tuple(each for each in self.formats if each.pattern.match(first_byte, partial=True))
            self._by_first_byte[first_byte] = found
        return found

    def layers(self, line: bytes, start: int = 0) -> list[Layer]:
        """The line's wrappers, outermost first, and then its logger's prefix if it has one."""
        found: list[Layer] = []
        while True:
            for each in self.candidates(line[start : start + 1]):
                match = each.pattern.match(line, start, PREFIX_LIMIT)
                if match and match.end() > start and _may_follow(each, found):
                    break
            else:
                return found
            found.append((each, match))
            if not each.wrapper:
                return found
            start = match.end()


def _may_follow(format_: Format, outer: Sequence[Layer]) -> bool:
    if format_.ambiguous:  # Inside a wrapper that names a rank, `3: ` is text.
        return not any(_names_rank(match) for _, match in outer)
    return not format_.once or all(each is not format_ for each, _ in outer)


def _names_rank(match: regex.Match[bytes]) -> bool:
    fields = match.groupdict()
    return bool(fields.get("rank") or fields.get("local_rank"))


def message_start(layer: Layer, line: bytes) -> int:
    """Where the text behind a line's last layer begins."""
    format_, match = layer
    if format_.keeps_text:
        return match.start()
    skipped = format_.skip.match(line, match.end()) if format_.skip and not format_.wrapper else None
    return (skipped or match).end()
