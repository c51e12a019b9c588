"""Watch a run without a window, until there is nothing more to wait for."""

import threading
import time
from collections.abc import Callable

from ..base.verdict import Verdict
from ..runs.run import Run
from ..runs.snapshot import Snapshot

_FINISHED_SECONDS, _SURE_SECONDS, _UNSURE_SECONDS = 1.0, 3.0, 10.0
"""How long a verdict must stand: a victim often speaks before the cause has written its stack."""
_LONGEST_SETTLING_SECONDS = 30.0


def follow_changes(run: Run, on_change: Callable[[Snapshot], None]) -> Snapshot:
    """Returns the last snapshot once the run has ended, failed or stalled, and the verdict has settled."""
    countdown = _Countdown()
    latest: Snapshot | None = None
    try:
        for snapshot in run.follow(countdown.stop, preview=False):
            if latest is None or _state(snapshot.verdict) != _state(latest.verdict):
                countdown.restart(_settling_seconds(snapshot))
                on_change(snapshot)
            latest = snapshot
    finally:
        countdown.restart(None)
    return latest or run.load()


def _state(verdict: Verdict) -> tuple[object, ...]:
    failure = verdict.first_failure
    return (
        *(verdict.outcome, verdict.attempt, verdict.finished, verdict.tied_ranks, verdict.warnings),
        failure and (failure.rank, failure.pid, failure.kind, verdict.confidence),
    )


def _settling_seconds(snapshot: Snapshot) -> float | None:
    """How long this verdict must stand to be final; None while the run goes on."""
    verdict, listing = snapshot.verdict, snapshot.listing
    if listing.gaps and all(
        root.startswith(tuple(f"{gap}:" for gap in listing.gaps)) for root in listing.roots
    ):
        # Every link is down, so the silence may be our own network's.
        return None if verdict.outcome in ("ok", "hung") and not verdict.finished else _UNSURE_SECONDS
    if verdict.finished:
        return _FINISHED_SECONDS
    if verdict.outcome == "ok":
        return None
    return _SURE_SECONDS if verdict.confidence == "high" or verdict.outcome == "hung" else _UNSURE_SECONDS


class _Countdown:
    """Sets `stop` when the time is up, since a run that is quiet yields nothing to count by."""

    def __init__(self) -> None:
        self.stop = threading.Event()
        self._timer: threading.Timer | None = None
        self._latest_end: float | None = None

    def restart(self, seconds: float | None) -> None:
        if self._timer:
            self._timer.cancel()
            self._timer.join()
        if seconds is None:
            self._timer = self._latest_end = None
            return
        self._latest_end = self._latest_end or time.monotonic() + _LONGEST_SETTLING_SECONDS
        self._timer = threading.Timer(min(seconds, self._latest_end - time.monotonic()), self.stop.set)
        self._timer.start()
