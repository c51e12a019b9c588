"""Draws a timeline, and turns clicks and keys into places on it."""

import math
from collections import Counter

import numpy as np
import pyqtgraph as pg
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF, Signal
from PySide6.QtGui import QColor, QFontMetrics

from .....base.language import say, tr
from .....base.verdict import ROLES
from .....insights.scales import whole_step
from .....insights.timeline import picture
from .....insights.timeline.builder import Timeline
from .....insights.timeline.lanes import Lane
from .....insights.timeline.marks import Mark
from ... import theme
from .plot import REACH_PIXELS, Plot

_TICK_PIXELS, _CURSOR_PIXELS, _MARGIN_PIXELS = 75, 12, 10
_LONGEST_TIP, _MANY_MARKS = 300, 16


def _lane_title(lane: Lane) -> str:
    return say(lane.name) if lane.rank is None else tr("Rank {rank}", rank=lane.rank)


def _palette() -> NDArray[np.uint8]:
    colours = theme.colours()
    shades = {
        picture.EMPTY: (colours.base, 0),
        picture.QUIET: (colours.muted, 36),
        picture.USUAL: (colours.accent, 45),
        picture.ACTIVE: (colours.accent, 150),
        picture.USUAL_WARNING: (colours.warning, 90),
        picture.ODD_SILENCE: (colours.silent, 255),
        picture.WARNED: (colours.warning, 255),
        picture.ERRED: (colours.error, 255),
    }
    ordered = ((QColor(colour), alpha) for _, (colour, alpha) in sorted(shades.items()))
    return np.array([(each.red(), each.green(), each.blue(), alpha) for each, alpha in ordered], np.uint8)


class TimelinePlot(Plot):
    """x counts from the whole timeline's start, and y is the number of the lane."""

    line_requested = Signal(object)
    place_requested = Signal(object, object, object)
    """A range of lanes, a position, and how far from it a click reaches."""

    def __init__(self) -> None:
        super().__init__(tr("Timeline"))
        self._whole: Timeline | None = None
        self._detail: Timeline | None = None
        self._selected: int | None = None
        self._cursor: QPointF | None = None
        self._marks: list[Mark] = []
        self._highlight = pg.LinearRegionItem(orientation="horizontal", movable=False, pen=pg.mkPen(None))
        self._image = pg.ImageItem(axisOrder="row-major")
        self._symbols = pg.ScatterPlotItem()
        self._ring = pg.ScatterPlotItem(size=16, brush=None)
        for depth, item in enumerate((self._highlight, self._image, self._symbols, self._ring)):
            item.setZValue(depth)
            self.plotItem.addItem(item)
        self.box.invertY()
        self.box.setMouseEnabled(x=True, y=True)
        self.box.sigResized.connect(self.redraw)

    def show_timeline(self, whole: Timeline, detail: Timeline | None, selected: int | None) -> None:
        """`detail` has finer bins for the part in view."""
        if self._whole is None or (whole.start, whole.timed) != (self._whole.start, self._whole.timed):
            self.is_zoomed, self._cursor, detail = False, None, None
        self._whole, self._detail, self._selected = whole, detail, selected
        self.redraw()

    def window_in_view(self) -> tuple[int, int] | None:
        if self._whole is None or not self.is_zoomed:
            return None
        left, right = self.box.viewRange()[0]
        start = self._whole.start + max(0, int(left))
        return start, max(start + 1, min(self._whole.stop, self._whole.start + math.ceil(right)))

    def place_of(self, lane: int, position: int) -> QPointF:
        assert self._whole is not None
        return QPointF(position - self._whole.start + 0.5, lane + 0.5)

    def redraw(self, *_: object) -> None:
        whole = self._whole
        if whole is None or not whole.lanes:
            return
        width, height = max(40, int(self.box.width())), max(20, int(self.box.height()))
        span, count = whole.stop - whole.start, len(whole.lanes)
        margin, rim = span * _MARGIN_PIXELS / width, count * 6 / height if count * 12 > height else 0
        narrowest = min(span, 10_000 if whole.timed else 10)
        self.box.setLimits(
            xMin=-margin, xMax=span + margin, yMin=-rim, yMax=count + rim, minXRange=narrowest, minYRange=1
        )
        if not self.is_zoomed:
            self.box.setRange(xRange=(-margin, span + margin), yRange=(-rim, count + rim), padding=0)
        (left, right), (top, bottom) = self.box.viewRange()
        lanes = range(max(0, int(top)), min(count, math.ceil(bottom)))
        shown = self._detail if self.is_zoomed and self._detail else whole
        scale = self.devicePixelRatioF()
        rows = max(1, round(scale * height * len(lanes) / (bottom - top)))
        pixels = picture.paint_lanes(shown, lanes, int(width * scale), rows)
        self._image.setImage(_palette()[pixels], autoLevels=False)
        self._image.setRect(
            QRectF(shown.start - whole.start, lanes.start, shown.stop - shown.start, len(lanes))
        )
        found = picture.ticks(whole, whole.start + left, whole.start + right, width // _TICK_PIXELS)
        self.plotItem.getAxis("bottom").setTicks([[(at - whole.start + 0.5, text) for at, text in found]])
        self._draw_marks(whole, (right - left) / width, (bottom - top) / height)
        self._label_lanes(whole, lanes, (bottom - top) / height)

    def _draw_marks(self, whole: Timeline, x_a_pixel: float, lanes_a_pixel: float) -> None:
        size = min(12.0, max(7.0, 0.9 / lanes_a_pixel))
        # Of the marks that would cover each other, the last drawn is enough.
        visible = {
            (mark.role, mark.position // (size * x_a_pixel), mark.lane // (size * lanes_a_pixel)): mark
            for mark in whole.marks
        }
        kept = set(map(id, visible.values()))
        self._marks = [mark for mark in whole.marks if id(mark) in kept]
        colours = theme.colours()
        brushes = {role: pg.mkBrush(theme.role_colour(role)) for role in ROLES}
        brushes["fine"] = pg.mkBrush(colours.muted)
        sizes = dict.fromkeys(ROLES, size)
        for role, count in Counter(mark.role for mark in whole.marks).items():
            if count > _MANY_MARKS:  # What befell most ranks must not hide what befell one.
                faded = brushes[role].color()
                faded.setAlpha(90)
                brushes[role], sizes[role] = pg.mkBrush(faded), 5
        outline, no_outline = pg.mkPen(colours.base), pg.mkPen(None)
        first = pg.mkBrush(colours.error)
        self._symbols.setData(
            x=[mark.position - whole.start + 0.5 for mark in self._marks],
            y=[mark.lane + 0.5 for mark in self._marks],
            symbol=[theme.role_shape(mark.role) for mark in self._marks],
            brush=[first if mark.is_first_failure else brushes[mark.role] for mark in self._marks],
            size=[15 if mark.is_first_failure else sizes[mark.role] for mark in self._marks],
            pen=[outline if sizes[mark.role] == size else no_outline for mark in self._marks],
        )
        cursor = [] if self._cursor is None else [self._cursor]
        self._ring.setData([at.x() for at in cursor], [at.y() for at in cursor], pen=pg.mkPen(colours.text))

    def _label_lanes(self, whole: Timeline, lanes: range, lanes_a_pixel: float) -> None:
        font = self.font()
        if len(lanes) * self.fontMetrics().ascent() > self.box.height():
            font.setPointSizeF(font.pointSizeF() * 0.8)
        metrics = QFontMetrics(font)
        apart = (metrics.capHeight() + 2) * lanes_a_pixel
        apart *= 1.6 if apart > 1 else 1
        selected = [n for n in lanes if self._selected is not None and whole.lanes[n].rank == self._selected]
        suspects = [mark.lane for mark in whole.marks[-1:] if mark.is_first_failure and mark.lane in lanes]
        step, labelled = whole_step(apart), list[int]()
        for lane in (*suspects, *selected, *(n for n in lanes if n % step == 0)):
            if all(abs(lane - other) >= apart for other in labelled):
                labelled.append(lane)
        axis = self.plotItem.getAxis("left")
        labels = [(lane + 0.5, say(whole.lanes[lane].name)[:14]) for lane in labelled]
        axis.setTickFont(font)
        axis.setTicks([labels])
        axis.setWidth(12 + max((metrics.horizontalAdvance(text) for _, text in labels), default=0))
        self._highlight.setVisible(bool(selected))
        for lane in selected:
            reach = max(0.5, 2 * lanes_a_pixel)
            self._highlight.setBrush(pg.mkBrush(theme.colours().accent_fill))
            self._highlight.setRegion((lane + 0.5 - reach, lane + 0.5 + reach))

    def _mark_at(self, at: QPointF) -> Mark | None:
        """The first failure wins over any mark that it covers."""
        pixel, near = self.pixel_of(at), list[tuple[bool, int, int, Mark]]()
        for mark in reversed(self._marks):
            distance = (self.pixel_of(self.place_of(mark.lane, mark.position)) - pixel).manhattanLength()
            if distance <= REACH_PIXELS:
                near.append((not mark.is_first_failure, distance, len(near), mark))
        return min(near)[-1] if near else None

    def _lane_at(self, at: QPointF) -> int:
        assert self._whole is not None
        return min(max(0, int(at.y())), len(self._whole.lanes) - 1)

    def describe_at(self, at: QPointF) -> str:
        if (whole := self._whole) is None:
            return ""
        mark = self._mark_at(at)
        lane, position = (mark.lane, mark.position) if mark else (self._lane_at(at), whole.start + at.x())
        where = whole.describe(max(whole.start, position), precise=True)
        text = f"{_lane_title(whole.lanes[lane])} · {where if whole.timed else tr('line {line}', line=where)}"
        if mark is None:
            return text
        word = tr("carried on") if mark.role == "fine" else theme.role_word(mark.role)
        return f"{text} · {word}\n{say(mark.text)[:_LONGEST_TIP]}"

    def choose_at(self, at: QPointF) -> None:
        if self._whole is None:
            return
        if mark := self._mark_at(at):
            self._cursor = self.place_of(mark.lane, mark.position)
            self.line_requested.emit(mark.line_id)
        else:
            x_a_pixel, lanes_a_pixel = self.box.viewPixelSize()
            lane, more = self._lane_at(at), int(lanes_a_pixel)
            self._cursor = QPointF(at.x(), lane + 0.5)
            lanes = range(max(0, lane - more), lane + more + 1)
            self.place_requested.emit(lanes, self._whole.start + int(at.x()), int(4 * x_a_pixel))
        self.redraw()

    def move_cursor(self, across: int, down: int) -> tuple[QPointF, str] | None:
        if (whole := self._whole) is None:
            return None
        if self._cursor is None:
            last = whole.marks[-1] if whole.marks else None
            self._cursor = self.place_of(*(last[:2] if last else (0, whole.stop - 1)))
        else:
            x = self._cursor.x() + across * _CURSOR_PIXELS * self.box.viewPixelSize()[0]
            lane = self._lane_at(QPointF(x, self._cursor.y() + down))
            self._cursor = QPointF(min(max(0, x), whole.stop - whole.start), lane + 0.5)
        self.bring_into_view(self._cursor)
        self.redraw()
        return self._cursor, self.describe_at(self._cursor)

    def choose_cursor(self) -> None:
        if found := self.move_cursor(0, 0):
            self.choose_at(found[0])
