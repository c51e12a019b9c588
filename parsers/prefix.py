"""Read the wrappers and the logger's prefix of one line."""

from collections.abc import Mapping
from typing import NamedTuple

from .clock import MONTH_NAMES, SECOND, Stamp
from .formats import LEVEL_NAMES, TAG_FIELDS, FormatSet, Level

Fields = Mapping[str, bytes | None]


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


def _read_stamp(fields: Fields) -> Stamp | None:
    get = fields.get
    hour = read_number(get("hour"))
    if hour is None:
        return None
    month = read_number(get("month")) if get("month") else read_month_name(get("month_name")) or 1
    day = read_number(get("day")) if get("day") else 1
    if not month or not day or month > 12 or day > 31:
        return None
    fraction = (get("fraction") or b"")[:6]
    precision: int = 10 ** (6 - len(fraction))
    seconds = hour * 3600 + (read_number(get("minute")) or 0) * 60 + (read_number(get("second")) or 0)
    micros = seconds * SECOND + (read_number(fraction) or 0) * precision
    return Stamp(read_number(get("year")), month, day, micros, precision, _read_zone(get("zone")))


def _extend_tag(tag: Tag, fields: Fields, ambiguous: bool) -> Tag:
    """Inner wrappers override outer ones: they are nearer to the process."""
    rank, local_rank, host, pid, channel = texts = [fields.get(name) for name in TAG_FIELDS]
    if not any(texts):
        return tag
    return Tag(
        read_number(rank) if rank else tag.rank,
        read_number(local_rank) if local_rank else tag.local_rank,
        host.decode(errors="replace") if host else tag.host,
        read_number(pid) if pid else tag.pid,
        channel.decode(errors="replace") if channel else tag.channel,
        ambiguous,
    )


def parse_prefix(line: bytes, formats: FormatSet) -> Prefix:
    tag, stamp, level, tid, start, json, partial = UNTAGGED, None, Level.NONE, None, 0, False, False
    for format_, match in formats.layers(line):
        fields = match.groupdict()
        tag = _extend_tag(tag, fields, format_.ambiguous)
        stamp = _read_stamp(fields) if fields.get("hour") else stamp
        level = read_level(fields.get("level")) or level
        tid = read_number(fields.get("tid")) or tid
        end = match.end()
        if not format_.wrapper:
            if format_.skip and (skipped := format_.skip.match(line, end)):
                end = skipped.end()
            return Prefix(tag, stamp, level, tid, format_.name, start, end, json, partial)
        json = json or fields.get("json") is not None
        partial = partial or fields.get("partial") is not None
        start = end
    return Prefix(tag, stamp, level, tid, None, start, start, json, partial)
