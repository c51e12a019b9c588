"""Where things are drawn: the grid of cells, the gutter's columns and the badges after a line."""

import math
from typing import Literal, NamedTuple

from PySide6.QtCore import QRectF
from PySide6.QtGui import QFont, QFontMetricsF

from ....base.language import tr
from ....viewmodel.cells import Cells
from ....viewmodel.pages import Page
from ....viewmodel.scrolling import Strip
from .. import theme

MARK_WIDTH = 14
"""The gutter's left edge, where bookmarks are."""
_FOLD_WIDTH = 20
_WIDEST_ORIGIN = 16
_BADGE_PADDING = 6
_ROOM_TO_SPARE = 120

BadgeKind = Literal["note", "failure", "hits", "more"]


class Badge(NamedTuple):
    kind: BadgeKind
    label: str
    box: QRectF


class GridLayout:
    def __init__(self) -> None:
        self.width = 0
        self.first_column = 0
        """How far the text is scrolled sideways."""
        self._gutter_contents: object = None
        self._digits = 0
        self._origin_columns = 0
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
        """Its letters are spaced so that each takes exactly one cell, or two if `wide`."""
        key = bold, underline, wide
        if key not in self._fonts:
            font = self._fonts[key] = QFont(self._font)
            font.setBold(bold)
            font.setUnderline(underline)
            advance = QFontMetricsF(font).horizontalAdvance(("中" if wide else "0") * 100) / 100
            if spare := self.cell * (1 + wide) - advance:
                font.setLetterSpacing(QFont.SpacingType.AbsoluteSpacing, spare)
        return self._fonts[key]

    def fit_gutter(self, page: Page) -> None:
        """For the same lines it only widens, so that text does not shift while scrolling."""
        contents = page.sheet.query, page.sheet.origin, any(row.origin for row in page.rows)
        if contents != self._gutter_contents:
            self._gutter_contents, self._digits, self._origin_columns = contents, 0, 0
        if highest := max((row.line_number or 0 for row in page.rows), default=0):
            self._digits = max(self._digits, 3, len(str(highest)))
        widest = max((Cells(origin).width for origin in {row.origin for row in page.rows}), default=0)
        self._origin_columns = max(self._origin_columns, min(widest, _WIDEST_ORIGIN))

    @property
    def origin_width(self) -> float:
        return self._origin_columns * self.cell

    @property
    def numbers_right(self) -> float:
        return MARK_WIDTH + (self._origin_columns + bool(self._origin_columns) + self._digits) * self.cell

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
        return strip.row.text.cells.column_of(strip.start) + self.first_column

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

    def badges(self, strip: Strip, y: float) -> list[Badge]:
        """They follow the text, but stay on screen however long it is."""
        row = strip.row
        labels: list[tuple[BadgeKind, str]] = []
        if row.is_first and strip.is_last and self.width - self.x_of(strip, strip.end) > _ROOM_TO_SPARE:
            labels.append(("failure", tr("first failure")))
        if row.note_id and strip.is_last:
            labels.append(("note", tr("[note]")))
        if row.hit_count and strip.is_last:
            labels.append(("hits", tr("{count} found", count=row.hit_count)))
        if row.bytes_cut and strip.is_last:
            labels.append(("more", tr("show {size} KB more", size=f"{math.ceil(row.bytes_cut / 1000):,}")))
        if not labels:
            return []
        metrics = QFontMetricsF(self.small_font)
        widths = [metrics.horizontalAdvance(label) + 2 * _BADGE_PADDING for _, label in labels]
        x = max(self.text_left, self.x_of(strip, strip.end) + 2 * self.cell)
        x = min(x, self.width - sum(widths) - _BADGE_PADDING * len(widths))
        badges = []
        for (kind, label), width in zip(labels, widths, strict=True):
            badges.append(Badge(kind, label, QRectF(x, y + 1, width, self.line_height - 2)))
            x += width + _BADGE_PADDING
        return badges
