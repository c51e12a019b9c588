"""A line's id names its log and its place there. Unlike a row, it survives filters, folds and growth."""

import itertools
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

LineIds = NDArray[np.int64]
INDEX_BITS = 40
INDEX_MASK = (1 << INDEX_BITS) - 1


def make_id(log_number: int, line_index: int) -> int:
    return log_number << INDEX_BITS | line_index


def split_id(line_id: int) -> tuple[int, int]:
    return int(line_id) >> INDEX_BITS, int(line_id) & INDEX_MASK


def split_by_log(line_ids: LineIds) -> Iterator[tuple[int, NDArray[np.int64], NDArray[np.int64]]]:
    """For each log: its number, the places of its ids, and their line indexes, ascending."""
    order = np.argsort(line_ids, kind="stable")
    ordered = line_ids[order]
    cuts = [0, *(np.flatnonzero(np.diff(ordered >> INDEX_BITS)) + 1).tolist(), len(order)]
    for first, last in itertools.pairwise(cuts):
        if first < last:
            yield int(ordered[first]) >> INDEX_BITS, order[first:last], ordered[first:last] & INDEX_MASK
