"""How long a followed run's verdict must stand before anybody acts on it."""

from .snapshot import Snapshot

_FINISHED_SECONDS, _SURE_SECONDS, _UNSURE_SECONDS = 1.0, 3.0, 10.0
"""A victim often speaks before the cause has written its stack."""
_AFTER_LAST_STEP_SECONDS = 30.0
"""For a final evaluation or save, which may yet fail."""
_PAUSES = 2


def settling_seconds(snapshot: Snapshot) -> float | None:
    """None while the run goes on."""
    verdict, listing, silence = snapshot.verdict, snapshot.listing, snapshot.silence
    if verdict.finished:
        return _FINISHED_SECONDS
    usual_pause = min(_PAUSES * silence.longest_pause, silence.stall_limit(verdict.progress))
    if verdict.outcome in ("ok", "hung") and listing.gaps:
        # The silence may be our own network's.
        return None
    if verdict.progress.state == "finished":
        return max(_FINISHED_SECONDS, max(_AFTER_LAST_STEP_SECONDS, usual_pause) - silence.seconds)
    if verdict.outcome == "ok":
        return None
    if verdict.outcome == "hung":
        # Retries or a dumped stack look like a hang from the first, but the job may be only waiting.
        return max(_SURE_SECONDS, silence.stall_limit(verdict.progress) - silence.seconds)
    # If the job has caught the error, its next step will show that.
    least = _SURE_SECONDS if verdict.confidence == "high" else _UNSURE_SECONDS
    return max(least, usual_pause - silence.seconds)
