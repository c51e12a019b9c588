"""Keep a scan up to date with logs that are being written, at a small cost."""

import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import replace

from ..base.durations import describe_duration
from ..base.progress import Progress
from ..diagnosis.judge import Circumstances
from ..index.builder import LogBuilder
from ..index.hits import MARKER_BITS
from ..index.log import Log
from ..progress.silence import Silence
from ..sources.listing import Listing
from .pulse import Pulse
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
_SILENCE_REPORT_SECONDS = 10.0
_judges = ThreadPoolExecutor(2, "judge")
"""Shared by all runs. Its threads start when they are first needed."""


class Tail:
    """Reads new lines and has them judged, on another thread so that the lines never wait for it."""

    def __init__(
        self,
        scan: Scan,
        first: Snapshot,
        attempt: int | None = None,
        clock: Callable[[], float] = time.monotonic,
        *,
        inline: bool = False,
    ) -> None:
        """With `inline`, `advance` judges on its caller's thread, whenever there is something to judge."""
        self._scan, self._clock, self._inline = scan, clock, inline
        self._published = first
        self._findings = Findings(first.diagnosis, first.excerpts, first.notes)
        self._logs = scan.freeze()
        self._pulse = Pulse(first.silence, clock(), scan.options.expect_output and any(map(len, first.logs)))
        self._active: dict[LogBuilder, float] = {}
        self._next_sweep = self._judged_at = self._judging_cost = self._reading_cost = 0.0
        self._has_news = False
        self._unreadable: list[LogBuilder] = []
        self._markers_seen: dict[LogBuilder, set[int]] = {}
        self._judging: Future[Findings] | None = None
        self._judged = _situation(Circumstances(attempt=attempt), first.silence, first.verdict.progress)
        self._needs_judging = False

    def close(self) -> None:
        wait(filter(None, [self._judging]))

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
        self,
        listing: Listing,
        attempt: int | None,
        sweep: bool = False,
        settle: bool = False,
        routine: bool = True,
    ) -> Snapshot | None:
        """Read what is new; with `settle`, judge it before returning. None if nothing has changed.

        Without `routine`, lines that hold no news are read but not yet judged.
        """
        now, before = self._clock(), self._published
        added = self._scan.track(listing.files) if listing is not before.listing else []
        grown = self._read(now, sweep or settle or bool(added))
        self._reading_cost = self._clock() - now
        self._has_news |= sum(map(self._may_have_failed, grown)) > 0
        # A line after a failure may show that the job has outlived it.
        self._has_news |= bool(grown) and self._findings.diagnosis.verdict.outcome != "ok"
        has_new_streams = bool(added) or any(self._gained_a_stream(builder) for builder in grown)
        if grown or added:
            self._logs = self._scan.freeze()
        self._needs_judging |= bool(grown or added) or listing != before.listing
        unreadable = [builder for builder in self._logs if builder.reader.problem]
        if unreadable != self._unreadable:
            self._unreadable = unreadable
            self.judge_again()
        if listing.gaps or listing.fetching or unreadable:
            self._pulse.lost_sight(now)
        progress, silence = self._findings.diagnosis.verdict.progress, self._pulse.silence(now)
        circumstances = Circumstances(
            attempt=attempt,
            incomplete=listing.fetching,
            stalled_seconds=silence.seconds if self._pulse.has_stalled(now, progress) else None,
        )
        # Lines are not handed out before it is known whose they are, nor the last ones before the verdict.
        urgent = has_new_streams or settle or (self._inline and (routine or self._has_news))
        self._keep_judging(listing, circumstances, silence, urgent, routine)
        live = self._pulse.has_moved and (silence.seconds < _LIVE_SECONDS or not silence.is_unusual(progress))
        live = live and not self._findings.diagnosis.verdict.finished and not listing.closed
        same_verdict = self._findings.diagnosis is before.diagnosis
        if not (grown or added) and same_verdict and (live, listing) == (before.live, before.listing):
            return None
        self._published = replace(
            self._scan.snapshot(self._logs, self._findings, listing, silence), live=live
        )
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
        if grown:
            self._pulse.note_growth(now, [builder.file.name for builder in grown], self._findings.diagnosis)
        return grown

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

    def _keep_judging(
        self, listing: Listing, circumstances: Circumstances, silence: Silence, urgent: bool, routine: bool
    ) -> None:
        if self._judging and (urgent or self._judging.done()):
            self._findings, self._judging = self._judging.result(), None
        situation = _situation(circumstances, silence, self._findings.diagnosis.verdict.progress)
        has_unjudged = self._needs_judging and (
            urgent or ((routine or self._has_news) and self._has_rested())
        )
        if self._judging or not (has_unjudged or situation != self._judged):
            return
        self._needs_judging, self._has_news, self._judged = False, False, situation
        if urgent or self._inline:
            self._findings = self._judge(self._logs, listing, circumstances, silence)
        else:
            self._judging = _judges.submit(self._judge, self._logs, listing, circumstances, silence)

    def _has_rested(self) -> bool:
        rest = _REST_TIMES_JUDGING * self._judging_cost
        if not self._has_news:
            rest = max(rest, min(_LONGEST_REST_WITH_NO_NEWS, _REST_TIMES_WITH_NO_NEWS * self._judging_cost))
        return self._clock() >= self._judged_at + max(_SOONEST_REJUDGING, rest)

    def _judge(
        self, logs: dict[LogBuilder, Log], listing: Listing, circumstances: Circumstances, silence: Silence
    ) -> Findings:
        started = time.thread_time()
        findings = self._scan.judge(logs, listing, circumstances, silence)
        self._judging_cost, self._judged_at = time.thread_time() - started, self._clock()
        return findings


def _situation(circumstances: Circumstances, silence: Silence, progress: Progress) -> tuple[object, ...]:
    """All that changes a verdict while the lines stay the same. A silence counts as its length is worded."""
    is_stalled = circumstances.stalled_seconds is not None
    wording = None
    if silence.is_unusual(progress) and (is_stalled or progress.state in ("running", "ends")):
        wording = describe_duration(silence.seconds // _SILENCE_REPORT_SECONDS * _SILENCE_REPORT_SECONDS)
    return (
        circumstances.attempt,
        circumstances.incomplete,
        is_stalled,
        wording,
        wording and silence.is_stall(progress),
    )
