"""A timeline as pixels and ticks, for any number of lanes in any height."""

import math

import numpy as np
from numpy.typing import NDArray

from ...parsers.lines.clock import DAY, SECOND
from ...parsers.lines.formats import Level
from ..scales import whole_step
from .builder import Timeline

EMPTY, QUIET, LEAST_ACTIVE, MOST_ACTIVE, WARNED, ERRED = 0, 1, 2, 5, 6, 7
"""What a pixel shows. A quiet lane has written before and will again."""

_ROOMY_LANE, _THICKEST_BAR, _PIXELS_A_BIN = 5, 16, 4
_CLOCK_STEPS = [
    *(step * 1000 for step in (1, 2, 5, 10, 20, 50, 100, 200, 500)),
    *(step * unit * SECOND for unit in (1, 60) for step in (1, 2, 3, 5, 10, 15, 30)),
    *(step * 3600 * SECOND for step in (1, 2, 3, 6, 12)),
    DAY,
]


def paint_lanes(timeline: Timeline, lanes: range, width: int, height: int) -> NDArray[np.uint8]:
    """Rows of pixels, at most `width` wide. Lanes and bins that share a pixel show the worst of them."""
    counts, levels = timeline.counts[lanes.start : lanes.stop], timeline.levels[lanes.start : lanes.stop]
    for axis, room in ((0, height), (1, max(1, width // _PIXELS_A_BIN))):
        if counts.shape[axis] > room:
            cuts = np.arange(room) * counts.shape[axis] // room
            sizes = np.diff(cuts, append=counts.shape[axis])
            counts = np.add.reduceat(counts, cuts, axis) / np.expand_dims(sizes, 1 - axis)
            levels = np.maximum.reduceat(levels, cuts, axis)
    wrote = counts > 0
    alive = np.logical_or.accumulate(wrote, 1) & np.logical_or.accumulate(wrote[:, ::-1], 1)[:, ::-1]
    usual = np.median(counts[wrote]) if wrote.any() else 1
    shades = np.digitize(counts / usual, (0.25, 0.6, 2)) + LEAST_ACTIVE
    activity = np.where(wrote, shades, alive * QUIET).astype(np.uint8)
    trouble = np.where(levels >= Level.ERROR, ERRED, np.where(levels >= Level.WARNING, WARNED, activity))
    rows = len(activity)
    row_of = np.arange(height) * rows // height
    pitch = height / rows
    if pitch < _ROOMY_LANE:
        # Warnings that every rank prints all the time would hide all else, so only errors are solid.
        common = (trouble == WARNED).sum() > wrote.sum() // 2
        return np.where((trouble == WARNED) & common, activity, trouble).astype(np.uint8)[row_of]
    bar = min(_THICKEST_BAR, pitch * 0.75)
    within = (np.arange(height) + 0.5 - (row_of + 0.5) * pitch) / bar + 0.5
    flagged = (within[:, None] < 0.4) | (trouble[row_of] == ERRED)
    pixels = np.where(flagged, trouble[row_of], activity[row_of]).astype(np.uint8)
    pixels[(within < 0) | (within >= 1)] = EMPTY
    return pixels


def ticks(timeline: Timeline, start: float, stop: float, most: int) -> list[tuple[int, str]]:
    least = (stop - start) / max(1, most)
    if not timeline.timed:
        step = whole_step(least)
        return [(n - 1, str(n)) for n in range(math.ceil(start / step) * step, int(stop) + 1, step) if n > 0]
    step = next((each for each in _CLOCK_STEPS if each >= least), whole_step(least / DAY) * DAY)
    times = range(math.ceil(start / step) * step, int(stop) + 1, step)
    return [(time, timeline.describe(time, precise=step < SECOND)) for time in times]
