"""Decide which job is read when: the small before the large, and the living within a share of one core."""

import math
import threading
import time
from collections import deque
from collections.abc import Generator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from ...config.options import Options
from ...sources.jobs.job import FoundJob
from ..assessor import Assessor
from ..run import Run
from .finder import JobFinder
from .reader import Digester, JobReader, JobStatus

_THREADS = 2
"""One is left for the other jobs while an enormous one is judged."""
_SMALL_BYTES = 4 << 20
_SMALL_BLOCK_BYTES = 1 << 20
_TICK_SECONDS = 0.1
_MAY_BE_ALIVE_SECONDS = 3600
"""An unfinished job that wrote this recently is kept open, so that a stall is noticed."""
_SHORTEST_PAUSE_SECONDS, _LONGEST_PAUSE_SECONDS = 1.0, 10.0
_POLLING_SHARE, _REFRESHING_SHARE = 0.02, 0.015
"""Of one core: for looking at new lines, and for bringing the steps of running jobs up to date."""


class BoardState(NamedTuple):
    jobs: tuple[JobStatus, ...]
    fetching: bool
    """More jobs may be on their way, from an archive or another host."""
    warnings: tuple[str, ...]

    @property
    def share_read(self) -> float:
        if self.fetching or not self.jobs:
            return float(not self.fetching)
        return sum(1 if job.is_read else job.share_read for job in self.jobs) / len(self.jobs)


class JobBoard:
    """Reads the jobs that a finder gives. The finder stays open, and is the caller's to close."""

    def __init__(self, finder: JobFinder, options: Options, digester: Digester, *, follow: bool) -> None:
        self._finder, self._digester, self._follow = finder, digester, follow
        self._options = replace(options, one_job=True)
        self._follow_for = _MAY_BE_ALIVE_SECONDS + (options.stall_after or 0) if follow else -math.inf
        self._found: tuple[FoundJob, ...] = ()
        self._readers: dict[FoundJob, JobReader] = {}
        self._waiting: deque[JobReader] = deque()
        self._busy: dict[Future[float], JobReader] = {}
        self._next_poll = self._next_refresh = self._polling_cost = 0.0
        self._refreshed = 0
        self._knowledge: Assessor | None = None
        self._knowledge_lock = threading.Lock()

    def states(self, stop: threading.Event) -> Generator[BoardState, None, None]:
        """The state whenever it changes, until `stop` is set or, unless following, every job is read.

        Raises InputError if nothing can be opened.
        """
        shown, shown_at = None, 0.0
        pool = ThreadPoolExecutor(_THREADS, "jobs")
        try:
            while not stop.is_set():
                if self._must_poll():
                    self._poll()
                self._start_turns(pool)
                is_idle = not self._busy
                if is_idle or time.monotonic() - shown_at > _TICK_SECONDS:
                    state, shown_at = self._state(), time.monotonic()
                    if state != shown:
                        yield (shown := state)
                if not is_idle:
                    self._finish_turns()
                elif self._follow or self._finder.listing.fetching:
                    self._rest(stop)
                else:
                    return
        finally:
            pool.shutdown()
            for reader in {*self._readers.values(), *self._busy.values()}:
                reader.close()

    def _state(self) -> BoardState:
        listing = self._finder.listing
        return BoardState(
            tuple(each.status for each in self._readers.values()), listing.fetching, listing.warnings
        )

    def _must_poll(self) -> bool:
        is_due = self._follow and time.monotonic() >= self._next_poll
        return is_due or not self._next_poll or self._finder.listing.fetching or not self._finder.is_corrected

    def _rest(self, stop: threading.Event) -> None:
        while not stop.wait(_TICK_SECONDS) and not self._must_poll():
            pass

    def _poll(self) -> None:
        """Look for new jobs and new lines, and queue the jobs that have some."""
        started = time.thread_time()
        found = self._finder.refresh(following=self._follow)
        if found is not self._found and not self._finder.listing.fetching:
            self._adopt(found)
        busy = set(self._busy.values())
        resting = [reader for reader in self._readers.values() if reader not in busy]
        for reader in resting:
            reader.poll()
        self._waiting = deque(sorted((reader for reader in resting if reader.has_unread), key=_urgency))
        cost, self._polling_cost = self._polling_cost + time.thread_time() - started, 0.0
        pause = min(_LONGEST_PAUSE_SECONDS, max(_SHORTEST_PAUSE_SECONDS, cost / _POLLING_SHARE))
        self._next_poll = time.monotonic() + pause

    def _adopt(self, found: tuple[FoundJob, ...]) -> None:
        known, self._readers, self._found = self._readers, {}, found
        for job in found:
            reader = known.pop(job, None) or JobReader(
                job, partial(self._open, job), self._digester, self._follow_for
            )
            reader.found = job  # It may have gained files.
            self._readers[job] = reader
        for reader in set(known.values()).difference(self._busy.values()):
            reader.close()

    def _open(self, job: FoundJob, will_follow: bool) -> Run:
        with self._knowledge_lock:
            self._knowledge = self._knowledge or Assessor(self._options)
        # Following needs the lines' times, to tell a stall from the job's usual pauses.
        return Run(
            self._finder.source_of(job),
            self._options,
            verdict_only=not will_follow,
            block_bytes=_SMALL_BLOCK_BYTES,
            like=self._knowledge,
        )

    def _start_turns(self, pool: ThreadPoolExecutor) -> None:
        while self._waiting and len(self._busy) < _THREADS:
            reader = self._waiting.popleft()
            self._busy[pool.submit(self._read, reader)] = reader
        if len(self._busy) < _THREADS and time.monotonic() >= self._next_refresh:
            busy = set(self._busy.values())
            if alive := [
                reader for reader in self._readers.values() if reader.is_open and reader not in busy
            ]:
                self._refreshed += 1
                reader, self._next_refresh = alive[self._refreshed % len(alive)], math.inf
                self._busy[pool.submit(self._refresh, reader)] = reader

    def _read(self, reader: JobReader) -> float:
        """Returns what it cost to keep up with a job that had been read before."""
        started, was_read = time.thread_time(), reader.status.is_read
        reader.take_turn()
        return time.thread_time() - started if was_read else 0.0

    def _refresh(self, reader: JobReader) -> float:
        started = time.thread_time()
        reader.take_turn(routine=True)
        self._next_refresh = time.monotonic() + (time.thread_time() - started) / _REFRESHING_SHARE
        return 0.0

    def _finish_turns(self) -> None:
        for turn in wait(self._busy, _TICK_SECONDS, FIRST_COMPLETED).done:
            reader = self._busy.pop(turn)
            self._polling_cost += turn.result()
            if self._readers.get(reader.found) is not reader:
                reader.close()
            elif reader.has_unread:
                self._waiting.appendleft(reader)


def _urgency(reader: JobReader) -> tuple[int, float]:
    """Small jobs first, and of those the newest."""
    return reader.size // _SMALL_BYTES, -reader.status.modified
