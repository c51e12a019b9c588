"""What a plot of one metric draws: few enough points for any run, and colour only for state."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..scanning import NO_RANK
from .landmarks import Landmark
from .series import Anomaly, Metric, MetricPoint, Series

Emphasis = Literal["other", "mean", "selected", "slow", "suspect"]
EMPHASES: tuple[Emphasis, ...] = ("other", "mean", "selected", "slow", "suspect")
"""In drawing order."""
Dots = NDArray[np.void]

_DOT = np.dtype(
    [("rank", "i8"), ("x", "f8"), ("value", "f8"), ("step", "f8"), ("epoch", "f8"), ("line_id", "i8")]
)
_MOST_LINES, _MOST_APART, _MOST_STANDING_OUT = 16, 64, 4
_BUCKETS, _BAND_BUCKETS, _DOTS_AT_ONCE = 400, 300, 1 << 17


class Companion(NamedTuple):
    """Another metric on the same plot."""

    name: str
    dots: Dots
    shares_scale: bool
    """If not, it is stretched to the plot's height."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Chart:
    metric: Metric
    """As it is drawn: perhaps smoothed, or against time."""
    findings: tuple[Anomaly, ...]
    lines: Mapping[Emphasis, Sequence[Dots]]
    ranks: Mapping[Emphasis, Sequence[int]]
    band: tuple[Dots, Dots] | None
    """The lowest and the highest of the other ranks, when they are too many for a line each."""
    broken: Dots
    """Readings that are NaN or infinite: the earliest for each place, from left to right."""
    extent: tuple[float, float]
    """Of x, in the whole metric."""
    companions: Sequence[Companion] = ()
    landmarks: Sequence[Landmark] = ()
    logarithmic: bool = False
    smoothing: int = 1

    @property
    def dots(self) -> Dots:
        """All that have a height, those drawn on top first."""
        drawn = [dots for emphasis in reversed(EMPHASES) for dots in self.lines.get(emphasis, ())]
        dots = np.concatenate([np.empty(0, _DOT), *drawn, *(self.band or ())])
        return dots.compress(np.isfinite(dots["value"]))


def point_of(dot: np.void) -> MetricPoint:
    rank, *rest = dot.item()
    return MetricPoint(None if rank == NO_RANK else rank, *rest)


def strokes(dots: Dots) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Places and values, with a NaN to lift the pen at the end, and wherever the steps count anew."""
    lifts = np.append(np.flatnonzero(np.diff(dots["x"]) < 0) + 1, len(dots))
    return np.insert(dots["x"], lifts, np.nan), np.insert(dots["value"], lifts, np.nan)


def _dots(series: Series) -> Dots:
    dots = np.empty(len(series.x), _DOT)
    dots["rank"], dots["x"] = NO_RANK if series.rank is None else series.rank, series.x
    for name in ("value", "step", "epoch", "line_id"):
        dots[name] = series.readings[name]
    return dots


def dots_of(series: Series, window: tuple[float, float] | None) -> Dots:
    """Reduce a curve to what a line on screen can show."""
    return _dots(series.reduced(_BUCKETS, window))


def _buckets(dots: Dots, window: tuple[float, float]) -> NDArray[np.int64]:
    share: NDArray[np.float64] = (dots["x"] - window[0]) / (window[1] - window[0] or 1)
    return (np.clip(share * _BAND_BUCKETS, -1, _BAND_BUCKETS) + 1).astype(np.int64)


def _least(dots: Dots, keys: NDArray[np.float64], window: tuple[float, float]) -> Dots:
    """In each bucket, the first dot with the least key."""
    buckets = _buckets(dots, window)
    least = np.full(_BAND_BUCKETS + 2, np.inf)
    np.minimum.at(least, buckets, keys)
    places = np.flatnonzero(keys == least[buckets])
    return dots.take(places[np.unique(buckets[places], return_index=True)[1]])


def _groups(crowd: Sequence[Series], window: tuple[float, float] | None) -> Iterator[Dots]:
    held, count = [], 0
    for series in crowd:
        held.append(_dots(series.reduced(_BAND_BUCKETS, window)))
        count += len(held[-1])
        if count > _DOTS_AT_ONCE or series is crowd[-1]:
            yield np.concatenate(held)
            held, count = [], 0


def _emphases(metric: Metric, suspect: int | None, selected: int | None) -> dict[int | None, Emphasis]:
    emphases: dict[int | None, Emphasis] = {}
    if selected is not None:
        emphases[selected] = "selected"
    first_broken = [point.rank for point in metric.first_broken if point.rank is not None]
    if suspect is not None:
        emphases[suspect] = "suspect"
    emphases.update(dict.fromkeys(metric.slow_ranks, "slow"))
    if len(first_broken) <= _MOST_STANDING_OUT and len(first_broken) < len(metric.series):
        emphases.update(dict.fromkeys(first_broken, "suspect"))
    return emphases


def chart_of(
    measured: Metric,
    suspect: int | None,
    selected: int | None,
    window: tuple[float, float] | None = None,
    *,
    drawn: Metric | None = None,
    mean: Series | None = None,
) -> Chart:
    """Choose the lines and the band. What stands out is judged on `measured`, whatever is `drawn` for it.

    `window` is the range of x that is in view, if not all.
    """
    metric = drawn or measured
    ends = [(float(series.x.min()), float(series.x.max())) for series in metric.series] or [(0.0, 1.0)]
    extent = min(first for first, _ in ends), max(last for _, last in ends)
    span, emphases = window or extent, _emphases(measured, suspect, selected)
    grouped: dict[Emphasis, list[Series]] = defaultdict(list)
    for series in metric.series:
        grouped[emphases.get(series.rank, "other")].append(series)
    ranks = {name: [each.rank for each in group if each.rank is not None] for name, group in grouped.items()}
    crowd: list[Series] = []
    if len(grouped.get("other", ())) > _MOST_LINES or mean:
        # Lines of no rank may be those of a rank that is drawn apart.
        crowd = [each for each in grouped.pop("other", ()) if each.rank is not None]
    if mean:
        grouped["mean"] = [mean]
    lines = {name: [dots_of(each, window) for each in group[:_MOST_APART]] for name, group in grouped.items()}
    lows, highs = [np.empty(0, _DOT)], [np.empty(0, _DOT)]
    apart = [dots for emphasis in reversed(EMPHASES) for dots in lines.get(emphasis, ())]
    broken = [np.empty(0, _DOT), *(dots.compress(~np.isfinite(dots["value"])) for dots in apart)]
    for dots in _groups(crowd, window):
        finite = np.isfinite(dots["value"])
        broken.append(dots.compress(~finite))
        dots = dots.compress(finite)
        lows.append(_least(dots, dots["value"], span))
        highs.append(_least(dots, -dots["value"], span))
    low, high, gaps = np.concatenate(lows), np.concatenate(highs), np.concatenate(broken)
    return Chart(
        metric=metric,
        findings=measured.findings,
        lines=lines,
        ranks=ranks,
        band=(_least(low, low["value"], span), _least(high, -high["value"], span)) if crowd else None,
        broken=_least(gaps, gaps["x"], span),
        extent=extent,
    )
