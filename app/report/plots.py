"""Place the charts' parts, for the templates that draw them as SVG.

Charting libraries write scripts or inline styles with fixed colours. The page forbids both, and takes
its colours from the reader's theme.
"""

import math
from collections.abc import Callable
from itertools import groupby
from typing import NamedTuple

import numpy as np

from ..insights.metrics.series import Floats
from ..insights.scales import Scale
from .model import Curve, LossChart, TimelineChart, TimelineLane

WIDTH, LEFT, RIGHT = 900, 84, 884
LANE_HEIGHT = 20
LOSS_TOP, LOSS_BOTTOM = 10, 200
_MOST_TICKS = 6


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


def _up(share: float) -> float:
    return round(LOSS_BOTTOM + share * (LOSS_TOP - LOSS_BOTTOM), 1)


def loss_plot(chart: LossChart) -> LossPlot:
    values = np.array([value for curve in chart.curves for value in curve.values if value is not None])
    # A loss that blows up would flatten everything before it.
    logarithmic = bool(len(values) and 0 < values.min() < values.max() / 1000)
    scaled: Callable[[Floats], Floats] = np.log10 if logarithmic else np.asarray
    xs, ys = Scale.around(np.concatenate([curve.x for curve in chart.curves])), Scale.around(scaled(values))
    paths = [
        (curve, _path(xs.heights(np.array(curve.x)), ys.heights(scaled(np.array(curve.values, float)))))
        for curve in chart.curves
    ]
    # No more ticks than there are whole steps, or powers of ten.
    x_ticks = xs.ticks(min(_MOST_TICKS, xs.high - xs.low) if xs.high - xs.low >= 2 else _MOST_TICKS)
    y_ticks = ys.ticks(min(_MOST_TICKS, ys.high - ys.low) if logarithmic else _MOST_TICKS)
    broken = chart.first_not_finite
    return LossPlot(
        x_ticks=[Tick(across(at), label) for at, label in x_ticks if 0 <= at <= 1],
        y_ticks=[Tick(_up(at), "1e" * logarithmic + label) for at, label in y_ticks if 0 <= at <= 1],
        paths=paths,
        broken_at=None if broken is None else across(float(xs.heights(np.array(broken)))),
        logarithmic=logarithmic,
    )


def _path(xs: Floats, ys: Floats) -> str:
    """Join the points, but not across a NaN or a step back. `h0` makes a dot of a lone point."""
    steps, previous = [], math.inf
    for x, y in zip(xs.tolist(), ys.tolist(), strict=True):
        if not math.isnan(y):
            point = f"{across(x):g} {_up(y):g}"
            steps.append(f"L{point}" if x >= previous else f"M{point}h0")
        previous = math.inf if math.isnan(y) else x
    return "".join(steps)
