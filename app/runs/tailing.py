"""Keep a scan up to date with logs that are being written, at a small cost."""

import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace

from ..diagnosis.judge import Circumstances
from ..index.builder import LogBuilder
from ..index.hits import MARKER_BITS
from ..index.log import Log
from ..index.rhythm import Rhythm, pauses_in
from ..sources.listing import Listing
from .scan import Findings, Scan
from .snapshot import Snapshot

TICK_SECONDS = 0.05
_ACTIVE_SECONDS = 5.0
"""A log that grew this recently is polled at every tick; the others take turns."""
_SWEEP_SECONDS_A_FILE = 0.001
_LIVE_SECONDS = 60.0
_SOONEST_REJUDGING, _REST_TIMES_JUDGING, _REST_TIMES_WITH_NO_NEWS = 0.2, 6, 40
_LONGEST_REST_WITH_NO_NEWS = 10.0
_REST_TIMES_READING, _LONGEST_PAUSE = 8, 0.12
_STALL_REPORT_SECONDS = 10.0


class Tail:
    """Reads new lines and has them judged, on another thread so that the lines never wait for it."""

    def __init__(
        self,
        scan: Scan,
        first: Snapshot,
        attempt: int | None = None,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self._scan, self._clock = scan, clock
        self._published = first
        self._findings = Findings(first.diagnosis, first.excerpts, first.notes)
        self._logs = scan.freeze()
        self._rhythm = Rhythm()
        self._rhythm.learn(pauses_in(first.logs, first.diagnosis.attempt_lines))
        self._active: dict[LogBuilder, float] = {}
        self._next_sweep = self._judged_at = self._judging_cost = self._reading_cost = 0.0
        self._has_news = False
        self._markers_seen: dict[LogBuilder, set[int]] = {}
        self._judge = ThreadPoolExecutor(1, "judge")
        self._judging: Future[Findings] | None = None
        self._judged = Circumstances(attempt=attempt)
        self._needs_judging = False

    def close(self) -> None:
        self._judge.shutdown()

    @property
    def behind(self) -> bool:
        return self._scan.indexer.bytes_waiting > 0

    @property
    def pause(self) -> float:
        """Seconds until the next `advance`. Reading many busy logs less often costs less."""
        return (
            0
            if self.behind
            else min(_LONGEST_PAUSE, max(TICK_SECONDS, _REST_TIMES_READING * self._reading_cost))
        )

    def judge_again(self) -> None:
        self._needs_judging = self._has_news = True

    def advance(
        self, listing: Listing, attempt: int | None, sweep: bool = False, settle: bool = False
    ) -> Snapshot | None:
        """Read what is new; with `settle`, judge it before returning. None if nothing has changed."""
        now, before = self._clock(), self._published
        added = self._scan.track(listing.files) if listing is not before.listing else []
        grown = self._read(now, sweep or settle or bool(added))
        self._reading_cost = self._clock() - now
        self._has_news |= sum(map(self._may_have_failed, grown)) > 0
        has_new_streams = bool(added) or any(self._gained_a_stream(builder) for builder in grown)
        if grown or added:
            self._logs = self._scan.freeze()
        self._needs_judging |= bool(grown or added) or listing != before.listing
        stalled = self._rhythm.stalled_seconds(now)
        circumstances = Circumstances(
            attempt=attempt,
            incomplete=listing.fetching,
            stalled_seconds=stalled and stalled // _STALL_REPORT_SECONDS * _STALL_REPORT_SECONDS,
        )
        # Lines are not handed out before it is known whose they are, nor the last ones before the verdict.
        self._keep_judging(listing, circumstances, wait=has_new_streams or settle)
        last_growth = self._rhythm.last_growth
        live = last_growth is not None and now - last_growth < max(
            _LIVE_SECONDS, self._rhythm.patience() or 0
        )
        live = live and not self._findings.diagnosis.verdict.finished and not listing.closed
        same_verdict = self._findings.diagnosis is before.diagnosis
        if not (grown or added) and same_verdict and (live, listing) == (before.live, before.listing):
            return None
        self._published = replace(self._scan.snapshot(self._logs, self._findings, listing), live=live)
        return self._published

    def _read(self, now: float, sweep: bool) -> list[LogBuilder]:
        indexer = self._scan.indexer
        if sweep or now >= self._next_sweep:
            self._next_sweep = now + _SWEEP_SECONDS_A_FILE * len(indexer.builders)
            self._active = {each: when for each, when in self._active.items() if now - when < _ACTIVE_SECONDS}
            indexer.poll()
        else:
            indexer.poll(list(self._active))
        grown = indexer.read(TICK_SECONDS)
        self._active |= dict.fromkeys(grown, now)
        if self._any_worker_among(grown):
            verdict = self._findings.diagnosis.verdict
            self._rhythm.grew(now, pause_is_usual=not verdict.finished and verdict.outcome != "failed")
        return grown

    def _any_worker_among(self, grown: list[LogBuilder]) -> bool:
        """A launcher's own file, such as its GPU table, goes on growing beside a stuck job."""
        if not grown:
            return False
        owners = self._findings.diagnosis.owners
        workers = {file for (file, _, _), owner in owners.items() if owner.rank is not None}
        return not workers or any(builder.file.name in workers for builder in grown)

    def _may_have_failed(self, builder: LogBuilder) -> bool:
        """Its new lines hold a marker that opens a block, or one that it has not had before."""
        before, markers = self._logs.get(builder), self._scan.markers
        new = builder.snapshot().sightings[len(before.sightings) if before else 0 :].tolist()
        seen = self._markers_seen.setdefault(builder, set())
        found = {sighting & (1 << MARKER_BITS) - 1 for sighting in new}
        is_news = not found <= seen or any(markers[number].opens_block for number in found)
        seen |= found
        return is_news

    def _gained_a_stream(self, builder: LogBuilder) -> bool:
        before: Log | None = self._logs.get(builder)
        after = builder.snapshot()
        if before is None or before.writer_counts.keys() == after.writer_counts.keys():
            return before is None
        tags = [{log.writers[number].tag for number in log.writer_counts} for log in (before, after)]
        return not tags[1] <= tags[0]

    def _keep_judging(self, listing: Listing, circumstances: Circumstances, wait: bool) -> None:
        if self._judging and (wait or self._judging.done()):
            self._findings, self._judging = self._judging.result(), None
        changed = circumstances != self._judged
        rest = _REST_TIMES_JUDGING * self._judging_cost
        if not self._has_news:
            rest = max(rest, min(_LONGEST_REST_WITH_NO_NEWS, _REST_TIMES_WITH_NO_NEWS * self._judging_cost))
        rested = self._clock() >= self._judged_at + max(_SOONEST_REJUDGING, rest)
        due = changed or (self._needs_judging and (wait or rested))
        if due and not self._judging:
            self._needs_judging, self._has_news, self._judged = False, False, circumstances
            self._judging = self._judge.submit(self._judge_now, self._logs, listing, circumstances)
            if wait:
                self._findings, self._judging = self._judging.result(), None

    def _judge_now(
        self, logs: dict[LogBuilder, Log], listing: Listing, circumstances: Circumstances
    ) -> Findings:
        started = time.thread_time()
        findings = self._scan.judge(logs, listing, circumstances)
        self._judging_cost, self._judged_at = time.thread_time() - started, self._clock()
        return findings
