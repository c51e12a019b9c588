"""One line for a job's metric, whatever its ranks."""

from typing import NamedTuple

import numpy as np

from ...runs.snapshot import Snapshot
from ..metrics.reader import read_loss
from ..metrics.series import Floats, Metric

_SMALL_CURVE_BYTES, _SMALL_CURVE_POINTS = 1 << 20, 40


class JobCurve(NamedTuple):
    x: Floats
    values: Floats

    def last_point(self) -> tuple[float, float] | None:
        """The last that is a number."""
        finite = np.flatnonzero(np.isfinite(self.values))
        return (float(self.x[finite[-1]]), float(self.values[finite[-1]])) if len(finite) else None


def mean_curve(metric: Metric, most_points: int) -> JobCurve:
    """The mean over ranks, and over neighbouring steps where there are too many. A NaN stays one."""
    x = np.concatenate([series.x for series in metric.series])
    values = np.concatenate([series.values for series in metric.series])
    steps, places = np.unique(x, return_inverse=True)
    buckets = places * min(most_points, len(steps)) // len(steps)
    counts = np.bincount(buckets)
    return JobCurve(np.bincount(buckets, x) / counts, np.bincount(buckets, values) / counts)


def small_loss_curve(snapshot: Snapshot) -> tuple[float, ...]:
    """A few dozen values of the loss, from a sample of the lines; none if it prints no loss."""
    loss = read_loss(snapshot, _SMALL_CURVE_BYTES) if snapshot.logs else None
    return tuple(mean_curve(loss, _SMALL_CURVE_POINTS).values.tolist()) if loss and loss.series else ()
