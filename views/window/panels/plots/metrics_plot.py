"""Draws one metric's chart, and finds the reading that a click or a key means."""

import math

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QColor

from .....base.language import say, tr
from .....insights.metrics.chart import EMPHASES, Chart, Dots, point_of, strokes
from .....insights.metrics.landmarks import Landmark, LandmarkKind
from .....insights.metrics.series import MetricPoint
from .....insights.scales import Scale, clock_ticks, round_step
from .....parsers.lines.clock import SECOND
from ... import theme
from .metric_keys import companion_colour, emphasis_colour, landmark_colour
from .plot import REACH_PIXELS, Plot

_MOST_SYMBOLS, _MOST_SMOOTH = 120, 1500
_NOTCH_PIXELS = 9


class MetricPlot(Plot):
    line_requested = Signal(object)

    def __init__(self) -> None:
        super().__init__(tr("Plot of the metric by rank"))
        self._chart: Chart | None = None
        self._cursor: MetricPoint | None = None
        self._scale, self._broken_height = Scale(0, 1), 1.0
        self._edges = pg.PlotCurveItem(), pg.PlotCurveItem()
        self._band = pg.FillBetweenItem(*self._edges)
        self._curves = {emphasis: pg.PlotCurveItem() for emphasis in EMPHASES}
        for curve in self._curves.values():
            curve.setSegmentedLineMode("on")  # as one thick path, a noisy loss takes 100 ms to paint
        self._symbols = {emphasis: pg.ScatterPlotItem(size=5, pen=None) for emphasis in EMPHASES}
        self._first_broken = pg.InfiniteLine()
        self._broken = pg.ScatterPlotItem(symbol=theme.role_shape("cause"), pen=None)
        self._ring = pg.ScatterPlotItem(size=14, brush=None)
        self._companions: list[pg.PlotCurveItem] = []
        self._landmarks: dict[LandmarkKind, pg.PlotCurveItem] = {
            "checkpoint": pg.PlotCurveItem(),
            "restart": pg.PlotCurveItem(),
        }
        lines = (item for emphasis in EMPHASES for item in (self._curves[emphasis], self._symbols[emphasis]))
        for depth, item in enumerate(
            (
                *self._landmarks.values(),
                self._band,
                *self._edges,
                *lines,
                self._first_broken,
                self._broken,
                self._ring,
            )
        ):
            item.setZValue(depth)
            self.plotItem.addItem(item)
        self.box.sigResized.connect(self.redraw)

    def show_chart(self, chart: Chart) -> None:
        old = self._chart
        if old is None or (old.metric.name, old.metric.axis) != (chart.metric.name, chart.metric.axis):
            self.is_zoomed, self._cursor = False, None
        self._chart = chart
        self.redraw()

    def window_in_view(self) -> tuple[float, float] | None:
        left, right = self.box.viewRange()[0]
        return (left, right) if self.is_zoomed else None

    def place_of(self, point: MetricPoint) -> QPointF:
        height = float(self._scale.heights(np.array(point.value)))
        return QPointF(point.x, self._broken_height if math.isnan(height) else height)

    def redraw(self, *_: object) -> None:
        if (chart := self._chart) is None:
            return
        colours = theme.colours()
        self._fit(chart)
        few = len(chart.dots) <= _MOST_SMOOTH
        for emphasis in EMPHASES:
            lines = chart.lines.get(emphasis, ())
            x, values = np.concatenate([np.empty((2, 0)), *map(strokes, lines)], axis=1)
            y = self._scale.heights(values)
            colour = QColor(emphasis_colour(emphasis, len(chart.metric.series) == 1))
            colour.setAlpha(150 if emphasis == "other" and len(chart.metric.series) > 1 else 255)
            pen = pg.mkPen(colour, width=2 if few and emphasis != "other" else 1)
            self._curves[emphasis].setData(x, y, pen=pen, connect="finite", antialias=few)
            marked = np.isfinite(y) & (max(map(len, lines), default=0) <= _MOST_SYMBOLS)
            self._symbols[emphasis].setData(x[marked], y[marked], brush=pg.mkBrush(colour))
        fill = QColor(colours.muted)
        fill.setAlpha(70)
        for edge, dots in zip(self._edges, chart.band or (chart.broken[:0],) * 2, strict=True):
            edge.setData(dots["x"].copy(), self._scale.heights(dots["value"]), pen=pg.mkPen(fill))
        self._band.setBrush(pg.mkBrush(fill))
        self._draw_companions(chart)
        self._draw_landmarks(chart)
        self._draw_broken(chart)
        cursor = [self.place_of(self._cursor)] if self._cursor else []
        self._ring.setData([at.x() for at in cursor], [at.y() for at in cursor], pen=pg.mkPen(colours.text))

    def _fit(self, chart: Chart) -> None:
        """The height follows what is in view, and keeps a strip on top for readings that have none."""
        first, last = chart.extent
        margin = (last - first) * 0.025 or 1
        self.box.setLimits(xMin=first - margin, xMax=last + margin, minXRange=margin / 1e5)
        if not self.is_zoomed:
            self.box.setXRange(first - margin, last + margin, padding=0)
        left, right = self.box.viewRange()[0]
        alike = (each.dots for each in chart.companions if each.shares_scale)
        self._scale = self._scale_for(np.concatenate([chart.dots, *alike]), chart.logarithmic)
        pixel = 1 / max(20, self.box.height() - 30)
        self._broken_height = 1 + 13 * pixel
        self.box.setYRange(-6 * pixel, 1 + (22 if len(chart.broken) else 6) * pixel, padding=0)
        labels = self._scale.ticks(max(4, self.box.height() / 28))
        self.plotItem.getAxis("left").setTicks([labels])
        widest = max((self.fontMetrics().horizontalAdvance(text) for _, text in labels), default=0)
        self.plotItem.getAxis("left").setWidth(max(36, 12 + widest))
        if chart.metric.axis == "time":
            times = clock_ticks(left * SECOND, right * SECOND, self.box.width() / 90)
            self.plotItem.getAxis("bottom").setTicks([[(time / SECOND, text) for time, text in times]])
            return
        x_step = round_step((right - left) / max(2, self.box.width() / 80))
        x_step = x_step if chart.metric.axis == "epoch" else max(1, x_step)
        steps = range(math.ceil(left / x_step), math.floor(right / x_step) + 1)
        self.plotItem.getAxis("bottom").setTicks([[(n * x_step, f"{n * x_step:.12g}") for n in steps]])

    def _scale_for(self, dots: Dots, logarithmic: bool) -> Scale:
        left, right = self.box.viewRange()[0]
        dots = dots.compress(np.isfinite(dots["value"]))
        inside = dots.compress((dots["x"] >= left) & (dots["x"] <= right))
        return Scale.around((inside if len(inside) else dots)["value"], logarithmic)

    def _draw_companions(self, chart: Chart) -> None:
        while len(self._companions) < len(chart.companions):
            self._companions.append(curve := pg.PlotCurveItem())
            curve.setSegmentedLineMode("on")
            curve.setZValue(self._curves["mean"].zValue())
            self.plotItem.addItem(curve)
        for place, (curve, companion) in enumerate(zip(self._companions, chart.companions, strict=False)):
            scale = (
                self._scale if companion.shares_scale else self._scale_for(companion.dots, chart.logarithmic)
            )
            x, values = strokes(companion.dots)
            pen = pg.mkPen(companion_colour(place), width=2)
            curve.setData(x, scale.heights(values), pen=pen, connect="finite", antialias=True)
        for curve in self._companions[len(chart.companions) :]:
            curve.clear()

    def _draw_landmarks(self, chart: Chart) -> None:
        """A restart is a line from top to bottom. Checkpoints may be many, so each is a notch on the axis."""
        bottom, top = self.box.viewRange()[1]
        for kind, curve in self._landmarks.items():
            x = np.array([each.x for each in chart.landmarks if each.kind == kind])
            is_restart = kind == "restart"
            ends = (
                bottom,
                top if is_restart else bottom + _NOTCH_PIXELS * (top - bottom) / max(1, self.box.height()),
            )
            style = Qt.PenStyle.DashLine if is_restart else Qt.PenStyle.SolidLine
            pen = pg.mkPen(landmark_colour(kind), width=1 if is_restart else 3, style=style)
            curve.setData(np.repeat(x, 2), np.tile(ends, len(x)), pen=pen, connect="pairs")

    def _landmark_at(self, at: QPointF) -> Landmark | None:
        """Find the landmark under a place, unless a reading is nearer."""
        if self._chart is None or self._point_at(at, REACH_PIXELS):
            return None
        reach = REACH_PIXELS * self.box.viewPixelSize()[0]
        near = (each for each in self._chart.landmarks if abs(each.x - at.x()) <= reach)
        return min(near, key=lambda each: abs(each.x - at.x()), default=None)

    def _draw_broken(self, chart: Chart) -> None:
        error, x = theme.colours().error, chart.broken["x"]
        first = chart.metric.first_broken[:1]
        sizes = np.where(x == first[0].x, 13, 7) if first else 7
        self._broken.setData(
            x.copy(), np.full(len(x), self._broken_height), size=sizes, brush=pg.mkBrush(error)
        )
        self._first_broken.setVisible(bool(first))
        self._first_broken.setPen(pg.mkPen(error, style=Qt.PenStyle.DashLine))
        self._first_broken.setPos(first[0].x if first else 0)

    def _point_at(self, at: QPointF, reach: float) -> MetricPoint | None:
        if self._chart is None or not len(dots := np.concatenate([self._chart.broken, self._chart.dots])):
            return None
        x_a_pixel, y_a_pixel = self.box.viewPixelSize()
        heights = np.nan_to_num(self._scale.heights(dots["value"]), nan=self._broken_height)
        distances = np.hypot((dots["x"] - at.x()) / x_a_pixel, (heights - at.y()) / y_a_pixel)
        nearest = int(distances.argmin())
        return point_of(dots[nearest]) if distances[nearest] <= reach else None

    def _describe(self, point: MetricPoint) -> str:
        assert self._chart is not None
        parts = [] if point.rank is None else [tr("Rank {rank}", rank=point.rank)]
        value = f"{self._chart.metric.name} {point.value:.10g}"
        value = tr("{what}, smoothed", what=value) if self._chart.smoothing > 1 else value
        return " · ".join([*parts, say(point.place), value])

    def describe_at(self, at: QPointF) -> str:
        if landmark := self._landmark_at(at):
            return say(landmark.text)
        point = self._point_at(at, 3 * REACH_PIXELS)
        return self._describe(point) if point else ""

    def choose_at(self, at: QPointF) -> None:
        if landmark := self._landmark_at(at):
            self.line_requested.emit(landmark.line_id)
        elif point := self._point_at(at, 3 * REACH_PIXELS):
            self.go_to(point)

    def go_to(self, point: MetricPoint) -> None:
        self._cursor = point
        self.choose_cursor()

    def move_cursor(self, across: int, down: int) -> tuple[QPointF, str] | None:
        if self._chart is None:
            return None
        self._cursor = self._chart.metric.neighbour(self._cursor, across, down)
        self.bring_into_view(self.place_of(self._cursor))
        self.redraw()
        return self.place_of(self._cursor), self._describe(self._cursor)

    def choose_cursor(self) -> None:
        if self.move_cursor(0, 0) and self._cursor:
            self.line_requested.emit(self._cursor.line_id)
