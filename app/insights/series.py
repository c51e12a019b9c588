"""One metric's curves: without echoes, on one axis, and with what is wrong in them."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..index.line_ids import INDEX_MASK
from ..phrases import Phrase
from ..ranges import describe_ranges
from .fields import Kind
from .readings import Readings

Axis = Literal["step", "step across epochs", "epoch", "reading"]
Floats = NDArray[np.float64]

_PROBE_READINGS, _EDGE_READINGS = 8, 64
_RECENT_READINGS, _FEWEST_READINGS = 50, 3
_SLOW_RATIOS: dict[Kind, float] = {"step_time": 1.25, "throughput": 1.25, "data_time": 3.0}


class Point(NamedTuple):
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
            if self.x == self.step:
                return Phrase("step {step}", step=step)
            return Phrase("epoch {epoch}, step {step}", epoch=epoch, step=step)
        if not math.isnan(self.epoch):
            return Phrase("epoch {epoch}", epoch=epoch)
        return Phrase("line {line}", line=(self.line_id & INDEX_MASK) + 1)


class Finding(NamedTuple):
    text: Phrase
    line_id: int
    is_error: bool


@dataclass(frozen=True, eq=False)
class Series:
    rank: int | None
    x: Floats
    readings: Readings
    """In the order in which they were written."""

    @property
    def values(self) -> Floats:
        return np.asarray(self.readings["value"], np.float64)

    def point(self, index: int) -> Point:
        line_id, value, step, epoch = self.readings[index].item()
        return Point(self.rank, float(self.x[index]), value, step, epoch, line_id)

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

    @cached_property
    def first_not_finite(self) -> tuple[Point, ...]:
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
    def first_broken(self) -> tuple[Point, ...]:
        """Of `first_not_finite`, those of the earliest step."""
        return tuple(point for point in self.first_not_finite if point.x == self.first_not_finite[0].x)

    @cached_property
    def findings(self) -> tuple[Finding, ...]:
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
            found.append(Finding(text, first.line_id, True))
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
            found.append(Finding(text, slowest.point(-1).line_id, False))
        return tuple(found)


def _fingerprints(readings: Readings) -> list[bytes]:
    return [each[8:] for each in readings.view(f"V{readings.itemsize}").tolist()]


def _edges(readings: Readings) -> list[bytes]:
    return _fingerprints(readings[:_EDGE_READINGS]) + _fingerprints(readings[-_EDGE_READINGS:])


def _is_echo(readings: Readings, originals: set[bytes]) -> bool:
    """A console copies the start of one rank's file and the end of another's."""
    probes = _fingerprints(readings[:_PROBE_READINGS]), _fingerprints(readings[-_PROBE_READINGS:])
    return any(2 * sum(each in originals for each in probe) > len(probe) for probe in probes)


def _without_echoes(sources: list[Readings], others: list[Readings], sampled: bool) -> list[Readings]:
    """`sources` has one rank's readings in each log. Samples of two copies need not overlap."""
    if len(sources) == 1 and not others:
        return sources
    if sampled:
        return [] if others else [max(sources, key=len)]
    originals = {each for readings in others for each in _edges(readings)}
    kept = []
    for place in sorted(range(len(sources)), key=lambda place: -len(sources[place])):
        if not _is_echo(sources[place], originals):
            kept.append(place)
            originals.update(_edges(sources[place]))
    return [sources[place] for place in sorted(kept)]


def _without_repeats(readings: Readings) -> Readings:
    """A progress bar draws a step again, and a launcher prints the failed rank's last lines again."""
    steps = readings["step"]
    if np.all(steps[1:] > steps[:-1]) or np.isnan(steps).all():
        return readings
    words = np.ascontiguousarray(readings).view(np.uint64).reshape(len(readings), -1)[:, 1:]
    mixed = words ^ (words >> np.uint64(32))
    keys = mixed @ np.array([0x9E3779B97F4A7C15, 0xC2B2AE3D27D4EB4F, 0x165667B19E3779F9], np.uint64)
    kept = np.isnan(steps)
    kept[np.unique(keys, return_index=True)[1]] = True
    # A number that comes before the first step is the setting of that name.
    kept[: np.isnan(steps).argmin()] = False
    return readings[kept]


def _filled(numbers: Floats) -> Floats:
    """Each NaN takes the number before it."""
    missing = np.isnan(numbers)
    if not missing.any():
        return numbers
    return np.nan_to_num(numbers[np.maximum.accumulate(np.where(missing, 0, np.arange(len(numbers))))])


def _place(curves: list[Readings]) -> tuple[Axis, list[Floats]]:
    if all(np.isnan(each["step"]).all() for each in curves):
        if all(np.isnan(each["epoch"]).all() for each in curves):
            return "reading", [np.arange(1.0, len(each) + 1) for each in curves]
        return "epoch", [_filled(each["epoch"]) for each in curves]
    steps = [_filled(each["step"]) for each in curves]
    if not any(np.any((np.diff(each["epoch"]) > 0) & (np.diff(each["step"]) <= 0)) for each in curves):
        return "step", steps
    epochs = [np.floor(_filled(each["epoch"])) for each in curves]
    first = min(each.min() for each in epochs)
    strides = np.diff(steps[0])
    stride = np.median(strides[strides > 0]) if np.any(strides > 0) else 1
    period = max(each.max() for each in steps) - min(each.min() for each in steps) + stride
    return "step across epochs", [(e - first) * period + s for e, s in zip(epochs, steps, strict=True)]


def assemble(name: str, kind: Kind, by_rank: Mapping[int | None, list[Readings]], sampled: bool) -> Metric:
    """`by_rank` has, for each rank, its readings in each log."""
    has_steps = any(not np.isnan(each["step"]).all() for sources in by_rank.values() for each in sources)
    curves: dict[int | None, Readings] = {}
    for rank in sorted(by_rank, key=lambda rank: (rank is None, rank)):
        sources = [each for each in by_rank[rank] if not has_steps or not np.isnan(each["step"]).all()]
        others = list(curves.values()) if rank is None else []
        if sources and (kept := _without_echoes(sources, others, sampled)):
            curves[rank] = _without_repeats(kept[0] if len(kept) == 1 else np.concatenate(kept))
    axis, positions = _place(list(curves.values()))
    series = tuple(Series(rank, x, each) for (rank, each), x in zip(curves.items(), positions, strict=True))
    return Metric(name=name, kind=kind, axis=axis, series=series, sampled=sampled)
