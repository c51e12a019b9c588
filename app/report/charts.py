"""Reduce the timeline and the loss to what a page can show."""

import math
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from ..base.phrases import Phrase
from ..base.ranges import describe_ranges
from ..insights.metrics.reader import read_loss
from ..insights.timeline.builder import Lane, Timeline, build_timeline
from ..parsers.lines.formats import Level
from ..runs.snapshot import Snapshot
from .model import Curve, LossChart, TimelineChart, TimelineLane, TimelineMark

_MOST_LANES, _CELLS, _TICKS = 24, 160, 5
_MOST_CURVES, _BUCKETS = 16, 120


def _lane_groups(lanes: Sequence[Lane], suspect: int | None) -> list[range]:
    """Group neighbouring ranks into lanes when there are many. The suspect always has its own."""
    size = math.ceil(len(lanes) / _MOST_LANES)
    cuts = {*range(0, len(lanes), size), len(lanes)}
    unranked = [row for row, lane in enumerate(lanes) if lane.rank is None]
    cuts.update(unranked[:2])
    for row, lane in enumerate(lanes):
        if suspect is not None and lane.rank == suspect:
            cuts.update((row, row + 1))
    return [range(first, stop) for first, stop in pairwise(sorted(cuts))]


def _lane(timeline: Timeline, rows: range) -> TimelineLane:
    levels = timeline.levels[rows.start : rows.stop].max(axis=0)
    active = timeline.counts[rows.start : rows.stop].any(axis=0)
    cells = np.select([levels > Level.WARNING, levels == Level.WARNING, active], [3, 2, 1])
    merged = np.maximum.reduceat(cells, np.arange(_CELLS) * len(cells) // _CELLS)
    span = max(1, timeline.stop - timeline.start)
    marks = {}
    for mark in timeline.marks:
        if mark.lane in rows:
            at = min(1.0, max(0.0, (mark.position - timeline.start) / span))
            marks[round(at * _CELLS), mark.role] = TimelineMark(
                at=round(at, 4), role=mark.role, text=mark.text, is_first_failure=mark.is_first_failure
            )
    lanes = timeline.lanes[rows.start : rows.stop]
    ranks = describe_ranges(lane.rank for lane in lanes if lane.rank is not None)
    name = ranks or (lanes[0].name if len(lanes) == 1 else Phrase("{count} others", count=len(lanes)))
    return TimelineLane(name=name, cells=tuple(merged.tolist()), marks=tuple(marks.values()))


def chart_timeline(snapshot: Snapshot, suspect: int | None) -> TimelineChart | None:
    timeline = build_timeline(snapshot)
    if not timeline.lanes or not timeline.counts.any():
        return None
    ticks = np.linspace(timeline.start, timeline.stop - 1, _TICKS).tolist()
    return TimelineChart(
        timed=timeline.timed,
        ticks=tuple(map(timeline.describe, ticks)),
        lanes=tuple(_lane(timeline, rows) for rows in _lane_groups(timeline.lanes, suspect)),
    )


def chart_loss(snapshot: Snapshot, suspect: int | None) -> LossChart | None:
    metric = read_loss(snapshot)
    if metric is None or not metric.series:
        return None
    broken = metric.first_not_finite[0] if metric.first_not_finite else None
    wanted = {suspect, broken.rank} if broken else {suspect}
    stride = math.ceil(len(metric.series) / _MOST_CURVES)
    chosen = [each for place, each in enumerate(metric.series) if place % stride == 0 or each.rank in wanted]
    return LossChart(
        name=metric.name,
        axis=metric.axis,
        sampled=metric.sampled,
        curves=tuple(
            Curve(
                rank=series.rank,
                x=tuple(series.x.tolist()),
                values=tuple(value if math.isfinite(value) else None for value in series.values.tolist()),
            )
            for series in (each.reduced(_BUCKETS) for each in chosen)
        ),
        curves_total=len(metric.series),
        first_not_finite=broken.x if broken else None,
    )
