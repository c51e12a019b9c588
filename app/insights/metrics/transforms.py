"""Other ways to look at a metric's curves: smoothed, averaged over ranks, or against time."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...index.line_ids import split_by_log
from ...parsers.lines.clock import SECOND
from ...runs.snapshot import Snapshot
from .series import Floats, Metric, Series


def _with_values(series: Series, values: Floats) -> Series:
    readings = series.readings.copy()
    readings["value"] = values
    return replace(series, readings=readings)


def _turns(series: Series) -> Floats:
    """For each reading, how often the count has begun anew before it, as it does at a restart."""
    return np.cumsum(np.diff(series.x, prepend=series.x[0]) < 0).astype(np.float64)


def smoothed(series: Series, width: int) -> Series:
    """Replace each value by the mean of the last `width`. NaN and infinity stay, and spread to no other."""
    means = []
    for values in np.split(series.values, np.flatnonzero(np.diff(series.x) < 0) + 1):
        finite = np.isfinite(values)
        window = np.ones(width)
        sums = np.convolve(np.where(finite, values / width, 0), window)[: len(values)]
        counts = np.convolve(finite, window)[: len(values)]
        means.append(np.where(finite, sums / np.maximum(counts, 1) * width, values))
    return _with_values(series, np.concatenate(means))


def mean_of(curves: Sequence[Series]) -> Series:
    """Average the finite values at each place. A mean links to the line of the first rank that has one."""
    x, turns = (np.concatenate(each) for each in zip(*((c.x, _turns(c)) for c in curves), strict=True))
    readings = np.concatenate([each.readings for each in curves])
    order = np.lexsort((x, turns))
    firsts = np.flatnonzero(
        (np.diff(x[order], prepend=np.nan) != 0) | (np.diff(turns[order], prepend=-1) != 0)
    )
    values = readings["value"][order]
    finite = np.isfinite(values)
    counts = np.add.reduceat(finite.astype(np.int64), firsts)
    with np.errstate(over="ignore"):
        means = np.add.reduceat(np.where(finite, values, 0), firsts) / np.maximum(counts, 1)
    series = Series(None, x[order[firsts]], readings[order[firsts]])
    return _with_values(series, np.where(counts > 0, means, values[firsts]))


def has_times(metric: Metric, snapshot: Snapshot) -> bool:
    """Whether the last reading of every curve has a time."""
    last_lines = np.array([each.readings["line_id"][-1] for each in metric.series], np.int64)
    logs = ((snapshot.logs[number].times, lines) for number, _, lines in split_by_log(last_lines))
    return bool(metric.series) and all(len(times) and times[lines].all() for times, lines in logs)


def against_time(series: Series, snapshot: Snapshot) -> Series:
    """Place each reading at its line's time, in seconds on the snapshot's timebase."""
    x = np.empty(len(series.x))
    for number, places, lines in split_by_log(series.readings["line_id"].astype(np.int64)):
        x[places] = snapshot.timebase.of_lines(number, lines) / SECOND
    return replace(series, x=x)
