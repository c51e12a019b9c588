"""Place the charts' parts, for the templates that draw them as SVG.

Charting libraries write scripts or inline styles with fixed colours. The page forbids both, and takes
its colours from the reader's theme.
"""

import math
from itertools import groupby
from typing import NamedTuple

from ..insights.scales import round_step
from .model import Curve, LossChart, TimelineChart, TimelineLane

WIDTH, LEFT, RIGHT = 900, 84, 884
LANE_HEIGHT = 20
LOSS_TOP, LOSS_BOTTOM = 10, 200
_LARGEST = 1e300


class Tick(NamedTuple):
    at: float
    label: str


class LossPlot(NamedTuple):
    x_ticks: list[Tick]
    y_ticks: list[Tick]
    paths: list[tuple[Curve, str]]
    broken_at: float | None
    logarithmic: bool


def across(share: float) -> float:
    return round(LEFT + share * (RIGHT - LEFT), 1)


def timeline_ticks(chart: TimelineChart) -> list[Tick]:
    return [Tick(across(place / (len(chart.ticks) - 1)), label) for place, label in enumerate(chart.ticks)]


def lane_bars(lane: TimelineLane) -> list[tuple[int, float, float]]:
    """The level, left edge and width of each stretch that is not quiet."""
    bars, start = [], 0
    for level, cells in groupby(lane.cells):
        stop = start + len(list(cells))
        left, right = across(start / len(lane.cells)), across(stop / len(lane.cells))
        if level:
            bars.append((level, left, round(right - left, 1)))
        start = stop
    return bars


class _Scale:
    def __init__(self, values: list[float], start: float, stop: float) -> None:
        self._low, self._high = min(values, default=0.0), max(values, default=1.0)
        if self._high - self._low <= abs(self._low) * 1e-9 + 1e-300:
            margin = max(abs(self._low) / 10, 1.0)
            self._low, self._high = self._low - margin, self._high + margin
        self._start, self._stop = start, stop

    def place(self, value: float) -> float:
        return round(
            self._start + (value - self._low) / (self._high - self._low) * (self._stop - self._start), 1
        )

    def round_values(self, smallest_step: float = 0) -> list[float]:
        step = round_step(max(smallest_step, (self._high - self._low) / 6))
        return [n * step for n in range(math.ceil(self._low / step), math.floor(self._high / step) + 1)]


def loss_plot(chart: LossChart) -> LossPlot:
    values = [value for curve in chart.curves for value in curve.values if value is not None]
    # A loss that blows up would flatten everything before it.
    logarithmic = bool(values) and min(values) > 0 and max(values) > 1000 * min(values)

    def height(value: float) -> float:
        return math.log10(value) if logarithmic else max(-_LARGEST, min(_LARGEST, value))

    positions = [x for curve in chart.curves for x in curve.x]
    xs, ys = _Scale(positions, LEFT, RIGHT), _Scale(list(map(height, values)), LOSS_BOTTOM, LOSS_TOP)
    paths = []
    for curve in chart.curves:
        steps, previous = [], math.inf
        for x, value in zip(curve.x, curve.values, strict=True):
            if value is not None:
                # `h0` makes a dot of a point that has no neighbour.
                point = f"{xs.place(x):g} {ys.place(height(value)):g}"
                steps.append(f"L{point}" if x >= previous else f"M{point}h0")
            previous = math.inf if value is None else x
        paths.append((curve, "".join(steps)))
    whole_steps = all(float(x).is_integer() for x in positions)
    return LossPlot(
        x_ticks=[Tick(xs.place(x), f"{x:,.10g}") for x in xs.round_values(whole_steps)],
        y_ticks=[
            Tick(ys.place(y), f"{10**y if logarithmic else y:.6g}") for y in ys.round_values(logarithmic)
        ],
        paths=paths,
        broken_at=None if chart.first_not_finite is None else xs.place(chart.first_not_finite),
        logarithmic=logarithmic,
    )
