"""Read the wrappers and the logger's prefix of one line."""

from functools import lru_cache
from typing import NamedTuple

from .clock import MONTH_NAMES, SECOND, Stamp
from .formats import LEVEL_NAMES, PREFIX_LIMIT, TAG_FIELDS, ZERO_DIGITS, FormatSet, Level

_STAMP_FIELDS = ("year", "month", "day", "hour", "minute", "second", "fraction", "zone")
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
    time: tuple[slice, ...] | None
    month: int
    tid: slice


@lru_cache(maxsize=8192)
def _plan(shape: bytes, formats: FormatSet) -> _Plan:
    """Inner layers override outer ones: they are nearer to the process."""
    prefix, time, month = _NO_PREFIX, None, 1
    spans: dict[str, slice] = {}
    for format_, match in formats.layers(shape):
        fields = match.groupdict()
        found = {name: slice(*match.span(name)) for name, text in fields.items() if text}
        spans |= found
        if "hour" in found:
            time = tuple(found.get(name, _ABSENT) for name in _STAMP_FIELDS)
            month = read_month_name(fields.get("month_name")) or 1
        skipped = format_.skip.match(shape, match.end()) if format_.skip and not format_.wrapper else None
        prefix = Prefix(
            tag=Tag(ambiguous=format_.ambiguous) if found.keys() & TAG_FIELDS else prefix.tag,
            level=read_level(fields.get("level")) or prefix.level,
            format=None if format_.wrapper else format_.name,
            body_start=match.end() if format_.wrapper else match.start(),
            message_start=(skipped or match).end(),
            json=prefix.json or fields.get("json") is not None,
            partial=prefix.partial or fields.get("partial") is not None,
        )
    tag = tuple(spans.get(name, _ABSENT) for name in TAG_FIELDS) if spans.keys() & TAG_FIELDS else None
    return _Plan(prefix, tag, time, month, spans.get("tid", _ABSENT))


@lru_cache(maxsize=16_384)
def _read_tag(
    ambiguous: bool, rank: bytes, local_rank: bytes, host: bytes, pid: bytes, channel: bytes
) -> Tag:
    texts = [text.decode(errors="replace") or None for text in (host, channel)]
    return Tag(read_number(rank), read_number(local_rank), texts[0], read_number(pid), texts[1], ambiguous)


def _read_stamp(line: bytes, places: tuple[slice, ...], named_month: int) -> Stamp | None:
    year, month, day, hour, minute, second, fraction, zone = [line[place] for place in places]
    precision: int = 10 ** (6 - len(fraction := fraction[:6]))
    try:
        seconds = int(hour) * 3600 + int(minute or 0) * 60 + int(second or 0)
        micros = seconds * SECOND + int(fraction or 0) * precision
        date = int(month or named_month), int(day or 1)
        stamp = Stamp(int(year) if year else None, *date, micros, precision, _read_zone(zone))
    except ValueError:
        return None
    return stamp if 1 <= stamp.month <= 12 and 1 <= stamp.day <= 31 else None


def parse_prefix(line: bytes, formats: FormatSet) -> Prefix:
    if not formats.candidates(line[:1]):
        return _NO_PREFIX
    constant, tag, time, month, tid = _plan(line[:PREFIX_LIMIT].translate(ZERO_DIGITS), formats)
    return Prefix(
        _read_tag(constant.tag.ambiguous, *[line[place] for place in tag]) if tag else UNTAGGED,
        _read_stamp(line, time, month) if time else None,
        constant.level,
        read_number(line[tid]) or None,
        *constant[4:],
    )
