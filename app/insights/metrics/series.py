"""One metric's curves, and what is wrong in them."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...base.language import tr
from ...base.phrases import Phrase
from ...base.ranges import describe_ranges
from ...index.line_ids import INDEX_MASK
from .fields import Kind
from .readings import Readings

Axis = Literal["step", "step across epochs", "epoch", "reading", "time"]
Floats = NDArray[np.float64]

_RECENT_READINGS, _FEWEST_READINGS = 50, 3
_SLOW_RATIOS: dict[Kind, float] = {"step_time": 1.25, "throughput": 1.25, "data_time": 3.0}


def describe_axis(axis: Axis) -> str:
    return {
        "step": tr("by step"),
        "step across epochs": tr("by step, counted across epochs"),
        "epoch": tr("by epoch"),
        "reading": tr("in the order printed"),
        "time": tr("by time"),
    }[axis]


class MetricPoint(NamedTuple):
    rank: int | None
    x: float
    value: float
    step: float
    """As written; NaN if it was not."""
    epoch: float
    line_id: int

    @property
    def place(self) -> Phrase:
        """Where it is in the training, as its line says."""
        step, epoch = f"{self.step:.15g}", f"{self.epoch:.15g}"
        if not math.isnan(self.step):
            if self.x == self.step or math.isnan(self.epoch):
                return Phrase("step {step}", step=step)
            return Phrase("epoch {epoch}, step {step}", epoch=epoch, step=step)
        if not math.isnan(self.epoch):
            return Phrase("epoch {epoch}", epoch=epoch)
        return Phrase("line {line}", line=(self.line_id & INDEX_MASK) + 1)


class Anomaly(NamedTuple):
    text: Phrase
    line_id: int


@dataclass(frozen=True, eq=False)
class Series:
    rank: int | None
    x: Floats
    readings: Readings
    """In the order in which they were written."""

    @property
    def values(self) -> Floats:
        return np.asarray(self.readings["value"], np.float64)

    def point(self, index: int) -> MetricPoint:
        line_id, value, step, epoch = self.readings[index].item()
        return MetricPoint(self.rank, float(self.x[index]), value, step, epoch, line_id)

    def reduced(self, buckets: int, window: tuple[float, float] | None = None) -> "Series":
        """At most about four points a bucket: its first, its extremes, and its first that is no number."""
        x, readings = self.x, self.readings
        if window is not None:
            inside = (x >= window[0]) & (x <= window[1])
            near = inside | np.roll(inside, 1) | np.roll(inside, -1)
            x, readings = x[near], readings[near]
        if len(x) <= 2 * buckets:
            return Series(self.rank, x, readings)
        width = -(-len(x) // buckets)
        rows = np.pad(readings["value"], (0, -len(x) % width), "edge").reshape(-1, width)
        finite = np.isfinite(rows)
        lowest, highest = np.where(finite, rows, np.inf).argmin(1), np.where(finite, rows, -np.inf).argmax(1)
        starts = np.arange(len(rows)) * width
        broken = (starts + finite.argmin(1))[~finite.all(1)]
        kept = np.unique(np.concatenate([[0, len(x) - 1], starts + lowest, starts + highest, broken]))
        return Series(self.rank, x[kept], readings[kept])


@dataclass(frozen=True, kw_only=True, eq=False)
class Metric:
    name: str
    kind: Kind
    axis: Axis
    series: tuple[Series, ...]
    """By rank, none empty; that of the lines of no rank is last."""
    sampled: bool

    def neighbour(self, point: MetricPoint | None, across: int, down: int) -> MetricPoint:
        """So many readings along and ranks down. With no point: the first NaN, or the last reading."""
        if point is None:
            return self.first_not_finite[0] if self.first_not_finite else self.series[0].point(-1)
        row = next((row for row, series in enumerate(self.series) if series.rank == point.rank), 0)
        series = self.series[min(max(0, row + down), len(self.series) - 1)]
        same = np.flatnonzero((series.readings["line_id"] == point.line_id) & (series.x == point.x))
        index = int(same[-1 if across > 0 else 0] if len(same) else np.abs(series.x - point.x).argmin())
        return series.point(min(max(0, index + across), len(series.x) - 1))

    def nearest(self, count: float, rank: int | None) -> MetricPoint:
        """Find the reading nearest to a step, or to an epoch where there are none; best this rank's."""
        series = next((each for each in self.series if each.rank == rank), self.series[0])
        counts = series.x
        if self.axis == "time":
            counts = next(
                (c for c in (series.readings["step"], series.readings["epoch"]) if np.isfinite(c).any()),
                counts,
            )
        # From the end, since a restart repeats steps.
        return series.point(len(counts) - 1 - int(np.nanargmin(np.abs(counts[::-1] - count))))

    @cached_property
    def first_not_finite(self) -> tuple[MetricPoint, ...]:
        """Each rank's first NaN or infinity, the earliest first."""
        points = []
        for series in self.series:
            finite = np.isfinite(series.values)
            if not finite.all():
                points.append(series.point(int(finite.argmin())))
        return tuple(sorted(points, key=lambda point: point.x))

    @cached_property
    def slow_ranks(self) -> Mapping[int, float]:
        """How many times slower than the usual rank, over the run or of late; the slowest first."""
        slow: dict[int, float] = {}
        for recent in (slice(None), slice(-_RECENT_READINGS, None)) if self.kind in _SLOW_RATIOS else ():
            quartiles = {}
            for series in self.series:
                values = series.values[recent]
                values = values[:: max(1, len(values) // 1000)]
                values = np.sort(values[np.isfinite(values) & (values > 0)])
                if series.rank is not None and len(values) >= _FEWEST_READINGS:
                    costs = 1 / values[::-1] if self.kind == "throughput" else values
                    quartiles[series.rank] = [float(costs[len(costs) * n // 4]) for n in (1, 2, 3)]
            if len(quartiles) > 1:
                _, usual, usual_high = sorted(quartiles.values(), key=lambda q: q[1])[
                    (len(quartiles) - 1) // 2
                ]
                for rank, (low, middle, _) in quartiles.items():
                    if middle >= usual * _SLOW_RATIOS[self.kind] and low > usual_high:
                        slow[rank] = max(slow.get(rank, 0), middle / usual)
        return dict(sorted(slow.items(), key=lambda pair: -pair[1]))

    @cached_property
    def first_broken(self) -> tuple[MetricPoint, ...]:
        """Of `first_not_finite`, those of the earliest step."""
        return tuple(point for point in self.first_not_finite if point.x == self.first_not_finite[0].x)

    @cached_property
    def findings(self) -> tuple[Anomaly, ...]:
        found = []
        if self.first_broken:
            first = self.first_broken[0]
            ranks = [point.rank for point in self.first_broken if point.rank is not None]
            facts = {"name": self.name, "value": "NaN" if math.isnan(first.value) else first.value}
            facts["place"] = first.place
            if not ranks:
                text = Phrase("{name} is first {value} at {place}", **facts)
            elif len(ranks) == 1:
                text = Phrase("{name} is first {value} at {place}, on rank {rank}", rank=ranks[0], **facts)
            else:
                listed = describe_ranges(ranks)
                text = Phrase("{name} is first {value} at {place}, on ranks {ranks}", ranks=listed, **facts)
            found.append(Anomaly(text, first.line_id))
        if self.slow_ranks:
            rank, ratio = next(iter(self.slow_ranks.items()))
            times, listed = f"{ratio:.1f}", describe_ranges(self.slow_ranks)
            if len(self.slow_ranks) == 1:
                text = Phrase(
                    "Rank {rank} is {times}× slower by {name}", rank=rank, times=times, name=self.name
                )
            else:
                text = Phrase(
                    "Ranks {ranks} are up to {times}× slower by {name}",
                    ranks=listed,
                    times=times,
                    name=self.name,
                )
            slowest = next(series for series in self.series if series.rank == rank)
            found.append(Anomaly(text, slowest.point(-1).line_id))
        return tuple(found)
