"""The current row, and the characters that are selected."""

import re
from typing import NamedTuple

from ...viewing.pages import Page, same_ids
from ...viewing.rows import LAST_ID, Place, Row
from ...viewing.sheet import Sheet
from ...viewing.text import Text

_WORD = re.compile(r"\w+(?:\.\d\w*)*|\s+|.")
_LONGEST_WORD = 500


class Point(NamedTuple):
    row: Row
    character: int

    @property
    def order(self) -> tuple[Place, int]:
        return self.row.place, self.character


class TextSelection:
    def __init__(self) -> None:
        self.anchor: Point | None = None
        self.head: Point | None = None

    @property
    def current(self) -> Row | None:
        return self.head and self.head.row

    @property
    def ends(self) -> tuple[Point, Point] | None:
        """In order; None while nothing is selected."""
        if self.anchor is None or self.head is None or self.anchor.order == self.head.order:
            return None
        return (self.anchor, self.head) if self.anchor.order < self.head.order else (self.head, self.anchor)

    def move(self, row: Row, character: int = 0, extend: bool = False) -> None:
        self.head = Point(row, character)
        if not extend or self.anchor is None:
            self.anchor = self.head

    def select_word(self, row: Row, character: int) -> None:
        text = row.text.plain
        for found in _WORD.finditer(text, max(0, character - _LONGEST_WORD), character + _LONGEST_WORD):
            if found.end() > character:
                self.anchor, self.head = Point(row, found.start()), Point(row, found.end())
                return

    def select_rows(self, row: Row, extend: bool = False) -> None:
        """Whole rows, from the anchor's if `extend`."""
        start = self.anchor.row if extend and self.anchor else row
        downwards = start.place <= row.place
        self.anchor = Point(start, 0 if downwards else len(start.text.plain))
        self.head = Point(row, len(row.text.plain) if downwards else 0)

    def select_all(self, sheet: Sheet) -> None:
        self.anchor = Point(Row(Place(0, -1), Text("")), 0)
        self.head = Point(Row(Place(len(sheet.order) - 1, LAST_ID), Text("")), 0)

    def within(self, row: Row) -> tuple[int, int] | None:
        """The selected characters of a row. The end is past its text if its line break is selected."""
        if (ends := self.ends) is None or not ends[0].row.place <= row.place <= ends[1].row.place:
            return None
        first, last = ends
        return (
            first.character if first.row.place == row.place else 0,
            last.character if last.row.place == row.place else len(row.text.plain) + 1,
        )

    def turn_to(self, old: Page, new: Page) -> None:
        """A selection survives for as long as its ends can be placed."""
        if not same_ids(old.sheet.snapshot, new.sheet.snapshot):
            self.anchor = self.head = None
        anchor, head = _carry(self.anchor, new), _carry(self.head, new)
        self.anchor, self.head = (anchor, head) if anchor and head else (None, None)


def _carry(point: Point | None, page: Page) -> Point | None:
    if point is None:
        return None
    if (index := page.index_of(point.row.place)) is not None:
        return Point(page.rows[index], min(point.character, len(page.rows[index].text.plain)))
    sheet, (position, line_id, *_) = page.sheet, point.row.place
    if position >= len(sheet.order):
        return None
    is_edge = not 0 <= line_id < LAST_ID
    stays = is_edge or sheet.gathering.anchor_of.get(line_id) == position or sheet.order[position] == line_id
    return point if stays else None
