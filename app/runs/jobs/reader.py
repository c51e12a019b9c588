"""Read one job of many, a short turn at a time, and keep no more of it than its row needs."""

import os
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import NamedTuple

from ...base.errors import describe_error
from ...base.verdict import Verdict
from ...sources.catalog import nothing_to_read
from ...sources.jobs.job import FoundJob
from ..run import Run
from ..settling import settling_seconds
from ..snapshot import Snapshot


class JobDigest(NamedTuple):
    verdict: Verdict
    curve: tuple[float, ...] = ()
    """Its loss, as a few dozen values."""


Digester = Callable[[Snapshot], JobDigest]


@dataclass(frozen=True, kw_only=True)
class JobStatus:
    found: FoundJob
    modified: float = 0.0
    """When a log last grew, in seconds since 1970."""
    share_read: float = 0.0
    digest: JobDigest | None = None
    error: str | None = None
    settled: bool = False
    """It is over or stuck, and its verdict has stood long enough to act on."""

    @property
    def is_read(self) -> bool:
        return self.digest is not None or self.error is not None


class JobReader:
    """Use it from one thread at a time."""

    def __init__(
        self, found: FoundJob, open_run: Callable[[bool], Run], digester: Digester, follow_for: float
    ) -> None:
        """An unfinished job is followed until it has been silent for `follow_for` seconds.

        `open_run` is told whether the run will be followed.
        """
        self.status = JobStatus(found=found)
        self.found, self.size = found, 0
        self.has_unread = True
        self._open_run, self._digester, self._follow_for = open_run, digester, follow_for
        self._run: Run | None = None
        self._opening = False
        self._verdict: Verdict | None = None
        self._settles_at: float | None = None
        self.poll()

    @property
    def is_open(self) -> bool:
        return self._run is not None

    def close(self) -> None:
        if self._run:
            self._run.close()
        self._run = None

    def poll(self) -> None:
        """Look whether its files have changed."""
        size, modified = 0, 0.0
        for path in [log.path for log in self.found.logs] or self.found.paths:
            with suppress(OSError, ValueError):
                stat = os.stat(path)  # noqa: PTH116 - pathlib doubles the cost of polling
                size, modified = size + stat.st_size, max(modified, stat.st_mtime)
        if (size, modified) != (self.size, self.status.modified):
            self.size, self.has_unread = size, True
            self.status = replace(self.status, found=self.found, modified=modified)
        has_stood = self._settles_at is not None and time.monotonic() >= self._settles_at
        if self.status.is_read and not self.status.settled and (has_stood or not self._is_recent()):
            self.status = replace(self.status, settled=True)
        if self.status.settled and not self.has_unread and not self._may_go_on():
            self.close()

    def take_turn(self, routine: bool = False) -> None:
        """Read on. A job that is followed is judged again only if it may have failed, or if `routine`."""
        try:
            self.has_unread = False
            if snapshot := self._read(routine):
                self._take(snapshot)
        except Exception as error:  # One job's logs must not cost the user the others' verdicts.
            self.close()
            self._verdict = None
            self.status = replace(self.status, digest=None, error=describe_error(error), settled=True)

    def _read(self, routine: bool) -> Snapshot | None:
        if self._run is None:
            self._run, self._opening = self._open_run(self._is_recent()), True
        if not self._opening:
            snapshot = self._run.advance(routine)
            self.has_unread = self._run.is_behind
            return snapshot
        share = self._run.read_a_while()
        if share < 1:
            self.status, self.has_unread = replace(self.status, share_read=share), True
            return None
        self._opening = False
        snapshot = self._run.load()
        if not snapshot.logs:
            raise nothing_to_read(snapshot.listing)
        return snapshot

    def _take(self, snapshot: Snapshot) -> None:
        before, verdict = self._verdict, snapshot.verdict
        if verdict is before:
            return
        self._verdict = verdict
        self.status = replace(self.status, share_read=1.0, digest=self._digester(snapshot), error=None)
        if not self._is_recent():
            self.status = replace(self.status, settled=True)
            self.close()
        elif before is None or _standing(before) != _standing(verdict):
            seconds = settling_seconds(snapshot)
            self._settles_at = None if seconds is None else time.monotonic() + seconds
            self.status = replace(self.status, settled=False)
        if not self._may_go_on():
            self.close()

    def _is_recent(self) -> bool:
        return self._follow_for > time.time() - self.status.modified

    def _may_go_on(self) -> bool:
        return self._is_recent() and not (self._verdict and self._verdict.finished)


def _standing(verdict: Verdict) -> tuple[object, ...]:
    failure = verdict.first_failure
    return (
        verdict.outcome,
        verdict.attempt,
        verdict.finished,
        verdict.progress.state,
        failure and failure.rank,
    )
