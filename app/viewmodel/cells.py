"""Where the characters of a line fall on a grid of fixed-width cells."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

_TAB_STOP = 8
_MOST_ALIGNED_TABS = 1000
_LONGEST_WORD_WRAP = 20_000


def _columns_of(text: str) -> NDArray[np.int32]:
    from rich.cells import get_character_cell_size

    codes = np.frombuffer(text.encode("utf-32-le", "replace"), np.uint32)
    widths = np.ones(len(codes), np.int32)
    unusual = np.flatnonzero(codes > 127)
    distinct, inverse = np.unique(codes[unusual], return_inverse=True)
    widths[unusual] = np.array([get_character_cell_size(chr(code)) for code in distinct.tolist()])[inverse]
    tabs = np.flatnonzero(codes == 9)[:_MOST_ALIGNED_TABS].tolist()
    for after, tab in zip([0, *(each + 1 for each in tabs)], tabs, strict=False):
        widths[tab] = _TAB_STOP - int(widths[after:tab].sum()) % _TAB_STOP
    columns = np.zeros(len(codes) + 1, np.int32)
    np.cumsum(widths, out=columns[1:])
    return columns


class Cells:
    """Maps between the characters of a text and the columns that they take."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._columns = None if text.isascii() and "\t" not in text else _columns_of(text)
        self._wrapped: tuple[int, Sequence[int]] = (0, ())
        self.width = self.column_of(len(text))

    def column_of(self, index: int) -> int:
        return index if self._columns is None else int(self._columns[index])

    def index_at(self, column: float) -> int:
        """The character that covers a column; the length of the text past its end."""
        column = int(min(max(column, 0), self.width))
        if self._columns is None:
            return column
        return int(self._columns.searchsorted(np.int32(column), "right")) - 1

    def boundary_near(self, column: float) -> int:
        """The nearest gap between two characters. An accent stays with its letter."""
        index = self.index_at(column)
        if index == len(self._text):
            return index
        left, right = self.column_of(index), self.column_of(index + 1)
        return self.index_at(right) if column > (left + right) / 2 else index

    def breaks(self, width: int) -> Sequence[int]:
        """Where each wrapped piece begins."""
        if self.width <= width:
            return (0,)
        if self._wrapped[0] != width:
            self._wrapped = width, self._find_breaks(max(width, 2 * _TAB_STOP))
        return self._wrapped[1]

    def _find_breaks(self, width: int) -> Sequence[int]:
        if len(self._text) > _LONGEST_WORD_WRAP:
            if self._columns is None:
                return range(0, self.width, width)
            # One cell is kept spare for a wide character that straddles the edge.
            edges = np.arange(0, self.width, width - 1, dtype=np.int32)
            breaks: list[int] = self._columns.searchsorted(edges).tolist()
            return breaks
        breaks = [0]
        while (end := self.index_at(self.column_of(breaks[-1]) + width)) < len(self._text):
            breaks.append(self._text.rfind(" ", (breaks[-1] + 2 * end) // 3, end) + 1 or end)
        return breaks
