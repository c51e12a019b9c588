"""Shapes: what the formats' regular expressions decide about a line, as bytes to compare.

A shape is the start of a line with every digit made `0`, cut where no pattern could still change
its mind. All lines that begin with that shape are read alike, so numpy can take them together.
"""

import threading
from bisect import bisect_left
from functools import lru_cache
from typing import NamedTuple

import regex

from .formats import PREFIX_LIMIT, TAG_FIELDS, TIME_FIELDS, ZERO_DIGITS, Format, FormatSet, Level
from .guarded import GuardedPattern
from .prefix import read_level, read_month_name

_SHAPES_REMEMBERED = 50_000


class TimeLayout(NamedTuple):
    spans: tuple[tuple[str, int, int], ...]
    """The name, start and end of each field."""
    month: int
    """Holds when no digits give the month."""


class PrefixLayout(NamedTuple):
    """What a shape says of its lines, and where their digits are. Many shapes share one."""

    level: Level = Level.NONE
    time: TimeLayout | None = None
    writer_fields: tuple[tuple[str, int, bytes, bool], ...] = ()
    """The name, start, shape and ambiguity of each field that tells who wrote the line."""
    record: bool = False


class Shape(NamedTuple):
    text: bytes
    layout_number: int


@lru_cache(maxsize=512)
def _probe(format_: Format) -> GuardedPattern[bytes]:
    """A pattern that never matches, and is a partial match while more bytes could matter."""
    return GuardedPattern(b"(?:%s)(?!)" % format_.pattern.source, is_knowledge=format_.pattern.is_knowledge)


def _read_up_to(format_: Format, line: bytes, start: int, least: int) -> int:
    """The first end, from `least` on, at which the format has made up its mind about the line."""
    probe = _probe(format_)

    def is_decided(end: int) -> bool:
        return not probe.match(line, start, end, partial=True)

    end = least if is_decided(least) else bisect_left(range(len(line)), True, least, key=is_decided)
    format_.pattern.too_slow |= probe.too_slow
    return end


class ShapeBook:
    """Learns shapes from sample lines. Threads may share one."""

    def __init__(self, formats: FormatSet, tags_only: bool) -> None:
        if tags_only:
            last = max((place for place, each in enumerate(formats.formats) if each.tags), default=-1)
            formats = FormatSet(formats.formats[: last + 1])
        self.layouts = [PrefixLayout()]
        self._formats, self._tags_only = formats, tags_only
        self._layout_numbers = {PrefixLayout(): 0}
        self._known: dict[bytes, Shape] = {}
        self._lengths: dict[bytes, tuple[int, ...]] = {}
        self._learning = threading.Lock()

    def shape_of(self, head: bytes) -> Shape:
        """`head` is a line's first `PREFIX_LIMIT` bytes; it may run past the line's end."""
        line, newline, _ = head.translate(ZERO_DIGITS).partition(b"\n")
        line += newline
        lengths = self._lengths.get(line[:1], ())
        for length in lengths:
            if known := self._known.get(line[:length]):
                return known
        with self._learning:
            shape = self._learn(line)
            if len(self._known) < _SHAPES_REMEMBERED:
                self._known[shape.text] = shape
                self._lengths[line[:1]] = tuple({*lengths, len(shape.text)})
        return shape

    def _decided_at(self, line: bytes, start: int, winner: Format | None) -> int:
        end = min(start + 1, len(line))
        for each in self._formats.candidates(line[start : start + 1]):
            end = _read_up_to(each, line, start, end)
            if each is winner:
                break
        return end

    def _learn(self, line: bytes) -> Shape:
        assert len(line) <= PREFIX_LIMIT
        layers = self._formats.layers(line.removesuffix(b"\n"))
        layout, length = PrefixLayout(), 1
        for format_, match in layers:
            length = max(length, match.end(), self._decided_at(line, match.start(), format_))
            layout = self._extend(layout, format_, match)
        if not layers or layers[-1][0].wrapper:
            length = max(length, self._decided_at(line, layers[-1][1].end() if layers else 0, None))
        if layout not in self._layout_numbers:
            self._layout_numbers[layout] = len(self.layouts)
            self.layouts.append(layout)
        return Shape(line[:length], self._layout_numbers[layout])

    def _extend(self, layout: PrefixLayout, format_: Format, match: regex.Match[bytes]) -> PrefixLayout:
        fields = {name: text for name, text in match.groupdict().items() if text}
        names = [name for name in (TAG_FIELDS if self._tags_only else (*TAG_FIELDS, "tid")) if name in fields]
        who = tuple((name, match.start(name), fields[name], format_.ambiguous) for name in names)
        layout = layout._replace(writer_fields=layout.writer_fields + who, record="record" in fields)
        if self._tags_only:
            return layout
        time = layout.time
        if "hour" in fields or "epoch" in fields:
            spans = tuple((name, *match.span(name)) for name in TIME_FIELDS if name in fields)
            time = TimeLayout(spans, read_month_name(fields.get("month_name")) or 1)
        return layout._replace(level=read_level(fields.get("level")) or layout.level, time=time)
