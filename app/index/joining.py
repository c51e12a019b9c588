"""Join lines of many logs into one text, without making an object of each line."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from ..parsers.lines.blocks import Bytes, Indexes
from .line_ids import INDEX_BITS, INDEX_MASK, LineIds
from .log import Log

_SPARSEST = 4
"""Lines are read with all that lies between them, if that is at most this many times as much."""


def join_lines(logs: Sequence[Log], line_ids: LineIds) -> memoryview | None:
    """The lines with their newlines. Within a log they must ascend.

    None if they lie far apart or in several files, or have left the disk: read those one by one.
    """
    sources, lengths = np.empty(len(line_ids), np.int64), np.empty(len(line_ids), np.int64)
    texts, used = [], 0
    for number, places in _group(line_ids >> INDEX_BITS):
        log, lines = logs[number], line_ids[places] & INDEX_MASK
        starts, ends = log.offsets(lines), log.offsets(lines + 1)
        start, end = int(starts[0]), int(ends[-1])
        is_sparse = end - start > _SPARSEST * (ends - starts).sum()
        if is_sparse or any(lines[0] < seam <= lines[-1] for seam in log.seams):
            return None
        (text,) = log.reader.read([(start, end)])
        if text is None or len(text) != end - start:
            return None
        if not text.endswith(b"\n"):
            text, ends[-1] = text + b"\n", end + 1
        sources[places], lengths[places] = starts + (used - start), ends - starts
        texts.append(text)
        used += len(text)
    return _gather(np.frombuffer(b"".join(texts), np.uint8), sources, lengths).data


def _group(values: Indexes) -> list[tuple[int, Indexes]]:
    """Each value with its places. numpy sorts 16-bit values by radix, which is many times faster."""
    order = np.argsort(values.astype(np.uint16) if values.max() < 1 << 16 else values, kind="stable")
    ordered = values[order]
    cuts = [0, *(np.flatnonzero(ordered[1:] != ordered[:-1]) + 1).tolist(), len(order)]
    return [(int(ordered[first]), order[first:last]) for first, last in pairwise(cuts)]


def _gather(data: Bytes, sources: Indexes, lengths: Indexes) -> Bytes:
    """Copy all the lines of one length at a time, each as a single wide element."""
    targets = np.cumsum(lengths) - lengths
    joined = np.empty(targets[-1] + lengths[-1], np.uint8)
    for length, places in _group(lengths):
        _windows(joined, length)[targets[places]] = _windows(data, length)[sources[places]]
    return joined


def _windows(data: Bytes, width: int) -> NDArray[np.void]:
    return np.ndarray(len(data) - width + 1, f"V{width}", data, strides=(1,))
