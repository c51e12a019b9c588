"""A set of lines that can be asked about millions of ids at once."""

from collections.abc import Sequence, Sized

import numpy as np
from numpy.typing import NDArray

from ..index.line_ids import INDEX_BITS, INDEX_MASK, LineIds


class LineSet:
    """A flag for each line of a run. One thread changes it; any may ask."""

    def __init__(self, logs: Sequence[Sized] = ()) -> None:
        self._table = np.zeros(1, np.int64), np.zeros(1, np.int64), np.zeros(1, np.bool_)
        self.fit(logs)

    def fit(self, logs: Sequence[Sized]) -> None:
        """Make room for the lines of these logs."""
        starts, rooms, flags = self._table
        lengths = np.array([*map(len, logs), 0], np.int64)
        if len(lengths) == len(rooms) and (lengths <= rooms).all():
            return
        new_rooms = lengths + lengths // 2 + 1024
        # Each log has a last flag that stays unset, as do all those of the log after the last.
        new_starts = np.cumsum(new_rooms + 1) - new_rooms - 1
        new_flags = np.zeros(int(new_starts[-1] + new_rooms[-1]) + 1, np.bool_)
        members = np.flatnonzero(flags)
        owners = np.searchsorted(starts, members, "right") - 1
        new_flags[members - starts[owners] + new_starts[owners]] = True
        self._table = new_starts, new_rooms, new_flags

    def put(self, line_ids: LineIds, member: bool = True) -> None:
        starts, _, flags = self._table
        flags[starts[line_ids >> INDEX_BITS] + (line_ids & INDEX_MASK)] = member

    def contains(self, line_ids: LineIds) -> NDArray[np.bool_]:
        starts, rooms, flags = self._table
        logs = line_ids >> INDEX_BITS
        places = np.minimum(line_ids & INDEX_MASK, rooms.take(logs, mode="clip"))
        places += starts.take(logs, mode="clip")
        found: NDArray[np.bool_] = flags.take(places)
        return found

    def __contains__(self, line_id: int) -> bool:
        return bool(self.contains(np.array([line_id]))[0])
