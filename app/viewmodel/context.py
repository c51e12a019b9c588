"""The lines around a hit."""

from collections.abc import Hashable

import numpy as np

from ..index.line_ids import make_id, split_id
from ..runs.snapshot import Snapshot

CONTEXT_REACH = 1000
"""How many lines of a shared file are looked through, each way, for those of one stream."""


def with_context(snapshot: Snapshot, line_id: int, count: int) -> list[int]:
    """A line between those that its own stream wrote before and after it."""
    number, index = split_id(line_id)
    log, start = snapshot.logs[number], max(0, index - CONTEXT_REACH)
    if not count:
        return [line_id]
    tag, near = log.writers[log.writer_numbers[index]].tag, log.writer_numbers[start : index + CONTEXT_REACH]
    own = [writer for writer in np.unique(near).tolist() if log.writers[writer].tag == tag]
    lines = np.flatnonzero(np.isin(near, own)) + start
    at = int(lines.searchsorted(index))
    return [make_id(number, each) for each in lines[max(0, at - count) : at + count + 1].tolist()]


def stream_of(snapshot: Snapshot, line_id: int) -> Hashable:
    """The same value for the lines that one process wrote to one file."""
    number, index = split_id(line_id)
    log = snapshot.logs[number]
    return number, log.writers[log.writer_numbers[index]].tag
