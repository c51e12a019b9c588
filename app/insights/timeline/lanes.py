"""Which lane of a timeline a line belongs to, and where on it the line lies."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...base.phrases import Phrase
from ...diagnosis.model import Identity
from ...parsers.lines.blocks import Indexes
from ...runs.snapshot import Snapshot
from ..scanning import judged_lines

CHUNK_LINES = 1 << 19


class Lane(NamedTuple):
    """A rank; failing that a label, such as "launcher"; failing that a process; or all other lines."""

    rank: int | None = None
    label: str | None = None
    pid: int | None = None

    @classmethod
    def of(cls, identity: Identity) -> "Lane":
        if identity.rank is not None:
            return cls(identity.rank)
        return cls(label=identity.label) if identity.label else cls(pid=identity.pid)

    @property
    def name(self) -> str:
        if self.rank is not None:
            return str(self.rank)
        if self.label == "launcher":
            return Phrase("Launcher")
        return self.label or (Phrase("other") if self.pid is None else f"pid {self.pid}")

    @property
    def order(self) -> tuple[bool, int, bool, str, int]:
        return self.rank is None, self.rank or 0, self == Lane(), self.label or "", self.pid or 0


def lanes_of_writers(snapshot: Snapshot) -> list[dict[int, Lane]]:
    identify = snapshot.diagnosis.identify
    return [
        {writer: Lane.of(identify(log.name, *log.writers[writer])) for writer in log.writer_counts}
        for log in snapshot.logs
    ]


def _has_times(snapshot: Snapshot, number: int, lines: range) -> bool:
    times = snapshot.logs[number].times
    return bool(lines and len(times) and times[lines[-1]])


def positions_of(snapshot: Snapshot, number: int, lines: Indexes, timed: bool) -> NDArray[np.int64]:
    if timed:
        return snapshot.timebase.of_lines(number, lines)
    return lines - judged_lines(snapshot, snapshot.logs[number]).start


def placed_lines(snapshot: Snapshot, timed: bool) -> dict[int, range]:
    """Each log's lines that have a place. A stack dump has no time, nor a reason to be a lane's end."""
    spans = {number: judged_lines(snapshot, log) for number, log in enumerate(snapshot.logs)}
    return {n: lines for n, lines in spans.items() if (_has_times(snapshot, n, lines) if timed else lines)}


def _first_timed(snapshot: Snapshot, number: int, lines: range) -> int:
    """A later attempt's untimed first lines have inherited the last time of the one before."""
    times = snapshot.logs[number].times
    inherited = times[lines.start - 1] if lines.start else 0
    return min(lines[-1], max(lines.start, int(np.searchsorted(times, inherited, side="right"))))


def extents_of(snapshot: Snapshot, spans: dict[int, range], timed: bool) -> dict[int, tuple[int, int]]:
    extents = {}
    for number, lines in spans.items():
        ends = np.array([_first_timed(snapshot, number, lines) if timed else lines[0], lines[-1]])
        first, last = positions_of(snapshot, number, ends, timed).tolist()
        extents[number] = first, last
    return extents


def is_told_by_time(snapshot: Snapshot, owners: list[dict[int, Lane]]) -> bool:
    """A launcher's times say nothing of ranks whose own lines have none."""
    ranked = {n for n, lanes in enumerate(owners) if any(lane.rank is not None for lane in lanes.values())}
    extents = extents_of(snapshot, placed_lines(snapshot, True), True)
    return any(first < last for number, (first, last) in extents.items() if number in ranked or not ranked)
