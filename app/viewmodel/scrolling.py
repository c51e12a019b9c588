"""Which part of a page is on screen. A *strip* is one screen line: a row, or a piece of a wrapped one."""

import bisect
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from .pages import Page
from .rows import Row

_BADGE_COLUMNS = 24
_COLUMNS_AFTER_HIT = 10

Top = tuple[int, int]
"""A row's index in the page, and one of its pieces."""


class Strip(NamedTuple):
    row: Row
    piece: int
    start: int
    end: int
    """The characters that it shows."""

    @property
    def is_last(self) -> bool:
        return self.end == len(self.row.text.plain)


class Scroller:
    """Keeps the top of the screen within a page, and lists the strips below it."""

    def __init__(self) -> None:
        self.page: Page | None = None
        self.top: Top = (0, 0)
        self.height = 1
        """In whole strips."""
        self.columns = 80
        self.first_column = 0
        """How far the text is scrolled sideways."""
        self.wraps = False

    @property
    def rows(self) -> Sequence[Row]:
        return self.page.rows if self.page else ()

    def breaks(self, row: Row) -> Sequence[int]:
        """Where each piece of a row begins. The first failure's summary always wraps, so that all shows."""
        return row.text.cells.breaks(self.columns) if self.wraps or row.is_summary else (0,)

    def strips(self) -> Iterator[Strip]:
        """The strips on screen, and one more that may be partly so."""
        index, piece = self.top
        left = self.height + 1
        for row in self.rows[index : index + left]:
            breaks = self.breaks(row)
            for at in range(min(piece, len(breaks) - 1), len(breaks)):
                yield Strip(
                    row, at, breaks[at], breaks[at + 1] if at + 1 < len(breaks) else len(row.text.plain)
                )
                if not (left := left - 1):
                    return
            piece = 0

    def rows_shown(self) -> list[Row]:
        """The row of each strip that is wholly on screen."""
        return [strip.row for strip in self.strips()][: self.height]

    @property
    def last_first_column(self) -> int:
        """How far the text can be scrolled sideways."""
        widths = (row.text.cells.width + _BADGE_COLUMNS * row.has_badge for row in self.rows)
        return 0 if self.wraps else max(0, max(widths, default=0) + 1 - self.columns)

    def scroll_sideways(self, columns: int) -> None:
        self.first_column = min(max(self.first_column + columns, 0), self.last_first_column)

    def reveal(self, index: int, character: int) -> None:
        """Scroll sideways, or within a wrapped row, until one of its characters is on screen."""
        row = self.rows[index]
        column, breaks = row.text.cells.column_of(character), self.breaks(row)
        if len(breaks) == 1:
            room = self.columns - _COLUMNS_AFTER_HIT
            if not self.first_column <= column < self.first_column + room:
                self.first_column = 0 if column < room else column - self.columns // 2
            return
        self.first_column = 0
        if not any(strip.row is row and strip.start <= character <= strip.end for strip in self.strips()):
            self.put((index, bisect.bisect_right(breaks, character) - 1), -self.height // 2)

    def offset_of(self, row: Row) -> int | None:
        """How many strips down the screen a row begins."""
        for offset, strip in enumerate(self.strips()):
            if strip.row.place.key == row.place.key and not strip.piece and offset < self.height:
                return offset
        return None

    def _moved(self, top: Top, count: int) -> tuple[Top, int]:
        """The strip `count` further on, and how many of those steps the page had no room for."""
        index, piece = top[0], top[1] + count
        while piece < 0 and index:
            index -= 1
            piece += len(self.breaks(self.rows[index]))
        while piece >= (pieces := len(self.breaks(self.rows[index]))) and index + 1 < len(self.rows):
            index, piece = index + 1, piece - pieces
        reached = min(max(piece, 0), pieces - 1)
        return (index, reached), piece - reached

    @property
    def lowest_top(self) -> Top:
        if not self.rows:
            return 0, 0
        return self._moved((len(self.rows) - 1, 0), len(self.breaks(self.rows[-1])) - self.height)[0]

    @property
    def at_end(self) -> bool:
        return self.page is None or (self.page.has_end and self.top >= self.lowest_top)

    def put(self, top: Top, count: int = 0) -> int:
        """Scroll to a strip and then by `count`. Returns the steps that must wait for another page."""
        if self.page is None or not self.rows:
            self.top = 0, 0
            return 0
        self.top, owed = self._moved(top, count)
        if self.top > (lowest := self.lowest_top):
            owed += sum(len(self.breaks(row)) for row in self.rows[lowest[0] : self.top[0]])
            self.top, owed = lowest, owed + self.top[1] - lowest[1]
        return 0 if (self.page.has_end if owed > 0 else self.page.has_start) else owed

    def usual_offset(self, index: int) -> int:
        """How far down the screen to show a row: high enough for all its message, and its record."""
        position, record, message = self.rows[index].place.position, 0, 0
        for row in self.rows[index:]:
            if row.place.position != position:
                break
            record += len(self.breaks(row))
            if row.is_summary or not message:
                message = record
        usual = min(self.height * 3 // 5, max(self.height // 6, self.height - record - 1))
        return max(0, min(usual, self.height - message))

    def wants_more(self, margin: int) -> bool:
        if self.page is None:
            return False
        above, below = self.top[0], len(self.rows) - self.top[0] - self.height
        return (above < margin and not self.page.has_start) or (below < margin and not self.page.has_end)

    def _group_at(self, position: float) -> tuple[range, int, int]:
        """The rows that stand at a position, and the positions at which they and the next ones do."""
        assert self.page is not None
        rows = self.page.rows
        stop = max(1, bisect.bisect_right(rows, position, key=lambda row: row.place.position))
        first = rows[stop - 1].place.position
        start = bisect.bisect_left(rows, first, key=lambda row: row.place.position)
        beyond = len(self.page.sheet.order) if self.page.has_end else rows[-1].last[0] + 1
        return range(start, stop), first, rows[stop].place.position if stop < len(rows) else beyond

    def position_of(self, top: Top) -> float:
        """A strip's place on the scroll bar. The strips at one position share the way to the next."""
        if not self.rows:
            return 0
        group, first, beyond = self._group_at(self.rows[top[0]].place.position)
        counts = [len(self.breaks(self.rows[index])) for index in group]
        return first + (beyond - first) * (sum(counts[: top[0] - group.start]) + top[1]) / sum(counts)

    def seek(self, position: float) -> bool:
        """The inverse of `position_of`. Returns whether the page reaches that far."""
        if self.page is None or not self.rows:
            return False
        group, first, beyond = self._group_at(position)
        if position < first or (position >= beyond and not self.page.has_end):
            return False
        count = sum(len(self.breaks(self.rows[index])) for index in group)
        self.put((group.start, 0), round(count * min(1, (position - first) / (beyond - first))))
        return True
