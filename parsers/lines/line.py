"""One line, fully parsed: for incidents and rows on screen, never for every line."""

from typing import NamedTuple

from .decoding import decode_line, strip_escapes
from .formats import FormatSet
from .prefix import Prefix, parse_prefix
from .records import record_text, unquote


class Line(NamedTuple):
    number: int
    """From 1, within its log."""
    prefix: Prefix
    body: str
    """What the program wrote: no wrappers, colours or line end. It may hold `\\r`."""
    message: str
    """The body without the logger's prefix."""
    skipped_before: int = 0
    """How many lines of this stream an excerpt leaves out just before this one."""


def _clean(raw: bytes, prefix: Prefix) -> str:
    text = decode_line(raw)
    return strip_escapes(unquote(f'"{text}') if prefix.json else text).rstrip("\r\n")


def parse_line(raw: bytes, number: int, formats: FormatSet) -> Line:
    prefix = parse_prefix(raw, formats)
    body = _clean(raw[prefix.body_start :], prefix)
    if prefix.record and formats.records and not prefix.json:
        text = record_text(body, formats.records).encode(errors="replace")
        inner = parse_line(text, number, formats.records.inner)
        return Line(number, prefix, inner.body, inner.message)
    has_prefix = prefix.message_start > prefix.body_start
    message = _clean(raw[prefix.message_start :], prefix) if has_prefix else body
    if prefix.json and not raw.partition(b'","stream":')[0].endswith(b"\\n"):
        prefix = prefix._replace(partial=True)
    return Line(number, prefix, body, message)
