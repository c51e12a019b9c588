"""Measure the silences of a run that is tailed."""

import time
from collections.abc import Mapping, Sequence

import numpy as np

from ..base.progress import Progress
from ..diagnosis.model import Diagnosis
from ..index.log import Log
from ..parsers.lines.clock import SECOND
from ..progress.silence import Silence, signs_of_life

_FEWEST_ARRIVALS = 8
"""After this many, we know how long the job's buffers hold lines back."""
_RECENT_LINES = 1 << 18
_LOOK_SECONDS = 10.0
"""How long we must have been able to read before we say that nothing comes: a file's time may be wrong."""


class Pulse:
    """Times are those of the tail's monotonic clock."""

    def __init__(self, first: Silence, now: float, is_awaited: bool) -> None:
        """Unless more output `is_awaited`, logs that are never seen to move may be an old job's."""
        self._stall_after, self._is_awaited = first.stall_after, is_awaited
        self._last_growth, self._in_sight_since = now - first.seconds, now
        self._longest_pause = first.longest_pause
        self._arrivals = 0

    @property
    def has_moved(self) -> bool:
        return self._arrivals > 0

    def note_growth(self, now: float, files: Sequence[str], diagnosis: Diagnosis) -> None:
        known = {file for file, _, _ in diagnosis.owners}
        telling = signs_of_life(diagnosis)
        if telling and all(file in known and file not in telling for file in files):
            return
        # The wait for a restart is no pause of the job's, and neither is a time when we could not see.
        if self.has_moved and diagnosis.verdict.outcome != "failed" and not diagnosis.verdict.finished:
            pause = now - max(self._last_growth, self._in_sight_since)
            self._longest_pause = max(self._longest_pause, pause)
        self._last_growth, self._arrivals = now, self._arrivals + 1

    def lost_sight(self, now: float) -> None:
        """Some log cannot be read, which is never a stall."""
        self._in_sight_since = now

    def silence(self, now: float) -> Silence:
        return Silence(
            seconds=now - self._last_growth,
            longest_pause=self._longest_pause,
            watched=self._arrivals >= _FEWEST_ARRIVALS,
            stall_after=self._stall_after,
        )

    def has_stalled(self, now: float, progress: Progress) -> bool:
        is_awaited = self.has_moved or self._is_awaited
        silence = self.silence(now)
        has_looked = now - self._in_sight_since > min(_LOOK_SECONDS, silence.stall_limit(progress))
        return is_awaited and has_looked and progress.state != "finished" and silence.is_stall(progress)


def silence_at_opening(logs: Sequence[Log], diagnosis: Diagnosis, stall_after: float | None) -> Silence:
    """By the files' own times, and the times in their lines."""
    modified = diagnosis.verdict.progress.last_modified
    return Silence(
        seconds=max(0.0, time.time() - modified) if modified else 0.0,
        longest_pause=_longest_written_pause(logs, diagnosis.attempt_lines),
        stall_after=stall_after,
    )


def _longest_written_pause(logs: Sequence[Log], attempt_lines: Mapping[str, range]) -> float:
    """In seconds, between the recent timed lines of the log that says most."""
    spans = [(log, attempt_lines.get(log.name, range(1, 1)).start - 1) for log in logs if len(log.times)]
    if not spans:
        return 0.0
    log, start = max(spans, key=lambda span: len(span[0]) - span[1])
    times = log.times[max(0, start, len(log) - _RECENT_LINES) :]
    return float(np.diff(times[times > 0]).max(initial=0)) / SECOND
