"""Shapes: what a format's regular expression decides about a line, as bytes to compare.

A shape is the start of a line with every digit made `0`, cut where no pattern could still change
its mind. All lines that begin with that shape are read alike, so numpy can take them together.
"""

from dataclasses import dataclass

import regex

from .formats import PREFIX_LIMIT, TAG_FIELDS, Format, FormatSet, Level
from .prefix import read_level, read_month_name

ZERO_DIGITS = bytes.maketrans(b"123456789", b"0" * 9)
_CACHE_LIMIT = 20_000
_SECONDS_IN = {"day": 86_400, "hour": 3_600, "minute": 60, "second": 1}


@dataclass(frozen=True)
class Shape:
    text: bytes
    format: Format | None = None
    end: int = 0
    level: Level = Level.NONE
    tag_spans: tuple[tuple[int, int], ...] = ()
    tid_span: tuple[int, int] | None = None
    names_rank: bool = False
    time_spans: tuple[tuple[str, int, int], ...] = ()
    """(field, start, end) of the digits of month, day, hour, minute, second and fraction."""
    month: int = 1
    """Holds when no digits give the month."""


class ShapeBook:
    """Learns shapes from sample lines. Threads may share one."""

    def __init__(self, formats: FormatSet) -> None:
        self._formats = formats
        self._known: dict[bytes, Shape] = {}
        self._lengths: dict[bytes, tuple[int, ...]] = {}
        self._probes: dict[regex.Pattern[bytes], regex.Pattern[bytes]] = {}

    def shape_of(self, head: bytes) -> Shape:
        """`head` is the next `PREFIX_LIMIT` bytes; it may run past the line's end."""
        line, newline, _ = head.translate(ZERO_DIGITS).partition(b"\n")
        line += newline
        lengths = self._lengths.get(line[:1], ())
        for length in lengths:
            if known := self._known.get(line[:length]):
                return known
        shape = self._learn(line)
        if len(self._known) < _CACHE_LIMIT:
            self._known[shape.text] = shape
            self._lengths[line[:1]] = tuple({*lengths, len(shape.text)})
        return shape

    def _probe(self, each: Format) -> regex.Pattern[bytes]:
        """A pattern that never matches, and is a partial match while more bytes could matter."""
        if each.pattern not in self._probes:
            self._probes[each.pattern] = regex.compile(b"(?:%s)(?!)" % each.pattern.pattern)
        return self._probes[each.pattern]

    def _deciding_length(self, line: bytes, winner: Format | None) -> int:
        length, limit = 1, min(len(line), PREFIX_LIMIT)
        for each in self._formats.candidates(line[:1]):
            probe = self._probe(each)
            while length < limit and probe.match(line, 0, length, partial=True):
                length += 1
            if each is winner:
                break
        return length

    def _learn(self, line: bytes) -> Shape:
        found = self._formats.match(line.removesuffix(b"\n"))
        if found is None:
            return Shape(line[: self._deciding_length(line, None)])
        format_, match = found
        fields = match.groupdict()
        spans = {name: match.span(name) for name, text in fields.items() if text}
        time_fields = ("month", *_SECONDS_IN, "fraction") if "hour" in spans else ()
        return Shape(
            text=line[: max(match.end(), self._deciding_length(line, format_))],
            format=format_,
            end=match.end(),
            level=read_level(fields.get("level")),
            tag_spans=tuple(spans[name] for name in TAG_FIELDS if name in spans),
            tid_span=spans.get("tid"),
            names_rank="rank" in spans or "local_rank" in spans,
            time_spans=tuple((name, *spans[name]) for name in time_fields if name in spans),
            month=read_month_name(fields.get("month_name")) or 1,
        )
