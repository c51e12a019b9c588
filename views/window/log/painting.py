"""Draw the strips that are on screen."""

import re
from functools import lru_cache

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPen, QPolygonF

from ....viewmodel.ansi import Colour, Style
from ....viewmodel.rows import Row, RowKind
from ....viewmodel.scrolling import Strip
from ....viewmodel.styling import matches_in, styled_spans
from ....viewmodel.viewport import Viewport
from .. import theme
from .layout import MARK_WIDTH, GridLayout, PlacedBadge

_RUNS = re.compile(
    "(?P<narrow>[ -~]+(?![\u0300-\u036f]))"
    "|(?P<wide>[\u3001-\u3029\u3041-\u3096\u4e00-\u9fff\uff01-\uff60]+)"
    "|\t|.[\u0300-\u036f\ufe0f]*"
)
"""What can be drawn in one call and still keep to the grid."""
_BADGE_COLOURS = {
    "failure": ("base", "error"),
    "note": ("accent", "accent_fill"),
    "ranks": ("muted", "raised"),
    "hits": ("text", "match"),
    "more": ("accent", "accent_fill"),
}


@lru_cache(maxsize=1024)
def _colour(colour: Colour, colours: theme.Colours) -> QColor:
    if isinstance(colour, int):
        return QColor(colours.ansi[colour])
    if not colour.startswith("#"):
        return QColor(getattr(colours, colour))
    # The program chose it for a terminal whose background may be the opposite of ours.
    given = QColor(colour)
    lightness = max(given.lightnessF(), 0.65) if colours.dark else min(given.lightnessF(), 0.3)
    return QColor.fromHslF(given.hslHueF(), given.hslSaturationF(), lightness)


class StripPainter:
    def __init__(self, painter: QPainter, layout: GridLayout, viewport: Viewport) -> None:
        self._painter, self._layout, self._viewport = painter, layout, viewport
        self._colours, self._selection = theme.colours(), viewport.selection
        self._current = self._selection.current and self._selection.current.place.key

    def _fill(self, left: float, right: float, y: float, colour: Colour, alpha: int = 255) -> None:
        paint = QColor(_colour(colour, self._colours))
        paint.setAlpha(alpha)
        self._painter.fillRect(QRectF(left, y, right - left, self._layout.line_height), paint)

    def _ink(self, colour: Colour | None) -> None:
        self._painter.setPen(_colour("text" if colour is None else colour, self._colours))

    def paint(self, height: int) -> None:
        painter, layout, strips = self._painter, self._layout, list(self._viewport.scroller.strips())
        painter.fillRect(0, 0, layout.width, height, _colour("base", self._colours))
        painter.setClipRect(layout.gutter_width, 0, layout.width, height)
        for number, strip in enumerate(strips):
            self._paint_strip(strip, number * layout.line_height)
        painter.setClipping(False)
        painter.fillRect(0, 0, layout.gutter_width, height, _colour("window", self._colours))
        painter.fillRect(layout.gutter_width - 1, 0, 1, height, _colour("border", self._colours))
        for number, strip in enumerate(strips):
            self._paint_gutter(strip, number * layout.line_height)

    def _paint_strip(self, strip: Strip, y: int) -> None:
        layout, row, look = self._layout, strip.row, self._viewport.look
        is_current = row.place.key == self._current
        if fill := self._background(row, is_current):
            self._fill(0, layout.width, y, fill)
        if row.starts_group and not strip.piece:
            self._painter.fillRect(0, y, layout.width, 1, _colour("border", self._colours))
        start, end = layout.visible(strip)
        runs = list(styled_spans(row, start, end))
        for first, last, style in runs:
            if style.paper is not None:
                self._fill(layout.x_of(strip, first), layout.x_of(strip, last), y, style.paper, alpha=50)
        if row.is_open is not None and start < end:
            left, right = layout.x_of(strip, start) - 4, layout.x_of(strip, end) + 4
            box = QRectF(left, y + 1, right - left, layout.line_height - 2)
            self._rounded(box, "accent_fill" if row.place.kind == RowKind.STACK else "raised")
        for searcher, tint in look.highlights:
            for first, last in matches_in(row, start, end, searcher):
                self._fill(layout.x_of(strip, first), layout.x_of(strip, last), y, tint, alpha=70)
        for first, last in matches_in(row, start, end, look.searcher):
            colour = "current_match" if is_current else "match"
            self._fill(layout.x_of(strip, first), layout.x_of(strip, last), y, colour)
        if (selected := self._selection.within(row)) and selected[0] <= end and selected[1] >= start:
            line_break = layout.cell if strip.is_last and selected[1] > strip.end else 0
            first, last = max(selected[0], start), min(selected[1], end)
            self._fill(layout.x_of(strip, first), layout.x_of(strip, last) + line_break, y, "selection")
        for first, last, style in runs:
            self._paint_text(strip, first, last, style, y)
        badges = layout.badges(strip, y)
        if badges and badges[0].box.left() < layout.x_of(strip, strip.end):
            self._fill(badges[0].box.left() - layout.cell, layout.width, y, fill or "base")
        for badge in badges:
            self._paint_badge(badge)

    @staticmethod
    def _background(row: Row, is_current: bool) -> str | None:
        if row.is_summary:
            return "error_fill"
        by_kind = {RowKind.SEAM: "warning_fill", RowKind.COMMENT: "accent_fill", RowKind.ATTEMPT: "raised"}
        return by_kind.get(row.place.kind, "current_line" if is_current else None)

    def _rounded(self, box: QRectF, colour: str) -> None:
        painter = self._painter
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(_colour(colour, self._colours))
        painter.drawRoundedRect(box, 4, 4)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)

    def _paint_text(self, strip: Strip, start: int, end: int, style: Style, y: int) -> None:
        painter, layout = self._painter, self._layout
        self._ink(style.ink)
        for run in _RUNS.finditer(strip.row.text.plain, start, end):
            if run[0] != "\t":
                painter.setFont(layout.font(style.bold, style.underline, run.lastgroup == "wide"))
                painter.drawText(QPointF(layout.x_of(strip, run.start()), y + layout.baseline), run[0])

    def _paint_badge(self, placed: PlacedBadge) -> None:
        ink, paper = _BADGE_COLOURS[placed.badge.kind]
        self._rounded(placed.box, paper)
        self._ink(ink)
        self._painter.setFont(self._layout.small_font)
        self._painter.drawText(placed.box, Qt.AlignmentFlag.AlignCenter, placed.badge.label)

    def _paint_gutter(self, strip: Strip, y: int) -> None:
        painter, layout, row = self._painter, self._layout, strip.row
        is_current = row.place.key == self._current
        if is_current:
            self._fill(0, layout.gutter_width - 1, y, "selection")
        if row.role is not None:
            colour = theme.role_colour("stopped" if row.role == "fine" else row.role)
            painter.fillRect(layout.gutter_width - 3, y, 3, layout.line_height, colour)
        if strip.piece:
            return
        font = layout.font()
        painter.setFont(font)
        self._ink("text" if is_current else "muted")
        if row.origin:
            origin = QFontMetricsF(font).elidedText(
                row.origin, Qt.TextElideMode.ElideMiddle, layout.origin_width + 1
            )
            painter.drawText(QPointF(MARK_WIDTH, y + layout.baseline), origin)
        if row.line_number is not None:
            number = str(row.line_number)
            painter.drawText(
                QPointF(layout.numbers_right - len(number) * layout.cell, y + layout.baseline), number
            )
        self._paint_signs(row, y + layout.line_height / 2)

    def _paint_signs(self, row: Row, middle: float) -> None:
        painter, x = self._painter, self._layout.numbers_right + 9
        if row.is_failure:
            theme.paint_role(painter, "cause", QRectF(x - 4.5, middle - 4.5, 9, 9))
        if row.is_open is None and not row.is_bookmarked:
            return
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if row.is_open is not None:
            corners = ((-4, -2), (0, 2), (4, -2)) if row.is_open else ((-2, -4), (2, 0), (-2, 4))
            painter.setPen(QPen(_colour("muted", self._colours), 1.5))
            painter.drawPolyline(QPolygonF([QPointF(x + dx, middle + dy) for dx, dy in corners]))
        else:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(_colour("accent", self._colours))
            ribbon = ((3, -5), (11, -5), (11, 6), (7, 3), (3, 6))
            painter.drawPolygon(QPolygonF([QPointF(dx, middle + dy) for dx, dy in ribbon]))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
