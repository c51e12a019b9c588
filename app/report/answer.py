"""The parts of a verdict as the terminal, the reports and notebooks word them, in the language in use."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from ..base.language import tr
from ..base.ranges import describe_ranges
from ..base.verdict import NoteSummary, Outcome, RankState, Role, SourceFrame, Verdict
from ..progress.wording import describe_checkpoint, describe_progress
from .tones import Tone

_ROLE_TONES: dict[Role, Tone] = {
    "cause": "bad",
    "silent": "warning",
    "victim": "warning",
    "stopped": "muted",
    "fine": "good",
}
"""The most suspect first."""
_SEEN_WORKING = ("running", "finished")
_MOST_RANGES = 8


class RoleGroup(NamedTuple):
    """The ranks that have one role."""

    role: Role
    tone: Tone
    owners: str
    every_owner: str
    """`owners`, but never shortened."""


def tone_of(verdict: Verdict) -> Tone:
    """Choose the verdict's colour. It is green only where the logs show the job at work, or done."""
    if verdict.outcome != "ok":
        return "bad" if verdict.outcome == "failed" else "warning"
    if verdict.concerns:
        return "warning"
    return "good" if verdict.progress.state in _SEEN_WORKING else "muted"


def outcome_word(outcome: Outcome) -> str:
    words = {"failed": tr("failed"), "hung": tr("hung"), "interrupted": tr("interrupted"), "ok": tr("ok")}
    return words[outcome]


def role_word(role: Role) -> str:
    return {
        "cause": tr("cause"),
        "silent": tr("silent"),
        "victim": tr("victim"),
        "stopped": tr("stopped"),
        "fine": tr("fine"),
    }[role]


def role_meaning(role: Role) -> str:
    return {
        "cause": tr("failed by itself"),
        "silent": tr("its log just ends"),
        "victim": tr("lost a peer, or timed out waiting"),
        "stopped": tr("stopped by the launcher, scheduler or user"),
        "fine": tr("no failure seen"),
    }[role]


def listed(parts: Iterable[str]) -> str:
    """Join with the language's own comma."""
    return tr("{first}, {rest}", first="", rest="").join(filter(None, parts))


def describe_place(file: str | None, line: int | None) -> str:
    return f"{file}:{line}" if file and line else file or ""


def describe_frame(frame: SourceFrame) -> str:
    """Give `train.py:85 in train`, which editors and terminals open on a click."""
    place = describe_place(frame.path, frame.line)
    return tr("{place} in {function}", place=place, function=frame.function) if frame.function else place


def describe_owners(ranks: Iterable[int], pids: Iterable[int] = (), *, whole: bool = False) -> str:
    """Give `ranks 0-2, 4`, or the PIDs where no rank is known. Unless `whole`, a long list is counted."""
    ranks = set(ranks)
    numbers = ranks or set(pids)
    if len(numbers) < 2:
        return "".join(f"{'rank' if ranks else 'pid'} {number}" for number in numbers)
    ranges = describe_ranges(numbers).split(", ")
    if len(ranges) <= _MOST_RANGES or whole:
        text = ", ".join(ranges)
        return tr("ranks {ranks}", ranks=text) if ranks else tr("pids {pids}", pids=text)
    count = f"{len(numbers):,}"
    counted = tr("{count} ranks", count=count) if ranks else tr("{count} pids", count=count)
    return f"{counted}: {', '.join(ranges[:_MOST_RANGES])}, …"


def group_by_role(verdict: Verdict) -> list[RoleGroup]:
    states: defaultdict[Role, list[RankState]] = defaultdict(list)
    for state in verdict.ranks:
        states[state.role].append(state)
    groups = []
    for role, tone in _ROLE_TONES.items():
        if own := states[role]:
            unproven = role == "fine" and any(each.ending not in _SEEN_WORKING for each in own)
            owners = (_describe_states(own, whole) for whole in (False, True))
            groups.append(RoleGroup(role, "muted" if unproven else tone, *owners))
    return groups


def _describe_states(states: list[RankState], whole: bool) -> str:
    unranked = [state for state in states if state.rank is None]
    nameless = sum(not state.pids for state in unranked)
    parts = (
        describe_owners((state.rank for state in states if state.rank is not None), whole=whole),
        describe_owners((), (pid for state in unranked for pid in state.pids), whole=whole),
        tr("{count} of unknown rank", count=nameless) if nameless else "",
    )
    return "; ".join(filter(None, parts))


def verdict_facts(verdict: Verdict) -> list[str]:
    """List what stands under the headline: `high confidence`, `step 40`, `pid 4121`."""
    confidence = {
        "high": tr("high confidence"),
        "medium": tr("medium confidence"),
        "low": tr("low confidence"),
    }
    facts = [confidence[verdict.confidence]]
    if verdict.attempts > 1:
        facts.append(
            tr("attempt {attempt} of {attempts}", attempt=verdict.attempt, attempts=verdict.attempts)
        )
    if verdict.tied_ranks:
        facts.append(tr("tied: {owners}", owners=describe_owners(verdict.tied_ranks)))
    if failure := verdict.first_failure:
        named = (
            (failure.time, tr("at {time}", time=failure.time)),
            (failure.step, tr("step {step}", step=failure.step)),
            (failure.host, tr("host {host}", host=failure.host)),
            (failure.device, tr("device {device}", device=failure.device)),
            (failure.pid, f"pid {failure.pid}"),
        )
        facts += [words for value, words in named if value is not None]
    troubles = {
        "code": tr("code trouble"),
        "data": tr("data trouble"),
        "environment": tr("environment trouble"),
        "memory": tr("memory trouble"),
        "network": tr("network trouble"),
        "hardware": tr("hardware trouble"),
        "scheduler": tr("scheduler trouble"),
    }
    return [*facts, troubles[verdict.trouble]] if verdict.trouble else facts


def progress_lines(verdict: Verdict) -> list[str]:
    """Say how far the job has come, and where it last saved."""
    return list(filter(None, (describe_progress(verdict.progress), describe_checkpoint(verdict.progress))))


def lead_note(verdict: Verdict) -> NoteSummary | None:
    """Choose the note whose advice goes at the top. A victim's does only if no rank failed by itself."""
    if not verdict.notes or verdict.outcome == "ok" or not (note := verdict.notes[0]).what_to_try:
        return None
    if note.role == "harmless":
        return note if verdict.outcome == "interrupted" else None
    has_own_error = verdict.outcome == "failed" and any(state.role == "cause" for state in verdict.ranks)
    return note if note.role == "cause" or not has_own_error else None


def is_beside_the_point(role: str, verdict: Verdict) -> bool:
    """Is a note of this role one to fold away? Harmless ones are, when the job has failed."""
    return role == "harmless" and verdict.outcome in ("failed", "hung")
