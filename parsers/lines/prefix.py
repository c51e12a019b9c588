"""Read the wrappers and the logger's prefix of one line."""

import time
from functools import lru_cache
from typing import NamedTuple

from .clock import DAY, EPOCHS, MONTH_NAMES, SECOND, Stamp
from .formats import (
    LEVEL_NAMES,
    PREFIX_LIMIT,
    TAG_FIELDS,
    ZERO_DIGITS,
    FormatSet,
    Level,
    RecordLayout,
    message_start,
)
from .records import find_value

_STAMP_FIELDS = ("epoch", "year", "month", "day", "hour", "minute", "second", "fraction", "zone")
_ABSENT = slice(0, 0)


class Tag(NamedTuple):
    """Who a line says it is from. A file's lines with one tag form a *stream*."""

    rank: int | None = None
    local_rank: int | None = None
    host: str | None = None
    pid: int | None = None
    channel: str | None = None
    ambiguous: bool = False
    """Read from a wrapper that ordinary text can imitate, such as `3: `."""
    source: str | None = None
    """Any other name that tells writers apart, such as a container's or a program's."""


UNTAGGED = Tag()


class Prefix(NamedTuple):
    tag: Tag = UNTAGGED
    stamp: Stamp | None = None
    """The innermost time: the logger's if it has one, else a wrapper's."""
    level: Level = Level.NONE
    tid: int | None = None
    format: str | None = None
    """The name of the logger's format; None for a line that has at most wrappers."""
    body_start: int = 0
    """Byte offset behind the wrappers."""
    message_start: int = 0
    json: bool = False
    """The body is the inside of a JSON string."""
    partial: bool = False
    """A wrapper says that the stream's next line continues this one."""
    record: bool = False
    """The body is a JSON or logfmt record."""


_NO_PREFIX = Prefix()


def read_number(text: bytes | None) -> int | None:
    try:
        return int(text, 16 if text.startswith(b"0x") else 10) if text else None
    except ValueError:
        return None


def read_level(text: bytes | None) -> Level:
    return LEVEL_NAMES.get(text.decode("latin-1").strip().upper(), Level.NONE) if text else Level.NONE


def read_month_name(text: bytes | None) -> int | None:
    name = text.decode("latin-1").title()[:3] if text else None
    return MONTH_NAMES.index(name) + 1 if name in MONTH_NAMES else None


def _read_zone(text: bytes | None) -> int | None:
    if not text:
        return None
    digits = text[1:].replace(b":", b"")
    seconds = (read_number(digits[:2]) or 0) * 3600 + (read_number(digits[2:]) or 0) * 60
    return -seconds if text.startswith(b"-") else seconds


class _Plan(NamedTuple):
    """What holds for every line of one shape, and where the fields with digits in them are."""

    constant: Prefix
    tag: tuple[slice, ...] | None
    stamp: tuple[slice, ...] | None
    month: int
    tid: slice


@lru_cache(maxsize=8192)
def _plan(shape: bytes, formats: FormatSet) -> _Plan:
    """Inner layers override outer ones: they are nearer to the process."""
    prefix, stamp, month = _NO_PREFIX, None, 1
    spans: dict[str, slice] = {}
    for format_, match in formats.layers(shape):
        fields = match.groupdict()
        found = {name: slice(*match.span(name)) for name, text in fields.items() if text}
        spans |= found
        if "hour" in found or "epoch" in found:
            stamp = tuple(found.get(name, _ABSENT) for name in _STAMP_FIELDS)
            month = read_month_name(fields.get("month_name")) or 1
        prefix = Prefix(
            tag=Tag(ambiguous=format_.ambiguous) if found.keys() & TAG_FIELDS else prefix.tag,
            level=read_level(fields.get("level")) or prefix.level,
            format=None if format_.wrapper or format_.keeps_text else format_.name,
            body_start=match.end() if format_.wrapper else match.start(),
            message_start=message_start((format_, match), shape),
            json=prefix.json or fields.get("json") is not None,
            partial=prefix.partial or fields.get("partial") is not None,
            record=formats.records is not None and "record" in found,
        )
    tag = tuple(spans.get(name, _ABSENT) for name in TAG_FIELDS) if spans.keys() & TAG_FIELDS else None
    return _Plan(prefix, tag, stamp, month, spans.get("tid", _ABSENT))


def _read_name(text: bytes) -> str | None:
    return text.decode(errors="replace") or None


@lru_cache(maxsize=16_384)
def _read_tag(ambiguous: bool, *fields: bytes) -> Tag:
    rank, local_rank, host, pid, channel, source = fields
    return Tag(
        read_number(rank),
        read_number(local_rank),
        _read_name(host),
        read_number(pid),
        _read_name(channel),
        ambiguous,
        _read_name(source),
    )


def _read_stamp(line: bytes, places: tuple[slice, ...], named_month: int) -> Stamp | None:
    epoch, year, month, day, hour, minute, second, fraction, zone = [line[place] for place in places]
    precision: int = 10 ** (6 - len(fraction := fraction[:6]))
    try:
        micros = int(fraction or 0) * precision
        if epoch:
            return _stamp_of_epoch(int(epoch), micros, precision)
        micros += (int(hour) * 3600 + int(minute or 0) * 60 + int(second or 0)) * SECOND
        full_year = int(year) + (2000 if len(year) == 2 else 0) if year else None
        stamp = Stamp(
            full_year, int(month or named_month), int(day or 1), micros, precision, _read_zone(zone)
        )
    except ValueError:
        return None
    return stamp if 1 <= stamp.month <= 12 and 1 <= stamp.day <= 31 else None


def _stamp_of_epoch(seconds: int, micros: int, precision: int) -> Stamp | None:
    if seconds not in EPOCHS:
        return None
    year, month, day = time.gmtime(seconds)[:3]
    return Stamp(year, month, day, seconds * SECOND % DAY + micros, precision, utc_offset_seconds=0)


def overlay(outer: Prefix, inner: Prefix) -> Prefix:
    """The outer prefix, with the writer, time, level and logger of an inner one wherever that gives them."""
    tag = outer.tag
    if inner.tag != UNTAGGED:
        tag = Tag._make(old if new is None else new for old, new in zip(tag, inner.tag, strict=True))
    return outer._replace(
        tag=tag,
        stamp=inner.stamp or outer.stamp,
        level=inner.level or outer.level,
        tid=inner.tid or outer.tid,
        format=inner.format or outer.format,
    )


def _with_fields(prefix: Prefix, line: bytes, layout: RecordLayout) -> Prefix:
    for key, formats in layout.fields:
        if (at := find_value(line, key)) is not None:
            prefix = overlay(prefix, parse_prefix(line[at : at + PREFIX_LIMIT], formats))
    # A record with no level only carries another program's line.
    return prefix._replace(format=prefix.format or ("record" if prefix.level else None))


def parse_prefix(line: bytes, formats: FormatSet) -> Prefix:
    if not formats.candidates(line[:1]):
        return _NO_PREFIX
    constant, tag, stamp, month, tid = _plan(line[:PREFIX_LIMIT].translate(ZERO_DIGITS), formats)
    prefix = Prefix(
        _read_tag(constant.tag.ambiguous, *[line[place] for place in tag]) if tag else UNTAGGED,
        _read_stamp(line, stamp, month) if stamp else None,
        constant.level,
        read_number(line[tid]) or None,
        *constant[4:],
    )
    return _with_fields(prefix, line, formats.records) if prefix.record and formats.records else prefix
