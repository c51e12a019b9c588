"""Draw the rows of a pane that are on screen, with a gutter on the left and a scroll bar on the right."""

from collections.abc import Sequence
from itertools import pairwise

from rich.text import Text as RichText

from ...base.language import tr
from ...viewmodel.pane import Pane
from ...viewmodel.rows import Row, RowKind
from ...viewmodel.scrolling import Strip
from ...viewmodel.styling import Gutter, badges_of, matches_in, styled_spans
from ...viewmodel.syntax import link_in
from .drawing import MARKS, Canvas, fitted, ink, joined, label, rich_style

_SIGN_COLUMNS = 5
"""Beside the gutter's text: a bookmark, a space, a sign, the edge and a space."""
_ROOM_FOR_BADGE = 18
_SIDEWAYS_STEP = 16
_BADGE_STYLES = {"failure": "bold red", "note": "blue", "hits": "yellow", "more": "blue", "ranks": "dim"}


class LogPane(Canvas):
    def __init__(self, pane: Pane) -> None:
        super().__init__()
        self.pane, self._viewport, self._scroller = pane, pane.viewport, pane.viewport.scroller
        self.glimpse: Sequence[str] = ()
        """Stands in for the first page."""
        self._heading = RichText()
        self._gutter = Gutter()
        self._strips: list[Strip] = []
        self._bar: list[RichText] | None = None
        self._viewport.measure.add(self._measure)
        self._viewport.moved.add(self._redraw)
        pane.marks_changed.add(self._redraw)

    def show_rank(self, rank: int | None, is_active: bool) -> None:
        """Name its rank above the lines, while ranks are side by side."""
        name = tr("Rank {rank}", rank=rank)
        heading = RichText() if rank is None else label(name, "bold") if is_active else RichText(f" {name}")
        if heading != self._heading:
            self._heading = heading
            self._viewport.fit()

    def press(self, key: str) -> bool:
        """Act on a key that moves within the log. Returns whether it was one."""
        match key:
            case "down" | "up" | "shift+down" | "shift+up" | "J" | "K":
                step = 1 if key in ("down", "shift+down", "J") else -1
                self._viewport.step(step, extend=key not in ("down", "up"))
            case "j" | "k":
                self._viewport.scroll_by(1 if key == "j" else -1)
            case "space" | "pagedown" | "b" | "pageup":
                self._viewport.scroll_pages(1 if key in ("space", "pagedown") else -1)
            case "right" | "left":
                self._scroller.scroll_sideways(_SIDEWAYS_STEP if key == "right" else -_SIDEWAYS_STEP)
                self._redraw()
            case _:
                return False
        return True

    def on_resize(self) -> None:
        if self.size.height:
            self._viewport.fit()
            self._viewport.set_shown(True)

    def _measure(self) -> None:
        self._gutter.fit(self._viewport.page)
        if self.size.height:
            self._scroller.height = max(1, self.size.height - bool(self._heading))
            self._scroller.columns = max(1, self.size.width - self._gutter.columns - _SIGN_COLUMNS - 1)

    def _redraw(self) -> None:
        self._scroller.scroll_sideways(0)
        self._strips, self._bar = list(self._scroller.strips()), None
        if self._viewport.page is not None:
            self.glimpse = ()
        self.refresh()

    def draw(self, y: int) -> RichText:
        if (y := y - bool(self._heading)) < 0:
            return self._heading
        if self.glimpse:
            lines = self.glimpse[-self.size.height :]
            return RichText(lines[y] if y < len(lines) else "", "dim")
        if not self._strips and y == self._scroller.height // 2:
            line = RichText(self._viewport.placeholder, "dim")
            line.align("center", self.size.width)
            return line
        if y >= len(self._strips):
            return RichText()
        if self._bar is None:
            self._bar = self._scroll_bar()
        strip = self._strips[y]
        current = self._viewport.selection.current
        is_current = current is not None and current.place.key == strip.row.place.key
        bar = self._bar[y] if y < len(self._bar) else ""
        return RichText.assemble(self._margin(strip, is_current), self._body(strip, is_current), bar)

    def _margin(self, strip: Strip, is_current: bool) -> RichText:
        row, gutter = strip.row, self._gutter
        origin = fitted(RichText(row.origin), gutter.origin_columns, pad=True).plain
        number = str(row.line_number or "").rjust(gutter.digits)
        place = f"{origin} {number}" if gutter.origin_columns else number
        if strip.piece:
            place = " " * gutter.columns
        return RichText.assemble(
            ("*" if row.is_bookmarked and not strip.piece else " ", "bold blue"),
            (f"{place} ", "reverse" if is_current and not strip.piece else "dim"),
            (" ", "") if strip.piece else _sign(row),
            ("┃", MARKS[row.role][1].replace("green", "dim")) if row.role else ("│", "dim"),
            " ",
        )

    def _body(self, strip: Strip, is_current: bool) -> RichText:
        row, cells, columns = strip.row, strip.row.text.cells, self._scroller.columns
        if row.place.kind in (RowKind.ATTEMPT, RowKind.SEAM):
            rule = RichText(f"━━ {row.text.plain} {'━' * columns}", "blue" if row.starts_group else "yellow")
            rule.truncate(columns, overflow="crop")
            return rule
        left = cells.column_of(strip.start) + self._scroller.first_column
        start = min(strip.end, max(strip.start, cells.index_at(left)))
        is_long_frame = row.source is not None and not left and strip.is_last and cells.width > columns
        end = strip.end if is_long_frame else min(strip.end, cells.index_at(left + columns + 1))
        text = RichText(row.text.plain[start:end])
        for first, last, style in styled_spans(row, start, end):
            text.stylize(rich_style(style), first - start, last - start)
        if row.place.kind == RowKind.COMMENT:
            text.stylize("italic blue")
        self._mark_matches(text, row, start, is_current)
        if "\t" in text.plain:
            text = _with_tabs_spread(text, row, start)
        elif is_long_frame:
            text = _with_folder_cut(text, cells.width - columns)
        room = columns - (cells.column_of(strip.end) - left)
        badges = badges_of(row, has_room=room >= _ROOM_FOR_BADGE) if strip.is_last else []
        labels = joined([label(each.label, _BADGE_STYLES[each.kind]) for each in badges], " ")
        if labels:
            text = joined([fitted(text, columns - labels.cell_len - 2), labels])
        return fitted(text, columns, pad=True)

    def _mark_matches(self, text: RichText, row: Row, start: int, is_current: bool) -> None:
        look, end = self._viewport.look, start + len(text)
        marks = [(searcher, f"not dim bold underline {ink(colour)}") for searcher, colour in look.highlights]
        hit_style = "not dim reverse yellow" + " bold underline" * is_current
        for searcher, style in (*marks, (look.searcher, hit_style)):
            for first, last in matches_in(row, start, end, searcher):
                text.stylize(style, first - start, last - start)
        if self._viewport.selection.within(row):
            text.stylize("reverse")

    def _scroll_bar(self) -> list[RichText]:
        """A character for each strip: the thumb, with marks where the errors and the hits are."""
        scroller, page, height = self._scroller, self._viewport.page, self._scroller.height
        if page is None or (page.has_start and scroller.top == (0, 0) and scroller.at_end):
            return []
        length = len(page.sheet.order)
        size = min(height - 1, max(1, height * height // length))
        share = min(1, scroller.position_of(scroller.top) / max(1, length - height))
        top = height - size if scroller.at_end else int(share * (height - size))
        colours: dict[int, str] = {}
        for marks, colour in ((self.pane.errors, "red"), (self.pane.hits, "yellow")):
            colours |= dict.fromkeys(marks.shares(length, height) if marks else (), colour)
        return [
            RichText("▐" if top <= y < top + size else "-" if y in colours else " ", colours.get(y, "dim"))
            for y in range(height)
        ]


def _sign(row: Row) -> tuple[str, str]:
    if row.is_failure:
        return MARKS["cause"]
    if row.is_open is not None or row.printed_by:
        return "▾" if row.is_open else "▸", ""
    return " ", ""


def _with_folder_cut(frame: RichText, excess: int) -> RichText:
    """Shorten a frame's line at the start of its path, so that the file, line and function stay in view."""
    link = link_in(frame.plain)
    last_folder_end = frame.plain.replace("\\", "/").rfind("/", link.start, link.stop)
    start, stop = link.start + 1, min(link.start + 2 + excess, last_folder_end)
    return RichText.assemble(frame[:start], ("…", "dim"), frame[stop:]) if start < stop else frame


def _with_tabs_spread(text: RichText, row: Row, start: int) -> RichText:
    """Give each tab the width that the view model counted for it."""
    cells, spread = row.text.cells, RichText()
    tabs = [at for at, character in enumerate(text.plain) if character == "\t"]
    for before, tab in pairwise([-1, *tabs]):
        spread += text[before + 1 : tab]
        spread.append(" " * (cells.column_of(start + tab + 1) - cells.column_of(start + tab)))
    return spread + text[tabs[-1] + 1 :]
