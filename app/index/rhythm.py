"""How long a run may be quiet before that is unusual for it."""

from collections import deque
from collections.abc import Mapping, Sequence

import numpy as np

from ..parsers.lines.clock import SECOND
from .log import Log

SHORTEST_STALL_SECONDS = 15.0
"""File systems and buffers alone can hold lines back for nearly this long."""
_TIMES_THE_USUAL_PAUSE, _TIMES_THE_LONGEST_PAUSE = 20, 3
_FEWEST_PAUSES = 8
_RECENT_LINES = 1 << 18


def pauses_in(logs: Sequence[Log], attempt_lines: Mapping[str, range]) -> list[float]:
    """The seconds between the recent timed lines of the log that says most."""
    spans = [(log, attempt_lines.get(log.name, range(1, 1)).start - 1) for log in logs if len(log.times)]
    if not spans:
        return []
    log, start = max(spans, key=lambda span: len(span[0]) - span[1])
    times = log.times[max(0, start, len(log) - _RECENT_LINES) :]
    steps = np.diff(times[times > 0])
    seconds: list[float] = (steps[steps > 0] / SECOND).tolist()
    return seconds


class Rhythm:
    """The usual pauses of a run: between its lines' times, and their arrivals, which covers buffering."""

    def __init__(self) -> None:
        self.last_growth: float | None = None
        self._pauses: deque[float] = deque(maxlen=256)
        self._longest = 0.0

    def learn(self, pauses: Sequence[float]) -> None:
        self._pauses.extend(pauses[-256:])
        self._longest = max(self._longest, max(pauses, default=0.0))

    def grew(self, now: float, pause_is_usual: bool = True) -> None:
        if self.last_growth is not None and pause_is_usual:
            self.learn([now - self.last_growth])
        self.last_growth = now

    def patience(self) -> float | None:
        """The longest silence that is still usual, in seconds; None until the run has shown a rhythm."""
        if len(self._pauses) < _FEWEST_PAUSES:
            return None
        usual = sorted(self._pauses)[len(self._pauses) // 2]
        return max(
            SHORTEST_STALL_SECONDS, _TIMES_THE_USUAL_PAUSE * usual, _TIMES_THE_LONGEST_PAUSE * self._longest
        )

    def stalled_seconds(self, now: float) -> float | None:
        """A run that was never seen to move is over or stuck, and its silence cannot tell which."""
        if self.last_growth is None or now - self.last_growth < SHORTEST_STALL_SECONDS:
            return None
        patience = self.patience()
        return now - self.last_growth if patience and now - self.last_growth > patience else None
