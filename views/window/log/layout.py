"""Where things are drawn: the grid of cells, the gutter's columns and the badges after a line."""

import math
from typing import NamedTuple

from PySide6.QtCore import QRectF
from PySide6.QtGui import QFont, QFontMetricsF

from ....viewmodel.scrolling import Scroller, Strip
from ....viewmodel.styling import Badge, Gutter, badges_of
from .. import theme

MARK_WIDTH = 14
"""The gutter's left edge, where bookmarks are."""
_FOLD_WIDTH = 20
_BADGE_PADDING = 6
_ROOM_TO_SPARE = 120


class PlacedBadge(NamedTuple):
    badge: Badge
    box: QRectF


class GridLayout:
    def __init__(self, scroller: Scroller) -> None:
        self.width = 0
        self.gutter = Gutter()
        self._scroller = scroller
        self.set_zoom(0)

    def set_zoom(self, zoom: int) -> None:
        font = theme.log_font(zoom)
        font.setKerning(False)
        font.setStyleStrategy(QFont.StyleStrategy.PreferNoShaping)
        metrics = QFontMetricsF(font)
        self.cell = metrics.horizontalAdvance("0" * 100) / 100
        self.line_height = math.ceil(metrics.height() * 1.2)
        self.baseline = round((self.line_height - metrics.height()) / 2 + metrics.ascent())
        self._font = font
        self._fonts: dict[tuple[bool, bool, bool], QFont] = {}
        self.small_font = QFont()
        self.small_font.setPointSizeF(max(5.0, font.pointSizeF() - 1))

    def font(self, bold: bool = False, underline: bool = False, wide: bool = False) -> QFont:
        """A font whose letters each take exactly one cell, or two if `wide`."""
        key = bold, underline, wide
        if key not in self._fonts:
            font = self._fonts[key] = QFont(self._font)
            font.setBold(bold)
            font.setUnderline(underline)
            advance = QFontMetricsF(font).horizontalAdvance(("中" if wide else "0") * 100) / 100
            if spare := self.cell * (1 + wide) - advance:
                font.setLetterSpacing(QFont.SpacingType.AbsoluteSpacing, spare)
        return self._fonts[key]

    @property
    def origin_width(self) -> float:
        return self.gutter.origin_columns * self.cell

    @property
    def numbers_right(self) -> float:
        return MARK_WIDTH + self.gutter.columns * self.cell

    @property
    def gutter_width(self) -> int:
        return math.ceil(self.numbers_right) + _FOLD_WIDTH

    @property
    def text_left(self) -> int:
        return self.gutter_width + 8

    @property
    def columns(self) -> int:
        return max(1, int((self.width - self.text_left - 4) / self.cell))

    def _left_column(self, strip: Strip) -> int:
        return strip.row.text.cells.column_of(strip.start) + self._scroller.first_column

    def x_of(self, strip: Strip, index: int) -> float:
        return self.text_left + (strip.row.text.cells.column_of(index) - self._left_column(strip)) * self.cell

    def column_at(self, strip: Strip, x: float) -> float:
        return self._left_column(strip) + (x - self.text_left) / self.cell

    def index_near(self, strip: Strip, x: float) -> int:
        return min(max(strip.row.text.cells.boundary_near(self.column_at(strip, x)), strip.start), strip.end)

    def visible(self, strip: Strip) -> tuple[int, int]:
        """The characters of a strip that are on screen."""
        cells, left = strip.row.text.cells, self._left_column(strip)
        return max(strip.start, cells.index_at(left)), min(strip.end, cells.index_at(left + self.columns + 3))

    def badges(self, strip: Strip, y: float) -> list[PlacedBadge]:
        """Place a row's badges after its text, but on screen however long that is."""
        end = self.x_of(strip, strip.end)
        badges = badges_of(strip.row, has_room=self.width - end > _ROOM_TO_SPARE) if strip.is_last else []
        if not badges:
            return []
        metrics = QFontMetricsF(self.small_font)
        widths = [metrics.horizontalAdvance(badge.label) + 2 * _BADGE_PADDING for badge in badges]
        x = max(self.text_left, end + 2 * self.cell)
        x = min(x, self.width - sum(widths) - _BADGE_PADDING * len(widths))
        placed = []
        for badge, width in zip(badges, widths, strict=True):
            placed.append(PlacedBadge(badge, QRectF(x, y + 1, width, self.line_height - 2)))
            x += width + _BADGE_PADDING
        return placed
