"""Watch a run without a window, until there is nothing more to wait for."""

import threading
import time
from collections.abc import Callable, Iterator

from ..base.language import say, tr
from ..base.verdict import Verdict
from ..progress.wording import describe_progress
from ..runs.run import Run
from ..runs.settling import settling_seconds
from ..runs.snapshot import Snapshot

_LONGEST_DELAY_SECONDS = 30.0
"""How long a verdict that keeps changing may put off the end."""
_SOONEST_REPORT_SECONDS, _LATEST_REPORT_SECONDS, _REPORT_SHARE = 2.0, 600.0, 0.1
"""Mere steps are reported after a share of the time watched so far, so that days of them stay readable."""


def follow_changes(run: Run, on_change: Callable[[Snapshot], None]) -> Snapshot:
    """Returns the last snapshot once the run has ended, failed or stalled, and the verdict has settled."""
    countdown = _Countdown()
    began = next_report = time.monotonic()
    latest: Snapshot | None = None
    shown: Verdict | None = None
    try:
        for snapshot in run.follow(countdown.stop, preview=False):
            verdict, now = snapshot.verdict, time.monotonic()
            is_winding_up = verdict.progress.state == "finished" and not verdict.finished
            if latest is None or verdict.outcome != latest.verdict.outcome or is_winding_up:
                countdown.cancel()
            if latest is None or _judgement(snapshot) != _judgement(latest) or is_winding_up:
                countdown.restart(settling_seconds(snapshot))
            has_stepped = shown is not None and _position(verdict) != _position(shown)
            if shown is None or _news(verdict) != _news(shown) or (has_stepped and now >= next_report):
                on_change(snapshot)
                pause = min(
                    _LATEST_REPORT_SECONDS, max(_SOONEST_REPORT_SECONDS, _REPORT_SHARE * (now - began))
                )
                shown, next_report = verdict, now + pause
            latest = snapshot
    finally:
        countdown.cancel()
    return latest or run.load()


def describe_changes(before: Verdict | None, verdict: Verdict) -> Iterator[str]:
    """A line for each thing that is new, or no longer so."""
    warnings = before.warnings if before else ()
    yield from (tr("warning: {text}", text=say(each)) for each in verdict.warnings if each not in warnings)
    yield from (
        tr("no longer so: {text}", text=say(each)) for each in warnings if each not in verdict.warnings
    )
    if before is None or _headline(before) != _headline(verdict):
        yield _headline(verdict)
    has_changed = before is None or (_position(before), _activity(before)) != (
        _position(verdict),
        _activity(verdict),
    )
    if has_changed and _position(verdict) != (None, None):
        yield describe_progress(verdict.progress)
    old, new = _concerns(before) if before else {}, _concerns(verdict)
    yield from (tr("concern: {text}", text=say(new[key])) for key in new if key not in old)
    yield from (tr("no longer so: {text}", text=say(old[key])) for key in old if key not in new)


def _headline(verdict: Verdict) -> str:
    state = verdict.outcome if verdict.outcome != "ok" else "finished" if verdict.finished else "running"
    return f"{state}: {say(verdict.headline)}"


def _position(verdict: Verdict) -> tuple[object, ...]:
    return verdict.progress.epoch, verdict.progress.step


def _activity(verdict: Verdict) -> tuple[object, ...]:
    return verdict.progress.state, verdict.progress.phase


def _concerns(verdict: Verdict) -> dict[tuple[str, int | None], str]:
    """Their figures change with every step, which is no news."""
    return {(each.kind, each.rank): each.text for each in verdict.concerns}


def _blame(verdict: Verdict) -> tuple[object, ...]:
    failure = verdict.first_failure
    return (
        *(verdict.outcome, verdict.attempt, verdict.finished, verdict.tied_ranks),
        failure and (failure.rank, failure.pid, failure.kind, verdict.confidence),
    )


def _news(verdict: Verdict) -> tuple[object, ...]:
    return _blame(verdict), verdict.warnings, _activity(verdict), _concerns(verdict).keys()


def _judgement(snapshot: Snapshot) -> tuple[object, ...]:
    """When this changes, the verdict must settle anew."""
    return _blame(snapshot.verdict), snapshot.verdict.progress.state, snapshot.listing.gaps


class _Countdown:
    """Sets `stop` when the time is up, since a run that is quiet yields nothing to count by."""

    def __init__(self) -> None:
        self.stop = threading.Event()
        self._timer: threading.Timer | None = None
        self._first_start: float | None = None

    def cancel(self) -> None:
        self.restart(None)

    def restart(self, seconds: float | None) -> None:
        if self._timer:
            self._timer.cancel()
            self._timer.join()
        if seconds is None:
            self._timer = self._first_start = None
            return
        self._first_start = self._first_start or time.monotonic()
        delay = time.monotonic() - self._first_start
        self._timer = threading.Timer(seconds - max(0.0, delay - _LONGEST_DELAY_SECONDS), self.stop.set)
        self._timer.start()
