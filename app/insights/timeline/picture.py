"""A timeline as pixels and ticks, for any number of lanes in any height."""

import math

import numpy as np
from numpy.typing import NDArray

from ...parsers.lines.formats import Level
from ..scales import clock_ticks, whole_step
from .builder import Timeline

EMPTY, QUIET, USUAL, ACTIVE, USUAL_WARNING, ODD_SILENCE, WARNED, ERRED = range(8)
"""What a pixel shows. A quiet lane has written before and will again."""

_ROOMY_LANE, _THICKEST_BAR, _PIXELS_A_BIN = 5, 16, 4
_CROWD = 16
_RARE, _MANY = 0.02, 0.25
"""Shares: of a lane's bins, and of the lanes."""
_FLUKES = 1e-3
"""How many silences in a picture may be marked by chance."""


def is_crowded(timeline: Timeline) -> bool:
    return len(timeline.lanes) > _CROWD


def _odd_silences(wrote: NDArray[np.bool_], expected: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Find the silences that are too long to be chance, given how many other ranks wrote meanwhile."""
    silent = expected & ~wrote
    surprise = -np.log(np.maximum(silent.sum(0), 1) / np.maximum(expected.sum(0), 1))
    # Each unbroken silence gets a number of its own.
    begins = silent & ~np.pad(silent, ((0, 0), (1, 0)))[:, :-1]
    numbers = np.cumsum(begins).reshape(silent.shape)
    totals = np.bincount(numbers.ravel(), (silent * surprise).ravel())
    return np.asarray(silent & (totals[numbers] > np.log(silent.size / _FLUKES)))


def _cells(timeline: Timeline, width: int) -> NDArray[np.uint8]:
    """Say what each lane shows in each bin. In a crowd of lanes, what most of them do recedes."""
    bins = timeline.counts.shape[1]
    room = min(bins, max(1, width // _PIXELS_A_BIN))
    cuts = np.arange(room) * bins // room
    wrote = np.add.reduceat(timeline.counts, cuts, 1) > 0
    levels = np.maximum.reduceat(timeline.levels, cuts, 1)
    has_begun = np.logical_or.accumulate(wrote, 1)
    alive = has_begun & np.logical_or.accumulate(wrote[:, ::-1], 1)[:, ::-1]
    warned, erred = levels == Level.WARNING, levels >= Level.ERROR
    cells = np.where(wrote, ACTIVE, alive * QUIET)
    if is_crowded(timeline):
        is_rank = np.array([lane.rank is not None for lane in timeline.lanes])[:, None]
        expected = has_begun & is_rank
        followers = [mark.lane for mark in timeline.marks if mark.role in ("victim", "stopped")]
        expected[followers] &= alive[followers]  # Their last silence is explained.
        cells = np.where(_odd_silences(wrote, expected), ODD_SILENCE, alive * USUAL)
        # A warning is news on a lane that has many more of them than the usual lane.
        counts = warned.sum(1)
        usual = np.median(counts)
        cells[warned] = USUAL_WARNING if usual < room * _RARE else USUAL
        warned &= (counts > 2 * usual + 3 * np.sqrt(usual))[:, None]
        if erred.any(1).mean() > _MANY:
            cells[erred], erred = USUAL_WARNING, np.zeros_like(erred)
    return np.where(erred, ERRED, np.where(warned, WARNED, cells)).astype(np.uint8)


def paint_lanes(timeline: Timeline, lanes: range, width: int, height: int) -> NDArray[np.uint8]:
    """Paint some lanes as `height` rows of pixels, at most `width` wide."""
    cells = _cells(timeline, width)[lanes.start : lanes.stop]
    if len(cells) > height:
        # Lanes that share a pixel show the most telling of them.
        cells = np.maximum.reduceat(cells, np.arange(height) * len(cells) // height)
    row_of = np.arange(height) * len(cells) // height
    pitch, pixels = height / len(cells), cells[row_of]
    if pitch < _ROOMY_LANE:
        # One pixel would hardly be seen, so an odd lane also takes the rows beside it.
        odd = np.pad(np.where(np.isin(pixels, (ODD_SILENCE, WARNED, ERRED)), pixels, EMPTY), ((1, 1), (0, 0)))
        return np.asarray(np.maximum.reduce([pixels, odd[:-2], odd[2:]]), np.uint8)
    bar = min(_THICKEST_BAR, pitch * 0.75)
    within = (np.arange(height) + 0.5 - (row_of + 0.5) * pitch) / bar + 0.5
    is_warning = np.isin(pixels, (USUAL_WARNING, WARNED))
    pixels[is_warning & (within[:, None] >= 0.4)] = USUAL if is_crowded(timeline) else ACTIVE
    pixels[(within < 0) | (within >= 1)] = EMPTY
    return pixels


def ticks(timeline: Timeline, start: float, stop: float, most: int) -> list[tuple[int, str]]:
    if not timeline.timed:
        step = whole_step((stop - start) / max(1, most))
        return [(n - 1, str(n)) for n in range(math.ceil(start / step) * step, int(stop) + 1, step) if n > 0]
    return clock_ticks(start, stop, most)
