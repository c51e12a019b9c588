"""The current row, and the characters that are selected."""

import re
from typing import NamedTuple

from .pages import Page, same_ids
from .rows import LAST_ID, Row, RowPlace
from .sheet import Sheet
from .text import Text

_WORD = re.compile(r"\w+(?:\.\d\w*)*|\s+|.")
_LONGEST_WORD = 500
_LONGEST_WORDS = 200


class TextPoint(NamedTuple):
    row: Row
    character: int

    @property
    def order(self) -> tuple[RowPlace, int]:
        return self.row.place, self.character


class TextSelection:
    def __init__(self) -> None:
        self.anchor: TextPoint | None = None
        self.head: TextPoint | None = None

    @property
    def current(self) -> Row | None:
        return self.head and self.head.row

    @property
    def ends(self) -> tuple[TextPoint, TextPoint] | None:
        """The first and last selected point; None while nothing is selected."""
        if self.anchor is None or self.head is None or self.anchor.order == self.head.order:
            return None
        return (self.anchor, self.head) if self.anchor.order < self.head.order else (self.head, self.anchor)

    @property
    def words(self) -> str:
        """The selected text if it lies within one row, to search or filter by."""
        if (ends := self.ends) is None or ends[0].row.place != ends[1].row.place:
            return ""
        return ends[0].row.text.plain[ends[0].character : ends[1].character][:_LONGEST_WORDS]

    def move(self, row: Row, character: int = 0, extend: bool = False) -> None:
        self.head = TextPoint(row, character)
        if not extend or self.anchor is None:
            self.anchor = self.head

    def select_word(self, row: Row, character: int) -> None:
        text = row.text.plain
        for found in _WORD.finditer(text, max(0, character - _LONGEST_WORD), character + _LONGEST_WORD):
            if found.end() > character:
                self.anchor, self.head = TextPoint(row, found.start()), TextPoint(row, found.end())
                return

    def select_rows(self, row: Row, extend: bool = False) -> None:
        """Select whole rows, from the anchor's if `extend`."""
        start = self.anchor.row if extend and self.anchor else row
        downwards = start.place <= row.place
        self.anchor = TextPoint(start, 0 if downwards else len(start.text.plain))
        self.head = TextPoint(row, len(row.text.plain) if downwards else 0)

    def select_all(self, sheet: Sheet) -> None:
        self.anchor = TextPoint(Row(RowPlace(0, -1), Text("")), 0)
        self.head = TextPoint(Row(RowPlace(len(sheet.order) - 1, LAST_ID), Text("")), 0)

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
        """Carry the selection over to a new page, for as long as its ends can be placed."""
        if not same_ids(old.sheet.snapshot, new.sheet.snapshot):
            self.anchor = self.head = None
        anchor, head = _carry(self.anchor, new), _carry(self.head, new)
        self.anchor, self.head = (anchor, head) if anchor and head else (None, None)


def _carry(point: TextPoint | None, page: Page) -> TextPoint | None:
    if point is None:
        return None
    if (index := page.index_of(point.row.place)) is not None:
        return TextPoint(page.rows[index], min(point.character, len(page.rows[index].text.plain)))
    sheet, (position, line_id, *_) = page.sheet, point.row.place
    if position >= len(sheet.order):
        return None
    is_edge = not 0 <= line_id < LAST_ID
    stays = is_edge or sheet.gathering.anchor_of.get(line_id) == position or sheet.order[position] == line_id
    return point if stays else None
