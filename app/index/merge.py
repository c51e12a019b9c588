"""Order the lines of many logs by time. Within a log, lines keep their order."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..parsers.lines.blocks import Indexes
from ..parsers.lines.clock import YEAR
from .line_ids import LineIds, make_id
from .log import Log

_SLICE_LINES = 1 << 16


class Timebase:
    """Puts the times of all logs on one clock: the same year, and the zones that the diagnosis found."""

    def __init__(self, logs: Sequence[Log], shifts: Mapping[str, int]) -> None:
        self._logs = logs
        ends = [int(log.times[-1]) if len(log.times) else 0 for log in logs]
        latest = max(ends, default=0)
        self.shifts = [
            round((latest - end) / YEAR) * YEAR + shifts.get(log.name, 0) if end else 0
            for log, end in zip(logs, ends, strict=True)
        ]
        self._untimed = [not end for end in ends]
        self.end = max((end + shift for end, shift in zip(ends, self.shifts, strict=True)), default=0)

    def of_lines(self, log_number: int, lines: Indexes) -> NDArray[np.int64]:
        """Lines before a log's first time get that time; a log with no times comes last."""
        if self._untimed[log_number]:
            return np.full(len(lines), self.end)
        times = self._logs[log_number].times
        found = times[lines]
        if len(found) and not found.min():
            np.maximum(found, times[np.searchsorted(times, 1)], out=found)
        found += self.shifts[log_number]
        return found

    def lines_before(self, log_number: int, times: NDArray[np.int64]) -> Indexes:
        """How many of a log's lines are earlier than each time."""
        log = self._logs[log_number]
        if self._untimed[log_number]:
            return np.where(times > self.end, len(log), 0)
        shifted = times - self.shifts[log_number]
        first = log.times[np.searchsorted(log.times, 1)]
        return np.where(shifted <= first, 0, np.searchsorted(log.times, shifted))


class Part(NamedTuple):
    """Some lines of one log."""

    log_number: int
    start: int
    stop: int
    chosen: NDArray[np.bool_] | None
    """Which of the lines from `start` to `stop`; None is all."""

    @classmethod
    def of_lines(cls, log_number: int, lines: Indexes) -> "Part":
        """`lines` ascend, and there is at least one."""
        chosen = np.zeros(lines[-1] + 1 - lines[0], np.bool_)
        chosen[lines - lines[0]] = True
        return cls(log_number, int(lines[0]), int(lines[-1]) + 1, chosen)

    def lines(self, start: int | None = None, stop: int | None = None) -> Indexes:
        """The chosen lines, or those of them from `start` to `stop`."""
        start, stop = self.start if start is None else start, self.stop if stop is None else stop
        if self.chosen is None:
            return np.arange(start, stop)
        return np.flatnonzero(self.chosen[start - self.start : stop - self.start]) + start


def merge(parts: Sequence[Part], timebase: Timebase) -> Iterator[LineIds]:
    """The ids in order, a slice of time at once, so that sorting needs little memory."""
    if len(parts) == 1:
        number, first, last, _ = parts[0]
        for start in range(first, last, _SLICE_LINES):
            yield parts[0].lines(start, min(last, start + _SLICE_LINES)) + make_id(number, 0)
        return
    total = sum(last - first for _, first, last, _ in parts)
    slice_lines = max(_SLICE_LINES, 1024 * len(parts))
    cuts = [[first, last] for _, first, last, _ in parts]
    if total > slice_lines:
        samples = np.concatenate(
            [timebase.of_lines(n, np.arange(first, last, 256)) for n, first, last, _ in parts]
        )
        borders = np.unique(np.sort(samples)[:: slice_lines // 256])
        cuts = [
            [first, *timebase.lines_before(n, borders).clip(first, last).tolist(), last]
            for n, first, last, _ in parts
        ]
    for step in range(len(cuts[0]) - 1 if cuts else 0):
        ids, times = [], []
        for part, cut in zip(parts, cuts, strict=True):
            if cut[step] < cut[step + 1]:
                lines = part.lines(cut[step], cut[step + 1])
                times.append(timebase.of_lines(part.log_number, lines))
                ids.append(lines + make_id(part.log_number, 0))
        if ids:
            yield np.concatenate(ids)[np.argsort(np.concatenate(times), kind="stable")]
