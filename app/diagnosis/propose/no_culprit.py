"""Hypotheses that no rank failed: the job was stopped from outside, or is well."""

from collections.abc import Iterator

from ...base.verdict import Confidence
from ..observe.model import Claim, Observation
from .clues import is_deliberate
from .model import Hypothesis, Situation

_SENDER_UNKNOWN = 2


def signalled(situation: Situation) -> Iterator[Hypothesis]:
    """A user or a scheduler signalled the job. That explains all but what had gone wrong before."""
    for clue in situation.of_kind("outside signal"):
        # A scheduler's reason says more than the signal that it led to.
        reasons = (each for each in clue.seen if isinstance(each, Claim) and each.statement.trouble)
        seen = next(reasons, clue.seen[0])
        yield Hypothesis(
            name="stopped from outside",
            outcome="interrupted",
            explains=frozenset(situation.clues) - situation.before_signal,
            ceiling="high" if is_deliberate(seen) and _was_well(situation, seen) else "medium",
            clue=clue,
            seen=seen,
        )


def _was_well(situation: Situation, signal: Observation) -> bool:
    doubts = situation.of_kind(
        "own error", "doubtful error", "timeout", "stacks", "waiting", "retries", "behind", "machine fault"
    )
    all_waited = all(end.site == "collective" for end in situation.job.ends if end.error) and any(
        end.error for end in situation.job.ends
    )
    is_pasted = signal.origin.file in situation.census.pasted_files
    return not (doubts or all_waited or situation.warnings or situation.still_seconds or is_pasted)


def only_stopped(situation: Situation) -> Iterator[Hypothesis]:
    """Every process that says anything got a signal to stop, before anyone lost a peer."""
    stops, clocks, census = situation.of_kind("stop"), situation.clocks, situation.census
    signals = [
        seen for clue in stops for seen in clue.seen if not (isinstance(seen, Claim) and seen.says == "stop")
    ]
    if not signals or situation.of_kind("outside signal"):
        return
    first = min(signals, key=lambda each: clocks.when(each).latest)
    is_complete = not census.missing_ranks and not any(end.is_quiet for end in situation.job.members)
    lost = situation.of_kind("lost peer")
    began = clocks.when(first).earliest - 1
    came_after = not situation.still_seconds and all(
        clocks.when(each).earliest >= began for clue in lost for each in clue.seen
    )
    explained = stops + situation.of_kind("stacks", "retries", "stall", "behind")
    ceiling: Confidence = "medium" if is_complete and not lost else "low"
    yield Hypothesis(
        name="stopped from outside",
        outcome="interrupted",
        explains=frozenset(
            explained + (lost if is_complete and came_after and len(census.by_rank) > 1 else [])
        ),
        assumes=_SENDER_UNKNOWN,
        ceiling=ceiling,
        seen=first,
    )


def healthy(situation: Situation) -> Iterator[Hypothesis]:
    """Nothing failed. It is the rival that every other hypothesis has to beat."""
    job = situation.job
    done = next((end.done for end in reversed(job.ends) if end.done), None)
    unfinished = [end for end in job.ends if end.outlived or (end.process.steps and not end.done)]
    yield Hypothesis(
        name="healthy",
        outcome="ok",
        explains=frozenset(situation.of_kind("success")),
        ceiling="high" if job.success or (done and not unfinished) else "medium" if done else "low",
        seen=job.success or done,
    )
