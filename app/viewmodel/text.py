"""A line's bytes as the text that a reader sees."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from ..index.line_ids import split_id
from ..parsers.lines.decoding import decode_line, last_drawn, strip_escapes
from ..parsers.lines.formats import FormatSet
from ..parsers.lines.prefix import parse_prefix
from ..runs.snapshot import Snapshot
from .ansi import StyledSpan, split_styles
from .cells import Cells

_CONTROLS = re.compile("[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028\u2029]")
_PICTURES = {
    **{code: 0x2400 + code for code in range(32) if code != 9},
    **dict.fromkeys((*range(0x7F, 0xA0), 0x2028, 0x2029), 0xFFFD),
}


@dataclass(slots=True, eq=False)
class Text:
    """One line with no control characters but tabs. Its prefix ends at `message_start`."""

    plain: str
    spans: Sequence[StyledSpan] = ()
    body_start: int = 0
    message_start: int = 0
    overwritten: bool = False
    """Earlier states of a progress bar were left out."""
    is_cut: bool = False
    cells: Cells = field(init=False)

    def __post_init__(self) -> None:
        if _CONTROLS.search(self.plain):
            self.plain = self.plain.translate(_PICTURES)
        self.cells = Cells(self.plain)

    @property
    def message(self) -> str:
        return self.plain[self.message_start :]

    def without_first(self, count: int) -> "Text":
        if not count:
            return self
        spans = [
            StyledSpan(max(0, s.start - count), s.end - count, s.style) for s in self.spans if s.end > count
        ]
        body_start, message_start = max(0, self.body_start - count), max(0, self.message_start - count)
        return Text(self.plain[count:], spans, body_start, message_start, self.overwritten)


def _unwrap_json(body: str) -> str:
    try:
        return str(json.JSONDecoder(strict=False).raw_decode(f'"{body}')[0]).rstrip("\r\n")
    except ValueError:
        return body


def formats_of(snapshot: Snapshot, line_id: int) -> FormatSet:
    """The formats of a line's log, with those that were learned from it."""
    return snapshot.logs[split_id(line_id)[0]].formats


def read_text(raw: bytes, formats: FormatSet, as_written: bool = False, longest: int | None = None) -> Text:
    """Decode a line, up to `longest` characters. `as_written` leaves out nothing but escape sequences."""
    prefix = parse_prefix(raw, formats)
    line = decode_line(raw).rstrip("\r")
    wrappers = decode_line(raw[: prefix.body_start])
    head = decode_line(raw[: prefix.message_start])
    overwritten = False
    if not as_written:
        body = line[len(wrappers) :]
        body = strip_escapes(body) if "\x00" in body else body
        if prefix.json:
            body = _unwrap_json(body)
        if overwritten := "\r" in body:
            body = last_drawn(body)
        line = wrappers + body
    plain, spans = split_styles(line[:longest])
    body_start = min(len(plain), len(strip_escapes(wrappers)))
    message_start = min(len(plain), len(strip_escapes(head))) if line.startswith(head) else body_start
    is_cut = longest is not None and len(line) > longest
    return Text(plain, spans, body_start, message_start, overwritten, is_cut)
