"""How long a job may be silent before we warn, and before we call it stalled."""

from dataclasses import dataclass
from itertools import pairwise

from ..base.progress import Progress
from ..diagnosis.model import Diagnosis
from ..parsers.lines.clock import SECOND
from .observing import Observations

STALL_SECONDS = 600.0
_WATCHED_PATIENCE_SECONDS, _PATIENCE_SECONDS = 30.0, 300.0
"""Buffers hold lines back for minutes, and only a watch sees for how long."""
_WARN_AT_PAUSES, _STALL_AT_PAUSES = 2, 3
_PHASE_ALLOWANCE = 3
"""How many times longer a job may be silent when it is starting, saving, evaluating and so on."""


@dataclass(frozen=True, kw_only=True)
class Silence:
    seconds: float = 0.0
    """Since a log last grew."""
    longest_pause: float = 0.0
    """That the job came back from."""
    watched: bool = False
    """Its lines have been seen to arrive."""
    stall_after: float | None = None
    """The user's limit, which overrules what the pauses suggest."""

    def stall_limit(self, progress: Progress) -> float:
        allowance = _PHASE_ALLOWANCE if _is_between_steps(progress) else 1
        if self.stall_after is not None:
            return self.stall_after * allowance
        return max(STALL_SECONDS * allowance, _STALL_AT_PAUSES * self.longest_pause)

    def patience(self, progress: Progress) -> float:
        """A longer silence gives concern. It is always short of a stall."""
        least = _WATCHED_PATIENCE_SECONDS if self.watched else _PATIENCE_SECONDS
        least = STALL_SECONDS if _is_between_steps(progress) else least
        usual = max(least, _WARN_AT_PAUSES * self.longest_pause)
        return min(usual, self.stall_limit(progress) * _WARN_AT_PAUSES / _STALL_AT_PAUSES)

    def is_unusual(self, progress: Progress) -> bool:
        return self.seconds > self.patience(progress)

    def is_stall(self, progress: Progress) -> bool:
        return self.seconds > self.stall_limit(progress)


def _is_between_steps(progress: Progress) -> bool:
    """The job is starting, or has said that it is doing something else."""
    return progress.phase is not None or not (progress.step or progress.epoch)


def signs_of_life(diagnosis: Diagnosis) -> set[str]:
    """The logs whose growth shows that the job moves. A launcher's own goes on growing beside a stuck job."""
    return {file for (file, _, _), owner in diagnosis.owners.items() if owner.label != "launcher"}


def longest_pause(seen: Observations) -> float:
    """In seconds, between timed lines that are known to follow each other, in the furthest rank's log."""
    course = seen.furthest
    lines = next((log.lines for log in seen.logs if course and log.file == course.file), [])
    longest, clock = 0, None
    for before, line in pairwise(lines):
        clock = before.prefix.stamp.clock if before.prefix.stamp else clock
        if line.number != before.number + 1:
            clock = None
        elif clock is not None and line.prefix.stamp:
            longest = max(longest, line.prefix.stamp.clock - clock)
    return longest / SECOND
