"""How a row looks, in colours that each view's theme names."""

import bisect
import math
from collections.abc import Iterator
from typing import Literal, NamedTuple

from ..base.language import tr
from ..index.search import Searcher
from ..parsers.lines.formats import Level
from .ansi import Style, StyledSpan
from .cells import Cells
from .pages import Page
from .rows import Row, RowKind

_SEARCH_MARGIN = 500
_WIDEST_ORIGIN = 16
_LEVEL_INKS = {Level.DEBUG: "muted", Level.WARNING: "warning", Level.ERROR: "error", Level.FATAL: "error"}
_KIND_STYLES = {
    RowKind.ATTEMPT: Style("accent", bold=True),
    RowKind.SEAM: Style("warning"),
    RowKind.STACK: Style("accent"),
}


class Badge(NamedTuple):
    kind: Literal["note", "failure", "hits", "more", "ranks"]
    label: str


def styled_spans(row: Row, start: int, end: int) -> Iterator[StyledSpan]:
    """Cut the characters `start` to `end` of a row into spans of one style each."""
    text = row.text
    if row.is_dim or row.place.kind not in (RowKind.LINE, RowKind.COMMENT):
        yield StyledSpan(start, end, _KIND_STYLES.get(row.place.kind, Style("muted")))
        return
    usual = Style("error", bold=True) if row.is_summary else Style(_LEVEL_INKS.get(row.level))
    at = bisect.bisect_right(text.spans, start, key=lambda span: span.end)
    while start < end:
        span = text.spans[at] if at < len(text.spans) else None
        if span and span.start <= start:
            stop, style, at = min(end, span.end), span.style, at + 1
            style = style if style.ink is not None else style._replace(ink=usual.ink)
        else:
            stop, style = min(end, span.start if span else end), usual
            if start < text.message_start:
                stop, style = min(stop, text.message_start), Style("muted")
        yield StyledSpan(start, stop, style)
        start = stop


def matches_in(row: Row, start: int, end: int, searcher: Searcher | None) -> Iterator[tuple[int, int]]:
    """Where a search or a highlighter matches among the characters `start` to `end` of a row."""
    if searcher is not None and row.place.kind == RowKind.LINE:
        offset = max(0, start - _SEARCH_MARGIN)
        for first, last in searcher.spans(row.text.plain[offset : end + _SEARCH_MARGIN]):
            if first + offset < end and last + offset > start:
                yield max(first + offset, start), min(last + offset, end)


def badges_of(row: Row, has_room: bool) -> list[Badge]:
    """The labels after a row's text. The first failure's would cover its message, so it needs room."""
    badges = []
    if row.is_first and has_room:
        badges.append(Badge("failure", tr("first failure")))
    if row.printed_by:
        badges.append(Badge("ranks", row.printed_by))
    if row.note_id:
        badges.append(Badge("note", tr("[note]")))
    if row.hit_count:
        badges.append(Badge("hits", tr("{count} found", count=row.hit_count)))
    if row.bytes_cut:
        badges.append(Badge("more", tr("show {size} KB more", size=f"{math.ceil(row.bytes_cut / 1000):,}")))
    return badges


class Gutter:
    """The columns that origins and line numbers need. They only grow, so that text stays put."""

    def __init__(self) -> None:
        self.digits = self.origin_columns = 0
        self._contents: object = None

    @property
    def columns(self) -> int:
        return self.origin_columns + bool(self.origin_columns) + self.digits

    def fit(self, page: Page | None) -> None:
        if page is None:
            return
        contents = page.sheet.query, page.sheet.origin, any(row.origin for row in page.rows)
        if contents != self._contents:
            self._contents, self.digits, self.origin_columns = contents, 0, 0
        if highest := max((row.line_number or 0 for row in page.rows), default=0):
            self.digits = max(self.digits, 3, len(str(highest)))
        widest = max((Cells(origin).width for origin in {row.origin for row in page.rows}), default=0)
        self.origin_columns = max(self.origin_columns, min(widest, _WIDEST_ORIGIN))
